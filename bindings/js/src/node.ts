// Node's `fetch` reads no files, so here `init` does.

import { readFile } from "node:fs/promises";

import { init as initFrom } from "./core.js";

export * from "./index.js";

export const init: typeof initFrom = (source) =>
  initFrom(source ?? readFile(new URL("./wasm/lockcast_bg.wasm", import.meta.url)));
