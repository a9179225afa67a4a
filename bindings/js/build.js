// Builds the package into `dist`. `--debug` leaves the WebAssembly unoptimised, which is quicker to build.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const isDebug = process.argv.includes("--debug");

/** @type {(program: string, ...words: string[]) => void} */
const run = (program, ...words) => void execFileSync(program, words, { stdio: "inherit" });
const cargo = ["--locked", "--target-dir", "target"];

run("cargo", "build", ...cargo, "--target", TARGET, "--profile", isDebug ? "dev" : "release");
const module = `target/${TARGET}/${isDebug ? "debug" : "release"}/lockcast_js.wasm`;
run("cargo", "run", ...cargo, "--package", "bindgen", "--example", "bindgen", "--", module, "src/wasm");

rmSync("dist", { recursive: true, force: true });
run(process.execPath, "node_modules/typescript/bin/tsc");
for (const file of ["lockcast.js", "lockcast_bg.wasm"]) cpSync(`src/wasm/${file}`, `dist/wasm/${file}`);
for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(`../../${file}`, `dist/${file}`);
