import { mergeObject } from "../foundry/utils.mjs";
import { isSix } from "./version.mjs";

/** `Actor5e#rollSkill`. Both of its hooks fire, and only in the roller's browser. */
export async function rollSkill(actor, config = {}, dialog = {}, message = {}) {
  const { skill } = config;
  const process = { ...config, hookNames: ["skill", "abilityCheck", "d20Test"], rolls: [{}], subject: actor };
  const about = isSix()
    ? { type: "check", system: { skill } }
    : { flags: { dnd5e: { messageType: "roll", roll: { skillId: skill, type: "skill" } } } };
  const data = { ...about, flavor: "Skill Check", speaker: ChatMessage.getSpeaker({ actor }) };
  const rolls = await CONFIG.Dice.D20Roll.build(process, { ...dialog }, mergeObject({ create: true, data }, message));
  if (!rolls.length) return null;
  for (const hook of ["dnd5e.rollSkill", "dnd5e.rollSkillV2"]) Hooks.callAll(hook, rolls, { skill, subject: actor });
  return rolls;
}
