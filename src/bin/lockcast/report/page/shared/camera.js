// Between places in a world and pixels on a canvas.

/** Pixels kept clear round what is framed, for labels. */
const MARGIN = 60;

export class Camera {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.isTurned = false;
    this.extent = [8, 8];
    this.home = [0, 0];
    this.centre = [0, 0];
    this.zoom = this.scale = this.width = this.height = 1;
  }

  /**
   * Puts all these coordinates in sight.
   * @param {number[]} xs
   * @param {number[]} ys
   * @param {{least?: number, mayTurn?: boolean}} options The narrowest view, and whether a field
   *   that is far taller than wide is turned a quarter, to fill the panel.
   */
  frame(xs, ys, { least = 8, mayTurn = false } = {}) {
    const ends = [xs, ys].map((all) => [Math.min, Math.max].map((pick) => all.reduce((a, b) => pick(a, b), all[0] ?? 0)));
    const extent = ends.map(([low, high]) => Math.max(high - low, least));
    this.isTurned = mayTurn && extent[1] > 2 * extent[0];
    this.extent = this.turned(extent).map(Math.abs);
    this.home = this.turned(ends.map(([low, high]) => (low + high) / 2));
    this.centre = [...this.home];
    this.zoom = 1;
  }

  measure() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const fits = [this.width, this.height].map((side, axis) => Math.max(side - MARGIN, 1) / this.extent[axis]);
    this.scale = this.zoom * Math.min(...fits);
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = Math.min(Math.max(this.zoom * factor, 1 / 4), 4096);
    if (this.zoom < 1.01) this.centre = [...this.home];
  }

  /**
   * Moves as little as keeps a place in the middle `share` of the view.
   * @param {number[]} place
   * @param {number} share
   */
  keepInSight(place, share) {
    this.centre = this.turned(place).map((goal, axis) => {
      const slack = (share * [this.width, this.height][axis]) / (2 * this.scale);
      return Math.min(Math.max(this.centre[axis], goal - slack), goal + slack);
    });
  }

  /** @param {number[]} place */
  turned([x, y]) {
    return this.isTurned ? [y, -x] : [x, y];
  }

  /** @param {number[]} place */
  pixel(place) {
    const [x, y] = this.turned(place);
    const [across, up] = [(x - this.centre[0]) * this.scale, (y - this.centre[1]) * this.scale];
    return [this.width / 2 + across, this.height / 2 - up];
  }

  /**
   * @param {number[]} pixel
   * @returns {[number, number]}
   */
  place([across, down]) {
    const x = this.centre[0] + (across - this.width / 2) / this.scale;
    const y = this.centre[1] - (down - this.height / 2) / this.scale;
    return this.isTurned ? [-y, x] : [x, y];
  }
}
