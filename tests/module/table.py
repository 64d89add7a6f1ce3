"""A game in the test host: a world, the tabs that are open on it, and the bridge's log of it."""

import json
import uuid
from collections import defaultdict
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import urlencode, urljoin

from tests.host.server import World
from tests.module import layouts
from tests.module.tab import Tab
from tests.support.chromium import PATIENCE_MS
from tests.support.running import oslona, wait_until

BLANK = "/blank.html"
FIRST_VISIT = """([world, stored]) => {
  if (localStorage.world === world) return;
  localStorage.clear();
  localStorage.world = world;
  for (const [key, value] of Object.entries(stored)) localStorage[`oslona.${key}`] = JSON.stringify(value);
}"""


class Browsers:
    """A browser profile for each user. Pages are used again, because a warm one loads in half the time."""

    def __init__(self, browser):
        self.browser = browser
        self.profiles = {}
        self.idle = defaultdict(list)

    def take(self, user):
        if user not in self.profiles:
            self.profiles[user] = self.browser.new_context(viewport={"width": 1280, "height": 720})
            self.profiles[user].set_default_timeout(PATIENCE_MS)
        idle = self.idle[self.profiles[user]]
        return idle.pop() if idle else self.profiles[user].new_page()

    def give_back(self, page):
        page.goto(urljoin(page.url, BLANK))
        self.idle[page.context].append(page)


class Table:
    def __init__(self, host, browsers, bridge, dnd5e, scenes, settings=None, modules=(), foundry=None):
        self.host, self.browsers, self.bridge = host, browsers, bridge
        self.id = f"w{uuid.uuid4().hex[:12]}"
        # Tables share a bridge, and the log's lines are told apart by the scene's name.
        scenes = [{**scene, "name": f"{scene['name']} {self.id}"} for scene in scenes]
        start = layouts.world(self.id, dnd5e, scenes, settings or {}, list(modules), foundry)
        self.world = host.worlds[self.id] = World(start)
        self.tabs, self.altered, self.errors = [], [], []

    def open(self, user, stored=None, prepare=None, origin=None, wait=PATIENCE_MS, **query):
        """`stored` replaces the browser's settings. A GM's are otherwise paired with the bridge.

        Unless it names another address, every browser has that of the table's bridge, so none tries the default port.
        A roll waits for its answer as long as the test does, unless `wait` is None, which leaves the module's own time.
        """
        if stored is None:
            stored = {"code": self.bridge.code} if user == "gm" else {"greeted": True}
        stored = {"address": self.bridge.url} | stored
        page = self.browsers.take(user)
        origin = origin or f"http://127.0.0.1:{self.host.port}"
        if prepare:
            prepare(page)
            self.altered.append(page)
        if page.url != origin + BLANK:
            page.goto(origin + BLANK)
        page.evaluate(FIRST_VISIT, [self.id, stored])
        page.on("pageerror", self._note_exception)
        page.on("console", self._note_error)
        query |= {"wait": wait} if wait else {}
        page.goto(f"{origin}/index.html?{urlencode({'world': self.id, 'user': user, **query})}")
        tab = Tab(self, page)
        self.tabs.append(tab)
        tab.until("() => globalThis.game?.ready")
        return tab

    def leave(self, tab):
        self.tabs.remove(tab)
        tab.page.remove_listener("pageerror", self._note_exception)
        tab.page.remove_listener("console", self._note_error)
        if tab.page in self.altered:
            tab.page.close()
        else:
            self.browsers.give_back(tab.page)

    def _note_exception(self, error):
        self.errors.append(error.stack)

    def _note_error(self, message):
        """The browser itself complains of a bridge that is gone, and of a picture that it cannot fetch."""
        is_about_a_map = "/maps/" in message.text + message.location["url"] and "Oslona" not in message.text
        if message.type == "error" and not (is_about_a_map or message.text.startswith("WebSocket connection to")):
            self.errors.append(message.text)

    @cached_property
    def gm(self):
        return self.open("gm").wait_for_status("connected")

    @cached_property
    def ala(self):
        return self._player("ala")

    @cached_property
    def bob(self):
        return self._player("bob")

    def _player(self, user):
        status = self.gm.js("game.modules.get('oslona').api.status()")
        return self.open(user).wait_for_status(status)

    def catch_up(self):
        """Waits until every tab has all that the others have sent, and none answers that with another change.

        Each tab has a socket of its own, so it takes one round to hand everything over and another to receive it.
        """
        count = None
        while count != (count := len(self.world.operations)):
            for tab in self.tabs * 2:
                tab.play("catchUp")

    @contextmanager
    def crossing(self, count):
        """Holds back what the server sends until it has this many changes, so that none of their makers saw another."""
        held, before = [], len(self.world.operations)
        self.world.send = lambda *message: held.append(message)
        yield
        wait_until(lambda: len(self.world.operations) >= before + count)

        async def release():
            del self.world.send
            for message in held:
                self.world.send(*message)

        self.host.run(release())

    def log(self):
        """The decisions of this table, once every open tab has handed over its own."""
        self.catch_up()
        for tab in self.tabs:
            tab.until("() => !Object.keys(localStorage).some(key => key.startsWith('oslona.outbox.'))")
        listed = oslona("log", "--format", "jsonl", "--data-dir", self.bridge.data_dir)
        assert listed.returncode == 0, listed.stderr
        return [line for line in map(json.loads, listed.stdout.splitlines()) if self.id in line["scene"]]

    def close(self):
        for tab in list(self.tabs):
            tab.close()
        del self.host.worlds[self.id]
