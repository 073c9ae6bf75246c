import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "html"];

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Names must stay text: use ui/dom.js." })),
      ],
    },
  },
  { files: ["apps/page/web/**"], languageOptions: { globals: { ...globals.browser, d3: "readonly" } } },
  // Tests run in Node.js, and pass functions to the browser.
  {
    files: ["tests/page/**", "benchmarks/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
