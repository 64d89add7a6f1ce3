/** A ruling in words and as a silhouette. */

import { html, svg } from "./dom.mjs";
import { t } from "./language.mjs";

/** @import {Account, Degree, Silhouette} from "./types.mjs" */

/** @type {Degree[]} */
export const DEGREES = ["none", "half", "three_quarters", "total"];
/** A mark for each degree, so that colour is never the only sign. */
export const MARKS = { none: "", half: "+2", three_quarters: "+5", total: "×" };

const BODY = "M5 .3a1.05 1.05 0 1 0 .01 0zM3 2.8h4l1.3 3.6-.9.3-.9-2.2v5.4H5.3V6.6h-.6v3.3H3.5V4.5l-.9 2.2-.9-.3z";

/** @param {Degree | null} degree */
export function badge(degree) {
  const bonus = degree === "half" || degree === "three_quarters" ? ` ${MARKS[degree]}` : "";
  return html("span", { class: `badge ${degree ?? "unchecked"}` }, t(`degree.${degree ?? "unchecked"}`) + bonus);
}

/** @param {{kind: string, name?: string | null, secret?: boolean}} obstacle */
export function obstacleName({ kind, name, secret }) {
  return name || t(`kind.${secret ? "secret" : kind}`);
}

/**
 * @param {Account} account
 * @param {{degree: Degree, allowed: boolean, reason: string}[]} overrides
 */
export function stepList(account, overrides = []) {
  const names = new Set((account.deciders.length ? account.deciders : account.obstacles).map(obstacleName));
  const values = {
    share: Math.round(account.hidden * 100),
    lines: account.lines.length,
    blocked: account.lines.filter(line => line[2]).length,
  };
  const steps = account.steps.map(({ kind, name, degree }, index) => {
    const text = t(`step.${kind === "geometry" && !account.hidden ? "clear" : kind}`, { ...values, name: name ?? "" });
    return { degree, text: index === 0 && names.size ? `${text} (${[...names].join(", ")})` : text };
  });
  for (const { degree, allowed, reason } of overrides) {
    steps.push({ degree, text: t(allowed ? "step.allowed" : "step.override") + (reason ? `: ${reason}` : "") });
  }
  return html("ol", { class: "steps" }, ...steps.map(it => html("li", {}, html("span", {}, it.text), badge(it.degree))));
}

/** @param {Silhouette} seen */
export function silhouette({ width, height, measured, shades }) {
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t("silhouette") },
    svg("rect", { class: "panel", width, height }),
    svg("path", { class: "body", d: BODY, transform: `scale(${width / 10} ${height / 10})` }),
    svg(
      "g",
      { class: "shades" },
      ...shades.map(({ corners }) => svg("polygon", { points: corners.map(([x, y]) => [x, height - y]).join(" ") })),
    ),
    measured < height && svg("line", { class: "crouch", x2: width, y1: height - measured, y2: height - measured }),
  );
  const scale = 130 / Math.max(width, height);
  picture.setAttribute("width", String(width * scale));
  picture.setAttribute("height", String(height * scale));
  return html("figure", { class: "silhouette" }, picture, html("figcaption", {}, t("silhouette")));
}
