//! Asset groups. They stay out of the tables, so that the simulation cannot read them.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use super::{Compiler, Use};
use crate::def::{self, Definitions};
use crate::diagnostic::{Code, PathSegment, Problem, Report, Reporting};
use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, Name, UnitId};

#[derive(Clone, Debug)]
pub(crate) struct AssetGroup {
    pub name: String,
    pub assets: Vec<String>,
    pub size: u64,
    pub priority: i32,
    /// A centre and a distance.
    pub near: Option<(Point, Num)>,
    /// Two opposite corners.
    pub inside: Option<[Point; 2]>,
    pub cues: Vec<Name>,
    pub abilities: Box<[AbilityId]>,
    pub units: Box<[UnitId]>,
}

/// Moves each definition's `asset_groups` into the groups' own lists, so that all which the
/// fingerprint leaves out is in one table.
pub(crate) fn gather_asset_needs(definitions: &mut Definitions, report: &mut Report) {
    let Definitions { asset_groups, cues, abilities, units, .. } = definitions;
    let cues = cues.iter_mut().map(|(name, it)| ("cues", name, &mut it.asset_groups));
    let abilities =
        abilities.iter_mut().map(|(name, it)| ("abilities", name, &mut it.asset_groups));
    let units = units.iter_mut().map(|(name, it)| ("units", name, &mut it.asset_groups));
    for (section, user, needs) in cues.chain(abilities).chain(units) {
        for need in take(needs) {
            let Some(group) = asset_groups.get_mut(&need) else {
                let known =
                    asset_groups.keys().map(String::as_str).take_while(|_| report.suggests());
                let problem = Problem::unknown(Code::UnknownName, "asset group", &need, known);
                let path =
                    [section.into(), user.into(), "asset_groups".into(), PathSegment::Member(need)];
                report.raise_on(crate::diagnostic::Path(path.into()), problem);
                continue;
            };
            let users = match section {
                "cues" => &mut group.cues,
                "abilities" => &mut group.abilities,
                _ => &mut group.units,
            };
            users.insert(user.clone());
        }
    }
}

impl Compiler<'_> {
    /// In order of name.
    pub(crate) fn asset_groups(&mut self, definitions: &Definitions) -> Vec<AssetGroup> {
        // To need assets is not to be used.
        let used = take(&mut self.used);
        let groups = self.at("asset_groups", |this| {
            let group =
                |(name, group): (&String, _)| this.at(name, |it| it.asset_group(name, group));
            definitions.asset_groups.iter().map(group).collect()
        });
        self.used = used;
        groups
    }

    fn asset_group(&mut self, name: &str, group: &def::AssetGroup) -> AssetGroup {
        let near = |near: &def::AssetRange| {
            self.at("near", |this| {
                let distance = this.constant("distance", &near.distance, Use::SIZE);
                (this.constant_point("point", &near.point), distance)
            })
        };
        AssetGroup {
            name: name.into(),
            assets: group.assets.clone(),
            size: group.size,
            priority: group.priority,
            near: group.near.as_ref().map(near),
            inside: (group.inside.as_ref())
                .map(|corners| corners.each_ref().map(|it| self.constant_point("box", it))),
            cues: group.cues.iter().map(|cue| cue.as_str().into()).collect(),
            abilities: self.ids("abilities", &group.abilities),
            units: self.ids("units", &group.units),
        }
    }

    fn constant_point(&mut self, key: &'static str, point: &[def::Formula; 2]) -> Point {
        point.each_ref().map(|part| self.constant(key, part, Use::NUMBER)).into()
    }
}
