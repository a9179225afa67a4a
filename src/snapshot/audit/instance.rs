//! Instances of effects.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::{Audit, Fit, keep_if, lineage, repair_unless, require};
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::snapshot::report::Findings;
use crate::snapshot::{SnapshotError, label};
use crate::state::rows::{Cast, Flags, Holder, Instance, Memory};
use crate::state::{State, Store};
use crate::vocabulary::{ListenerId, NEVER, Tick};

/// Each running cast's serial, with the index of each carrier whose instances end with it.
type CastCarriers = BTreeSet<(u64, u32)>;

pub(super) fn audit(state: &mut State, findings: &mut Findings) -> Result<(), SnapshotError> {
    let (audit, cast_carriers, mut remedies) = (Audit::of(state), cast_carriers(state), Vec::new());
    for entity in state.entities() {
        for (position, (slot, held)) in state.held(entity.index()).enumerate() {
            let has_room = position < audit.rules.game.limits.instances as usize;
            let fit = keep_if(has_room, "it is past `game.limits.instances`");
            if let Err(flaw) = fit.and_then(|()| instance(audit, held, &cast_carriers)) {
                let what = label::instance(held, audit.rules);
                remedies.push((slot, flaw.note(Some(held.carrier), &what, findings)?));
            }
        }
    }
    for (slot, remedy) in remedies {
        let Some(mut repaired) = remedy else {
            state.remove_instance(slot);
            continue;
        };
        if lacks_age(&repaired, &state.rules().tables().effects[repaired.effect]) {
            repaired.extras.edit().age = state.next_serial();
        }
        state.update_instance(slot, |held| *held = repaired);
    }
    Ok(())
}

fn cast_carriers(state: &State) -> CastCarriers {
    let casts = state.store::<Cast>().rows();
    casts
        .flat_map(|(_, cast)| {
            cast.carriers.iter().filter_map(|&it| Some((cast.serial, state.index_of(it)?)))
        })
        .collect()
}

fn lacks_age(held: &Instance, effect: &Effect) -> bool {
    effect.aura.is_some() && held.extras.age == 0
}

fn instance(audit: Audit<'_>, held: &Instance, cast_carriers: &CastCarriers) -> Fit<Instance> {
    let effect = &audit.rules.effects[held.effect];
    require(held.serial > 0, "its serial is 0")?;
    require(
        held.flags & !(Flags::INACTIVE | Flags::STARTING) == 0,
        "it has a flag that never outlasts a tick",
    )?;
    lineage(&held.extras.lineage)?;
    keep_if(!effect.is_instant(), "its effect is instant")?;
    keep_if(
        !audit.is_dead(held.carrier) || held.survives_death(effect),
        "it does not stay on the dead",
    )?;
    holder(audit, held, cast_carriers)?;
    captures(held, effect)?;
    stacks(held, effect)?;
    clocks(audit, held, effect)?;
    intervals(held, effect)?;
    memory(audit, held, effect)?;
    require(held.extras.age <= audit.state.clock.serial, "its age was never given out")?;
    repair_unless(!lacks_age(held, effect), "it has an aura that never began", held, |_| {})?;
    let may_be_inactive = held.is_active() || effect.active_when.is_some();
    repair_unless(may_be_inactive, "it is inactive with no `active_when`", held, |it| {
        it.set_flag(Flags::INACTIVE, false)
    })
}

/// An instance whose aura is gone is valid: it ends in the next motion phase.
fn holder(audit: Audit<'_>, held: &Instance, cast_carriers: &CastCarriers) -> Fit<Instance> {
    match held.extras.holder {
        None => Ok(()),
        Some(Holder::Aura { age }) => audit.issued(age),
        Some(Holder::Cast { serial }) => keep_if(
            cast_carriers.contains(&(serial, held.carrier)),
            "the cast that holds it is over",
        ),
        Some(Holder::Passive { ability }) => {
            keep_if(
                audit.rules.abilities[ability].passive.contains(&held.effect),
                "it is no passive of its ability",
            )?;
            keep_if(
                audit.state.level(held.carrier, ability).is_some(),
                "it is a passive of an ability that is not held",
            )
        }
    }
}

/// A migration has refitted these already.
fn captures(held: &Instance, effect: &Effect) -> Fit<Instance> {
    let extras = &held.extras;
    let slots_fit = extras.magnitudes.len() == effect.captures.saturating_sub(1)
        && (effect.captures > 0 || held.magnitude == Num::ZERO);
    require(slots_fit, "it has not captured one magnitude for each formula")?;
    let most = if effect.absorb.is_some() { Num::MAX } else { Num::ZERO };
    require(
        (Num::ZERO..=most).contains(&extras.shield),
        "its shield is below 0, or its effect has none",
    )?;
    let period_fits = extras.period.is_some() == effect.constant_period_ticks().is_none();
    require(period_fits, "it has not captured its period, or has one too many")?;
    require(extras.period != Some(0) && extras.duration != Some(0), "its duration or period is 0")
}

/// A migration has refitted this already.
fn memory(audit: Audit<'_>, held: &Instance, effect: &Effect) -> Fit<Instance> {
    let Memory { id, serial, vars, uses, .. } = &*held.extras.memory;
    require(
        vars.iter().map(|var| var.0).eq(effect.vars.iter().map(|var| var.0)),
        "its vars are not its effect's",
    )?;
    require(vars.iter().all(|var| var.1 == var.1.settled()), "a var is not settled")?;
    let limited = effect.filters().filter(|filter| filter.uses.is_some());
    require(
        uses.iter().map(|uses| uses.0).eq(limited.map(|filter| filter.id)),
        "its uses are not its effect's",
    )?;
    if !effect.has_memory() {
        return require((*id, *serial) == (0, 0), "it has a memory that its effect lacks");
    }
    require(*serial == held.serial, "its memory is another's")?;
    audit.issued(*id)
}

fn stacks(held: &Instance, effect: &Effect) -> Fit<Instance> {
    require(held.stacks > 0, "it has no stacks")?;
    let max = effect.stacking.as_ref().and_then(|stacking| stacking.max.constant());
    let most = max.and_then(|max| u16::try_from(max.count().max(1)).ok()).unwrap_or(u16::MAX);
    repair_unless(held.stacks <= most, "it has more stacks than its `max`", held, |it| {
        it.stacks = most
    })
}

fn clocks(audit: Audit<'_>, held: &Instance, effect: &Effect) -> Fit<Instance> {
    let in_ticks = |ticks: Tick| audit.now.saturating_add(ticks);
    // One that began in the first phase of a paused tick was put off before any time had passed.
    let slack = Tick::from(!audit.rules.game.paused_by.is_empty());
    let is_within = |due: Tick, ticks: Tick| due <= in_ticks(ticks).saturating_add(slack);
    audit.is_future(held.ends)?;
    audit.is_future(held.lands)?;

    let early = [
        held.extras.period_early,
        held.extras.landing_early,
        held.extras.end_early,
        held.extras.duration_early,
    ];
    audit.fractions(&early, held, |it| {
        let extras = it.extras.edit();
        [extras.period_early, extras.landing_early, extras.end_early, extras.duration_early] =
            [Num::ZERO; 4];
    })?;

    let known = held.extras.duration.is_some() || effect.constant_duration_ticks().is_some();
    let left = if held.ends == NEVER { NEVER } else { held.ends - audit.now };
    repair_unless(known, "it has not captured its duration", held, |it| {
        it.extras.edit().duration = Some(left)
    })?;

    // A repeat may keep the end that an earlier duration set.
    let duration = held.duration_ticks(effect);
    let ends_in_time = is_within(held.ends, duration) && (duration != NEVER || held.ends == NEVER);
    let fits = ends_in_time || effect.stacking.is_some();
    repair_unless(fits, "its end does not fit its duration", held, |it| {
        it.ends = in_ticks(duration)
    })?;

    let period = held.period_ticks(effect);
    // A repeat or a passive's new level captures a period afresh, and keeps the next landing.
    let longest = if held.extras.period.is_some() { period.max(Num::MAX.ticks()) } else { period };
    let fits = is_within(held.lands, longest) && (effect.period.is_some() || held.lands == NEVER);
    repair_unless(fits, "its next landing does not fit its period", held, |it| {
        it.lands = in_ticks(period)
    })
}

fn intervals(held: &Instance, effect: &Effect) -> Fit<Instance> {
    let filters = effect.filters();
    let is_own = |&(id, _): &(ListenerId, Tick)| {
        filters.clone().any(|it| it.id == id && it.min_interval.is_some())
    };
    let own = held.extras.intervals.iter().all(is_own);
    repair_unless(own, "it waits out a `min_interval` that its effect lacks", held, |it| {
        it.extras.edit().intervals.retain(|interval| is_own(interval));
    })
}
