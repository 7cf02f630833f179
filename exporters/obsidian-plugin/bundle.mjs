// Bundles src/ into main.js. With --check it writes nothing, and fails if main.js is not what src/ gives.

import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const main = new URL("main.js", import.meta.url);
const { outputFiles } = buildSync({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: ["src/main.ts"],
  banner: { js: "// Bundled by `make plugin` from exporters/obsidian-plugin/src/ in obsidian-graphify." },
  bundle: true,
  external: ["obsidian"],
  format: "cjs",
  platform: "node",
  target: "es2022",
  write: false,
});
const bundled = outputFiles[0].text;

if (!process.argv.includes("--check")) {
  writeFileSync(main, bundled);
} else if (readFileSync(main, "utf8").replaceAll("\r\n", "\n") !== bundled) {
  console.error("exporters/obsidian-plugin/main.js is out of date; run `make plugin`");
  process.exitCode = 1;
}
