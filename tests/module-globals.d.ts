// What fvtt-types must be told about the module: its settings and flags, and the hooks and globals of other packages.

import type {
  Activity,
  Card,
  D20Roll,
  Item5e,
  MessageConfig,
  MidiServices,
  RollDialog,
  RollProcess,
  Workflow,
} from "../foundry-module/scripts/dnd5e/types.mjs";
import type { Note } from "../foundry-module/scripts/rolls/notes.mjs";
import type { ItemFlags } from "../foundry-module/scripts/shared/protocol.mjs";

type Data = Record<string, unknown>;
type Waypoint = { x: number; y: number; elevation: number; width: number; height: number; action: string };
type Level = { parent: Scene };
type RollConfigured = (rolls: D20Roll[], config: RollProcess, dialog: Data, message: MessageConfig) => void;

declare module "fvtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      // Foundry has these, and this release of fvtt-types does not. Levels came with Foundry 14.
      moveToken: (token: TokenDocument, movement: { origin: Waypoint; passed: { waypoints: Waypoint[] } }) => void;
      getChatMessageContextOptions: (log: unknown, entries: object[]) => void;
      createLevel: (level: Level) => void;
      updateLevel: (level: Level, changed: Data) => void;
      deleteLevel: (level: Level) => void;

      "dnd5e.preUseActivity": (activity: Activity, usage: Data, dialog: Data, message: MessageConfig) => void;
      "dnd5e.postCreateUsageMessage": (activity: Activity, card: Card | Data) => void;
      "dnd5e.preCreateActivityTemplate": (activity: Activity, template: Data) => void;
      "dnd5e.createMeasuredTemplate": (activity: Activity, regions: Data[]) => void;
      "dnd5e.postRollConfiguration": RollConfigured;
      "dnd5e.postAttackRollConfiguration": RollConfigured;
      "dnd5e.rollAttackV2": (rolls: D20Roll[], details: Data) => void;
      "dnd5e.rollSavingThrow": (rolls: D20Roll[], details: Data) => void;
      "dnd5e.renderChatMessage": (message: Card, html: HTMLElement) => void;
      renderRollConfigurationDialog: (app: RollDialog, html: HTMLElement) => void;
      renderItemSheet5e: (app: { document: Item5e; element: HTMLElement }, html: HTMLElement) => void;

      "midi-qol.registerServices": (services: MidiServices) => void;
      "midi-qol.preCheckHits": (workflow: Workflow) => void;
      "midi-qol.preTargetSave": (target: Token | TokenDocument, workflow: Workflow, save: Data) => void;
      "midi-qol.postCheckSaves": (workflow: Workflow) => void;
    }
  }
}

type ListenerTo<Name extends Hooks.HookName> = (...args: Hooks.HookParameters<Name>) => unknown;

declare global {
  /** A function that suits every one of several hooks. Inferring a parameter turns a union into an intersection. */
  type ListenerToAll<Names extends Hooks.HookName> = {
    [Name in Names]: (listener: ListenerTo<Name>) => void;
  }[Names] extends (listener: infer All) => void
    ? All
    : never;

  interface AssumeHookRan {
    ready: never;
  }

  interface RequiredModules {
    oslona: true;
  }

  interface SettingConfig {
    "oslona.mode": string;
    "oslona.method": string;
    "oslona.creatures": string;
    "oslona.areas": string;
    "oslona.table": string;
    "oslona.badges": boolean;
    "oslona.address": string;
    "oslona.code": string;
    "oslona.token": string;
    "oslona.greeted": boolean;
    "oslona.ledger": object;
    "oslona.history": object;
    "oslona.moves": object;
    "oslona.reasons": object;
    "oslona.stealth": object;
    "oslona.showTagged": boolean;
    "dnd5e.rulesVersion": string;
    "dnd5e.attackRollVisibility": string;
    "dnd5e.challengeVisibility": string;
    "midi-qol.ConfigSettings": { optionalRules?: { coverCalculation?: string } };
  }

  interface FlagConfig {
    Scene: { oslona: { disabled?: boolean } };
    Item: { oslona: ItemFlags & { measureFrom?: string } };
    ChatMessage: {
      oslona: {
        notes?: Record<string, Note>;
        allowed?: Record<string, string>;
        spent?: Record<string, boolean>;
        measureFrom?: string;
      };
    };
  }

  const dnd5e: {
    utils: { convertLength(value: number, from: string, to: string, options: { strict: boolean }): number };
  };

  /** From Foundry 14 on, an update deletes a key that it sets to this. */
  const _del: unknown;

  const libWrapper: {
    register(id: string, target: string, wrapper: (...args: any[]) => unknown, type: "MIXED"): number;
  };
}
