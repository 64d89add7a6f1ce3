"""The Scene tab's calls without a browser, for what the bridge alone decides."""

import json
import secrets

from tests.support.client import Client


class SceneClient(Client):
    """Like the page, it keeps the obstacles, proposals and holders that each answer tells it of."""

    def reply(self, key):
        result = super().reply(key)
        if isinstance(result, dict) and "drawing" in result:
            self.obstacles, self.proposals, self.holders = {}, {}, {}
        state = result.get("state", result) if isinstance(result, dict) else {}
        for name in ("obstacles", "proposals", "holders") if "holders" in state else ():
            setattr(self, name, {key: it for key, it in (getattr(self, name) | state[name]).items() if it})
        return result

    def add(self, side=-1, near=(500, 500)):
        """Returns the new token, as it is drawn."""
        return self.call("scene.add", side=side, near=near, language="en")["tokens"][-1]

    def tag(self, *ids, **flags):
        return self.call("scene.tag", ids=ids, tag=flags)

    def draw(self, preset, *outline, **fields):
        """Returns the id of the new obstacle."""
        self.edit(key := secrets.token_hex(8), preset=preset, outline=outline, **fields)
        return key

    def edit(self, key, collection="obstacles", **fields):
        """Gives an obstacle or a proposal these fields. With none it is deleted."""
        thing = getattr(self, collection).get(key)
        if "outline" in fields:
            fields["frame"] = self.holders[key.rpartition(".")[0]]["frame"]
        before = {name: thing.get(name) for name in fields} if thing and fields else thing
        change = {"collection": collection, "id": key, "before": before, "after": fields or None}
        return self.call("scene.change", changes=[change])

    def shot(self, attacker="A", target="T"):
        question = {"scene": "open", "attacker": attacker, "target": target}
        return self.call("scene.rule", question=question, action="rwak")["degree"]

    def saved(self):
        return json.loads(self.call("scene.save"))
