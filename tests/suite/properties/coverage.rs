//! A property proves nothing about what its generators never reach.

use std::collections::BTreeSet;

use lockcast::{CuePhase, EventKind, Limit, Reason, World};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::generate::{case, make_moves, step};

/// Each kind of row, as a difference names it.
const ROWS: &str = "clock, queued order of an action, queued command, queued order of a player, \
    attribute, effect, entity, birth, user data, body, bot, tag, grant, cooldown, reservation, \
    intercept interval, cast, waiting order, walk, push, projectile, flight, delayed action, walls, \
    side orders, despawned entity, path, progress, blocker, order queue, attack-move, link, attachment, \
    spawn tick, moving, distance travelled, last release, locked order";

/// The rarer things that rows hold, as a difference shows them.
const DETAILS: &str = "Winding, Holding, deliveries:, next_pulse:, repeat:, carriers:, Passive, Aura, \
    holder: Cast, shield:, intervals:, magnitudes:, period:, descent:, params:, spent:, keep:, dead:, \
    Arrive, Chase, Approach, Straight, Turning, Homing, struck:, summoner:, of script, entities:, \
    early:, period_early:, landing_early:, end_early:, pulse_early:, shield_priority:, duration_early:, \
    Steer, repeats:, turning:, paused:, wall:, body:, Reaches, FallsShort, vars:, uses:, key:, cause:, echo:, \
    payer:, paid:, counts_left:, hidden:, redirected:, passed: [";

#[test]
fn the_generators_reach_every_kind_of_event_reason_and_row() {
    let events = EventKind::ALL.iter().map(|kind| format!("{kind:?}"));
    let mut happenings: BTreeSet<String> = events
        .chain(Reason::ALL.iter().map(|reason| format!("because {reason:?}")))
        .chain(Limit::ALL.iter().map(|limit| format!("Limit({limit:?})")))
        .chain(CuePhase::ALL.iter().map(|phase| format!("phase {phase:?}")))
        .collect();
    let [mut rows, mut details] =
        [ROWS, DETAILS].map(|list| list.split(", ").collect::<BTreeSet<_>>());
    let mut runner = TestRunner::deterministic();
    for _ in 0..200 {
        let case = case().new_tree(&mut runner).expect("a case").current();
        let mut world = case.world();
        let empty = World::new(world.rules().clone(), 0);
        for moves in &case.ticks {
            make_moves(&mut world, moves);
            for row in if world.tick().is_multiple_of(4) { world.diff(&empty) } else { Vec::new() }
            {
                rows.retain(|noun| !row.what.starts_with(noun));
                details.retain(|detail| row.left.as_ref().is_none_or(|it| !it.contains(detail)));
            }
            for event in step(&mut world) {
                let seen = event.reasons.iter().map(|reason| format!("because {reason:?}"));
                seen.chain([format!("{:?}", event.kind)])
                    .chain(event.name.map(|name| format!("{name:?}")))
                    .chain(event.phase.map(|phase| format!("phase {phase:?}")))
                    .for_each(|seen| _ = happenings.remove(&seen));
            }
        }
        if happenings.is_empty() && rows.is_empty() && details.is_empty() {
            return;
        }
    }
    panic!("never reached: {happenings:?} {rows:?} {details:?}");
}
