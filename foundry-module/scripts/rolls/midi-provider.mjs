/**
 * Oslona as the provider of midi-qol's cover, from its version 15 on. midi-qol cannot wait for an answer, so the cover
 * of each target is put by beforehand, in the hooks that it does await.
 *
 * An attack gets its cover from here. A save that passes through `rolls/process.mjs` has it in the roll already, so
 * only one that another module has rolled gets it from here.
 */

import { knownAnswer } from "../cover/answers.mjs";
import { withKept } from "../cover/kept.mjs";
import { questionFor, rulesOn } from "../cover/questions.mjs";
import { bonusForMidi, isMidisProvider, levelOf, tokensIn } from "../dnd5e/midi.mjs";
import { armorOf } from "../dnd5e/rows.mjs";
import { actorOf, idOf } from "../dnd5e/tokens.mjs";
import { advisesOnly } from "../shared/settings.mjs";
import { checksFor } from "./attack.mjs";
import { settle } from "./check.mjs";
import { logDecision } from "./log.mjs";
import { notesIn } from "./notes.mjs";
import { saveCheckFor } from "./save.mjs";

/** @import { CoverLevel } from "../dnd5e/midi.mjs" */
/** @import { Activity, Card, MidiServices, Workflow } from "../dnd5e/types.mjs" */
/** @import { Action } from "../portable/terms.mjs" */
/** @import { Check } from "./check.mjs" */
/** @import { Note } from "./notes.mjs" */
/** @import { SaveCheck } from "./save.mjs" */

/** @type {WeakMap<Activity, Map<string, () => CoverLevel>>} By the target's id. Each use has its own copy of an activity. */
const levels = new WeakMap();
/** @type {WeakMap<Workflow, SaveCheck[]>} */
const saveChecks = new WeakMap();

/** @param {MidiServices} services */
export function registerProvider(services) {
  services.register("cover", "oslona", { between, walls: "provider" }, { label: "Oslona" });
}

/**
 * midi-qol also asks before a use has rolled, to stop it at total cover. It is told nothing then: Oslona has already
 * refused what it must, and the GM may have allowed it. A question about no use gets the answer that is at hand.
 * @param {{attacker?: TokenDocument, target: TokenDocument, activity?: Activity, origin?: object}} query
 * @returns {CoverLevel | undefined}
 */
function between({ attacker, target, activity, origin }) {
  if (activity) return levels.get(activity)?.get(idOf(target))?.();
  if (!attacker || origin || !rulesOn(target.parent) || advisesOnly()) return undefined;
  const answer = knownAnswer(withKept(questionFor(attacker, target)));
  return answer && levelOf(answer.outcome);
}

/**
 * @param {Workflow} workflow
 * @param {string} target
 * @param {() => CoverLevel} level
 */
function putBy({ activity }, target, level) {
  levels.set(activity, (levels.get(activity) ?? new Map()).set(target, level));
}

/**
 * The roll's notes hold the cover of its targets. One that a macro has put in since is ruled on and logged here.
 * @param {Workflow} workflow
 */
export async function beforeHits(workflow) {
  const { activity, attackRoll: roll } = workflow;
  if (!roll || !isMidisProvider(workflow)) return;
  const unruled = tokensIn(workflow.targets).filter(token => notesIn(roll).every(note => note.target !== token.id));
  const checks = checksFor(activity, unruled, /** @type {Action} */ (activity.getActionType(roll.options.attackMode)));
  await settle(checks);
  for (const check of checks) {
    const armor = armorOf({ ac: null }, actorOf(check.target));
    const note = check.note({ armor, bonus: countedBonus(check) });
    roll.options.oslona = [...notesIn(roll), note];
    logDecision(check, note, { roll });
  }
  for (const note of notesIn(roll)) putBy(workflow, note.target, () => levelOf(note));
}

/**
 * @param {Token | TokenDocument} target
 * @param {Workflow} workflow
 * @param {{rollType?: string, rollAbilities?: string[]}} save
 */
export async function beforeSave(target, workflow, { rollType, rollAbilities }) {
  if (!isMidisProvider(workflow) || rollType !== "save" || !rollAbilities?.includes("dex")) return;
  const [saver] = tokensIn([target]);
  const card = /** @type {Card | undefined} */ (game.messages.get(workflow.itemCardUuid?.split(".").at(-1) ?? ""));
  const check = card && saveCheckFor(card, workflow.saveActivity ?? workflow.activity, saver);
  // This also replaces the cover of an attack that came before the save.
  putBy(workflow, idOf(saver), () =>
    !check || isInRoll(workflow, check) ? "none" : levelOf({ bonus: countedBonus(check), blocked: false }),
  );
  if (!check) return;
  saveChecks.set(workflow, [...(saveChecks.get(workflow) ?? []), check]);
  await settle([check]);
}

/**
 * Logs the saves that got their cover from here, and returns their notes.
 * @param {Workflow} workflow
 * @returns {Note[]}
 */
export function logProvidedSaves(workflow) {
  const checks = saveChecks.get(workflow) ?? [];
  saveChecks.delete(workflow);
  return checks.flatMap(check => {
    const { saveRoll: roll, rollDC = null } = workflow.targetSaveDetails?.[String(check.target.uuid)] ?? {};
    if (!roll || isInRoll(workflow, check) || (roll.options.midiChosenId ?? "dex") !== "dex") return [];
    const note = check.noteOfSave(countedBonus(check), rollDC);
    logDecision(check, note, { roll });
    return note;
  });
}

/**
 * @param {Workflow} workflow
 * @param {Check} check
 */
function isInRoll({ saveResults = [] }, { target }) {
  return saveResults.flatMap(notesIn).some(note => note.target === target.id);
}

/**
 * midi-qol counts the higher of what it is told and what a status gives.
 * @param {Check} check
 */
function countedBonus(check) {
  const told = check.applies ? bonusForMidi(check.bonus) : 0;
  return Math.max(told, actorOf(check.target)?.system.attributes?.ac?.cover ?? 0);
}
