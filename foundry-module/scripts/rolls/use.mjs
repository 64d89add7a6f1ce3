/** Total cover refuses an attack or a directly aimed spell before a slot or ammunition is spent. */

import { aimedAt } from "../dnd5e/aim.mjs";
import { hasMidi } from "../dnd5e/neighbours.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { guarded } from "../shared/guard.mjs";
import { checksFor } from "./attack.mjs";
import { settle } from "./check.mjs";
import { spendPasses } from "./passes.mjs";
import { refuse, whileTargeted } from "./refusals.mjs";
import { forgetRefusals } from "./retries.mjs";

/** @import { Activity, MessageConfig } from "../dnd5e/types.mjs" */
/** @import { Action } from "../portable/terms.mjs" */
/** @import { Check } from "./check.mjs" */

/**
 * Wraps `Activity#use`.
 * @this {Activity}
 * @param {(...args: any[]) => Promise<unknown>} wrapped
 * @param {object} usage
 * @param {object} dialog
 * @param {MessageConfig} message
 */
export async function aroundUse(wrapped, usage = {}, dialog = {}, message = {}) {
  /** @type {Check[]} An attack spends its passes when it is rolled, and any other use spends them here. */
  let passed = [];
  const isRefused = await guarded(async () => {
    const targets = aimedAt(this);
    const isAttack = this.type === "attack";
    const checks = checksFor(this, targets, isAttack ? /** @type {Action} */ (this.getActionType()) : "save");
    if (!checks.length) return false;
    await settle(checks);
    const blocked = checks.filter(check => check.blocked);
    if (blocked.length === targets.length) {
      await refuse(
        blocked,
        whileTargeted(() => this.use(usage, dialog, message)),
      );
      return true;
    }
    for (const check of checks) forgetRefusals(check.pair);
    // An attack roll drops its covered targets itself, and the GM can put them back from its card.
    if (blocked.length && (!isAttack || hasMidi())) await drop(blocked);
    if (!isAttack) passed = checks.filter(check => check.change?.passId);
    return false;
  });
  if (isRefused) return undefined;
  const results = await wrapped(usage, dialog, withPasses(message, passed));
  // dnd5e gives no results for a use that was given up in its dialog.
  if (results) for (const { pair } of passed) guarded(() => spendPasses(pair));
  return results;
}

/** @param {Check[]} checks */
async function drop(checks) {
  for (const { target } of checks) target.object?.setTarget(false, { releaseOthers: false });
  await refuse(checks);
}

/**
 * The save is rolled on another client, so the GM's leave travels on the spell's card.
 * @param {MessageConfig} message
 * @param {Check[]} passed
 * @returns {MessageConfig}
 */
function withPasses(message, passed) {
  if (!passed.length) return message;
  const allowed = Object.fromEntries(passed.map(check => [idOf(check.target), check.change?.passId]));
  return foundry.utils.mergeObject(message, { data: { flags: { oslona: { allowed } } } }, { inplace: false });
}
