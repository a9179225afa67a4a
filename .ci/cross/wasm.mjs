// Runs the golden report's WebAssembly build as a filter, like the native one.

import { readFileSync } from "node:fs";

/** @typedef {{ push(byte: number): void, run(): number, byte_at(index: number): number }} Golden */

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2] ?? ""));
const golden = /** @type {Golden} */ (instance.exports);
readFileSync(0).forEach((byte) => golden.push(byte));
process.stdout.write(Uint8Array.from({ length: golden.run() }, (_, index) => golden.byte_at(index)));
