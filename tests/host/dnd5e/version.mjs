/** Where dnd5e 5 and 6 differ in the data of a message. */

export const isSix = () => parseInt(game.system.version) >= 6;

/** 5 has one entry for each actor, and 6 one for each token. */
export function targetDescriptors(tokens = game.user.targets) {
  const targets = new Map();
  for (const { name, actor, document } of tokens) {
    if (!actor) continue;
    const ac = actor.statuses.has("coverTotal") ? null : (actor.system.attributes.ac.value ?? null);
    const ids = isSix() ? { actor: actor.uuid, token: document.uuid } : { uuid: actor.uuid };
    targets.set(ids.token ?? ids.uuid, { name, img: actor.img, ac, ...ids });
  }
  return [...targets.values()];
}

export function messageData(type, activity) {
  const about = activity
    ? { activity: { uuid: activity.uuid, type: activity.type }, targets: targetDescriptors() }
    : {};
  return isSix() ? { type, system: about } : { flags: { dnd5e: { ...about, roll: { type } } } };
}

export const aboutMessage = message => (isSix() ? message.system : (message.flags.dnd5e ?? {}));

export const originPath = () => (isSix() ? "system.origin" : "flags.dnd5e.originatingMessage");
