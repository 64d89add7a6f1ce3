/** What midi-qol says of a use: whom it is meant for, and who is to count its cover. */

import { hasMidi } from "./neighbours.mjs";

/** @import { Usage, Workflow } from "./types.mjs" */

/**
 * Returns the tokens in one of midi-qol's collections. A macro may give tokens, their documents or their uuids.
 * @param {Iterable<any> & {documents?: TokenDocument[]}} [given]  From 15 on, only `documents` has those not drawn.
 * @returns {TokenDocument[]}
 */
export function tokensIn(given = []) {
  const documents = Array.from(given?.documents ?? given ?? [], it =>
    typeof it === "string" ? fromUuidSync(it) : (it?.document ?? it),
  );
  return documents.filter(it => it?.documentName === "Token");
}

/**
 * Version 15 calls `use` a second time, once it has settled the targets. A first call may bring an earlier workflow.
 * @param {Usage} usage
 */
const settledWorkflow = ({ useRelaunch, workflow }) => (useRelaunch?.relaunched ? workflow : undefined);

/**
 * Returns the targets that midi-qol will give a use, or nothing if it takes the user's.
 * @param {Usage} usage
 */
export function midiTargets(usage) {
  if (!hasMidi()) return undefined;
  const workflow = settledWorkflow(usage);
  if (workflow) return tokensIn(workflow.targets);
  const { targetsToUse, targetUuids, ignoreUserTargets } = usage.midiOptions ?? {};
  const given = [targetsToUse, targetUuids].map(tokensIn).find(tokens => tokens.length);
  return given ?? (ignoreUserTargets ? [] : undefined);
}

/**
 * Returns a usage that starts afresh at these targets, whatever the user has targeted by then.
 * @param {Usage} usage
 * @param {TokenDocument[]} targets
 * @returns {Usage}
 */
export function usageAimedAt(usage, targets) {
  const targetsToUse = new Set(targets.map(token => token.object ?? token));
  const midiOptions = { ...usage.midiOptions, targetsToUse, targetUuids: targets.map(token => String(token.uuid)) };
  return { ...usage, midiOptions, workflow: undefined, useRelaunch: undefined };
}

/**
 * Takes targets out of a use that has its own. The usage is changed in place, since a macro reads its workflow there.
 * @param {Usage} usage
 * @param {TokenDocument[]} dropped
 */
export function dropMidiTargets(usage, dropped) {
  const rest = midiTargets(usage)?.filter(token => !dropped.includes(token)) ?? [];
  usage.midiOptions = usageAimedAt(usage, rest).midiOptions;
  settledWorkflow(usage)?.setTargets(new Set(usage.midiOptions?.targetsToUse));
}

/**
 * Whether midi-qol will ask Oslona for the cover of this workflow's rolls. The GM chooses that in its settings.
 * @param {Workflow | undefined} workflow
 */
export function isMidisProvider(workflow) {
  return !!workflow && hasMidi() && !!midiServices()?.isProvider("cover", "oslona");
}

/** Returns the registry that midi-qol has from version 15 on. */
export function midiServices() {
  return /** @type {{MidiQOL?: {services?: import("./types.mjs").MidiServices}}} */ (globalThis).MidiQOL?.services;
}
