import { mergeObject } from "../foundry/utils.mjs";
import { placeAreas } from "./areas.mjs";
import { isSix, messageData, originPath, targetDescriptors } from "./version.mjs";

/** Each kind of activity has a `use` of its own, as dnd5e makes them with a mixin. */
const activityClass = () =>
  class Activity {
    constructor(data, item) {
      const defaults = {
        range: { units: "ft" },
        target: { template: {}, affects: {} },
        consumption: { spellSlot: true },
      };
      Object.assign(this, mergeObject(defaults, data), { item });
      if (this.save) this.save.ability = new Set(this.save.ability);
    }

    get actor() {
      return this.item.actor;
    }
    get uuid() {
      return `${this.item.uuid}.Activity.${this.id}`;
    }

    /** The rest of the process works on a copy of the item. The slot is spent before any roll, which is not awaited. */
    async use(usage = {}, _dialog = {}, message = {}) {
      const activity = this.item.clone().system.activities.get(this.id);
      const data = {
        ...messageData("usage", activity),
        flavor: this.item.name,
        content: `<button data-action="${this.type}">${this.type}</button>`,
        speaker: ChatMessage.getSpeaker({ actor: this.actor }),
      };
      const card = mergeObject({ data }, message);
      if (!Hooks.call("dnd5e.preUseActivity", activity, usage, _dialog, card)) return undefined;
      if (this.item.system.level && this.consumption.spellSlot)
        await this.actor.update({ "system.slots": this.actor.system.slots - 1 });
      const results = { message: await ChatMessage.create(card.data), templates: await placeAreas(activity) };
      if (Hooks.call("dnd5e.postUseActivity", activity, usage, results) && usage.subsequentActions !== false) {
        activity.rollAttack?.({ event: usage.event }, {}, { data: { [originPath()]: results.message.id } });
      }
      return results;
    }

    getActionType() {
      return this.type;
    }
  };

class AttackActivity extends activityClass() {
  getActionType(mode = "") {
    const { value, classification } = this.attack.type;
    const type = `${value === "ranged" ? "r" : "m"}${classification === "spell" ? "sak" : "wak"}`;
    return type === "mwak" && (mode?.startsWith("thrown") || mode === "ranged") ? "rwak" : type;
  }

  onButton(event) {
    return this.rollAttack({ event });
  }

  /** It calls the three stages itself, and never `build`. */
  async rollAttack(config = {}, dialog = {}, message = {}) {
    const { D20Roll } = CONFIG.Dice;
    const targets = targetDescriptors();
    const attackModeOptions = this.item.system.attackModes ?? [];
    const process = {
      attackMode: attackModeOptions[0]?.value,
      target: targets.length === 1 ? targets[0].ac : undefined,
      ...config,
    };
    Object.assign(process, {
      hookNames: ["attack", "d20Test"],
      rolls: [{ options: { attackMode: process.attackMode } }],
      subject: this,
    });
    const buildConfig = (_process, roll, form) =>
      (roll.options.attackMode = form?.get("attackMode") ?? process.attackMode);
    const data = {
      ...messageData("attack", this),
      flavor: `${this.item.name}: attack`,
      speaker: ChatMessage.getSpeaker({ actor: this.actor }),
    };
    const card = mergeObject({ create: true, data }, message);
    const rolls = await D20Roll.buildConfigure(
      process,
      { options: { attackModeOptions, buildConfig }, ...dialog },
      card,
    );
    await D20Roll.buildEvaluate(rolls);
    if (!rolls.length) return null;
    await D20Roll.buildPost(rolls, process, card);
    for (const hook of ["dnd5e.rollAttack", "dnd5e.rollAttackV2"]) Hooks.callAll(hook, rolls, { subject: this });
    const ammunition = this.actor.items.get(this.item.system.ammunitionOptions?.[0].value);
    await ammunition?.update({ "system.quantity": ammunition.system.quantity - 1 });
    Hooks.callAll("dnd5e.postRollAttack", rolls, { subject: this });
    return rolls;
  }
}

class SaveActivity extends activityClass() {
  /** Those who save are the clicker's selected tokens. 6 names the card up front. */
  async onButton(event, card) {
    for (const { actor, document } of canvas.tokens.controlled) {
      const data = {
        speaker: ChatMessage.getSpeaker({ actor, token: document }),
        ...(isSix() && { system: { origin: card.id } }),
      };
      await actor.rollSavingThrow(
        { event, ability: [...this.save.ability][0], target: this.save.dc.value },
        {},
        { data },
      );
    }
  }
}

export const ACTIVITIES = {
  attack: AttackActivity,
  save: SaveActivity,
  damage: activityClass(),
  heal: activityClass(),
  utility: activityClass(),
};
