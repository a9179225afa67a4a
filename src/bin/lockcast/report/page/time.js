// Times, as words and as places along the match.

import { NUMBERS, duration, roundStep } from "./shared/dom.js";
/** @import { Controls, Match } from "./data.js" */

/** @type {(match: Match, tick: number) => string} */
export const seconds = (match, tick) => duration(tick, match.tick_rate);

/**
 * How far through the match a tick is, from 0 to 1.
 * @type {(match: Match, tick: number) => number}
 */
export const progress = (match, tick) => (tick - match.first_tick) / (match.last_tick - match.first_tick || 1);

/**
 * Makes a click on an element that spans the match go to that time.
 * @param {HTMLElement} element
 * @param {Match} match
 * @param {Controls} controls
 */
export function seekOnClick(element, match, controls) {
  element.addEventListener("click", (event) => {
    const { left, width } = element.getBoundingClientRect();
    const share = (event.clientX - left) / width;
    controls.seek(Math.round(match.first_tick + share * (match.last_tick - match.first_tick)));
  });
}

/**
 * Round times to mark on an axis.
 * @param {Match} match
 * @returns {{share: number, label: string}[]}
 */
export function timeMarks(match) {
  const [first, last] = [match.first_tick, match.last_tick].map((tick) => tick / match.tick_rate);
  const step = roundStep(Math.max((last - first) / 8, 0.1));
  const marks = [];
  for (let count = Math.ceil(first / step); count * step < last; count++) {
    const share = progress(match, count * step * match.tick_rate);
    if (share < 0.95) marks.push({ share, label: `${NUMBERS.format(count * step)}s` });
  }
  return marks;
}
