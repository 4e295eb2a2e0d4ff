import pytest

pytest.register_assert_rewrite("program", "browser")

from program import Server  # noqa: E402


@pytest.fixture
def serve(tmp_path):
    """Starts `ndlife view` in the test's folder. It must last until Ctrl-C."""
    servers = []

    def start(*arguments):
        servers.append(Server(tmp_path, *arguments))
        servers[-1].read_url()
        return servers[-1]

    yield start
    assert [server.stop() for server in servers] == [130] * len(servers)


@pytest.fixture(scope="session")
def chromium():
    from browser import start_chromium  # here, since the server's tests do without selenium

    with start_chromium() as driver:
        yield driver


@pytest.fixture
def page(chromium, serve, tmp_path):
    """An empty tab, which must end with no error in its console."""
    from browser import Page

    tab = Page(chromium, serve, tmp_path)
    yield tab
    chromium.get("about:blank")
    assert tab.console_errors() == []
