// Totals over the whole match, for everyone or for one unit.

import { firstTeam, grouped, sumOf, timesAlive } from "./data.js";
import { byId, legendKey, make, percent, teamColour, teamName } from "./shared/dom.js";
import { seconds } from "./time.js";
/** @import { Credited, Match, Panel, Totals, Unit } from "./data.js" */

/** Sums need no fourth place, but a small one must not read as 0. */
const SUMS = new Intl.NumberFormat("en", { maximumFractionDigits: 2, maximumSignificantDigits: 2, roundingPriority: "morePrecision" });

/** @implements {Panel} */
export class TablesPanel {
  /** @param {Match} match */
  constructor(match) {
    this.match = match;
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    const { units, damage, healing } = this.match;
    /** @param {Credited[]} all What a unit's summons did counts as its own. */
    const own = (all) =>
      all.filter(({ source }) => !unit || [source, units[source ?? -1]?.summoner].some((index) => units[index ?? -1] === unit));
    this.fillCredits("damage", own(damage), "Damage", { Hits: "count", Crits: "crits", Absorbed: "absorbed", Overkill: "wasted" });
    this.fillCredits("healing", own(healing), "Healing", { Heals: "count", Overheal: "wasted" });
    this.fillUptimes(unit ? [unit] : units);
  }

  /**
   * A row for each ability, and for each effect that came from none. Under an ability are the parts
   * of it that its effects and summons did.
   * @param {string} id
   * @param {Credited[]} credits
   * @param {string} title
   * @param {Record<string, keyof Totals>} columns
   */
  fillCredits(id, credits, title, columns) {
    const { abilities, effects, units } = this.match;
    const teams = teamsAmong(credits);
    /** @param {Credited[]} group */
    const total = (group) => sumOf(group, ({ amount }) => amount);
    /** @type {(all: Credited[], keyOf: (credit: Credited) => unknown) => Credited[][]} */
    const ranked = (all, keyOf) => [...grouped(all, keyOf).values()].sort((a, b) => total(b) - total(a));
    /** @param {Credited[]} group */
    const cells = (group) =>
      [
        total(group),
        ...teamColumns(teams).map((team) => total(ofTeam(group, team))),
        ...Object.values(columns).map((column) => sumOf(group, (credit) => credit[column])),
      ].map((sum) => make("td", "", [SUMS.format(sum)]));
    /** @param {Credited} credit */
    const partName = ({ ability, effect, source }) =>
      [ability !== null && effects[effect ?? -1], units[source ?? -1]?.summoned && "by summons"].filter(Boolean).join(", ");

    const groups = ranked(credits, ({ ability, effect }) => ability ?? `effect ${effect}`);
    const rows = groups.flatMap((group) => {
      const name = abilities[group[0].ability ?? -1] ?? effects[group[0].effect ?? -1] ?? "(no ability or effect)";
      const shares = teams.map((team) => ({ team, share: total(ofTeam(group, team)) / (total(groups[0]) || 1) }));
      const parts = ranked(group, partName).filter(([first]) => partName(first));
      const below = parts.map((part) => make("tr", "part", [make("td", "", [`of which ${partName(part[0])}`]), ...cells(part)]));
      return [make("tr", "", [barCell(name, shares), ...cells(group)]), ...below];
    });
    const table = fillTable(id, ["Ability or effect", title, ...teamColumns(teams).map(teamKey), ...Object.keys(columns)], rows);
    if (groups.length > 1) table.append(make("tfoot", "", [make("tr", "", [make("td", "", ["Total"]), ...cells(credits)])]));
  }

  /** @param {Unit[]} units */
  fillUptimes(units) {
    const { match } = this;
    /** @param {{from: number, to?: number}} span */
    const length = ({ from, to = match.last_tick }) => to - from;
    const holdings = units.flatMap((unit) => {
      const lived = sumOf(timesAlive(match, unit, true), length);
      const byEffect = [...grouped(unit.effects, ({ id }) => id)];
      return byEffect.map(([id, spans]) => ({ id, team: firstTeam(unit), lived, held: sumOf(spans, length) }));
    });
    const teams = teamsAmong(holdings);
    /** @param {typeof holdings} group */
    const held = (group) => sumOf(group, (holding) => holding.held);
    const uptimes = [...grouped(holdings, ({ id }) => id)].map(([id, group]) => {
      const lived = sumOf(group, (holding) => holding.lived);
      return { id, group, lived, share: held(group) / (lived || 1) };
    });
    // What is always on says least, so it comes last.
    uptimes.sort((a, b) => Number(a.share === 1) - Number(b.share === 1) || b.share - a.share);
    const rows = uptimes.map(({ id, group, lived, share }) => {
      const shares = teams.map((team) => ({ team, share: held(ofTeam(group, team)) / (lived || 1) }));
      const times = [held(group), ...teamColumns(teams).map((team) => held(ofTeam(group, team))), lived];
      const texts = [...times.map((ticks) => seconds(match, ticks)), `${(100 * share).toFixed(1)}%`, String(group.length)];
      return make("tr", "", [barCell(match.effects[id], shares), ...texts.map((text) => make("td", "", [text]))]);
    });
    fillTable("uptimes", ["Effect", "Active", ...teamColumns(teams).map(teamKey), "Lived", "Uptime", "Carriers"], rows);
  }
}

/** @type {(items: {team: number}[]) => number[]} */
const teamsAmong = (items) => [...new Set(items.map(({ team }) => team))].sort((a, b) => a - b);

/** @type {<Item extends {team: number}>(items: Item[], team: number) => Item[]} */
const ofTeam = (items, team) => items.filter((item) => item.team === team);

/**
 * A lone team's column would repeat the total.
 * @type {(teams: number[]) => number[]}
 */
const teamColumns = (teams) => (teams.length > 1 ? teams : []);

/** @type {(team: number) => HTMLElement} */
const teamKey = (team) => legendKey(teamName(team), teamColour(team));

/**
 * A name on a bar, which has a stretch for each team.
 * @param {string} name
 * @param {{team: number, share: number}[]} shares
 */
function barCell(name, shares) {
  let end = 0;
  const stops = shares.map(({ team, share }) => `color-mix(in srgb, ${teamColour(team)} 35%, transparent) 0 ${percent((end += share))}`);
  const cell = make("td", "bar", [name]);
  cell.style.background = `linear-gradient(90deg, ${stops.join(", ")}, transparent 0)`;
  return cell;
}

/**
 * @param {string} id
 * @param {(Node | string)[]} headings
 * @param {HTMLElement[]} rows
 */
export function fillTable(id, headings, rows) {
  const head = make("tr", "", (rows.length ? headings : ["None"]).map((heading) => make("th", "", [heading])));
  const table = byId(id, HTMLTableElement);
  table.replaceChildren(make("thead", "", [head]), make("tbody", "", rows));
  return table;
}
