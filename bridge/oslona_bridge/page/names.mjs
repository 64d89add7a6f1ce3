export { optionsOf } from "./language.mjs";
