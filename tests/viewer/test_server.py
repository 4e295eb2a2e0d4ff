"""The server of `ndlife view`, without a browser."""

import gzip
import itertools
import json
import math
import re
import socket
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from program import DATA, GLIDER, GLIDER_CELLS, PATIENCE, PROGRAM, cells_after, ndlife, report, wait_for

MOST_BODY_BYTES = 64 << 20


@pytest.fixture
def server(serve):
    return serve(GLIDER)


def assert_refused(answer, code, words):
    assert answer[0] == code
    assert words in answer[1].decode()


# ---- Starting and stopping ----


def test_it_listens_only_on_loopback(server):
    process = Path(f"/proc/{server.process.pid}")
    own = {str(link.readlink()) for link in (process / "fd").iterdir()}
    rows = [line.split() for table in process.glob("net/tcp*") for line in table.read_text().splitlines()[1:]]
    assert [row[1] for row in rows if f"socket:[{row[9]}]" in own] == [f"0100007F:{server.port:04X}"]


def test_it_prints_a_url_with_a_new_token(serve):
    plain, as_json = serve(GLIDER), serve(GLIDER, "--json")
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}\n", plain.printed)
    assert json.loads(as_json.printed) == {"url": as_json.url, "port": as_json.port}
    assert plain.token != as_json.token


def test_a_port_is_refused_while_it_is_in_use(serve, server):
    server.status()
    command = [PROGRAM, "view", GLIDER, "--port", str(server.port)]
    second = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert second.returncode != 0
    assert second.stdout == ""
    assert f"port {server.port} of 127.0.0.1: Address already in use" in second.stderr
    server.stop()
    assert serve(GLIDER, "--port", server.port).port == server.port


def test_it_warns_that_the_page_has_no_size(serve, capfd):
    serve(GLIDER, "--size", 100)
    assert "warning: --size has no effect" in capfd.readouterr().err


def test_ctrl_c_ends_it_in_mid_run(serve):
    server = serve("--soup", "256x256", "-r", "Life:T256", "-g", "2^60")
    wait_for(lambda: server.generation() > 0)
    assert server.stop() == 130


# ---- Access ----


def test_a_request_needs_the_whole_token(server):
    last = "1" if server.token.endswith("0") else "0"
    for token in None, "", server.token[:-1], server.token[:-1] + last, server.token + "0":
        for method, path in ("GET", "/"), ("GET", "/status"), ("GET", "/nothing"), ("POST", "/step"):
            assert_refused(server.request(method, path, token=token, generations=1), 403, "token is wrong")
    assert server.generation() == 0


def test_the_host_must_be_loopback_on_any_port(server):
    for host in "localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:8000":
        assert server.request("GET", "/status", headers={"Host": host})[0] == 200
    for host in "", "site.invalid", "localhost.site.invalid", "127.0.0.1.site.invalid:80", "localhost:80@site.invalid":
        assert_refused(server.request("GET", "/status", headers={"Host": host}), 403, "the host must be")


def test_the_origin_must_be_the_page(server):
    own = f"http://127.0.0.1:{server.port}"
    for origin in "null", "http://site.invalid", "http://127.0.0.1:1", own + "0", own.replace("http", "https"):
        assert_refused(server.request("POST", "/play", headers={"Origin": origin}), 403, "another site")
    assert not server.status()["running"]
    server.post("/play", headers={"Origin": own})
    assert server.status()["running"]


def test_other_sites_cannot_embed_the_page_or_learn_its_url(server):
    connection = server.connect()
    connection.request("GET", server.target("/"))
    headers = connection.getresponse().headers
    connection.close()
    assert headers["X-Frame-Options"] == "DENY"
    assert headers["Referrer-Policy"] == headers["Cross-Origin-Resource-Policy"] == "same-origin"


def test_only_a_post_changes_the_world(server):
    for method in "GET", "PUT", "DELETE", "OPTIONS":
        assert_refused(server.request(method, "/step", generations=1), 405, "takes POST")
    assert_refused(server.request("POST", "/status"), 405, "takes GET")
    assert server.generation() == 0


def test_no_file_is_served_by_its_path(server, tmp_path):
    file = tmp_path / "block.txt"
    file.write_text("##\n##\n")
    for path in "/block.txt", str(file), f"/../{tmp_path.name}/block.txt", "/%2e%2e/block.txt", "/main.js":
        assert_refused(server.request("GET", path), 404, "no such page")
    assert server.request("POST", "/pattern", str(file))[0] == 400
    assert server.cells() == GLIDER_CELLS


def test_saving_writes_no_file(server, tmp_path):
    server.post("/step", generations=4)
    wait_for(server.generation, 4)
    for name in "ndl", "rle", "txt", "csv", "npy", "mc", "vox", "vti", "obj", "html":
        assert server.get("/file", format=name)
    assert_refused(server.request("GET", "/file", format="../world.txt"), 400, "../world.txt")
    server.stop()
    assert list(tmp_path.iterdir()) == []


# ---- Bad input ----


def test_a_body_that_states_too_great_a_length_is_refused_unread(server):
    answer = server.request("POST", "/pattern", headers={"Content-Length": MOST_BODY_BYTES + 1})
    assert_refused(answer, 413, "at most 64 MiB")


def test_a_body_that_states_no_length_is_cut_off_at_the_limit(server):
    server.post("/pause", iter([bytes(MOST_BODY_BYTES)]))
    with pytest.raises(ConnectionError):
        server.request("POST", "/play", iter([bytes(MOST_BODY_BYTES), b"."]))
    assert not server.status()["running"]


def test_bad_parameters_name_the_cause_and_leave_the_world(server):
    before = server.status()
    for method, path, parameters, words in [
        ("GET", "/view", {"detail": 9}, "axes takes"),
        ("GET", "/view", {"axes": "x,z", "detail": 9}, "a 2D world has no axis z"),
        ("GET", "/view", {"axes": "x", "detail": "much"}, "detail takes a whole number"),
        ("GET", "/view", {"axes": "x", "detail": 9, "window": "x=a"}, "not 'x=a'"),
        ("GET", "/objects", {"window": "w=1"}, "a 2D world has no axis w"),
        ("GET", "/object", {"code": "xs4_33"}, "no longer there"),
        ("GET", "/file", {"format": "doc"}, "doc"),
        ("POST", "/step", {"generations": -1}, "generations takes a whole number"),
        ("POST", "/speed", {"speed": 0}, "speed takes generations a second"),
        ("POST", "/speed", {"speed": "nan"}, "not 'nan'"),
        ("POST", "/rule", {"rule": "B9/S23"}, "B9/S23"),
        ("POST", "/rule", {}, "rule"),
        ("POST", "/cell", {"window": "x=0", "alive": 1}, "one value of y"),
        ("POST", "/cell", {"window": "x=0,y=0"}, "alive takes"),
        ("POST", "/cell", {"window": f"x={2**63},y=0", "alive": 1}, "window takes"),
        ("POST", "/named", {"index": 1000}, "named rules"),
        ("POST", "/pattern", {"body": "x = 3, y = 1\n3?!"}, "?"),
    ]:
        assert_refused(server.request(method, path, **parameters), 400, words)
    assert server.status() == before


# ---- Slow and vanished clients ----


def test_no_client_holds_up_or_ends_the_run(serve):
    server = serve("--soup", "1500x1500")  # as text, more than a socket's buffers hold
    download = f"GET {server.target('/file', format='txt')} HTTP/1.1\r\nHost: localhost\r\n\r\n"
    upload = f"POST {server.target('/pattern')} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n##\n"

    def send(text):
        client = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
        client.sendall(text.encode())
        return client

    def assert_runs_on():
        generation = server.generation()
        server.post("/step", generations=2)
        wait_for(server.generation, generation + 2)

    with send(download) as reader, send(upload), send(download[:20]), send(""):
        assert reader.recv(12) == b"HTTP/1.1 200"
        assert_runs_on()
    send(download).close()
    assert_runs_on()
    with send(download) as reader, send(upload):
        assert reader.recv(12) == b"HTTP/1.1 200"
        assert server.stop() == 130


def test_work_for_a_client_that_has_gone_is_cancelled(serve):
    server = serve("--soup", "3000x3000")
    request = f"GET {server.target('/objects')} HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as client:
        client.sendall(request.encode())
        client.shutdown(socket.SHUT_WR)  # which the server takes for a close, but which leaves the reply to be read
        assert b"the connection was closed" in client.makefile("rb").read()


# ---- What it answers ----


def get_view(server, **parameters):
    line, packed = server.get("/view", **parameters).split(b"\n", 1)
    return json.loads(line)["layout"], gzip.decompress(packed)


def test_a_near_view_holds_the_programs_cells(serve):
    start, window = ["--soup", "300x9x9", "-r", "445"], "y=-2:1,z=0:"
    server = serve(*start, "-g", 2)
    wait_for(server.generation, 2)
    layout, data = get_view(server, window=window, axes="x,y,z", detail=10000)
    assert layout["widths"] == ["2", "1", "1"]
    count = len(data) // 5
    states, *planes = (data[at : at + count] for at in range(0, len(data), count))
    x_low, x_high, ys, zs = ([total % 256 for total in itertools.accumulate(plane)] for plane in planes)
    x, y, z = map(int, layout["bounds"]["min"])
    cells = {(x + x_low[i] + 256 * x_high[i], y + ys[i], z + zs[i], states[i]) for i in range(count)}
    assert cells == cells_after(2, *start, "--window", window)


def test_a_far_view_holds_the_programs_densities(serve):
    start = ["--soup", "100x5x70", "--density", 0.1]
    layout, levels = get_view(serve(*start), axes="x,z", detail=1000)
    assert layout["sides"] == ["4", "0", "4"]
    (left, _, bottom), width = map(int, layout["origin"]), int(layout["lengths"][0])
    counts = Counter((x - left) // 4 + (z - bottom) // 4 * width for x, _, z in cells_after(0, *start))
    peak = max(counts.values())
    assert int(layout["peak"]) == peak
    expected = {at: int(1.5 + 254 * math.sqrt(count / peak)) for at, count in counts.items()}
    assert {at: level for at, level in enumerate(levels) if level} == expected


def test_steps_add_up_and_the_history_follows_them(serve):
    server = serve(DATA / "acorn.rle")
    for generation in 1, 2, 3:
        server.post("/step", generations=1)
        wait_for(server.generation, generation)
    assert server.status()["history"] == [[g, len(cells_after(g, DATA / "acorn.rle"))] for g in range(4)]
    server.post("/step", generations=500)
    server.post("/step", generations="1e3")
    wait_for(server.generation, 1503)
    assert server.cells() == cells_after(1503, DATA / "acorn.rle")


def test_a_long_advance_takes_an_engine_that_can_finish_it(serve):
    server = serve(GLIDER, "--engine", "auto")
    server.post("/step", generations="4e18")
    wait_for(server.generation, 4 * 10**18)
    assert server.cells() == {(x + 10**18, y + 10**18) for x, y in GLIDER_CELLS}


def test_a_snapshot_is_saved_and_opened_whole(server, tmp_path):
    start = [DATA / "pyroclastic.txt", "-g", 5]
    ndlife("run", *start, "-o", tmp_path / "in.ndl")
    server.post("/pattern", (tmp_path / "in.ndl").read_bytes())
    (tmp_path / "out.ndl").write_bytes(server.get("/file", format="ndl"))
    saved, expected = report("info", tmp_path / "out.ndl"), report("run", *start)
    for field in "digest", "rule", "generation":
        assert saved[field] == expected[field]


def test_a_rule_with_fewer_states_drops_the_later_ones(serve):
    start = DATA / "445.txt"
    server = serve(start, "-g", 5)
    wait_for(server.generation, 5)
    cells = cells_after(5, start)
    server.post("/rule", rule="B4/S4/3")
    assert server.cells() == {cell for cell in cells if cell[3] < 3} != cells
    server.post("/rule", rule="4555")
    assert (server.cells(), server.generation()) == ({cell[:3] for cell in cells if cell[3] == 1}, 5)


def test_a_world_that_fills_its_memory_is_still_shown_and_saved(serve, tmp_path):
    server = serve("--soup", "20x20x20", "-r", "B1/S0-8", "--memory", "24M", "-g", 1000)
    wait_for(lambda: server.status()["running"], False)
    status = server.status()
    assert "memory" in status["notice"]
    layout, _ = get_view(server, axes="x,y,z", detail=2**21)
    assert layout["bounds"] == status["world"]["bounds"]
    (tmp_path / "out.ndl").write_bytes(server.get("/file", format="ndl"))
    assert report("info", tmp_path / "out.ndl")["population"] == int(status["world"]["population"])
    server.post("/pattern", "###")
    assert server.status()["notice"] == ""
