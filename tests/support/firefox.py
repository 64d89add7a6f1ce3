"""Firefox, for the smoke tests. Playwright drives only a build of its own, so this speaks WebDriver BiDi to any."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from tests.support.client import open_socket

PATIENCE_SECONDS = 90
NO_FIREFOX = "Firefox is not installed, and OSLONA_FIREFOX does not name it"
UNTIL = """(async () => {{
  const deadline = Date.now() + 30_000;
  while (!({condition})) {{
    if (Date.now() > deadline) throw new Error(`It never came true. The page says: ${{document.body.innerText}}`);
    await new Promise(resolve => setTimeout(resolve, 20));
  }}
}})()"""


def find_firefox():
    return os.environ.get("OSLONA_FIREFOX") or shutil.which("firefox") or shutil.which("firefox-esr")


@contextmanager
def firefox(folder):
    """Starts Firefox with a new profile in `folder`, and gives its one tab."""
    output = folder / "output.txt"
    command = [find_firefox(), "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    environment = {**os.environ, "HOME": str(folder)}
    with output.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, env=environment) as process:
        try:
            with open_socket(f"{_address_in(output, process)}/session") as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()


def _address_in(output, process):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := re.search(r"BiDi listening on (ws://\S+)\n", output.read_text())):
        assert process.poll() is None and time.monotonic() < deadline, f"Firefox did not start:\n{output.read_text()}"
        time.sleep(0.05)
    return found[1]


class FirefoxTab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self.errors = []
        """Every uncaught exception, and everything that was given to `console.error`."""
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", context=self._context, viewport={"width": 1400, "height": 900})

    def _call(self, method, **params):
        call_id = next(self._ids)
        self._socket.send(json.dumps({"id": call_id, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != call_id:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def _evaluate(self, code):
        reply = self._call("script.evaluate", expression=code, target={"context": self._context}, awaitPromise=True)
        assert reply["type"] == "success", f"{reply['exceptionDetails']['text']}\n{code}"
        return reply["result"]

    def go_to(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def js(self, expression):
        """Returns the value of an expression, which may await, as far as JSON can hold it."""
        return json.loads(self._evaluate(f"(async () => JSON.stringify((await ({expression})) ?? null))()")["value"])

    def until(self, condition):
        self._evaluate(UNTIL.format(condition=condition))

    def wait_for_text(self, selector, text):
        self.until(f"{_element(selector)}?.textContent.includes({json.dumps(text)})")

    def click(self, selector):
        """Clicks with the mouse, so that whatever lies over the element would get the click."""
        self.until(_element(selector))
        element = {"sharedId": self._evaluate(_element(selector))["sharedId"]}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        self._act("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])


def _element(selector):
    return f"document.querySelector({json.dumps(selector)})"
