"""Windows on the bridge's page, watched for script errors, mistyped replies and requests to other addresses."""

import json
from functools import cache

from pydantic import TypeAdapter, ValidationError

from oslona_bridge.api.page.session import PAGE_CALLS
from oslona_bridge.server.transfers import Download
from tests.support.chromium import PATIENCE_MS

_adapter_of = cache(TypeAdapter)


def check_replies(socket, problems):
    """Notes every reply that is not of the type that the page was written against."""
    methods = {}

    def sent(frame):
        call = json.loads(frame.partition(b"\0")[0] if isinstance(frame, bytes) else frame)
        methods[call["id"]] = call["method"]

    def received(frame):
        reply = {} if isinstance(frame, bytes) else json.loads(frame)
        if "result" in reply and (result := PAGE_CALLS[methods[reply["id"]]].result) is not Download:
            try:
                _adapter_of(result).validate_json(json.dumps(reply["result"]), strict=True)
            except ValidationError as error:
                problems.append(error)

    socket.on("framesent", sent)
    socket.on("framereceived", received)


class PageWindows:
    """Each window has a new profile, as a browser on another computer would."""

    def __init__(self, browser):
        self._browser, self._profiles = browser, []
        self.problems = []

    def open(self, url, width=1400, locale="en-GB"):
        profile = self._browser.new_context(
            viewport={"width": width, "height": 900}, locale=locale, permissions=["clipboard-read", "clipboard-write"]
        )
        self._profiles.append(profile)
        profile.set_default_timeout(PATIENCE_MS)
        page, own = profile.new_page(), (url.partition("/review")[0], "blob:")
        page.on("pageerror", lambda error: self.problems.append(error))
        page.on("request", lambda it: it.url.startswith(own) or self.problems.append(it.url))
        page.on("websocket", lambda socket: check_replies(socket, self.problems))
        page.goto(url)
        return page

    def close(self):
        for profile in self._profiles:
            profile.close()
