/** A ruling in words and as a silhouette. */

import { DEGREES } from "./portable/palette.mjs";
import { branchesClause, capClause, changeClause, PLACING_STEPS, riseClause } from "./portable/terms.mjs";
import { html, svg } from "./portable/views.mjs";
import { capitalised, hasWords, t } from "./portable/words.mjs";

/** @import {Account, Override, Silhouette, Step} from "./protocol.mjs" */

const BODY = "M5 .3a1.05 1.05 0 1 0 .01 0zM3 2.8h4l1.3 3.6-.9.3-.9-2.2v5.4H5.3V6.6h-.6v3.3H3.5V4.5l-.9 2.2-.9-.3z";

/** @param {Account["degree"] | null} degree  Null for a roll that went unchecked. */
export function badge(degree) {
  if (!degree) return html("span", { class: "badge unchecked" }, t("mark.unchecked"));
  const { bonus } = DEGREES[degree];
  // Total cover refuses an attack, so its bonus would mislead.
  const shown = bonus && degree !== "total" ? ` +${bonus}` : "";
  return html("span", { class: `badge ${degree}` }, t(`degree.${degree}`) + shown);
}

/** @param {{kind: string, name?: string | null, secret?: boolean}} obstacle */
export function obstacleName({ kind, name, secret }) {
  return name || t(`kind.${secret ? "secret" : kind}`);
}

/**
 * @param {Account} account
 * @param {Override[]} overrides
 */
export function stepList(account, overrides = []) {
  const names = [...new Set((account.deciders.length ? account.deciders : account.obstacles).map(obstacleName))];
  // Where the first obstacle gives a degree by its place, the share that was measured before that did not decide.
  const isPlaced = PLACING_STEPS.includes(account.steps[1]?.kind);
  const deciding = isPlaced ? names.slice(0, 1) : names;
  const steps = account.steps.slice(isPlaced ? 1 : 0).map((step, index) => {
    const obstacles = index === 0 && deciding.length ? ` (${deciding.join(", ")})` : "";
    const rise = index === 0 && account.rise ? `; ${riseClause(account.rise)}` : "";
    return { degree: step.degree, text: stepWords(step, account) + obstacles + rise };
  });
  if (account.sealed_off) steps.push({ degree: account.degree, text: t("reason.sealed_off") });
  for (const { degree, allowed, left_out: leftOut, reason } of overrides) {
    steps.push({ degree, text: changeClause({ allowed, leftOut }) + (reason ? `: ${reason}` : "") });
  }
  const items = steps.map(({ text, degree }) => html("li", {}, html("span", {}, capitalised(text)), badge(degree)));
  return html("ol", { class: "steps" }, ...items);
}

/**
 * @param {Step} step
 * @param {Account} account
 */
function stepWords({ kind, name }, account) {
  const { percent, lines, branches } = account;
  if (kind === "woods" && branches) return branchesClause(branches);
  if (kind === "geometry") {
    if (percent === null) return capClause(account) || t("reason.crouching");
    if (percent) return t("reason.hidden", { percent });
    return branches && !account.obstacles.length ? branchesClause(branches) : t("reason.clear");
  }
  if (kind === "corners") {
    const blocked = lines.filter(([, , isBlocked]) => isBlocked).length;
    return [t("reason.corners", { lines: lines.length, count: blocked }), capClause(account)]
      .filter(Boolean)
      .join("; ");
  }
  const group = name && hasWords(`named_step.${kind}`) ? "named_step" : "step";
  return t(`${group}.${kind}`, { name: name || t("unnamed.feature") });
}

/** @param {Silhouette} seen */
export function silhouette({ width, height, measured, shades }) {
  const scale = 130 / Math.max(width, height);
  const size = { width: width * scale, height: height * scale };
  const picture = svg(
    "svg",
    { ...size, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t("silhouette") },
    svg("rect", { class: "panel", width, height }),
    svg("path", { class: "body", d: BODY, transform: `scale(${width / 10} ${height / 10})` }),
    svg(
      "g",
      { class: "shades" },
      ...shades.map(({ corners }) => svg("polygon", { points: corners.map(([x, y]) => [x, height - y]).join(" ") })),
    ),
    measured < height && svg("line", { class: "crouch", x2: width, y1: height - measured, y2: height - measured }),
  );
  return html("figure", { class: "silhouette" }, picture, html("figcaption", {}, t("silhouette")));
}
