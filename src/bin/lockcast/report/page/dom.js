// Elements, colours and formats. Every name reaches the page through `textContent` or a canvas.

/** @typedef {{seek(tick: number): void, select(unit: Unit | undefined): void}} Controls */
/** @typedef {{show?(tick: number): void, select(unit: Unit | undefined): void}} Panel */

const FAINT = "#929db2";
const GRID = "#222938";
const ACCENT = "#f2c14e";
const TEAM_HUES = [212, 8, 140, 280, 45, 180, 325, 90];
const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const SHORT_NUMBERS = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className = "", children = []) {
  const element = document.createElement(tag);
  element.className = className;
  children.forEach((child) => element.append(child));
  return element;
}

/**
 * @template {HTMLElement} Kind
 * @param {Kind} element
 * @param {string} colour
 */
function tinted(element, colour) {
  element.style.setProperty("--colour", colour);
  return element;
}

/** @type {(text: string, colour: string) => HTMLElement} */
const legendKey = (text, colour) => tinted(make("span", "key", [text]), colour);

/**
 * A team's colour. `shade`, from -1 to 1, tells its members apart.
 * @param {number} team
 */
function teamColour(team, shade = 0) {
  const hue = TEAM_HUES[(team + TEAM_HUES.length - 1) % TEAM_HUES.length] + 30 * shade;
  return `hsl(${hue} ${team === 0 ? 8 : 85}% ${64 + 10 * shade}%)`;
}

/** @type {(team: number) => string} */
const teamName = (team) => (team === 0 ? "Neutral" : `Team ${team}`);

/**
 * Steps of the golden angle keep neighbouring ids apart.
 * @type {(id: number) => string}
 */
const idColour = (id) => `hsl(${(id * 137.5 + 30) % 360} 65% ${id % 2 ? 60 : 72}%)`;

/** @type {(match: Match, tick: number) => string} */
const seconds = (match, tick) => `${(tick / match.tick_rate).toFixed(2)}s`;

/** @type {(share: number) => string} */
const percent = (share) => `${100 * share}%`;

/**
 * How far through the match a tick is, from 0 to 1.
 * @type {(match: Match, tick: number) => number}
 */
const progress = (match, tick) => (tick - match.first_tick) / (match.last_tick - match.first_tick || 1);

/**
 * Makes a click on an element that spans the match go to that time.
 * @param {HTMLElement} element
 * @param {Match} match
 * @param {Controls} controls
 */
function seekOnClick(element, match, controls) {
  element.addEventListener("click", (event) => {
    const { left, width } = element.getBoundingClientRect();
    const share = (event.clientX - left) / width;
    controls.seek(Math.round(match.first_tick + share * (match.last_tick - match.first_tick)));
  });
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is at least `rough`.
 * @param {number} rough
 */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((step) => step * power >= rough) ?? 10);
}

/**
 * Round times to mark on an axis.
 * @param {Match} match
 * @returns {{share: number, label: string}[]}
 */
function timeMarks(match) {
  const [first, last] = [match.first_tick, match.last_tick].map((tick) => tick / match.tick_rate);
  const step = roundStep(Math.max((last - first) / 8, 0.1));
  const marks = [];
  for (let count = Math.ceil(first / step); count * step < last; count++) {
    const share = progress(match, count * step * match.tick_rate);
    if (share < 0.95) marks.push({ share, label: `${NUMBERS.format(count * step)}s` });
  }
  return marks;
}

/**
 * Clears a canvas, and readies it for drawing in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function freshPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  return pen;
}

/**
 * Text with a dark edge, so that it can be read over lines.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number[]} point
 * @param {string} colour
 */
function edgedText(pen, text, [x, y], colour) {
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#12161e", lineWidth: 3, lineJoin: "round" });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 * @param {string} colour
 */
function strokeLine(pen, points, colour, width = 1) {
  pen.beginPath();
  // A point with no level leaves a gap.
  points.forEach(([x, y], at) => pen[at > 0 && isNaN(points[at - 1][1]) ? "moveTo" : "lineTo"](x, y));
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}
