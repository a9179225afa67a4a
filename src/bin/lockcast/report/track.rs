//! One unit's or projectile's part in a match. `page/data.js` reads these.

use lockcast::{AbilityId, EffectId, Entity, Event, EventKind, Point, Team, Tick, View};
use serde::Serialize;

use super::series::{Series, in_parts};

/// Positions in hundredths, to within two of them.
#[derive(Debug, Default, Serialize)]
pub struct Path(Series<2>, Series<2>);

impl Path {
    pub fn push(&mut self, tick: Tick, Point { x, y }: Point) {
        self.0.push(tick, in_parts(x, 100.0));
        self.1.push(tick, in_parts(y, 100.0));
    }
}

#[derive(Debug, Serialize)]
pub struct Flight {
    pub team: Team,
    pub from: Tick,
    /// The last tick on which it was seen.
    pub last: Tick,
    pub path: Path,
}

/// A cast, or a time for which an effect was active at one count of stacks. The page takes one
/// with no `to` as running to the end.
#[derive(Debug, Serialize)]
struct Span {
    /// The index of its ability or effect.
    id: usize,
    from: Tick,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<Tick>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stacks: Option<u32>,
    /// Why a cast was interrupted.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

impl Span {
    fn open(id: usize, from: Tick) -> Self {
        Self { id, from, to: None, stacks: None, reason: None }
    }
}

/// Abilities and effects in order of id, which is how the page lists their names.
#[derive(Debug)]
pub struct Ids {
    abilities: Vec<AbilityId>,
    effects: Vec<EffectId>,
}

impl Ids {
    pub fn new(rules: &lockcast::Rules) -> Self {
        Self { abilities: rules.abilities().collect(), effects: rules.effects().collect() }
    }

    pub fn ability(&self, ability: AbilityId) -> usize {
        self.abilities.partition_point(|&id| id < ability)
    }

    fn effect(&self, effect: EffectId) -> usize {
        self.effects.partition_point(|&id| id < effect)
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Track {
    name: String,
    summoned: bool,
    radius: f64,
    team: Series<0>,
    /// 1 while alive, 2 while dead, and 0 once despawned.
    state: Series<0>,
    path: Path,
    /// Each attribute's current value, in ten-thousandths, which is exact.
    values: Vec<Series<0>>,
    /// The `max` of `game.life`, likewise.
    full_life: Series<0>,
    casts: Vec<Span>,
    effects: Vec<Span>,
    /// Which of `effects` are open.
    #[serde(skip)]
    active: Vec<usize>,
}

impl Track {
    /// For an entity that is first seen on this tick. It may be gone already.
    pub fn new(world: &View, entity: Entity, name: String, ids: &Ids) -> Self {
        let running =
            world.cast(entity).map(|cast| (ids.ability(cast.ability), cast.elapsed_ticks));
        // A cast that starts on this very tick has its own event.
        let running = running.filter(|&(_, elapsed)| elapsed > 0);
        let mut track = Self {
            name,
            summoned: world.summoner(entity).is_some(),
            radius: world.radius(entity).unwrap_or_default().to_f64(),
            values: world.rules().attributes().map(|_| Series::default()).collect(),
            casts: running.map(|(id, _)| Span::open(id, world.tick())).into_iter().collect(),
            ..Self::default()
        };
        track.sample_values(world, entity);
        track
    }

    pub fn sample_values(&mut self, world: &View, entity: Entity) {
        let life = world.rules().life().and_then(|life| world.maximum(entity, life));
        let values = world.rules().attributes().map(|attribute| world.current(entity, attribute));
        for (series, value) in
            self.values.iter_mut().zip(values).chain([(&mut self.full_life, life)])
        {
            if let Some(value) = value {
                series.push(world.tick(), in_parts(value, 10_000.0));
            }
        }
    }

    /// Takes all that can change without an event.
    pub fn sample(&mut self, world: &View, entity: Entity, ids: &Ids) {
        let (tick, alive) = (world.tick(), world.is_alive(entity));
        self.state.push(tick, if alive { 1 } else { 2 * i64::from(world.exists(entity)) });
        if let Some(team) = world.team(entity) {
            self.team.push(tick, team.into());
        }
        if let Some(position) = world.position(entity) {
            self.path.push(tick, position);
        }
        let mut held: Vec<(usize, u32)> = Vec::new();
        for instance in world.effects(entity).filter(|instance| alive && instance.active) {
            let id = ids.effect(instance.effect);
            match held.iter_mut().find(|(other, _)| *other == id) {
                Some((_, stacks)) => *stacks += instance.stacks,
                None => held.push((id, instance.stacks)),
            }
        }
        self.hold(tick, held);
    }

    /// Closes the spans that `held` does not continue, and opens the rest.
    fn hold(&mut self, tick: Tick, mut held: Vec<(usize, u32)>) {
        self.active.retain(|&at| {
            let span = &mut self.effects[at];
            let same = held.iter().position(|&it| it == (span.id, span.stacks.unwrap_or(1)));
            match same {
                Some(position) => _ = held.remove(position),
                None => span.to = Some(tick),
            }
            same.is_some()
        });
        for (id, stacks) in held {
            self.active.push(self.effects.len());
            self.effects
                .push(Span { stacks: (stacks > 1).then_some(stacks), ..Span::open(id, tick) });
        }
    }

    /// Takes an `activated`, `completed` or `interrupted` event of its own.
    pub fn cast(&mut self, tick: Tick, event: &Event, ability: usize) {
        if event.kind == EventKind::Activated {
            self.casts.push(Span::open(ability, tick));
        } else if let Some(span) =
            self.casts.iter_mut().rfind(|it| it.id == ability && it.to.is_none())
        {
            span.to = Some(tick);
            span.reason = event.reasons.first().map(|reason| reason.code());
        }
    }
}
