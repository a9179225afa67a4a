//! The starting entities.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::Compiler;
use crate::command::{Spawn, check_stored};
use crate::def::Record;
use crate::diagnostic::{Code, Problem, Reporting};
use crate::host::Game;
use crate::num::{Num, Point};
use crate::rules::{Rules, VALUE_LIMIT};
use crate::scenario::names::EntityNames;
use crate::scenario::table::EntityTable;
use crate::vocabulary::{Entity, Name};
use crate::world::World;

/// Applies even if `game.limits.entities` is higher, so that one `count` cannot fill memory.
const MAX_ENTITIES: u32 = 1_000_000;

/// Stands in for the game while the entities are spawned to learn their handles, which depend on
/// neither the game nor the seed.
struct AnyGame;

impl Game for AnyGame {
    fn uses_builtin_space(&self) -> bool {
        true
    }

    fn supplies(&self, _: &str) -> bool {
        true
    }
}

impl Compiler<'_> {
    /// Also gives the members of each table that has `links`.
    pub(super) fn entities(
        &mut self,
        tables: &[EntityTable],
    ) -> (Vec<Spawn>, Vec<Vec<Entity>>, EntityNames) {
        let mut linking = Vec::new();
        let mut world = World::new(self.rules.clone(), 0);
        let (mut spawns, mut entity_names) = (Vec::new(), EntityNames::default());
        let wanted: u64 = tables.iter().map(|table| u64::from(table.count.unwrap_or(1))).sum();
        let fits = wanted <= u64::from(self.max_entities());
        self.each("entities", tables, |this, table| {
            let block = this.block(table, spawns.len());
            let members: Vec<Entity> = if fits {
                let spawned = block.iter().map(|spawn| world.spawn_with(spawn.clone(), &AnyGame));
                this.report_world_error(spawned.collect())?
            } else {
                // It will be refused, so the blocks that come first need not fill memory.
                let indices = (spawns.len() as u32..).take(block.len());
                indices.map(|index| Entity::new(index, NonZeroU32::MIN)).collect()
            };
            spawns.extend(block);
            linking.extend((!table.links.is_empty()).then(|| members.clone()));
            this.optional("name", &table.name, |this, name| {
                this.add_names(name, table, members, &mut entity_names)
            })
        });
        (spawns, linking, entity_names)
    }

    /// They come once every name is known, since one may be to a later entity.
    pub(super) fn links(
        &mut self,
        tables: &[EntityTable],
        linking: &[Vec<Entity>],
    ) -> Vec<(Entity, Name, Entity)> {
        let (mut linking, mut links) = (linking.iter(), Vec::new());
        self.each("entities", tables, |this, table| {
            let members = table.links.keys().next().and_then(|_| linking.next())?;
            this.count_items(members.len() as u64, table.links.len() as u64)?;
            for (name, to) in &table.links {
                let to = this.at("links", |this| this.at(name, |this| this.entity(to)));
                links.extend(
                    members.iter().filter_map(|&member| Some((member, name.as_str().into(), to?))),
                );
            }
            Some(())
        });
        links
    }

    fn add_names(
        &mut self,
        name: &str,
        table: &EntityTable,
        members: Vec<Entity>,
        entity_names: &mut EntityNames,
    ) -> Option<()> {
        let mut unused = |name: String, entity_names: &EntityNames| match entity_names
            .members(&name)
        {
            Some(_) => {
                self.fail(Problem::new(Code::Duplicate, format!("two entities are named `{name}`")))
            }
            None => Some(name),
        };
        let name = unused(name.into(), entity_names)?;
        if table.count.is_none() {
            entity_names.add(name, *members.first()?);
            return Some(());
        }
        for (number, &member) in (1_u32..).zip(&members) {
            entity_names.add(unused(format!("{name}{number}"), entity_names)?, member);
        }
        entity_names.add_block(name, members);
        Some(())
    }

    /// Gives spawns even after an error, so that the script's names still resolve.
    fn block(&mut self, table: &EntityTable, already: usize) -> Vec<Spawn> {
        let spawn = self.spawn(table);
        let count = self.at("count", |this| this.count(table.count.unwrap_or(1), &spawn, already));
        let spacing = self.spacing(table);
        let square = count.saturating_sub(1).isqrt() + 1;
        let columns = table.columns.unwrap_or(square).max(1);
        let Some(first) = spawn.position else { return alloc::vec![spawn; count as usize] };
        let place = |member: u32| {
            let (column, row) =
                (Num::from_count(member % columns), Num::from_count(member / columns));
            Point::new(first.x + spacing.x * column, first.y + spacing.y * row)
        };
        if let Some(outside) = (0..count).map(place).find(|point| !point.in_bounds()) {
            self.at("spacing", |this| this.bounded(outside));
        }
        (0..count).map(|member| spawn.clone().at(place(member).clamped())).collect()
    }

    fn max_entities(&self) -> u32 {
        self.rules.tables().game.limits.entities.min(MAX_ENTITIES)
    }

    /// `wanted`, or 1 at most if there is no room for so many.
    fn count(&mut self, wanted: u32, spawn: &Spawn, already: usize) -> u32 {
        let most = self.max_entities();
        let room = (most as usize).saturating_sub(already);
        if wanted as usize > room {
            let message = format!("this scenario can start with {most} entities at most");
            let mut problem = Problem::new(Code::TooLarge, message);
            problem.help = (most == self.rules.storable_entities()).then(|| VALUE_LIMIT.into());
            self.raise(problem);
            return u32::from(room > 0);
        }
        let Spawn { attributes, tags, effects, abilities, .. } = spawn;
        let parts = attributes.len() + tags.len() + effects.len() + abilities.len();
        self.count_items(wanted.into(), parts as u64).map_or(1, |()| wanted)
    }

    fn spacing(&mut self, table: &EntityTable) -> Point {
        let lacking = [("count", table.count.is_none()), ("position", table.position.is_none())];
        if let Some((needed, _)) = lacking.into_iter().find(|&(_, lacks)| lacks) {
            for key in table.stated().into_iter().filter(|key| ["columns", "spacing"].contains(key))
            {
                self.meaningless(key, &format!("means nothing without `{needed}`"));
            }
        }
        if table.columns == Some(0) {
            self.raise_at(
                "columns",
                Problem::new(Code::OutOfRange, "there must be at least 1 column"),
            );
        }
        match self.each("spacing", &table.spacing, Self::number)[..] {
            [] => Point::new(1, 1),
            [step] => Point::new(step, step),
            [x, y] => Point::new(x, y),
            [x, y, ..] => {
                self.raise_at(
                    "spacing",
                    Problem::new(Code::WrongType, "expected a number or `[x, y]`"),
                );
                Point::new(x, y)
            }
        }
    }

    fn spawn(&mut self, table: &EntityTable) -> Spawn {
        let unit = self.optional("unit", &table.unit, |this, name| this.find(name, Rules::unit));
        let facing = self.at("facing", |this| this.number(&table.facing));
        let mut spawn = unit.map_or_else(Spawn::new, Spawn::unit);
        spawn = spawn.team(table.team).facing(facing.unwrap_or_default()).bot(table.bot);
        spawn.player = table.player;
        spawn.position = self.optional("position", &table.position, Self::point);
        spawn.attributes = self.numbers("attributes", &table.attributes, |this, name| {
            let attribute = this.find(name, Rules::attribute)?;
            this.report_world_error(
                check_stored(this.rules.tables(), attribute).map(|()| attribute),
            )
        });
        spawn.tags = table
            .tags
            .iter()
            .filter_map(|tag| self.at("tags", |this| this.find(tag, Rules::tag)))
            .collect();
        spawn.effects =
            self.each("effects", &table.effects, |this, name| this.find(name, Rules::effect));
        spawn.abilities = self.each("abilities", &table.abilities, |this, name| {
            let ability = this.find(name, Rules::ability)?;
            (!table.levels.contains_key(name)).then_some((ability, Num::ONE))
        });
        spawn.abilities.extend(
            self.numbers("levels", &table.levels, |this, name| this.find(name, Rules::ability)),
        );
        spawn
    }
}
