/** Stand-ins for other modules: only the behaviour of each that matters to cover, as its source describes it. */

import { getProperty } from "./foundry/utils.mjs";
import { eyeLevel } from "./foundry/vision.mjs";
import { aboutMessage } from "./dnd5e/version.mjs";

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

  /** It copies the ACs in a hook, and adds their difference from each actor's AC to an AC of its own. */
  "midi-qol"(module) {
    game.settings.register("midi-qol", "ConfigSettings", {
      scope: "world",
      default: { optionalRules: { coverCalculation: "none" } },
    });
    // A flag's value is an expression over facts about the roll.
    const MidiQOL = (globalThis.MidiQOL = {
      createConditionData: ({ target }) => ({ target: target.actor.system }),
      evalAllConditions: (actor, flag, { target }) => Function("target", `return ${getProperty(actor, flag)}`)(target),
    });
    Hooks.on("dnd5e.postRollConfiguration", (_rolls, config, _dialog, message) => {
      if (!config.hookNames.includes("attack")) return;
      const rows = aboutMessage(message.data).targets;
      module.acs = Object.fromEntries(
        Array.from(game.user.targets, target => {
          const { name, actor } = target;
          const facts = MidiQOL.createConditionData({ target });
          const ignores = MidiQOL.evalAllConditions(config.subject.actor, "flags.midi-qol.sharpShooter", facts);
          const { value, cover } = actor.system.attributes.ac;
          const modifier = (rows.find(row => (row.uuid ?? row.actor) === actor.uuid)?.ac ?? value) - value;
          return [name, value - (ignores ? cover : 0) + modifier];
        }),
      );
    });
    // A save comes with no click and makes no message. `elsewhere` hands it to a module that rolls by itself.
    module.requestSave = async (card, token, elsewhere) => {
      const saveActivity = card.getAssociatedActivity();
      const config = { ability: "dex", target: saveActivity.save.dc.value, midiOptions: { itemCardUuid: card.uuid } };
      const saveResults = elsewhere
        ? [await new CONFIG.Dice.D20Roll("1d20").evaluate()]
        : await token.actor.rollSavingThrow(config, { configure: false }, { create: false });
      Hooks.callAll("midi-qol.postCheckSaves", { saveActivity, saveResults });
      return saveResults[0].total;
    };
  },

  /** It moves only the rolls to a card of its own, and reads the first without asking whether there is one. */
  "ready-set-roll-5e"(module) {
    module.quickRoll = async activity => {
      const rolls = await activity.rollAttack({}, { configure: false }, { create: false });
      return ChatMessage.create({ flavor: `Rolled ${rolls[0].total}`, rolls });
    };
  },
};

export function installNeighbours(ids) {
  for (const id of ids) {
    game.modules.set(id, { id, title: id, version: "(stand-in)", active: true });
    STAND_INS[id]?.(game.modules.get(id));
  }
}
