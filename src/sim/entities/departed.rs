//! The teams of the despawned, kept for as long as a shot, an effect or a summon names them.

use crate::sim::Sim;
use crate::state::rows::{Birth, Cast, Departed, Job, Projectile, Push};
use crate::state::{State, Store};
use crate::vocabulary::Entity;

/// Finding who is still named reads the whole world, so it waits until this many ticks have passed
/// and there are more rows than this and a share of the entities.
const BATCH: u32 = 64;

pub(super) fn remember(sim: &mut Sim<'_>, entity: Entity) {
    if let Some((team, player)) =
        sim.state().owner(entity).filter(|_| sim.rules.edition.teams_outlast_despawn)
    {
        sim.view.state.put(entity, Departed { team, player });
    }
}

pub(crate) fn forget_departed(sim: &mut Sim<'_>) {
    let state = &mut sim.view.state;
    let allowance = (BATCH + state.entity_count() / 4) as usize;
    if state.store::<Departed>().len() <= allowance || !state.tick().is_multiple_of(BATCH) {
        return;
    }
    let super::Scratch { named, forgotten, .. } = &mut sim.scratch.entities;
    named.extend(named_entities(state).filter(|&entity| !state.exists(entity)));
    named.sort_unstable();
    let departed = state.store::<Departed>().unsorted().map(|(entity, _)| entity);
    forgotten.extend(departed.filter(|entity| named.binary_search(entity).is_err()));
    forgotten.drain(..).for_each(|entity| state.remove::<Departed>(entity));
    named.clear();
}

/// Everyone who can still become the `source` of something.
fn named_entities(state: &State) -> impl Iterator<Item = Entity> {
    let contexts = (state.store::<Job>().unsorted().map(|(_, job)| &job.context))
        .chain(state.store::<Projectile>().unsorted().map(|(_, projectile)| &projectile.context))
        .chain(state.store::<Push>().rows().map(|(_, push)| &push.context));
    let roles = contexts.flat_map(|it| {
        let credits = it.targets.credits.iter().map(|credit| credit.1);
        let listed = it.targets.entities.iter().copied().chain(credits).map(Some);
        [it.source, it.me, it.target, it.other].into_iter().chain(listed)
    });
    let sources = state.all_instances().map(|(_, instance)| instance.source);
    let summoners = state.store::<Birth>().rows().map(|(_, birth)| birth.summoner);
    let credits = state.store::<Cast>().rows().flat_map(|(_, cast)| &cast.credits).map(|it| it.1);
    roles.chain(sources).chain(summoners).flatten().chain(credits)
}
