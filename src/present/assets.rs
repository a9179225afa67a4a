//! Which asset groups should be in memory. The game does the loading.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem::take;

use super::Dispatch;
use crate::diagnostic::UnknownName;
use crate::host::View;
use crate::num::{Num, Point};
use crate::rules::{AssetGroup, Rules};
use crate::vocabulary::Name;

/// Where a group is in its life, and why.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum GroupStatus {
    /// Nothing wants it.
    #[default]
    Unloaded,
    /// It is wanted, and waits.
    Queued(QueuedFor),
    /// Some of its assets are being read.
    Loading,
    /// All of its assets are in memory.
    Resident,
    /// It is wanted, and cannot be had.
    Failed(GroupFailure),
}

impl GroupStatus {
    /// Whether the game should keep what it has read of the group.
    pub fn holds_assets(&self) -> bool {
        matches!(self, Self::Loading | Self::Resident)
    }
}

/// What a queued group waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueuedFor {
    /// The budget is taken by groups that come before it, or that playing cues keep.
    Room,
    /// It has room, and none of its reads has been handed out yet.
    Read,
}

/// Why a group failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GroupFailure {
    /// It is tried again when the budget is large enough.
    #[error("its size, {size}, is more than the whole budget, {budget}")]
    TooLarge {
        /// The group's.
        size: u64,
        /// The budget.
        budget: u64,
    },
    /// It is tried again when it is next requested, or wanted anew.
    #[error("`{asset}` could not be read: {message}")]
    Unreadable {
        /// Which asset.
        asset: String,
        /// What the game said.
        message: String,
    },
}

/// A group has a new status.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GroupChange {
    /// Its name.
    pub group: String,
    /// Unless this [holds assets](GroupStatus::holds_assets), drop the group's.
    pub status: GroupStatus,
}

/// One asset for the game to read. It counts as in flight until it is given back to
/// [`AssetGroups::finish_read`].
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct AssetRead {
    /// Tells it from every other read.
    pub id: u64,
    /// The group's name.
    pub group: String,
    /// One of the group's `assets`.
    pub asset: String,
}

#[derive(Debug)]
struct Group {
    rules: AssetGroup,
    status: GroupStatus,
    requested: bool,
    camera_is_near: bool,
    /// How many of its assets have been handed out since it was admitted.
    handed_out: usize,
    /// Those of them that are not back.
    reads: BTreeSet<u64>,
}

impl Group {
    fn new(rules: AssetGroup) -> Self {
        let (status, reads) = (GroupStatus::Unloaded, BTreeSet::new());
        Self { rules, status, requested: false, camera_is_near: false, handed_out: 0, reads }
    }

    fn set(&mut self, status: GroupStatus, changes: &mut Vec<GroupChange>) {
        if !status.holds_assets() {
            (self.handed_out, self.reads) = (0, BTreeSet::new());
        }
        if self.status != status {
            self.status = status.clone();
            changes.push(GroupChange { group: self.rules.name.clone(), status });
        }
    }

    fn sees(&mut self, camera: Option<Point>) -> bool {
        let reach = if self.camera_is_near { Num::ratio(5, 4) } else { Num::ONE };
        self.camera_is_near = (camera.zip(self.rules.near))
            .is_some_and(|(camera, (centre, distance))| camera.within(centre, distance * reach));
        let between = |value: Num, a: Num, b: Num| (a.min(b)..=a.max(b)).contains(&value);
        self.camera_is_near
            || (camera.zip(self.rules.inside))
                .is_some_and(|(at, [a, b])| between(at.x, a.x, b.x) && between(at.y, a.y, b.y))
    }
}

/// Keeps the rules' `[asset_groups]` in memory while they are wanted, within a budget.
///
/// On each frame, [`update`](Self::update), start each [`next_read`](Self::next_read), give back
/// those that are done, and [`drain`](Self::drain) the changes.
#[derive(Debug)]
pub struct AssetGroups {
    rules: Rules,
    /// In order of admission: by priority, and then by name.
    groups: Vec<Group>,
    places: BTreeMap<String, usize>,
    budget: Option<u64>,
    camera: Option<Point>,
    in_flight: BTreeSet<u64>,
    last_read: u64,
    changes: Vec<GroupChange>,
}

impl AssetGroups {
    /// The most reads that are in flight at once.
    pub const MAX_READS: usize = 4;

    /// The groups of these rules, all unloaded, with no budget and no camera.
    pub fn new(rules: &Rules) -> Self {
        let mut groups = Self {
            rules: rules.clone(),
            groups: Vec::new(),
            places: BTreeMap::new(),
            budget: None,
            camera: None,
            in_flight: BTreeSet::new(),
            last_read: 0,
            changes: Vec::new(),
        };
        groups.adopt(rules);
        groups
    }

    /// A group keeps its state if it keeps its name and its assets.
    fn adopt(&mut self, rules: &Rules) {
        let mut old: BTreeMap<_, _> =
            take(&mut self.groups).into_iter().map(|it| (it.rules.name.clone(), it)).collect();
        for new in rules.asset_groups() {
            let mut group = old.remove(&new.name).unwrap_or_else(|| Group::new(new.clone()));
            if group.rules.assets != new.assets {
                group.set(GroupStatus::Unloaded, &mut self.changes);
            }
            self.groups.push(Group { rules: new.clone(), ..group });
        }
        old.values_mut().for_each(|gone| gone.set(GroupStatus::Unloaded, &mut self.changes));
        self.groups.sort_by_key(|group| Reverse(group.rules.priority));
        self.places = self.groups.iter().map(|it| it.rules.name.clone()).zip(0..).collect();
        self.rules = rules.clone();
    }

    /// Limits the summed `size` of what is in memory, from the next update, or lifts the limit.
    pub fn set_budget(&mut self, budget: Option<u64>) {
        self.budget = budget;
    }

    /// Says which point of the plane the camera is over.
    pub fn set_camera(&mut self, camera: Option<Point>) {
        self.camera = camera;
    }

    /// Wants a group until it is [released](Self::release). One that could not be read is tried
    /// again.
    ///
    /// # Errors
    /// If the rules have no such group.
    pub fn request(&mut self, name: &str) -> Result<(), UnknownName> {
        let place = self.place(name)?;
        let group = &mut self.groups[place];
        group.requested = true;
        if matches!(group.status, GroupStatus::Failed(GroupFailure::Unreadable { .. })) {
            group.set(GroupStatus::Queued(QueuedFor::Room), &mut self.changes);
        }
        Ok(())
    }

    /// Ends a request, however often it was made.
    ///
    /// # Errors
    /// If the rules have no such group.
    pub fn release(&mut self, name: &str) -> Result<(), UnknownName> {
        self.place(name).map(|place| self.groups[place].requested = false)
    }

    fn place(&self, name: &str) -> Result<usize, UnknownName> {
        let unknown = || UnknownName::new("asset group", name, self.places.keys().map(|it| &**it));
        self.places.get(name).copied().ok_or_else(unknown)
    }

    /// Admits and evicts. `playing` is that of a [`Stage`](super::Stage::playing) or a
    /// [`CueFeed`](super::CueFeed::playing). If the world's rules have changed, their groups are
    /// taken over.
    pub fn update<'a>(&mut self, world: &View, playing: impl IntoIterator<Item = &'a Dispatch>) {
        if !self.rules.is_same(world.rules()) {
            self.adopt(world.rules());
        }
        if self.groups.is_empty() {
            return;
        }
        let playing: BTreeSet<Name> = playing.into_iter().map(|cue| cue.name).collect();
        let is_kept = |group: &Group| {
            group.status == GroupStatus::Resident
                && group.rules.cues.iter().any(|cue| playing.contains(cue))
        };
        let budget = self.budget.unwrap_or(u64::MAX);
        let kept = self.groups.iter().filter(|group| is_kept(group));
        let mut room = kept.fold(budget, |room, group| room.saturating_sub(group.rules.size));

        let wanted = self.wanted(world);
        let mut admitted = Vec::new();
        for (group, wanted) in self.groups.iter_mut().zip(wanted) {
            let size = group.rules.size;
            let status = match group.status {
                _ if is_kept(group) => continue,
                _ if !wanted => GroupStatus::Unloaded,
                GroupStatus::Failed(GroupFailure::Unreadable { .. }) => continue,
                _ if size > budget => GroupStatus::Failed(GroupFailure::TooLarge { size, budget }),
                _ if size > room => GroupStatus::Queued(QueuedFor::Room),
                _ => {
                    room -= size;
                    admitted.push(group);
                    continue;
                }
            };
            group.set(status, &mut self.changes);
        }
        // After the evictions, so that a game which follows the changes stays within the budget.
        for group in admitted.into_iter().filter(|group| !group.status.holds_assets()) {
            let status = match group.rules.assets.is_empty() {
                true => GroupStatus::Resident,
                false => GroupStatus::Queued(QueuedFor::Read),
            };
            group.set(status, &mut self.changes);
        }
    }

    fn wanted(&mut self, world: &View) -> Vec<bool> {
        let units: BTreeSet<_> = world.entities().filter_map(|it| world.unit(it)).collect();
        let mut abilities = BTreeSet::new();
        if self.groups.iter().any(|group| !group.rules.abilities.is_empty()) {
            abilities.extend(world.entities().flat_map(|it| world.abilities(it)).map(|it| it.0));
        }
        let is_wanted = |group: &mut Group| {
            group.sees(self.camera)
                || group.requested
                || group.rules.units.iter().any(|unit| units.contains(unit))
                || group.rules.abilities.iter().any(|ability| abilities.contains(ability))
        };
        self.groups.iter_mut().map(is_wanted).collect()
    }

    /// The next asset to read, unless there is none or [`MAX_READS`](Self::MAX_READS) are in flight.
    pub fn next_read(&mut self) -> Option<AssetRead> {
        (self.in_flight.len() < Self::MAX_READS).then_some(())?;
        let group = self.groups.iter_mut().find(|group| {
            matches!(group.status, GroupStatus::Queued(QueuedFor::Read) | GroupStatus::Loading)
                && group.handed_out < group.rules.assets.len()
        })?;
        self.last_read += 1;
        let (id, asset) = (self.last_read, group.rules.assets[group.handed_out].clone());
        group.handed_out += 1;
        group.reads.insert(id);
        group.set(GroupStatus::Loading, &mut self.changes);
        self.in_flight.insert(id);
        Some(AssetRead { id, group: group.rules.name.clone(), asset })
    }

    /// Ends a read, with the game's message if it failed. Gives whether to keep the asset: not if
    /// the read failed, or its group has been dropped meanwhile.
    pub fn finish_read(&mut self, read: AssetRead, result: Result<(), String>) -> bool {
        self.in_flight.remove(&read.id);
        let group = self.places.get(&read.group).map(|&place| &mut self.groups[place]);
        let Some(group) = group.filter(|group| group.reads.contains(&read.id)) else {
            return false;
        };
        group.reads.remove(&read.id);
        if let Err(message) = result {
            let failure = GroupFailure::Unreadable { asset: read.asset, message };
            group.set(GroupStatus::Failed(failure), &mut self.changes);
        } else if group.reads.is_empty() && group.handed_out == group.rules.assets.len() {
            group.set(GroupStatus::Resident, &mut self.changes);
        }
        group.status.holds_assets()
    }

    /// Takes the changes so far, in order.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = GroupChange> {
        self.changes.drain(..)
    }

    /// The status of a group, if the rules have it.
    pub fn status(&self, name: &str) -> Option<&GroupStatus> {
        self.places.get(name).map(|&place| &self.groups[place].status)
    }

    /// Every group's name and status, in order of admission.
    pub fn statuses(&self) -> impl ExactSizeIterator<Item = (&str, &GroupStatus)> {
        self.groups.iter().map(|group| (group.rules.name.as_str(), &group.status))
    }

    /// The summed `size` of the groups that have room. It is over the budget only while playing
    /// cues keep groups that no longer fit.
    pub fn used(&self) -> u64 {
        let has_room = |group: &&Group| {
            group.status.holds_assets() || group.status == GroupStatus::Queued(QueuedFor::Read)
        };
        self.groups.iter().filter(has_room).fold(0, |sum, it| sum.saturating_add(it.rules.size))
    }

    pub(super) fn cues_lacking_assets(&self) -> impl Iterator<Item = Name> {
        let lacking = self.groups.iter().filter(|group| group.status != GroupStatus::Resident);
        lacking.flat_map(|group| group.rules.cues.iter().copied())
    }
}
