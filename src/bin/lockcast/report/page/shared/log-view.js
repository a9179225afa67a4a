// A combat log. Only the lines in sight are elements, so its length does not matter.

import { NUMBERS, countWhile, duration, freshPen, make } from "./dom.js";

/** The measures of `.line`, in pixels: a row of text, its padding, and the room for its time. */
const [ROW_HEIGHT, LINE_PADDING, TIME_WIDTH] = [16, 4, 56];
const MAX_MEASURED = 5000;

/**
 * @template Party
 * @typedef {object} LogColumns
 * @property {number[]} ticks
 * @property {string[]} kinds
 * @property {(Party | null)[]} entities
 * @property {(Party | null)[]} others
 * @property {string[]} texts
 */

/** @template Party */
export class LogView {
  /**
   * @param {HTMLElement} panel It is filled.
   * @param {(tick: number) => void} seek Hears of the line that is chosen.
   */
  constructor(panel, seek) {
    this.seek = seek;
    /** @type {LogColumns<Party>} */
    this.log = { ticks: [], kinds: [], entities: [], others: [], texts: [] };
    this.tickRate = 1;
    this.tick = 0;
    /** Follows the count of lines. */
    this.note = "";
    /** @type {Party | undefined} */
    this.party = undefined;
    /** @type {Set<string>} With none, every kind is shown. */
    this.onlyKinds = new Set();
    /** @type {number[]} The lines that pass the filters. */
    this.lines = [];
    /** Where each of those starts, and last where they end. */
    this.tops = [0];
    /** How many lines of the log have been put to the filters. */
    this.filtered = 0;
    this.chosen = -1;
    this.isPointedAt = false;
    this.ruler = Object.assign(freshPen(make("canvas")), { font: "12px system-ui, sans-serif" });
    /** @type {Map<number, HTMLElement>} The lines in sight. */
    this.rows = new Map();

    this.count = Object.assign(make("span", "legend"), { id: "log-count" });
    this.search = Object.assign(make("input"), { id: "filter", type: "search", placeholder: "Filter by words" });
    this.search.ariaLabel = "Filter the log";
    this.kinds = Object.assign(make("div", "legend"), { id: "kinds", role: "group", ariaLabel: "Kinds of line" });
    this.list = Object.assign(make("div"), { id: "log-lines" });
    this.viewport = Object.assign(make("div", "", [this.list]), { id: "log", tabIndex: 0, role: "listbox", ariaLabel: "Log" });
    const heading = make("div", "heading", [make("h2", "", ["Log"]), this.count, this.search]);
    panel.append(heading, this.kinds, make("div", "frame", [this.viewport]));
    this.listen();
  }

  listen() {
    const { viewport } = this;
    this.search.oninput = () => this.filter();
    viewport.onscroll = () => this.draw();
    // The log holds still under a mouse, so that a line can be clicked while the match plays.
    viewport.onpointerenter = ({ pointerType }) => (this.isPointedAt = pointerType === "mouse");
    viewport.onpointerdown = () => (this.isPointedAt = true);
    viewport.onpointerleave = () => (this.isPointedAt = false);
    viewport.onkeydown = (event) => {
      const page = Math.max(this.rows.size - 2, 1);
      const move = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
      if (move === undefined || this.lines.length === 0) return;
      event.preventDefault();
      const isCurrent = this.log.ticks[this.chosen] === this.tick && this.lines.includes(this.chosen);
      const from = isCurrent ? this.lines.indexOf(this.chosen) : this.linesPast() - Number(move > 0);
      const at = Math.min(Math.max(from + move, 0), this.lines.length - 1);
      viewport.scrollTop = Math.min(Math.max(viewport.scrollTop, this.tops[at + 1] - viewport.clientHeight), this.tops[at]);
      this.choose(this.lines[at]);
    };
    new ResizeObserver(() => this.filter()).observe(viewport);
  }

  /**
   * @param {LogColumns<Party>} log Call `extend` after adding to it.
   * @param {number} tickRate
   */
  open(log, tickRate) {
    Object.assign(this, { log, tickRate, chosen: -1 });
    this.kinds.replaceChildren(this.kindButton(""));
    this.onlyKinds.forEach((kind) => log.kinds.includes(kind) || this.onlyKinds.delete(kind));
    this.filter();
  }

  /** @param {Party | undefined} party */
  select(party) {
    this.party = party;
    this.filter();
  }

  /** @param {number} tick */
  show(tick) {
    if (tick === this.tick) return;
    this.tick = tick;
    // The line that was just chosen stays where it is.
    if (this.isPointedAt || this.log.ticks[this.chosen] === tick) this.draw();
    else this.follow();
  }

  /** @param {string} kind Empty for all. */
  kindButton(kind) {
    const button = Object.assign(make("button", "", [kind || "all"]), { type: "button", value: kind });
    button.onclick = () => {
      if (!kind) this.onlyKinds.clear();
      else if (!this.onlyKinds.delete(kind)) this.onlyKinds.add(kind);
      this.filter();
    };
    return button;
  }

  filter() {
    Object.assign(this, { lines: [], tops: [0], filtered: 0 });
    this.rows.clear();
    this.list.replaceChildren();
    this.extend();
    this.follow();
  }

  /** Takes in the lines that were added to the log. */
  extend() {
    const { log, party, onlyKinds, lines, tops } = this;
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const rowsOf = this.rowCounter();
    for (let line = this.filtered; line < log.texts.length; line++) {
      if (party !== undefined && log.entities[line] !== party && log.others[line] !== party) continue;
      if (onlyKinds.size > 0 && !onlyKinds.has(log.kinds[line])) continue;
      const searched = words.length ? `${log.kinds[line]} ${log.texts[line]}`.toLowerCase() : "";
      if (!words.every((word) => searched.includes(word))) continue;
      tops.push(tops[lines.length] + LINE_PADDING + ROW_HEIGHT * rowsOf(log.texts[line]));
      lines.push(line);
    }
    this.listKinds(new Set(log.kinds.slice(this.filtered)));
    this.filtered = log.texts.length;
    this.list.style.height = `${tops[lines.length]}px`;
    this.count.textContent = `${NUMBERS.format(lines.length)} of ${NUMBERS.format(log.texts.length)} lines${this.note}`;
  }

  /**
   * How many rows a text wraps to. In a long log it errs on the high side, since measuring every
   * line would take too long.
   * @returns {(text: string) => number}
   */
  rowCounter() {
    const room = Math.max(this.viewport.clientWidth - TIME_WIDTH, 100);
    const sample = "red_warlock hits blue_mage with ShadowBolt for 240 Magic";
    const letterWidth = this.ruler.measureText(sample).width / sample.length;
    const isMeasured = this.log.texts.length < MAX_MEASURED;
    return (text) => {
      const width = isMeasured ? this.ruler.measureText(text).width : (text.length + 5) * letterWidth;
      // A word that does not fit leaves some of its row empty.
      return width < room ? 1 : Math.ceil(width / (room - 10 * letterWidth));
    };
  }

  /** @param {Set<string>} kinds Some may have buttons already. */
  listKinds(kinds) {
    for (const kind of kinds) {
      const next = [...this.kinds.querySelectorAll("button")].find(({ value }) => value >= kind);
      if (next?.value !== kind) this.kinds.insertBefore(this.kindButton(kind), next ?? null);
    }
    for (const button of this.kinds.querySelectorAll("button")) {
      button.ariaPressed = String(button.value ? this.onlyKinds.has(button.value) : this.onlyKinds.size === 0);
    }
  }

  /** @param {number} line */
  choose(line) {
    this.chosen = line;
    this.seek(this.log.ticks[line]);
    this.draw();
  }

  linesPast() {
    return countWhile(this.lines.length, (at) => this.log.ticks[this.lines[at]] <= this.tick);
  }

  /** Scrolls so that the present is three quarters of the way down. */
  follow() {
    this.viewport.scrollTop = this.tops[this.linesPast()] - 0.75 * this.viewport.clientHeight;
    this.draw();
  }

  /** A line keeps its element while it is in sight, or a click on it would be lost. */
  draw() {
    const { lines, tops, rows, viewport, log } = this;
    const first = countWhile(lines.length, (at) => tops[at + 1] <= viewport.scrollTop);
    const end = countWhile(lines.length, (at) => tops[at] < viewport.scrollTop + viewport.clientHeight);
    for (const [at, row] of rows) if ((at < first || at >= end) && rows.delete(at)) row.remove();
    viewport.removeAttribute("aria-activedescendant");
    for (let at = end - 1; at >= first; at--) {
      const row = rows.get(at) ?? this.list.insertBefore(this.row(at), rows.get(at + 1) ?? null);
      rows.set(at, row);
      row.classList.toggle("future", log.ticks[lines[at]] > this.tick);
      row.ariaSelected = String(lines[at] === this.chosen);
      if (lines[at] === this.chosen) viewport.setAttribute("aria-activedescendant", row.id);
    }
  }

  /** @param {number} at */
  row(at) {
    const [line, { ticks, kinds, texts }] = [this.lines[at], this.log];
    const row = make("div", `line ${kinds[line]}`, [make("time", "", [duration(ticks[line], this.tickRate)]), texts[line]]);
    Object.assign(row, { id: `line-${line}`, role: "option", title: `tick ${ticks[line]}: ${texts[line]}` });
    Object.assign(row.style, { top: `${this.tops[at]}px`, height: `${this.tops[at + 1] - this.tops[at]}px` });
    row.onclick = () => this.choose(line);
    return row;
  }
}
