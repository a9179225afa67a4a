//! Finds where two replays first differ.

use alloc::vec::Vec;

use super::{Frame, Replay, ReplayError};
use crate::snapshot::Difference;
use crate::vocabulary::Tick;
use crate::world::World;

/// The first point at which two replays differ. See [`Replay::diff`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The first tick after which the worlds or the games differ.
    pub tick: Tick,
    /// Whether the tick ran alike, and it is direct edits after it that differ.
    pub edited: bool,
    /// Whether the two were given different inputs for that tick.
    pub inputs_differ: bool,
    /// Whether the worlds agree, and it is the game's own state that differs. Then no row does.
    pub game_only: bool,
    /// The rows that differ, with the asking replay on the left. It is `None` if one of the states
    /// is lost: its inputs do not give it, and it was not kept as
    /// [evidence](super::Recorder::evidence).
    pub rows: Option<Vec<Difference>>,
}

impl Replay {
    /// Compares the ticks that both replays have, and gives `None` if they all agree.
    ///
    /// It goes by the recorded checksums, so it finds a fault that no input explains.
    ///
    /// # Errors
    /// [`ReplayError::NoOverlap`], or [`ReplayError::OtherSimulation`] if they differ for no
    /// other reason that can be seen than the versions that recorded them.
    pub fn diff(&self, other: &Self) -> Result<Option<Divergence>, ReplayError> {
        let first = self.start().tick().max(other.start().tick());
        let last = self.last_tick().min(other.last_tick());
        if first > last {
            return Err(ReplayError::NoOverlap);
        }
        let Some((tick, edited, game_only)) = (first..=last).find_map(|tick| {
            let (left, right) = (self.frame(tick)?, other.frame(tick)?);
            let edits_differ = left.edited_checksum() != right.edited_checksum();
            // A replay that starts on this tick may have started after the other's edits.
            let ran_differently =
                left.checksums.world != right.checksums.world && (tick > first || edits_differ);
            // A replay that ends on this tick may have ended before the other's edits.
            let edited =
                edits_differ && (tick < last || left.edit.is_some() == right.edit.is_some());
            let games_differ = if [self, other].iter().all(|it| it.start().tick() == tick) {
                // A replay with no saved bytes may be of the same match, recorded without its game.
                self.saved() != other.saved()
                    && !self.saved().is_empty()
                    && !other.saved().is_empty()
            } else {
                left.checksums.games_differing(right.checksums).is_some()
            };
            let game_only =
                games_differ && !ran_differently && left.checksums.world == right.checksums.world;
            (ran_differently || game_only || edited).then_some((
                tick,
                !ran_differently && !game_only,
                game_only,
            ))
        }) else {
            return Ok(None);
        };

        let inputs_differ = !edited && tick > first && self.input(tick) != other.input(tick);
        let (recorded, others) = (self.simulation_version(), other.simulation_version());
        if recorded != others && tick > first && !edited && !inputs_differ {
            return Err(ReplayError::OtherSimulation { recorded, other: others, tick });
        }
        let rows = if game_only {
            Some(Vec::new())
        } else {
            let worlds = self.compared_world(tick, edited).zip(other.compared_world(tick, edited));
            worlds.map(|(left, right)| left.diff(&right))
        };
        Ok(Some(Divergence { tick, edited, inputs_differ, game_only, rows }))
    }

    /// The world as it was just after a tick: the [evidence](Self::evidence) if there is any, and
    /// otherwise what [playing](Self::play) up to it with no game gives.
    ///
    /// # Errors
    /// [`ReplayError::NoSuchTick`], or as for [`Playback::step`](super::Playback::step).
    pub fn world_at(&self, tick: Tick) -> Result<World, ReplayError> {
        self.frame(tick).ok_or(ReplayError::NoSuchTick(tick))?;
        if let Some(world) = self.evidence(tick) {
            return Ok(world);
        }
        let mut playback = self.play();
        playback.run_to(tick).map(|()| playback.into_simulation())
    }

    fn compared_world(&self, tick: Tick, edited: bool) -> Option<World> {
        let edit = self.frame(tick)?.edit.as_ref().filter(|_| edited);
        edit.map_or_else(|| self.world_at(tick), |edit| self.open(edit)).ok()
    }
}

impl Frame {
    fn edited_checksum(&self) -> u64 {
        self.edit.as_ref().map_or(self.checksums.world, |edit| edit.checksum)
    }
}
