/** The placed areas of effects: measured templates up to Foundry 13, regions from 14. */

import { pick, sourceOf } from "../shared/documents.mjs";

/** @import { Area } from "../shared/protocol.mjs" */
/** @import { Activity } from "./types.mjs" */

/**
 * dnd5e does not note which cast an area belongs to, so two fireballs would look alike.
 * @param {Activity} _activity
 * @param {unknown} _usage
 * @param {{message?: {id?: string}, templates?: any[]}} results
 */
export async function linkAreas(_activity, _usage, { message, templates = [] }) {
  if (message?.id) await Promise.all(templates.flat().map(area => area.setFlag("oslona", "card", message.id)));
}

/**
 * The areas placed with this card, or else the newest of this activity that belong to no other card.
 * @param {Scene} scene
 * @param {Activity} activity
 * @param {string | null} cardId
 * @returns {Area | undefined}
 */
export function placedArea(scene, activity, cardId) {
  const documents = game.release.generation < 14 ? scene.templates.contents : scene.regions.contents;
  const all = documents
    .map(sourceOf)
    .filter(({ flags }) => [flags.dnd5e?.activity, flags.dnd5e?.origin].includes(activity.uuid));
  const linked = all.filter(({ flags }) => flags.oslona?.card === cardId);
  const loose = all.filter(({ flags }) => !flags.oslona?.card).slice(-(activity.target?.template?.count || 1));
  const placed = linked.length ? linked : loose;
  if (!placed.length) return undefined;
  const area = { kind: activity.target?.template?.type, from_self: activity.range?.units === "self" };
  return game.release.generation < 14
    ? { ...area, templates: placed.map(source => pick(source, ["t", "x", "y", "elevation", "distance", "direction"])) }
    : { ...area, regions: placed.map(source => pick(source, ["shapes", "elevation"])) };
}
