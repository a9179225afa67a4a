// What the browser tests share: Chromium, the command, and a folder to write in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const SKIRMISH = "definitions/scenarios/skirmish.toml";
export const LOCKCAST = process.env.LOCKCAST ?? "lockcast";
export const folder = mkdtempSync(join(tmpdir(), "lockcast-web-"));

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
export const lockcast = (...words) => execFileSync(LOCKCAST, words, { encoding: "utf8", maxBuffer: Infinity });

/** @type {(page: Page, selector: string) => Promise<string[]>} */
export const texts = (page, selector) => page.locator(selector).allTextContents();

/**
 * Opens a page with empty storage. It must raise no error or dialog, and ask for nothing outside
 * its own folder, or if it is a file, for nothing at all.
 * @param {string} address
 * @param {(page: Page) => Promise<void>} check
 */
export async function withPage(address, check) {
  const isFile = address.startsWith("file:");
  const own = isFile ? address : new URL(".", address).href;
  const context = await browser.newContext({ viewport: { width: 1400, height: 1000 }, offline: isFile });
  const page = await context.newPage();
  page.setDefaultTimeout(90_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  context.on("request", (request) => request.url().startsWith(own) || faults.push(request.url()));
  try {
    await page.goto(address);
    await check(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/**
 * Serves a folder on loopback for as long as the tests run, and gives its address.
 * @param {string} root
 */
export async function serve(root) {
  /** @type {Record<string, string>} */
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
  const server = createServer(({ url = "" }, response) => {
    const path = join(root, new URL(url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html"));
    readFile(path).then(
      (bytes) => response.setHeader("Content-Type", types[extname(path)] ?? "text/plain").end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}
