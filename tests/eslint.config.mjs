import js from "@eslint/js";
import globals from "globals";

const FOUNDRY = [
  "canvas",
  "ChatMessage",
  "CONFIG",
  "CONST",
  "dnd5e",
  "foundry",
  "fromUuidSync",
  "game",
  "Hooks",
  "libWrapper",
  "PIXI",
  "Roll",
  "ui",
];

export default [
  { ignores: ["**/.*/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-eval": "error",
    },
  },
  {
    files: ["foundry-module/**", "tests/host/**"],
    languageOptions: { globals: Object.fromEntries(FOUNDRY.map(name => [name, "readonly"])) },
  },
  {
    // Names come from users, so the module builds elements and never writes markup.
    files: ["foundry-module/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
];
