//! A scenario as a match between players.

use std::collections::BTreeMap;

use lockcast::net::{Input, Session, SessionError, Simulation, Transport};
use lockcast::scenario::Scenario;
use lockcast::{Checkpoint, Command, Entity, Error, Order, Player, Tick, World};

/// The world, and the part of the script that every peer runs.
#[derive(Debug)]
pub struct ScriptedMatch<'a> {
    scenario: &'a Scenario,
    world: World,
    /// Whether the scenario's `until` may end it.
    has_ending: bool,
    /// The starting units of the players who are present. Their bots are switched off.
    owners: BTreeMap<Entity, Player>,
}

impl<'a> ScriptedMatch<'a> {
    pub fn new(
        scenario: &'a Scenario,
        seed: u64,
        players: usize,
        has_ending: bool,
    ) -> Result<Self, Error> {
        let mut world = scenario.world(seed)?;
        let owned = world.entities().filter_map(|unit| Some((unit, world.player(unit)?)));
        let owners: BTreeMap<_, _> =
            owned.filter(|&(_, player)| usize::from(player) < players).collect();
        for &unit in owners.keys() {
            match world.set_bot(unit, false) {
                // It has no bot.
                Ok(()) | Err(Error::Meaningless(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Self { scenario, world, has_ending, owners })
    }

    /// All that `tick` is given, when the players give `input`.
    pub fn with_script(&self, tick: Tick, input: &Input) -> Input {
        let script =
            self.scenario.commands(tick).iter().filter(|command| self.sender(command).is_none());
        let mut whole = input.clone();
        whole.commands.splice(..0, script.cloned());
        whole
    }

    /// The player who gives a line of the script, if it is an order that one can.
    fn sender(&self, command: &Command) -> Option<Player> {
        let order = command.order().filter(|order| order.to_bytes(self.world.rules()).is_ok())?;
        let owner = *self.owners.get(&order.unit())?;
        command.player().is_none_or(|player| player == owner).then_some(owner)
    }
}

impl Simulation for ScriptedMatch<'_> {
    type Checkpoint = Checkpoint;

    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    fn advance(&mut self, input: &Input) -> Result<(), Error> {
        let input = self.with_script(self.world.tick() + 1, input);
        self.world.advance(&input)
    }

    fn checkpoint(&mut self) -> Checkpoint {
        self.world.checkpoint()
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        self.world.restore(*checkpoint)
    }

    fn forget_before(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        self.world.forget_before(*checkpoint)
    }

    fn is_over(&self) -> bool {
        self.has_ending && self.scenario.outcome(&self.world).is_some()
    }
}

/// Gives the local player's orders: their lines of the script, and those that their units' bots
/// decide on.
#[derive(Debug, Default)]
pub struct LocalPlayer {
    /// The last tick whose lines have been sent.
    script_sent_through: Tick,
    /// The tick on which each unit's last order runs. Until then its bot would only repeat the
    /// order.
    in_flight: BTreeMap<Entity, Tick>,
}

impl LocalPlayer {
    /// Passes over the script up to `tick`, for one who joins then.
    pub fn join_at(&mut self, tick: Tick) {
        self.script_sent_through = self.script_sent_through.max(tick);
    }

    pub fn give_orders(
        &mut self,
        session: &mut Session<ScriptedMatch<'_>, impl Transport>,
    ) -> Result<(), SessionError> {
        let delay_ticks = session.input_delay().into();
        for order in self.decide(session.simulation(), session.player(), delay_ticks)? {
            match session.send(&order) {
                Ok(tick) => drop(self.in_flight.insert(order.unit(), tick)),
                Err(SessionError::TooLate) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn decide(
        &mut self,
        game: &ScriptedMatch<'_>,
        player: Player,
        delay_ticks: Tick,
    ) -> Result<Vec<Order>, Error> {
        let (world, mut orders) = (&game.world, Vec::new());
        while self.script_sent_through <= world.tick().saturating_add(delay_ticks) {
            self.script_sent_through += 1;
            let lines = game.scenario.commands(self.script_sent_through).iter();
            let own = lines.filter(|command| game.sender(command) == Some(player));
            orders.extend(own.filter_map(|command| command.order().cloned()));
        }
        for (&unit, _) in game.owners.iter().filter(|&(_, &owner)| owner == player) {
            if self.in_flight.get(&unit).is_none_or(|&tick| tick <= world.tick()) {
                orders.extend(world.bot_order(unit)?);
            }
        }
        Ok(orders)
    }
}
