//! What a game's system can do while it runs.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::OnceCell;

use super::systems::Declaration;
use super::{Access, View};
use crate::command::{Action, Command, CommandKind, ResolvedAction, Spawn, Work, check_point};
use crate::error::Error;
use crate::num::{Direction, Num, Point, Stream, chance};
use crate::rules::Rules;
use crate::state::{Draws, Event};
use crate::vocabulary::{AttributeId, Entity, Name, Operation, Player, Subject, TagId, Team, Tick};

/// A write that a system asked for.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Now(Action),
    Position(Entity, Point),
    Facing(Entity, Direction),
    Spawn(Box<Spawn>),
    NextTick(Command),
}

/// One run of a [`System`](crate::System).
///
/// Reads see the world as the system found it. Writes take effect in order as soon as it returns,
/// and those to an entity that is gone are skipped. If it fails, or touches an attribute or a tag
/// that it did not declare, all its writes are dropped, the tick runs on, and
/// [`World::step_with`](crate::World::step_with) gives the error.
#[derive(Debug)]
pub struct Turn<'a> {
    pub(crate) world: &'a View,
    pub(crate) declaration: &'a Declaration,
    pub(crate) draws: &'a mut Draws,
    pub(crate) edits: &'a mut Vec<Edit>,
    /// Kept here too, so that a system cannot hide it.
    pub(crate) trespass: OnceCell<Error>,
}

impl<'a> Turn<'a> {
    /// All that can be read of the world. What is read through it need not be declared, and so
    /// plays no part in [placing](crate::System) the system. The system can write while it holds it.
    pub fn view(&self) -> &'a View {
        self.world
    }

    /// The world's rules.
    pub fn rules(&self) -> &Rules {
        self.world.rules()
    }

    /// The tick that is running.
    pub fn tick(&self) -> Tick {
        self.world.tick()
    }

    /// The tick's events so far.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.world.events()
    }

    /// Every entity, in entity order. It is a copy, so the system can write as it goes.
    pub fn entities(&self) -> Vec<Entity> {
        self.world.entities().collect()
    }

    /// See [`View::is_alive`].
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.world.is_alive(entity)
    }

    /// See [`View::team`].
    pub fn team(&self, entity: Entity) -> Option<Team> {
        self.world.team(entity)
    }

    /// See [`View::player`].
    pub fn player(&self, entity: Entity) -> Option<Player> {
        self.world.player(entity)
    }

    /// See [`View::user_data`].
    pub fn user_data(&self, entity: Entity) -> Option<u64> {
        self.world.user_data(entity)
    }

    /// See [`View::position`].
    pub fn position(&self, entity: Entity) -> Option<Point> {
        self.world.position(entity)
    }

    /// See [`View::facing`].
    pub fn facing(&self, entity: Entity) -> Option<Num> {
        self.world.facing(entity)
    }

    /// See [`View::destination`].
    pub fn destination(&self, entity: Entity) -> Option<Point> {
        self.world.destination(entity)
    }

    /// See [`View::base`].
    ///
    /// # Errors
    /// [`Error::Undeclared`].
    pub fn base(&self, entity: Entity, attribute: AttributeId) -> Result<Option<Num>, Error> {
        self.may_read(attribute.into()).map(|()| self.world.base(entity, attribute))
    }

    /// See [`View::current`].
    ///
    /// # Errors
    /// [`Error::Undeclared`].
    pub fn current(&self, entity: Entity, attribute: AttributeId) -> Result<Option<Num>, Error> {
        self.may_read(attribute.into()).map(|()| self.world.current(entity, attribute))
    }

    /// See [`View::has_tag`].
    ///
    /// # Errors
    /// [`Error::Undeclared`].
    pub fn has_tag(&self, entity: Entity, tag: TagId) -> Result<bool, Error> {
        self.may_read(tag.into()).map(|()| self.world.has_tag(entity, tag))
    }

    /// Changes an attribute's base.
    ///
    /// # Errors
    /// [`Error::Undeclared`], [`Error::Derived`] or [`Error::OtherRules`].
    pub fn modify(
        &mut self,
        entity: Entity,
        attribute: AttributeId,
        operation: Operation,
        magnitude: impl Into<Num>,
    ) -> Result<(), Error> {
        self.write(Action::modify(attribute, operation, magnitude).to(entity))
    }

    /// Adds a loose tag.
    ///
    /// # Errors
    /// [`Error::Undeclared`] or [`Error::OtherRules`].
    pub fn add_tag(&mut self, entity: Entity, tag: TagId) -> Result<(), Error> {
        self.write(Action::add_tag(tag).to(entity))
    }

    /// Removes a loose tag.
    ///
    /// # Errors
    /// [`Error::Undeclared`] or [`Error::OtherRules`].
    pub fn remove_tag(&mut self, entity: Entity, tag: TagId) -> Result<(), Error> {
        self.write(Action::remove_tag(tag).to(entity))
    }

    /// Moves an entity.
    ///
    /// # Errors
    /// [`Error::OutOfBounds`].
    pub fn set_position(
        &mut self,
        entity: Entity,
        position: impl Into<Point>,
    ) -> Result<(), Error> {
        let position = position.into();
        check_point(position).map(|()| self.edits.push(Edit::Position(entity, position)))
    }

    /// Turns an entity, counter-clockwise from +x.
    pub fn set_facing(&mut self, entity: Entity, degrees: impl Into<Num>) {
        self.edits.push(Edit::Facing(entity, Direction::from_degrees(degrees.into())));
    }

    /// Adds an entity, on any team, as soon as the system returns. Its `spawned` event has its
    /// handle. A full world gives a `limit` event instead.
    ///
    /// # Errors
    /// [`Error::OutOfBounds`], [`Error::Derived`] or [`Error::OtherRules`].
    pub fn spawn(&mut self, spawn: Spawn) -> Result<(), Error> {
        spawn.check(self.rules().tables()).map(|()| self.edits.push(Edit::Spawn(spawn.into())))
    }

    /// Queues a command for the next tick.
    ///
    /// # Errors
    /// As for [`World::submit`](crate::World::submit), or [`Error::Undeclared`] for a plain
    /// `modify`, `add_tag` or `remove_tag`.
    pub fn submit(&mut self, command: impl Into<Command>) -> Result<(), Error> {
        let command = command.into();
        command.check(self.rules().tables())?;
        if let CommandKind::Action { action } = &command.kind {
            self.may_do(action)?;
        }
        self.edits.push(Edit::NextTick(command));
        Ok(())
    }

    /// A whole number from `low` to `high`, drawn from the world's chance in `source`'s name.
    pub fn roll(&mut self, source: Option<Entity>, low: i32, high: i32) -> i32 {
        chance::roll(self.draws.next(source), low.into(), high.into()).to_int()
    }

    /// True with this probability, drawn from the world's chance in `source`'s name.
    pub fn chance(&mut self, source: Option<Entity>, probability: Num) -> bool {
        chance::passes(self.draws.next(source), probability)
    }

    /// A stream of the system's own, which does not move the world's chance. It depends only on
    /// the seed, the tick, the system's name and `key`.
    pub fn fork(&self, key: u64) -> Stream {
        let system = Name::from(&*self.declaration.name).to_bits();
        Stream::new(chance::mix(
            chance::draw(self.world.seed(), self.tick(), system, u32::MAX),
            key,
        ))
    }

    fn write(&mut self, action: Action) -> Result<(), Error> {
        action.check(self.rules().tables())?;
        self.may_do(&action).map(|()| self.edits.push(Edit::Now(action)))
    }

    fn may_do(&self, action: &Action) -> Result<(), Error> {
        let access = match action.work {
            Work::Plain { resolved: ResolvedAction::Modify { attribute, .. } } => attribute.into(),
            Work::Plain {
                resolved: ResolvedAction::AddTag { tag } | ResolvedAction::RemoveTag { tag },
            } => tag.into(),
            _ => return Ok(()),
        };
        self.permit(&self.declaration.writes, access, "writes")
    }

    fn may_read(&self, access: Access) -> Result<(), Error> {
        self.permit(&self.declaration.reads, access, "reads")
    }

    fn permit(&self, declared: &[Access], access: Access, verb: &'static str) -> Result<(), Error> {
        let rules = self.rules().tables();
        let covers = |&declared: &Access| match (declared, access) {
            (Access::Tag(parent), Access::Tag(tag)) => {
                rules.tags.get(parent).is_some() && rules.tag_matches(parent, tag)
            }
            _ => declared == access,
        };
        if declared.iter().any(covers) {
            return Ok(());
        }
        let subject = match access {
            Access::Attribute(attribute) => Subject::Attribute(attribute),
            Access::Tag(tag) => Subject::Tag(tag),
        };
        let name = rules.text(subject).unwrap_or("an id from other rules").into();
        let error = Error::Undeclared { system: self.declaration.name.clone(), verb, name };
        self.trespass.get_or_init(|| error.clone());
        Err(error)
    }
}
