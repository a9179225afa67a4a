// The time and the selected unit, which every panel follows.

import { loadMatch } from "./data.js";
import { DeathsPanel } from "./deaths.js";
import { GraphsPanel } from "./graphs.js";
import { LogPanel } from "./log.js";
import { MapPanel } from "./map.js";
import { NowPanel } from "./now.js";
import { NUMBERS, byId, make } from "./shared/dom.js";
import { TablesPanel } from "./tables.js";
import { seconds } from "./time.js";
import { TimelinePanel } from "./timeline.js";
/** @import { Controls, Match, Panel, Unit } from "./data.js" */

/** Browsers limit how often a page may rewrite its address. In milliseconds. */
const ADDRESS_INTERVAL = 350;

/** @implements {Controls} */
class Playback {
  /** @param {Match} match */
  constructor(match) {
    this.match = match;
    /** It has a fraction while playing. */
    this.tick = match.first_tick;
    /** @type {number | undefined} The animation frame that is awaited, while playing. */
    this.frame = undefined;
    this.button = byId("play", HTMLButtonElement);
    this.slider = byId("slider", HTMLInputElement);
    this.choice = byId("unit", HTMLSelectElement);
    /** @type {Unit | undefined} */
    this.unit = undefined;
    this.isAddressDue = false;
    const kinds = [MapPanel, NowPanel, GraphsPanel, TimelinePanel, TablesPanel, DeathsPanel, LogPanel];
    /** @type {Panel[]} */
    this.panels = kinds.map((Kind) => new Kind(match, this));

    Object.assign(this.slider, { min: match.first_tick, max: match.last_tick });
    const summons = Object.assign(make("optgroup"), { label: "Summons" });
    match.units.forEach((unit, at) => (unit.summoned ? summons : this.choice).append(new Option(unit.name, String(at))));
    if (summons.hasChildNodes()) this.choice.append(summons);
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.choice.onchange = () => this.select(match.units[parseInt(this.choice.value)]);
    this.button.onclick = () => this.toggle();
    document.onkeydown = (event) => {
      if (event.key !== " " || (event.target !== document.body && event.target !== this.slider)) return;
      event.preventDefault();
      this.toggle();
    };
    window.onpopstate = () => this.followAddress();
  }

  /** The address holds the tick and the unit, so that Back, a reload and a link all keep them. */
  address() {
    return `#tick=${Math.floor(this.tick)}${this.unit ? `&unit=${this.match.units.indexOf(this.unit)}` : ""}`;
  }

  followAddress() {
    const place = new URLSearchParams(location.hash.slice(1));
    this.tick = parseInt(place.get("tick") ?? "") || 0;
    this.narrowTo(this.match.units[parseInt(place.get("unit") ?? "")]);
  }

  /** At once, and again after the interval if the time has moved on. */
  saveAddress() {
    if (this.isAddressDue || location.hash === this.address()) return;
    history.replaceState(null, "", this.address());
    this.isAddressDue = true;
    setTimeout(() => {
      this.isAddressDue = false;
      this.saveAddress();
    }, ADDRESS_INTERVAL);
  }

  /** @param {number} tick */
  seek(tick) {
    this.tick = Math.min(Math.max(tick, this.match.first_tick), this.match.last_tick);
    const whole = Math.floor(this.tick);
    this.slider.valueAsNumber = whole;
    byId("clock", HTMLElement).textContent = `${seconds(this.match, whole)}, tick ${whole}`;
    this.panels.forEach((panel) => panel.show?.(this.tick));
    this.saveAddress();
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    if (unit === this.unit) return;
    history.replaceState(null, "", this.address());
    history.pushState(null, "");
    this.narrowTo(unit);
    history.replaceState(null, "", this.address());
  }

  /** @param {Unit | undefined} unit */
  narrowTo(unit) {
    this.unit = unit;
    this.choice.value = unit ? String(this.match.units.indexOf(unit)) : "";
    this.panels.forEach((panel) => panel.select(unit));
    this.seek(this.tick);
  }

  toggle() {
    if (this.frame !== undefined) return this.pause();
    if (this.tick === this.match.last_tick) this.seek(this.match.first_tick);
    this.button.textContent = "Pause";
    this.frame = requestAnimationFrame((now) => this.advance(now, now));
  }

  pause() {
    cancelAnimationFrame(this.frame ?? 0);
    this.frame = undefined;
    this.button.textContent = "Play";
    this.seek(Math.floor(this.tick));
  }

  /**
   * @param {number} before The time of the last frame, in milliseconds.
   * @param {number} now
   */
  advance(before, now) {
    const speed = Number(byId("speed", HTMLSelectElement).value);
    // A hidden tab gets no frames, and should not skip ahead when it is shown again.
    this.seek(this.tick + Math.min((now - before) / 1000, 0.25) * speed * this.match.tick_rate);
    if (this.tick === this.match.last_tick) this.pause();
    else this.frame = requestAnimationFrame((next) => this.advance(now, next));
  }
}

/** @param {Match} match */
function showMatch(match) {
  document.title = `${match.title}: match report`;
  byId("title", HTMLElement).textContent = match.title;
  byId("result", HTMLElement).textContent = match.result;
  new Playback(match).followAddress();
  const summons = match.units.filter((unit) => unit.summoned).length;
  const facts = [
    seconds(match, match.last_tick - match.first_tick),
    `${NUMBERS.format(match.units.length - summons)} units${summons ? ` and ${NUMBERS.format(summons)} summoned` : ""}`,
    `seed ${match.seed}`,
    `checksum ${match.checksum}`,
  ];
  byId("facts", HTMLElement).textContent = facts.join(" · ");
}

loadMatch()
  .then(showMatch)
  .catch((error) => {
    byId("facts", HTMLElement).textContent = `This report cannot be shown: ${error}`;
    throw error;
  });
