/** The cover of hovered and targeted tokens against the selected one. */

import { presence } from "../client/presence.mjs";
import { ask } from "../cover/answers.mjs";
import { questionFor, rulesOn } from "../cover/questions.mjs";
import { headline } from "../cover/reasons.mjs";
import { ownTokens, targetedTokens } from "../dnd5e/tokens.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { DEGREES } from "../shared/palette.mjs";
import { degreeName } from "../shared/terms.mjs";
import { erase, freshDrawing, plate, unit } from "./drawing.mjs";

/** @import { Answer } from "../shared/protocol.mjs" */

/** @type {Token | undefined} */
let hovered;

/**
 * @param {Token} token
 * @param {boolean} isHovered
 */
export function onHoverToken(token, isHovered) {
  if (isHovered) hovered = token;
  else if (hovered === token) hovered = undefined;
  drawBadges();
}

export function drawBadges() {
  const [attacker, ...others] = canvas.ready ? ownTokens() : [];
  const isWanted = game.settings.get("oslona", "badges") && presence.server && rulesOn(canvas.scene);
  if (!attacker || others.length || !isWanted) return erase("badges");
  const drawing = freshDrawing("badges");
  const targets = new Set([...targetedTokens(), ...(hovered && !hovered.destroyed ? [hovered.document] : [])]);
  for (const target of targets) {
    const token = target.object;
    if (target === attacker || !target.actor || !token?.visible) continue;
    const entry = ask(questionFor(attacker, target));
    const add = () => {
      if (!entry.answer || drawing.destroyed) return;
      const { x, y } = sourceOf(target);
      const lines = label(entry.answer);
      // Above the token, because its name is below.
      const at = { x: x + token.w / 2, y: y - 10 * lines.length * unit() };
      drawing.addChild(plate(lines.join("\n"), at, DEGREES[entry.answer.outcome.degree].colour));
    };
    if (entry.answer) add();
    else entry.settled.then(add);
  }
}

/**
 * The weapon is not chosen yet, so a feature that would change the degree gets a line of its own.
 * @param {Answer} answer
 */
function label({ outcome, specials }) {
  const features = specials.flatMap(({ outcome: { steps, degree } }) =>
    steps.filter(({ kind }) => kind === "feature").map(({ name }) => `${name}: ${degreeName(degree)}`),
  );
  return [headline(outcome.degree, outcome.bonus, outcome.blocked), ...new Set(features)];
}
