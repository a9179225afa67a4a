// Builds the playground into `dist`, which any static host can serve. `--serve [PORT]` then serves it on loopback.

import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";

import { context } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/** @type {(path: string) => string} */
const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

/** @type {(folder: string) => string[]} Paths are relative to `definitions`. */
const filesIn = (folder) => readdirSync(`../definitions/${folder}`).sort().map((name) => `${folder}/${name}`);

/** The cookbook's page gives each recipe its title and its genre. */
function recipeTitles() {
  const titles = new Map();
  let group = "";
  for (const line of read("../docs/cookbook.md").split("\n")) {
    group = line.match(/^## (.*)/)?.[1] ?? group;
    const [, title, path] = line.match(/^\| \[(.*?)\]\(\.\.\/definitions\/(cookbook\/.*?)\)/) ?? [];
    if (path && !titles.has(path)) titles.set(path, { title, group, rank: titles.size });
  }
  return titles;
}

/** Every scenario and recipe, with the files that it reads. */
function gatherExamples() {
  const titles = recipeTitles();
  const examples = [...filesIn("scenarios"), ...filesIn("cookbook")].map((main) => {
    const text = read(`../definitions/${main}`);
    const name = posix.basename(main, ".toml").replaceAll("_", " ");
    const named = text.match(/^rules = "(.*)"/m)?.[1];
    const beside = [...text.matchAll(/^file = "(.*)"/gm)].map(([, file]) => posix.join(posix.dirname(main), file));
    const isArena = main.startsWith("scenarios/");
    return {
      main,
      title: name[0].toUpperCase() + name.slice(1),
      group: isArena ? "The arena" : "More recipes",
      rank: isArena ? -1 - Number(name === "skirmish") : titles.size,
      ...titles.get(main),
      about: text.match(/^# (.*)/)?.[1] ?? "",
      paths: [main, ...beside, ...(named ? filesIn(posix.join(posix.dirname(main), named)) : [])],
    };
  });
  const files = Object.fromEntries(examples.flatMap(({ paths }) => paths).map((path) => [path, read(`../definitions/${path}`)]));
  return { examples: examples.sort((a, b) => a.rank - b.rank), files };
}

if (!existsSync("../bindings/js/dist")) throw new Error("build the package first: npm run build --prefix ../bindings/js");
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeFileSync("dist/examples.json", JSON.stringify(gatherExamples()));
cpSync("index.html", "dist/index.html");
cpSync(createRequire(import.meta.url).resolve("lockcast/lockcast.wasm"), "dist/lockcast.wasm");
const bundler = await context({
  entryPoints: { main: "src/main.ts", worker: "src/engine/worker.ts", style: "src/style.css" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
});
await bundler.rebuild();

if (process.argv[2] === "--serve") {
  const { port } = await bundler.serve({ servedir: "dist", host: "127.0.0.1", ...(process.argv[3] && { port: Number(process.argv[3]) }) });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
} else {
  await bundler.dispose();
}
