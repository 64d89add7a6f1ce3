"""What the page shows of the GM's corrections, and of a roll that reached the bridge late."""

import pytest
from playwright.sync_api import expect

from tests.support.client import Client
from tests.support.layouts import fence, heights, scene, token, wall


def test_the_summary_counts_each_correction_once_and_each_obstacle_as_one(bridge, visit):
    with Client.module(bridge) as table:
        pieces = [wall(10, y, 10, y + 3, **heights(0, 3)) for y in (-4, -1, 2, 5)]
        behind = [token(f"T{y}", 10, y) for y in (-3, 0, 3, 6)]
        others = token("Sealed", -8, 0), token("Guard", 0, -4), token("Guarded", 0, -8), token("Painted", 0, 8)
        table.call("scene.put", scene=scene(token("T", 30, 30), pieces, behind, fence(-5), *others))
        for target in behind:
            table.override(table.log(table.decision(target=target["_id"])), "none")
        for _ in range(2):
            refused = table.log(table.decision(target="Sealed", status="refused", roll=None))
            table.override(refused, "three_quarters", allowed=True)
            table.override(
                table.log(table.decision(target="Sealed", allowed_by=refused)), "three_quarters", allowed=True
            )
        for _ in range(3):
            table.log(table.decision(target="Guarded", kept="none"))
        for _ in range(3):
            table.override(table.log(table.decision(target="Painted")), "half")
    page = visit(f"{bridge.review_url}&tab=summary")
    rows = page.locator(".summary tbody").nth(1).locator("tr")
    expect(rows.locator("td:nth-child(1)")).to_contain_text(["wall", "in front of Painted", "wall", "Guard"])
    expect(rows.locator("td:nth-child(3)")).to_have_text(["4", "3", "2", "1"])


@pytest.mark.own_process
def test_a_late_roll_is_drawn_as_it_was_or_not_at_all(bridge, visit):
    with Client.module(bridge) as table:
        table.call("scene.put", scene=scene(token("B", 5, 0)))
        unmoved, moved = table.decision(), table.decision()
    bridge.kill()
    with Client.module(bridge.start()) as table:
        for decision, x in ((unmoved, 10), (moved, 12)):
            table.call("scene.put", scene=scene(token("B", 5, 0), token("T", x, 0)))
            table.log(decision)
    page = visit(f"{bridge.review_url}&decision={unmoved['id']}")
    expect(page.locator(".detail .token[data-key='T']")).to_have_attribute("transform", "translate(1050 50)")
    page.click(f".list [data-key='{moved['id']}']")
    expect(page.locator(".detail")).to_contain_text("The scene was not kept")
    expect(page.locator(".detail .token")).to_have_count(0)
