/** Sums of dice and numbers. The dice fall as the test says. */

import { deepClone, getProperty } from "./utils.mjs";

export const nextRolls = [];

class Term {
  constructor({ options = {}, ...fields }) {
    Object.assign(this, fields, { options });
  }

  toJSON() {
    return { ...this, class: this.constructor.name };
  }
}

class NumericTerm extends Term {
  get formula() {
    return String(this.number);
  }
  get total() {
    return this.number;
  }
}

class OperatorTerm extends Term {
  get formula() {
    return this.operator;
  }
}

class Die extends Term {
  constructor({ results = [], modifiers = [], ...fields }) {
    super({ ...fields, results, modifiers });
  }

  get formula() {
    return `${this.number}d${this.faces}${this.modifiers.join("")}`;
  }
  get total() {
    return this.results.find(({ active }) => active)?.result;
  }
  get values() {
    return this.results.filter(({ active }) => active).map(({ result }) => result);
  }
  get _evaluated() {
    return this.results.length > 0;
  }

  /** Of several dice, only the highest or the lowest is kept. */
  roll() {
    const faces = Array.from({ length: this.number }, () => nextRolls.shift() ?? 10);
    const kept = faces.indexOf(this.modifiers.includes("kl") ? Math.min(...faces) : Math.max(...faces));
    this.results = faces.map((result, index) => ({ result, active: index === kept }));
  }
}

export const terms = { Die, NumericTerm, OperatorTerm };

function parse(word) {
  if (word === "+" || word === "-") return new OperatorTerm({ operator: word });
  if (word.includes("d")) return new Die({ number: parseInt(word), faces: parseInt(word.split("d")[1]) });
  return new NumericTerm({ number: Number(word) });
}

export class Roll {
  _evaluated = false;

  /** Data is put into the formula here, so changing it later changes nothing. */
  constructor(formula, data = {}, options = {}) {
    Object.assign(this, { data, options });
    this.terms = formula
      .replace(/@([\w.]+)/g, (_, path) => getProperty(data, path) ?? 0)
      .split(" ")
      .map(parse);
    this.resetFormula();
  }

  get formula() {
    return this._formula;
  }
  get total() {
    return this._total;
  }
  get dice() {
    return this.terms.filter(term => term instanceof Die);
  }

  resetFormula() {
    return (this._formula = this.terms.map(term => term.formula).join(" "));
  }

  async evaluate() {
    for (const die of this.dice) die.roll();
    const signed = (term, index) => (this.terms[index - 1]?.operator === "-" ? -1 : 1) * (term.total ?? 0);
    this._total = this.terms.map(signed).reduce((sum, value) => sum + value);
    this._evaluated = true;
    return this;
  }

  /** `data` is not kept. */
  toJSON() {
    const { options, formula, total, _evaluated: evaluated } = this;
    return {
      class: this.constructor.name,
      options,
      formula,
      total,
      evaluated,
      terms: this.terms.map(term => term.toJSON()),
    };
  }

  static fromData(source) {
    const data = deepClone(source);
    const roll = new (CONFIG.Dice[data.class] ?? this)(data.formula, {}, data.options);
    roll.terms = data.terms.map(term => new (terms[term.class] ?? CONFIG.Dice[term.class])(term));
    return Object.assign(roll, { _total: data.total, _evaluated: data.evaluated });
  }
}
