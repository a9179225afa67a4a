// The time and the selected unit, which every panel follows.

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
    /** @type {Panel[]} */
    this.panels = [MapPanel, GraphsPanel, TimelinePanel, TablesPanel, LogPanel].map((Kind) => new Kind(match, this));

    Object.assign(this.slider, { min: match.first_tick, max: match.last_tick });
    match.units.forEach((unit) => this.choice.append(new Option(unit.name)));
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.choice.onchange = () => this.select(match.units[this.choice.selectedIndex - 1]);
    this.button.onclick = () => this.toggle();
    document.onkeydown = (event) => {
      if (event.key !== " " || (event.target !== document.body && event.target !== this.slider)) return;
      event.preventDefault();
      this.toggle();
    };
  }

  /** @param {number} tick */
  seek(tick) {
    this.tick = Math.min(Math.max(tick, this.match.first_tick), this.match.last_tick);
    const whole = Math.floor(this.tick);
    this.slider.valueAsNumber = whole;
    byId("clock", HTMLElement).textContent = `${seconds(this.match, whole)}, tick ${whole}`;
    this.panels.forEach((panel) => panel.show?.(this.tick));
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    this.choice.selectedIndex = unit ? this.match.units.indexOf(unit) + 1 : 0;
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
  new Playback(match).select(undefined);
  const facts = [
    seconds(match, match.last_tick - match.first_tick),
    `${NUMBERS.format(match.units.length)} units`,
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
