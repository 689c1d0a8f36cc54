import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    { rules: { eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 120] } },
    { files: ["resources/web/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
    { files: ["tests/web/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
