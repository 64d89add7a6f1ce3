/** Total cover refuses an attack or a directly aimed spell before a slot or ammunition is spent. */

import { aimedAt } from "../dnd5e/aim.mjs";
import { dropMidiTargets, midiTargets, usageAimedAt } from "../dnd5e/midi.mjs";
import { hasMidi } from "../dnd5e/neighbours.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { guarded } from "../shared/guard.mjs";
import { checksFor } from "./attack.mjs";
import { settle } from "./check.mjs";
import { castOf, spendPasses } from "./passes.mjs";
import { refuse, whileTargeted } from "./refusals.mjs";
import { retarget } from "./rescoring.mjs";
import { forgetDrop, forgetRefusals, rememberDrop } from "./retries.mjs";

/** @import { Activity, MessageConfig, Usage } from "../dnd5e/types.mjs" */
/** @import { Action } from "../portable/terms.mjs" */
/** @import { Check } from "./check.mjs" */

/**
 * Wraps `Activity#use`.
 * @this {Activity}
 * @param {(...args: any[]) => Promise<unknown>} wrapped
 * @param {Usage} usage
 * @param {object} dialog
 * @param {MessageConfig} message
 */
export async function aroundUse(wrapped, usage = {}, dialog = {}, message = {}) {
  /** @type {Check[]} An attack spends its passes when it is rolled, and any other use spends them here. */
  let passed = [];
  /** @type {Check[]} */
  let dropped = [];
  /** @type {ChatMessage | undefined} */
  let refusal;
  const isRefused = await guarded(async () => {
    const given = midiTargets(usage);
    const targets = aimedAt(this, given);
    const isAttack = this.type === "attack";
    const checks = checksFor(this, targets, isAttack ? /** @type {Action} */ (this.getActionType()) : "save");
    if (!checks.length) return false;
    await settle(checks);
    const blocked = checks.filter(check => check.blocked);
    if (blocked.length === targets.length) {
      const retry = () => this.use(given ? usageAimedAt(usage, given) : usage, dialog, message);
      await refuse(blocked, given ? retry : whileTargeted(retry));
      return true;
    }
    for (const check of checks) forgetRefusals(check.pair);
    // An attack roll drops its covered targets itself, and the GM can put them back from its card.
    if (blocked.length && (!isAttack || hasMidi())) refusal = await drop(blocked, given && usage);
    if (!isAttack) [passed, dropped] = [checks.filter(check => check.change?.passId), blocked];
    return false;
  });
  if (isRefused) return undefined;
  const results = await wrapped(usage, dialog, withPasses(message, passed, dropped));
  // dnd5e gives no results for a use that was given up in its dialog.
  if (results) for (const check of passed) guarded(() => spendPasses(check));
  guarded(() => followDropped(dropped, refusal, !!results));
  return results;
}

/**
 * @param {Check[]} checks
 * @param {Usage} [automated]  A use with targets of its own leaves the user's alone.
 */
async function drop(checks, automated) {
  const targets = checks.map(check => check.target);
  const setTarget = (/** @type {TokenDocument} */ target, /** @type {boolean} */ isTargeted) =>
    automated || target.object?.setTarget(isTargeted, { releaseOthers: false });
  if (automated) dropMidiTargets(automated, targets);
  for (const target of targets) setTarget(target, false);
  for (const { id, target } of checks)
    rememberDrop(
      id,
      whileTargeted(() => setTarget(target, true), targets),
    );
  return refuse(checks, undefined, { isDropped: true });
}

/**
 * The GM may have allowed a dropped target while the use's dialog was open, before there was a card to join.
 * @param {Check[]} dropped
 * @param {ChatMessage | undefined} refusal
 * @param {boolean} isCast
 */
async function followDropped(dropped, refusal, isCast) {
  if (!isCast) for (const { id } of dropped) forgetDrop(id);
  const cast = dropped.map(({ id }) => castOf(id)).find(card => card);
  if (cast && refusal) await retarget(cast, refusal);
}

/**
 * The save is rolled on another client, so the GM's leave travels on the spell's card.
 * @param {MessageConfig} message
 * @param {Check[]} passed
 * @param {Check[]} dropped  A pass has the id of its refusal, so these are ready for one that the GM may give later.
 * @returns {MessageConfig}
 */
function withPasses(message, passed, dropped) {
  if (!passed.length && !dropped.length) return message;
  const allowed = Object.fromEntries([
    ...passed.map(check => [idOf(check.target), check.change?.passId]),
    ...dropped.map(check => [idOf(check.target), check.id]),
  ]);
  return foundry.utils.mergeObject(message, { data: { flags: { oslona: { allowed } } } }, { inplace: false });
}
