/** One of the GMs keeps the ledger in order. */

import { presence } from "../client/presence.mjs";
import { ask, outcomeFor } from "../cover/answers.mjs";
import { stillHolds, withKept } from "../cover/kept.mjs";
import { editLedger, ledger } from "../shared/ledger.mjs";
import { writtenNotes } from "./notes.mjs";
import { isOutdated, refusalBehind, stateOfPass } from "./passes.mjs";

const FORMAT = 1;

const isKeeper = () => !!game.users.activeGM?.isSelf;

/** Drops the entries of deleted cards. The first time, it takes over the changes that version 0.1.0 kept on cards. */
export async function openLedger() {
  if (!isKeeper()) return;
  await editLedger(copy => {
    const notes = game.messages.contents.flatMap(writtenNotes);
    if (!copy.format) {
      for (const { id, change, damaged } of notes) if (change) copy.entries[id] ??= { ...change, damaged, time: 0 };
      copy.format = FORMAT;
    }
    const inUse = new Set(notes.flatMap(({ id, change }) => [id, change?.passId]));
    for (const id of Object.keys(copy.entries)) if (!inUse.has(id)) delete copy.entries[id];
  });
  await closeWhatHasEnded();
}

/** What has lapsed must not come back when a token returns to its place, nor what is spent when its mark is erased. */
export async function closeWhatHasEnded() {
  if (!isKeeper()) return;
  await editLedger(copy => {
    copy.kept = copy.kept.filter(stillHolds);
    for (const [id, entry] of Object.entries(copy.entries)) {
      const state = stateOfPass(id, entry);
      if (entry.pass && (state === "spent" || state === "joined")) entry.pass.spent = true;
      if (entry.pass && state === "lapsed") entry.pass.places = null;
    }
  });
}

/** A pass must not come back when its door is shut again, so the bridge is asked after every change. */
export function closeOutdatedPasses() {
  if (!isKeeper() || !presence.server) return undefined;
  return Promise.all(
    openRefusals().map(async ({ id, asked, action }) => {
      const entry = asked && ask(withKept(asked, action));
      await entry?.settled;
      if (entry?.answer && isOutdated(id, outcomeFor(entry.answer, action, undefined))) await outdate(id);
    }),
  );
}

/**
 * With no bridge to ask, any wall may have been the one.
 * @param {WallDocument} wall
 */
export function closePassesUnasked({ parent }) {
  if (!isKeeper() || presence.server) return undefined;
  const answered = openRefusals().filter(({ scene, outcome }) => scene === parent?.id && outcome?.blocked);
  return Promise.all(answered.map(({ id }) => outdate(id)));
}

/** Returns the notes of the refusals whose passes are open. */
function openRefusals() {
  return Object.entries(ledger().entries).flatMap(
    ([id, entry]) => (stateOfPass(id, entry) === "open" && refusalBehind(id)) || [],
  );
}

/** @param {string} id */
function outdate(id) {
  return editLedger(({ entries: { [id]: entry } }) => {
    if (entry?.pass && stateOfPass(id, entry) === "open") Object.assign(entry.pass, { places: null, isOutdated: true });
  });
}
