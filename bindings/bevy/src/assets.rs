//! Asset groups, loaded through the asset server.

use bevy::asset::{AssetPath, LoadedUntypedAsset, RecursiveDependencyLoadState};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use lockcast::Rules;
use lockcast::present::{AssetGroups, AssetRead, GroupChange};

use crate::messages::tell;
use crate::{Plane, Sim};

/// Marks the one entity, usually the camera, whose place decides which groups are near.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct AssetFocus;

/// An asset group has a new status. It is a message and an event.
#[derive(Message, Event, Clone, Debug, Deref)]
pub struct GroupChanged(pub GroupChange);

/// Holds the handles of the rules' asset groups, so `AssetServer::load` finds those of a resident
/// group in memory. It dereferences to the [`AssetGroups`], for the budget, requests and statuses.
///
/// It exists from the start of the first match.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct SimAssets {
    #[deref]
    groups: AssetGroups,
    reads: Vec<(AssetRead, Handle<LoadedUntypedAsset>)>,
    /// By group.
    held: HashMap<String, Vec<Handle<LoadedUntypedAsset>>>,
}

impl SimAssets {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self { groups: AssetGroups::new(rules), reads: Vec::new(), held: HashMap::new() }
    }

    fn finish_reads(&mut self, server: &AssetServer) {
        for (read, handle) in std::mem::take(&mut self.reads) {
            let result = match server.recursive_dependency_load_state(&handle) {
                RecursiveDependencyLoadState::Loaded => Ok(()),
                RecursiveDependencyLoadState::Failed(error) => Err(error.to_string()),
                _ => {
                    self.reads.push((read, handle));
                    continue;
                }
            };
            let group = read.group.clone();
            if self.groups.finish_read(read, result) {
                self.held.entry(group).or_default().push(handle);
            }
        }
    }

    fn start_reads(&mut self, server: &AssetServer) {
        while let Some(read) = self.groups.next_read() {
            // The asset server panics at a path that does not parse.
            match AssetPath::try_parse(&read.asset).map(AssetPath::into_owned) {
                Ok(path) => self.reads.push((read, server.load_builder().load_untyped(path))),
                Err(error) => _ = self.groups.finish_read(read, Err(error.to_string())),
            }
        }
    }

    fn announce(&mut self, commands: &mut Commands) {
        for change in self.groups.drain() {
            if !change.status.holds_assets() {
                self.held.remove(&change.group);
            }
            tell(commands, GroupChanged(change));
        }
    }
}

pub(crate) fn load(
    mut commands: Commands,
    mut sim: ResMut<Sim>,
    mut assets: ResMut<SimAssets>,
    server: Res<AssetServer>,
    plane: Res<Plane>,
    focus: Option<Single<&GlobalTransform, With<AssetFocus>>>,
) {
    assets.set_camera(focus.map(|focus| plane.point(focus.translation())));
    assets.finish_reads(&server);
    assets.update(&sim, sim.shown.cues.playing());
    assets.start_reads(&server);
    assets.announce(&mut commands);
    sim.shown.cues.check_assets(&assets);
}
