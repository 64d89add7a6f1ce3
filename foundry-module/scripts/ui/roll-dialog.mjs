/** Cover in dnd5e's roll dialog: the degree and why, where to measure from, and the GM's change. */

import { explain } from "../cover/reasons.mjs";
import { isKnown } from "../dnd5e/tokens.mjs";
import { degreeOptions } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { settle } from "../rolls/check.mjs";
import { coverOf } from "../rolls/process.mjs";
import { targetLabel } from "./chat-card.mjs";
import { element, field, select } from "./dom.mjs";
import { originField } from "./origin-field.mjs";
import { keepOnScreen } from "./placing.mjs";

/** @import { RollDialog } from "../dnd5e/types.mjs" */
/** @import { Check } from "../rolls/check.mjs" */
/** @import { CoveredRoll } from "../rolls/process.mjs" */

/** @type {Map<RollDialog, string>} Each open dialog, and what its panel says. */
const dialogs = new Map();

/** @param {RollDialog} app */
export function onRenderRollDialog(app) {
  const cover = coverOf(app.config);
  if (!cover) return;
  if (app.rolls[0]) cover.follow(app.rolls[0]);
  draw(app, cover);
  keepOnScreen(app);
  return refresh(app, cover);
}

/** A token may move while a dialog is open. */
export function refreshRollDialogs() {
  for (const app of dialogs.keys()) {
    const cover = coverOf(app.config);
    if (cover && app.rendered) refresh(app, cover);
    else dialogs.delete(app);
  }
}

/**
 * @param {RollDialog} app
 * @param {CoveredRoll} cover
 */
async function refresh(app, cover) {
  await settle(cover.checks);
  if (!app.rendered || !draw(app, cover)) return;
  cover.prepare();
  app.rebuild();
}

/**
 * @param {RollDialog} app
 * @param {CoveredRoll} cover
 * @returns {boolean} Whether it had anything new to say. If not, the panel is left alone: someone may be typing in it.
 */
function draw(app, cover) {
  const notes = cover.checks.map(check => check.note());
  const says = JSON.stringify(notes.map(explain));
  const old = app.element.querySelector(".oslona-roll");
  if (old && dialogs.get(app) === says) return false;
  dialogs.set(app, says);
  const changed = () => refresh(app, cover);
  const panel = element(
    "fieldset",
    { class: "oslona-roll" },
    element("legend", {}, t("Cover")),
    ...cover.checks.map(
      (check, index) =>
        isKnown(check.target) &&
        element(
          "div",
          { class: "oslona-note" },
          element("strong", {}, targetLabel(notes[index], index)),
          element("p", { class: "oslona-reason" }, explain(notes[index])),
          notes[index].status === "advised" && element("p", { class: "oslona-remark" }, t("Card.advice")),
          ...(game.user.isGM ? changeFields(check, changed) : []),
        ),
    ),
    originField(cover.checks, changed),
  );
  panel.addEventListener("keydown", ignoreEnter);
  const buttons = app.element.querySelector(".dialog-buttons");
  if (old) old.replaceWith(panel);
  else if (buttons) buttons.before(panel);
  else app.element.append(panel);
  return true;
}

/**
 * Enter in a field presses the form's first submit button, which in dnd5e rolls with advantage.
 * @param {KeyboardEvent} event
 */
function ignoreEnter(event) {
  if (event.key === "Enter") event.preventDefault();
}

/**
 * @param {Check} check
 * @param {() => unknown} changed
 */
function changeFields(check, changed) {
  const { change } = check;
  const choose = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    check.change = target.value ? { ...check.change, degree: /** @type {any} */ (target.value) } : undefined;
    return changed();
  };
  const amend = (/** @type {object} */ part) => check.change && Object.assign(check.change, part);
  const degree = select({ change: choose }, [["", t("Change.asRuled")], ...degreeOptions()], change?.degree);
  if (!change) return [field(t("Change.title"), degree)];
  return [
    field(t("Change.title"), degree),
    field(
      t("Change.reason"),
      element("input", {
        type: "text",
        value: change.reason,
        input: ({ target }) => amend({ reason: target.value }),
      }),
    ),
    field(
      t("Change.keep"),
      element("input", {
        type: "checkbox",
        checked: change.keep,
        change: ({ target }) => amend({ keep: target.checked }),
      }),
    ),
  ];
}
