/**
 * The changes by which the GM decides on a thing: accepting, rejecting and naming it. Each takes a tree's crown and its
 * trunk together. What is named is also written to its proposal, which Foundry and the page share.
 */

import { changeOf, only } from "./changes.mjs";
import { NAMED } from "./fields.mjs";
import { inTenths, newId, update, without } from "./items.mjs";
import { asKind, TREE } from "./kinds.mjs";
import { BOOKKEEPING, holderId } from "./obstacles.mjs";
import { isTrunk, treeOf } from "./trees.mjs";

/** @import { Change, Fields } from "./changes.mjs" */
/** @import { Item, Items } from "./items.mjs" */
/** @import { Part } from "./trees.mjs" */

/** @type {(items: Items, item: Item) => Change[]} A guess stays one. */
export function acceptance(items, item) {
  return items.partsOf(item).flatMap(part => {
    if (!part.isProposal) return [];
    return part.fields.guessed ? [obstacleOf(part.id, part.fields)] : named(items, part, {}, true);
  });
}

/** @type {(items: Items, item: Item, notes?: Fields) => Change[]} Removes it, so that no search brings it back. */
export function rejection(items, item, notes) {
  return items.partsOf(item).flatMap(part => {
    const proposal = items.proposalOf(part);
    const marking = proposal ? changeOf("proposals", part.id, proposal, { ...notes, rejected: true }) : [];
    return [...(part.isProposal ? [] : update(part, null)), ...marking];
  });
}

/** @type {(items: Items, item: Item, fields: Fields) => Change[]} Fields that end a guess end it for a whole tree. */
export function revision(items, item, fields) {
  if (!("guessed" in fields)) return update(item, fields);
  return items.partsOf(item).flatMap(part => named(items, part, part.id === item.id ? fields : {}));
}

/**
 * Makes a thing another kind. A tree that becomes anything else loses its trunk, and keeps the outline of its crown.
 * @param {Items} items
 * @param {Item} item
 * @param {string} kind
 * @param {{accepts?: boolean, more?: (fields: Fields) => Fields}} [options]  `more` is given its fields as that kind.
 * @returns {Change[]}
 */
export function naming(items, item, kind, { accepts = false, more } = {}) {
  const [scene, parts] = [items.adapter.read(), items.partsOf(item)];
  const [thing, trunk] = parts;
  /** @type {(part: Part, fields: Fields) => Fields} */
  const fieldsOf = ({ preset, outline }, fields) => ({
    ...asKind(preset, fields, scene),
    ...(outline && { outline: inTenths(outline), frame: thing.holder.frame }),
  });
  const tree = (kind === TREE || (trunk && isTrunk(kind))) && treeOf(parts, kind, scene.grid);
  const fields = tree && trunk ? {} : fieldsOf(tree ? tree.crown : { preset: kind }, thing.fields);
  const own = named(items, thing, { ...fields, ...more?.({ ...thing.fields, ...fields }) }, accepts);
  if (!tree) return [...own, ...(trunk ? erasure(items, trunk) : [])];
  if (trunk) return [...own, ...named(items, trunk, fieldsOf(tree.trunk, trunk.fields), accepts)];
  const id = [holderId(thing.id), newId()].filter(Boolean).join(".");
  const storey = only(thing.fields, ["levels", "floor", "ceiling"]);
  const confidence = items.proposalOf(thing)?.confidence ?? 1;
  const grown = without({ ...fieldsOf(tree.trunk, {}), ...storey, confidence, crown: thing.id });
  const isAccepted = accepts || !thing.isProposal;
  return [...own, ...changeOf("proposals", id, undefined, grown), ...(isAccepted ? [obstacleOf(id, grown)] : [])];
}

/** @type {(items: Items, part: Item, fields: Fields, accepts?: boolean) => Change[]} Leaves one outline no guess. */
function named(items, part, fields, accepts = false) {
  const [proposal, own] = [items.proposalOf(part), { ...fields, ...NAMED }];
  const answer = (accepts || !part.isProposal) && { answered: true, rejected: null };
  const ofProposal = proposal ? changeOf("proposals", part.id, proposal, { ...own, ...answer }) : [];
  if (part.isProposal) return accepts ? [obstacleOf(part.id, { ...part.fields, ...own }), ...ofProposal] : ofProposal;
  const keys = Object.keys(own).filter(it => !BOOKKEEPING.includes(it));
  return [...update(part, only(own, keys)), ...ofProposal];
}

/** @type {(items: Items, part: Item) => Change[]} Leaves neither its obstacle nor its proposal. */
const erasure = (items, part) => [
  ...(part.isProposal ? [] : update(part, null)),
  ...changeOf("proposals", part.id, items.proposalOf(part), null),
];

/** @type {(id: string, proposal: Fields) => Change} */
const obstacleOf = (id, proposal) => changeOf("obstacles", id, undefined, without(proposal, ...BOOKKEEPING))[0];
