// Attributes over time: a line for each unit, or in a crowd for each team.

import { ALIVE, firstTeam, stateAt, sumOf, teamsOf, valueAt } from "./data.js";
import { FAINT, GRID, NUMBERS, SHORT_NUMBERS, byId, edgedText, freshPen, legendKey, make } from "./shared/dom.js";
import { percent, roundStep, strokeLine, teamColour, teamName } from "./shared/dom.js";
import { progress, seekOnClick, timeMarks } from "./time.js";
/** @import { Controls, Match, Panel, Unit } from "./data.js" */

const MAX_CURVES = 12;
const MAX_SAMPLES = 600;

/** @typedef {{name: string, colour: string, units: Unit[]}} Curve */

/** @implements {Panel} */
export class GraphsPanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    this.match = match;
    this.graphs = busiestAttributes(match).map((attribute) => new Graph(match, controls, attribute));
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    const curves = unit ? [unitCurve(unit, 0)] : curvesOf(this.match);
    const isPartial = !unit && sumOf(curves, ({ units }) => units.length) < this.match.units.length;
    const note = isPartial ? [make("em", "", ["summons are left out: choose one to see it"])] : [];
    const keys = curves.map(({ name, colour }) => legendKey(name, colour));
    byId("graph-legend", HTMLElement).replaceChildren(...keys, ...note);
    this.graphs.forEach((graph) => graph.plot(curves));
  }

  /** @param {number} tick */
  show(tick) {
    this.graphs.forEach((graph) => graph.show(tick));
  }
}

/**
 * Life, then resources, then the rest, each by how often they change. Three at most.
 * @param {Match} match
 */
function busiestAttributes(match) {
  const changes = match.attributes.map((_, index) => sumOf(match.units, (unit) => unit.values[index].slice(2).length));
  /** @param {number} index */
  const standing = (index) => (index === match.life ? 2 : Number(match.resources.includes(index)));
  const ranked = [...changes.keys()].sort((a, b) => standing(b) - standing(a) || changes[b] - changes[a]);
  return ranked.filter((index, rank) => rank === 0 || changes[index] > 0).slice(0, 3);
}

/** @type {(unit: Unit, shade: number) => Curve} */
const unitCurve = (unit, shade) => ({ name: unit.name, colour: teamColour(firstTeam(unit), shade), units: [unit] });

/**
 * @param {Match} match
 * @returns {Curve[]}
 */
function curvesOf(match) {
  const teams = teamsOf(match);
  if (sumOf(teams, ([, units]) => units.length) > MAX_CURVES) {
    return teams.map(([team, units]) => ({ name: `${teamName(team)}, total`, colour: teamColour(team), units }));
  }
  return teams.flatMap(([, units]) =>
    units.map((unit, at) => unitCurve(unit, units.length > 1 ? (2 * at) / (units.length - 1) - 1 : 0)),
  );
}

/** One attribute, which the reader can swap for another. */
class Graph {
  /**
   * @param {Match} match
   * @param {Controls} controls
   * @param {number} attribute
   */
  constructor(match, controls, attribute) {
    this.match = match;
    this.tick = match.first_tick;
    const length = match.last_tick - match.first_tick;
    const steps = Math.min(length, MAX_SAMPLES);
    this.ticks = Array.from({ length: steps + 1 }, (_, at) => match.first_tick + Math.round((at * length) / (steps || 1)));
    /** @type {(Curve & {values: number[]})[]} */
    this.curves = [];
    this.choice = make("select", "", match.attributes.map((name) => new Option(name)));
    this.choice.ariaLabel = "Attribute";
    this.choice.selectedIndex = attribute;
    this.choice.onchange = () => this.plot(this.curves);
    this.readout = make("span", "legend");
    this.canvas = make("canvas");
    this.playhead = make("div", "playhead");
    seekOnClick(this.canvas, match, controls);
    byId("graphs", HTMLElement).append(
      make("div", "heading", [this.choice, this.readout]),
      make("div", "frame", [this.canvas, this.playhead]),
    );
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /**
   * The sum over the living. With none it is NaN, but for life, which is then 0.
   * @param {Unit[]} units
   * @param {number} tick
   */
  total(units, tick) {
    const attribute = this.choice.selectedIndex;
    const living = units.filter((unit) => stateAt(unit, tick) === ALIVE);
    if (living.length === 0 && attribute !== this.match.life) return NaN;
    return sumOf(living, (unit) => valueAt(unit.values[attribute], tick) ?? 0);
  }

  /** @param {Curve[]} curves */
  plot(curves) {
    this.curves = curves.map((curve) => ({ ...curve, values: this.ticks.map((tick) => this.total(curve.units, tick)) }));
    this.draw();
    this.show(this.tick);
  }

  /** @param {number} tick */
  show(tick) {
    this.tick = Math.floor(tick);
    this.playhead.style.left = percent(progress(this.match, tick));
    const values = this.curves.map(({ name, units, colour }) => {
      const total = this.total(units, this.tick);
      return Object.assign(legendKey(isNaN(total) ? "–" : NUMBERS.format(total), colour), { title: name });
    });
    this.readout.replaceChildren(...values);
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const pen = freshPen(this.canvas);
    const all = this.curves.flatMap(({ values }) => values.filter(Number.isFinite));
    const low = all.reduce((a, b) => Math.min(a, b), 0);
    const high = all.reduce((a, b) => Math.max(a, b), 0) || (low < 0 ? 0 : 1);
    /** @param {number} value */
    const level = (value) => 12 + ((high - value) / (high - low)) * (height - 28);
    pen.fillStyle = FAINT;
    pen.textAlign = "left";
    for (const { share, label } of timeMarks(this.match)) {
      strokeLine(pen, [[share * width, 0], [share * width, height]], GRID);
      pen.fillText(label, share * width + 3, height - 2);
    }
    const step = roundStep((high - low) / 4);
    const lowest = Math.ceil(low / step);
    const marks = Array.from({ length: Math.floor(high / step) - lowest + 1 }, (_, at) => (lowest + at) * step);
    marks.forEach((value) => strokeLine(pen, [[0, level(value)], [width, level(value)]], GRID));
    for (const { values, colour } of this.curves) {
      const points = values.map((value, at) => [progress(this.match, this.ticks[at]) * width, level(value)]);
      strokeLine(pen, points, colour, 1.5);
    }
    marks.forEach((value) => edgedText(pen, SHORT_NUMBERS.format(value), [2, level(value) - 2], FAINT));
  }
}
