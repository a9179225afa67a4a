// The log. Only the lines in sight are elements, so its length does not matter.

/** The height of `.line`, in pixels. */
const LINE_HEIGHT = 20;

/** @implements {Panel} */
class LogPanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    this.match = match;
    this.controls = controls;
    this.tick = match.first_tick;
    /** The index of the selected unit, or -1. */
    this.party = -1;
    /** @type {number[]} The lines that pass the filters. */
    this.lines = [];
    /** @type {string[] | undefined} Made for the first search. */
    this.lowerCase = undefined;
    this.viewport = byId("log", HTMLElement);
    this.search = byId("filter", HTMLInputElement);
    this.kinds = new Set(match.log.kinds);
    byId("kinds", HTMLElement).append(...[...this.kinds].sort().map((kind) => this.checkbox(kind)));
    this.search.oninput = () => this.filter();
    this.viewport.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(this.viewport);
  }

  /** @param {string} kind */
  checkbox(kind) {
    const box = Object.assign(make("input"), { type: "checkbox", checked: true });
    box.onchange = () => {
      this.kinds[box.checked ? "add" : "delete"](kind);
      this.filter();
    };
    return make("label", "", [box, kind]);
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    this.party = unit ? this.match.units.indexOf(unit) : -1;
    this.filter();
  }

  filter() {
    const { texts, kinds, entities, others, omitted } = this.match.log;
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const searched = words.length ? (this.lowerCase ??= texts.map((text) => text.toLowerCase())) : texts;
    this.lines = [...texts.keys()].filter(
      (line) =>
        (this.party < 0 || entities[line] === this.party || others[line] === this.party) &&
        this.kinds.has(kinds[line]) &&
        words.every((word) => searched[line].includes(word)),
    );
    const count = `${NUMBERS.format(this.lines.length)} of ${NUMBERS.format(texts.length)} lines`;
    const note = omitted ? `; ${NUMBERS.format(omitted)} later ones are left out, but no deaths` : "";
    byId("log-count", HTMLElement).textContent = count + note;
    this.follow();
  }

  /** @param {number} tick */
  show(tick) {
    if (Math.floor(tick) === this.tick) return;
    this.tick = Math.floor(tick);
    this.follow();
  }

  /** Scrolls so that the present is three quarters of the way down. */
  follow() {
    const past = countWhile(this.lines.length, (at) => this.match.log.ticks[this.lines[at]] <= this.tick);
    byId("log-lines", HTMLElement).style.height = `${this.lines.length * LINE_HEIGHT}px`;
    this.viewport.scrollTop = LINE_HEIGHT * (past - Math.round((0.75 * this.viewport.clientHeight) / LINE_HEIGHT));
    this.draw();
  }

  draw() {
    const { ticks, kinds, texts } = this.match.log;
    const first = Math.min(Math.floor(this.viewport.scrollTop / LINE_HEIGHT), this.lines.length);
    const seen = this.lines.slice(first, first + Math.ceil(this.viewport.clientHeight / LINE_HEIGHT) + 1);
    const rows = seen.map((line) => {
      const look = `line ${kinds[line]} ${ticks[line] > this.tick ? "future" : ""}`;
      const row = make("div", look, [make("time", "", [seconds(this.match, ticks[line])]), texts[line]]);
      row.title = `tick ${ticks[line]}: ${texts[line]}`;
      row.onclick = () => this.controls.seek(ticks[line]);
      return row;
    });
    const list = byId("log-lines", HTMLElement);
    list.style.paddingTop = `${first * LINE_HEIGHT}px`;
    list.replaceChildren(...rows);
  }
}
