"""The Scene tab's calls without a browser, for what the bridge alone decides."""

import json
from base64 import b64encode

from tests.support.client import Client


class BenchClient(Client):
    def drop(self, source, name="yard.json"):
        data = source if isinstance(source, bytes) else json.dumps(source).encode()
        return self.call("bench.open", source="file", name=name, data=b64encode(data).decode())

    def add(self, side=-1, near=(500, 500)):
        """Returns the new token, as it is drawn."""
        return self.call("bench.add", side=side, near=near, language="en")["tokens"][-1]

    def tag(self, *ids, **flags):
        return self.call("bench.tag", ids=ids, tag=flags)

    def draw(self, preset, *outline):
        return self.call("bench.cover", added=[{"preset": preset, "outline": outline}], removed=[], language="en")

    def shot(self, attacker="A", target="T"):
        question = {"scene": "bench", "attacker": attacker, "target": target}
        return self.call("bench.rule", question=question, action="rwak")["degree"]

    def saved(self):
        return self.call("bench.save")
