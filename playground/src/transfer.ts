// Files in and out: as a link, as a download, and from a disk.

import { strToU8, unzipSync, zipSync } from "fflate";

import { fileName } from "./library.js";
import type { Sources } from "./protocol.js";

const [MAX_BYTES, MAX_FILES] = [2 << 20, 200];
const TOO_LARGE = `the playground takes ${MAX_FILES} files and 2 MiB at most`;
const KINDS = /\.(toml|json|csv|tsv)$/i;

/** The editor counts a line's end as one character, and so must the diagnostics. */
const tidy = (text: string) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

export async function pack({ main, files }: Sources): Promise<string> {
  const stream = new Blob([JSON.stringify({ main, files })]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(packed: string): Promise<Sources> {
  let size = 0;
  const bound = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, out) => ((size += chunk.length) > 2 * MAX_BYTES ? out.error() : out.enqueue(chunk)),
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bound);
    const { main, files }: Sources = await new Response(stream).json();
    const entries = Object.entries(files).map(([path, text]) => [path, tidy(text)]);
    if (typeof main === "string" && Object.hasOwn(files, main) && entries.length <= MAX_FILES) return { main, files: Object.fromEntries(entries) };
  } catch {
    // However it failed, the reader's remedy is the same.
  }
  throw new Error(size > 2 * MAX_BYTES ? TOO_LARGE : "it is cut short or damaged");
}

/** One file as itself, and several as a zip that `lockcast run` can use once it is unpacked. */
export function download({ main, files }: Sources): void {
  const entries = Object.entries(files).map(([path, text]) => [path, strToU8(text)]);
  const [name, content] =
    entries.length === 1 ? [fileName(main), files[main]] : [`${fileName(main).replace(KINDS, "")}.zip`, zipSync(Object.fromEntries(entries)).slice()];
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([content])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** With no scenario among them, they replace their namesakes in a copy of `current`. */
export async function upload(picked: File[], current: Sources): Promise<Sources> {
  const files = Object.fromEntries((await readAll(picked)).map(([path, bytes]) => [path, decode(path, bytes)]));
  const paths = Object.keys(files);
  if (paths.length === 0) throw new Error("there is no .toml, .json, .csv or .tsv file in it");
  const main = paths.find((path) => /^\s*\[{0,2}\s*scenario\s*[\].=]|"scenario"\s*:/m.test(files[path]));
  if (main) return { main, files };
  const replaced = paths.map((path) => {
    const namesake = Object.keys(current.files).findLast((old) => fileName(old) === fileName(path));
    if (!namesake) throw new Error(`${path} has no [scenario] table, and replaces no file here`);
    return [namesake, files[path]];
  });
  return { main: current.main, files: { ...current.files, ...Object.fromEntries(replaced) } };
}

async function readAll(picked: File[]): Promise<[string, Uint8Array][]> {
  const entries: [string, Uint8Array][] = [];
  let [size, count] = [0, 0];
  const admit = (bytes: number) => {
    if ((size += bytes) > MAX_BYTES || ++count > MAX_FILES) throw new Error(TOO_LARGE);
    return true;
  };
  for (const file of picked) {
    admit(file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (KINDS.test(file.name)) entries.push([file.name, bytes]);
    else if (/\.zip$/i.test(file.name)) {
      const isWanted = (name: string) => KINDS.test(name) && !fileName(name).startsWith(".");
      entries.push(...Object.entries(unzipSync(bytes, { filter: ({ name, originalSize }) => isWanted(name) && admit(originalSize) })));
    } else throw new Error(`${file.name} is not a .toml, .json, .csv, .tsv or .zip file`);
  }
  return entries;
}

function decode(path: string, bytes: Uint8Array): string {
  try {
    return tidy(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw new Error(`${path} is not UTF-8. Save it as that`);
  }
}
