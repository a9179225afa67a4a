//! What the game implements, and what it is told.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::time::Duration;

use crate::host::{ActiveCue, CueOwner, View};
use crate::num::{Num, Point};
use crate::state::Event;
use crate::vocabulary::{AbilityId, CuePhase, Entity, EventKind, Name, Subject, Tick};

/// One playing sight or sound.
///
/// A stage calls [`spawn`](Self::spawn) first and [`dispose`](Self::dispose) last, each exactly
/// once.
#[allow(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Cue {
    /// Starts it. One that is [late](Dispatch::late_ticks) may want to skip ahead.
    fn spawn(&mut self, dispatch: &Dispatch) {}

    /// Moves it on by one frame. The first call is on the frame after it spawned.
    fn update(&mut self, frame_time: Duration);

    /// Whether it has played out. An `active` cue is not asked until it [fades](Self::fade).
    fn finished(&self) -> bool;

    /// Frees whatever it holds.
    fn dispose(&mut self, ending: Ending) {}

    /// Its facts changed: a rollback corrected its tick or amount, or an `active` cue's stacks,
    /// source or projectile moved.
    fn revise(&mut self, dispatch: &Dispatch) {}

    /// The effect or projectile of an `active` cue has ended. Return `true` to play on until
    /// [`finished`](Self::finished). By default it is disposed at once.
    fn fade(&mut self) -> bool {
        false
    }
}

/// Why a cue is disposed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// It played out, or what it ran for has ended.
    Finished,
    /// It was predicted, and a rollback showed that it never happened.
    Cancelled,
    /// It gave way to the budget.
    Evicted,
    /// The stage was cleared or dropped.
    Cleared,
}

/// One cue that the simulation asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispatch {
    /// The tick that it happened on. For a [`resumed`](Self::resumed) effect, the tick on which
    /// the stage found it.
    pub tick: Tick,
    /// Which cue.
    pub name: Name,
    /// Which of an effect's or a projectile's cues it is. A `cue` action has none.
    pub phase: Option<CuePhase>,
    /// Who caused it.
    pub source: Option<Entity>,
    /// Whom it happened to, or whom the projectile was aimed at.
    pub target: Option<Entity>,
    /// The action's `amount`, or an effect's stacks.
    pub amount: Num,
    /// Where, if it has a place of its own.
    pub point: Option<Point>,
    /// How far the world had run past [`tick`](Self::tick) when it spawned.
    pub late_ticks: Tick,
    /// Whether it is an `active` cue that was found already running, as after a load.
    pub resumed: bool,
    /// The ability that it descends from.
    pub ability: Option<AbilityId>,
    /// Whether it goes with a critical hit: the one that its trigger heard, or else one on the
    /// same tick with its source, target and ability.
    pub crit: bool,
    /// Whether it needs an [asset group](super::AssetGroups) that is not resident. It is revised
    /// when that changes.
    pub missing_assets: bool,
}

impl Dispatch {
    /// The cues of the last tick, but for the ends of `active` ones, which are found from the state.
    pub(super) fn all_of(world: &View) -> Vec<Self> {
        let cues = world.events().enumerate();
        let cues =
            cues.filter(|(_, event)| event.kind == EventKind::Cue && !event.closes_active_cue);
        let mut cues: Vec<_> = cues
            .filter_map(|(at, event)| Some((at, Self::of_event(&event, world.tick())?)))
            .collect();
        if !cues.is_empty() && world.events().any(|event| event.crit) {
            let hits = world.events().enumerate().filter(|(_, it)| it.kind == EventKind::Damaged);
            let mut by_parties = BTreeMap::<_, Vec<_>>::new();
            for (at, hit) in hits {
                by_parties
                    .entry((hit.other, hit.entity, hit.ability))
                    .or_default()
                    .push((at, hit.crit));
            }
            for (at, cue) in &mut cues {
                // Of several hits, the last before the cue, or else the first.
                if let Some(hits) = by_parties.get(&(cue.source, cue.target, cue.ability)) {
                    cue.crit |= hits[hits.partition_point(|hit| hit.0 < *at).saturating_sub(1)].1;
                }
            }
        }
        cues.into_iter().map(|(_, cue)| cue).collect()
    }

    fn of_event(event: &Event, tick: Tick) -> Option<Self> {
        let Some(Subject::Name(name)) = event.name else { return None };
        let Event { phase, other: source, entity: target, amount, point, ability, crit, .. } =
            *event;
        Some(Self {
            tick,
            name,
            phase,
            source,
            target,
            amount,
            point,
            late_ticks: 0,
            resumed: false,
            ability,
            crit,
            missing_assets: false,
        })
    }

    pub(super) fn resuming(active: &ActiveCue, now: Tick) -> Self {
        let ActiveCue { name, source, target, ability, amount, point, owner } = *active;
        let tick = match owner {
            CueOwner::Projectile(_, launched) => launched,
            CueOwner::Effect(_) => now,
        };
        let (phase, late_ticks) = (Some(CuePhase::Active), now.saturating_sub(tick));
        Self {
            tick,
            name,
            phase,
            source,
            target,
            amount,
            point,
            late_ticks,
            resumed: true,
            ability,
            crit: false,
            missing_assets: false,
        }
    }
}
