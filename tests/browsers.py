"""Firefox and WebKit as Debian ships them. Playwright drives only its own builds of these."""

import os
import re
import shutil
import subprocess
import threading
import warnings
from contextlib import ExitStack, contextmanager
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from selenium import webdriver
from support import QuietServer, wait_for

TIMEOUT_SECONDS = 90  # seconds, for a machine that is busy with other tests
_SUB_PATH = "/under/here/"
_CONSOLE = b"<script>%s</script>" % Path(__file__).with_name("console.js").read_bytes()
_QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,  # no DNS over HTTPS
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


class Server(QuietServer):
    """Serves `directory` with console.js in each page, since WebKit's driver has no log to read.

    It is also the browsers' proxy, and passes nothing on: they can reach no other host.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.site_directory = None
        self.missing = []


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.path = self.path.removeprefix(f"http://{self.server.address}")
        if not self.path.startswith("/"):
            return self.send_error(403)
        self.directory = str(self.server.site_directory)
        is_inside = self.path.startswith(_SUB_PATH)
        self.path = "/" + self.path.removeprefix(_SUB_PATH)
        file = Path(self.translate_path(self.path))
        file = file / "index.html" if file.is_dir() else file
        if not (is_inside and file.is_file()):
            self.server.missing.append(self.path)
            return self.send_error(404)
        body = file.read_bytes()
        if file.suffix == ".html":  # after the charset, which must be in the first kilobyte
            body = re.sub(rb"<meta charset[^>]*>", lambda meta: meta[0] + _CONSOLE, body, count=1)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Browser:
    def __init__(self, driver, server):
        self.driver, self.server = driver, server

    def open(self, directory, path=""):
        self.driver.get("about:blank")  # so that no fault of the last page counts against this one
        self.resize(1280)
        self.server.site_directory, self.server.missing = directory, []
        self.driver.get(f"http://{self.server.address}{_SUB_PATH}{path}")

    def resize(self, width):
        self.driver.set_window_size(width, 900)
        wait_for(lambda: abs(self.run("return innerWidth") - width) < 50, TIMEOUT_SECONDS)

    def run(self, script, *arguments):
        """A function body's result, awaited if it is a promise."""
        return self.driver.execute_script(script, *arguments)

    def find(self, selector, within=None):
        return (within or self.driver).find_elements("css selector", selector)

    def list_errors(self):
        """All that has gone wrong since the page was opened."""
        return self.run("return faults") + [f"not found: {path}" for path in self.server.missing]


@contextmanager
def launch_browser(name, home):
    """Yields a Browser, "firefox" or "webkit", that keeps its files in the directory `home`."""
    env = {k: v for k, v in os.environ.items() if not re.match("(?i)XDG_|WAYLAND_|.*_proxy$", k)}
    env["HOME"] = str(home)
    with ExitStack() as stack:
        server = stack.enter_context(Server())
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        stack.callback(server.shutdown)
        if name == "firefox":
            driver = _start_firefox(server.address, env)
        else:
            driver = _start_webkit(
                server.address, env | {"DISPLAY": stack.enter_context(_start_display())}
            )
        stack.enter_context(driver)
        driver.set_page_load_timeout(TIMEOUT_SECONDS)
        driver.set_script_timeout(TIMEOUT_SECONDS)
        yield Browser(driver, server)


def _start_firefox(proxy, env):
    options = webdriver.FirefoxOptions()
    options.binary_location = _find_program("Debian's firefox-esr", "firefox-esr", "firefox")
    options.add_argument("-headless")
    options.proxy = _create_proxy(proxy)
    options.preferences.update(_QUIET_FIREFOX)
    # Without this, a release build ignores services.settings.server.
    env = env | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    # Given a driver's path, Selenium does not start its Manager, which downloads and reports.
    path = _find_program("conda-forge's geckodriver", "geckodriver")
    return webdriver.Firefox(options, webdriver.FirefoxService(path, env=env))


def _start_webkit(proxy, env):
    options = webdriver.WebKitGTKOptions()
    options.proxy = _create_proxy(proxy)
    # A virtual display has no GPU, and the accessibility bus is not there to be found.
    env = env | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
    path = _find_program("webkitgtk-webdriver (formerly webkit2gtk-driver)", "WebKitWebDriver")
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Selenium's own
        return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(path, env=env))


def _create_proxy(proxy):
    return webdriver.Proxy({"httpProxy": proxy, "sslProxy": proxy})


@contextmanager
def _start_display():
    """WebKitGTK has no headless mode. Xvfb picks a free display, and prints it once it is ready."""
    command = [
        _find_program("Debian's xvfb", "Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1400x1000x24",
    ]
    with subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


def _find_program(package, *names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    give_up(f"no {names[0]} on PATH: install {package}")
