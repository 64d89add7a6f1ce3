/** Every hook that the module listens to. */

import { onHoverToken } from "./canvas/badges.mjs";
import { onDestroyToken, onRefreshToken } from "./canvas/drags.mjs";
import { hangUpOnLeaving } from "./client/connection.mjs";
import { sendPicturesSoon } from "./client/pictures.mjs";
import { onUserConnected } from "./client/relay.mjs";
import { extendTrail } from "./client/trails.mjs";
import { onActorPart, onBehavior, onLevel, onPlaced, onRemoved, onScene, startOver } from "./cover/changes.mjs";
import { onMoveToken } from "./cover/retreats.mjs";
import { expectAreaFor, forgetCard, linkAreas, watchPlaceButton } from "./dnd5e/areas.mjs";
import { noticeDamage } from "./rolls/damage.mjs";
import { warnOfMissedSaves } from "./rolls/midi-saves.mjs";
import { logGrantedRolls } from "./rolls/override.mjs";
import { onMessageUpdated } from "./rolls/passes.mjs";
import { onAttackConfigured, onRolled } from "./rolls/process.mjs";
import { onInit, onReady, streamScenesInUse } from "./startup.mjs";
import { addMenuEntry } from "./ui/card-controls.mjs";
import { onRenderMessage } from "./ui/chat-card.mjs";
import { addTools } from "./ui/controls.mjs";
import { followCanvas, onObstacleChanged } from "./ui/finding.mjs";
import { warnOfHeights } from "./ui/heights.mjs";
import { drawIndicator } from "./ui/indicator.mjs";
import { onRenderItemSheet } from "./ui/item-sheet.mjs";
import { onRenderRollDialog } from "./ui/roll-dialog.mjs";
import { onRenderObstacleSheet, onRenderSceneSheet, onRenderTokenSheet } from "./ui/sheets.mjs";
import { warnIfUnserved } from "./ui/warnings.mjs";
import { onCanvasTearDown, onSightRefresh, refreshView } from "./view.mjs";

const PLACED = ["Wall", "Token", "Tile", "Region"];

/**
 * @param {string[]} actions
 * @param {string[]} documents
 */
const each = (actions, documents) => actions.flatMap(action => documents.map(name => action + name));
const anyChangeOf = (/** @type {string[]} */ ...documents) => each(["create", "update", "delete"], documents);

/** @type {Array<[string[], (...args: any[]) => unknown]>} */
export const HOOKS = [
  [["init"], onInit],
  [["ready"], onReady],
  [["ready"], hangUpOnLeaving],
  [["userConnected"], onUserConnected],

  // The scene
  [each(["create", "update"], PLACED), onPlaced],
  [each(["delete"], PLACED), onRemoved],
  [anyChangeOf("RegionBehavior"), onBehavior],
  [anyChangeOf("Level"), onLevel],
  [anyChangeOf("Actor", "Item", "ActiveEffect"), onActorPart],
  [["updateScene"], onScene],
  [["deleteScene"], startOver],
  [[...anyChangeOf("Tile", "Level"), "updateScene"], sendPicturesSoon],
  [["moveToken"], onMoveToken],
  [["moveToken"], extendTrail],
  // Foundry announces a move after its update, so the token is looked at again with its new trail.
  [["moveToken"], onPlaced],

  // Rolls
  [["dnd5e.postAttackRollConfiguration"], onAttackConfigured],
  [["dnd5e.rollAttackV2", "dnd5e.rollSavingThrow"], onRolled],
  [["midi-qol.postCheckSaves"], warnOfMissedSaves],
  [["createChatMessage"], logGrantedRolls],
  [["updateChatMessage"], onMessageUpdated],
  [["updateActor"], noticeDamage],
  [["updateCombat"], warnIfUnserved],

  // Which card an area belongs to
  [["dnd5e.preUseActivity"], forgetCard],
  [["dnd5e.postCreateUsageMessage"], expectAreaFor],
  [["dnd5e.renderChatMessage"], watchPlaceButton],
  [["dnd5e.preCreateActivityTemplate", "dnd5e.createMeasuredTemplate"], linkAreas],

  // The canvas
  [["canvasReady"], streamScenesInUse],
  [["canvasReady", "targetToken", "controlToken", "moveToken", "updateCombat"], refreshView],
  [["canvasReady"], followCanvas],
  [anyChangeOf("Region", "Wall"), onObstacleChanged],
  [["canvasTearDown"], onCanvasTearDown],
  [["sightRefresh"], onSightRefresh],
  [["hoverToken"], onHoverToken],
  [["refreshToken"], onRefreshToken],
  [["destroyToken"], onDestroyToken],
  [["getSceneControlButtons"], addTools],

  // Windows
  [["renderPlayers"], drawIndicator],
  [["renderRollConfigurationDialog"], onRenderRollDialog],
  [["dnd5e.renderChatMessage"], onRenderMessage],
  [["getChatMessageContextOptions"], addMenuEntry],
  [["renderWallConfig", "renderTileConfig", "renderRegionConfig"], onRenderObstacleSheet],
  [["renderTokenConfig", "renderPrototypeTokenConfig"], onRenderTokenSheet],
  [["renderSceneConfig"], onRenderSceneSheet],
  [["renderItemSheet5e"], onRenderItemSheet],
  [each(["update"], [...PLACED, "Scene"]), warnOfHeights],
];
