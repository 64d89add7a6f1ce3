/** Asks the bridge to pair this browser, and waits for the GM's answer on the bridge's page. */

import { codeOf } from "../portable/rpc.mjs";
import { guarded } from "../shared/guard.mjs";
import { Code } from "../shared/protocol.mjs";
import { Signal } from "../shared/signal.mjs";
import { connect, failureToOpen } from "./connection.mjs";
import { RpcSocket } from "./rpc.mjs";

/** @import { PairingAnswer } from "../shared/protocol.mjs" */
/** @typedef {"asking" | "waiting" | "unreachable" | "address" | "busy" | "denied" | "expired"} Stage */

/** After these the request is made again by itself, this many milliseconds later. Any other end is final. */
const RETRY_MS = /** @type {Partial<Record<Stage, number>>} */ ({ unreachable: 1500, busy: 15_000 });

export const pairingRequest = {
  /** @type {Stage | null} It is null while nothing is asked. */
  stage: null,
  /** The digits that the page shows too, while the request is waiting. */
  code: "",
  changed: new Signal(),
};

/** @type {RpcSocket | undefined} */
let socket;
let retry = 0;

/** Does nothing if a request is under way, or has ended and has not been withdrawn. */
export function askToPair() {
  if (pairingRequest.stage) return;
  moveTo("asking");
  open();
}

export function withdrawRequest() {
  if (pairingRequest.stage) end(null);
}

function open() {
  try {
    const address = game.settings.get("oslona", "address");
    socket = new RpcSocket(address, { open: ask, notice, close: () => end("unreachable") });
  } catch (error) {
    end(failureToOpen(error));
  }
}

async function ask() {
  const mine = /** @type {RpcSocket} */ (socket);
  try {
    const { code } = await mine.call("pair.ask", { game: game.world.title });
    if (socket === mine) moveTo("waiting", code);
  } catch (error) {
    if (socket !== mine) return;
    end(codeOf(error) === Code.LIMIT ? "busy" : "unreachable");
  }
}

/**
 * @param {string} method
 * @param {PairingAnswer} answer
 */
function notice(method, answer) {
  if (method !== "pair.answer") return;
  if (answer.outcome === "allowed") guarded(() => useToken(answer.token ?? ""));
  else end(answer.outcome);
}

/**
 * A browser holds a token or a typed code and never both, so that revoking the token shuts it out.
 * @param {string} token
 */
async function useToken(token) {
  await game.settings.set("oslona", "code", "");
  await game.settings.set("oslona", "token", token);
  await connect();
  withdrawRequest();
}

/** @param {Stage | null} stage */
function end(stage) {
  clearTimeout(retry);
  socket?.close();
  socket = undefined;
  const delay = stage && RETRY_MS[stage];
  if (delay) retry = window.setTimeout(open, delay);
  moveTo(stage);
}

/** @param {Stage | null} stage */
function moveTo(stage, code = "") {
  const isNews = stage !== pairingRequest.stage || code !== pairingRequest.code;
  Object.assign(pairingRequest, { stage, code });
  if (isNews) pairingRequest.changed.send();
}
