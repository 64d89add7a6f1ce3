export { download } from "./controls.mjs";
