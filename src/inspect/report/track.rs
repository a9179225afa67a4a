//! One unit's part in a match.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::series::{Series, push_position};
use crate::host::View;
use crate::inspect::number::scaled;
use crate::vocabulary::{AbilityId, Entity, Id, Reason, Tick};

/// A cast, or a time for which an effect was active with one count of stacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// An index into the [`Summary`](super::Summary)'s `abilities` or `effects`.
    pub id: usize,
    /// The tick on which it started, or was first seen.
    pub from: Tick,
    /// The tick on which it ended, unless it ran to the end of the match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Tick>,
    /// An effect's stacks over all its instances, if there was more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stacks: Option<u32>,
    /// The code of the [`Reason`] for which a cast was interrupted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
}

impl Span {
    fn open(id: usize, from: Tick) -> Self {
        Self { id, from, to: None, stacks: None, reason: None }
    }
}

/// One entity through a match.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct UnitTrack {
    /// What [`Names`](crate::inspect::Names) calls it.
    pub name: String,
    /// Whether it had a summoner.
    pub summoned: bool,
    /// Its summoner, as an index into [`MatchHistory::units`](super::MatchHistory::units).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summoner: Option<usize>,
    /// Its size when it was first seen.
    pub radius: f64,
    /// Its team.
    pub team: Series,
    /// 1 while alive, 2 while dead, and 0 once despawned.
    pub state: Series,
    /// 1 while it is hidden inside another. It is empty until it first is.
    pub hidden: Series,
    /// Its x and y in hundredths, each to within two of them. They are empty if it had no position.
    pub path: [Series; 2],
    /// The ends of the wall that it is, each like `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall: Option<[[Series; 2]; 2]>,
    /// The current value of each of [`Summary::attributes`](super::Summary::attributes), in
    /// ten-thousandths.
    pub values: Vec<Series>,
    /// The `max` of `game.life`, in ten-thousandths. It is empty if there is none.
    pub full_life: Series,
    /// Its casts, in order of start.
    pub casts: Vec<Span>,
    /// The effects that were active on it while it lived, in order of start.
    pub effects: Vec<Span>,
    /// The indexes of the `effects` that have not ended.
    #[serde(skip)]
    open_effects: Vec<usize>,
}

impl UnitTrack {
    /// For an entity that is first seen on this tick. It may have despawned already.
    pub(super) fn new(world: &View, entity: Entity, name: String) -> Self {
        let mut track = Self {
            name,
            summoned: world.summoner(entity).is_some(),
            radius: world.radius(entity).unwrap_or_default().to_f64(),
            values: world.rules().attributes().map(|_| Series::default()).collect(),
            ..Self::default()
        };
        // A cast that starts on this tick is added by its `activated` event.
        if let Some(cast) = world.cast(entity).filter(|cast| cast.elapsed_ticks > 0) {
            track.start_cast(world.tick(), cast.ability);
        }
        track.sample_attributes(world, entity);
        track
    }

    pub(super) fn sample_attributes(&mut self, world: &View, entity: Entity) {
        let full_life = world.rules().life().and_then(|life| world.maximum(entity, life));
        let values = world.rules().attributes().map(|attribute| world.current(entity, attribute));
        let samples = self.values.iter_mut().zip(values).chain([(&mut self.full_life, full_life)]);
        for (series, value) in samples {
            if let Some(value) = value {
                series.push(world.tick(), scaled(value, 10_000.0));
            }
        }
    }

    /// Samples all that can change without an event.
    pub(super) fn sample(&mut self, world: &View, entity: Entity) {
        let (tick, alive) = (world.tick(), world.is_alive(entity));
        self.state.push(tick, if alive { 1 } else { 2 * i64::from(world.exists(entity)) });
        if world.is_hidden(entity) || !self.hidden.corners().is_empty() {
            self.hidden.push(tick, world.is_hidden(entity).into());
        }
        if let Some(team) = world.team(entity) {
            self.team.push(tick, team.into());
        }
        if let Some(position) = world.position(entity) {
            push_position(&mut self.path, tick, position);
        }
        if let Some(wall) = world.wall(entity) {
            let [from, to] = self.wall.get_or_insert_default();
            push_position(from, tick, wall.from);
            push_position(to, tick, wall.to);
        }
        self.update_effects(tick, if alive { active_stacks(world, entity) } else { Vec::new() });
    }

    /// Closes the spans that `active` does not continue, and opens one for each of the rest.
    fn update_effects(&mut self, tick: Tick, mut active: Vec<(usize, u32)>) {
        self.open_effects.retain(|&index| {
            let span = &mut self.effects[index];
            debug_assert!(span.to.is_none(), "a span is closed only once");
            let same = active.iter().position(|&it| it == (span.id, span.stacks.unwrap_or(1)));
            match same {
                Some(position) => _ = active.remove(position),
                None => span.to = Some(tick),
            }
            same.is_some()
        });
        for (id, stacks) in active {
            let stacks = (stacks > 1).then_some(stacks);
            self.open_effects.push(self.effects.len());
            self.effects.push(Span { stacks, ..Span::open(id, tick) });
        }
    }

    pub(super) fn start_cast(&mut self, tick: Tick, ability: AbilityId) {
        self.casts.push(Span::open(ability.index(), tick));
    }

    pub(super) fn end_cast(&mut self, tick: Tick, ability: AbilityId, reason: Option<Reason>) {
        let is_running = |span: &&mut Span| span.id == ability.index() && span.to.is_none();
        if let Some(span) = self.casts.iter_mut().rfind(is_running) {
            (span.to, span.reason) = (Some(tick), reason.map(Reason::code));
        }
    }
}

/// The index of each active effect, with its stacks over all instances.
fn active_stacks(world: &View, entity: Entity) -> Vec<(usize, u32)> {
    let mut totals: Vec<(usize, u32)> = Vec::new();
    for instance in world.effects(entity).filter(|instance| instance.active) {
        let id = instance.effect.index();
        match totals.iter_mut().find(|(other, _)| *other == id) {
            Some((_, stacks)) => *stacks = stacks.saturating_add(instance.stacks),
            None => totals.push((id, instance.stacks)),
        }
    }
    totals
}
