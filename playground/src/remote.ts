// A worker that answers one call at a time, and is ended if one runs away.

import type { Methods } from "./engine/worker.js";

const PATIENCE_SECONDS = 10;

type Reply = { isStarted?: true; result?: unknown; error?: string };

export class Remote {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** After a failure the worker is a new one, which remembers nothing. */
  call<Name extends keyof Methods>(name: Name, ...values: Parameters<Methods[Name]>): Promise<ReturnType<Methods[Name]>> {
    const answer = this.#queue.then(() => this.#send(name, values));
    this.#queue = answer.catch(() => {
      this.#worker?.terminate();
      this.#worker = undefined;
    });
    return answer as Promise<ReturnType<Methods[Name]>>;
  }

  #send(name: string, values: unknown[]): Promise<unknown> {
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    let timer: number;
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(new Error(`these rules ran for ${PATIENCE_SECONDS} seconds without a pause`));
      worker.onerror = () => reject(new Error("the worker could not be started"));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        // The time does not run while the WebAssembly downloads.
        if (data.isStarted) timer = setTimeout(giveUp, 1000 * PATIENCE_SECONDS);
        else if (data.error === undefined) resolve(data.result);
        else reject(new Error(data.error));
      };
      worker.postMessage([name, values]);
    }).finally(() => clearTimeout(timer));
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
