//! What goes into a world: players' orders, the game's actions, and new entities.

mod action;
mod group;
mod lineage;
mod order;
mod resolved;
mod spawn;

use alloc::string::{String, ToString};
use alloc::vec::Vec;

pub use action::Action;
pub(crate) use group::Group;
pub(crate) use lineage::{Descent, Lineage, Origin};
pub use order::Order;
pub(crate) use order::{Activation, Aim, Intent};
pub(crate) use resolved::{ActionRef, ResolvedAction, Work};
pub use spawn::Spawn;

use crate::codec::{Field, Reader, Writer, record, variants};
use crate::error::Error;
use crate::num::Point;
use crate::rules::Rules;
use crate::rules::tables::{Catalog, Tables};
use crate::vocabulary::{AttributeId, Id, Player};

record! {
    /// Anything that can be submitted: an [`Order`] or an [`Action`] of the host's, which both
    /// convert into one, or a player's order from [`Order::sent_by`].
    #[must_use]
    pub struct Command {
        1 => kind: CommandKind,
    }
}

variants! {
    pub(crate) enum CommandKind {
        1 => Order { 1 => order: Order, 2 => player: Option<Player> },
        2 => Action { 1 => action: Action },
    }
}

impl Command {
    /// The order, if it is one.
    pub fn order(&self) -> Option<&Order> {
        match &self.kind {
            CommandKind::Order { order, .. } => Some(order),
            CommandKind::Action { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn action(&self) -> Option<&Action> {
        match &self.kind {
            CommandKind::Action { action } => Some(action),
            CommandKind::Order { .. } => None,
        }
    }

    /// The player who sent it, unless it is the host's.
    pub fn player(&self) -> Option<Player> {
        match self.kind {
            CommandKind::Order { player, .. } => player,
            CommandKind::Action { .. } => None,
        }
    }

    /// Portable bytes, which name definitions by their text, and which every later version reads.
    ///
    /// # Errors
    /// Whatever [`World::submit`](crate::World::submit) would say of one of the commands.
    pub fn encode(commands: &[Self], rules: &Rules) -> Result<Vec<u8>, Error> {
        commands.iter().try_for_each(|command| command.check(rules.tables()))?;
        Ok(encode(&commands.to_vec(), rules))
    }

    /// Reads what [`Command::encode`] wrote. Only trust the host's own bytes with this: read a
    /// player's with [`Order::from_bytes`].
    ///
    /// # Errors
    /// [`Error::Malformed`], or whatever submitting one of the commands would give.
    pub fn decode(bytes: &[u8], rules: &Rules) -> Result<Vec<Self>, Error> {
        let commands: Vec<Self> = decode(bytes, rules)?;
        commands.iter().try_for_each(|command| command.check(rules.tables()))?;
        Ok(commands)
    }

    /// Checks all that the simulation takes for granted about a command.
    #[inline(always)]
    pub(crate) fn check(&self, rules: &Tables) -> Result<(), Error> {
        match &self.kind {
            CommandKind::Order { order, .. } => order.check(rules),
            CommandKind::Action { action } => action.check(rules),
        }
    }
}

impl From<Order> for Command {
    fn from(order: Order) -> Self {
        Self { kind: CommandKind::Order { order, player: None } }
    }
}

impl From<Action> for Command {
    #[inline]
    fn from(action: Action) -> Self {
        Self { kind: CommandKind::Action { action } }
    }
}

fn encode(value: &impl Field, rules: &Rules) -> Vec<u8> {
    let mut out = Writer::new(rules.tables());
    value.write(&mut out);
    out.finish()
}

fn decode<T: Field>(bytes: &[u8], rules: &Rules) -> Result<T, Error> {
    let mut input = Reader::new(rules, bytes);
    let value = T::read(&mut input).and_then(|value| input.finish().map(|()| value));
    value.map_err(|fault| Error::Malformed(fault.to_string()))
}

/// Looks up an id that came from outside.
#[inline]
pub(crate) fn known<I: Id, T>(catalog: &Catalog<I, T>, id: I) -> Result<&T, Error> {
    let Some(item) = catalog.get(id) else { return Err(Error::OtherRules(I::NOUN)) };
    Ok(item)
}

pub(crate) fn check_point(point: Point) -> Result<(), Error> {
    if point.in_bounds() { Ok(()) } else { Err(Error::OutOfBounds(point)) }
}

/// Checks that an instant change may name this attribute.
#[inline]
pub(crate) fn check_stored(rules: &Tables, attribute: AttributeId) -> Result<(), Error> {
    if known(&rules.attributes, attribute)?.is_derived() {
        return Err(Error::Derived(String::from(rules.text(attribute.into()).unwrap_or_default())));
    }
    Ok(())
}
