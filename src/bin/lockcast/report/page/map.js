// The match from above.

import { ALIVE, GONE, covers, positionAt, stateAt, teamAt, teamsOf, valueAt } from "./data.js";
import { byId, countWhile, legendKey, refill, teamColour, teamName } from "./shared/dom.js";
import { FLASH, Field } from "./shared/field.js";
/** @import { Controls, Match, Panel, Unit } from "./data.js" */
/** @import { Body } from "./shared/field.js" */

/** @implements {Panel} */
export class MapPanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    this.match = match;
    this.teams = teamsOf(match);
    this.summons = match.units.filter((unit) => unit.summoned);
    this.tick = match.first_tick;
    /** @type {Unit | undefined} */
    this.selected = undefined;
    /** @type {Field<Unit>} */
    this.field = new Field(() => this.show(this.tick), (unit) => controls.select(unit));
    const routes = match.units.flatMap((unit) => [unit.path, ...(unit.wall ?? [])]);
    const [xs, ys] = [0, 1].map((axis) => {
      const ofUnits = routes.flatMap((route) => route[axis].filter((_, at) => at % 2 === 1));
      return ofUnits.concat(match.walls.flatMap((wall) => [wall[axis], wall[axis + 2]]));
    });
    this.field.camera.frame(xs, ys, { mayTurn: true });
    byId("map-panel", HTMLElement).hidden = !match.units.some((unit) => unit.path[0].length > 0);
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    this.selected = unit;
  }

  /** @param {number} tick */
  show(tick) {
    this.tick = tick;
    /** @param {Unit[]} units */
    const living = (units) => units.filter((unit) => stateAt(unit, tick) === ALIVE);
    const keys = this.teams.map(([team, units]) => {
      const summons = living(this.summons).filter((unit) => teamAt(unit, tick) === team).length;
      const text = `${teamName(team)}: ${living(units).length} of ${units.length} alive`;
      return legendKey(summons ? `${text}, and ${summons} summoned` : text, teamColour(team));
    });
    refill(byId("teams", HTMLElement), keys);
    if (this.field.canvas.clientWidth === 0) return;
    const bodies = this.match.units.flatMap((unit) => this.body(unit) ?? []);
    const { selected, match } = this;
    this.field.draw({ bodies, selected, walls: match.walls, flashes: this.flashes(), flights: this.flights() });
  }

  /**
   * One that has despawned, or is hidden inside another, is shown only while it is selected.
   * @param {Unit} unit
   * @returns {Body<Unit> | undefined}
   */
  body(unit) {
    const { match, tick } = this;
    const state = stateAt(unit, tick);
    const isAbsent = state === GONE || valueAt(unit.hidden, Math.floor(tick)) === 1;
    const place = isAbsent && unit !== this.selected ? undefined : positionAt(unit.path, tick);
    if (!place) return undefined;
    const life = match.life === null ? undefined : unit.values[match.life];
    return {
      key: unit,
      name: unit.name,
      place,
      radius: unit.radius,
      team: teamAt(unit, tick),
      isAlive: state === ALIVE,
      isSummoned: unit.summoned,
      life: life && (valueAt(life, tick) ?? 0) / (valueAt(unit.full_life, tick) ?? life[1]),
      cast: match.abilities[unit.casts.find((span) => covers(span, tick))?.id ?? -1],
      wall: unit.wall?.flatMap((end) => positionAt(end, tick) ?? place),
    };
  }

  flashes() {
    const { tick, match: { log, units, tick_rate } } = this;
    const span = Math.max(FLASH * tick_rate, 1);
    const flashes = [];
    for (let line = countWhile(log.ticks.length, (at) => log.ticks[at] <= tick - span); log.ticks[line] <= tick; line++) {
      const [kind, entity, other] = [log.kinds[line], log.entities[line], log.others[line]];
      if (entity === null || other === null || (kind !== "damaged" && kind !== "healed")) continue;
      const [from, to] = [other, entity].map((index) => positionAt(units[index].path, tick));
      const [team, age] = [teamAt(units[other], tick), (tick - log.ticks[line]) / span];
      if (from && to) flashes.push({ from, to, team, isHeal: kind === "healed", age });
    }
    return flashes;
  }

  flights() {
    const { tick } = this;
    const flying = this.match.flights.filter(({ from, last }) => from <= tick && tick < last + 1);
    return flying.map(({ team, from, path }) => {
      const [tail, head] = [Math.max(tick - 1, from), tick].map((at) => positionAt(path, at) ?? []);
      return { tail, head, team };
    });
  }
}
