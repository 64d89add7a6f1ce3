/** What a user does at the table, for tests to call. Tokens and items go by name. */

import { nextPlacements } from "./dnd5e/areas.mjs";
import { SHEETS } from "./foundry/applications.mjs";
import { paintBoard } from "./foundry/board.mjs";
import { nextRolls } from "./foundry/dice.mjs";
import { create } from "./foundry/document.mjs";
import { catchUp } from "./foundry/server.mjs";

const token = name => canvas.scene.tokens.get(name) ?? canvas.scene.tokens.getName(name);
const item = name => canvas.tokens.controlled[0].actor.items.getName(name);
const activity = name => item(name).system.activities.contents[0];
const descendants = object => [object, ...object.children.flatMap(descendants)];
const drawn = name => canvas.interface.children.filter(child => child.name === name).flatMap(descendants);

/** Returns what a PIXI.Graphics holds, in plain numbers. A path that is not closed is a line. */
function shapesOf(graphics) {
  graphics.finishPoly();
  return graphics.geometry.graphicsData.map(({ shape, lineStyle, fillStyle }) => ({
    kind: shape.points ? (shape.closeStroke ? "polygon" : "line") : "figure",
    numbers: shape.points ?? [shape.x, shape.y],
    line: lineStyle.visible ? { colour: lineStyle.color } : null,
    fill: fillStyle.visible ? { colour: fillStyle.color } : null,
  }));
}

/** Holding Shift skips the roll dialog. */
const click = dialog => ({ shiftKey: !dialog, target: document.body });

/** The copy of a token that is being dragged. */
let preview;

export const play = {
  token,
  item,
  activity,
  catchUp,
  paintBoard,
  nextRolls,

  select(...names) {
    for (const other of canvas.tokens.controlled) other.release();
    for (const name of names) token(name).object.control();
  },

  target(...names) {
    for (const other of game.user.targets) other.setTarget(false, { releaseOthers: false });
    for (const name of names) token(name).object.setTarget(true, { releaseOthers: false });
  },

  hover(name, isHovered = true) {
    Hooks.callAll("hoverToken", token(name).object, isHovered);
  },

  /** Each step is a column and a row. */
  async move(name, ...steps) {
    const waypoints = steps.map(([column, row]) => ({
      x: column * canvas.dimensions.size,
      y: row * canvas.dimensions.size,
    }));
    await token(name).update(waypoints.pop(), { waypoints });
  },

  /** Holds a token over each column and row in turn, and does not let go. */
  drag(name, ...steps) {
    preview ??= token(name).object.clone();
    for (const [column, row] of steps) {
      Object.assign(preview.document, { x: column * canvas.dimensions.size, y: row * canvas.dimensions.size });
      Hooks.callAll("refreshToken", preview, { refreshPosition: true });
    }
  },

  /** The preview goes only after the update, and at once if the drag is given up. Shift drops it unsnapped. */
  async drop({ isCancelled = false } = {}) {
    const { x, y } = game.keyboard.downKeys.has("ShiftLeft") ? preview.document : preview.getSnappedPosition();
    if (!isCancelled) await preview._original.document.update({ x, y });
    Hooks.callAll("destroyToken", preview);
    preview = undefined;
  },

  /** Resolves when the attack that follows has been rolled or given up, too. */
  async use(name, { d20, dialog = false, at = [] } = {}) {
    nextRolls.splice(0, Infinity, ...(d20 ? [d20] : []));
    nextPlacements.splice(0, Infinity, ...at);
    let attack;
    const hook = Hooks.on("dnd5e.postUseActivity", used => {
      const { rollAttack } = used;
      if (rollAttack) used.rollAttack = (...args) => (attack = rollAttack.apply(used, args));
    });
    await activity(name).use({ event: click(dialog) });
    Hooks.off("dnd5e.postUseActivity", hook);
    await attack;
  },

  /** As the Attack button of a card does. */
  async rollAttack(name, d20) {
    nextRolls.splice(0, Infinity, d20);
    await activity(name).rollAttack({ event: click(false) });
  },

  async create(name, source) {
    return (await create(name, name === "Combat" ? null : canvas.scene, [source]))[0].id;
  },

  async addStatus(name, status) {
    await token(name).actor.createEmbeddedDocuments("ActiveEffect", [{ statuses: [status] }]);
  },

  async openSheet(document) {
    await new SHEETS[document.documentName](document).render();
  },

  async openMenu(key) {
    await new (game.settings.menus.get(key).type)().render({ force: true });
  },

  texts: name => drawn(name).flatMap(object => object.text ?? []),

  shapes: name => drawn(name).flatMap(object => (object instanceof PIXI.Graphics ? shapesOf(object) : [])),
};
