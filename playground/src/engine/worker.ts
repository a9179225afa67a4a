// Everything that runs rules does so here, where the page can end it.

import { init } from "lockcast";

import type { Focus, Intent, Sources } from "../protocol.js";
import { frameOf } from "./frame.js";
import { Judge } from "./judge.js";
import { Run } from "./run.js";

let judge: Judge;
let run: Run;

const methods = {
  compile(sources: Sources) {
    judge?.free();
    judge = new Judge(sources);
    return judge.compiled;
  },
  judge: () => judge.goOn(),

  start(sources: Sources) {
    run?.free();
    run = new Run(sources);
    return frameOf(run, {});
  },
  /** Gives `undefined` if the match must start again. */
  edit: (sources: Sources) => run.edit(sources),
  advance(ticks: number, intents: Intent[], focus: Focus) {
    const played = run.advance(ticks, intents, focus);
    return { ...frameOf(run, focus), ...played };
  },
  seek(tick: number, focus: Focus) {
    run.seek(tick);
    return frameOf(run, focus);
  },
};

export type Methods = typeof methods;

const loading = init(new URL("lockcast.wasm", import.meta.url));

onmessage = async ({ data: [method, values] }: MessageEvent<[keyof Methods, unknown[]]>) => {
  try {
    await loading;
    postMessage({ isStarted: true });
    postMessage({ result: Reflect.apply(methods[method], undefined, values) });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
