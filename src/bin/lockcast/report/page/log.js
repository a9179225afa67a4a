// The log, narrowed to the selected unit.

import { NUMBERS, byId } from "./shared/dom.js";
import { LogView } from "./shared/log-view.js";
/** @import { Controls, Match, Panel, Unit } from "./data.js" */

/** @implements {Panel} */
export class LogPanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    const { omitted } = match.log;
    this.match = match;
    /** @type {LogView<number>} */
    this.view = new LogView(byId("log-panel", HTMLElement), (tick) => controls.seek(tick));
    this.view.note = omitted ? `; ${NUMBERS.format(omitted)} later ones are left out, but no deaths` : "";
    this.view.open(match.log, match.tick_rate);
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    this.view.select(unit && this.match.units.indexOf(unit));
  }

  /** @param {number} tick */
  show(tick) {
    this.view.show(Math.floor(tick));
  }
}
