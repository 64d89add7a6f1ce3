import { operate } from "./server.mjs";
import { Collection, deepClone, expandObject, getProperty, mergeObject, randomID } from "./utils.mjs";

export const COLLECTIONS = {
  ActiveEffect: "effects",
  Actor: "actors",
  ChatMessage: "messages",
  Combat: "combats",
  Item: "items",
  Level: "levels",
  MeasuredTemplate: "templates",
  Region: "regions",
  RegionBehavior: "behaviors",
  Scene: "scenes",
  Tile: "tiles",
  Token: "tokens",
  User: "users",
  Wall: "walls",
};

export class Document {
  static embedded = [];
  static defaults = {};

  constructor(documentName, source, parent = null) {
    Object.assign(this, { documentName, parent, collectionName: COLLECTIONS[documentName] });
    this._source = mergeObject(
      { _id: randomID(), flags: {}, ...deepClone(this.constructor.defaults) },
      deepClone(source),
    );
    for (const name of this.constructor.embedded) {
      const children = (source[COLLECTIONS[name]] ?? []).map(child => build(name, child, this));
      this[COLLECTIONS[name]] = new Collection(children.map(child => [child.id, child]));
    }
    this.prepare();
  }

  get id() {
    return this._source._id;
  }
  get uuid() {
    return `${this.parent ? `${this.parent.uuid}.` : ""}${this.documentName}.${this.id}`;
  }
  get isOwner() {
    return this.testUserPermission(game.user, "OWNER");
  }

  testUserPermission(user, level) {
    return user.isGM || (this.documentName !== "Scene" && !!this.parent?.testUserPermission(user, level));
  }

  /** Copy the source into the fields that code reads. */
  prepare() {
    const embedded = this.constructor.embedded.map(name => COLLECTIONS[name]);
    for (const [key, value] of Object.entries(this._source)) if (!embedded.includes(key)) this[key] = deepClone(value);
  }

  toObject() {
    return deepClone(this._source);
  }
  /** A copy that is not in the world. */
  clone(changes) {
    return build(this.documentName, mergeObject(this.toObject(), changes), this.parent);
  }
  /** Changes only this client's copy. */
  updateSource(changes) {
    mergeObject(this._source, deepClone(changes), { performDeletions: true });
    this.prepare();
  }
  getFlag(scope, key) {
    return getProperty(this.flags[scope] ?? {}, key);
  }
  setFlag(scope, key, value) {
    return this.update({ [`flags.${scope}.${key}`]: value });
  }

  async update(changes) {
    if (!this.isOwner) throw new Error(`${game.user.name} may not update this ${this.documentName}`);
    if (!Hooks.call(`preUpdate${this.documentName}`, this, expandObject(changes), {}, game.user.id)) return undefined;
    await change("update", this.documentName, this.parent, [{ ...changes, _id: this.id }]);
    return this;
  }

  delete() {
    return change("delete", this.documentName, this.parent, [{ _id: this.id }]);
  }
  /** A new document gets an id of its own, unless it is to keep the one that it came with. */
  createEmbeddedDocuments(name, sources, { keepId = false } = {}) {
    return create(name, this, keepId ? sources : sources.map(source => ({ ...source, _id: randomID() })));
  }
  updateEmbeddedDocuments(name, changes) {
    return change("update", name, this, changes);
  }
  deleteEmbeddedDocuments(name, ids) {
    const items = ids.map(id => ({ _id: id }));
    return change("delete", name, this, items);
  }
}

export const build = (name, source, parent) => new (CONFIG[name]?.documentClass ?? Document)(name, source, parent);

/** Another module may alter a new document, or veto it, and the caller then gets no error. */
export function create(name, parent, sources) {
  const items = sources.flatMap(source => {
    const item = { _id: randomID(), ...source };
    const document = { parent, updateSource: changes => mergeObject(item, changes) };
    return Hooks.call(`preCreate${name}`, document, source, {}, game.user.id) ? [item] : [];
  });
  return change("create", name, parent, items);
}

const change = (action, name, parent, items) => operate({ action, name, parent: parent?.uuid, items });

export function fromUuidSync(uuid) {
  const parts = uuid?.split(".") ?? [];
  let found = parts.length ? game : undefined;
  while (found && parts.length) {
    const [name, id] = parts.splice(0, 2);
    if (name === "Activity") found = found.system.activities.get(id);
    else found = found.documentName === "Token" ? found.actor : found[COLLECTIONS[name]].get(id);
  }
  return found;
}

/** Every document of an operation is changed before the first hook fires. */
export function apply({ action, name, parent: parentUuid, items, user, time }, hooks = true) {
  const parent = fromUuidSync(parentUuid) ?? null;
  const collection =
    parent?.documentName === "Token" ? { get: () => parent.actor } : (parent ?? game)[COLLECTIONS[name]];
  const documents = items.map(item => {
    const document = action === "create" ? build(name, item, parent) : collection.get(item._id);
    if (action === "create") collection.set(document.id, document);
    if (action === "delete") collection.delete(document.id);
    if (action === "update") mergeObject(document._source, deepClone(item), { performDeletions: true });
    document.onChange?.(action, { changed: item, user, time, hooks });
    for (let part = document; part && (part === document || part.documentName !== "Scene"); part = part.parent)
      part.prepare();
    return document;
  });
  if (!hooks) return documents;
  documents.forEach((document, index) => {
    Hooks.callAll(action + name, document, ...(action === "update" ? [expandObject(items[index])] : []), {}, user);
    document.afterHooks?.(action);
  });
  return documents;
}
