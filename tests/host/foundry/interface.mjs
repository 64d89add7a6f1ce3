/** What stands around the canvas: notifications, the list of players and the scene controls. */

import { escapeHTML, fromMarkup } from "./utils.mjs";

/** A notification is markup. */
const notifier = level => message => ({
  element: document.getElementById("notifications").appendChild(fromMarkup(`<li class="${level}">${message}</li>`)),
});

export const notifications = {
  info: notifier("info"),
  warn: notifier("warn"),
  error: notifier("error"),
  remove: ({ element }) => element.remove(),
};

export function renderPlayers() {
  const html = document.getElementById("players");
  html.innerHTML = `<div>${game.users
    .filter(user => user.active)
    .map(user => escapeHTML(user.name))
    .join("\n")}</div>`;
  Hooks.callAll("renderPlayers", {}, html, {}, {});
}

/** Tools show their titles, as the host has no icons. */
export function renderControls() {
  const controls = { tokens: { tools: {} }, walls: { tools: {} } };
  Hooks.callAll("getSceneControlButtons", controls);
  if (!game.user.isGM) delete controls.walls;
  for (const tool of Object.values(controls).flatMap(({ tools }) => Object.values(tools))) {
    const button = fromMarkup(`<button data-tool="${tool.name}">${game.i18n.localize(tool.title)}</button>`);
    button.onclick = event => {
      if (tool.toggle) button.ariaPressed = tool.active = !tool.active;
      tool.onChange(event, tool.toggle ? tool.active : true);
    };
    document.getElementById("scene-controls").append(button);
  }
}
