import assert from "node:assert/strict";
import { test } from "node:test";

import { Action, CueFeed, LockcastError, Motion, Names, Order, Recorder, Replay, Rules, Scenario, Session, Spawn, World } from "lockcast";

import { duel, fails, steps } from "./fixture.js";

test("an error has a code, and names the argument", () => {
  const { world, mage } = duel();
  const before = world.checksum();
  assert.match(fails("unknown_name", () => world.current(mage, "Helth")).message, /Health/);
  assert.match(fails("bad_argument", () => world.submit(Order.moveTo(mage, [NaN, 0]))).message, /moveTo\(point\).*NaN/);
  // @ts-expect-error An entity is a bigint.
  assert.match(fails("bad_argument", () => world.isAlive(1)).message, /expected an entity, but got 1$/);
  fails("bad_argument", () => world.spawn(new Spawn().team(65536)));
  fails("bad_argument", () => world.setPositions([mage], [1]));
  fails("out_of_bounds", () => world.setPosition(mage, [2e6, 0]));
  fails("no_such_entity", () => world.actionBar(mage + 9n));
  fails("not_a_replay", () => Replay.fromBytes(new Uint8Array(64).fill(7)));
  fails("invite", () => Session.join(world, "hello"));
  assert.equal(world.checksum(), before);
  world.free();
  fails("freed", () => world.step());
});

/**
 * Its methods and getters, and those that it inherits.
 * @type {(object: object) => string[]}
 */
const membersOf = (object) =>
  object === Object.prototype || object === Function.prototype ? [] : [...Object.getOwnPropertyNames(object), ...membersOf(Object.getPrototypeOf(object))];

const NOT_CALLED = ["constructor", "free", "held", "made", "with"];

test("no method can be made to trap, whatever it is given", () => {
  const { world, mage } = duel();
  const scenario = Scenario.fromToml('[scenario]\nentities = { name = "a" }');
  const replay = Replay.fromBytes(new Recorder(world).finish());
  const detached = new Uint8Array(8);
  structuredClone(detached, { transfer: [detached.buffer] });
  const values = [
    undefined, null, NaN, -1, 2 ** 53, 0, 3, 2e9, -1n, mage, "Health", "Bolt", "Chill", "\ud800", true, [], [1, 2], [2e9, -2e9], [mage],
    new Array(2 ** 31), detached, Symbol.iterator, {}, world, world.rules,
  ];
  const objects = [
    World, Rules, Scenario, Replay, Order, Action, Spawn, Order.stop(mage), Action.heal(1), new Spawn(), world, world.rules,
    scenario, replay, replay.play(), new Recorder(world), Names.of(scenario), new CueFeed(), new Motion(),
  ];
  let calls = 0;
  for (const object of objects) {
    for (const name of membersOf(object).filter((member) => !NOT_CALLED.includes(member))) {
      const method = Reflect.get(object, name);
      if (typeof method !== "function") continue;
      const lists = values.flatMap((first) => (method.length > 1 ? values : [first]).map((rest) => [first, rest, rest, rest]));
      for (const given of lists) {
        try {
          calls++;
          const result = Reflect.apply(method, object, given);
          if (result instanceof Order || result instanceof Action) world.submit(result);
          if (result instanceof Spawn) world.spawn(result);
        } catch (error) {
          if (!(error instanceof LockcastError)) throw new Error(`${name} threw`, { cause: error });
          assert.doesNotMatch(error.message, /does not apply here/, `${name} has no Rust side`);
        }
      }
    }
  }
  assert.ok(calls > 20_000, `${calls} calls`);
  steps(world, 5);
  assert.equal(World.fromSnapshot(world.rules, world.snapshot()).checksum(), world.checksum());
});
