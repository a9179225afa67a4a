// A button for each ability, with its cooldown and a tooltip.

import { byId, idColour, make, percent, refill, tinted } from "shared/dom.js";

import type { Slot } from "./protocol.js";

export class ActionBar {
  readonly #bar = byId("bar", HTMLElement);
  readonly #tooltip = byId("tooltip", HTMLElement);
  readonly #cast: (ability: string, keep: boolean) => void;
  readonly #buttons: HTMLButtonElement[] = [];
  #slots: Slot[] = [];
  /** The slot that has the pointer or the focus. */
  #explained = -1;

  constructor(cast: (ability: string, keep: boolean) => void) {
    this.#cast = cast;
  }

  press(at: number, keep: boolean): void {
    if (this.#slots[at]) this.#cast(this.#slots[at].ability, keep);
  }

  /** The buttons stay, so that they keep the focus and a click that has begun. */
  show(slots: Slot[]): void {
    this.#slots = slots;
    this.#buttons.splice(slots.length).forEach((button) => button.remove());
    slots.forEach(({ name, state, refusal, isCasting, share }, at) => {
      const button = (this.#buttons[at] ??= this.#bar.appendChild(this.#button(at)));
      button.className = `slot ${isCasting ? "casting" : refusal ? "unready" : ""}`;
      button.style.setProperty("--waiting", percent(share));
      const key = at < 9 ? [make("kbd", "", [String(at + 1)]), " "] : [];
      refill(button, [make("span", "", [...key, name]), make("small", "", [state || refusal || "ready"])]);
    });
    this.#explain(this.#explained);
  }

  #button(at: number): HTMLButtonElement {
    const button = tinted(make("button"), idColour(at));
    button.setAttribute("aria-describedby", "tooltip");
    button.onclick = ({ shiftKey }) => this.press(at, shiftKey);
    button.onpointerenter = button.onfocus = () => this.#explain(at);
    button.onpointerleave = button.onblur = () => this.#explain(-1);
    return button;
  }

  #explain(at: number): void {
    this.#explained = at;
    const slot = this.#slots[at];
    this.#tooltip.hidden = !slot;
    if (!slot) return;
    const parts = [["", slot.text], ["faint", slot.facts.join(" · ")], ["bad", slot.refusal]].filter(([, text]) => text);
    refill(this.#tooltip, [make("strong", "", [slot.name]), ...parts.map(([look, text]) => make("p", look, [text ?? ""]))]);
    const room = byId("hero", HTMLElement).clientWidth - this.#tooltip.offsetWidth;
    this.#tooltip.style.left = `${Math.max(Math.min(this.#buttons[at].offsetLeft, room), 0)}px`;
  }
}
