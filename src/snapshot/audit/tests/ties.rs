//! Attachments, tracked reads, locks, payments and what instances remember.

use super::*;

const KNIGHT: u32 = 0;
const OGRE: u32 = 1;
const BARRACKS: u32 = 3;
const CART: u32 = 4;
const RIDER: u32 = 5;
const CARGO: u32 = 6;

fn assert_each_refused(cases: &[(&str, Damage)]) {
    let (world, _) = mechanics::world();
    assert_eq!(refusal_of(&world, |_| {}), "");
    assert_each_refused_in(&world, cases);
}

fn attach(state: &mut State, index: u32, host: u32) {
    let host = state.entity_at(host).unwrap();
    state.put(index, Attachment { host, x: Num::ZERO, y: Num::ZERO, hidden: false });
}

#[test]
fn impossible_attachments_are_refused_with_the_reason() {
    assert_each_refused(&[
        ("carries its own host", |state| attach(state, CART, RIDER)),
        ("carries its own host", |state| attach(state, KNIGHT, KNIGHT)),
        ("offset is too long", |state| state.update(CARGO, |it: &mut Attachment| it.x = Num::ONE)),
        ("offset is too long", |state| state.update(RIDER, |it: &mut Attachment| it.y = Num::MAX)),
        ("its host is dead", |state| {
            attach(state, KNIGHT, RIDER);
            state.update(RIDER, |it: &mut Identity| it.dead = true)
        }),
    ]);
}

#[test]
fn impossible_tracked_rows_are_refused_with_the_reason() {
    assert_each_refused(&[
        ("it is 0", |state| state.put(KNIGHT, SpawnTick { tick: 0 })),
        ("yet to run", |state| state.put(KNIGHT, SpawnTick { tick: 11 })),
        ("it is below 0", |state| state.put(KNIGHT, Travelled { distance: -Num::ONE })),
    ]);
    super::assert_each_refused(&[
        ("do not track it", |state| state.put(MAGE, SpawnTick { tick: 1 })),
        ("do not track it", |state| state.put(MAGE, Moving {})),
        ("do not track it", |state| state.put(MAGE, Travelled { distance: Num::ONE })),
    ]);
}

fn queued(state: &mut State, change: impl FnOnce(&mut QueuedOrder)) {
    state.update(BARRACKS, |it: &mut OrderQueue| change(&mut it.orders[0]));
}

#[test]
fn impossible_locks_and_payments_are_refused_with_the_reason() {
    assert_each_refused(&[
        ("no lock holds such an order", |state| {
            state.update(OGRE, |it: &mut LockedOrder| it.order.intent = Intent::Stop)
        }),
        ("paid for no cast", |state| queued(state, |it| it.intent = Intent::Stop)),
        ("a cost below 0", |state| {
            queued(state, |it| it.paid.as_mut().unwrap().costs[0].direct = -Num::ONE)
        }),
        ("as another payer", |state| {
            let barracks = state.entity_at(BARRACKS);
            state.update(BARRACKS, |it: &mut Cast| it.payer = barracks)
        }),
        ("never come due", |state| {
            let rally = state.rules().ability("Rally").unwrap().into();
            state.update((KNIGHT, rally), |it: &mut Cooldown| it.counts_left = 0)
        }),
    ]);
}

fn grudge(state: &mut State, change: impl FnOnce(&mut Instance)) {
    held_by(state, OGRE, "Grudge", change);
}

fn memory(state: &mut State, change: fn(&mut Memory)) {
    grudge(state, |it| change(it.extras.edit().memory.edit()));
}

#[test]
fn impossible_memories_are_refused_with_the_reason() {
    assert_each_refused(&[
        ("its vars are not", |state| memory(state, |it| it.vars.clear())),
        ("not settled", |state| memory(state, |it| it.vars[0].1 = Num::ratio(1, 3))),
        ("its uses are not", |state| memory(state, |it| it.uses.clear())),
        ("is another's", |state| memory(state, |it| it.serial += 1)),
        ("never given out", |state| memory(state, |it| it.id = u64::MAX)),
        ("a memory that its effect lacks", |state| {
            held_by(state, KNIGHT, "Ring", |it| it.extras.edit().memory.edit().id = 1)
        }),
    ]);
}
