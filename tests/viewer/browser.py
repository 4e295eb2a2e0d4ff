"""Drives the viewer's page in headless Chromium, as a user would."""

import shutil
from pathlib import Path

from program import PATIENCE, cells_after, wait_for
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

FLAGS = [
    "--headless=new",
    "--no-sandbox",  # which cannot start as root
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=860,680",
]


def start_chromium():
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser and driver, "these tests need chromium and chromium-driver, which ./dev test --slow installs"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    chromium = webdriver.Chrome(options, Service(driver))
    chromium.set_script_timeout(PATIENCE)
    probe = Path(__file__).with_name("probe.js").read_text()
    chromium.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": probe})
    return chromium


class Page:
    """Each action returns when the picture has settled. Places are in pixels of the window."""

    def __init__(self, driver, serve, folder):
        self.driver, self.serve, self.downloads = driver, serve, folder / "downloads"
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def probe(self, function, *arguments):
        return self.driver.execute_script(f"return probe.{function}(...arguments)", *arguments)

    def settle(self):
        self.probe("settle")

    def open(self, url):
        self.driver.get(url)
        self.settle()

    def view(self, *arguments):
        server = self.serve(*arguments)
        self.open(server.url)
        return server

    # ---- Reading ----

    def element(self, name):
        return self.driver.find_element("id", name)

    def text(self, name):
        """Empty if it is hidden."""
        return self.element(name).text

    def value(self, name):
        return self.element(name).get_property("value")

    def number(self, name):
        return int(self.text(name).replace(",", "").replace("\N{MINUS SIGN}", "-"))

    def reach(self, generation):
        wait_for(lambda: self.number("generation"), generation)
        self.settle()

    def picture(self):
        """Of the WebGL canvas: a hash, the pixels that are drawn, and the middle and width of the box round them."""
        return self.probe("picture")

    def cells(self):
        """The squares that a flat picture fills, by the coordinates that the page shows at the pointer."""
        return {tuple(map(int, cell)) for cell in self.probe("cells")}

    def assert_shows(self, generation, start):
        """Waits for the generation, and compares the page with what the program makes of the start."""
        self.reach(generation)
        expected = cells_after(generation, start)
        assert self.number("population") == len(expected)
        assert self.cells() == expected

    def window_size(self):
        return self.driver.execute_script("return [innerWidth, innerHeight]")

    def place_of(self, cell):
        return self.probe("placeOf", [str(coordinate) for coordinate in cell])

    def console_errors(self):
        """Since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]

    def refusal(self, code=400):
        """The message of a request that was refused, which the console must have logged once."""
        message = self.text("message-text")
        [error] = self.console_errors()
        assert f"status of {code}" in error
        return message

    def download(self, button, name):
        self.click(button)
        path = self.downloads / name
        wait_for(lambda: path.exists() and path.stat().st_size > 0)
        return path

    # ---- Controls ----

    def control(self, name):
        self.probe("unfold", name)
        return self.element(name)

    def click(self, name):
        self.control(name).click()
        self.settle()

    def choose(self, name, text):
        Select(self.control(name)).select_by_visible_text(text)
        self.settle()

    def send(self, name, *keys):
        self.control(name).send_keys(*keys)
        self.settle()

    def enter(self, name, text):
        self.send(name, Keys.CONTROL, "a", Keys.NULL, str(text), Keys.ENTER)

    def press(self, *keys):
        """With no control in focus."""
        self.driver.execute_script("document.activeElement.blur()")
        self.driver.find_element("tag name", "body").send_keys(*keys)
        self.settle()

    # ---- Pointers ----

    def middle(self, right=0, down=0):
        box = self.element("cubes").rect
        return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down

    def drag(self, *places, button="left"):
        """One place makes a click."""
        moves = [("mouseMoved", place) for place in places[1:]]
        for kind, (x, y) in ("mousePressed", places[0]), *moves, ("mouseReleased", places[-1]):
            self.devtools("Input.dispatchMouseEvent", type=kind, x=x, y=y, button=button, clickCount=1)
        self.settle()

    def wheel(self, place, pixels):
        self.devtools("Input.dispatchMouseEvent", type="mouseWheel", x=place[0], y=place[1], deltaX=0, deltaY=pixels)
        self.settle()

    def touch(self, starts, ends):
        """Each has a place for each finger."""
        for kind, places in ("touchStart", starts), ("touchMove", ends), ("touchEnd", []):
            self.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=[{"x": x, "y": y} for x, y in places])
        self.settle()
