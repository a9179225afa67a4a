import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/dist/", "**/target/", "bindings/js/src/wasm/"] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // The type checker finds these, and knows each file's globals.
      "no-undef": "off",
      // Names from the rules must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
        { object: "document", property: "write" },
      ],
    },
  },
];
