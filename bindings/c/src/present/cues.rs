//! Cues as plain values.

use std::mem::MaybeUninit;
use std::time::Duration;

use lockcast as lc;

use crate::boundary::{Lock, Room, Status, create, free, given, guard};
use crate::kinds::CuePhase;
use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, Entity, Name};
use crate::world::{World, with_view};

/// One cue that the simulation asked for.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    /// Which cue.
    pub name: Name,
    /// Who caused it.
    pub source: Entity,
    /// Whom it happened to, or whom the projectile was aimed at.
    pub target: Entity,
    /// The action's `amount`, or an effect's stacks.
    pub amount: Num,
    /// Where, if it has a place of its own.
    pub point: Point,
    /// The tick that it happened on.
    pub tick: u32,
    /// How far the world had run past that tick when it started.
    pub late_ticks: u32,
    /// Which of an effect's or a projectile's cues it is. A `cue` action has none.
    pub phase: CuePhase,
    /// The ability that it descends from.
    pub ability: AbilityId,
    pub has_point: bool,
    pub has_phase: bool,
    /// Whether it is an `active` cue that was found already running, as after a load.
    pub resumed: bool,
    /// Whether it goes with a critical hit.
    pub crit: bool,
}

impl From<lc::present::Dispatch> for Dispatch {
    fn from(dispatch: lc::present::Dispatch) -> Self {
        Self {
            name: dispatch.name.into(),
            source: dispatch.source.into(),
            target: dispatch.target.into(),
            amount: dispatch.amount.into(),
            point: dispatch.point.map(Into::into).unwrap_or_default(),
            has_point: dispatch.point.is_some(),
            tick: dispatch.tick,
            late_ticks: dispatch.late_ticks,
            phase: dispatch.phase.map_or(CuePhase::Applied, CuePhase::from),
            has_phase: dispatch.phase.is_some(),
            ability: dispatch.ability.into(),
            resumed: dispatch.resumed,
            crit: dispatch.crit,
        }
    }
}

/// What happened to a cue. Each is started first and ended last, exactly once.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum CueStep {
    /// Start it.
    Started,
    /// Its facts changed: a rollback corrected them, or an `active` cue's stacks or point moved.
    Revised,
    /// The effect or projectile of an `active` cue has ended. It plays on until it is finished.
    Fading,
    /// Free whatever it holds.
    Ended,
}

/// Why a cue ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    /// It played out.
    Finished,
    /// It was predicted, and a rollback showed that it never happened.
    Cancelled,
    /// It gave way to the budget.
    Evicted,
    /// The feed was cleared.
    Cleared,
}

/// One step in the life of a cue.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CueChange {
    /// Tells the cue from all others of its feed.
    pub id: u64,
    /// Its facts as they now are.
    pub dispatch: Dispatch,
    /// What happened to it.
    pub step: CueStep,
    /// Why it ended.
    pub ending: Ending,
    pub has_ending: bool,
}

impl From<lc::present::CueChange> for CueChange {
    fn from(change: lc::present::CueChange) -> Self {
        let (step, ending) = match change.step {
            lc::present::CueStep::Started => (CueStep::Started, None),
            lc::present::CueStep::Revised => (CueStep::Revised, None),
            lc::present::CueStep::Fading => (CueStep::Fading, None),
            lc::present::CueStep::Ended(ending) => (CueStep::Ended, Some(ending)),
        };
        Self {
            id: change.id.0,
            dispatch: change.dispatch.into(),
            step,
            has_ending: ending.is_some(),
            ending: match ending {
                Some(lc::present::Ending::Cancelled) => Ending::Cancelled,
                Some(lc::present::Ending::Evicted) => Ending::Evicted,
                Some(lc::present::Ending::Cleared) => Ending::Cleared,
                _ => Ending::Finished,
            },
        }
    }
}

/// Says which cues to start and stop, so that each plays once however often its tick runs, and is
/// cancelled if it was mispredicted. Record every tick, and on each frame update and drain.
pub struct CueFeed(Lock<Feed>);

#[derive(Default)]
struct Feed {
    cues: lc::present::CueFeed,
    /// Drained, and not yet taken.
    changes: Vec<lc::present::CueChange>,
}

fn with_cues(feed: Option<&CueFeed>, call: impl FnOnce(&mut lc::present::CueFeed)) -> Status {
    guard(|| given(feed, "feed")?.0.write().map(|mut feed| call(&mut feed.cues)))
}

/// A feed with no budget, whose cues last 10 seconds at most.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_cue_feed_new(out: Option<&mut MaybeUninit<*mut CueFeed>>) -> Status {
    create(out, || Ok(CueFeed(Lock::new(Feed::default()))))
}

/// Frees it, unless it is in use. Null is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_cue_feed_free(feed: *mut CueFeed) -> Status {
    // SAFETY: the caller gives null, or a live handle that it has finished with.
    unsafe { free(feed, |it| it.0.check_idle()) }
}

/// Takes the cues of the tick that the world has just run, be it again or for the first time.
/// cbindgen:changes=feed
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_cue_feed_record(
    feed: Option<&CueFeed>,
    world: Option<&World>,
) -> Status {
    with_view(world, |view| given(feed, "feed")?.0.write().map(|mut feed| feed.cues.record(view)))
}

/// Says that no tick up to this one will run again.
/// cbindgen:changes=feed
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_cue_feed_confirm(feed: Option<&CueFeed>, tick: u32) -> Status {
    with_cues(feed, |cues| cues.confirm(tick))
}

/// Moves on by a frame: ends what is too old, cancels what was mispredicted, and starts what is
/// new.
/// cbindgen:changes=feed
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_cue_feed_update(feed: Option<&CueFeed>, frame_time_us: u64) -> Status {
    with_cues(feed, |cues| cues.update(Duration::from_micros(frame_time_us)))
}

/// Takes the changes so far, in order. If they do not fit, none is taken.
/// cbindgen:changes=feed
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_cue_feed_drain(
    feed: Option<&CueFeed>,
    changes: *mut CueChange,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(changes, capacity, count) };
    guard(|| {
        let Feed { cues, changes } = &mut *given(feed, "feed")?.0.write()?;
        changes.extend(cues.drain());
        room.fill(changes.iter().copied()).map(|()| changes.clear())
    })
}

/// Says that a cue has played out. It does nothing to an `active` one that has yet to fade.
/// cbindgen:changes=feed
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_cue_feed_finish(feed: Option<&CueFeed>, id: u64) -> Status {
    with_cues(feed, |cues| cues.finish(lc::present::CueId(id)))
}

/// Ends every cue and forgets every tick, as after a load or a seek.
/// cbindgen:changes=feed
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_cue_feed_clear(feed: Option<&CueFeed>) -> Status {
    with_cues(feed, lc::present::CueFeed::clear)
}

/// Limits the summed `cost` of the cues that play at once, or without `has_budget` lifts the limit.
/// cbindgen:changes=feed
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_cue_feed_set_budget(
    feed: Option<&CueFeed>,
    has_budget: bool,
    budget: u32,
) -> Status {
    with_cues(feed, |cues| cues.set_budget(has_budget.then_some(budget)))
}

/// Sets how long a cue plays if the game never finishes it.
/// cbindgen:changes=feed
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_cue_feed_set_lifetime(
    feed: Option<&CueFeed>,
    lifetime_us: u64,
) -> Status {
    with_cues(feed, |cues| cues.set_lifetime(Duration::from_micros(lifetime_us)))
}
