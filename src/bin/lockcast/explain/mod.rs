//! `lockcast explain`: why a number or a verdict is what it is, on one tick of a scenario.

mod ability;
mod attribute;
mod description;
mod hits;

use std::path::PathBuf;

use lockcast::inspect::{Level, Names};
use lockcast::{Entity, Num, Point, Scenario, Tick, UnknownName, World};

use crate::exit::{Exit, Fault};
use crate::output::Output;
use crate::scenario::{Overrides, advance};

/// Explain an attribute, an ability, an effect or a tick's hits
///
/// It plays the scenario up to a tick, and answers on the state just after it.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lockcast explain duel.toml --at 40 hero.Speed
  lockcast explain duel.toml --at 40 hero.Fireball --target ogre
  lockcast explain duel.toml --at 48 ogre")]
pub struct Args {
    /// A TOML or JSON file with a [scenario] table
    scenario: PathBuf,
    /// ENTITY.Attribute, ENTITY.Ability, ENTITY.Effect, or ENTITY for the hits that it dealt or took [default:
    /// every hit]
    subject: Option<String>,
    /// The tick [default: the last]
    #[arg(long, value_name = "TICK")]
    at: Option<Tick>,
    /// Aim the ability at this entity. May be repeated
    #[arg(long, value_name = "ENTITY")]
    target: Vec<String>,
    /// Aim the ability at this point
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    point: Option<Point>,
    /// Describe the ability at this level, or at the `next` [default: the level held]
    #[arg(long, value_name = "N|next", value_parser = description::parse_level)]
    level: Option<Level>,
    #[command(flatten)]
    overrides: Overrides,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let (scenario, seed) = self.overrides.load(&self.scenario)?;
        let mut context = Context::new(&scenario, seed)?;
        let mut last_hits = hits::LastHits::default();
        while self.at != Some(context.world.tick()) && scenario.outcome(&context.world).is_none() {
            last_hits.record(&context.world);
            context.step(&scenario)?;
        }
        let end = context.world.tick();
        if let Some(at) = self.at.filter(|&at| at > end) {
            return Err(Fault::bad_input(format!(
                "there is no tick {at}: the scenario ends on tick {end}"
            )));
        }
        let (entity, member) = match &self.subject {
            Some(subject) => context.split(subject).map(|(entity, rest)| (Some(entity), rest))?,
            None => (None, None),
        };
        let is_ability = member.is_some_and(|name| scenario.rules().ability(name).is_ok());
        if !is_ability && (self.point.is_some() || self.level.is_some() || !self.target.is_empty())
        {
            return Err(Fault::bad_input(
                "--level, --target and --point are only for ENTITY.Ability",
            ));
        }
        match entity.zip(member) {
            Some((entity, member)) => self.explain_member(&context, entity, member, out)?,
            None => hits::print(&context, entity, &last_hits, out),
        }
        Ok(Exit::Success)
    }

    /// An attribute, an ability and an effect may share a name, and then each is explained.
    fn explain_member(
        &self,
        context: &Context,
        entity: Entity,
        name: &str,
        out: &mut Output,
    ) -> Result<(), Fault> {
        let rules = context.world.rules();
        let (attribute, ability) = (rules.attribute(name), rules.ability(name));
        let effect = rules.effect(name);
        if let (Err(attribute), Err(ability), Err(effect)) = (&attribute, &ability, &effect) {
            return Err(unknown_member([attribute, ability, effect]));
        }
        if !context.world.exists(entity) {
            let (who, tick) = (context.names.entity(entity), context.world.tick());
            return Err(Fault::bad_input(format!("{who} has despawned by tick {tick}")));
        }
        let is_only_effect = attribute.is_err() && ability.is_err();
        if let Ok(attribute) = attribute {
            attribute::print(context, entity, attribute, out);
        }
        if let Ok(ability) = ability {
            let targets = self.target.iter().map(|name| context.entity(name));
            let aim =
                ability::Aim { targets: targets.collect::<Result<_, _>>()?, point: self.point };
            ability::print(context, entity, ability, &aim, out)?;
            let parties = (entity, aim.targets.first().copied());
            description::print_ability(context, parties, (ability, self.level), out)?;
        }
        if let Ok(effect) = effect
            && (is_only_effect || context.world.effects(entity).any(|held| held.effect == effect))
        {
            description::print_effect(context, entity, effect, out);
        }
        Ok(())
    }
}

/// A scenario's world, and what to call things in it.
struct Context {
    world: World,
    names: Names,
}

impl Context {
    /// An error lists this many names at most.
    const MAX_LISTED: usize = 12;

    fn new(scenario: &Scenario, seed: u64) -> Result<Self, Fault> {
        let mut context = Self { world: scenario.world(seed)?, names: Names::of(scenario) };
        context.world.trace_hits(true);
        context.names.learn(&context.world);
        Ok(context)
    }

    fn step(&mut self, scenario: &Scenario) -> Result<(), Fault> {
        advance(scenario, &mut self.world)?;
        self.names.learn(&self.world);
        Ok(())
    }

    /// Indexes are reused, so two entities can have a name such as `Wolf#7`. One that is still in
    /// the world is preferred.
    fn find(&self, name: &str) -> Option<Entity> {
        let mut known = self.world.entities().chain(self.names.entities());
        known.find(|&entity| self.names.entity(entity) == name)
    }

    fn entity(&self, name: &str) -> Result<Entity, Fault> {
        self.find(name).ok_or_else(|| self.unknown_entity(name))
    }

    fn unknown_entity(&self, name: &str) -> Fault {
        let listed = self.world.entities().take(Self::MAX_LISTED);
        let listed: Vec<_> = listed.map(|entity| self.names.entity(entity)).collect();
        let others = match self.world.entity_count() - listed.len() {
            _ if listed.is_empty() => "none".into(),
            0 => listed.join(", "),
            more => format!("{} and {more} more", listed.join(", ")),
        };
        let tick = self.world.tick();
        Fault::bad_input(format!("unknown entity `{name}`; on tick {tick} there are {others}"))
    }

    /// An entity, and what follows its dot. Either name may have dots of its own.
    fn split<'a>(&self, subject: &'a str) -> Result<(Entity, Option<&'a str>), Fault> {
        let splits = subject.rmatch_indices('.');
        let splits = splits.map(|(dot, _)| (&subject[..dot], Some(&subject[dot + 1..])));
        let mut readings = [(subject, None)].into_iter().chain(splits);
        readings
            .find_map(|(name, rest)| Some((self.find(name)?, rest)))
            .ok_or_else(|| self.unknown_entity(subject.split('.').next().unwrap_or(subject)))
    }

    /// As in `30t (1.5s)`.
    fn time(&self, ticks: Tick) -> String {
        let seconds = f64::from(ticks) / f64::from(self.world.rules().tick_rate());
        format!("{ticks}t ({}s)", (seconds * 100.0).round() / 100.0)
    }
}

fn unknown_member(faults: [&UnknownName; 3]) -> Fault {
    let meant = faults.iter().find_map(|fault| fault.suggestion());
    let hint = meant.map_or_else(String::new, |meant| format!("; did you mean `{meant}`?"));
    Fault::bad_input(format!("unknown attribute, ability or effect `{}`{hint}", faults[0].name()))
}

fn point(text: &str) -> Result<Point, String> {
    let (x, y) = text.split_once(',').ok_or("write it as X,Y")?;
    let number = |text: &str| text.trim().parse::<Num>().map_err(|error| error.to_string());
    Ok(Point::new(number(x)?, number(y)?))
}
