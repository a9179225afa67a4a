//! What sessions and replays drive.

use alloc::vec::Vec;

use crate::command::Command;
use crate::error::Error;
use crate::state::Checkpoint;
use crate::vocabulary::Player;
use crate::world::World;

/// All that reaches a simulation from outside for one tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// What to submit before the tick, in order.
    pub commands: Vec<Command>,
    /// The game's own bytes, each with the player who sent them. They are not to be trusted.
    pub messages: Vec<(Player, Vec<u8>)>,
    /// The players who have no input from this tick on.
    pub departed: Vec<Player>,
    /// The players who had departed, and have input again from this tick on. Only a relay lets
    /// one return.
    pub returned: Vec<Player>,
}

impl Input {
    /// Submits the commands.
    ///
    /// # Errors
    /// As for [`World::submit`]. Those before the one at fault stay queued.
    pub fn submit_to(&self, world: &mut World) -> Result<(), Error> {
        self.commands.iter().try_for_each(|command| world.submit(command.clone()))
    }
}

impl From<Vec<Command>> for Input {
    fn from(commands: Vec<Command>) -> Self {
        Self { commands, ..Self::default() }
    }
}

/// A world, and whatever else of the game's must stay in step with it.
///
/// [`World`] implements it. So does [`Match`](super::Match), for a game that has hooks, systems or
/// state of its own.
#[allow(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Simulation {
    /// A moment to go back to: the world's [`Checkpoint`], with the game's own state.
    type Checkpoint;

    /// The world.
    fn world(&self) -> &World;

    /// The world, for a replay to repeat a [direct edit](super::Recorder::edit).
    fn world_mut(&mut self) -> &mut World;

    /// Submits the input and runs exactly one tick. The result must depend on nothing but the
    /// state and the input, for a tick may be run many times.
    ///
    /// # Errors
    /// Whatever the world gives. It ends the session or the playback.
    fn advance(&mut self, input: &Input) -> Result<(), Error>;

    /// Marks this moment.
    fn checkpoint(&mut self) -> Self::Checkpoint;

    /// Goes back to a moment. Those marked after it are not used again.
    ///
    /// # Errors
    /// As for [`World::restore`].
    fn restore(&mut self, checkpoint: &Self::Checkpoint) -> Result<(), Error>;

    /// Nothing older than this moment is used again. Pass it on to [`World::forget_before`], or
    /// the world's undo log grows without end.
    ///
    /// # Errors
    /// As for [`World::forget_before`].
    fn forget_before(&mut self, checkpoint: &Self::Checkpoint) -> Result<(), Error>;

    /// What peers compare. Mix in the game's own state, if it has any.
    fn checksum(&self) -> u64 {
        self.world().checksum()
    }

    /// Whether the match has ended. A session finishes on the first confirmed tick of which this
    /// holds, and takes back any that it predicted beyond it.
    fn is_over(&self) -> bool {
        false
    }

    /// The game's own state as bytes, for the start of a replay and for those who join late.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes the game's own state from what [`save`](Self::save) gave, once the world of the same
    /// moment is loaded. Rejoining and seeking backwards need it. The bytes are not to be trusted.
    ///
    /// # Errors
    /// [`Error::Game`] for bytes that make no sense. By default, for any that are not what the
    /// game would save now.
    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        check_unchanged(&self.save(), saved)
    }
}

/// All the loading that can be done for a game which has no `load_saved`.
pub(super) fn check_unchanged(current: &[u8], saved: &[u8]) -> Result<(), Error> {
    const LACKING: &str = "the game saves state of its own, and needs `load_saved` to load it";
    if current == saved { Ok(()) } else { Err(Error::Game(LACKING.into())) }
}

impl Simulation for World {
    type Checkpoint = Checkpoint;

    fn world(&self) -> &World {
        self
    }

    fn world_mut(&mut self) -> &mut World {
        self
    }

    fn advance(&mut self, input: &Input) -> Result<(), Error> {
        input.submit_to(self)?;
        self.step()
    }

    fn checkpoint(&mut self) -> Checkpoint {
        World::checkpoint(self)
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        World::restore(self, *checkpoint)
    }

    fn forget_before(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        World::forget_before(self, *checkpoint)
    }

    /// A world alone passes over the state of a game that recorded it.
    fn load_saved(&mut self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }
}
