/** A decision's roll in words: the numbers that decided it, and where its cover was measured from. */

import { t } from "../portable/words.mjs";
import { resultOf } from "./list.mjs";

/** @import {DecisionInFull} from "../protocol.mjs" */

/**
 * Returns whole sentences, or none for a decision with no roll that was measured in the usual way.
 * @param {DecisionInFull} found
 */
export function rollSentences(found) {
  return [scoreOf(found), exceptionOf(found), originOf(found)].filter(Boolean);
}

/** @param {DecisionInFull} found */
function scoreOf({ row, roll }) {
  const result = resultOf(row);
  if (!roll || !result || typeof roll.against !== "number") return "";
  const { total, against, bonus = 0 } = roll;
  if (row.action === "save")
    return t(bonus ? "roll.save_covered" : "roll.save", { total, against, bonus, sum: total + bonus, result });
  return t(bonus ? "roll.attack_covered" : "roll.attack", { total, against, bonus, sum: against + bonus, result });
}

/**
 * Says why an attack's result does not follow from its numbers.
 * @param {DecisionInFull} found
 */
function exceptionOf({ row, roll, overrides }) {
  const last = overrides.at(-1);
  if (!roll || row.success === null || row.action === "save") return "";
  if (last?.degree === "total" && !last.allowed) return t("roll.stopped");
  return roll.critical ? t("roll.critical") : roll.fumble ? t("roll.fumble") : "";
}

/** @param {DecisionInFull} found */
function originOf({ row, account, question, drawing }) {
  if (!account || !question) return "";
  if (question.measure_from && question.measure_from !== question.attacker) {
    const name = drawing?.tokens.find(token => token.id === question.measure_from)?.name;
    return name ? t("roll.from_token", { name }) : t("roll.from_other");
  }
  if (question.area) return t("roll.from_area");
  const target = drawing?.tokens.find(token => token.id === question.target);
  const [x, y] = account.target_at ?? [];
  const hasLeft = question.retreat && target && Math.hypot(target.x - Number(x), target.y - Number(y)) > 1;
  return hasLeft ? t("roll.at_reach", { name: row.target }) : "";
}
