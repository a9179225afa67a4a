// Totals over the whole match, for everyone or for one unit.

/** @typedef {{name: string, colour: string, size: number, cells: (string | number)[]}} TableRow */

/** @implements {Panel} */
class TablesPanel {
  /** @param {Match} match */
  constructor(match) {
    this.match = match;
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    const { match } = this;
    /** @param {Credited[]} all */
    const own = (all) => all.filter(({ source }) => !unit || (source !== null && match.units[source] === unit));
    const damage = abilityRows(match, own(match.damage), ["amount", "count", "crits", "absorbed", "wasted"]);
    const healing = abilityRows(match, own(match.healing), ["amount", "count", "wasted"]);
    fillTable("damage", ["Ability", "Damage", "Hits", "Crits", "Absorbed", "Overkill"], damage.sort(bySize));
    fillTable("healing", ["Ability", "Healing", "Heals", "Overheal"], healing.sort(bySize));
    // What is always on says least, so it comes last.
    const uptimes = uptimeRows(match, unit ? [unit] : match.units);
    uptimes.sort((a, b) => Number(a.size === 1) - Number(b.size === 1) || bySize(a, b));
    fillTable("uptimes", ["Effect", "Uptime", "Carriers"], uptimes);
  }
}

/** @type {(a: TableRow, b: TableRow) => number} */
const bySize = (a, b) => b.size - a.size;

/**
 * A row for each team's use of each ability, and of each effect that came from none.
 * @param {Match} match
 * @param {Credited[]} credits
 * @param {(keyof Totals)[]} columns
 * @returns {TableRow[]}
 */
function abilityRows(match, credits, columns) {
  return [...grouped(credits, ({ team, ability, effect }) => `${team} ${ability ?? `of ${effect}`}`).values()].map((group) => {
    const [{ team, ability, effect }] = group;
    const cells = columns.map((column) => sumOf(group, (credit) => credit[column]));
    const name = match.abilities[ability ?? -1] ?? match.effects[effect ?? -1] ?? "(no ability)";
    return { name, colour: teamColour(team), size: cells[0], cells };
  });
}

/**
 * For each team and effect, the time that it was active out of the time that its carriers lived.
 * @param {Match} match
 * @param {Unit[]} units
 * @returns {TableRow[]}
 */
function uptimeRows(match, units) {
  /** @param {{from: number, to?: number}} span */
  const length = ({ from, to = match.last_tick }) => to - from;
  const holdings = units.flatMap((unit) => {
    const lived = sumOf(timesAlive(match, unit, true), length);
    const byEffect = [...grouped(unit.effects, ({ id }) => id)];
    return byEffect.map(([id, spans]) => ({ id, team: firstTeam(unit), lived, held: sumOf(spans, length) }));
  });
  return [...grouped(holdings, ({ team, id }) => `${team} ${id}`).values()].map((group) => {
    const [{ team, id }] = group;
    const size = sumOf(group, ({ held }) => held) / (sumOf(group, ({ lived }) => lived) || 1);
    const cells = [`${NUMBERS.format(100 * size)}%`, group.length];
    return { name: match.effects[id], colour: teamColour(team), size, cells };
  });
}

/**
 * @param {string} id
 * @param {string[]} headings
 * @param {TableRow[]} rows
 */
function fillTable(id, headings, rows) {
  const greatest = rows.reduce((most, { size }) => Math.max(most, size), 0);
  const body = rows.map(({ name, colour, size, cells }) => {
    const bar = tinted(make("td", "bar", [legendKey(name, colour)]), colour);
    bar.style.setProperty("--share", percent(size / (greatest || 1)));
    bar.title = name;
    const texts = cells.map((cell) => (typeof cell === "number" ? NUMBERS.format(cell) : cell));
    return make("tr", "", [bar, ...texts.map((text) => make("td", "", [text]))]);
  });
  const head = make("tr", "", (rows.length ? headings : ["None"]).map((heading) => make("th", "", [heading])));
  byId(id, HTMLTableElement).replaceChildren(make("thead", "", [head]), make("tbody", "", body));
}
