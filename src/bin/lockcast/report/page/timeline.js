// Casts and effects over time: a row for each unit, or for each ability and effect of one.

const UNITS_ON_A_PAGE = 10;

/** @implements {Panel} */
class TimelinePanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    this.match = match;
    this.controls = controls;
    this.units = [...match.units].sort((a, b) => Number(a.summoned) - Number(b.summoned));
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
    byId("page", HTMLElement).textContent = unit ? unit.name : `${range}; thin bars are effects; choose a name for detail`;
    this.buttons.forEach((button) => (button.hidden = Boolean(unit) || this.pages === 1));
    const cast = unit ? [] : [...new Set(shown.flatMap(({ casts }) => casts.map(({ id }) => id)))];
    const keys = cast.sort((a, b) => a - b).map((id) => legendKey(this.match.abilities[id], idColour(id)));
    byId("timeline-legend", HTMLElement).replaceChildren(...keys);
  }

  /**
   * Its casts, and under them its effects, packed into lanes. Those that it always had are left out.
   * @param {Unit} unit
   */
  overviewRow(unit) {
    /** @type {number[]} */
    const freeFrom = [];
    const [life] = timesAlive(this.match, unit, true);
    const passing = unit.effects.filter(({ from, to }) => from > life?.from || (to ?? Infinity) < life?.to);
    const effects = passing.map((span) => {
      const lane = [...freeFrom, 0].findIndex((free) => free <= span.from);
      freeFrom[lane] = span.to ?? Infinity;
      return this.bar(span, this.match.effects, 16 + 5 * lane, "thin");
    });
    const casts = unit.casts.map((span) => this.bar(span, this.match.abilities, 0, ""));
    const label = tinted(make("button", "key", [unit.name]), teamColour(firstTeam(unit)));
    label.onclick = () => this.controls.select(unit);
    return this.row(unit, label, [...casts, ...effects], 16 + 5 * freeFrom.length);
  }

  /** @param {Unit} unit */
  detailRows(unit) {
    /** @type {(spans: Span[], names: string[], lead: string) => HTMLElement[]} */
    const rows = (spans, names, lead) =>
      [...grouped(spans, ({ id }) => id)].map(([id, group]) => {
        const bars = group.map((span) => this.bar(span, names, 1, ""));
        return this.row(unit, make("span", "", [lead + names[id]]), bars, 16);
      });
    return [...rows(unit.casts, this.match.abilities, "casts "), ...rows(unit.effects, this.match.effects, "has ")];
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
   * @param {string[]} names
   * @param {number} top
   * @param {string} look
   */
  bar({ id, from, to = this.match.last_tick, stacks, reason }, names, top, look) {
    const bar = tinted(this.placed(reason ? "cut" : look, from, to), idColour(id));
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
