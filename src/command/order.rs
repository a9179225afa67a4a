//! Orders: what players and bots tell units to do.

use alloc::vec::Vec;

use super::{Command, CommandKind, Group, Lineage, check_point, decode, encode, known};
use crate::codec::{Field, Shared, SmallList, record, variants};
use crate::error::Error;
use crate::num::{Num, Point};
use crate::rules::Rules;
use crate::rules::tables::Tables;
use crate::vocabulary::{AbilityId, Entity, Name, Player};

record! {
    /// An order to one unit, or to a group. It may be refused, which gives a `refused` event.
    ///
    /// An aim, a param or any other option on an order that has no use for it is ignored.
    #[must_use]
    pub struct Order {
        1 => unit: Entity,
        2 => intent: Intent,
        3 => request: Option<u32>,
        4 => queue: bool,
        /// The others, all of whom come after `unit` in entity order.
        5 => group: Group,
    }
}

variants! {
    pub(crate) enum Intent {
        1 => Activate { 1 => activation: Activation },
        2 => Release { 1 => aim: Aim },
        3 => Cancel,
        4 => Move {
            1 => waypoints: SmallList<Point>,
            2 => engage: Option<AbilityId>,
            3 => sight: Option<Num>,
            4 => repeats: bool,
        },
        5 => Chase { 1 => quarry: Entity, 2 => reach: Num },
        6 => Stop,
        7 => Steer { 1 => way: Point },
    }
}

record! {
    pub(crate) struct Activation {
        1 => ability: AbilityId,
        2 => aim: Aim,
        3 => keep: bool,
        /// Only its params count.
        4 => lineage: Shared<Lineage>,
    }
}

record! {
    #[derive(Default)]
    pub(crate) struct Aim {
        1 => targets: SmallList<Entity>,
        2 => point: Option<Point>,
    }
}

impl Intent {
    pub(crate) fn activation(&self) -> Option<&Activation> {
        match self {
            Self::Activate { activation } => Some(activation),
            _ => None,
        }
    }
}

impl Order {
    /// The most targets, waypoints or units that one order may have.
    pub const MAX_ITEMS: usize = 1024;

    pub(crate) fn new(unit: Entity, intent: Intent) -> Self {
        Self { unit, intent, request: None, queue: false, group: Group::default() }
    }

    /// Casts an ability. Aim it with [`at`](Self::at), [`at_each`](Self::at_each) or
    /// [`at_point`](Self::at_point).
    pub fn activate(unit: Entity, ability: AbilityId) -> Self {
        let activation =
            Activation { ability, aim: Aim::default(), keep: false, lineage: Shared::BLANK };
        Self::new(unit, Intent::Activate { activation })
    }

    /// Lets go of a held cast. It may be aimed anew.
    pub fn release(unit: Entity) -> Self {
        Self::new(unit, Intent::Release { aim: Aim::default() })
    }

    /// Interrupts the unit's cast, and drops its waiting order.
    pub fn cancel(unit: Entity) -> Self {
        Self::new(unit, Intent::Cancel)
    }

    /// Walks to a point: round the walls, or in edition 1 straight.
    pub fn move_to(unit: Entity, point: impl Into<Point>) -> Self {
        Self::move_along(unit, [point.into()])
    }

    /// Walks to each waypoint in turn.
    pub fn move_along(unit: Entity, waypoints: impl IntoIterator<Item: Into<Point>>) -> Self {
        let waypoints = waypoints.into_iter().map(Into::into).collect();
        Self::new(unit, Intent::Move { waypoints, engage: None, sight: None, repeats: false })
    }

    /// Walks this way until told otherwise. A length under 1 slows it, and `[0, 0]` ends it.
    pub fn steer(unit: Entity, way: impl Into<Point>) -> Self {
        Self::new(unit, Intent::Steer { way: way.into() })
    }

    /// Follows `quarry`, staying within `reach`, until another order or until it is dead or gone.
    pub fn chase(unit: Entity, quarry: Entity, reach: impl Into<Num>) -> Self {
        Self::new(unit, Intent::Chase { quarry, reach: reach.into() })
    }

    /// Ends the unit's walk, and drops its waiting order.
    pub fn stop(unit: Entity) -> Self {
        Self::new(unit, Intent::Stop)
    }

    /// Aims at one entity.
    pub fn at(self, target: Entity) -> Self {
        self.at_each([target])
    }

    /// Aims at several entities.
    pub fn at_each(self, targets: impl IntoIterator<Item = Entity>) -> Self {
        self.aimed(|aim| aim.targets = targets.into_iter().collect())
    }

    /// Aims at a point.
    pub fn at_point(self, point: impl Into<Point>) -> Self {
        self.aimed(|aim| aim.point = Some(point.into()))
    }

    fn aimed(mut self, change: impl FnOnce(&mut Aim)) -> Self {
        if let Intent::Activate { activation: Activation { aim, .. } } | Intent::Release { aim } =
            &mut self.intent
        {
            change(aim);
        }
        self
    }

    /// Repeats the activation whenever it is ready, until another order or its target is lost.
    pub fn keep(mut self) -> Self {
        if let Intent::Activate { activation } = &mut self.intent {
            activation.keep = true;
        }
        self
    }

    /// Makes a move stand and use `ability` on each enemy that comes in range.
    pub fn engage(mut self, ability: AbilityId) -> Self {
        if let Intent::Move { engage, .. } = &mut self.intent {
            *engage = Some(ability);
        }
        self
    }

    /// Makes a move that [engages](Self::engage) approach the enemies within this distance.
    pub fn with_sight(mut self, distance: impl Into<Num>) -> Self {
        if let Intent::Move { sight, .. } = &mut self.intent {
            *sight = Some(distance.into());
        }
        self
    }

    /// Makes a move repeat its waypoints for ever.
    pub fn looped(mut self) -> Self {
        if let Intent::Move { repeats, .. } = &mut self.intent {
            *repeats = true;
        }
        self
    }

    /// Makes it wait until the unit's earlier orders are done.
    pub fn queue(mut self) -> Self {
        self.queue = true;
        self
    }

    /// Gives it to these units too. It is still one order, and a move keeps their formation.
    pub fn group(mut self, units: impl IntoIterator<Item = Entity>) -> Self {
        let mut units: Vec<Entity> = self.units().chain(units).collect();
        self.unit = units.iter().copied().fold(self.unit, Entity::min);
        units.retain(|&unit| unit != self.unit);
        self.group = Group::new(units);
        self
    }

    /// Gives the activation a `param`. Only the host can: params never travel in
    /// [`to_bytes`](Self::to_bytes).
    pub fn with_param(mut self, name: impl Into<Name>, value: impl Into<Num>) -> Self {
        if let Intent::Activate { activation } = &mut self.intent {
            activation.lineage.set_param(name.into(), value.into());
        }
        self
    }

    /// Sets a number of the sender's choosing, which every event that descends from it echoes.
    pub fn with_request(mut self, request: u32) -> Self {
        self.request = Some(request);
        self
    }

    /// Makes it a player's order, which only that player's units obey.
    ///
    /// Players' orders are taken after the host's, in an order of players that is drawn anew on
    /// each tick, and each player's in the order submitted.
    pub fn sent_by(self, player: Player) -> Command {
        Command { kind: CommandKind::Order { order: self, player: Some(player) } }
    }

    /// The unit that it is given to, or the first of its group.
    pub fn unit(&self) -> Entity {
        self.unit
    }

    /// All that it is given to, in entity order.
    pub fn units(&self) -> impl Iterator<Item = Entity> {
        core::iter::once(self.unit).chain(self.group.units().iter().copied())
    }

    /// The ability that it activates, if it does.
    pub fn ability(&self) -> Option<AbilityId> {
        self.activation().map(|activation| activation.ability)
    }

    /// Its request number.
    pub fn request(&self) -> Option<u32> {
        self.request
    }

    pub(crate) fn activation(&self) -> Option<&Activation> {
        self.intent.activation()
    }

    /// The bytes that a player sends to other peers.
    ///
    /// # Errors
    /// [`Error::Meaningless`] if it has params, and whatever submitting it would give.
    pub fn to_bytes(&self, rules: &Rules) -> Result<Vec<u8>, Error> {
        self.check_sendable(rules.tables())?;
        Ok(encode(self, rules))
    }

    /// Reads an order from bytes that need not be trusted. What it gives can be submitted.
    ///
    /// # Errors
    /// [`Error::Malformed`], or whatever [`to_bytes`](Self::to_bytes) would have given.
    pub fn from_bytes(bytes: &[u8], rules: &Rules) -> Result<Self, Error> {
        let order: Self = decode(bytes, rules)?;
        order.check_sendable(rules.tables())?;
        Ok(order)
    }

    fn check_sendable(&self, rules: &Tables) -> Result<(), Error> {
        if self.activation().is_some_and(|activation| !activation.lineage.is_absent()) {
            return Err(Error::Meaningless("a player's order cannot carry params"));
        }
        self.check(rules)
    }

    pub(crate) fn check(&self, rules: &Tables) -> Result<(), Error> {
        if self.group.units().len() >= Self::MAX_ITEMS {
            return Err(Error::Meaningless("a group has at most 1,024 units"));
        }
        if self.group.units().first().is_some_and(|&next| next <= self.unit) {
            return Err(Error::Meaningless("a group's units are repeated or out of order"));
        }
        let (items, points) = match &self.intent {
            Intent::Activate { activation: Activation { ability, aim, .. } } => {
                known(&rules.abilities, *ability)?;
                (aim.targets.len(), aim.point.as_slice())
            }
            Intent::Release { aim } => (aim.targets.len(), aim.point.as_slice()),
            Intent::Move { waypoints, .. } if waypoints.is_empty() => {
                return Err(Error::Meaningless("an order to move needs a waypoint"));
            }
            Intent::Move { waypoints, engage, .. } => {
                if let Some(ability) = engage {
                    known(&rules.abilities, *ability)?;
                }
                (waypoints.len(), &**waypoints)
            }
            Intent::Steer { way } => (1, core::slice::from_ref(way)),
            Intent::Cancel | Intent::Chase { .. } | Intent::Stop => return Ok(()),
        };
        if items > Self::MAX_ITEMS {
            return Err(Error::Meaningless("an order has at most 1,024 targets or waypoints"));
        }
        points.iter().copied().try_for_each(check_point)
    }
}
