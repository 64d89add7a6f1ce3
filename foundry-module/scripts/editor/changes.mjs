/**
 * The one form of a change to a scene: which thing, which fields, before and after. An edit, a cure, a lesson, a
 * sending and an undo are all lists of it. The bridge's foundry/changes.py has the same form and the same rules.
 */

/** @typedef {Record<string, any>} Fields  Values by their paths, such as `flags.oslona.cover`. Null means unset. */

/**
 * @typedef {object} Change
 * @property {"scene" | "walls" | "tiles" | "regions" | "tokens" | "obstacles" | "proposals" | "findings" | "pictures" | "searches"} collection
 * @property {string} id
 * @property {Fields | null} before  The fields that change, or all those of a thing that goes. A new thing has null.
 * @property {Fields | null} after  The same fields as they are to be. A thing that goes has null.
 * @property {number[] | null} [place]  A wall's ends or a tile's box, which find it where it has another id.
 */

/**
 * Returns the change that gives an obstacle or a proposal these fields, or nothing if it has them already.
 * @param {"obstacles" | "proposals"} collection
 * @param {string} id
 * @param {Fields | undefined} thing  As it is now. It is made if there is none.
 * @param {Fields | null} fields  Null deletes it.
 * @returns {Change[]}
 */
export function changeOf(collection, id, thing, fields) {
  if (!thing || !fields) return thing || fields ? [{ collection, id, before: thing ?? null, after: fields }] : [];
  const paths = Object.keys(fields).filter(it => JSON.stringify(thing[it] ?? null) !== JSON.stringify(fields[it]));
  return paths.length ? [{ collection, id, before: only(thing, paths), after: only(fields, paths) }] : [];
}

/**
 * Returns one change for each obstacle or proposal that these alter, and none for one that ends as it began.
 * @param {Change[]} changes  They neither make nor remove anything.
 */
export function merged(changes) {
  return [...Map.groupBy(changes, it => `${it.collection} ${it.id}`).values()].flatMap(own => {
    const before = Object.assign({}, ...own.map(it => it.before).reverse());
    const after = Object.assign({}, ...own.map(it => it.after));
    return changeOf(/** @type {"obstacles"} */ (own[0].collection), own[0].id, before, after);
  });
}

/**
 * Returns the changes that take these back.
 * @param {Change[]} changes
 * @returns {Change[]}
 */
export function inverse(changes) {
  return changes.map(change => ({ ...change, before: change.after, after: change.before })).reverse();
}

/**
 * @param {Fields} fields
 * @param {string[]} paths
 * @returns {Fields}
 */
export function only(fields, paths) {
  return Object.fromEntries(paths.map(path => [path, fields[path] ?? null]));
}
