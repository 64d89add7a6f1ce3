/** Every hook that the module listens to. */

import { onHoverToken } from "./canvas/badges.mjs";
import { onDestroyToken, onRefreshToken } from "./canvas/drags.mjs";
import { onCoverAddedOrRemoved, onCoverUpdated } from "./changes/lessons.mjs";
import { hangUpOnLeaving } from "./client/connection.mjs";
import { sendPicturesSoon } from "./client/pictures.mjs";
import { onUserConnected } from "./client/relay.mjs";
import { extendTrail } from "./client/trails.mjs";
import {
  onActorPart,
  onBehavior,
  onLevel,
  onPlaced,
  onRemoved,
  onScene,
  onSetting,
  onTemplate,
  startOver,
} from "./cover/changes.mjs";
import { onMoveToken } from "./cover/retreats.mjs";
import { expectAreaFor, forgetCard, linkAreas, watchPlaceButton } from "./dnd5e/areas.mjs";
import { beforeHits, beforeSave, registerProvider } from "./rolls/midi-provider.mjs";
import { afterSaves } from "./rolls/midi-saves.mjs";
import { onAttackConfigured, onRolled } from "./rolls/process.mjs";
import { closePassesUnasked, closeWhatHasEnded } from "./rolls/upkeep.mjs";
import { followContents } from "./shared/obstacles.mjs";
import { onInit, onReady, streamScenesInUse } from "./startup.mjs";
import { offerMenuOnRightClick, putPropDown } from "./ui/battlefield.mjs";
import { addMenuEntry } from "./ui/card-controls.mjs";
import { onMessageUpdated, onRenderMessage } from "./ui/chat-card.mjs";
import { addTools } from "./ui/controls.mjs";
import { followCanvas, redrawEditor } from "./ui/editor.mjs";
import { warnOfHeights } from "./ui/heights.mjs";
import { followHider } from "./ui/hiding.mjs";
import { drawIndicator } from "./ui/indicator.mjs";
import { onRenderItemSheet } from "./ui/item-sheet.mjs";
import { onRenderRollDialog } from "./ui/roll-dialog.mjs";
import { onSceneUpdated, reportReceived } from "./ui/sending.mjs";
import { onRenderObstacleSheet, onRenderRegionSheet, onRenderSceneSheet, onRenderTokenSheet } from "./ui/sheets.mjs";
import { drawStealth, onStealthRoll } from "./ui/stealth.mjs";
import { warnIfUnchecked, warnIfUnserved } from "./ui/warnings.mjs";
import { onCanvasTearDown, onSightRefresh, refreshView } from "./view.mjs";

const PLACED = /** @type {const} */ (["Wall", "Token", "Tile", "Region"]);

/**
 * Returns the name of the hook for each action on each kind of document.
 * @template {string} Action
 * @template {string} Kind
 * @param {readonly Action[]} actions
 * @param {readonly Kind[]} kinds
 */
function each(actions, kinds) {
  return actions.flatMap(action => kinds.map(kind => /** @type {`${Action}${Kind}`} */ (action + kind)));
}

/**
 * @template {string} Kind
 * @param {Kind[]} kinds
 */
function anyChangeOf(...kinds) {
  return each(["create", "update", "delete"], kinds);
}

/**
 * Pairs a listener with its hooks. The type checker makes sure that each hook exists, and that the listener takes its
 * arguments. The hooks that fvtt-types lacks are declared in tests/module-globals.d.ts.
 * @template {Hooks.HookName} Name
 * @param {Name[]} names
 * @param {NoInfer<ListenerToAll<Name>>} listener
 */
function on(names, listener) {
  return { names, listener: /** @type {(...args: unknown[]) => unknown} */ (listener) };
}

export const HOOKS = [
  on(["init"], onInit),
  on(["ready"], onReady),
  on(["ready"], hangUpOnLeaving),
  on(["userConnected"], onUserConnected),

  // The scene
  on(each(["create", "update"], PLACED), onPlaced),
  on(each(["delete"], PLACED), onRemoved),
  on(anyChangeOf("Tile", "Region"), followContents),
  on(anyChangeOf("MeasuredTemplate"), onTemplate),
  on(anyChangeOf("RegionBehavior"), onBehavior),
  on(anyChangeOf("Level"), onLevel),
  on(anyChangeOf("Actor", "Item", "ActiveEffect"), onActorPart),
  on(anyChangeOf("Setting"), onSetting),
  on(["updateScene"], onScene),
  on(["deleteScene"], startOver),
  on(["updateScene"], onSceneUpdated),
  on(["createScene", "deleteScene"], reportReceived),
  on([...anyChangeOf("Tile", "Level"), "updateScene"], sendPicturesSoon),
  on(["moveToken"], onMoveToken),
  on(["moveToken"], extendTrail),
  // Foundry announces a move after its update, so the token is looked at again with its new trail.
  on(["moveToken"], onPlaced),

  // Rolls
  on(["dnd5e.postAttackRollConfiguration"], onAttackConfigured),
  on(["dnd5e.rollAttackV2", "dnd5e.rollSavingThrow"], onRolled),
  on(["midi-qol.registerServices"], registerProvider),
  on(["midi-qol.preCheckHits"], beforeHits),
  on(["midi-qol.preTargetSave"], beforeSave),
  on(["midi-qol.postCheckSaves"], afterSaves),
  on(["updateChatMessage"], onMessageUpdated),
  on(["updateChatMessage", "updateToken", "deleteToken"], closeWhatHasEnded),
  on(["updateWall", "deleteWall"], closePassesUnasked),
  on(["updateCombat"], warnIfUnserved),
  on(["createChatMessage"], warnIfUnchecked),
  on(each(["update"], [...PLACED, "Scene"]), onCoverUpdated),
  on(each(["create", "delete"], PLACED), onCoverAddedOrRemoved),

  // Which card an area belongs to
  on(["dnd5e.preUseActivity"], forgetCard),
  on(["dnd5e.postCreateUsageMessage"], expectAreaFor),
  on(["dnd5e.renderChatMessage"], watchPlaceButton),
  on(["dnd5e.preCreateActivityTemplate", "dnd5e.createMeasuredTemplate"], linkAreas),

  // Hiding
  on(["createChatMessage"], onStealthRoll),
  on(["dnd5e.renderChatMessage"], drawStealth),
  on([...anyChangeOf("Combatant", "Actor", "ActiveEffect"), "deleteCombat"], followHider),

  // The canvas
  on(["canvasReady"], streamScenesInUse),
  on(["canvasReady", "targetToken", "controlToken", "moveToken", "updateCombat"], refreshView),
  on(["canvasReady"], followCanvas),
  on(["canvasPan"], redrawEditor),
  on(["canvasTearDown"], onCanvasTearDown),
  on(["ready"], offerMenuOnRightClick),
  on(["canvasTearDown"], putPropDown),
  on(["sightRefresh", "canvasReady"], onSightRefresh),
  on(["hoverToken"], onHoverToken),
  on(["refreshToken"], onRefreshToken),
  on(["destroyToken"], onDestroyToken),
  on(["getSceneControlButtons"], addTools),

  // Windows
  on(["renderPlayers"], drawIndicator),
  on(["renderRollConfigurationDialog"], onRenderRollDialog),
  on(["dnd5e.renderChatMessage"], onRenderMessage),
  on(["getChatMessageContextOptions"], addMenuEntry),
  on(["renderWallConfig", "renderTileConfig"], onRenderObstacleSheet),
  on(["renderRegionConfig"], onRenderRegionSheet),
  on(["renderTokenConfig", "renderPrototypeTokenConfig"], onRenderTokenSheet),
  on(["renderSceneConfig"], onRenderSceneSheet),
  on(["renderItemSheet5e"], onRenderItemSheet),
  on(each(["update"], [...PLACED, "Scene"]), warnOfHeights),
];
