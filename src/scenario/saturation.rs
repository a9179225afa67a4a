//! Warnings of values that saturate in a run.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::line::CheckTime;
use super::play::Until;
use super::{Scenario, Warning};
use crate::diagnostic::Location;
use crate::formula::Formula;
use crate::host::View;
use crate::sim::attributes::note_saturation;
use crate::sim::evaluate_noting;
use crate::sim::saturation::{Saturation, Saturations, Site};
use crate::vocabulary::{EventKind, Subject};
use crate::world::World;

/// Finds the values that saturate in one run of a scenario, as `lockcast run` and `test` do.
///
/// It warns once of each attribute or formula, on the first tick and for the first entity.
///
/// ```
/// use lockcast::scenario::{SaturationFinder, Scenario};
///
/// let scenario = Scenario::from_toml(r#"
///     attributes.Gold.default = 2000000000
///     scenario.entities = { name = "hero" }
///     scenario.script = [{ at = 1, modify = "Gold", multiply = 2, to = "hero" }]
/// "#)?;
/// let (mut play, mut finder) = (scenario.play(0)?, SaturationFinder::new(&scenario));
/// assert!(finder.after_tick(play.world()).is_empty());
/// play.step()?;
/// assert!(finder.after_tick(play.world())[0].message().contains("`hero.Gold` saturated"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SaturationFinder<'a> {
    scenario: &'a Scenario,
    reported: Vec<Site>,
    until_reported: bool,
    /// Until something has saturated, a value at the limit can only be an infinite one.
    has_warned: bool,
}

/// A constant in the scenario's own table that saturated as it was compiled.
#[derive(Clone, Debug)]
pub(super) struct SaturatedConstant {
    /// When it is used.
    pub moment: CheckTime,
    pub path: String,
    pub location: Option<Location>,
}

impl<'a> SaturationFinder<'a> {
    /// For a run that is at its start.
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, reported: Vec::new(), until_reported: false, has_warned: false }
    }

    /// The warnings of the tick that `world` has just run. Call it for every tick, from 0.
    pub fn after_tick(&mut self, world: &World) -> Vec<Warning> {
        let is_over = self.scenario.outcome(world).is_some();
        let mut warnings = self.constants(world, is_over);
        let mut found = world.saturations().clone();
        note_aggregated(world, &mut found);
        let found = found.noted();
        self.has_warned |= !warnings.is_empty() || found.iter().any(|it| !it.is_inherited);
        for &saturation in found {
            if self.has_warned && !self.reported.contains(&saturation.site) {
                self.reported.push(saturation.site);
                warnings.push(warning(world, self.describe(world, saturation), None));
            }
        }
        warnings.extend(self.expectations(world, is_over));
        warnings.extend(self.until(world));
        warnings
    }

    fn constants(&self, world: &View, is_over: bool) -> Vec<Warning> {
        let in_rules = world.rules().tables().saturated_constants.iter();
        let in_rules = in_rules.filter(|_| world.tick() == 0).map(|path| (path, None));
        let own = self.scenario.saturated_constants.iter();
        let own =
            own.filter(|it| CheckTime::due(world.tick(), is_over).any(|due| due == it.moment));
        in_rules
            .chain(own.map(|it| (&it.path, it.location.clone())))
            .map(|(path, at)| warning(world, format!("a constant in `{path}` saturated"), at))
            .collect()
    }

    fn expectations(&self, world: &View, is_over: bool) -> Vec<Warning> {
        self.scenario
            .due_after(world.tick(), is_over)
            .filter(|it| {
                it.condition.formulas().into_iter().any(|formula| saturates(formula, world))
            })
            .map(|it| warning(world, "this expectation saturated".into(), it.location.clone()))
            .collect()
    }

    fn until(&mut self, world: &View) -> Option<Warning> {
        let Some(Until::Formula(formula)) = &self.scenario.until else { return None };
        (world.tick() > 0 && !self.until_reported && saturates(formula, world)).then(|| {
            self.until_reported = true;
            warning(world, "`until` saturated".into(), None)
        })
    }

    fn describe(
        &self,
        world: &View,
        Saturation { site, entity, result, .. }: Saturation,
    ) -> String {
        let name = |subject: Subject| world.rules().name(subject).unwrap_or_default();
        let entity = entity.map(|entity| self.scenario.entity_names.label(entity));
        let what = match site {
            Site::Attribute(id) => format!("`{}.{}`", entity.unwrap_or_default(), name(id.into())),
            Site::Formula { ability, reads } => {
                let parts = [
                    ability.map(|id| format!(" of `{}`", name(id.into()))),
                    entity.map(|entity| format!(" for `{entity}`")),
                    reads.map(|id| format!(" that reads `{}`", name(id.into()))),
                ];
                format!("a formula{}", parts.into_iter().flatten().collect::<String>())
            }
        };
        format!("{what} saturated, and came to {result}")
    }
}

fn warning(world: &View, message: String, location: Option<Location>) -> Warning {
    let help = match world.rules().tables().edition.decimal_arithmetic {
        true => "a value stops at about 2.1 billion either way, and a part of a formula past 10^15",
        false => {
            "a value, or a part of a formula, stops at about 2.1 billion either way. \
             With `game.edition = 2`, a part can reach 10^15"
        }
    };
    Warning { tick: world.tick(), message, help: help.into(), location }
}

fn saturates(formula: &Formula, world: &View) -> bool {
    let mut saturations = Saturations::default();
    evaluate_noting(formula, world, &(), &mut saturations);
    !saturations.noted().is_empty()
}

/// Notes what saturates in the attributes that this tick may have aggregated anew.
fn note_aggregated(world: &View, saturations: &mut Saturations) {
    let (rules, mut last) = (world.rules().tables(), None);
    for event in world.events() {
        let Some(entity) = event.entity else { continue };
        let mut check = |id| {
            // An `applied` is mostly followed by the `changed` of the same attribute.
            if last.replace((entity, id)) != Some((entity, id)) {
                note_saturation(&world.state, entity, id, false, saturations);
            }
        };
        match (event.kind, event.name) {
            (EventKind::Spawned, _) => {
                for id in world.rules().attributes() {
                    note_saturation(&world.state, entity, id, true, saturations);
                }
            }
            (EventKind::Changed, Some(Subject::Attribute(id))) => {
                check(id);
                rules.attributes[id].dependents.iter().copied().for_each(check);
            }
            (EventKind::Applied, Some(Subject::Effect(id))) => {
                rules.effects[id].modifiers.iter().for_each(|modifier| check(modifier.attribute));
            }
            _ => {}
        }
    }
}
