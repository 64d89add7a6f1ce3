/** What a storey is called on the page. */

import { t } from "../portable/words.mjs";

/** @param {{name: string, elevation: number}} storey */
export function storeyName({ name, elevation }) {
  return name || (elevation ? t("bench.storey_at", { elevation }) : t("bench.ground"));
}
