//! Running a world several ways at once, to find whatever makes them differ.

mod desync;

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::ToString;
use core::fmt;

pub use desync::{Check, CheckError, Desync};
use desync::{Discrepancy, TickOutcome};

use crate::command::Command;
use crate::error::Error;
use crate::host::Game;
use crate::state::Checkpoint;
use crate::vocabulary::Tick;
use crate::world::World;

/// Steps a world, and on every tick checks that it is deterministic in each way of [`Check`].
///
/// It is for a game's own tests. Each copy of the world gets its own clone of the game, so the
/// clone must hold all the state that the game keeps. A hook that reads anything else, such as a
/// clock or a global, shows as a [`Desync`].
///
/// ```
/// use lockcast::{Action, Checker, Rules, Spawn, World};
///
/// let rules = Rules::from_toml("game.life = 'Health'\nattributes.Health.default = 100")?;
/// let mut world = World::new(rules, 7);
/// let hero = world.spawn(Spawn::new())?;
///
/// let mut checker = Checker::new(world, ());
/// for _ in 0..10 {
///     checker.step(&[Action::damage(10).to(hero).into()])?;
/// }
/// assert!(!checker.world().is_alive(hero));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Checker<G = ()> {
    reference: Peer<G>,
    second: Option<Peer<G>>,
    rollback_peer: Option<RollbackPeer<G>>,
    /// Loaded from a snapshot some ticks ago, to catch a loading bug that shows only later.
    restored_peer: Option<Peer<G>>,
    checks_snapshots: bool,
    checks_walk: bool,
}

type InputFn<G> = dyn Fn(&mut World, &mut G) -> Result<(), Error>;

impl<G: Game + Clone> Checker<G> {
    /// Makes every check.
    pub fn new(world: World, game: G) -> Self {
        Self::with_checks(world, game, Check::ALL)
    }

    /// Makes only these checks. With none, it costs no more than the world alone.
    pub fn with_checks(world: World, game: G, checks: &[Check]) -> Self {
        let reference = Peer { world, game };
        let copy_for = |check| checks.contains(&check).then(|| reference.clone());
        Self {
            second: copy_for(Check::Peer),
            rollback_peer: copy_for(Check::Rollback)
                .map(|peer| RollbackPeer { peer, past: VecDeque::new() }),
            restored_peer: None,
            checks_snapshots: checks.contains(&Check::Snapshot),
            checks_walk: checks.contains(&Check::Walk),
            reference,
        }
    }

    /// Makes this the second peer, in place of a clone of the first. One that was set up apart
    /// also shows what differs from run to run in setting up, such as the order of a hash map.
    #[must_use]
    pub fn with_peer(self, world: World, game: G) -> Self {
        Self { second: Some(Peer { world, game }), ..self }
    }

    /// The world that runs straight through.
    pub fn world(&self) -> &World {
        &self.reference.world
    }

    /// The game of that world.
    pub fn game(&self) -> &G {
        &self.reference.game
    }

    /// Gives back that world and its game.
    pub fn into_inner(self) -> (World, G) {
        (self.reference.world, self.reference.game)
    }

    /// Submits `commands` and runs one tick.
    ///
    /// # Errors
    /// As for [`step_after`](Self::step_after).
    pub fn step(&mut self, commands: &[Command]) -> Result<(), CheckError> {
        let commands = commands.to_vec();
        self.step_after(move |world, _| commands.iter().try_for_each(|it| world.submit(it.clone())))
    }

    /// Runs `input` and then one tick. `input` can do whatever the game does between ticks, such
    /// as spawn or set positions. It is run on each copy, and again after each rollback.
    ///
    /// # Errors
    /// [`CheckError::Desync`] for the first difference, after which the checker is of no more use.
    /// [`CheckError::World`] if `input` or the tick fails alike on every copy. The tick is run even
    /// if `input` fails.
    pub fn step_after(
        &mut self,
        input: impl Fn(&mut World, &mut G) -> Result<(), Error> + 'static,
    ) -> Result<(), CheckError> {
        let tick = self.world().tick().saturating_add(1);
        let input_result = input(&mut self.reference.world, &mut self.reference.game);
        let restored = self.checks_snapshots.then(|| self.reference.restored(tick)).transpose()?;
        let result =
            input_result.clone().and(self.reference.world.step_with(&mut self.reference.game));
        if self.checks_walk {
            self.reference.compare_walk(tick)?;
        }
        if self.second.is_none() && self.rollback_peer.is_none() && !self.checks_snapshots {
            return Ok(result?);
        }
        let reference = &self.reference.world;
        let expected = TickOutcome::of(tick, reference, result.clone());
        for (check, peer) in
            [(Check::Peer, &mut self.second), (Check::Snapshot, &mut self.restored_peer)]
        {
            peer.iter_mut()
                .try_for_each(|peer| peer.step_and_compare(&input, &expected, check, reference))?;
        }
        if let Some(mut restored) = restored {
            // The snapshot has the input in it already.
            restored.step_and_compare(
                &move |_, _| input_result.clone(),
                &expected,
                Check::Snapshot,
                reference,
            )?;
            if self.restored_peer.is_none() || tick.is_power_of_two() {
                self.restored_peer = Some(restored);
            }
        }
        if let Some(rollback_peer) = &mut self.rollback_peer {
            rollback_peer.step_and_compare(Box::new(input), expected, reference)?;
        }
        Ok(result?)
    }
}

impl<G> fmt::Debug for Checker<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker")
            .field("tick", &self.reference.world.tick())
            .finish_non_exhaustive()
    }
}

#[derive(Clone)]
struct Peer<G> {
    world: World,
    game: G,
}

impl<G: Game + Clone> Peer<G> {
    /// Runs the tick that `expected` is of, and compares.
    fn step_and_compare(
        &mut self,
        input: &InputFn<G>,
        expected: &TickOutcome,
        check: Check,
        reference: &World,
    ) -> Result<(), Desync> {
        let input_result = input(&mut self.world, &mut self.game);
        let result = input_result.and(self.world.step_with(&mut self.game));
        expected
            .compare(&self.world, result)
            .map_err(|it| Desync::new(expected.tick, check, it).with_diff(reference, &self.world))
    }

    /// A fresh world from this one's bytes, which must save as the same bytes.
    fn restored(&self, tick: Tick) -> Result<Self, Desync> {
        let desync = |discrepancy| Desync::new(tick, Check::Snapshot, discrepancy);
        let bytes = self.world.snapshot();
        let world = World::from_snapshot(self.world.rules().clone(), &bytes)
            .map_err(|error| desync(Discrepancy::Refused(error.to_string())))?;
        Discrepancy::of_checksums(self.world.checksum(), world.checksum())
            .map_err(|discrepancy| desync(discrepancy).with_diff(&self.world, &world))?;
        if world.snapshot() != bytes {
            return Err(desync(Discrepancy::Bytes));
        }
        Ok(Self { world, game: self.game.clone() })
    }

    fn compare_walk(&self, tick: Tick) -> Result<(), Desync> {
        Discrepancy::of_checksums(self.world.checksum(), self.world.walked_checksum())
            .map_err(|discrepancy| Desync::new(tick, Check::Walk, discrepancy))
    }
}

/// A peer that rolls back after every tick.
struct RollbackPeer<G> {
    peer: Peer<G>,
    past: VecDeque<PastTick<G>>,
}

/// A tick that can be run again.
struct PastTick<G> {
    before: Checkpoint,
    game: G,
    input: Box<InputFn<G>>,
    expected: TickOutcome,
}

impl<G: Game + Clone> RollbackPeer<G> {
    /// How far back it goes, in turn: mostly a little, as on a real network.
    const DEPTHS: [usize; 5] = [1, 2, 1, 3, 8];
    const MAX_DEPTH: usize = 8;

    fn step_and_compare(
        &mut self,
        input: Box<InputFn<G>>,
        expected: TickOutcome,
        reference: &World,
    ) -> Result<(), Desync> {
        let (tick, peer) = (expected.tick, &mut self.peer);
        let desync = |discrepancy| Desync::new(tick, Check::Rollback, discrepancy);
        let refused = |error: Error| desync(Discrepancy::Refused(error.to_string()));
        if self.past.len() == Self::MAX_DEPTH {
            self.past.pop_front();
            peer.world.forget_before(self.past[0].before).map_err(refused)?;
        }
        let before = peer.world.checkpoint();
        self.past.push_back(PastTick { before, game: peer.game.clone(), input, expected });

        // It predicts that there is no input, so there is a wrong future to undo.
        let _ = peer.world.step_with(&mut peer.game);

        let depth = Self::DEPTHS[tick as usize % Self::DEPTHS.len()];
        let start = self.past.len().saturating_sub(depth);
        peer.world.restore(self.past[start].before).map_err(refused)?;
        peer.game = self.past[start].game.clone();
        for (position, past) in self.past.range_mut(start..).enumerate() {
            if position > 0 {
                past.before = peer.world.checkpoint();
            }
            peer.step_and_compare(&*past.input, &past.expected, Check::Rollback, reference)?;
        }
        Ok(())
    }
}
