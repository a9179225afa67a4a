// All about the selected unit.

import type { Entity } from "lockcast";
import { NUMBERS, byId, effectChip, idColour, make, refill } from "shared/dom.js";

import type { Details, Frame } from "./protocol.js";

const MAX_CHOICES = 300;

export class Inspector {
  readonly #choice = byId("unit", HTMLSelectElement);
  #listed = "";

  constructor(select: (entity: Entity) => void) {
    this.#choice.onchange = () => select(BigInt(this.#choice.value));
  }

  show({ bodies, selected }: Frame): void {
    const listed = bodies.filter(({ key }, at) => at < MAX_CHOICES || key === selected?.entity);
    // Rebuilding the list on every tick would close it under the reader.
    const summary = listed.map(({ key, name }) => key + name).join();
    if (summary !== this.#listed) this.#choice.replaceChildren(...listed.map(({ key, name }) => new Option(name, String(key))));
    this.#listed = summary;
    if (this.#choice.value !== String(selected?.entity)) this.#choice.value = String(selected?.entity);
    byId("unit-facts", HTMLElement).textContent = selected?.facts.join(" · ") ?? "";
    refill(byId("details", HTMLElement), selected ? parts(selected) : [make("p", "faint", ["Click a unit on the map."])]);
  }
}

function parts({ effects, slots, attributes }: Details): HTMLElement[] {
  const part = (title: string, rows: HTMLElement[]) => (rows.length ? [make("h3", "", [title]), ...rows] : []);
  const fact = (name: string, value: string, note: string, look = "faint") =>
    make("div", "fact", [make("span", "", [name]), make("span", "", [value]), make("span", look, [note])]);
  const chips = effects.map((effect) => {
    const colour = idColour([...effect.name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0));
    return Object.assign(effectChip({ ...effect, colour }), { title: effect.text });
  });
  return [
    ...part("Effects", [make("div", chips.length ? "" : "faint", chips.length ? chips : ["none"])]),
    ...part("Abilities", slots.map(({ name, state, refusal }) => fact(name, state, refusal ?? "ready", refusal ? "warning" : "good"))),
    ...part("Attributes", attributes.map(({ name, value, working }) => fact(name, NUMBERS.format(value), working))),
  ];
}
