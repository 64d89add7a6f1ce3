// What fvtt-types must be told about the module: its settings and flags, and the globals of other packages.

import type { Note } from "../foundry-module/scripts/rolls/notes.mjs";
import type { ItemFlags } from "../foundry-module/scripts/shared/protocol.mjs";

declare global {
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
    "oslona.greeted": boolean;
    "oslona.ledger": object;
    "oslona.reasons": object;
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

  const libWrapper: {
    register(id: string, target: string, wrapper: (...args: any[]) => unknown, type: "MIXED"): number;
  };
}
