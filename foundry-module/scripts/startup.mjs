/** Starts the module, and joins its parts to one another. */

import { publishApi } from "./api.mjs";
import { markBattlefield } from "./canvas/battlefield.mjs";
import { dragChanged } from "./canvas/drags.mjs";
import { historyChanged, keptHistoryChanged, registerHistory } from "./changes/history.mjs";
import { forgetLessons, lessonsChanged } from "./changes/lessons.mjs";
import { onProposals, proposalsChanged } from "./changes/proposals.mjs";
import { connect, connection, onNotice } from "./client/connection.mjs";
import { jobsChanged } from "./client/jobs.mjs";
import { sendOutbox } from "./client/outbox.mjs";
import { sendPicturesSoon } from "./client/pictures.mjs";
import { presence } from "./client/presence.mjs";
import { announce, joinRelay } from "./client/relay.mjs";
import { forgetStreams, restream, sceneSent, sync } from "./client/stream.mjs";
import { changes, forgetScenes, raiseCounter } from "./cover/changes.mjs";
import { rulesOn } from "./cover/questions.mjs";
import { secretTokensNamed } from "./cover/secret-tokens.mjs";
import { speakFrom } from "./portable/words.mjs";
import { resumeAllowed } from "./rolls/retries.mjs";
import { closeOutdatedPasses, closeWhatHasEnded, openLedger } from "./rolls/upkeep.mjs";
import { installWrappers } from "./rolls/wrappers.mjs";
import { runSelfTest, showSelfTest } from "./self-test.mjs";
import { guarded } from "./shared/guard.mjs";
import { ledgerChanged, registerLedger } from "./shared/ledger.mjs";
import { recallMoves } from "./shared/moves.mjs";
import { obstaclesChanged } from "./shared/obstacles.mjs";
import { registerSettings, rulesChanged, tableChanged } from "./shared/settings.mjs";
import { onHandOverWanted, refreshAdventure } from "./ui/adventure.mjs";
import { refreshReviewLinks } from "./ui/card-controls.mjs";
import { redrawCards } from "./ui/chat-card.mjs";
import { registerMenu } from "./ui/dialogs.mjs";
import { followCanvas, redrawEditor, rereadScene } from "./ui/editor.mjs";
import { drawIndicator } from "./ui/indicator.mjs";
import { drawJobBar } from "./ui/job-bar.mjs";
import { greet, showPairing } from "./ui/pairing.mjs";
import { showPrepared } from "./ui/prepared.mjs";
import { onSending, reportReceived } from "./ui/sending.mjs";
import { withdrawWarning, warnOfRival } from "./ui/warnings.mjs";
import { followDrag, refreshView } from "./view.mjs";

export function onInit() {
  speakFrom({
    // Foundry shows our English to a user of any other language, so the words themselves say whose rules they follow.
    language: () => game.i18n.localize("OSLONA.language"),
    wordsFor: key => (game.i18n.has(`OSLONA.${key}`) ? game.i18n.localize(`OSLONA.${key}`) : undefined),
  });
  registerMenu("connection", "fa-solid fa-plug", showPairing);
  registerMenu("prepared", "fa-solid fa-file-import", showPrepared);
  registerMenu("selfTest", "fa-solid fa-stethoscope", showSelfTest);
  registerSettings();
  registerLedger();
  registerHistory();
  publishApi();
}

export function onReady() {
  guarded(recallMoves);
  onNotice("scene.resend", ({ scene }) => restream(scene));
  onNotice("proposals", onProposals);
  onNotice("sending", onSending);
  onNotice("adventure", refreshAdventure);
  onNotice("adventure.wanted", onHandOverWanted);
  onNotice("self_test.run", () => runSelfTest());
  for (const listener of [forgetStreams, announce, streamScenesInUse, drawIndicator, refreshReviewLinks]) {
    connection.changed.listen(listener);
  }
  for (const listener of [forgetLessons, reportReceived]) connection.changed.listen(listener);
  for (const signal of [keptHistoryChanged, lessonsChanged, secretTokensNamed]) signal.listen(redrawCards);
  for (const listener of [forgetScenes, sendOutbox, drawIndicator, withdrawWarning]) presence.changed.listen(listener);
  presence.unrecordedChange.listen(raiseCounter);
  rulesChanged.listen(raiseCounter);
  for (const listener of [refreshView, redrawCards, resumeAllowed, closeWhatHasEnded]) ledgerChanged.listen(listener);
  for (const signal of [ledgerChanged, changes.happened]) signal.listen(closeOutdatedPasses);
  tableChanged.listen(connect);
  changes.happened.listen(refreshView);
  dragChanged.listen(followDrag);
  jobsChanged.listen(drawJobBar);
  sceneSent.listen(sendPicturesSoon);
  for (const signal of [obstaclesChanged, proposalsChanged]) signal.listen(rereadScene);
  historyChanged.listen(redrawEditor);
  keptHistoryChanged.listen(markBattlefield);
  connection.changed.listen(followCanvas);
  for (const signal of [connection.changed, proposalsChanged, keptHistoryChanged]) signal.listen(refreshAdventure);
  // The wrappers go on last of all modules, because midi-qol replaces dnd5e's activity classes.
  const steps = [installWrappers, joinRelay, openLedger, connect, drawIndicator, refreshView, warnOfRival, greet];
  for (const step of steps) guarded(step);
}

/** Any other scene is sent at the first question about it. */
export function streamScenesInUse() {
  if (!connection.lease) return;
  const viewed = game.users.filter(user => user.active).map(user => game.scenes.get(user.viewedScene ?? ""));
  for (const scene of new Set([canvas.scene, ...viewed])) if (scene && rulesOn(scene)) sync(scene);
}
