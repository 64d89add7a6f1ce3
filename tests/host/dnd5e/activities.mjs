import { mergeObject } from "../foundry/utils.mjs";
import { nextPlacements, placeAreas } from "./areas.mjs";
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
        content: this.cardContent(),
        speaker: ChatMessage.getSpeaker({ actor: this.actor }),
      };
      const card = mergeObject({ data }, message);
      if (!Hooks.call("dnd5e.preUseActivity", activity, usage, _dialog, card)) return undefined;
      if (this.item.system.level && this.consumption.spellSlot)
        await this.actor.update({ "system.slots": this.actor.system.slots - 1 });
      if (this.item.system.type?.value === "scroll")
        await this.item.update({ "system.quantity": this.item.system.quantity - 1 });
      const results = { message: await ChatMessage.create(card.data) };
      Hooks.callAll("dnd5e.postCreateUsageMessage", activity, results.message);
      await activity.finalizeUsage(results);
      if (Hooks.call("dnd5e.postUseActivity", activity, usage, results) && usage.subsequentActions !== false) {
        activity.rollAttack?.({ event: usage.event }, {}, { data: { [originPath()]: results.message.id } });
      }
      return results;
    }

    async finalizeUsage(results) {
      results.templates = await placeAreas(this);
    }

    /** The card's one button makes its roll. Its other controls are links here, so that a test can tell them apart. */
    cardContent() {
      const links = [this.target.template.type && "placeTemplate", this.damage && "rollDamage"].filter(Boolean);
      const button = `<button data-action="${this.type}">${this.type}</button>`;
      return button + links.map(action => `<a data-action="${action}">${action}</a>`).join(" ");
    }

    /** An area that is placed from the card is not told which card that was, and `postUseActivity` does not fire. */
    onChatAction(action, event, card) {
      if (action === "placeTemplate") return placeAreas(this);
      return action === "rollDamage" ? this.rollDamage(card) : this.onButton(event, card);
    }

    async rollDamage(card) {
      const data = { ...messageData("damage", this), flavor: `${this.item.name}: damage`, speaker: card.speaker };
      return ChatMessage.create(mergeObject(data, { [originPath()]: card.id }));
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

class SummonActivity extends activityClass() {
  /** Only the summoned token's own actor says which item it came from. */
  async finalizeUsage(results) {
    const actor = fromUuidSync(this.profiles[0].uuid);
    const delta = { flags: { dnd5e: { summon: { origin: this.item.uuid, activity: this.id } } } };
    const tokens = nextPlacements.splice(0).map(({ x, y }) => ({ name: actor.name, actorId: actor.id, x, y, delta }));
    results.summoned = await canvas.scene.createEmbeddedDocuments("Token", tokens);
  }
}

export const ACTIVITIES = {
  attack: AttackActivity,
  save: SaveActivity,
  damage: activityClass(),
  heal: activityClass(),
  summon: SummonActivity,
  utility: activityClass(),
};
