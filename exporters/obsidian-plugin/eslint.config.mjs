// Run ESLint from this folder: Obsidian's rules read manifest.json from the current one.

import { defineConfig, globalIgnores } from "eslint/config";
import obsidian from "eslint-plugin-obsidianmd";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["main.js", "*.mjs"]), obsidian.configs.recommended, {
  files: ["src/**/*.ts"],
  extends: [typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
  },
});
