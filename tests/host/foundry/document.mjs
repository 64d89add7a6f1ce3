import { cleaned } from "./fields.mjs";
import { operate } from "./server.mjs";
import { Collection, deepClone, expandObject, getProperty, mergeObject, randomID } from "./utils.mjs";

export const COLLECTIONS = {
  ActiveEffect: "effects",
  Actor: "actors",
  ChatMessage: "messages",
  Combat: "combats",
  Combatant: "combatants",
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
    mergeObject(this._source, cleaned(this.documentName, expandObject(deepClone(changes))), { performDeletions: true });
    this.prepare();
  }
  getFlag(scope, key) {
    return getProperty(this.flags[scope] ?? {}, key);
  }
  setFlag(scope, key, value) {
    return this.update({ [`flags.${scope}.${key}`]: value });
  }

  async update(changes, options) {
    if (!this.isOwner) throw new Error(`${game.user.name} may not update this ${this.documentName}`);
    const [updated] = await update([[this, changes]], this.documentName, this.parent, options);
    return updated;
  }

  delete() {
    return remove([this], this.documentName, this.parent);
  }
  /** A new document gets an id of its own, unless it is to keep the one that it came with. */
  async createEmbeddedDocuments(name, sources, options = {}) {
    return create(name, this, options.keepId ? sources : sources.map(source => ({ ...source, _id: null })), options);
  }
  async updateEmbeddedDocuments(name, changes, options) {
    const pairs = changes.map(changed => [this.getEmbeddedDocument(name, changed._id), changed]);
    return update(pairs, name, this, options);
  }
  async deleteEmbeddedDocuments(name, ids) {
    const documents = ids.map(id => this.getEmbeddedDocument(name, id));
    return remove(documents, name, this);
  }
  getEmbeddedDocument(name, id) {
    const document = this[COLLECTIONS[name]].get(id);
    if (!document) throw new Error(`The ${name} ${id} does not exist`);
    return document;
  }
}

export const build = (name, source, parent) => new (CONFIG[name]?.documentClass ?? Document)(name, source, parent);

/**
 * Another module may veto any write, and the caller then gets no error. It is shown a new document before that has an
 * id, and alters it with `updateSource`: a change to the data beside it is lost.
 */
export function create(name, parent, sources, options = {}) {
  const items = sources.flatMap(source => {
    const document = build(name, { _id: null, ...cleaned(name, expandObject(source)) }, parent);
    if (!Hooks.call(`preCreate${name}`, document, deepClone(source), options, game.user.id)) return [];
    return { ...document.toObject(), _id: document.id ?? randomID() };
  });
  return send("create", name, parent, items, options);
}

/** Each pair is a document and its changes, which a hook may edit in place. */
function update(pairs, name, parent, options = {}) {
  const items = pairs.flatMap(([document, changes]) => {
    const changed = { ...expandObject(changes), _id: document.id };
    return Hooks.call(`preUpdate${name}`, document, changed, options, game.user.id) ? cleaned(name, changed) : [];
  });
  return send("update", name, parent, items, options);
}

function remove(documents, name, parent) {
  const allowed = documents.filter(document => Hooks.call(`preDelete${name}`, document, {}, game.user.id));
  return send(
    "delete",
    name,
    parent,
    allowed.map(({ id }) => ({ _id: id })),
  );
}

async function send(action, name, parent, items, options = {}) {
  return items.length ? operate({ action, name, parent: parent?.uuid, items, options }) : [];
}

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
export function apply({ action, name, parent: parentUuid, items, options = {}, user, time }, hooks = true) {
  const parent = fromUuidSync(parentUuid) ?? null;
  const collection =
    parent?.documentName === "Token" ? { get: () => parent.actor } : (parent ?? game)[COLLECTIONS[name]];
  const documents = items.map(item => {
    const document = action === "create" ? build(name, item, parent) : collection.get(item._id);
    if (action === "create") collection.set(document.id, document);
    if (action === "delete") collection.delete(document.id);
    if (action === "update") mergeObject(document._source, deepClone(item), { performDeletions: true });
    document.onChange?.(action, { changed: item, options, user, time, hooks });
    for (let part = document; part && (part === document || part.documentName !== "Scene"); part = part.parent)
      part.prepare();
    return document;
  });
  if (!hooks) return documents;
  documents.forEach((document, index) => {
    Hooks.callAll(action + name, document, ...(action === "update" ? [expandObject(items[index])] : []), options, user);
    document.afterHooks?.(action);
  });
  return documents;
}
