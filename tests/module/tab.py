"""One browser tab in the test host, and a card in its chat log."""

from playwright.sync_api import expect

from tests.support.chromium import PATIENCE_MS

# Playwright's own waiting first sends a large script to each new document, and then looks ever more seldom. The pause
# is not made with setTimeout, because some tests watch or replace the page's timers.
UNTIL = """async ([code, argument, patience]) => {
  const [condition, deadline] = [(0, eval)(code), performance.now() + patience];
  while (!condition(argument)) {
    if (performance.now() > deadline) throw new Error(`It never came true: ${code}, of ${JSON.stringify(argument)}`);
    await scheduler.postTask(() => {}, { delay: 10 });
  }
}"""


class Tab:
    def __init__(self, table, page):
        self.table = table
        self.page = page

    def js(self, code, argument=None):
        return self.page.evaluate(code, argument)

    def until(self, code, argument=None):
        """Waits until a function in the page gives a true value."""
        self.js(UNTIL, [code, argument, PATIENCE_MS])

    def play(self, action, *args):
        return self.js("([action, args]) => play[action](...args)", [action, list(args)])

    def do(self, action, *args):
        """Act, and let every other tab see the result."""
        result = self.play(action, *args)
        self.table.catch_up()
        return result

    def change(self, code, argument=None):
        self.js(f"async it => {{ await ({code}); }}", argument)
        self.table.catch_up()

    def wait_for_status(self, status):
        self.until("status => document.getElementById('oslona-indicator')?.dataset.state === status", status)
        # Another tab may still show a light that was lit by the tab which served before.
        self.table.catch_up()
        return self

    def reload(self):
        self.page.reload()
        self.until("() => globalThis.game?.ready")
        return self

    def close(self):
        self.table.leave(self)

    def aim(self, attacker, *targets):
        self.play("select", attacker)
        self.play("target", *targets)
        return self

    def use(self, item, d20=None, at=()):
        """Use an item with no dialog, and give the newest card as the GM sees it."""
        self.do("use", item, {"d20": d20, "at": list(at)})
        return self.table.gm.card()

    def open_dialog(self, item, d20):
        self.js("([item, d20]) => { globalThis.using = play.use(item, { d20, dialog: true }); }", [item, d20])
        return self.page.locator(".roll-configuration")

    def move_and_submit(self, name, place):
        """Submit the roll dialog before any answer about the move can have come."""
        self.js(
            """async ([name, place]) => {
          await play.move(name, place);
          document.querySelector("[data-action=normal]").click();
        }""",
            [name, place],
        )

    def submit_dialog(self):
        self.page.get_by_role("button", name="Normal").click()
        self.change("using")
        return self.table.gm.card()

    def save(self, saver, d20, card=None):
        """Click the save button of a spell's card, by default the newest."""
        self.play("select", saver)
        count = self.js("d20 => (play.nextRolls.splice(0, 9, d20), game.messages.size)", d20)
        buttons = self.page.locator(".chat-message .message-content button[data-action]")
        (buttons.last if card is None else buttons.nth(card)).click(modifiers=["Shift"])
        self.until("count => game.messages.size > count", count)
        self.table.catch_up()
        return self.table.gm.card()

    def wait_for_roll(self):
        self.until("() => game.messages.contents.at(-1).rolls.length")
        self.table.catch_up()
        return self.table.gm.card()

    def card(self):
        newest = self.js("game.messages.contents.at(-1).id")
        # dnd5e 6 hides the message of a save, and shows a summary of it in the spell's card.
        return Card(self.page.locator(f'#chat [data-message-id="{newest}"]:not([hidden])'))

    def slots(self):
        return self.js("canvas.tokens.controlled[0].actor.system.slots")

    def tool(self, name):
        self.page.locator(f'[data-tool="oslona-{name}"]').click()

    def wait_for_texts(self, drawing, texts):
        self.until("([name, texts]) => String(play.texts(name)) === String(texts)", [f"oslona.{drawing}", texts])

    @property
    def notices(self):
        return self.page.locator("#notifications li")

    @property
    def dialog(self):
        return self.page.locator(".oslona-dialog")


class Card:
    def __init__(self, locator):
        self.locator = locator
        self.cover = locator.locator(".oslona-card")

    @property
    def rows(self):
        """Each target's AC and whether it was hit."""
        self.locator.wait_for()
        read = """rows => rows.map(row => [
          row.querySelector(".name").textContent, row.querySelector(".ac").textContent.trim(), row.classList[1],
        ])"""
        return {name: f"{result} {ac}" for name, ac, result in self.locator.locator("li.target").evaluate_all(read)}

    @property
    def total(self):
        return int(self.locator.locator(".dice-total").inner_text())

    @property
    def succeeded(self):
        """How the roll itself is coloured, which is scored apart from the rows."""
        classes = self.locator.locator(".dice-total").get_attribute("class").split()
        return True if "success" in classes else False if "failure" in classes else None

    @property
    def reasons(self):
        self.locator.wait_for()
        return self.locator.locator(".oslona-reason").all_inner_texts()

    @property
    def is_refusal(self):
        self.locator.wait_for()
        return "total cover" in "".join(self.locator.locator(".message-content").all_inner_texts())

    def click(self, label):
        self.cover.get_by_role("button", name=label).click()

    def open_menu_to_change(self, **click):
        """Chooses "Change cover" from the card's menu, which opens the dialog."""
        self.locator.click(button="right", **click)
        self.locator.page.locator("#context-menu").get_by_text("Change cover").click()

    def change_in_dialog(self, degree, reason="", is_kept=False, by_menu=False):
        """Changes the cover in the dialog, which the card's "More…" opens, or else its menu."""
        if by_menu:
            self.open_menu_to_change()
        else:
            self.click("More…")
        dialog = self.locator.page.locator(".oslona-dialog")
        dialog.get_by_label("Degree").select_option(degree)
        if reason:
            dialog.get_by_label("Reason").fill(reason)
        if is_kept:
            dialog.get_by_label("Keep until").check()
        dialog.get_by_role("button", name="Change").click()

    def give_reason(self, reason):
        """Types a reason in the dialog, and touches nothing else."""
        self.open_menu_to_change(position={"x": 9, "y": 9})
        dialog = self.locator.page.locator(".oslona-dialog")
        dialog.get_by_label("Reason").fill(reason)
        dialog.get_by_role("button", name="Change").click()
        expect(dialog).to_have_count(0)

    def change_to(self, degree, reason):
        self.cover.get_by_role("combobox").select_option(degree)
        expect(self.cover).to_contain_text(reason)
        # The ledger is written first, and the roll is scored again once that has come back.
        self.locator.page.evaluate("play.catchUp().then(play.catchUp)")
