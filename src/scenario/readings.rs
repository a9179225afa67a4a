//! What a formula reads of the world, spelt as a script would.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::names::EntityNames;
use crate::formula::{Aggregate, EntityRef, Formula, Gather, Hop, PlaceRef, Read, Role, Scope};
use crate::host::{Game, View};
use crate::num::{Exact, Num};
use crate::sim::evaluate;
use crate::vocabulary::{Name, Subject};

/// A line such as `hero.Mana = 30` for each read, in the order written, whether or not `and`, `or`
/// or `if` skipped it.
pub(super) fn readings(
    formula: &Formula,
    world: &View,
    game: &impl Game,
    entity_names: &EntityNames,
) -> Vec<String> {
    let printer = ReadPrinter { world, entity_names };
    let mut lines = Vec::new();
    formula.any(&mut |part| {
        let printed = match part {
            // What is read of each that a selector finds has no one value.
            Formula::Read(read)
                if read.entities().into_iter().flatten().any(|it| it.role == Role::Target) =>
            {
                None
            }
            Formula::Read(read) => printer.read(read),
            Formula::Gather(gather) => Some((printer.gather(gather), false)),
            Formula::Calc(name, _) => {
                Some((format!("calc('{}', ...)", printer.name(*name)), false))
            }
            _ => None,
        };
        if let Some((text, is_truth)) = printed {
            let value = evaluate(part, world, game);
            let value = if is_truth { value.is_true().to_string() } else { value.to_string() };
            let line = format!("{text} = {value}");
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        false
    });
    lines
}

/// The despawned entities whose attributes the formula reads without testing that they exist.
/// What `and`, `or` or `if` skips is not read.
pub(super) fn despawned_reads(
    formula: &Formula,
    world: &View,
    entity_names: &EntityNames,
) -> Vec<String> {
    let mut recorder = ReadRecorder { world, attribute_owners: Vec::new() };
    formula.eval(&mut recorder);
    let is_unguarded = |who: &EntityRef| {
        let exists = Formula::Read(Read::Exists(who.clone()));
        !evaluate(&exists, world, &()).is_true() && !formula.any(&mut |part| *part == exists)
    };
    let owners = recorder.attribute_owners.into_iter().filter(is_unguarded);
    owners.map(|who| ReadPrinter { world, entity_names }.who(&who)).collect()
}

/// Evaluates a formula in a world with no game, and notes whose attributes it reads.
struct ReadRecorder<'a> {
    world: &'a View,
    attribute_owners: Vec<EntityRef>,
}

impl Scope for ReadRecorder<'_> {
    fn is_decimal(&self) -> bool {
        self.world.rules().tables().edition.decimal_arithmetic
    }

    fn read(&mut self, read: &Read) -> Num {
        if let Read::Current(who, _) | Read::Base(who, _) = read
            && who.role != Role::Target
            && !self.attribute_owners.contains(who)
        {
            self.attribute_owners.push(who.clone());
        }
        evaluate(&Formula::Read(read.clone()), self.world, &())
    }

    /// Any draw will do: a branch that chance can take is worth a warning.
    fn draw(&mut self) -> u64 {
        0
    }

    fn gather(&mut self, gather: &Gather) -> Exact {
        evaluate(&Formula::Gather(gather.clone().into()), self.world, &()).into()
    }

    /// Rules that have a `calc` do not run without a game.
    fn calc(&mut self, _: Name, _: &[Num]) -> Num {
        Num::ZERO
    }
}

struct ReadPrinter<'a> {
    world: &'a View,
    entity_names: &'a EntityNames,
}

impl ReadPrinter<'_> {
    /// Its text, and whether it is true or false rather than a number. A script has no context to
    /// read, so those reads are left out.
    fn read(&self, read: &Read) -> Option<(String, bool)> {
        let of = |who, subject: Subject| format!("{}, '{}'", self.who(who), self.name(subject));
        let from = |source: &Option<Box<EntityRef>>| {
            source.as_ref().map_or_else(String::new, |it| format!(", {}", self.who(it)))
        };
        Some(match read {
            Read::Current(who, id) => (format!("{}.{}", self.who(who), self.name(*id)), false),
            Read::Base(who, id) => (format!("base({}.{})", self.who(who), self.name(*id)), false),
            Read::Has(who, id) => (format!("has({})", of(who, (*id).into())), true),
            Read::Alive(who) => (format!("alive({})", self.who(who)), true),
            Read::Exists(who) => (format!("exists({})", self.who(who)), true),
            Read::Casting(who) => (format!("casting({})", self.who(who)), true),
            Read::Idle(who) => (format!("idle({})", self.who(who)), true),
            Read::Enemy(a, b) => (format!("enemy({}, {})", self.who(a), self.who(b)), true),
            Read::Same(a, b) => (format!("same({}, {})", self.who(a), self.who(b)), true),
            Read::StacksOf(who, id, by) => {
                (format!("stacks({}{})", of(who, (*id).into()), from(by)), false)
            }
            Read::Remaining(who, id, by) => {
                (format!("remaining({}{})", of(who, (*id).into()), from(by)), false)
            }
            Read::Cooldown(who, id) => (format!("cooldown({})", of(who, (*id).into())), false),
            Read::Charges(who, id) => (format!("charges({})", of(who, (*id).into())), false),
            Read::Distance(a, b) => {
                (format!("distance({}, {})", self.spot(a), self.spot(b)), false)
            }
            Read::X(spot) => (format!("x({})", self.spot(spot)), false),
            Read::Y(spot) => (format!("y({})", self.spot(spot)), false),
            Read::Age(who) => (format!("age({})", self.who(who)), false),
            Read::Team(who) => (format!("team({})", self.who(who)), false),
            Read::Facing(who) => (format!("facing({})", self.who(who)), false),
            Read::Bearing(who, to) => {
                (format!("bearing({}, {})", self.who(who), self.spot(to)), false)
            }
            Read::Moving(who) => (format!("moving({})", self.who(who)), true),
            Read::Travelled(who) => (format!("travelled({})", self.who(who)), false),
            Read::LevelOf(who, id) => (format!("level_of({})", of(who, (*id).into())), false),
            Read::VarOf(who, id, var, by) => (
                format!("var({}, '{}'{})", of(who, (*id).into()), self.name(*var), from(by)),
                false,
            ),
            Read::Now => ("now".into(), false),
            _ => return None,
        })
    }

    fn gather(&self, gather: &Gather) -> String {
        let selector =
            self.world.rules().tables().selectors.names().text(gather.selector).unwrap_or_default();
        match gather.aggregate {
            Aggregate::Count => format!("count_of('{selector}')"),
            Aggregate::Sum => format!("sum_of('{selector}', ...)"),
            Aggregate::Min => format!("min_of('{selector}', ...)"),
            Aggregate::Max => format!("max_of('{selector}', ...)"),
        }
    }

    fn name(&self, subject: impl Into<Subject>) -> &str {
        self.world.rules().name(subject).unwrap_or_default()
    }

    fn who(&self, who: &EntityRef) -> String {
        let name = if let Role::Fixed(entity) = who.role {
            self.entity_names.label(entity)
        } else {
            String::new()
        };
        who.hops().iter().fold(name, |inner, hop| match *hop {
            Hop::Summoner => format!("summoner({inner})"),
            Hop::AttachedTo => format!("attached_to({inner})"),
            Hop::Linked(name) => format!("linked({inner}, '{}')", self.name(name)),
        })
    }

    fn spot(&self, spot: &PlaceRef) -> String {
        match spot {
            PlaceRef::Entity(who) => self.who(who),
            PlaceRef::Point => "point".into(),
        }
    }
}
