// Lints our JavaScript. The Obsidian plugin has rules of its own, in its folder.

import { readdirSync, readFileSync } from "node:fs";
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const VIEWER = "exporters/viewer";
const PARSES_HTML = /^(innerHTML|outerHTML|insertAdjacentHTML)$/;

/** The names that a script declares at its top level, and those that it expects to find. */
function namesIn(path) {
  const source = readFileSync(new URL(path, import.meta.url), "utf8");
  const { globalScope } = typescript.parser.parseForESLint(source, { sourceType: "script" }).scopeManager;
  const declared = globalScope.variables.filter((variable) => variable.defs.length).map((variable) => variable.name);
  return { path, declared, expected: globalScope.through.map((reference) => reference.identifier.name) };
}

/** The viewer's files are joined into one script, so each sees what the others declare. */
function viewerScripts() {
  const names = readdirSync(new URL(VIEWER, import.meta.url)).filter((name) => name.endsWith(".js"));
  const scripts = names.map((name) => namesIn(`${VIEWER}/${name}`));
  return scripts.map((script) => {
    const others = scripts.filter((other) => other !== script);
    const shared = others.flatMap((other) => other.declared).map((name) => [name, "writable"]);
    const usedElsewhere = script.declared.filter((name) => others.some((other) => other.expected.includes(name)));
    return {
      files: [script.path],
      languageOptions: { sourceType: "script", globals: { vis: "readonly", ...Object.fromEntries(shared) } },
      rules: {
        "no-unused-vars": ["error", { varsIgnorePattern: `^(${usedElsewhere.join("|")})$` }],
        "no-redeclare": ["error", { builtinGlobals: false }],
        "prefer-const": "off", // another file may assign to it
      },
    };
  });
}

export default defineConfig(
  globalIgnores([".cache", ".venv", "build", "**/graphify-out", "exporters/obsidian-plugin"]),
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-syntax": [
        "error",
        { selector: `MemberExpression[property.name=${PARSES_HTML}]`, message: "Text from notes must stay text." },
      ],
    },
  },
  viewerScripts(),
);
