/**
 * A stand-in for midi-qol. Each use gets a workflow with targets of its own, which scores the attack and asks for the
 * saves. Version 13 makes those the user's targets. 14 leaves the user's alone, so dnd5e lists the wrong ones. 15 lists
 * its own, calls `use` a second time, and has a service from which it takes cover.
 */

import { ACTIVITIES } from "./dnd5e/activities.mjs";
import { aboutMessage, isSix, messageData, targetDescriptors } from "./dnd5e/version.mjs";
import { getProperty } from "./foundry/utils.mjs";
import { play } from "./play.mjs";

const BONUSES = { none: 0, half: 2, threeQuarters: 5, total: Infinity };
const providers = new Map();
/** By the uuid of each one's card. */
const workflows = new Map();

/** A flag's value is an expression over facts about the roll. */
const conditions = {
  createConditionData: ({ target }) => ({ target: target.actor.system }),
  evalAllConditions: (actor, flag, { target }) => Function("target", `return ${getProperty(actor, flag)}`)(target),
};

const chosenProvider = () => game.settings.get("midi-qol", "ConfigSettings").optionalRules.coverCalculation;

function providedBonus(activity, target) {
  const [attacker] = activity.actor.getActiveTokens(false, true);
  return BONUSES[providers.get(chosenProvider())?.between({ attacker, target: target.document, activity }) ?? "none"];
}

/** Unlike Foundry, it awaits each listener. */
async function callAwaited(name, ...args) {
  for (const { fn } of Hooks.events[name] ?? []) await fn(...args);
}

const withRows = rows => ({ data: isSix() ? { system: { targets: rows } } : { flags: { dnd5e: { targets: rows } } } });

class Workflow {
  /** The AC of each target of the attack, and the total of each save, by name. */
  acs = {};
  saves = {};

  constructor(module, activity, targets) {
    Object.assign(this, { module, activity, generation: parseInt(module.version) });
    this.setTargets(targets);
  }

  setTargets(targets) {
    this.targets = new Set(targets);
    if (this.generation < 14) play.target(...Array.from(targets, ({ id }) => id));
  }

  get message() {
    return this.generation < 15 ? {} : withRows(targetDescriptors(this.targets));
  }

  /** It gives up a use whose targets all have total cover, though the slot is spent by then. */
  async run(card, event) {
    const { activity, targets } = this;
    workflows.set((this.itemCardUuid = card.uuid), this);
    if (targets.size && [...targets].every(target => providedBonus(activity, target) === Infinity)) return;
    if (activity.attack) await this.attack(card, event);
    if (activity.save) await this.askForSaves(card);
  }

  /** It copies the ACs in a hook, and adds their difference from each actor's AC to an AC of its own. */
  async attack(card, event) {
    const { activity } = this;
    let rows;
    const hook = Hooks.once("dnd5e.postRollConfiguration", (_rolls, _config, _dialog, message) => {
      rows = structuredClone(aboutMessage(message.data).targets);
    });
    const rolls = await activity.rollAttack({ event, workflow: this }, {}, { ...this.message, create: false });
    Hooks.off("dnd5e.postRollConfiguration", hook);
    if (!rolls) return;
    [this.attackRoll] = rolls;
    await callAwaited("midi-qol.preCheckHits", this);
    for (const target of this.targets) {
      const { value, cover } = target.actor.system.attributes.ac;
      const facts = conditions.createConditionData({ target });
      const ignores = conditions.evalAllConditions(activity.actor, "flags.midi-qol.sharpShooter", facts);
      const counted = Math.max(cover, providedBonus(activity, target));
      const modifier = (rows.find(row => (row.uuid ?? row.actor) === target.actor.uuid)?.ac ?? value) - value;
      this.acs[target.name] = Math.min(999, value - cover + (ignores && counted < Infinity ? 0 : counted) + modifier);
    }
    const data = { ...messageData("attack", activity), flavor: `${activity.item.name}: attack`, speaker: card.speaker };
    aboutMessage(data).targets = targetDescriptors(this.targets).map(row => ({ ...row, ac: this.acs[row.name] }));
    await ChatMessage.create({ ...data, rolls });
  }

  /** A save comes with no click. `savesElsewhere` hands it to a module that rolls by itself. */
  async askForSaves(card) {
    const { activity, targets } = this;
    const [ability] = activity.save.ability;
    const config = { ability, target: activity.save.dc.value, midiOptions: { itemCardUuid: card.uuid } };
    Object.assign(this, { saveActivity: activity, targetSaveDetails: {} });
    const rolls = [];
    for (const target of targets) {
      const { actor, document } = target;
      const details = { rollType: "save", rollAbilities: [ability], rollDC: config.target };
      await callAwaited("midi-qol.preTargetSave", target, this, details);
      const data = { speaker: ChatMessage.getSpeaker({ actor, token: document }) };
      const [saveRoll] = this.module.savesElsewhere
        ? [await new CONFIG.Dice.D20Roll("1d20").evaluate()]
        : await actor.rollSavingThrow(config, { configure: false }, { data });
      this.targetSaveDetails[document.uuid] = { ...details, saveRoll };
      rolls.push(saveRoll);
    }
    this.saveResults = rolls;
    [...targets].forEach((target, index) => {
      // The roll holds what a status gives already.
      const provided = ability === "dex" ? providedBonus(activity, target) : 0;
      rolls[index]._total += Math.max(0, provided - target.actor.system.attributes.ac.cover);
      this.saves[target.name] = rolls[index].total;
    });
    await callAwaited("midi-qol.postCheckSaves", this);
  }
}

/** The targets are settled only inside `use`, which Oslona wraps. */
function wrapUse(module, prototype) {
  const original = prototype.use;
  prototype.use = async function (usage = {}, dialog = {}, message = {}) {
    if (usage.useRelaunch) return original.call(this, usage, dialog, message);
    const { targetsToUse, targetUuids = [], ignoreUserTargets } = usage.midiOptions ?? {};
    const given = targetsToUse?.size ? [...targetsToUse] : targetUuids.map(uuid => fromUuidSync(uuid).object);
    const activity = this.item.clone().system.activities.get(this.id);
    const workflow = new Workflow(module, activity, given.length || ignoreUserTargets ? given : [...game.user.targets]);
    module.workflow = usage.workflow = workflow;
    const own = { ...usage, subsequentActions: false };
    const card = foundry.utils.mergeObject(message, workflow.message, { inplace: false });
    const results = await (workflow.generation < 15
      ? original.call(activity, own, dialog, card)
      : activity.use({ ...own, useRelaunch: { relaunched: true } }, dialog, card));
    if (results) await workflow.run(results.message, usage.event);
    return results;
  };
}

/** `module.workflow` is that of the newest use. */
export function installMidi(module) {
  game.settings.register("midi-qol", "ConfigSettings", {
    scope: "world",
    default: { optionalRules: { coverCalculation: "none" } },
  });
  for (const { prototype } of Object.values(ACTIVITIES)) wrapUse(module, prototype);
  globalThis.MidiQOL = {
    ...conditions,
    Workflow: { getWorkflow: uuid => workflows.get(uuid) },

    async completeActivityUse(activity, usage) {
      const before = Array.from(game.user.targets, ({ id }) => id);
      const results = await activity.use(usage);
      if (parseInt(module.version) < 14) play.target(...before);
      return results && usage.workflow;
    },
  };
  if (parseInt(module.version) < 15) return;
  const services = {
    register: (_service, id, provider) => providers.set(id, provider),
    isProvider: (_service, id) => providers.has(id) && chosenProvider() === id,
    get: () => providers.get(chosenProvider()),
    providers: () => Array.from(providers.keys(), id => ({ id })),
  };
  globalThis.MidiQOL.services = services;
  Hooks.once("init", () => Hooks.callAll("midi-qol.registerServices", services));
}
