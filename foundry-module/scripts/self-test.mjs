/** Tries the module's assumptions in the real Foundry. The report is in English, to be pasted into a bug report. */

import { plate } from "./canvas/drawing.mjs";
import { CHANGES_TRIALS } from "./changes-trials.mjs";
import { answersPing } from "./client/channel.mjs";
import { call, connection } from "./client/connection.mjs";
import { likelyCause } from "./client/diagnosis.mjs";
import { waitingKeys } from "./client/outbox.mjs";
import { presence } from "./client/presence.mjs";
import { request } from "./client/relay.mjs";
import { questionFor } from "./cover/questions.mjs";
import { DND5E_TRIALS } from "./dnd5e-trials.mjs";
import { rivalModule } from "./dnd5e/neighbours.mjs";
import { findRows } from "./dnd5e/rows.mjs";
import { actorOf } from "./dnd5e/tokens.mjs";
import { copyOf } from "./pictures/copies.mjs";
import { openPicture } from "./pictures/files.mjs";
import { backgroundOf, boxAround, fixedTilesOf, layerOfTile, placementOf } from "./pictures/layers.mjs";
import { storeysOf, viewedStorey } from "./pictures/storeys.mjs";
import { DEGREES } from "./portable/palette.mjs";
import { t } from "./portable/words.mjs";
import { notesOf } from "./rolls/notes.mjs";
import { wrappedMethods } from "./rolls/wrappers.mjs";
import { sourceOf } from "./shared/documents.mjs";
import { ledger } from "./shared/ledger.mjs";
import { notify } from "./shared/notices.mjs";
import { isInView } from "./shared/sight.mjs";
import { showForm } from "./ui/dialogs.mjs";
import { element } from "./ui/dom.mjs";

/** @import { Layer } from "./pictures/layers.mjs" */
/** @import { Storey } from "./pictures/storeys.mjs" */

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
  "Clicks on the map reach the canvas's own element": () => withStorey(tryBoard),
  "Regions can be kept to their own layer": () => CONST.REGION_VISIBILITY.LAYER === 0 || "no such visibility",
  "The map's picture can be read and copied": () =>
    withStorey(async storey => {
      const copy = await copyOf(storey, true);
      return copy ? (copy.leftOut[0]?.message ?? true) : undefined;
    }),
  "The background lies where Oslona expects it": () =>
    withStorey(storey => tryPlacement(backgroundOf(storey), canvas.primary?.background)),
  "A tile lies where Oslona expects it": () =>
    withStorey(storey => {
      const tiles = fixedTilesOf(storey);
      const tile = tiles.find(({ rotation }) => rotation) ?? tiles[0];
      return tile && tryPlacement(layerOfTile(tile), canvas.tiles?.get(/** @type {string} */ (tile.id))?.mesh);
    }),
  "The GM's ledger has been stored": () => !!ledger().format || "it is empty; reload as the only GM",
  "Foundry names one GM to keep it": () => !!game.users.activeGM?.isGM || "no activeGM",
  "A chat card can be drawn again": () => "updateMessage" in (ui.chat ?? {}) || "no updateMessage",
  "Sight and spaces can be tested": () =>
    withTokens(1, ([token]) => {
      const centre = canvas.grid?.getCenterPoint({ x: token.x, y: token.y });
      const isSeen = centre && canvas.visibility?.testVisibility(centre, { object: token.object });
      return [isSeen, canvas.visibility?.tokenVision].every(it => typeof it === "boolean") || "another shape";
    }),
  "A selected token sees the floor that it stands on": () => {
    const [token] = canvas.visibility?.tokenVision ? (canvas.tokens?.controlled ?? []) : [];
    return token && (isInView(token.center, token.document.elevation, 0) || "it does not; is it in the dark?");
  },
  "Foundry says which keys are held": () => game.keyboard.downKeys instanceof Set || "no downKeys",
  "The last checked attack lists its targets": () => {
    const attack = game.messages.contents.findLast(message => notesOf(message).some(note => note.armor));
    return attack && (!!findRows(attack.toObject()) || "no list of targets");
  },
  ...CHANGES_TRIALS,
  ...DND5E_TRIALS,
};

/**
 * @param {number} count
 * @param {(tokens: TokenDocument[]) => unknown} trial
 */
function withTokens(count, trial) {
  const tokens = canvas.scene?.tokens.filter(token => !!token.actor) ?? [];
  return tokens.length < count ? undefined : trial(tokens);
}

/** @param {(storey: Storey) => unknown} trial */
function withStorey(trial) {
  return canvas.ready && canvas.scene ? trial(viewedStorey(storeysOf(canvas.scene))) : undefined;
}

/** Builds a roll without rolling it or posting it. */
async function tryRoll() {
  const { D20Roll } = /** @type {any} */ (CONFIG.Dice);
  const config = { target: 15, rolls: [{ parts: [], data: {}, options: { oslona: [] } }] };
  let isHooked = false;
  const id = Hooks.on("dnd5e.postRollConfiguration", () => void (isHooked = true));
  const [roll] = await D20Roll.buildConfigure(config, { configure: false }, {}).finally(() =>
    Hooks.off("dnd5e.postRollConfiguration", id),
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

/** Windows lie over parts of the map, so one point of several is enough. */
function tryBoard() {
  const shares = [0.1, 0.3, 0.5, 0.7, 0.9];
  const hit = shares.flatMap(x => shares.map(y => document.elementFromPoint(x * innerWidth, y * innerHeight)));
  if (typeof canvas.pan !== "function") return "the canvas cannot be panned";
  return hit.includes(/** @type {any} */ (canvas.app?.view)) || "something else lies over it";
}

/**
 * Compares where Oslona would paint a picture with where Foundry shows it.
 * @param {Layer | undefined} layer
 * @param {{canvasBounds: PIXI.Rectangle} | null | undefined} mesh
 */
async function tryPlacement(layer, mesh) {
  if (!layer) return undefined;
  if (!mesh) return "Foundry shows none";
  const [expected, shown] = [boxAround([placementOf(layer, await openPicture(layer.src))]), mesh.canvasBounds].map(
    ({ left, top, right, bottom }) => [left, top, right, bottom].map(Math.round),
  );
  return expected.every((side, at) => Math.abs(side - shown[at]) <= 2) || `it is at ${shown}, not ${expected}`;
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

/** Runs every trial, and returns the report. The bridge gets it too, so that it can be copied from its page. */
export async function runSelfTest() {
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
  const text = lines.join("\n");
  // The report is as useful here when the bridge is gone.
  call("self_test.report", { text }).catch(() => {});
  return text;
}

export async function showSelfTest() {
  const text = await runSelfTest();
  const failed = text.match(/^FAILED/gm)?.length ?? 0;
  const isWanted = await showForm(
    "Menu.selfTest.name",
    "SelfTest.copy",
    element(
      "p",
      { class: "oslona-state", "data-failed": failed > 0 },
      t(failed ? "SelfTest.failed" : "SelfTest.passed", { count: failed }),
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
