// The match as the binary wrote it, and ways to look things up in it.

import { byId, countWhile, duration } from "./shared/dom.js";

/**
 * @typedef {object} Summary
 * @property {string} title
 * @property {string | null} result
 * @property {string} seed
 * @property {string} checksum
 * @property {number} tick_rate
 * @property {number} first_tick
 * @property {number} last_tick
 * @property {string[]} attributes
 * @property {string[]} abilities
 * @property {string[]} effects
 * @property {number | null} life An index into `attributes`.
 * @property {number[][]} walls
 */

/** @typedef {number[]} Series The corners of a line: tick, value, tick, value... */
/** @typedef {[Series, Series]} Route */
/** @typedef {{id: number, from: number, to?: number, stacks?: number, reason?: string}} Span */
/** @typedef {{team: number, from: number, last: number, path: Route}} Flight */

/**
 * @typedef {object} Unit
 * @property {string} name
 * @property {boolean} summoned
 * @property {number} [summoner] An index into the units.
 * @property {number} radius
 * @property {Series} team
 * @property {Series} state
 * @property {Series} hidden
 * @property {Route} path
 * @property {[Route, Route]} [wall] The ends of the wall that it is.
 * @property {Series[]} values One for each attribute.
 * @property {Series} full_life
 * @property {Span[]} casts
 * @property {Span[]} effects
 */

/**
 * @typedef {object} Lines The log, by column.
 * @property {number[]} ticks
 * @property {string[]} kinds
 * @property {(number | null)[]} entities Indexes into the units.
 * @property {(number | null)[]} others
 * @property {string[]} texts
 * @property {number} omitted
 */

/** @typedef {{amount: number, count: number, crits: number, absorbed: number, wasted: number}} Totals */
/** @typedef {Totals & {team: number, source: number | null, ability: number | null, effect: number | null}} Credited */
/** @typedef {{units: Unit[], flights: Flight[], log: Lines, resources: number[]}} Course */
/** @typedef {Summary & Course & {damage: Credited[], healing: Credited[]}} Match */

/** @typedef {{seek(tick: number): void, select(unit: Unit | undefined): void}} Controls */
/** @typedef {{show?(tick: number): void, select(unit: Unit | undefined): void}} Panel */

export const GONE = 0;
export const ALIVE = 1;

/** @returns {Promise<Match>} */
export async function loadMatch() {
  /** @type {Summary} */
  const summary = JSON.parse(byId("summary", HTMLScriptElement).text);
  const packed = atob(byId("details", HTMLScriptElement).text);
  const bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  /** @type {[Course, Credited[], Credited[]]} */
  const [course, damage, healing] = await new Response(stream).json();
  for (const unit of course.units) {
    [unit.team, unit.state, unit.hidden].forEach((series) => unpack(series, 1));
    [unit.full_life, ...unit.values].forEach((series) => unpack(series, 10000));
    unit.wall?.flat().forEach((series) => unpack(series, 100));
  }
  for (const { path } of [...course.units, ...course.flights]) {
    path.forEach((series) => unpack(series, 100));
  }
  tellApart(course.units, summary.tick_rate);
  return { ...summary, ...course, damage, healing };
}

/**
 * A summon is named by its index, which a later one may take. Such namesakes get their times.
 * @param {Unit[]} units
 * @param {number} tickRate
 */
function tellApart(units, tickRate) {
  const namesakes = [...grouped(units, ({ name }) => name).values()].filter((group) => group.length > 1);
  namesakes.flat().forEach((unit) => (unit.name += ` (${duration(unit.state[0], tickRate)})`));
}

/**
 * Turns steps in whole parts into ticks and values, in place.
 * @param {Series} series
 * @param {number} parts
 */
function unpack(series, parts) {
  for (let at = 0, tick = 0, value = 0; at < series.length; at += 2) {
    series[at] = tick += series[at];
    series[at + 1] = (value += series[at + 1]) / parts;
  }
}

/**
 * The value on a tick or between two, or `undefined` before the series starts.
 * @param {Series} series
 * @param {number} tick
 * @returns {number | undefined}
 */
export function valueAt(series, tick) {
  const next = 2 * countWhile(series.length / 2, (corner) => series[2 * corner] <= tick);
  if (next === 0) return undefined;
  const since = series[next - 2];
  const start = series[next - 1];
  if (next === series.length) return start;
  return start + ((series[next + 1] - start) * (tick - since)) / (series[next] - since);
}

/** @type {(route: Route, tick: number) => [number, number] | undefined} */
export const positionAt = (route, tick) => {
  const x = valueAt(route[0], tick);
  return x === undefined ? undefined : [x, valueAt(route[1], tick) ?? 0];
};

/** @type {(unit: Unit, tick: number) => number} */
export const stateAt = (unit, tick) => valueAt(unit.state, Math.floor(tick)) ?? GONE;

/** @type {(unit: Unit, tick: number) => number} */
export const teamAt = (unit, tick) => valueAt(unit.team, Math.floor(tick)) ?? firstTeam(unit);

/** @type {(unit: Unit) => number} */
export const firstTeam = (unit) => unit.team[1] ?? 0;

/** @type {(span: Span, tick: number) => boolean} */
export const covers = ({ from, to = Infinity }, tick) => from <= tick && tick < to;

/**
 * The times in which a unit was alive, or else those in which it was not.
 * @param {Match} match
 * @param {Unit} unit
 * @param {boolean} alive
 * @returns {{from: number, to: number}[]}
 */
export function timesAlive(match, unit, alive) {
  // A state can hold for a single tick with no corner of its own, but only just after one.
  const corners = unit.state.filter((_, at) => at % 2 === 0).flatMap((tick) => [tick, tick + 1]);
  const ticks = [match.first_tick, ...corners.filter((tick) => tick < match.last_tick)];
  const holds = ticks.map((tick) => (stateAt(unit, tick) === ALIVE) === alive);
  const edges = ticks.filter((_, at) => holds[at] !== (holds[at - 1] ?? false));
  return edges.flatMap((from, at) => (at % 2 ? [] : [{ from, to: edges[at + 1] ?? match.last_tick }]));
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 * @returns {Map<Key, Item[]>}
 */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** @type {<Item>(items: Item[], numberOf: (item: Item) => number) => number} */
export const sumOf = (items, numberOf) => items.reduce((sum, item) => sum + numberOf(item), 0);

/**
 * The units that are not summons, unless there are none, by the team that they started on.
 * @param {Match} match
 */
export function teamsOf(match) {
  const fighters = match.units.filter((unit) => !unit.summoned);
  return [...grouped(fighters.length ? fighters : match.units, firstTeam)].sort(([a], [b]) => a - b);
}
