/** Total cover refuses an attack or a directly aimed spell before a slot or ammunition is spent. */

import { aimedAt } from "../dnd5e/aim.mjs";
import { hasMidi } from "../dnd5e/neighbours.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { guarded } from "../shared/guard.mjs";
import { checksFor } from "./attack.mjs";
import { settle } from "./check.mjs";
import { spendPass } from "./passes.mjs";
import { refuse, whileTargeted } from "./refusals.mjs";

/** @import { Activity, MessageConfig } from "../dnd5e/types.mjs" */
/** @import { Action } from "../shared/terms.mjs" */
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
    // An attack roll drops its covered targets itself, and the GM can put them back from its card.
    if (blocked.length && (!isAttack || hasMidi())) await drop(blocked);
    if (!isAttack) message = withPasses(message, checks);
    return false;
  });
  return isRefused ? undefined : wrapped(usage, dialog, message);
}

/** @param {Check[]} checks */
async function drop(checks) {
  for (const { target } of checks) target.object?.setTarget(false, { releaseOthers: false });
  await refuse(checks);
}

/**
 * The save is rolled on another client, so the GM's leave travels on the spell's card.
 * @param {MessageConfig} message
 * @param {Check[]} checks
 * @returns {MessageConfig}
 */
function withPasses(message, checks) {
  const passed = checks.filter(check => check.pass);
  if (!passed.length) return message;
  passed.forEach(spendPass);
  const allowed = Object.fromEntries(passed.map(check => [idOf(check.target), check.pass]));
  return foundry.utils.mergeObject(message, { data: { flags: { oslona: { allowed } } } }, { inplace: false });
}
