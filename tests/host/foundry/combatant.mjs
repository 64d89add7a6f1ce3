import { Document } from "./document.mjs";

/** One row of the combat tracker. It can be marked as defeated while its actor is unharmed. */
export class Combatant extends Document {
  static defaults = { defeated: false };

  get token() {
    return game.scenes.get(this.sceneId)?.tokens.get(this.tokenId) ?? null;
  }
  get isDefeated() {
    return this.defeated || !!this.token?.actor?.statuses.has("dead");
  }
}
