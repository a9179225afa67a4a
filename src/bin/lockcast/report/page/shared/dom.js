// Elements, colours and formats. Every name reaches the page through `textContent` or a canvas.

export const FAINT = "#929db2";
export const GRID = "#222938";
export const ACCENT = "#f2c14e";
export const HEALED = "#8fe3a9";
const TEAM_HUES = [212, 8, 140, 280, 45, 180, 325, 90];
/** The world's numbers are settled to four places, so this hides nothing. */
export const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 4 });
export const SHORT_NUMBERS = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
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
export function make(tag, className = "", children = []) {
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
export function tinted(element, colour) {
  element.style.setProperty("--colour", colour);
  return element;
}

/** @type {(text: string, colour: string) => HTMLElement} */
export const legendKey = (text, colour) => tinted(make("span", "key", [text]), colour);

/**
 * A team's colour. `shade`, from -1 to 1, tells its members apart.
 * @param {number} team
 */
export function teamColour(team, shade = 0) {
  if (team === 0) return `hsl(220 8% ${64 + 10 * shade}%)`;
  // Each round of the hues is turned from the last, and is paler or darker.
  const round = Math.floor((team - 1) / TEAM_HUES.length);
  const hue = TEAM_HUES[(team - 1) % TEAM_HUES.length] + 31 * round + 30 * shade;
  return `hsl(${hue} 85% ${[64, 85, 42][round % 3] + 10 * shade}%)`;
}

/** @type {(team: number) => string} */
export const teamName = (team) => (team === 0 ? "Neutral" : `Team ${team}`);

/**
 * Steps of the golden angle keep neighbouring ids apart.
 * @type {(id: number) => string}
 */
export const idColour = (id) => `hsl(${(id * 137.5 + 30) % 360} 65% ${id % 2 ? 60 : 72}%)`;

/** @type {(share: number) => string} */
export const percent = (share) => `${100 * share}%`;

/**
 * The least of 1, 2, 5, 10, 20 and so on that is at least `rough`.
 * @param {number} rough
 */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((step) => step * power >= rough) ?? 10);
}

/**
 * Clears a canvas, and readies it for drawing in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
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
export function edgedText(pen, text, [x, y], colour) {
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#12161e", lineWidth: 3, lineJoin: "round" });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 * @param {string} colour
 */
export function strokeLine(pen, points, colour, width = 1) {
  pen.beginPath();
  // A point with no level leaves a gap.
  points.forEach(([x, y], at) => pen[at > 0 && isNaN(points[at - 1][1]) ? "moveTo" : "lineTo"](x, y));
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * How many of the first `length` indexes pass a test that, once it fails, keeps failing.
 * @param {number} length
 * @param {(index: number) => boolean} passes
 */
export function countWhile(length, passes) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(ticks: number, tickRate: number) => string} */
export const duration = (ticks, tickRate) => `${(ticks / tickRate).toFixed(2)}s`;

/**
 * An effect with its stacks, and a few words on its time.
 * @param {{name: string, stacks: number, colour: string, note: string}} effect
 */
export function effectChip({ name, stacks, colour, note }) {
  const chip = make("span", "chip key", [stacks > 1 ? `${name} ×${stacks}` : name]);
  if (note) chip.append(" ", make("small", "", [note]));
  return tinted(chip, colour);
}

/**
 * Replaces an element's children only if they differ, so that what is unchanged keeps its focus,
 * its selection and a click that has begun.
 * @param {Element} element
 * @param {Node[]} children
 */
export function refill(element, children) {
  const old = [...element.childNodes];
  children.forEach((child, at) => {
    if (!old[at]) element.append(child);
    else if (!old[at].isEqualNode(child)) old[at].replaceWith(child);
  });
  old.slice(children.length).forEach((child) => child.remove());
}
