//! The running match, and its clock.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use bevy::prelude::*;
use lockcast::inspect::{Description, Level};
use lockcast::net::Simulation;
use lockcast::present::{CueFeed, CueId, Motion};
use lockcast::{AbilityId, AbilityStatus, Error, Order, Player, Tick, Verdict, View};

use crate::link::Driver;
use crate::{LinkStatus, SimEvent};

/// The match that is being played. It dereferences to its [`lockcast::World`], whose last ticks may
/// be predictions.
///
/// It exists from the start of a match, so a system takes it as `If<Res<Sim>>`. Removing it leaves
/// the match.
#[derive(Resource)]
pub struct Sim {
    pub(crate) driver: Box<dyn Driver>,
    pub(crate) shown: Shown,
    /// The time for which no tick has been tried yet.
    unspent: Duration,
}

/// What presentation has seen of the ticks.
#[derive(Default)]
pub(crate) struct Shown {
    pub motion: Motion,
    pub cues: CueFeed,
    pub cue_entities: BTreeMap<CueId, Entity>,
    /// Those of the ticks that may yet run again.
    pub events: VecDeque<SimEvent>,
    /// Events up to this tick have been announced.
    pub announced: Option<Tick>,
    newest: Tick,
    since_tick: Duration,
}

impl Shown {
    /// After every tick, again or for the first time.
    pub(crate) fn record(&mut self, world: &View) {
        let tick = world.tick();
        self.motion.record(world);
        self.cues.record(world);
        self.events.truncate(self.events.partition_point(|earlier| earlier.tick < tick));
        if Some(tick) > self.announced {
            self.events.extend(world.events().map(|event| SimEvent { tick, event }));
        }
        if tick > self.newest {
            self.newest = tick;
            self.since_tick = self.since_tick.saturating_sub(world.rules().tick_duration());
        }
    }

    /// The world has jumped to another moment.
    pub(crate) fn restart(&mut self, world: &View) {
        self.motion.clear();
        self.cues.clear();
        self.events.clear();
        (self.announced, self.newest) = (None, world.tick());
        self.record(world);
    }
}

impl Sim {
    pub(crate) fn new(driver: Box<dyn Driver>) -> Self {
        let mut shown = Shown::default();
        shown.restart(driver.played().world());
        Self { driver, shown, unspent: Duration::ZERO }
    }

    /// The player at this machine, or the first of them.
    pub fn local_player(&self) -> Player {
        self.driver.player()
    }

    /// The last tick that will not be simulated again.
    pub fn confirmed_tick(&self) -> Tick {
        self.driver.confirmed_tick()
    }

    /// The game that `setup` gave, if it is a `G`.
    pub fn game<G: 'static>(&self) -> Option<&G> {
        self.driver.played().0.game().downcast_ref()
    }

    /// The world, to change directly. Online there is none, since the peers would part.
    pub fn world_mut(&mut self) -> Option<&mut lockcast::World> {
        self.driver.alone().map(Simulation::world_mut)
    }

    /// The [action bar](lockcast::World::action_bar) of a unit, with the game's answers.
    ///
    /// # Errors
    /// As for that.
    pub fn action_bar(&self, unit: lockcast::Entity) -> Result<Vec<AbilityStatus>, Error> {
        self.driver.played().0.action_bar(unit)
    }

    /// [What would become](lockcast::World::preview) of an order of the local player's.
    ///
    /// # Errors
    /// As for that.
    pub fn preview(&self, order: Order) -> Result<Verdict, Error> {
        self.driver.played().0.preview(order.sent_by(self.local_player()))
    }

    /// An ability's [numbers and text](lockcast::World::describe), with the game's answers.
    ///
    /// # Errors
    /// As for that.
    pub fn describe(
        &self,
        unit: lockcast::Entity,
        ability: AbilityId,
        level: Level,
    ) -> Result<Description, Error> {
        self.driver.played().0.describe(unit, ability, level)
    }

    /// For its smoothing, and to [snap](Motion::snap) what the game has moved.
    pub fn motion_mut(&mut self) -> &mut Motion {
        &mut self.shown.motion
    }

    /// For its budget, and the longest life of a cue.
    pub fn cues_mut(&mut self) -> &mut CueFeed {
        &mut self.shown.cues
    }

    /// The session of a [relay or a mesh](crate::Link::session), for its seats, chat and pauses.
    #[cfg(feature = "relay")]
    pub fn lobby(&mut self) -> Option<&mut dyn crate::Lobby> {
        self.driver.lobby()
    }
}

impl Deref for Sim {
    type Target = lockcast::World;

    fn deref(&self) -> &lockcast::World {
        self.driver.played().world()
    }
}

impl fmt::Debug for Sim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sim").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

/// Alone it follows virtual time, so that the game can pause or slow it. Peers cannot wait.
fn frame_time(sim: &mut Sim, virtual_time: &Time<Virtual>, real_time: &Time<Real>) -> Duration {
    /// After a longer hang, the link catches up in its own way.
    const LONGEST_FRAME: Duration = Duration::from_millis(500);
    let is_alone = sim.driver.alone().is_some();
    if is_alone { virtual_time.delta() } else { real_time.delta().min(LONGEST_FRAME) }
}

pub(crate) fn run_ticks(
    mut commands: Commands,
    mut sim: ResMut<Sim>,
    mut status: ResMut<LinkStatus>,
    virtual_time: Res<Time<Virtual>>,
    real_time: Res<Time<Real>>,
) {
    let frame_time = frame_time(&mut sim, &virtual_time, &real_time);
    let tick_time = sim.rules().tick_duration();
    let Sim { driver, shown, unspent } = &mut *sim;
    shown.since_tick += frame_time;
    *unspent += frame_time;
    let mut due = 0;
    while let Some(left) = unspent.checked_sub(tick_time) {
        (*unspent, due) = (left, due + 1);
    }
    match driver.run(due, real_time.elapsed(), shown, &mut commands) {
        Ok(Some(new)) => _ = status.set_if_neq(new),
        Err(error) if !matches!(*status, LinkStatus::Failed(_)) => {
            *status = LinkStatus::failed(&error)
        }
        _ => {}
    }
}

pub(crate) fn present(
    mut sim: ResMut<Sim>,
    virtual_time: Res<Time<Virtual>>,
    real_time: Res<Time<Real>>,
) {
    let frame_time = frame_time(&mut sim, &virtual_time, &real_time);
    let (tick_time, shown) = (sim.rules().tick_duration(), &mut sim.shown);
    // It stops at the last tick while the link stalls.
    shown.since_tick = shown.since_tick.min(tick_time);
    shown.motion.update(frame_time, shown.since_tick.div_duration_f64(tick_time));
}
