"""The share of rolls, made 300 ms after targeting, that wait for no round trip to the bridge.

A player moves, targets and attacks in real Chromium, through a GM's tab and a real bridge, on a scene with 30 tokens
and 600 walls. A roll has waited if an answer reached the player between the click and the finished roll, or if it had
no answer at all.
"""

import random
import tempfile
from pathlib import Path

from tqdm import trange

from oslona_bridge.basics.fields import Json
from tests.host.server import Host
from tests.module.layouts import archer, creature, scene, wall
from tests.module.table import Browsers, Table
from tests.support.chromium import chromium
from tests.support.running import BridgeProcess

ROLLS = 100
ITEMS = ["Bow", "Dagger", "Guiding Bolt"]

TURN = """async ([place, target, item]) => {
  await play.move("Archer", place);
  play.target(target);
  await new Promise(resolve => setTimeout(resolve, 300));
  let answers = 0;
  game.socket.spy = data => (answers += !!data.result?.outcome);
  await play.use(item, { d20: 10 });
  game.socket.spy = null;
  const message = game.messages.contents.at(-1);
  const [note] = message.rolls[0]?.options.oslona ?? Object.values(message.flags.oslona.notes);
  return answers === 0 && note.status !== "unchecked";
}"""


def battlefield(chance: random.Random) -> tuple[Json, list[Json]]:
    def spot() -> tuple[int, int]:
        return chance.randrange(60), chance.randrange(60)

    walls = []
    for index in range(600):
        x, y = spot()
        end = chance.choice([(x + 1, y), (x, y + 1)])
        walls.append(wall(x, y, *end, f"w{index}", {"preset": "low_wall"} if index % 3 else None))
    monsters = [creature(f"M{index}", *spot()) for index in range(29)]
    return scene(archer(), *monsters, walls=walls, width=6000, height=6000), monsters


def measure() -> float:
    chance = random.Random(1)
    field, monsters = battlefield(chance)
    with (
        tempfile.TemporaryDirectory() as data,
        BridgeProcess(Path(data)) as bridge,
        Host() as host,
        chromium() as browser,
    ):
        table = Table(host, Browsers(browser), bridge, 5, [field])
        player = table.ala.aim("Archer")
        prompt = 0
        for _ in trange(ROLLS, desc="Rolls", leave=False, disable=None):
            target = chance.choice(monsters)
            place = [target[axis] // 100 + chance.choice([-1, 1]) * chance.randint(1, 12) for axis in "xy"]
            if chance.random() < 0.3:
                table.gm.do("move", target["name"], [target["x"] // 100, target["y"] // 100 + chance.randint(0, 1)])
            prompt += player.js(TURN, [place, target["name"], chance.choice(ITEMS)])
    return prompt / ROLLS
