"""The Scene tab's calls without a browser, for what the bridge alone decides."""

import json

from tests.support.client import Client


class BenchClient(Client):
    def add(self, side=-1, near=(500, 500)):
        """Returns the new token, as it is drawn."""
        return self.call("scene.add", side=side, near=near, language="en")["tokens"][-1]

    def tag(self, *ids, **flags):
        return self.call("scene.tag", ids=ids, tag=flags)

    def draw(self, preset, *outline):
        return self.call("scene.cover", added=[{"preset": preset, "outline": outline}], removed=[], language="en")

    def shot(self, attacker="A", target="T"):
        question = {"scene": "bench", "attacker": attacker, "target": target}
        return self.call("scene.rule", question=question, action="rwak")["degree"]

    def saved(self):
        return json.loads(self.call("scene.save"))
