/** What the serving tab does for a request, and who may ask for it. Nothing here can alter a scene. */

import { tokenAt } from "../dnd5e/tokens.mjs";
import { CallError, codeOf } from "../portable/rpc.mjs";
import { ledger } from "../shared/ledger.mjs";
import { notifyOnce } from "../shared/notices.mjs";
import { Code } from "../shared/protocol.mjs";
import { call } from "./connection.mjs";
import { FORBIDDEN } from "./rpc.mjs";
import { askAbout } from "./stream.mjs";

/** @import { Calls, Decision, Dragged } from "../shared/protocol.mjs" */
/** @typedef {"rule" | "map" | "plan" | "hiding" | "cancel" | "overlay" | "side_view" | Logged} Relayed */
/** @typedef {"log.decision" | "log.override" | "log.reason"} Logged */

/**
 * Each call that may be relayed. Without `player` it is for GMs alone.
 * @type {{[M in Relayed]: {
 *   run: (params: Calls[M][0], user: User) => Promise<Calls[M][1]>,
 *   player?: (params: Calls[M][0], user: User) => boolean,
 * }}}
 */
const SERVICES = {
  rule: {
    run: params => askAbout("rule", params.question.scene, params),
    player: ({ question: { scene, attacker, target, measure_from: from }, dragged }, user) =>
      mayDrag(user, scene, dragged) &&
      [attacker, target].some(id => owns(user, tokenAt({ scene, token: id }))) &&
      (!from || mayUse(user, tokenAt({ scene, token: from }))),
  },
  map: {
    // With an action the enemies' features count, and the map would show a player that a monster has Sharpshooter.
    run: (params, user) =>
      askAbout("map", params.scene, signed(user.isGM ? params : { ...params, action: null }, user)),
    player: ({ scene, token, enemies, dragged }, user) =>
      mayDrag(user, scene, dragged) &&
      owns(user, tokenAt({ scene, token })) &&
      enemies.every(id => mayUse(user, tokenAt({ scene, token: id }))),
  },
  plan: { run: (params, user) => askAbout("plan", params.scene, signed(params, user)) },
  hiding: {
    run: (params, user) => askAbout("hiding", params.scene, signed({ ...params, for_player: !user.isGM }, user)),
    player: ({ scene, token, dragged }, user) => mayDrag(user, scene, dragged) && owns(user, tokenAt({ scene, token })),
  },
  cancel: { run: (params, user) => call("cancel", signed(params, user)), player: () => true },
  overlay: {
    run: params => askAbout("overlay", params.scene, params),
    // Every browser has the tags already, in the documents' flags.
    player: ({ tagged_only: isTaggedOnly }) => isTaggedOnly === true,
  },
  // A call that says what its asker sees gets a player's view, which is all that a player has of the log.
  side_view: { run: params => call("side_view", params), player: ({ seen }) => Array.isArray(seen) },
  "log.decision": {
    run: async (params, user) => {
      if (!user.isGM) await storePass(params);
      return store("log.decision", params, user);
    },
    // A decision may come long after its roll, when the player's token has been deleted.
    player: ({ scene, attacker, target }, user) =>
      [attacker, target]
        .filter(party => party.id)
        .some(party => {
          const token = tokenAt({ scene: scene.id, token: party.id });
          return !token || owns(user, token);
        }),
  },
  "log.override": { run: (params, user) => store("log.override", params, user) },
  "log.reason": { run: (params, user) => store("log.reason", params, user) },
};

/**
 * @template {Relayed} M
 * @param {M} method
 * @param {Calls[M][0]} params
 * @param {User} user  The sender, as Foundry's server named them.
 * @returns {Promise<Calls[M][1]>}
 */
export async function serve(method, params, user) {
  const service = Object.hasOwn(SERVICES, method) ? SERVICES[method] : undefined;
  if (!service || !(user.isGM || service.player?.(params, user))) {
    throw new CallError(FORBIDDEN, "You may not ask the bridge for that.");
  }
  return service.run(params, user);
}

/**
 * Puts the sender's id before the asker that they named, so that nobody can cancel another user's map or plan.
 * @template {{asker?: string | null}} P
 * @param {P} params
 * @param {User} user
 */
function signed(params, user) {
  return { ...params, asker: `${user.id}/${params.asker ?? ""}` };
}

/**
 * @param {User} user
 * @param {string} scene
 * @param {Dragged[]} dragged
 */
function mayDrag(user, scene, dragged = []) {
  return dragged.every(({ token }) => owns(user, tokenAt({ scene, token })));
}

/**
 * @param {User} user
 * @param {TokenDocument | undefined} token
 */
function owns(user, token) {
  return token?.actor?.testUserPermission(user, "OWNER") ?? false;
}

/**
 * @param {User} user
 * @param {TokenDocument | undefined} token
 */
function mayUse(user, token) {
  return token?.hidden === false || owns(user, token);
}

/**
 * Logs the GM's leave on the player's roll that it let through, unless the GM has changed that roll since.
 * @param {Decision} decision
 */
async function storePass({ id, allowed_by: pass, target, roll }) {
  const { entries } = ledger();
  const entry = entries[pass ?? ""];
  if (!entry?.allowed || entry.pass?.pair.target !== target.id || entries[id]) return;
  const [degree, time] = [entry.degree, Math.floor(entry.time)];
  const override = { id: `${id}.pass`, decision: id, time, degree, bonus: roll?.bonus, allowed: true };
  await store("log.override", override, game.user);
}

/**
 * @template {Logged} M
 * @param {M} method
 * @param {Calls[M][0]} params
 * @param {User} user
 */
async function store(method, params, user) {
  try {
    return await call(method, { ...params, user: { id: user.id ?? "", name: user.name } });
  } catch (error) {
    if (codeOf(error) === Code.LOG_FAILED) notifyOnce("warn", "Notice.logFailed");
    throw error;
  }
}
