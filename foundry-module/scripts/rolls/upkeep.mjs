/** One of the GMs keeps the ledger in order. */

import { stillHolds } from "../cover/kept.mjs";
import { editLedger } from "../shared/ledger.mjs";
import { writtenNotes } from "./notes.mjs";
import { stateOfPass } from "./passes.mjs";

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
      if (entry.pass && state === "spent") entry.pass.spent = true;
      if (entry.pass && state === "lapsed") entry.pass.places = null;
    }
  });
}
