// The mouse and the keys.

import type { Entity, Point } from "lockcast";
import { byId } from "shared/dom.js";

import { Match } from "./match.js";

/** By the key's place, so that they are together on any layout. */
const WAYS: Record<string, Point> = {
  KeyW: [0, 1], KeyA: [-1, 0], KeyS: [0, -1], KeyD: [1, 0],
  ArrowUp: [0, 1], ArrowLeft: [-1, 0], ArrowDown: [0, -1], ArrowRight: [1, 0],
};
/** No world reaches further. */
const LIMIT = 1_000_000;

export function controlledMatch(): Match {
  const match: Match = new Match((entity, event) => {
    if (entity !== undefined) match.select(entity);
    else if (match.focus.hero !== undefined) match.order({ kind: "move", to: placeOf(match, event) });
  });
  const click = (id: string, action: () => void) => (byId(id, HTMLElement).onclick = action);
  click("play", () => match.play());
  click("restart", () => match.restart());
  click("step", () => match.step(1));
  click("step-back", () => match.step(-1));
  click("control", () => {
    match.toggleControl();
    match.stage.field.canvas.focus({ preventScroll: true });
  });
  const slider = byId("slider", HTMLInputElement);
  slider.onpointerdown = () => match.play(false);
  slider.oninput = () => match.seek(slider.valueAsNumber);
  listenToPointer(match);
  listenToKeys(match);
  return match;
}

function placeOf(match: Match, { offsetX, offsetY }: MouseEvent): Point {
  const [x, y] = match.stage.field.camera.place([offsetX, offsetY]).map((value) => Math.min(Math.max(value, -LIMIT), LIMIT));
  return [x, y];
}

function listenToPointer(match: Match): void {
  const { field } = match.stage;
  const pointed = (event: MouseEvent): Entity | undefined => field.markerAt(event.offsetX, event.offsetY)?.key;
  field.canvas.addEventListener("pointermove", (event) => Object.assign(match.focus, { pointer: placeOf(match, event), pointed: pointed(event) }));
  field.canvas.onpointerleave = () => Object.assign(match.focus, { pointer: undefined, pointed: undefined });
  field.canvas.oncontextmenu = (event) => {
    event.preventDefault();
    const target = pointed(event);
    const isOther = target !== undefined && target !== (match.focus.hero ?? match.focus.selected);
    match.order(isOther ? { kind: "attack", target } : { kind: "move", to: placeOf(match, event) });
  };
}

function listenToKeys(match: Match): void {
  const held = new Set<string>();
  const steer = () => {
    const [x, y] = [0, 1].map((axis) => Math.sign([...held].reduce((sum, code) => sum + WAYS[code][axis], 0)));
    match.order({ kind: "steer", to: [x, y] });
  };
  const selectNext = (by: number) => {
    const living = match.frame?.bodies.filter(({ isAlive }) => isAlive) ?? [];
    match.select(living.at((living.findIndex(({ key }) => key === match.focus.selected) + by) % living.length)?.key);
  };

  document.onkeydown = (event) => {
    const { target, code, key, shiftKey, repeat } = event;
    if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("#rules, dialog, select, input:not([type=range])")) return;
    // Elsewhere, the arrows and the space bar have their usual jobs.
    const isOnMap = target === match.stage.field.canvas;
    const actions: Record<string, (() => void) | false> = {
      " ": (isOnMap || target.matches("body, #slider")) && (() => match.play()),
      ",": () => match.step(-1),
      ".": () => match.step(1),
      t: () => selectNext(shiftKey ? -1 : 1),
      c: () => match.toggleControl(),
      escape: () => match.focus.hero !== undefined && match.order({ kind: "stop" }),
    };
    const digit = code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1];
    const isWalk = code in WAYS && (isOnMap || (code.startsWith("Key") && match.focus.hero !== undefined));
    const action = isWalk ? () => repeat || (held.add(code) && steer()) : digit ? () => repeat || match.bar.press(Number(digit) - 1, shiftKey) : actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  };
  const letGo = (codes: string[]) => codes.filter((code) => held.delete(code)).length > 0 && match.focus.hero !== undefined && steer();
  document.onkeyup = ({ code }) => void letGo([code]);
  window.onblur = () => void letGo([...held]);
}
