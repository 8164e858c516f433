"""A real `drivesift review`, and a plain client and a browser for it."""

import re
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from io import BytesIO
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

AUTHOR = "Dana Okoro"


class Answer(NamedTuple):
    status: int
    headers: dict
    text: str


class Served:
    """Enters as a browser does, and then sends its cookie and origin unless told otherwise."""

    def __init__(self, process):
        self.process = process
        self.first_link = self._printed_link()
        self.address = urlsplit(self.first_link)
        self.entry = self.send("GET", f"/?{self.address.query}")
        self.path, self.origin = self.entry.headers["Location"], f"http://{self.address.netloc}"
        self.cookie = self.entry.headers["Set-Cookie"].partition(";")[0]

    def new_link(self):
        return self._printed_link()

    def get(self, screen, **query):
        return self.send("GET", f"{self.path}{screen}?{urlencode(query, True)}", Cookie=self.cookie)

    def post(self, screen, form=(), **query):
        headers = {"Cookie": self.cookie, "Origin": self.origin}
        target = f"{self.path}{screen}?{urlencode(query, True)}"
        return self.send("POST", target, urlencode(form, True), **headers)

    def send(self, method, target, body=None, **headers):
        connection = HTTPConnection(self.address.netloc, timeout=100)
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection.request(method, target, body, headers)
        with connection.getresponse() as response:
            text = response.read().decode(errors="replace")
        connection.close()
        return Answer(response.status, dict(response.headers), text)

    def _printed_link(self):
        return next(
            found[0] for line in self.process.stdout if (found := re.search(r"http\S+", line))
        )


@contextmanager
def served(db, key_file, settings_file):
    options = ["--db", db, "--key-file", key_file, "--settings", settings_file, "--author", AUTHOR]
    command = [sys.executable, "-m", "scanner", "review", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield Served(process)
        finally:
            process.terminate()
    assert process.returncode == 0


class Screen:
    """Works the app in a browser. Each action waits until what it causes is on the screen."""

    def __init__(self, browser, served):
        self.browser, self.run, self.home = (
            browser,
            browser.execute_script,
            served.origin + served.path,
        )
        browser.get(served.new_link())

    def open(self, screen="", width=1280, theme="light", **query):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.browser.get(f"{self.home}{screen}?{urlencode(query, True)}".rstrip("?"))
        self.settle()

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return [" ".join(text.split()) for text in self.run(script, selector)]

    def download(self, link):
        script = "return fetch(arguments[0].href).then(it => it.arrayBuffer()).then(bytes => "
        return BytesIO(bytes(self.run(script + "[...new Uint8Array(bytes)])", self.one(link))))

    def press(self, *keys):
        ActionChains(self.browser, 0).send_keys(*keys).perform()
        self.settle()

    def click(self, selector):
        self.one(selector).click()
        self.settle()

    @contextmanager
    def leaving(self):
        """Wait for the next page after what is done within."""
        self.run("window.isOld = true")
        yield
        self._wait("!window.isOld")
        self.settle()

    def settle(self):
        self._wait(
            "document.readyState == 'complete' && !document.querySelector('[aria-busy=true]')"
        )

    def _wait(self, condition):
        WebDriverWait(self.browser, 30, 0.02).until(lambda _: self.run(f"return {condition}"))
