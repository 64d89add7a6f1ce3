import { ApplicationV2 } from "../foundry/applications.mjs";
import { Roll } from "../foundry/dice.mjs";
import { deepClone, expandObject, setProperty } from "../foundry/utils.mjs";
import { originPath } from "./version.mjs";

const capital = name => name.charAt(0).toUpperCase() + name.slice(1);

/** It builds its rolls from a copy of the configuration, when it opens and whenever its form changes. */
class RollConfigurationDialog extends ApplicationV2 {
  title = "Roll";

  constructor(config, options = {}) {
    super();
    Object.assign(this, { config, options });
    this.#buildRolls();
  }

  #buildRolls(form) {
    this.rolls = deepClone(this.config).rolls.map(roll => {
      this.options.buildConfig?.(this.config, roll, form);
      return CONFIG.Dice.D20Roll.fromConfig(roll, this.config);
    });
  }

  drawOnce() {
    const modes = this.options.attackModeOptions ?? [];
    this.element.classList.add("roll-configuration");
    this.content.innerHTML = `
      <div class="rolls"><span class="formula"></span></div>
      ${modes.length ? `<select name="attackMode">${modes.map(({ value }) => `<option>${value}</option>`).join("")}</select>` : ""}
      <nav class="dialog-buttons">
        <button type="submit" data-action="advantage">Advantage</button>
        <button type="submit" data-action="normal" autofocus>Normal</button>
        <button type="submit" data-action="disadvantage">Disadvantage</button>
      </nav>`;
  }

  drawAgain() {
    this.content.querySelector(".formula").textContent = this.rolls[0].formula;
  }

  rebuild() {
    this.onChangeForm();
  }

  onChangeForm() {
    this.#buildRolls(new FormData(this.element));
    this.render();
  }

  /** Enter in a text box presses a form's first submit button, which here is Advantage. */
  onSubmit({ submitter }) {
    const advantageMode = { advantage: 1, normal: 0, disadvantage: -1 }[submitter.dataset.action];
    for (const roll of this.rolls) roll.setAdvantage(advantageMode);
    this.isSubmitted = true;
    this.close();
  }

  static configure(config, dialog) {
    const app = new this(config, dialog.options);
    app.render();
    return new Promise(resolve => app.addEventListener("close", () => resolve(app.isSubmitted ? app.rolls : [])));
  }
}

class D20RollConfigurationDialog extends RollConfigurationDialog {}

class BasicRoll extends Roll {
  static async build(config, dialog, message) {
    const rolls = await this.buildConfigure(config, dialog, message);
    await this.buildEvaluate(rolls);
    await this.buildPost(rolls, config, message);
    return rolls;
  }

  static async buildConfigure(config = {}, dialog = {}, message = {}) {
    config.hookNames = [...(config.hookNames ?? []), ""];
    const names = config.hookNames.map(capital);
    const early = names.flatMap(name => [`dnd5e.preRoll${name}`, `dnd5e.preRoll${name}V2`]);
    if (!early.every(hook => Hooks.call(hook, config, dialog, message))) return [];
    const rolls =
      (dialog.configure ?? !config.event?.shiftKey)
        ? await D20RollConfigurationDialog.configure(config, dialog)
        : config.rolls.map(roll => {
            dialog.options?.buildConfig?.(config, roll, null);
            return this.fromConfig(roll, config);
          });
    return names.every(name => Hooks.call(`dnd5e.post${name}RollConfiguration`, rolls, config, dialog, message))
      ? rolls
      : [];
  }

  static async buildEvaluate(rolls) {
    for (const roll of rolls) await roll.evaluate();
  }

  /** Only now does a message learn which card's button was clicked. */
  static async buildPost(rolls, config, message) {
    message.data = expandObject(message.data ?? {});
    const cardId = config.event?.target?.closest("[data-message-id]")?.dataset.messageId;
    if (cardId) setProperty(message.data, originPath(), cardId);
    if (rolls.length && message.create !== false)
      message.document = await ChatMessage.create({ ...message.data, rolls });
  }
}

export class D20Roll extends BasicRoll {
  static fromConfig({ parts = [], data, options = {} }, process) {
    options.target ??= process.target;
    const roll = new this(["1d20", ...parts].join(" + "), data, options);
    if (options.target) roll.d20.options.target = options.target;
    return roll;
  }

  setAdvantage(mode) {
    this.options.advantageMode = mode;
    if (mode) Object.assign(this.d20, { number: 2, modifiers: [mode > 0 ? "kh" : "kl"] });
    this.resetFormula();
  }

  get d20() {
    return this.terms[0];
  }
  get isCritical() {
    return this.d20.total === 20;
  }
  get isFumble() {
    return this.d20.total === 1;
  }
  get isSuccess() {
    return typeof this.options.target === "number" && this.total >= this.options.target;
  }
}
