"""What a fight does to the map, done as a user does it. Places are columns and rows, as in layouts.py."""

from playwright.sync_api import expect

DEEDS = "(game.settings.get('oslona', 'history').entries ?? []).filter(it => it.deed)"
AREAS = "(canvas.scene.templates ?? canvas.scene.regions)"
BARRIERS = f"{AREAS}.filter(it => it.flags.oslona?.barrier)"


def on_screen(tab, column, row):
    """Returns where a place is in the window. One that is out of view is first brought into it."""
    locate = """([column, row]) => {
      const place = { x: column * canvas.dimensions.size, y: row * canvas.dimensions.size };
      const at = () => canvas.clientCoordinatesFromCanvas(place);
      if (document.elementFromPoint(at().x, at().y) !== canvas.app.view) canvas.pan(place);
      return [at().x, at().y];
    }"""
    return tab.js(locate, [column, row])


def menu_of(tab):
    return tab.page.locator("#oslona-prop-menu")


def right_click(tab, column, row):
    tab.page.mouse.click(*on_screen(tab, column, row), button="right")
    return menu_of(tab)


def changing_deeds(gm, act):
    """Does what adds or takes back a deed, and waits until every tab has the scene as that leaves it."""
    before = gm.js(f"JSON.stringify({DEEDS})")
    act()
    gm.until(f"before => JSON.stringify({DEEDS}) !== before", before)
    # A plan that changes nothing waits for its turn behind all that is being written.
    gm.change("""import("/modules/oslona/scripts/changes/writing.mjs").then(it => it.edit(canvas.scene, []))""")


def choose(gm, label):
    """Clicks an entry of the open menu that changes the scene at once."""
    changing_deeds(gm, menu_of(gm).get_by_role("menuitem", name=label).click)


def tip_over(gm, column, row):
    right_click(gm, column, row)
    choose(gm, "Tip it over")


def destroy(gm, column, row):
    right_click(gm, column, row)
    choose(gm, "Mark it destroyed")


def move_prop(gm, start, end):
    """Moves the prop at `start`, so that its middle is at `end`."""
    right_click(gm, *start).get_by_role("menuitem", name="Move it").click()
    changing_deeds(gm, lambda: gm.page.mouse.click(*on_screen(gm, *end)))


def reset_battlefield(gm):
    """Takes back all that the latest combat has changed."""
    gm.tool("battlefield")
    combats = gm.dialog.locator(".oslona-battlefield section")
    expect(combats.first).to_be_visible()
    count = combats.count()
    combats.first.get_by_role("button", name="Reset the battlefield").click()
    expect(combats).to_have_count(count - 1)
    gm.dialog.get_by_role("button", name="Close").last.click()
    gm.table.catch_up()


def place_wall(tab, spell, *starts, direction=90):
    """Casts a spell of the selected token, with a piece at each start. By default a wall runs down the screen."""
    size = tab.js("canvas.dimensions.size")
    return tab.use(spell, at=[{"x": column * size, "y": row * size, "direction": direction} for column, row in starts])


def end_wall(tab, spell):
    """Deletes a spell's areas, as its caster must when it ends. dnd5e 5 leaves them on the map."""
    tab.change(
        f"Promise.all({BARRIERS}.filter(area => area.flags.oslona.barrier.name === it).map(it => it.delete()))", spell
    )
