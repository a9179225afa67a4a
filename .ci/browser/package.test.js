// The npm package as its users get it: packed, and installed into an empty project.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";

import { LOCKCAST, SKIRMISH, folder, lockcast, serve, withPage } from "./harness.js";

const project = join(folder, "game");
/** @type {(program: string, ...words: string[]) => string} */
const inProject = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8" });
/** @type {(name: string, content: string) => void} */
const put = (name, content) => writeFileSync(join(project, name), content);

mkdirSync(project);
put("package.json", '{ "type": "module" }');
const packed = inProject("npm", "pack", "--silent", resolve("bindings/js")).trim();
inProject("npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed}`);
const paths = [SKIRMISH, ...readdirSync("definitions/arena").map((name) => `definitions/arena/${name}`)];
put("files.json", JSON.stringify(Object.fromEntries(paths.map((path) => [path, readFileSync(path, "utf8")]))));

/** @type {(printed: string) => string | undefined} */
const lastLine = (printed) => printed.trim().split("\n").at(-1);

test("the skirmish ends on the native checksum, and each reads the other's replay", () => {
  const native = lastLine(lockcast("run", SKIRMISH, "--quiet", "--record", join(project, "native.replay")));
  put("skirmish.js", `
    import { readFileSync, writeFileSync } from "node:fs";
    import { Recorder, Replay, Scenario, init } from "lockcast";
    await init();
    const report = (world) => console.log("tick", String(world.tick), "checksum", world.checksum().toString(16).padStart(16, "0"));
    const scenario = Scenario.fromFiles("${SKIRMISH}", JSON.parse(readFileSync("files.json", "utf8")));
    const world = scenario.world();
    const recorder = new Recorder(world);
    while (!scenario.outcome(world)) {
      const commands = scenario.commands(world.tick + 1);
      commands.forEach((command) => world.submit(command));
      world.step();
      recorder.ran(world, commands);
    }
    report(world);
    writeFileSync("wasm.replay", recorder.finish());
    const playback = Replay.fromBytes(readFileSync("native.replay")).play();
    while (playback.step());
    report(playback.world);`);
  assert.match(native ?? "", /^tick \d+ checksum \w{16}$/);
  assert.equal(inProject("node", "skirmish.js"), `${native}\n${native}\n`);
  assert.equal(lastLine(lockcast("replay", join(project, "wasm.replay"), "--quiet")), native);
});

test("the guide's code type-checks against the installed types, and its first example runs", () => {
  const pages = ["bindings/js/README.md", "docs/javascript.md"].map((path) => readFileSync(path, "utf8"));
  const blocks = [...pages.join("").matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);
  assert.ok(blocks.length > 3);
  blocks.forEach((code, at) => put(`example${at}.ts`, code));
  const options = ["--strict", "--target", "es2022", "--module", "nodenext", "--lib", "es2022,dom"];
  inProject(resolve(".ci/browser/node_modules/.bin/tsc"), ...options, ...blocks.map((_, at) => `example${at}.ts`));
  assert.equal(inProject("node", "example0.js"), "80\n100\n");
});

test("the WebAssembly has the size that the guide gives", () => {
  const size = gzipSync(readFileSync(join(project, "node_modules/lockcast/dist/wasm/lockcast_bg.wasm"))).length;
  assert.ok(size < 1_750_000, `${size} bytes gzipped`);
});

test("a browser and a native peer finish a match through a relay, on one checksum", async ({ signal }) => {
  const [invites, speed] = [join(folder, "invites"), 2];
  /** @param {string[]} words */
  const start = (...words) => promisify(execFile)(LOCKCAST, words, { signal, timeout: 240_000 });
  const relay = start("relay", "--bind", "127.0.0.1:0", "--players", "2", "--invites", invites, "--timeout", "60");
  while (!existsSync(join(invites, "spectator.invite"))) await Promise.race([relay, sleep(50)]);
  const peer = start("peer", SKIRMISH, "--invite", join(invites, "0.invite"), "--speed", String(speed));

  put("1.invite", readFileSync(join(invites, "1.invite"), "utf8"));
  put("index.html", `<!doctype html><link rel="icon" href="data:,"><output></output><script type="module">
    import { Scenario, Session, init } from "./node_modules/lockcast/dist/index.js";
    await init();
    const scenario = Scenario.fromFiles("${SKIRMISH}", await (await fetch("files.json")).json());
    const start = scenario.world(scenario.seed, { isOver: (world) => scenario.outcome(world) !== undefined });
    // As in \`lockcast peer\`, the bots' orders are sent as the players'.
    start.entities().forEach((unit) => start.setBot(unit, false));
    const tickTime = 1000 / scenario.rules.tickRate / ${speed};
    const session = Session.join(start, await (await fetch("1.invite")).text(), { lastTick: scenario.ticks, tickTime });
    const { world } = session;
    const due = new Map([...world.entities()].filter((unit) => world.player(unit) === session.player).map((unit) => [unit, 0]));
    let sent = 0;
    setInterval(() => {
      const progress = session.advance(performance.now());
      if (progress === "finished") {
        const checksum = world.checksum().toString(16).padStart(16, "0");
        document.querySelector("output").value = sent + " orders; tick " + world.tick + " checksum " + checksum;
      }
      for (const [unit, tick] of progress === "advanced" ? due : []) {
        const order = tick <= world.tick && world.botOrder(unit);
        if (order && ++sent) due.set(unit, session.send(order));
      }
    }, tickTime);
  </script>`);
  await withPage(await serve(project), async (page) => {
    const [{ stdout }] = await Promise.all([peer, relay, page.locator("output", { hasText: "checksum" }).waitFor({ timeout: 240_000 })]);
    const [sent, ending] = (await page.innerText("output")).split("; ");
    assert.ok(parseInt(sent) > 20, sent);
    assert.equal(ending, lastLine(stdout));
  });
});
