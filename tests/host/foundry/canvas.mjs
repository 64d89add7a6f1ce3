/** The viewed scene, its placeables and what this user can see of it. */

import { drawPrimary } from "./primary.mjs";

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
    return game.user.isGM || (!this.document.hidden && canvas.visibility.testVisibility(this.center));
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

function crosses(a, b, [x0, y0, x1, y1]) {
  const side = (px, py, qx, qy, x, y) => Math.sign((qx - px) * (y - py) - (qy - py) * (x - px));
  return (
    side(x0, y0, x1, y1, a.x, a.y) !== side(x0, y0, x1, y1, b.x, b.y) &&
    side(a.x, a.y, b.x, b.y, x0, y0) !== side(a.x, a.y, b.x, b.y, x1, y1)
  );
}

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

  visibility: {
    testVisibility(point) {
      if (game.user.isGM || !canvas.scene.tokenVision) return true;
      const walls = canvas.scene.walls.filter(wall => wall.sight === 20 && wall.ds !== 1);
      const eyes = canvas.tokens.placeables.filter(token => token.document.isOwner);
      return eyes.some(token => !walls.some(wall => crosses(token.center, point, wall.c)));
    },
  },

  canvasCoordinatesFromClient: point => stage.toLocal(point),
  clientCoordinatesFromCanvas: point => stage.toGlobal(point),

  /** Puts a point of the canvas in the middle of the view. */
  pan({ x, y, scale }) {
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
