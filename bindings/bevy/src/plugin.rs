//! The plugin, and the start of a match.

use std::fmt;
use std::sync::{Arc, Mutex};

use bevy::asset::AssetPath;
use bevy::prelude::*;
use lockcast::net::{Match, Networked};
use lockcast::{Player, Rules};

use crate::erased::{AnyMatch, OnReload};
use crate::rules::{RulesFiles, RulesLoader};
use crate::{
    CueChanged, GroupChanged, Link, LinkStatus, Plane, RulesChanged, RulesFile, RulesStatus,
    SendMessage, SendOrder, Sim, SimAssets, SimEntities, SimEvent, assets, cues, messages, mirror,
    rules, sim,
};

/// The plugin's work, which is all in `PreUpdate` and in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LockcastSystems {
    /// Takes the orders that were written as messages.
    Orders,
    /// Builds the rules, and starts or migrates the match.
    Rules,
    /// Runs the ticks that are due.
    Ticks,
    /// Brings entities, cues, events and asset groups up to date.
    Present,
}

type Setup<G> = Arc<dyn Fn(&mut lockcast::World, Player) -> Result<G> + Send + Sync>;

/// Loads the rules and plays a match on them. It needs Bevy's `AssetPlugin` and `TimePlugin`.
///
/// `G` is the game's own hooks, systems and state, or `()` if it has none.
#[must_use]
pub struct LockcastPlugin<G = ()> {
    files: Vec<AssetPath<'static>>,
    patches: Vec<AssetPath<'static>>,
    setup: Setup<G>,
    on_reload: OnReload<G>,
    /// Taken in `build`, which has only a reference.
    link: Mutex<Option<Link>>,
}

impl<G: Networked + Send + Sync + 'static> LockcastPlugin<G> {
    /// `files` are the assets that together are the rules, in TOML or JSON.
    ///
    /// `setup` fills each new world, for the count of players that it is given, and gives the game.
    /// It must do the same on every peer.
    pub fn new(
        files: impl IntoIterator<Item: Into<AssetPath<'static>>>,
        setup: impl Fn(&mut lockcast::World, Player) -> Result<G> + Send + Sync + 'static,
    ) -> Self {
        Self {
            files: files.into_iter().map(Into::into).collect(),
            patches: Vec::new(),
            setup: Arc::new(setup),
            on_reload: Arc::new(|_, _, _| Ok(())),
            link: Mutex::new(None),
        }
    }

    /// Starts a match on this link as soon as the rules have loaded. Without it, none starts until
    /// a [`Link`] is inserted as a resource.
    pub fn link(self, link: Link) -> Self {
        Self { link: Mutex::new(Some(link)), ..self }
    }

    /// Lays a file over the rules and the earlier patches.
    pub fn patch(mut self, file: impl Into<AssetPath<'static>>) -> Self {
        self.patches.push(file.into());
        self
    }

    /// Sets what lets the game [find its ids again](Rules::find_again) in a reload. It is given
    /// the earlier rules and then the new. If it fails, the earlier play on.
    pub fn on_reload(
        self,
        on_reload: impl Fn(&mut G, &Rules, &Rules) -> Result + Send + Sync + 'static,
    ) -> Self {
        Self { on_reload: Arc::new(on_reload), ..self }
    }
}

impl<G: Networked + Send + Sync + 'static> Plugin for LockcastPlugin<G> {
    fn build(&self, app: &mut App) {
        use LockcastSystems::{Orders, Present, Rules, Ticks};

        app.init_asset::<RulesFile>().register_asset_loader(RulesLoader);
        let files = RulesFiles::load(app.world().resource(), &self.files, &self.patches);
        let (setup, on_reload) = (self.setup.clone(), self.on_reload.clone());
        let new_match = NewMatch(Box::new(move |mut world, players| {
            let game = setup(&mut world, players)?;
            Ok(AnyMatch::new(Match::new(world, game), on_reload.clone()))
        }));
        let presenting = (
            sim::present,
            assets::load,
            mirror::entities,
            mirror::projectiles,
            cues::play,
            cues::follow,
            messages::announce,
            mirror::despawn,
        );
        app.insert_resource(files)
            .insert_resource(new_match)
            .init_resource::<RulesStatus>()
            .init_resource::<Plane>()
            .init_resource::<SimEntities>()
            .add_message::<SendOrder>()
            .add_message::<SendMessage>()
            .add_message::<SimEvent>()
            .add_message::<CueChanged>()
            .add_message::<GroupChanged>()
            .add_message::<RulesChanged>()
            .add_observer(messages::order_triggered)
            .add_observer(messages::bytes_triggered)
            .configure_sets(PreUpdate, (Orders, Rules, Ticks, Present).chain())
            .add_systems(
                PreUpdate,
                (
                    messages::send.in_set(Orders),
                    (rules::rebuild, start.run_if(resource_exists::<Link>)).chain().in_set(Rules),
                    sim::run_ticks.run_if(resource_exists::<Sim>).in_set(Ticks),
                    presenting.chain().run_if(resource_exists::<Sim>).in_set(Present),
                    clean_up.run_if(resource_removed::<Sim>).before(Rules),
                ),
            );
        #[cfg(feature = "relay")]
        app.add_message::<crate::SimSessionEvent>();
        if let Some(link) = self.link.lock().ok().and_then(|mut link| link.take()) {
            link.add_plugins(app);
            app.insert_resource(link);
        }
    }
}

impl<G> fmt::Debug for LockcastPlugin<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LockcastPlugin").field("files", &self.files).finish_non_exhaustive()
    }
}

#[derive(Resource)]
struct NewMatch(Box<dyn Fn(lockcast::World, Player) -> Result<AnyMatch> + Send + Sync>);

/// Turns the [`Link`] into a [`Sim`]. If `setup` fails, the link waits for the rules to be put right.
fn start(world: &mut World) {
    let (link, files) = (world.resource::<Link>(), world.resource::<RulesFiles>());
    let Some(rules) = files.latest.clone() else { return };
    let fresh = lockcast::World::new(rules.clone(), link.seed);
    let played = match (world.resource::<NewMatch>().0)(fresh, link.players) {
        Ok(played) => played,
        Err(error) => {
            world.resource_mut::<RulesFiles>().latest = None;
            return world.insert_resource(RulesStatus::broken(&error));
        }
    };
    let Some(link) = world.remove_resource::<Link>() else { return };
    world.remove_resource::<Sim>();
    clean_up(world);
    match link.connect(played, world) {
        Ok(driver) => {
            world.insert_resource(Sim::new(driver));
            world.get_resource_or_insert_with(|| SimAssets::new(&rules));
            world.insert_resource(LinkStatus::Connecting);
        }
        Err(error) => world.insert_resource(LinkStatus::failed(&error)),
    }
    let mut status = world.resource_mut::<RulesStatus>();
    if *status == RulesStatus::Waiting {
        *status = RulesStatus::Current;
    }
}

/// Removes what stood for a match that is gone.
fn clean_up(world: &mut World) {
    if world.contains_resource::<Sim>() {
        return;
    }
    world.remove_resource::<LinkStatus>();
    world.insert_resource(SimEntities::default());
    type Ours = Or<(With<crate::SimEntity>, With<crate::SimProjectile>, With<crate::SimCue>)>;
    let ours: Vec<_> = world.query_filtered::<Entity, Ours>().iter(world).collect();
    for entity in ours {
        // It may have gone with its parent.
        _ = world.try_despawn(entity);
    }
}
