//! Granting and revoking abilities.

use crate::num::Num;
use crate::sim::{Sim, step};
use crate::state::State;
use crate::state::rows::{Context, Grant};
use crate::vocabulary::{AbilityId, Entity, Name};

pub(crate) fn grant_ability(
    sim: &mut Sim<'_>,
    entity: Entity,
    ability: AbilityId,
    key: Name,
    level: Num,
    context: &Context,
) {
    step::run(sim, entity, context, |step| step.set_grant(ability, key, Some(level)));
}

/// With no `ability`, revokes all of the key's.
pub(crate) fn revoke_ability(
    sim: &mut Sim<'_>,
    entity: Entity,
    ability: Option<AbilityId>,
    key: Name,
    context: &Context,
) {
    let matches = |&(held, under): &(AbilityId, Name)| {
        under == key && ability.is_none_or(|ability| ability == held)
    };
    let next = |state: &State| {
        state.store::<Grant>().of(entity.index()).iter().map(|row| row.0).find(matches)
    };
    step::run(sim, entity, context, |step| {
        while let Some((ability, key)) = next(step.state()) {
            step.set_grant(ability, key, None);
        }
    });
}
