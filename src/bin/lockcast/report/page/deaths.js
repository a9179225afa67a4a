// Who died, when and by whose hand: in a table, and as marks under the slider.

import { grouped, teamAt } from "./data.js";
import { NUMBERS, byId, legendKey, make, percent, teamColour, teamName, tinted } from "./shared/dom.js";
import { fillTable } from "./tables.js";
import { progress, seconds } from "./time.js";
/** @import { Controls, Match, Panel, Unit } from "./data.js" */

/** @typedef {{tick: number, unit: Unit, killer: Unit | undefined, text: string}} Death */

const MAX_DEATHS_LISTED = 200;
/** Deaths that are this close along the slider, and of one team, share a mark. */
const MARK_SPACING = 1 / 200;

/** @implements {Panel} */
export class DeathsPanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    const { log, units } = match;
    this.match = match;
    this.controls = controls;
    /** @type {Death[]} */
    this.deaths = log.kinds.flatMap((kind, line) => {
      const [unit, killer] = [log.entities[line], log.others[line]].map((index) => units[index ?? -1]);
      return kind === "died" && unit ? [{ tick: log.ticks[line], unit, killer, text: log.texts[line] }] : [];
    });
  }

  /** @param {Unit | undefined} chosen */
  select(chosen) {
    const deaths = this.deaths.filter(({ unit, killer }) => !chosen || unit === chosen || killer === chosen);
    const counts = [...grouped(deaths, ({ unit, tick }) => teamAt(unit, tick))].sort(([a], [b]) => a - b).map(([team, lost]) => {
      const summons = lost.filter(({ unit }) => unit.summoned).length;
      const text = `${teamName(team)} lost ${NUMBERS.format(lost.length - summons)}`;
      return legendKey(summons ? `${text}, and ${NUMBERS.format(summons)} summoned` : text, teamColour(team));
    });
    const note = deaths.length > MAX_DEATHS_LISTED ? [`the first ${MAX_DEATHS_LISTED} are listed, and the log has all`] : [];
    byId("death-counts", HTMLElement).replaceChildren(...counts, ...note);
    fillTable("deaths", ["Time", "Unit", "Killed by"], deaths.slice(0, MAX_DEATHS_LISTED).map((death) => this.row(death)));
    const near = grouped(deaths, ({ unit, tick }) => `${teamAt(unit, tick)} ${Math.round(progress(this.match, tick) / MARK_SPACING)}`);
    byId("marks", HTMLElement).replaceChildren(...[...near.values()].map((group) => this.mark(group)));
  }

  /** @param {Death} death */
  row({ tick, unit, killer }) {
    const time = make("button", "link", [seconds(this.match, tick)]);
    time.onclick = () => this.controls.seek(tick);
    const names = [unit, killer].map((party) => (party ? legendKey(party.name, teamColour(teamAt(party, tick))) : "–"));
    return make("tr", "", [time, ...names].map((content) => make("td", "", [content])));
  }

  /** @param {Death[]} group */
  mark([{ tick, unit, text }, ...rest]) {
    const mark = tinted(make("span", "", ["▲"]), teamColour(teamAt(unit, tick)));
    mark.style.left = percent(progress(this.match, tick));
    mark.title = `${seconds(this.match, tick)}: ${text}${rest.length ? `, and ${rest.length} more` : ""}`;
    mark.onclick = () => this.controls.seek(tick);
    return mark;
  }
}
