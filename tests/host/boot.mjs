/**
 * A stand-in for the parts of Foundry and dnd5e that a module touches. It is written from their documented behaviour
 * and dnd5e's source, and keeps their traps. dnd5e 5 runs on Foundry 13 and 14 here, and dnd5e 6 on Foundry 14.
 */

import { installDnd5e } from "./dnd5e/system.mjs";
import { instances } from "./foundry/applications.mjs";
import { canvas } from "./foundry/canvas.mjs";
import { ChatMessage, renderChatLog } from "./foundry/chat.mjs";
import { installCore, loadWorld } from "./foundry/game.mjs";
import { renderControls, renderPlayers } from "./foundry/interface.mjs";
import { join } from "./foundry/server.mjs";
import { installNeighbours } from "./neighbours.mjs";
import { play } from "./play.mjs";

const query = new URLSearchParams(location.search);
const world = await join(query.get("world"), query.get("user"));
const folder = "/modules/oslona/";
const json = async path => (await fetch(folder + path)).json();
const manifest = await json("module.json");
const language = manifest.languages.find(({ lang }) => lang === (query.get("language") ?? "en"));

installCore(world, query.get("user"), { lang: language.lang, words: await json(language.path) });
Object.assign(globalThis, { canvas, ChatMessage, play });
foundry.applications.instances = instances;
game.modules.set(manifest.id, { ...manifest, active: true });
for (const path of manifest.styles) {
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: folder + path }));
}
await Promise.all(manifest.esmodules.map(path => import(folder + path)));

// A roll goes ahead unchecked after a second, and a busy machine may stall for that long. Older modules cannot wait.
const { longestWait } = await import(`${folder}scripts/cover/answers.mjs`).catch(() => ({}));
if (longestWait && query.has("wait")) longestWait.ms = Number(query.get("wait"));

await installDnd5e();
installNeighbours(world.start.modules);
Hooks.callAll("init");
loadWorld(world);
Hooks.callAll("setup");
renderPlayers();
renderControls();
await renderChatLog();
await canvas.view(game.scenes.get(query.get("scene")) ?? game.scenes.contents[0]);
game.ready = true;
Hooks.callAll("ready");
world.resume();
