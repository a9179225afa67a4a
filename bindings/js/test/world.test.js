import assert from "node:assert/strict";
import { test } from "node:test";

import { Action, CueFeed, Motion, Names, Order, Recorder, Replay, Rules, Scenario, Spawn, World } from "lockcast";

import { RULES, duel, fails, steps } from "./fixture.js";

test("an order is carried out, and told by events", () => {
  const { world, mage, rat } = duel();
  world.submit(Order.activate(mage, "Bolt").at(rat).withRequest(9).sentBy(0));
  world.step();
  assert.deepEqual(world.events(["damaged"]), [
    { kind: "damaged", entity: rat, other: mage, amount: 10.1, ability: "Bolt", request: 9 },
  ]);
  assert.equal(world.current(rat, "Health"), 89.9);
  assert.deepEqual(world.effects(rat), [
    { effect: "Chill", source: mage, ability: "Bolt", stacks: 1, timer: { leftTicks: 40, totalTicks: 40 }, active: true },
  ]);
  const { base, modifiers, current } = world.explain(rat, "Speed") ?? assert.fail();
  assert.deepEqual([base, modifiers[0].operation, modifiers[0].magnitude, current], [4, "multiply", 0.5, 2]);
  const [{ costs, cooldown, verdict }] = world.actionBar(mage);
  assert.deepEqual([costs, cooldown?.totalTicks, verdict.reasons], [[["Mana", 30]], 20, ["cooling_down", "insufficient"]]);
  steps(world, 20);
  assert.equal(world.preview(Order.activate(mage, "Bolt").at(rat)).message, "Not enough Mana");
  assert.equal(world.preview(Order.stop(rat).sentBy(0)).decision, "refused");
});

test("what the rules track can be read, and nothing else", () => {
  /** @type {(tracks: string) => unknown[]} */
  const readWith = (tracks) => {
    const world = new World(Rules.fromToml(RULES.replace("edition = 2", `edition = 2, tracks = [${tracks}]`)), 7);
    const mage = world.spawn(new Spawn().team(1).at([0, 0]).ability("Bolt"));
    world.submit(Order.activate(mage, "Bolt").at(world.spawn(new Spawn().team(2).at([5, 0]))));
    world.submit(Order.moveTo(mage, [0, 9]));
    steps(world, 5);
    return [world.age(mage), world.isMoving(mage), world.travelled(mage), world.lastReleased(mage)];
  };
  assert.deepEqual(readWith('"age", "moving", "travelled", "last_of"'), [5, true, 1, ["Bolt", 1]]);
  assert.deepEqual(readWith(""), [undefined, undefined, undefined, undefined]);
});

test("bulk reads and writes agree with single ones", () => {
  const { world, mage, rat } = duel();
  const ghost = world.spawn(new Spawn().attribute("Health", 7));
  assert.deepEqual(world.entities(), BigUint64Array.of(mage, rat, ghost));
  assert.deepEqual(world.positions(), Float64Array.of(0, 0, 5, 0, NaN, NaN));
  assert.deepEqual(world.currents("Health"), Float64Array.of(100, 100, 7));
  assert.deepEqual(world.bases("Health", [ghost, mage + 9n]), Float64Array.of(7, NaN));
  world.setPositions(world.entities().subarray(0, 2), Float64Array.of(1.5, 2, -3, 4));
  assert.deepEqual(world.position(rat), [-3, 4]);
});

test("tooltips and facts come from the rules", () => {
  const { world, mage, rat } = duel();
  const { title, text, numbers } = world.describe(mage, "Bolt", "next");
  assert.deepEqual([title, text, numbers.cooldown?.text], ["Frost Bolt", "Deals 18 to 22.", "1s"]);
  assert.deepEqual(world.rules.meta("abilities", "Bolt")?.icon, { size: 1.5 });
  const { target, relation, range } = world.rules.abilityFacts("Bolt");
  assert.deepEqual([target, relation, range, world.rules.effectFacts("Chill").duration], ["entity", "enemy", 9, 2]);
  world.submit(Action.apply("Chill").to(rat));
  world.step();
  assert.equal(world.describeEffects(rat)[0].numbers.remaining?.low, 2);
});

test("diagnostics point into the text as JavaScript counts it", () => {
  const text = "# 🔥 é\nattributes.Mana = {}\nabilities.A.cost.Manna = 1";
  const [{ location, suggestion, isWarning }] = fails("load", () => Rules.builder().toml("a.toml", text).build()).diagnostics;
  assert.deepEqual([location?.file, location?.line, suggestion, isWarning], ["a.toml", 3, "Mana", false]);
  assert.equal(text.slice(location?.start, location?.end), "Manna");
});

test("sheets, patches and overrides are handed over as text", () => {
  const base = 'attributes.Power = {}\n[sheets.all]\nfile = "all.csv"\nkey = "Name"\nunits.attributes.Power = "row.Power"';
  const builder = () => Rules.builder().toml("rules.toml", base);
  const rules = builder().sheet("all.csv", "Name,Power\nImp,3").patchToml("mod.toml", "units.Imp.radius = 2").set("game.tick_rate", "30").build();
  const world = new World(rules, 1);
  const imp = world.spawn(Spawn.unit("Imp"));
  assert.deepEqual([world.current(imp, "Power"), world.radius(imp), rules.tickRate], [3, 2, 30]);
  assert.equal(Rules.fromBytes(rules.toBytes()).fingerprint, rules.fingerprint);
  assert.match(fails("load", () => builder().build()).message, /all\.csv.*not handed over/);
});

test("checkpoints, snapshots and migration go back to the same world", () => {
  const { world, rat } = duel();
  const [checkpoint, bytes, carried] = [world.checkpoint(), world.snapshot(), world.snapshotWithRules()];
  world.submit(Action.compile(world.rules, { damage: "prey.Health / 4" }, { prey: rat }).to(rat));
  world.step();
  assert.equal(world.current(rat, "Health"), 75);
  assert.ok(world.diff(World.open(carried)).some(({ entity }) => entity === rat));
  world.restore(checkpoint);
  for (const same of [world, World.fromSnapshot(world.rules, bytes), World.open(carried)]) assert.equal(same.checksum(), checkpoint.checksum);
  const harsher = Rules.fromToml(RULES.replace("max = 100", "max = 60"));
  fails("other_rules", () => World.fromSnapshot(harsher, bytes));
  assert.equal(World.migrate(harsher, bytes).world.current(rat, "Health"), 60);
  fails("truncated", () => world.load(bytes.subarray(0, 30)));
  world.forgetCheckpoints();
  fails("unknown_checkpoint", () => world.restore(checkpoint));
});

const HOOKED = `${RULES}\n[abilities.Shoot]\non_release = { hook = "Loose", amount = "calc('Wind', 10)" }`;

/** @param {import("lockcast").Game} game */
function shoot(game) {
  const world = new World(Rules.fromToml(HOOKED), 1, game);
  const archer = world.spawn(new Spawn().ability("Shoot"));
  world.submit(Order.activate(archer, "Shoot"));
  return { world, archer };
}

test("hooks and calcs read the running world, and submit to the next tick", () => {
  /** @type {import("lockcast").View[]} */
  const kept = [];
  const { world, archer } = shoot({
    calcs: { Wind: ({ arguments: [force], situation }, view) => force + (view.current(situation.source ?? 0n, "Mana") ?? 0) / 100 },
    hook({ recipient = 0n, amount }, view, outbox) {
      kept.push(view);
      fails("busy", () => world.step());
      outbox.submit(Action.damage(amount).to(recipient));
    },
  });
  steps(world, 2);
  assert.equal(world.current(archer, "Health"), 89.5);
  fails("freed", () => kept[0].tick);
  fails("missing_calc", () => shoot({}));
});

test("a callback that fails is an error, and the world goes on", () => {
  const cause = new Error("no arrows");
  const { world } = shoot({ calcs: { Wind: () => 1 }, hook: () => { throw cause; } });
  assert.equal(fails("game", () => world.step()).cause, cause);
  world.step();
  assert.equal(world.tick, 2);
  assert.match(fails("bad_argument", () => shoot({ calcs: { Wind: () => NaN } }).world.step()).message, /^calc\(result\).*NaN/);
});

test("a replay verifies, seeks, and carries the game's own state", () => {
  const newGame = () => ({
    shots: 0,
    calcs: { Wind: () => 1 },
    hook() { this.shots++; },
    save() { return Uint8Array.of(this.shots); },
    /** @param {Uint8Array} saved */
    loadSaved(saved) { this.shots = saved[0]; },
  });
  const { world, archer } = shoot(newGame());
  world.step();
  const recorder = new Recorder(world);
  for (let tick = 0; tick < 3; tick++) {
    const order = Order.activate(archer, "Shoot");
    world.submit(order);
    world.step();
    recorder.ran(world, [order]);
  }
  const [replay, game] = [Replay.fromBytes(recorder.finish()), newGame()];
  const playback = replay.play(game);
  playback.runTo(replay.lastTick);
  assert.deepEqual([playback.world.checksum(), game.shots], [world.checksum(), 4]);
  playback.seek(2);
  assert.deepEqual([playback.world.tick, game.shots, replay.commands(2)?.[0].order?.unit], [2, 2, archer]);
  fails("desync", () => replay.play({ ...newGame(), hook() {} }).step());
});

test("a mispredicted cue is cancelled, and a walk is drawn between ticks", () => {
  const { world, mage } = duel();
  const [feed, motion, start] = [new CueFeed(), new Motion(), world.checkpoint()];
  const frame = () => {
    world.step();
    feed.record(world);
    feed.update(16);
    return feed.drain().map(({ step, ending, dispatch }) => [dispatch.name, step, ending]);
  };
  world.submit(Action.cue("Bang").to(mage));
  assert.deepEqual(frame(), [["Bang", "started", undefined]]);
  world.restore(start);
  motion.record(world);
  world.submit(Order.moveTo(mage, [0, 9]));
  assert.deepEqual(frame(), []);
  motion.record(world);
  motion.update(16, 0.5);
  assert.equal(motion.entities([mage])[1].toFixed(4), "0.1000");
  assert.deepEqual([...frame(), ...frame()], [["Bang", "ended", "cancelled"]]);
});

test("a scenario gives its script, its failures and its log", () => {
  const scenario = Scenario.fromFiles("a/duel.toml", {
    "rules/all.toml": RULES,
    "a/duel.toml": `[scenario]\nrules = "../rules"\nentities = { name = "rat" }
      script = [{ at = 1, damage = 5, to = "rat" }, { at = 1, expect = "rat.Health == 1" }]`,
  });
  const world = scenario.world();
  scenario.commands(1).forEach((command) => world.submit(command));
  world.step();
  assert.deepEqual(Names.of(scenario).log(world).map(([, sentence]) => sentence), ["rat takes 5 damage"]);
  assert.deepEqual(scenario.check(world).map(({ actual }) => actual), [["rat.Health = 95"]]);
  assert.deepEqual(scenario.outcome(world), { tick: 1, decided: false });
  fails("other_rules", () => scenario.check(new World(Rules.fromToml("attributes.A = {}"), 0)));
});
