// Casts and effects over time: a row for each unit, or for each ability and effect of one.

import { firstTeam, grouped, timesAlive } from "./data.js";
import { byId, idColour, legendKey, make, percent, teamColour, tinted } from "./shared/dom.js";
import { progress, seconds, seekOnClick, timeMarks } from "./time.js";
/** @import { Controls, Match, Panel, Span, Unit } from "./data.js" */

/** @typedef {{names: string[], colour(id: number): string}} Subjects The abilities, or the effects. */

const UNITS_ON_A_PAGE = 10;

/**
 * It follows on from the abilities' colours, so that no effect has one of those.
 * @type {(match: Match, id: number) => string}
 */
export const effectColour = (match, id) => idColour(match.abilities.length + id);

/** @implements {Panel} */
export class TimelinePanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    this.match = match;
    this.controls = controls;
    this.units = [...match.units].sort((a, b) => Number(a.summoned) - Number(b.summoned));
    /** @type {Subjects} */
    this.abilities = { names: match.abilities, colour: idColour };
    /** @type {Subjects} */
    this.effects = { names: match.effects, colour: (id) => effectColour(match, id) };
    this.page = 0;
    this.pages = Math.max(Math.ceil(this.units.length / UNITS_ON_A_PAGE), 1);
    this.playhead = make("div", "playhead");
    this.buttons = ["page-back", "page-on"].map((id) => byId(id, HTMLButtonElement));
    this.buttons.forEach((button, isForward) => {
      button.onclick = () => {
        this.page = (this.page + (isForward ? 1 : this.pages - 1)) % this.pages;
        this.select(undefined);
      };
    });
  }

  /** @param {number} tick */
  show(tick) {
    this.playhead.style.left = percent(progress(this.match, tick));
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    const first = this.page * UNITS_ON_A_PAGE;
    const shown = this.units.slice(first, first + UNITS_ON_A_PAGE);
    const rows = unit ? this.detailRows(unit) : shown.map((each) => this.overviewRow(each));
    const marks = timeMarks(this.match).map(({ share, label }) => {
      const mark = make("span", "", [label]);
      mark.style.left = percent(share);
      return mark;
    });
    const overlay = make("div", "overlay", [this.playhead]);
    byId("timeline", HTMLElement).replaceChildren(make("div", "axis", marks), make("div", "rows", [...rows, overlay]));

    const range = `units ${Math.min(first + 1, shown.length + first)} to ${first + shown.length} of ${this.units.length}`;
    byId("page", HTMLElement).textContent = unit ? unit.name : `${range}; choose a name for detail`;
    this.buttons.forEach((button) => (button.hidden = Boolean(unit) || this.pages === 1));
    const listed = unit ? [] : shown;
    byId("timeline-legend", HTMLElement).replaceChildren(
      ...this.legend("Casts", listed.flatMap(({ casts }) => casts), this.abilities),
      ...this.legend("Effects", listed.flatMap(({ effects }) => effects), this.effects),
    );
  }

  /**
   * @param {string} title
   * @param {Span[]} spans
   * @param {Subjects} subjects
   */
  legend(title, spans, { names, colour }) {
    const ids = [...new Set(spans.map(({ id }) => id))].sort((a, b) => a - b);
    const keys = ids.map((id) => legendKey(names[id], colour(id)));
    return ids.length ? [make("div", `legend ${title.toLowerCase()}`, [make("strong", "", [title]), ...keys])] : [];
  }

  /**
   * Its casts, and under them its effects, packed into lanes. With no casts, they take that room.
   * @param {Unit} unit
   */
  overviewRow(unit) {
    /** @type {number[]} */
    const freeFrom = [];
    const [top, pitch] = unit.casts.length ? [16, 5] : [0, 16];
    const effects = unit.effects.map((span) => {
      const lane = [...freeFrom, 0].findIndex((free) => free <= span.from);
      freeFrom[lane] = span.to ?? Infinity;
      return this.bar(span, this.effects, top + pitch * lane, top ? "thin" : "");
    });
    const casts = unit.casts.map((span) => this.bar(span, this.abilities, 0, ""));
    const label = tinted(make("button", "key", [unit.name]), teamColour(firstTeam(unit)));
    label.onclick = () => this.controls.select(unit);
    return this.row(unit, label, [...casts, ...effects], Math.max(top + pitch * freeFrom.length, 16));
  }

  /** @param {Unit} unit */
  detailRows(unit) {
    /** @type {(spans: Span[], subjects: Subjects, lead: string) => HTMLElement[]} */
    const rows = (spans, subjects, lead) =>
      [...grouped(spans, ({ id }) => id)].map(([id, group]) => {
        const bars = group.map((span) => this.bar(span, subjects, 1, ""));
        return this.row(unit, make("span", "", [lead + subjects.names[id]]), bars, 16);
      });
    return [...rows(unit.casts, this.abilities, "casts "), ...rows(unit.effects, this.effects, "has ")];
  }

  /**
   * @param {Unit} unit
   * @param {HTMLElement} label
   * @param {HTMLElement[]} bars
   * @param {number} height
   */
  row(unit, label, bars, height) {
    const absences = timesAlive(this.match, unit, false).map(({ from, to }) => this.placed("absent", from, to));
    const lane = make("div", "lane", [...absences, ...bars]);
    lane.style.height = `${height}px`;
    label.title = label.textContent ?? "";
    seekOnClick(lane, this.match, this.controls);
    return make("div", "row", [label, lane]);
  }

  /**
   * @param {Span} span
   * @param {Subjects} subjects
   * @param {number} top
   * @param {string} look
   */
  bar({ id, from, to = this.match.last_tick, stacks, reason }, { names, colour }, top, look) {
    const bar = tinted(this.placed(reason ? "cut" : look, from, to), colour(id));
    const name = stacks ? `${names[id]} ×${stacks}` : names[id];
    const ending = reason ? `, cut short: ${reason}` : "";
    bar.title = `${name}, ${seconds(this.match, from)} to ${seconds(this.match, to)}${ending}`;
    bar.style.top = `${top}px`;
    const isRoomy = progress(this.match, to) - progress(this.match, from) > 0.009 * name.length;
    if (isRoomy && !look && !reason) bar.textContent = name;
    return bar;
  }

  /**
   * @param {string} look
   * @param {number} from
   * @param {number} to
   */
  placed(look, from, to) {
    const span = make("div", `span ${look}`);
    span.style.left = percent(progress(this.match, from));
    span.style.width = `calc(${percent(progress(this.match, to) - progress(this.match, from))} - 1px)`;
    return span;
  }
}
