// The match report, in a real browser. `.ci/report` runs this from the repository's root.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const SKIRMISH = "definitions/scenarios/skirmish.toml";
const folder = mkdtempSync(join(tmpdir(), "lockcast-report-"));
const file = join(folder, "report.html");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // Chromium will not start as root with its sandbox on.
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} words */
const lockcast = (...words) => execFileSync(process.env.LOCKCAST ?? "lockcast", words, { encoding: "utf8" });

/**
 * Opens the report that a command writes. It must raise no error, dialog or request.
 * @param {string[]} command
 * @param {(page: Page, printed: string) => Promise<void>} check
 */
async function withReport(command, check) {
  const printed = lockcast(...command, "--report", file);
  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 }, offline: true });
  const address = pathToFileURL(file).href;
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url() !== address && faults.push(request.url()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  try {
    await page.goto(address);
    await page.locator("#facts", { hasText: /checksum|cannot/ }).waitFor();
    assert.deepEqual(faults, []);
    await check(page, printed);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = (page, selector) => page.locator(selector).allTextContents();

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
    await page.getByLabel("activated").uncheck();
    assert.equal(await linesShown(page), 0);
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
      ...["(no ability)", "80", "1", "0", "0", "420"],
      ...[ability, "30", "1", "0", "0", "0"],
    ]);
    assert.deepEqual(await texts(page, "#healing td"), [ability, "10", "1", "0"]);
    assert.deepEqual(await texts(page, "#uptimes td"), ["<!--<script>", "35.7%", "1"]);
    assert.equal(await page.getByTitle(`${ability}, 0.10s to 0.20s`).count(), 1);
    for (const [tick, health] of [["3", "100"], ["4", "80"], ["13", "80"], ["14", "0"]]) {
      await page.fill("#slider", tick);
      assert.deepEqual(await texts(page, "#graphs .key"), ["100", health]);
    }
    assert.deepEqual(await texts(page, "#teams .key"), ["Team 1: 1 of 1 alive", "Team 2: 0 of 1 alive"]);
    await page.selectOption("#unit", { label: "<img src=x onerror=alert(2)>" });
    assert.deepEqual(await texts(page, "#timeline .row > span"), [`casts ${ability}`]);
    assert.equal(await page.locator("img, b, u").count(), 0);
    assert.equal(await page.locator("script").count(), 3);
  }));

test("a scenario with nothing in it has a page with no map", () => {
  writeFileSync(join(folder, "empty.toml"), "[scenario]\n");
  return withReport(["run", join(folder, "empty.toml")], async (page) => {
    await page.click("#play");
    assert.ok(await page.isHidden("#map"));
    assert.equal(await linesShown(page), 0);
  });
});

test("a battle of two thousand stays small, and is all there", () =>
  withReport(["run", "definitions/scenarios/battle.toml", "--quiet"], async (page, printed) => {
    assert.ok(statSync(file).size < 5e6, `${statSync(file).size} bytes`);
    await page.focus("#slider");
    await page.keyboard.press("End");
    const [, alive, all] = printed.match(/team 1: (\d+) of (\d+)/) ?? [];
    const [, shown] = (await page.innerText("#teams")).match(/Team 1: (\d+) of 1040/) ?? [];
    // The printed count takes in summons, and the page's does not.
    const summons = Number(alive) - Number(shown);
    assert.ok(summons >= 0 && summons <= Number(all) - 1040, `${shown} against ${alive} of ${all}`);
    assert.equal(await page.locator("#graphs select").nth(1).inputValue(), "Mana");
    await page.click("#page-on");
    assert.match(await page.innerText("#page"), /^units 11 to 20 /);
    await page.fill("#filter", "dies");
    assert.ok((await linesShown(page)) >= 1040 - Number(alive));
    assert.ok((await page.locator("*").count()) < 10_000);
  }));
