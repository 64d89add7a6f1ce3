/** A scene and what stands on it. */

import { build, Document } from "./document.mjs";
import { mergeObject } from "./utils.mjs";

const ANIMATION_MS = 2000;

const TEXTURE = { anchorX: 0.5, anchorY: 0.5, offsetX: 0, offsetY: 0, fit: "fill", scaleX: 1, scaleY: 1, rotation: 0 };

export class Scene extends Document {
  /** From Foundry 14 on the background belongs to a Level, and the scene keeps only the shift. */
  static get defaults() {
    const frame = { width: 2000, height: 2000, padding: 0, grid: { type: 1, size: 100, distance: 5, units: "ft" } };
    if (game.release.generation >= 14) return { ...frame, shiftX: 0, shiftY: 0 };
    return { ...frame, background: { ...TEXTURE, src: null, anchorX: 0, anchorY: 0 }, foregroundElevation: null };
  }

  /** The padding is that of a square grid. Foundry pads a grid of hexes by another formula. */
  get dimensions() {
    const { width, height, padding, grid, background, shiftX = background.offsetX, shiftY = background.offsetY } = this;
    const [padX, padY] = [width, height].map(side => Math.ceil(padding * side * (1 / grid.size)) * grid.size);
    return {
      width: width + 2 * padX,
      height: height + 2 * padY,
      size: grid.size,
      distance: grid.distance,
      sceneX: padX - shiftX,
      sceneY: padY - shiftY,
      sceneWidth: width,
      sceneHeight: height,
    };
  }

  static get embedded() {
    return ["Wall", "Token", "Tile", "Region", game.release.generation < 14 ? "MeasuredTemplate" : "Level"];
  }

  /** Foundry 14 takes the id of the Level to show. */
  async view({ level } = {}) {
    await canvas.view(this, this.levels?.get(level));
    return this;
  }

  prepare() {
    if (game.release.generation >= 14) this._source.levels = this.levels.map(level => level._source);
    super.prepare();
  }
}

export class Level extends Document {
  static defaults = { elevation: { bottom: 0, top: 20 }, background: { src: null }, textures: TEXTURE };

  onChange() {
    this.parent.prepare();
  }
}

export class Tile extends Document {
  static defaults = { elevation: 0, sort: 0, rotation: 0, alpha: 1, hidden: false, texture: { ...TEXTURE, src: null } };
}

export class Wall extends Document {
  static defaults = { move: 20, sight: 20, light: 20, sound: 20, dir: 0, door: 0, ds: 0 };
}

export class Region extends Document {
  static embedded = ["RegionBehavior"];
  static defaults = { shapes: [], elevation: { bottom: null, top: null }, visibility: 0 };

  /** A behaviour whose module is off is invalid: it stays in the source, and is left out of the collection. */
  prepare() {
    const isOff = ({ type }) => /^(?!dnd5e\.).+\./.test(type) && !game.modules.get(type.split(".")[0])?.active;
    this.invalid ??= [];
    for (const behavior of this.behaviors.filter(isOff)) {
      this.invalid.push(behavior);
      this.behaviors.delete(behavior.id);
    }
    this._source.behaviors = [...this.behaviors.contents, ...this.invalid].map(behavior => behavior._source);
    super.prepare();
  }

  testUserPermission(user) {
    return user.isGM || this.ownership?.[user.id] === 3;
  }

  get polygons() {
    return this.shapes.map(({ type, x, y, width, height, radius, points }) => {
      if (type === "rectangle") return { points: [x, y, x + width, y, x + width, y + height, x, y + height] };
      const around = Array.from({ length: 32 }, (_, step) => (step * Math.PI) / 16);
      return {
        points: points ?? around.flatMap(angle => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]),
      };
    });
  }
}

export class MeasuredTemplate extends Document {
  testUserPermission(user) {
    return user.isGM || this.author === user.id;
  }
}

export class Token extends Document {
  static defaults = {
    width: 1,
    height: 1,
    elevation: 0,
    shape: 4,
    hidden: false,
    disposition: -1,
    displayName: 0,
    actorId: null,
    actorLink: false,
  };

  /** An unlinked token's actor is its own, under the id of the world's actor. */
  get actor() {
    const base = game.actors.get(this.actorId) ?? null;
    if (!base || this.actorLink) return base;
    return (this.synthetic ??= build("Actor", mergeObject(base.toObject(), this.delta ?? {}), this));
  }

  /** It knows only squares. */
  getCenterPoint({ x, y } = this) {
    const { size } = this.parent.dimensions;
    return { x: x + (this.width * size) / 2, y: y + (this.height * size) / 2 };
  }

  get isSecret() {
    return this.disposition === CONST.TOKEN_DISPOSITIONS.SECRET && !this.testUserPermission(game.user, "OBSERVER");
  }

  get object() {
    return canvas.scene === this.parent ? canvas.tokens.get(this.id) : null;
  }

  testUserPermission(user, level) {
    return user.isGM || !!this.actor?.testUserPermission(user, level);
  }

  /** `x` and `y` follow the animation, so they lag the source. */
  prepare() {
    const shown = this.movement && { x: this.x, y: this.y, elevation: this.elevation };
    super.prepare();
    Object.assign(this, shown);
  }

  onChange(action, { changed, options, hooks }) {
    const { x, y, elevation } = this._source;
    const origin = this.place ?? { x: this.x, y: this.y, elevation: this.elevation };
    this.place = { x, y, elevation };
    this.hasMoved = hooks && action === "update" && ["x", "y", "elevation"].some(key => key in changed);
    if (!this.hasMoved) return;
    const waypoints = [...(options.waypoints ?? []).map(point => ({ elevation, ...point })), this.place];
    this.movement = { origin, destination: this.place, passed: { waypoints }, pending: { waypoints: [] } };
    clearTimeout(this.animation);
    this.animation = setTimeout(() => {
      this.movement = null;
      this.prepare();
      if (this.parent === canvas.scene) Hooks.callAll("sightRefresh", canvas.visibility);
    }, ANIMATION_MS);
  }

  afterHooks() {
    if (this.hasMoved) Hooks.callAll("moveToken", this, this.movement, {}, game.user);
    if (this.parent === canvas.scene) Hooks.callAll("sightRefresh", canvas.visibility);
  }
}
