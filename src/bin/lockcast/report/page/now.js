// How things stand on the current tick: each unit's life and effects, or all about one.

import { ALIVE, GONE, covers, stateAt, teamAt, valueAt } from "./data.js";
import { NUMBERS, byId, effectChip, make, refill, teamColour, teamName, tinted } from "./shared/dom.js";
import { seconds } from "./time.js";
import { effectColour } from "./timeline.js";
/** @import { Controls, Match, Panel, Unit } from "./data.js" */

const MAX_LISTED = 40;

/** @implements {Panel} */
export class NowPanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    this.match = match;
    this.tick = NaN;
    /** @type {Unit | undefined} */
    this.selected = undefined;
    this.note = make("p", "legend");
    this.rows = make("tbody");
    byId("now", HTMLElement).append(this.note, make("table", "", [this.rows]));
    this.rows.onclick = ({ target }) => target instanceof HTMLButtonElement && controls.select(match.units[Number(target.value)]);
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    this.selected = unit;
    this.tick = NaN;
    this.rows.replaceChildren();
  }

  /** @param {number} tick */
  show(tick) {
    if (Math.floor(tick) === this.tick) return;
    this.tick = Math.floor(tick);
    byId("now-title", HTMLElement).textContent = `${this.selected?.name ?? "Units"} at ${seconds(this.match, this.tick)}`;
    const { note, rows } = this.selected ? this.detail(this.selected) : this.overview();
    Object.assign(this.note, { textContent: note, hidden: !note });
    // Cell by cell, so that a name's button outlasts a change to its unit's life.
    while (this.rows.rows.length > rows.length) this.rows.deleteRow(-1);
    rows.forEach((cells, at) => refill(this.rows.rows[at] ?? this.rows.insertRow(), cells));
  }

  overview() {
    const { match, tick } = this;
    const present = match.units.filter((unit) => stateAt(unit, tick) !== GONE);
    const rows = present.slice(0, MAX_LISTED).map((unit) => {
      const name = tinted(make("button", "link key", [unit.name]), teamColour(teamAt(unit, tick)));
      name.value = String(match.units.indexOf(unit));
      if (stateAt(unit, tick) !== ALIVE) return [make("td", "dead", [name]), make("td", "dead", ["dead"]), make("td")];
      const life = match.life === null ? "" : this.value(unit, match.life);
      return [make("td", "", [name]), make("td", "", [life]), make("td", "chips", this.effects(unit))];
    });
    const note = `The first ${MAX_LISTED} of ${NUMBERS.format(present.length)}. Click any unit on the map to see it here.`;
    return { note: present.length > MAX_LISTED ? note : "", rows };
  }

  /** @param {Unit} unit */
  detail(unit) {
    const { match, tick } = this;
    const state = tick < unit.state[0] ? "not yet spawned" : ["despawned", "alive", "dead"][stateAt(unit, tick)];
    const summoner = match.units[unit.summoner ?? -1];
    const cast = unit.casts.find((span) => covers(span, tick));
    const facts = [teamName(teamAt(unit, tick)), state, summoner && `summoned by ${summoner.name}`];
    const effects = this.effects(unit);
    /** @type {(name: string, content: (Node | string)[]) => HTMLElement[]} */
    const row = (name, content) => [make("td", "", [name]), make("td", "chips", content)];
    const rows = [
      row("Effects", effects.length ? effects : ["none"]),
      row("Casting", [cast ? match.abilities[cast.id] : "nothing"]),
      ...match.attributes.map((name, attribute) => row(name, [this.value(unit, attribute)])),
    ];
    return { note: facts.filter(Boolean).join(" · "), rows };
  }

  /**
   * @param {Unit} unit
   * @param {number} attribute
   */
  value(unit, attribute) {
    const series = [unit.values[attribute], attribute === this.match.life ? unit.full_life : []];
    return series.flatMap((each) => valueAt(each, this.tick) ?? []).map(NUMBERS.format).join(" / ") || "–";
  }

  /** @param {Unit} unit */
  effects(unit) {
    const { match, tick } = this;
    return unit.effects.filter((span) => covers(span, tick)).map(({ id, stacks = 1, to }) => {
      // One that ends with its carrier was not due to.
      const note = to === undefined || to === match.last_tick || stateAt(unit, to) !== ALIVE ? "" : `until ${seconds(match, to)}`;
      return effectChip({ name: match.effects[id], stacks, colour: effectColour(match, id), note });
    });
  }
}
