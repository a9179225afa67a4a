// The match report, in a real browser. `.ci/web` runs this from the repository's root.

import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { SKIRMISH, folder, lockcast, texts, withPage } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const file = join(folder, "report.html");

/**
 * Opens the report that a command writes. It must raise no error, dialog or request.
 * @param {string[]} command
 * @param {(page: Page, printed: string) => Promise<void>} check
 */
async function withReport(command, check) {
  const printed = lockcast(...command, "--report", file);
  await withPage(pathToFileURL(file).href, async (page) => {
    await page.locator("#facts", { hasText: /checksum|cannot/ }).waitFor();
    assert.match(await page.innerText("#facts"), /checksum/);
    await check(page, printed);
  });
}

/** @type {(page: Page, table: string) => Promise<string[][]>} */
const rows = (page, table) =>
  page.locator(`${table} tr`).evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent ?? "")));

/** @type {(name: string, text: string) => string[]} */
const scenario = (name, text) => {
  writeFileSync(join(folder, name), text);
  return ["run", join(folder, name)];
};

/** @param {Page} page */
const mapPicture = (page) => page.locator("#map").evaluate((map) => /** @type {HTMLCanvasElement} */ (map).toDataURL());

/** @param {Page} page */
const linesShown = async (page) => parseInt((await page.innerText("#log-count")).replaceAll(",", ""));

test("play runs the clock and the map to the end, and the slider goes back", () =>
  withReport(["run", SKIRMISH, "--quiet"], async (page, printed) => {
    const [, last, checksum] = printed.match(/tick (\d+) checksum (\w+)\n$/) ?? [];
    assert.match(await page.innerText("#facts"), new RegExp(checksum));
    await page.fill("#slider", "10");
    const early = await mapPicture(page);
    await page.fill("#slider", String(Number(last) - 10));
    await page.click("#play");
    await page.locator("#clock", { hasText: `tick ${last}` }).waitFor();
    assert.equal(await page.innerText("#play"), "Play");
    assert.notEqual(await mapPicture(page), early);
    await page.fill("#slider", "10");
    assert.equal(await page.innerText("#clock"), "0.50s, tick 10");
    assert.equal(await mapPicture(page), early);
  }));

test("the log has the printed lines, and filters by words, kind and unit", () =>
  withReport(["run", SKIRMISH], async (page, printed) => {
    const lines = printed.split("\n").filter((line) => /^ *\d+ +[\d.]+s /.test(line));
    assert.equal(await linesShown(page), lines.length);
    await page.fill("#filter", "fireball CASTS");
    const casts = lines.filter((line) => /casts Fireball/.test(line));
    assert.ok(casts.length > 0);
    assert.equal(await linesShown(page), casts.length);
    await page.locator(".line").first().click();
    assert.equal(await page.inputValue("#slider"), String(parseInt(casts[0])));
    await page.getByRole("button", { name: "died", exact: true }).click();
    assert.equal(await linesShown(page), 0);
    await page.fill("#filter", "");
    const deaths = lines.filter((line) => / dies/.test(line)).length;
    assert.equal(await linesShown(page), deaths);
    await page.getByRole("button", { name: "all", exact: true }).click();
    await page.fill("#filter", "died");
    assert.equal(await linesShown(page), lines.filter((line) => / die[sd]/.test(line)).length);
    assert.equal((await rows(page, "#deaths tbody")).length, deaths);
    await page.fill("#filter", "");
    const before = await linesShown(page);
    await page.locator("#timeline button").first().click();
    assert.equal(await page.locator("#graph-legend .key").count(), 1);
    const own = await linesShown(page);
    assert.ok(own > 0 && own < before, `${own} of ${before}`);
  }));

test("names stay text, and the numbers are the match's", () =>
  withReport(["run", ".ci/browser/hostile.toml"], async (page) => {
    const ability = "</script><script>alert(1)</script>";
    assert.deepEqual(await texts(page, "#damage td"), [
      ...["(no ability or effect)", "80", "80", "0", "1", "0", "0", "420"],
      ...[ability, "30", "0", "30", "1", "0", "0", "0"],
      ...["Total", "110", "80", "30", "2", "0", "0", "420"],
    ]);
    assert.deepEqual(await texts(page, "#healing td"), [ability, "10", "1", "0"]);
    assert.deepEqual(await texts(page, "#uptimes td"), ["<!--<script>", "0.25s", "0.70s", "35.7%", "1"]);
    assert.equal(await page.getByTitle(`${ability}, 0.10s to 0.20s`).count(), 1);
    for (const [tick, health] of [["3", "100"], ["4", "80"], ["13", "80"], ["14", "0"]]) {
      await page.fill("#slider", tick);
      assert.deepEqual(await texts(page, "#graphs .key"), ["100", health]);
    }
    assert.deepEqual(await texts(page, "#teams .key"), ["Team 1: 1 of 1 alive", "Team 2: 0 of 1 alive"]);
    await page.locator("#marks span").click();
    assert.equal(await page.inputValue("#slider"), "14");
    await page.selectOption("#unit", { label: "<img src=x onerror=alert(2)>" });
    assert.deepEqual(await texts(page, "#timeline .row > span"), [`casts ${ability}`]);
    assert.equal(await page.locator("img, b, u").count(), 0);
    assert.equal(await page.locator("script").count(), 3);
  }));

test("a scenario with nothing in it has a page with no map", () =>
  withReport(scenario("empty.toml", "[scenario]\n"), async (page) => {
    await page.click("#play");
    assert.ok(await page.isHidden("#map"));
    assert.equal(await linesShown(page), 0);
  }));

test("a battle of two thousand stays small, and is all there", () =>
  withReport(["run", "definitions/scenarios/battle.toml", "--quiet"], async (page, printed) => {
    assert.ok(statSync(file).size < 5e6, `${statSync(file).size} bytes`);
    await page.focus("#slider");
    await page.keyboard.press("End");
    const [, alive] = printed.match(/team 1: (\d+) of/) ?? [];
    const [, shown, summons = 0] = (await page.innerText("#teams")).match(/Team 1: (\d+) of 1040 alive(?:, and (\d+))?/) ?? [];
    assert.equal(Number(shown) + Number(summons), Number(alive));
    assert.equal(await page.locator("#graphs select").nth(1).inputValue(), "Mana");
    await page.click("#page-on");
    assert.match(await page.innerText("#page"), /^units 11 to 20 /);
    await page.fill("#filter", "dies");
    assert.ok((await linesShown(page)) >= 1040 - Number(alive));
    assert.ok((await page.locator("*").count()) < 10_000);
  }));

test("an ability has one row, ranked by its total over the teams", () =>
  withReport(["run", SKIRMISH, "--json"], async (page, printed) => {
    /** @type {Map<string, number>} */
    const totals = new Map();
    const events = printed.split("\n").filter((line) => line.includes('"damaged"')).map((line) => JSON.parse(line));
    for (const { ability, effect, amount } of events) totals.set(ability ?? effect, (totals.get(ability ?? effect) ?? 0) + amount);
    const shown = (await rows(page, "#damage tbody")).filter(([name]) => !name.startsWith("of which"));
    const numbers = shown.map(([, ...cells]) => cells.map((cell) => Number(cell.replace(",", ""))));
    assert.deepEqual(new Map(shown.map(([name], at) => [name, numbers[at][0]])), totals);
    assert.deepEqual(numbers.map(([total]) => total), [...totals.values()].sort((a, b) => b - a));
    numbers.forEach(([total, blue, red]) => assert.equal(blue + red, total));
    assert.ok((await rows(page, "#damage")).some(([name]) => name === "of which Burning"));
    const colours = await page.locator("#timeline-legend .key").evaluateAll((keys) => keys.map((key) => key.getAttribute("style")));
    assert.equal(new Set(colours).size, colours.length);
    assert.ok((await texts(page, "#timeline-legend .effects .key")).includes("Stunned"));
  }));

test("an effect that is always on has a bar, and the credit for its damage", () =>
  withReport(["run", "definitions/cookbook/thorns.toml"], async (page) => {
    assert.deepEqual(await texts(page, "#timeline .span"), ["Thorns", "Thorns"]);
    assert.deepEqual((await rows(page, "#damage tbody"))[1].slice(0, 2), ["Thorns", "10"]);
  }));

const ODDITIES = `
  game = { edition = 2, life = "Health" }
  attributes.Health = { default = 0.04 }
  effects.Mark = { duration = "6t", stacking = { max = 5 } }
  units.Fence = { wall = { length = 6 } }
  [scenario]
  ticks = 30
  entities = [
    { name = "one", team = 1, position = [0, 0] },
    { name = "nine", team = 9, position = [40, 0], attributes = { Health = 0.05 } },
  ]
  script = [
    { at = 2, apply = "Mark", stacks = 3, to = "one" },
    { at = 3, spawn = "Fence", place = [20, 0], source = "one" },
    { at = 8, despawn = true, to = { around = [20, 0], radius = 1, relation = "any" } },
    { at = 12, spawn = "Fence", place = [20, 0], source = "one" },
    { at = 20, damage = 1, to = "nine" },
  ]`;

/**
 * How many pixels of the map are mostly of a colour.
 * @type {(page: Page, colour: number[]) => Promise<number>}
 */
const pixelsOf = (page, colour) =>
  page.locator("#map").evaluate((/** @type {HTMLCanvasElement} */ map, colour) => {
    const data = map.getContext("2d")?.getImageData(0, 0, map.width, map.height).data ?? [];
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      count += Number(data[at + 3] > 200 && colour.every((level, channel) => Math.abs(data[at + channel] - level) < 6));
    }
    return count;
  }, colour);

test("small numbers, stacks, summons, walls and a ninth team are all told apart", () =>
  withReport(scenario("oddities.toml", ODDITIES), async (page) => {
    const blue = [85, 158, 241];
    assert.deepEqual(await texts(page, "#graphs .key"), ["0.04", "0.05"]);
    const colours = await page.locator("#teams .key").evaluateAll((keys) => keys.map((key) => key.getAttribute("style")));
    assert.notEqual(colours[0], colours[1]);
    const unfenced = await pixelsOf(page, blue);
    await page.fill("#slider", "5");
    assert.ok((await pixelsOf(page, blue)) > unfenced + 150);
    assert.deepEqual(await texts(page, "#now .chip"), ["Mark ×3 until 0.40s"]);
    assert.deepEqual(await texts(page, "#unit optgroup option"), ["Fence#2 (0.15s)", "Fence#2 (0.60s)"]);
    assert.equal((await texts(page, "#teams .key"))[0], "Team 1: 1 of 1 alive, and 1 summoned");
  }));

const TRANSPORT = `
  [scenario]
  ticks = 20
  entities = [
    { name = "cart", team = 2, position = [9, 0] },
    { name = "cargo", team = 1, position = [0, 0] },
  ]
  script = [
    { at = 5, attach = "cart", hidden = true, to = "cargo" },
    { at = 15, detach = true, to = "cargo" },
    { at = 15, teleport = [0, 0], to = "cargo" },
  ]`;

test("a unit inside another is not drawn", () =>
  withReport(scenario("transport.toml", TRANSPORT), async (page) => {
    const drawn = [];
    for (const tick of ["2", "10", "20"]) {
      await page.fill("#slider", tick);
      drawn.push((await pixelsOf(page, [85, 158, 241])) > 0);
    }
    assert.deepEqual(drawn, [true, false, true]);
  }));

test("a chosen unit stays ringed when dead and zoomed, and Back keeps the tick and the unit", () =>
  withReport(scenario("oddities.toml", ODDITIES), async (page) => {
    await page.fill("#slider", "25");
    await page.selectOption("#unit", { label: "nine" });
    for (let click = 0; click < 5; click++) await page.click("#zoom-in");
    assert.ok((await pixelsOf(page, [242, 193, 78])) > 20);
    await page.selectOption("#unit", { label: "one" });
    await page.fill("#slider", "4");
    await page.goBack();
    await page.locator("#now-title", { hasText: "nine at 1.25s" }).waitFor();
    await page.goto("about:blank");
    await page.goBack();
    await page.locator("#now-title", { hasText: "nine at 1.25s" }).waitFor();
  }));

test("a line is chosen by a slow click during play, or by keys, and is marked where it is", () =>
  withReport(["run", SKIRMISH, "--quiet"], async (page) => {
    const chosen = page.locator('.line[aria-selected="true"]');
    await page.fill("#slider", "100");
    await page.click("#play");
    await page.hover("#log");
    await page.mouse.down();
    const pressed = await page.locator(".line:hover").getAttribute("id");
    await page.waitForFunction(() => Number(document.querySelector("input")?.value) > 125);
    await page.mouse.up();
    assert.equal(await chosen.getAttribute("id"), pressed);

    await page.click("#play");
    const line = page.locator(".line").nth(3);
    const [id, box] = [await line.getAttribute("id"), await line.boundingBox()];
    await line.click();
    assert.deepEqual([await chosen.getAttribute("id"), await chosen.boundingBox()], [id, box]);
    await page.keyboard.press("ArrowDown");
    assert.equal(await chosen.getAttribute("id"), `line-${Number(id?.slice(5)) + 1}`);
    await page.keyboard.press("End");
    assert.match((await chosen.getAttribute("title")) ?? "", new RegExp(`^tick ${await page.inputValue("#slider")}:`));
  }));

test("no line or readout is cut off, on a laptop or a phone", () =>
  withReport(["run", SKIRMISH, "--quiet"], async (page) => {
    for (const width of [1280, 390]) {
      await page.setViewportSize({ width, height: 800 });
      for (const tick of ["0", "100", "200", "300"]) {
        await page.fill("#slider", tick);
        const cut = await page.locator("html, .line, #graphs .legend").evaluateAll((all) =>
          all.filter((it) => it.scrollWidth > it.clientWidth || (it.matches(".line") && it.scrollHeight > it.clientHeight)).map((it) => it.textContent),
        );
        assert.deepEqual(cut, []);
      }
    }
  }));
