import { Document } from "../foundry/document.mjs";
import { mergeObject } from "../foundry/utils.mjs";
import { rollSkill } from "./skills.mjs";
import { isSix, messageData } from "./version.mjs";

export class Actor5e extends Document {
  static embedded = ["Item", "ActiveEffect"];
  static defaults = {
    type: "npc",
    img: "portrait.webp",
    ownership: {},
    system: {
      attributes: {
        ac: { base: 15, shield: 0, bonus: 0, min: 0, cover: 0 },
        hp: { value: 10 },
        movement: { walk: 30, units: "ft" },
      },
      traits: { size: "med" },
      slots: 2,
    },
  };

  get token() {
    return this.parent;
  }
  get hasPlayerOwner() {
    return game.users.some(user => !user.isGM && this.testUserPermission(user));
  }

  get coverBonus() {
    return this.statuses.has("coverThreeQuarters") ? 5 : this.statuses.has("coverHalf") ? 2 : 0;
  }

  testUserPermission(user) {
    return user.isGM || this.ownership[user.id] === 3;
  }

  getActiveTokens(_linked, asDocuments) {
    const tokens = canvas.scene.tokens.filter(token => (this.token ? token === this.token : token.actorId === this.id));
    return asDocuments ? tokens : tokens.map(token => token.object);
  }

  /** A fixed AC takes no cover. 5 then leaves `cover` at 0, and 6 fills it in all the same. */
  prepare() {
    super.prepare();
    this.statuses = new Set(this.effects.contents.flatMap(effect => [...effect.statuses]));
    const { ac, movement } = this.system.attributes;
    if (isSix() && movement && !movement.speeds) {
      const { units, hover, ...speeds } = movement;
      this.system.attributes.movement = { speeds, units, hover };
    }
    const isFixed = typeof ac.flat === "number";
    if (!isFixed || isSix()) ac.cover = Math.max(ac.cover, this.coverBonus);
    if (isFixed) Object.assign(ac, { value: ac.flat }, isSix() ? { override: ac.flat } : { calc: "flat" });
    else ac.value = ac.base === null ? null : Math.max(ac.min, ac.base + ac.shield + ac.bonus + ac.cover);
  }

  rollSkill(...configs) {
    return rollSkill(this, ...configs);
  }

  async rollSavingThrow(config = {}, dialog = {}, message = {}) {
    const cover = config.ability === "dex" ? { cover: this.system.attributes.ac.cover } : {};
    const data = { mod: 0, ...cover };
    const process = {
      ...config,
      hookNames: [...(config.hookNames ?? []), "SavingThrow", "d20Test"],
      rolls: [{ parts: Object.keys(data).map(key => `@${key}`), data, options: {} }],
      subject: this,
    };
    const defaults = {
      ...messageData("save"),
      flavor: "Saving Throw",
      speaker: ChatMessage.getSpeaker({ actor: this }),
    };
    const rolls = await CONFIG.Dice.D20Roll.build(
      process,
      { ...dialog },
      mergeObject({ create: true, data: defaults }, message),
    );
    if (!rolls.length) return null;
    Hooks.callAll("dnd5e.rollSavingThrow", rolls, { ability: config.ability, subject: this });
    return rolls;
  }
}
