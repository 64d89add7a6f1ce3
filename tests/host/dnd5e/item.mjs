import { Document } from "../foundry/document.mjs";
import { Collection, getProperty, setProperty } from "../foundry/utils.mjs";

export class ActiveEffect5e extends Document {
  static defaults = { type: "base", name: "", origin: null, disabled: false, statuses: [], changes: [] };

  prepare() {
    super.prepare();
    this.statuses = new Set(this.statuses);
  }

  /** An item that bestows an enchantment holds it too, but with no origin. */
  get isAppliedEnchantment() {
    return this.type === "enchantment" && !!this.origin && this.origin !== this.parent.uuid;
  }
}

export class Item5e extends Document {
  static embedded = ["ActiveEffect"];
  static defaults = { system: { source: {}, activities: {} } };

  get actor() {
    return this.parent;
  }
  get identifier() {
    return this.system.identifier || this.name.slugify({ strict: true });
  }

  get areEffectsSuppressed() {
    return this.system.equipped === false || (this.system.attunement === "required" && !this.system.attuned);
  }

  /** An enchantment changes the item's name and much else, but not its identifier. `{}` stands for the old value. */
  prepare() {
    super.prepare();
    const enchantments = this.effects.filter(effect => effect.isAppliedEnchantment && !effect.disabled);
    for (const { key, value } of enchantments.flatMap(effect => effect.changes))
      setProperty(this, key, value.replace("{}", getProperty(this, key)));
    this.system.activities = new Collection(
      Object.entries(this.system.activities).map(([id, data]) => [
        id,
        new CONFIG.DND5E.activityTypes[data.type].documentClass({ id, ...data }, this),
      ]),
    );
  }

  clone() {
    const effects = this.effects.map(effect => effect.toObject());
    return new this.constructor("Item", { ...this._source, effects }, this.parent);
  }
}
