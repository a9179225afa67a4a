//! Costs, charges and previews.

use std::collections::HashMap;

use lockcast::{
    Command, Decision, Entity, Event, EventKind, Num, Reason, Reasons, Rules, Spawn, Subject, World,
};
use proptest::prelude::*;

use super::config;
use super::generate::{Case, Dice, Host, case, make_moves, order, play, seed, step};

/// What every generated ability but Levy costs in Coin, which nothing else touches.
const PRICE: i32 = 8;
/// No generated move uses this request number.
const PREVIEWED: u32 = 9999;

#[derive(Debug, Default)]
struct Ledger {
    started: i32,
    released: i32,
    interrupted: i32,
    payments: i32,
    refunds: i32,
    spent: Num,
}

impl Ledger {
    fn enter(&mut self, event: &Event, coin: Subject) {
        match event.kind {
            EventKind::Activated => self.started += 1,
            EventKind::Released => self.released += 1,
            EventKind::Interrupted => self.interrupted += 1,
            EventKind::Changed if event.name == Some(coin) => {
                let is_refund = event.amount > Num::ZERO;
                assert!(
                    event.amount == Num::from_int(-PRICE)
                        || (is_refund && event.amount <= PRICE.into())
                );
                *(if is_refund { &mut self.refunds } else { &mut self.payments }) += 1;
                self.spent = (self.spent - event.amount).settled();
            }
            _ => {}
        }
        assert!((self.released..=self.started).contains(&self.payments), "{self:?}");
        assert!(self.refunds <= self.interrupted.min(self.payments), "{self:?}");
    }
}

/// Checks a verdict against the tick that follows, on a copy.
fn assert_preview_holds(world: &World, command: Command) {
    let verdict = world.preview_with(command.clone(), &Host).expect("a verdict");
    let order = command.order().expect("an order").clone();
    let mut next = world.clone();
    next.submit(command).expect("an order");
    // A move that is taken may go on to engage, and a queued order's turn may come later in the tick.
    let has_sequel = match verdict.decision {
        Decision::Starts => order.ability().is_none() && order != order.clone().looped(),
        Decision::Waits => order == order.clone().queue(),
        _ => false,
    };
    let is_sequel =
        |it: &Event| has_sequel && (it.name.is_some() || verdict.decision == Decision::Waits);
    let own = |it: &Event| {
        it.request == Some(PREVIEWED) && it.entity == Some(order.unit()) && !is_sequel(it)
    };
    let answer = step(&mut next)
        .into_iter()
        .filter(own)
        .find(|event| matches!(event.kind, EventKind::Refused | EventKind::Activated));
    let expected = match verdict.decision {
        Decision::Refused => Some((EventKind::Refused, verdict.reasons, verdict.lacking)),
        Decision::Starts => order.ability().map(|_| (EventKind::Activated, Reasons::NONE, None)),
        _ => None,
    };
    let answer = answer.map(|event| (event.kind, event.reasons, event.lacking));
    // An order that waits can be dropped later on the same tick.
    let dropped = [Reason::Replaced, Reason::Dead, Reason::NoCaster, Reason::InvalidTarget]
        .map(Reasons::from);
    let waits = matches!(verdict.decision, Decision::Waits | Decision::Approaches);
    let answer = answer.filter(|answer| !(waits && dropped.contains(&answer.1)));
    assert_eq!(answer, expected, "{order:?} after tick {}", world.tick());
}

/// Previews an order before each tick, with `bystanders` added to the world for the purpose.
fn assert_previews_hold(case: &Case, mut world: World, bystanders: usize, mut dice: Dice) {
    let padded = |world: &World| {
        let mut padded = world.clone();
        (0..bystanders).for_each(|_| _ = padded.spawn_with(Spawn::new(), &Host).expect("room"));
        padded
    };
    for moves in &case.ticks {
        let order = order(&world, &mut dice).with_request(PREVIEWED);
        let player = world.player(order.unit()).unwrap_or(0);
        assert_preview_holds(&padded(&world), order.clone().sent_by(player));

        // A host's order is the last to be taken only while no player has sent one.
        let mut busy = world.clone();
        make_moves(&mut busy, moves);
        if !world.diff(&busy).iter().any(|row| row.what.starts_with("queued order of a player")) {
            assert_preview_holds(&padded(&busy), order.into());
        }
        play(&mut world, moves);
    }
}

/// The case's rules, with room for a large world and with no limit that bystanders would use up.
fn with_room(case: &Case) -> Rules {
    const LIMITS: &str = "limits = { steps = 3000, depth = 4, instances = 14, orders = 2 }";
    let text = case.text();
    let lines = text.lines().map(|line| if line.starts_with("limits") { LIMITS } else { line });
    Rules::from_toml(&lines.collect::<Vec<_>>().join("\n")).expect("rules")
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn a_cost_is_never_paid_twice_or_refunded_beyond_what_was_paid(case in case()) {
        let mut ledgers: HashMap<Entity, Ledger> = HashMap::new();
        case.watch(|world| {
            let coin = world.rules().attribute("Coin").expect("an attribute");
            let levy = world.rules().ability("Levy").ok();
for event in world.events().filter(|event| event.ability != levy) {
                if let Some(entity) = event.entity.filter(|&entity| world.exists(entity)) {
                    ledgers.entry(entity).or_default().enter(&event, coin.into());
                }
            }
            for entity in world.entities() {
                let spent = ledgers.get(&entity).map_or(Num::ZERO, |ledger| ledger.spent);
                assert!(spent >= Num::ZERO);
                assert_eq!(world.base(entity, coin), Some((Num::from_int(4000) - spent).settled()));
            }
        });
    }

    #[test]
    fn charges_stay_in_range_and_come_back_while_any_is_missing(case in case()) {
        case.watch(|world| {
            let Some(unit) = world.entities().nth(world.tick() as usize % 4) else { return };
            for status in world.action_bar_with(unit, &Host).expect("an action bar") {
                assert!(status.charges <= status.max_charges && status.max_charges >= 1);
                let timer = world.cooldown(unit, status.ability);
                assert_eq!(timer.is_some(), status.charges < status.max_charges, "{status:?}");
                assert!(timer.is_none_or(|timer| timer.left_ticks > 0));
            }
        });
    }

    #[test]
    fn a_preview_agrees_with_the_next_ticks_verdict(case in case(), seed in seed()) {
        assert_previews_hold(&case, case.world(), 0, Dice(seed));
    }

    #[test]
    fn a_preview_on_an_excerpt_agrees_with_the_next_ticks_verdict(case in case(), seed in seed()) {
        assert_previews_hold(&case, case.world_under(with_room(&case)), 130, Dice(seed));
    }
}
