"""The real `lexygen chat`, and a person in front of it."""

import os
import subprocess
import time

from playwright.sync_api import expect

from tests.agent.parts import COMMAND
from tests.programs import free_port


class Server:
    def __init__(self, folder, *arguments, processes=1, llm="none", **environment):
        arguments += ("--processes", str(processes))
        self.folder = folder
        self.url = f"http://127.0.0.1:{(port := free_port())}"
        self._command = [*COMMAND, "chat", *arguments, "--llm", llm, "--port", str(port)]
        self._environment = {**os.environ, **environment}
        self.log = folder.parent / f"chat-{port}.log"

    def __enter__(self):
        with self.log.open("w") as log:
            self._process = subprocess.Popen(
                self._command, cwd=self.folder, env=self._environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + 120
        while self.url not in self.log.read_text():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self._process.kill()
                raise RuntimeError(self.log.read_text())
            time.sleep(0.05)
        return self

    def crash_and_restart(self):
        self._process.kill()
        self._process.wait()
        self.__enter__()

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()


class Visitor:
    def __init__(self, browser, server, locale="en-US", context=None, **options):
        self.server = server
        self.context = context or browser.new_context(
            base_url=server.url, locale=locale, reduced_motion="reduce", **options
        )
        self.page = self.context.new_page()
        self.requests, self.faults = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda dialog: self.faults.append(dialog.message))
        self.answers = self.page.locator(".lx-answer-card")
        self.opening = self.page.locator(".lx-opening-card")

    def arrive(self):
        self.page.goto("/")
        expect(self.opening).to_be_visible()
        return self

    def in_another_tab(self):
        other = Visitor(None, self.server, context=self.context)
        other.page.goto(f"/thread/{self.thread()}")
        expect(other.answers).to_have_count(self.answers.count())
        return other

    def lessons(self):
        self.page.locator("#lessons-button").click()
        return self.page.get_by_role("dialog")

    def sign_in(self, name, password):
        self.page.goto("/login")
        self.page.fill("#email", name)
        self.page.fill("#password", password)
        self.page.keyboard.press("Enter")

    def new_chat(self):
        # A test that failed may have left a dialog open, which would fail all that follow.
        self.page.evaluate("document.querySelector('dialog[open]')?.close()")
        if self.page.url.rstrip("/") != self.server.url:
            self.page.locator("#new-chat-button").click()
        expect(self.answers).to_have_count(0)
        expect(self.opening).to_be_visible()
        return self

    def send(self, message):
        self.page.fill("#chat-input", message)
        self.page.locator("#chat-submit").click()

    def ask(self, message):
        return self.answer_to(lambda: self.send(message))

    def answer_to(self, act):
        """The card that `act` brings."""
        card = self.answers.nth(self.answers.count())
        act()
        expect(card).to_be_visible()
        expect(self.page.locator("#chat-submit")).to_be_visible()
        return card

    def download(self, control):
        with self.page.expect_download() as download:
            control.click()
        return download.value.path().read_bytes()

    def thread(self):
        self.page.wait_for_url("**/thread/*")
        return self.page.url.rpartition("/")[2]

    def outside_requests(self):
        own = (self.server.url, "blob:", "data:")
        return [url for url in self.requests if not url.startswith(own)]


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def column(card, number):
    return card.locator(f"td:nth-child({number})")


def inspect(card):
    toggle = card.locator("[aria-expanded]")
    if toggle.get_attribute("aria-expanded") == "false":
        toggle.click()
    return card.locator(".lx-inspector")
