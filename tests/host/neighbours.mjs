/** Stand-ins for other modules: only the behaviour of each that matters to cover, as its source describes it. */

import { getProperty } from "./foundry/utils.mjs";
import { eyeLevel } from "./foundry/vision.mjs";
import { installMidi } from "./midi.mjs";

const STAND_INS = {
  "lib-wrapper"() {
    const registered = [];
    const register = (_id, path, wrapper) => {
      const [, ownerPath, name] = path.match(/(.*)\.(\w+)$/);
      const owner = getProperty(globalThis, ownerPath);
      const original = owner[name];
      owner[name] = function (...args) {
        return wrapper.call(this, original.bind(this), ...args);
      };
      registered.push(path);
    };
    globalThis.libWrapper = { register, registered };
  },

  /** Version 6, with its layer tool open on a storey from 10 to 20. It stamps that on whatever is made meanwhile. */
  levels() {
    const tool = (CONFIG.Levels = { UI: { rangeEnabled: true, range: [10, 20, "Upstairs"], tokensOnly: false } }).UI;
    Hooks.on("preCreateWall", wall => {
      if (!tool.tokensOnly) wall.updateSource({ flags: { "wall-height": { bottom: 10, top: 20 } } });
    });
    Hooks.on("preCreateRegion", region => {
      if (tool.tokensOnly) return;
      region.updateSource({ elevation: { bottom: 10, top: 20 } });
      const stairs = { type: "executeScript", system: { events: ["tokenEnter"] } };
      Hooks.once("createRegion", made => made.createEmbeddedDocuments("RegionBehavior", [stairs]));
    });
    // Its test of sight ignores a point's elevation, and takes the height of a placeable, or else of the background.
    const ground = () => Number(canvas.scene.flags.levels?.backgroundElevation ?? 0);
    const { PlaceableObject, Token } = foundry.canvas.placeables;
    Object.assign(canvas.visibility, {
      elevationOf(_point, object) {
        if (object instanceof Token) return eyeLevel(object);
        return object instanceof PlaceableObject ? object.document.elevation : ground();
      },
      meets(wall, source) {
        const { bottom, top } = wall.flags["wall-height"] ?? {};
        return (bottom ?? -Infinity) <= eyeLevel(source) && eyeLevel(source) <= (top ?? Infinity);
      },
      floors: () => [
        { elevation: ground(), holds: () => true },
        ...canvas.scene.tiles
          .filter(tile => !tile.flags.levels?.noCollision)
          .map(({ x, y, width, height, elevation }) => {
            const box = new PIXI.Rectangle(x, y, width, height);
            return { elevation, holds: box.contains.bind(box) };
          }),
      ],
    });
  },

  "midi-qol": installMidi,

  /** It moves only the rolls to a card of its own, and reads the first without asking whether there is one. */
  "ready-set-roll-5e"(module) {
    module.quickRoll = async activity => {
      const rolls = await activity.rollAttack({}, { configure: false }, { create: false });
      return ChatMessage.create({ flavor: `Rolled ${rolls[0].total}`, rolls });
    };
  },
};

/** Each is named by its id, or as `id@version`. */
export function installNeighbours(names) {
  for (const [id, version = 13] of names.map(name => name.split("@"))) {
    game.modules.set(id, { id, title: id, version: `${version} (stand-in)`, active: true });
    STAND_INS[id]?.(game.modules.get(id));
  }
}
