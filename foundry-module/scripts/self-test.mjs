/** Tries the module's assumptions in the real Foundry. The report is in English, to be pasted into a bug report. */

import { plate } from "./canvas/drawing.mjs";
import { answersPing } from "./client/channel.mjs";
import { connection } from "./client/connection.mjs";
import { likelyCause } from "./client/diagnosis.mjs";
import { waitingKeys } from "./client/outbox.mjs";
import { presence } from "./client/presence.mjs";
import { request } from "./client/relay.mjs";
import { questionFor } from "./cover/questions.mjs";
import { rivalModule } from "./dnd5e/neighbours.mjs";
import { findRows } from "./dnd5e/rows.mjs";
import { actorOf } from "./dnd5e/tokens.mjs";
import { notesOf } from "./rolls/notes.mjs";
import { wrappedMethods } from "./rolls/wrappers.mjs";
import { sourceOf } from "./shared/documents.mjs";
import { DEGREES } from "./shared/palette.mjs";
import { notify, t } from "./shared/words.mjs";
import { showForm } from "./ui/dialogs.mjs";
import { element } from "./ui/dom.mjs";

/** Each gives true, what is wrong, or undefined if it cannot be tried now. */
const TRIALS = {
  "A GM is connected to the bridge": async () => !!presence.server || `${await likelyCause()}`,
  "No other module supplies cover": () => rivalModule() ?? true,
  "The module socket is declared": () => game.modules.get("oslona").socket || "restart the world",
  "Another user's browser answers on it": async () => {
    const other = game.users.find(user => user.active && !user.isSelf);
    return other && ((await answersPing(other.id)) || "no answer");
  },
  "The log is up to date": () => !waitingKeys().length || `${waitingKeys().length} entries wait for the bridge`,
  "dnd5e's roll methods are wrapped": () => [...wrappedMethods].find(([, found]) => !found)?.[0] ?? true,
  "A d20 roll keeps its target and our notes": tryRoll,
  "Tokens have their place in _source": () => withTokens(1, ([token]) => Number.isFinite(sourceOf(token).x) || "no x"),
  "Actors have an AC and statuses": () =>
    withTokens(
      1,
      ([token]) =>
        (!!actorOf(token)?.system.attributes?.ac && actorOf(token)?.statuses instanceof Set) || "another shape",
    ),
  "Two tokens on this scene get a ruling": () =>
    withTokens(
      2,
      async ([attacker, target]) =>
        !!(await request("rule", { question: questionFor(attacker, target) })).outcome.degree,
    ),
  "The canvas can be drawn on": () => (canvas.ready ? tryCanvas() : undefined),
  "The last checked attack lists its targets": () => {
    const attack = game.messages.contents.findLast(message => notesOf(message).some(note => note.armor));
    return attack && (!!findRows(attack.toObject()) || "no list of targets");
  },
};

/**
 * @param {number} count
 * @param {(tokens: TokenDocument[]) => unknown} trial
 */
function withTokens(count, trial) {
  const tokens = canvas.scene?.tokens.filter(token => !!token.actor) ?? [];
  return tokens.length < count ? undefined : trial(tokens);
}

/** Builds a roll without rolling it or posting it. */
async function tryRoll() {
  const { D20Roll } = /** @type {any} */ (CONFIG.Dice);
  const config = { target: 15, rolls: [{ parts: [], data: {}, options: { oslona: [] } }] };
  let isHooked = false;
  const id = Hooks.on(/** @type {any} */ ("dnd5e.postRollConfiguration"), () => void (isHooked = true));
  const [roll] = await D20Roll.buildConfigure(config, { configure: false }, {}).finally(() =>
    Hooks.off(/** @type {any} */ ("dnd5e.postRollConfiguration"), id),
  );
  const { options, terms } = JSON.parse(JSON.stringify(roll));
  if (!isHooked) return "dnd5e.postRollConfiguration did not fire";
  return (
    (options.target === 15 && terms[0].options.target === 15 && Array.isArray(options.oslona)) || "lost in its JSON"
  );
}

function tryCanvas() {
  const point = canvas.canvasCoordinatesFromClient({ x: 0, y: 0 });
  canvas.interface?.addChild(plate("Oslona", point, DEGREES.none.colour)).destroy({ children: true });
  return typeof canvas.visibility?.testVisibility(point) === "boolean" || "no test of visibility";
}

/** @param {[string, () => unknown]} entry */
async function reportLine([name, trial]) {
  const result = await Promise.resolve().then(trial).catch(String);
  return result === true
    ? `ok       ${name}`
    : result === undefined
      ? `untried  ${name}`
      : `FAILED   ${name}: ${result}`;
}

export async function showSelfTest() {
  const lines = [
    `Oslona ${game.modules.get("oslona").version}, bridge ${connection.welcome?.version ?? "not in this tab"}`,
    `Foundry ${game.version}, ${game.system.id} ${game.system.version}, page on ${location.protocol}`,
    navigator.userAgent,
    `Modules: ${game.modules
      .filter(module => module.active)
      .map(({ id, version }) => `${id} ${version}`)
      .join(", ")}`,
    "",
  ];
  for (const entry of Object.entries(TRIALS)) lines.push(await reportLine(entry));
  const failed = lines.filter(line => line.startsWith("FAILED")).length;
  const text = lines.join("\n");
  const isWanted = await showForm(
    "Menu.selfTest.name",
    "SelfTest.copy",
    element(
      "p",
      { class: "oslona-state", "data-failed": failed > 0 },
      t(failed ? "SelfTest.failed" : "SelfTest.passed", { failed }),
    ),
    element(
      "textarea",
      { class: "oslona-report", readonly: true, rows: 16, "aria-label": t("Menu.selfTest.name") },
      text,
    ),
  );
  if (!isWanted) return;
  await game.clipboard.copyPlainText(text);
  notify("info", "SelfTest.copied");
}
