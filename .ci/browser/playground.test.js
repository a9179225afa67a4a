// The playground, in a real browser.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folder, serve, texts, withPage } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const address = await serve("playground/dist");

const YARD = `
game = { edition = 2, life = "Health", speed = "Speed" }
attributes = { Health = { default = 1000, max = 1000 }, Mana.default = 15, Speed.default = 8, Luck.default = 1 }
effects.Slow = { duration = "60s", modifiers = { attribute = "Speed", multiply = 0.5 } }

[abilities.Zap]
cost.Mana = 5
target = { kind = "entity", relation = "enemy", range = 30 }
let.power = 7
on_release = [{ damage = "param.power" }, { apply = "Slow" }]
meta.text = "Deals {power} damage."

[scenario]
ticks = 100000
entities = [{ name = "hero", team = 1, position = [0, 0], abilities = "Zap" }, { name = "rat", team = 2, position = [9, 0] }]
`;

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** @type {(page: Page, name: string, content: string | Buffer) => Promise<void>} */
const openFile = (page, name, content) => page.setInputFiles("#picker", { name, mimeType: "text/plain", buffer: Buffer.from(content) });

/** @type {(page: Page, text: string) => Promise<void>} */
async function retype(page, text) {
  await page.click(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** @param {(page: Page) => Promise<void>} check */
const inTheYard = (check) =>
  withPage(`${address}#cookbook/thorns`, async (page) => {
    await sees(page, "#verdict", "1 of 1 pass");
    await openFile(page, "yard.toml", YARD);
    await sees(page, ".slot", "Zap");
    await check(page);
  });

test("the skirmish plays, and scrubbing back shows what was there", () =>
  withPage(address, async (page) => {
    await page.waitForFunction(() => Number(document.querySelector("#slider")?.getAttribute("max")) > 130);
    await page.click("#play");
    await page.fill("#slider", "125");
    await sees(page, "#clock", /tick 125$/);
    const then = await page.innerText("#details");
    await page.fill("#slider", "0");
    await sees(page, "#clock", /tick 0$/);
    assert.notEqual(await page.innerText("#details"), then);
    await page.fill("#slider", "124");
    await sees(page, "#clock", /tick 124$/);
    await page.click("#step");
    await sees(page, "#clock", /tick 125$/);
    assert.equal(await page.innerText("#details"), then);
  }));

test("a hero casts and walks by keys alone, and a refusal says why", () =>
  inTheYard(async (page) => {
    await page.focus(".slot");
    await sees(page, "#tooltip", "Deals 7 damage.");
    await page.focus("#map");
    await page.keyboard.press("1");
    await sees(page, ".line", "hero hits rat with Zap for 7");
    await page.keyboard.down("ArrowLeft");
    await sees(page, ".slot", /range|far/i);
    await page.keyboard.up("ArrowLeft");
    await page.keyboard.press("1");
    await sees(page, "#status", /range|far/i);
    await page.keyboard.press("t");
    await sees(page, "#details .fact", "Speed4base 8, ×0.5 Slow");
    await sees(page, "#details .chip", "Slow");
  }));

test("an edit changes the running match, and a mistake is underlined while the old rules play on", () =>
  inTheYard(async (page) => {
    await page.click(".slot");
    await sees(page, ".line", "for 7");
    await retype(page, YARD.replace("cost.Mana", "cost.Manna"));
    await sees(page, ".cm-lintRange-error", "Manna");
    await sees(page, "#status", "the last that loaded");
    await retype(page, YARD.replace("power = 7", "power = 70").replace("Luck.default = 1", "Luck.default = 3"));
    await sees(page, "#details .fact", "Luck3");
    await page.click(".slot");
    await sees(page, ".line", "for 70");
    await sees(page, "#details .fact", /^Mana5$/);
    await retype(page, `${YARD}\n[effects.Idle]\nduration = "1s"`);
    await sees(page, ".cm-lintRange-warning", "Idle");
  }));

test("the menu has every example, each passes, and an edit can make one fail", () =>
  withPage(`${address}#cookbook/thorns`, async (page) => {
    await sees(page, "#verdict", "1 of 1 pass");
    await page.click("#examples");
    const count = readdirSync("definitions/cookbook").length + readdirSync("definitions/scenarios").length;
    await page.locator(".badge").nth(count - 1).waitFor({ timeout: 300_000 });
    assert.deepEqual(await texts(page, ".item:not(:has(.badge.good))"), []);
    await page.fill("#search", "thorns attackers");
    await page.keyboard.press("Enter");
    await retype(page, readFileSync("definitions/cookbook/thorns.toml", "utf8").replace("0.25", "0.5"));
    await sees(page, "#checks .failed", "briar.Health = 80");
    await page.click("#revert");
    await sees(page, "#verdict", "1 of 1 pass");
  }));

test("work outlasts a reload, and travels by link and by zip", async () => {
  const zip = join(folder, "saved.zip");
  let link = "";
  /** @param {Page} page */
  const seesTheEdit = async (page) => {
    await sees(page, ".cm-line", "# Ünïcode 🔥");
    await sees(page, "#verdict", "✓");
    await sees(page, "#files button", "units.csv");
  };
  await withPage(address, async (page) => {
    await page.click(".cm-line");
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.insertText("# Ünïcode 🔥\n");
    await page.reload();
    await seesTheEdit(page);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    await download.saveAs(zip);
    await page.click("#share");
    await page.locator("#link[open]").waitFor();
    link = await page.inputValue("#link-text");
  });
  await withPage(link, seesTheEdit);
  await withPage(link.slice(0, -40), async (page) => {
    await sees(page, "#notice", "cut short");
    await page.setInputFiles("#picker", zip);
    await seesTheEdit(page);
  });
});

test("a file is read as it was saved, or refused with the cause", () =>
  inTheYard(async (page) => {
    await openFile(page, "wide.toml", Buffer.from(`\ufeff${YARD}`, "utf16le"));
    await sees(page, "#notice", "wide.toml is not UTF-8");
    await openFile(page, "big.toml", "#".repeat(3 << 20));
    await sees(page, "#notice", "2 MiB at most");
    await openFile(page, "WINDOWS.TOML", `\ufeff${YARD.replace("cost.Mana", "cost.Manna").replaceAll("\n", "\r\n")}`);
    await sees(page, ".cm-lintRange-error", /^Manna$/);
  }));

test("names stay text", () =>
  inTheYard(async (page) => {
    await openFile(page, "<b>.toml", readFileSync(".ci/browser/hostile.toml"));
    await sees(page, "#status", "ends on tick 20");
    await page.hover(".slot");
    await sees(page, "#tooltip", "</script><script>alert(1)</script>");
    await page.click("#examples");
    await sees(page, ".item", "<b>.toml");
    assert.equal(await page.locator("body :is(img, b, u, script)").count(), 0);
  }));

test("rules that run away are stopped, and the page works throughout", () =>
  inTheYard(async (page) => {
    const everyone = '{ around = "self", radius = 1000, relation = "any" }';
    await retype(page, `
      game = { edition = 2, limits = { steps = 4000000000, candidates = 4000000000 } }
      attributes.Heat = {}
      [effects.Blaze]
      duration = "infinite"
      period = "1t"
      on_period = { to = ${everyone}, do = { to = ${everyone.replace(" }", ', when = "target.Heat < 0" }')}, cue = "Spark" } }
      [scenario]
      ticks = 10
      entities = { name = "imp", count = 3000, position = [0, 0], spacing = 1, effects = "Blaze" }`);
    await page.locator("#unit option", { hasText: /^imp1$/ }).waitFor({ state: "attached" });
    await page.click("#help");
    await page.keyboard.press("Escape");
    await sees(page, "#status", "Stopped: these rules ran for 10 seconds");
    await retype(page, YARD);
    await sees(page, ".slot", "Zap");
  }));

test("a phone needs no sideways scrolling", () =>
  withPage(address, async (page) => {
    await page.setViewportSize({ width: 390, height: 800 });
    await sees(page, ".slot", "Charge");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  }));
