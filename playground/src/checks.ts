// Errors, warnings and expectations: finding them, and listing them under the editor.

import type { Diagnostic, Location } from "lockcast";
import { byId, make } from "shared/dom.js";

import { fileName } from "./library.js";
import type { Check, Judgement, Sources } from "./protocol.js";
import { Remote, messageOf } from "./remote.js";

const MAX_JUDGING_SECONDS = 60;
const MAX_CHECKS_SHOWN = 200;
const LOOKS = {
  error: ["✗", "bad"],
  failed: ["✗", "bad"],
  warning: ["!", "warning"],
  pending: ["…", "faint"],
  passed: ["✓", "good"],
} as const;

function checkOf({ isWarning, message, help, path, location }: Diagnostic): Check {
  const text = [[path, message].filter(Boolean).join(": "), help].filter(Boolean).join("\n");
  return { state: isWarning ? "warning" : "error", text, location };
}

/** Gives the diagnostics at once, and then the expectations as the run reaches them. Leave the loop to end it. */
export async function* judgements(remote: Remote, sources: Sources): AsyncGenerator<Judgement & { loads: boolean }> {
  let [diagnostics, loads]: [Check[], boolean] = [[], false];
  try {
    const compiled = await remote.call("compile", sources);
    [diagnostics, loads] = [compiled.diagnostics.map(checkOf), compiled.loads];
    yield { checks: diagnostics, loads, isDone: !loads };
    const end = performance.now() + 1000 * MAX_JUDGING_SECONDS;
    for (let isDone = !loads; !isDone; ) {
      if (performance.now() > end) throw new Error(`the scenario was not over after ${MAX_JUDGING_SECONDS} seconds`);
      const judgement = await remote.call("judge");
      isDone = judgement.isDone;
      yield { checks: [...diagnostics, ...judgement.checks], loads, isDone };
    }
  } catch (error) {
    yield { checks: [...diagnostics, { state: "error", text: `Stopped: ${messageOf(error)}` }], loads, isDone: true };
  }
}

/** A few words on them all, and a class to show those in. */
export function verdictOn({ checks, isDone }: Judgement): { text: string; look: string } {
  const count = (...states: Check["state"][]) => checks.filter(({ state }) => states.includes(state)).length;
  const plural = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const [errors, warnings, failed, all] = [count("error"), count("warning"), count("failed"), count("failed", "passed", "pending")];
  const also = warnings ? `, ${plural(warnings, "warning")}` : "";
  if (errors) return { text: `✗ ${plural(errors, "error")}${also}`, look: "bad" };
  if (failed) return { text: `✗ ${failed} of ${all} fail${also}`, look: "bad" };
  if (!isDone) return { text: "checking…", look: "faint" };
  return { text: `✓ ${all ? `${all} of ${all} pass` : "loads"}${also}`, look: warnings ? "warning" : "good" };
}

/** What is wrong comes first. */
export function showChecks(judgement: Judgement, goTo: (location: Location) => void): Check[] {
  const rank = ({ state }: Check) => Math.min(Object.keys(LOOKS).indexOf(state), 3);
  const shown = judgement.checks.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_CHECKS_SHOWN);
  const items = shown.map(({ state, text, location }) => {
    const [sign, look] = LOOKS[state];
    const place = location && state !== "passed" ? [" ", make("small", "", [`${fileName(location.file)}:${location.line}`])] : [];
    const button = make("button", `link ${state}`, [make("span", look, [`${sign} `]), text, ...place]);
    button.onclick = () => location && goTo(location);
    return make("li", "", [button]);
  });
  byId("checks", HTMLElement).replaceChildren(...items);
  const { text, look } = verdictOn(judgement);
  Object.assign(byId("verdict", HTMLElement), { textContent: text, className: `legend ${look}` });
  return shown;
}
