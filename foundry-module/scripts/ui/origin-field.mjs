import { keyOf } from "../cover/questions.mjs";
import { idOf, sceneOf } from "../dnd5e/tokens.mjs";
import { t } from "../shared/words.mjs";
import { field, select } from "./dom.mjs";

/** @import { Check } from "../rolls/check.mjs" */

/**
 * A choice among the user's other tokens, such as a familiar or a Spiritual Weapon. The item remembers it.
 * @param {Check[]} checks
 * @param {() => unknown} changed
 */
export function originField(checks, changed) {
  const { attacker, activity, question, area } = checks[0];
  if (!attacker || area || !activity.item.isOwner) return undefined;
  const { tokens } = sceneOf(attacker);
  const others = tokens
    .filter(token => token !== attacker && checks.every(check => check.target !== token))
    .filter(token => token.isOwner || token.id === question.measure_from);
  if (!others.length) return undefined;
  const choose = async (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    const from = tokens.get(target.value) ?? null;
    for (const check of checks) check.from = from;
    await activity.item.setFlag("oslona", "measureFrom", from ? keyOf(from) : "");
    await changed();
  };
  const options = [["", attacker.name], ...others.map(token => [idOf(token), token.name])];
  return field(t("Item.measureFrom"), select({ change: choose }, options, question.measure_from));
}
