/**
 * The placed areas of effects: measured templates up to Foundry 13, regions from 14.
 *
 * dnd5e does not note which cast an area belongs to, so two fireballs would look alike. Each area is therefore given
 * the id of its card before it is created. Afterwards would be too late, because Foundry 14 loses a template's updates.
 */

import { pick, sourceOf } from "../shared/documents.mjs";
import { barrierOf } from "./barriers.mjs";
import { isSpell } from "./identity.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @import { Area } from "../shared/protocol.mjs" */
/** @import { Activity, Card, Item5e } from "./types.mjs" */

/** These shapes have a start, where others have a centre. */
const SHAPES_WITH_A_START = ["cone", "line", "radius"];

/** @type {Map<string, string>} The id of the card for which this user is placing an area, by the activity's uuid. */
const placing = new Map();

/**
 * A new use has no card yet, and another module may place its area first.
 * @param {Activity} activity
 */
export function forgetCard(activity) {
  placing.delete(activity.uuid);
}

/**
 * @param {Activity} activity
 * @param {{id?: string | null}} card  It has no id if it was not posted.
 */
export function expectAreaFor(activity, card) {
  if (card.id) placing.set(activity.uuid, card.id);
}

/**
 * A card's button places an area too, and no hook says which card that was.
 * @param {Card} card
 * @param {HTMLElement} html
 */
export function watchPlaceButton(card, html) {
  const onClick = (/** @type {Event} */ { target }) => {
    const isPlacing = /** @type {Element} */ (target).closest('[data-action="placeTemplate"]');
    const activity = isPlacing && card.getAssociatedActivity?.();
    if (activity) expectAreaFor(activity, card);
  };
  html.addEventListener("click", onClick, { capture: true });
}

/**
 * Gives new areas the id of their card, and the barrier that their spell makes.
 * @param {Activity} activity
 * @param {Source | Source[]} data  From dnd5e 5 the data that its templates share, and from 6 that of each region.
 */
export function linkAreas(activity, data) {
  const link = { card: placing.get(activity.uuid), placement: foundry.utils.randomID() };
  placing.delete(activity.uuid);
  const barrier = barrierOf(activity, game.messages.get(link.card ?? ""));
  const oslona = { ...(link.card && link), ...(barrier && { barrier }) };
  if (link.card || barrier) for (const area of [data].flat()) foundry.utils.mergeObject(area, { flags: { oslona } });
}

/**
 * Whether the activity's area starts at the caster, and so can do without being placed. A spell means it when it gives
 * its range as Self. Other items merely leave that default standing, as caltrops do.
 * @param {Activity} activity
 */
export function startsAtCaster({ item, range, target }) {
  return range?.units === "self" && (isSpell(item) || SHAPES_WITH_A_START.includes(target?.template?.type ?? ""));
}

/**
 * Returns the area that was last placed for this card, or else the newest of this activity that belongs to no card.
 * @param {Scene} scene
 * @param {Activity} activity
 * @param {string | null} cardId
 * @returns {Area | undefined}
 */
export function placedArea(scene, activity, cardId) {
  const all = areasOn(scene).filter(source => isAreaOf(source, activity));
  const linked = all.filter(({ flags }) => flags.oslona?.card === cardId);
  return newestOf(linked.length ? linked : all.filter(({ flags }) => !flags.oslona?.card), activity);
}

/**
 * Returns the newest area that any activity of an item has placed.
 * @param {Scene} scene
 * @param {Item5e} item
 * @returns {Area | undefined}
 */
export function areaOfItem(scene, item) {
  const areas = areasOn(scene);
  const activityOf = (/** @type {Source} */ source) => item.system.activities?.find(each => isAreaOf(source, each));
  const activity = areas.map(activityOf).findLast(found => found);
  if (!activity) return undefined;
  const its = areas.filter(source => isAreaOf(source, activity));
  return newestOf(its, activity);
}

/** @param {Scene} scene */
function areasOn(scene) {
  return (game.release.generation < 14 ? scene.templates.contents : scene.regions.contents).map(sourceOf);
}

/**
 * dnd5e 5 names the activity under `origin`, and 6 under `activity`.
 * @param {Source} source
 * @param {Activity} activity
 */
function isAreaOf({ flags }, activity) {
  return [flags.dnd5e?.activity, flags.dnd5e?.origin].includes(activity.uuid);
}

/**
 * Returns the last of the documents, with those that were placed together with it, as one area.
 * @param {Source[]} sources
 * @param {Activity} activity
 * @returns {Area | undefined}
 */
function newestOf(sources, activity) {
  if (!sources.length) return undefined;
  const { type, count } = activity.target?.template ?? {};
  const placement = sources.at(-1)?.flags.oslona?.placement;
  const placed = placement
    ? sources.filter(({ flags }) => flags.oslona?.placement === placement)
    : sources.slice(-(count || 1));
  const area = { kind: type, from_self: startsAtCaster(activity) };
  return game.release.generation < 14
    ? { ...area, templates: placed.map(source => pick(source, ["t", "x", "y", "elevation", "distance", "direction"])) }
    : { ...area, regions: placed.map(source => pick(source, ["shapes", "elevation"])) };
}
