import js from "@eslint/js";
import globals from "globals";

const FOUNDRY = [
  "_del",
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

/** The module's folders, lowest first. Each may import only from itself and from those before it. */
const LAYERS = [
  "portable",
  "editor",
  "shared",
  "dnd5e",
  "pictures",
  "client",
  "cover",
  "changes",
  "rolls",
  "canvas",
  "ui",
];

/** Returns the rules that keep one folder from importing a later one, or an entry file in scripts/ itself. */
function layerRules(layer, index) {
  const lower = LAYERS.slice(0, index);
  const message = `${layer}/ may import only from ${[...lower, layer].map(name => `${name}/`).join(", ")}.`;
  const allowed = ["\\./", ...lower.map(name => `\\.\\./${name}/`)].join("|");
  return {
    files: [`foundry-module/scripts/${layer}/**`],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ regex: `^(?!(${allowed})[\\w-]+\\.mjs$)`, message }] }],
      "no-restricted-syntax": ["error", { selector: "ImportExpression", message: "Use a static import." }],
      // A type is imported in a comment, where the first rule does not look.
      "no-warning-comments": [
        "error",
        { terms: LAYERS.slice(index + 1).map(name => `../${name}/`), location: "anywhere" },
      ],
    },
  };
}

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
  ...LAYERS.map(layerRules),
  {
    // The review page runs these folders too, where there is no Foundry.
    files: ["foundry-module/scripts/{portable,editor}/**"],
    rules: { "no-restricted-globals": ["error", ...FOUNDRY] },
  },
];
