/** The viewed scene and its placeables. */

import { drawPrimary } from "./primary.mjs";
import { eyes, visibility } from "./vision.mjs";

class Placeable {
  controlled = false;
  destroyed = false;

  constructor(document) {
    this.document = document;
  }
  get id() {
    return this.document.id;
  }
  get isPreview() {
    return !!this._original;
  }
  get bounds() {
    return this.document;
  }

  control() {
    this.controlled = true;
    Hooks.callAll(`control${this.document.documentName}`, this, true);
  }

  release() {
    this.controlled = false;
    Hooks.callAll(`control${this.document.documentName}`, this, false);
  }
}

class Tile extends Placeable {
  get mesh() {
    return canvas.primary.tiles.get(this.id);
  }
}

class Token extends Placeable {
  get name() {
    return this.document.name;
  }
  get actor() {
    return this.document.actor;
  }
  get w() {
    return this.document.width * canvas.dimensions.size;
  }
  get h() {
    return this.document.height * canvas.dimensions.size;
  }
  get center() {
    return { x: this.document.x + this.w / 2, y: this.document.y + this.h / 2 };
  }
  get visible() {
    if (this.document.hidden && !game.user.isGM) return false;
    if (!canvas.visibility.tokenVision || this.controlled || eyes().includes(this)) return true;
    return canvas.visibility.testVisibility(this.center, { tolerance: Math.min(this.w, this.h) / 4, object: this });
  }

  /** A drag moves a copy. Its document's `x` and `y` are set directly and need not be snapped, and its source stays. */
  clone() {
    return Object.assign(new Token(Object.create(this.document)), { _original: this });
  }

  getSnappedPosition({ x, y } = this.document) {
    const { size } = canvas.dimensions;
    return canvas.scene.grid.type ? { x: Math.round(x / size) * size, y: Math.round(y / size) * size } : { x, y };
  }

  setTarget(targeted = true, { releaseOthers = true } = {}) {
    if (releaseOthers) for (const other of game.user.targets) other.setTarget(false, { releaseOthers: false });
    game.user.targets[targeted ? "add" : "delete"](this);
    Hooks.callAll("targetToken", game.user, this, targeted);
  }
}

function layer(documents, Type = Placeable) {
  const objects = new WeakMap();
  const objectOf = document =>
    document && (objects.get(document) ?? objects.set(document, new Type(document)).get(document));
  return {
    get: id => objectOf(documents.get(id)),
    get placeables() {
      return documents.map(objectOf);
    },
    get controlled() {
      return this.placeables.filter(object => object.controlled);
    },
  };
}

export const placeables = { PlaceableObject: Placeable, Tile, Token };

const stage = new PIXI.Container();
// The scale is not 1, so that mixing up client pixels and canvas pixels shows.
stage.scale.set(0.8);

const view = document.getElementById("board");
/** Each press on the map that a layer of Foundry's would act on, by its button. */
const presses = [];
view.addEventListener("pointerdown", event => presses.push(event.button), { capture: true });

export const canvas = {
  ready: false,
  scene: null,
  stage,
  app: { view },
  presses,

  get activeLayer() {
    return this.tokens;
  },

  /** It knows only squares. Without a grid, a point is its own centre. */
  grid: {
    get isGridless() {
      return !canvas.scene.grid.type;
    },
    getCenterPoint({ x, y }) {
      const { size } = canvas.dimensions;
      const centre = value => (this.isGridless ? value : (Math.floor(value / size) + 0.5) * size);
      return { x: centre(x), y: centre(y) };
    },
  },

  visibility,

  canvasCoordinatesFromClient: point => stage.toLocal(point),
  clientCoordinatesFromCanvas: point => stage.toGlobal(point),

  /** Puts a point of the canvas in the middle of the view. */
  /** A scale that is not given stays as it is. */
  pan({ x, y, scale = stage.scale.x }) {
    stage.position.set(view.width / 2, view.height / 2);
    stage.pivot.set(x, y);
    stage.scale.set(scale);
    Hooks.callAll("canvasPan", this, { x, y, scale });
  },

  async view(scene, level = scene.levels?.contents[0]) {
    const primary = await drawPrimary({ scene, level, dimensions: scene.dimensions });
    if (this.ready) {
      Hooks.callAll("canvasTearDown", this);
      this.interface.destroy({ children: true });
      for (const token of this.tokens.placeables) token.destroyed = true;
      game.user.targets.clear();
    }
    Object.assign(this, {
      scene,
      level,
      primary,
      dimensions: scene.dimensions,
      interface: stage.addChild(Object.assign(new PIXI.Container(), { sortableChildren: true })),
      tokens: layer(scene.tokens, Token),
      walls: layer(scene.walls),
      tiles: layer(scene.tiles, Tile),
      regions: layer(scene.regions),
      ready: true,
    });
    game.user.update({ viewedScene: scene.id });
    Hooks.callAll("canvasReady", this);
  },
};
