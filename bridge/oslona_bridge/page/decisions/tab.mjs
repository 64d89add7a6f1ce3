/** The Decisions tab: the log as a list under its filters, beside the decision that the address names. */

import { address } from "../address.mjs";
import { html } from "../portable/views.mjs";
import { detailView } from "./detail.mjs";
import { chosenFilter, filtersView } from "./filters.mjs";
import { listView } from "./list.mjs";

export function view() {
  const asked = address().get("decision") ?? "";
  const panes = [listView(chosenFilter(), asked), detailView(asked)];
  return [filtersView(), html("div", { class: asked ? "decisions opened" : "decisions" }, panes)];
}
