import assert from "node:assert/strict";

import { LockcastError, Rules, Spawn, World, init } from "lockcast";

await init();

export const RULES = `
  game = { edition = 2, life = "Health", speed = "Speed" }
  attributes = { Health = { default = 100, max = 100 }, Mana.default = 50, Speed.default = 4 }
  effects.Chill = { duration = "2s", modifiers = { attribute = "Speed", multiply = 0.5 } }

  [abilities.Bolt]
  cost.Mana = 30
  cooldown = "1s"
  target = { kind = "entity", relation = "enemy", range = 9 }
  let.shown = "roll(18, 22)"
  on_release = [{ damage = 10.1 }, { apply = "Chill" }]
  meta = { name = "Frost Bolt", text = "Deals {shown}.", icon.size = 1.5 }`;

export function duel() {
  const world = new World(Rules.fromToml(RULES), 7);
  const mage = world.spawn(new Spawn().team(1).player(0).at([0, 0]).ability("Bolt"));
  const rat = world.spawn(new Spawn().team(2).at([5, 0]));
  return { world, mage, rat };
}

/** @type {(world: World, ticks: number) => void} */
export const steps = (world, ticks) => void Array.from({ length: ticks }, () => world.step());

/**
 * Gives the error, which must have this code.
 * @param {import("lockcast").ErrorCode} code
 * @param {() => unknown} action
 */
export function fails(code, action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof LockcastError)) throw error;
    assert.equal(error.code, code, error.message);
    return error;
  }
  assert.fail(`expected the error ${code}`);
}
