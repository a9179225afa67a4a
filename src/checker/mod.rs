//! Running a world several ways at once, to find whatever makes them differ.

mod desync;

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::ToString;
use core::fmt;

pub use desync::{Check, CheckError, Desync};
use desync::{Symptom, Trace};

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
    first: Peer<G>,
    second: Option<Peer<G>>,
    rewinder: Option<Rewinder<G>>,
    /// Restored some ticks ago, to show a fault in loading that takes time to matter.
    joiner: Option<Peer<G>>,
    restores: bool,
    walks: bool,
}

type Input<G> = dyn Fn(&mut World, &mut G) -> Result<(), Error>;

impl<G: Game + Clone> Checker<G> {
    /// Makes every check.
    pub fn new(world: World, game: G) -> Self {
        Self::with_checks(world, game, Check::ALL)
    }

    /// Makes only these checks. With none, it costs no more than the world alone.
    pub fn with_checks(world: World, game: G, checks: &[Check]) -> Self {
        let first = Peer { world, game };
        let copy_for = |check| checks.contains(&check).then(|| first.clone());
        Self {
            second: copy_for(Check::Peer),
            rewinder: copy_for(Check::Rollback)
                .map(|peer| Rewinder { peer, past: VecDeque::new() }),
            joiner: None,
            restores: checks.contains(&Check::Snapshot),
            walks: checks.contains(&Check::Walk),
            first,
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
        &self.first.world
    }

    /// The game of that world.
    pub fn game(&self) -> &G {
        &self.first.game
    }

    /// Gives back that world and its game.
    pub fn into_inner(self) -> (World, G) {
        (self.first.world, self.first.game)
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
        let given = input(&mut self.first.world, &mut self.first.game);
        let restored = self.restores.then(|| self.first.restored(tick)).transpose()?;
        let result = given.clone().and(self.first.world.step_with(&mut self.first.game));
        if self.walks {
            self.first.compare_walk(tick)?;
        }
        if self.second.is_none() && self.rewinder.is_none() && !self.restores {
            return Ok(result?);
        }
        let first = &self.first.world;
        let trace = Trace::of(tick, first, result.clone());
        for (check, peer) in [(Check::Peer, &mut self.second), (Check::Snapshot, &mut self.joiner)]
        {
            peer.iter_mut().try_for_each(|peer| peer.follow(&input, &trace, check, first))?;
        }
        if let Some(mut restored) = restored {
            // The snapshot has the input in it already.
            restored.follow(&move |_, _| given.clone(), &trace, Check::Snapshot, first)?;
            if self.joiner.is_none() || tick.is_power_of_two() {
                self.joiner = Some(restored);
            }
        }
        if let Some(rewinder) = &mut self.rewinder {
            rewinder.follow(Box::new(input), trace, first)?;
        }
        Ok(result?)
    }
}

impl<G> fmt::Debug for Checker<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("tick", &self.first.world.tick()).finish_non_exhaustive()
    }
}

#[derive(Clone)]
struct Peer<G> {
    world: World,
    game: G,
}

impl<G: Game + Clone> Peer<G> {
    /// Runs the tick that `trace` is of, and compares.
    fn follow(
        &mut self,
        input: &Input<G>,
        trace: &Trace,
        check: Check,
        first: &World,
    ) -> Result<(), Desync> {
        let given = input(&mut self.world, &mut self.game);
        let result = given.and(self.world.step_with(&mut self.game));
        trace
            .compare(&self.world, result)
            .map_err(|it| Desync::new(trace.tick, check, it).between(first, &self.world))
    }

    /// A fresh world from this one's bytes, which must save as the same bytes.
    fn restored(&self, tick: Tick) -> Result<Self, Desync> {
        let desync = |symptom| Desync::new(tick, Check::Snapshot, symptom);
        let bytes = self.world.snapshot();
        let world = World::from_snapshot(self.world.rules().clone(), &bytes)
            .map_err(|error| desync(Symptom::Refused(error.to_string())))?;
        Symptom::of_checksums(self.world.checksum(), world.checksum())
            .map_err(|symptom| desync(symptom).between(&self.world, &world))?;
        if world.snapshot() != bytes {
            return Err(desync(Symptom::Bytes));
        }
        Ok(Self { world, game: self.game.clone() })
    }

    fn compare_walk(&self, tick: Tick) -> Result<(), Desync> {
        Symptom::of_checksums(self.world.checksum(), self.world.walked_checksum())
            .map_err(|symptom| Desync::new(tick, Check::Walk, symptom))
    }
}

/// A peer that rolls back after every tick.
struct Rewinder<G> {
    peer: Peer<G>,
    past: VecDeque<Past<G>>,
}

/// A tick that can be run again.
struct Past<G> {
    before: Checkpoint,
    game: G,
    input: Box<Input<G>>,
    trace: Trace,
}

impl<G: Game + Clone> Rewinder<G> {
    /// How far back it goes, in turn: mostly a little, as on a real network.
    const DEPTHS: [usize; 5] = [1, 2, 1, 3, 8];
    const DEEPEST: usize = 8;

    fn follow(&mut self, input: Box<Input<G>>, trace: Trace, first: &World) -> Result<(), Desync> {
        let (tick, peer) = (trace.tick, &mut self.peer);
        let desync = |symptom| Desync::new(tick, Check::Rollback, symptom);
        let refused = |error: Error| desync(Symptom::Refused(error.to_string()));
        if self.past.len() == Self::DEEPEST {
            self.past.pop_front();
            peer.world.forget_before(self.past[0].before).map_err(refused)?;
        }
        let before = peer.world.checkpoint();
        self.past.push_back(Past { before, game: peer.game.clone(), input, trace });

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
            peer.follow(&*past.input, &past.trace, Check::Rollback, first)?;
        }
        Ok(())
    }
}
