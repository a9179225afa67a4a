//! A match in a bevy_ggrs session.

use std::any::Any;
use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::net::SocketAddr;
use std::time::Duration;

use bevy::prelude::*;
use bevy_ggrs::ggrs::{GameStateCell, GgrsRequest, InputStatus};
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ChecksumPart, ConfirmedFrameCount, GgrsPlugin, LoadWorld,
    LoadWorldSystems, LocalInputs, LocalPlayers, PlayerInputs, ReadInputs, RollbackFrameCount,
    RollbackFrameRate, RunGgrsSystems, SaveWorld, SaveWorldSystems, Session,
};
use lockcast::net::Simulation;
use lockcast::{Order, Player, Tick};
use lockcast_ggrs::{Adapter, Config, Packet};

use super::{Driver, Link, LinkStatus};
use crate::erased::AnyMatch;
use crate::sim::{Shown, run_ticks};
use crate::{LockcastSystems, Sim};

/// The configuration to build a session with. Its input carries orders, and is not predicted to
/// repeat.
pub type GgrsConfig<Address = SocketAddr> = Config<Address>;

/// What GGRS asks of a peer's address.
pub trait Address: Clone + Eq + Hash + Debug + Send + Sync + 'static {}

impl<A: Clone + Eq + Hash + Debug + Send + Sync + 'static> Address for A {}

impl Link {
    /// Plays in a bevy_ggrs session of any kind, at the rules' tick rate. A player's handle is their
    /// number. The game's own rollback systems go in `GgrsSchedule`, which runs after each tick.
    ///
    /// To insert one of these as a resource, add [`LockcastGgrsPlugin`] to the app.
    pub fn ggrs<A: Address>(session: Session<GgrsConfig<A>>) -> Self {
        let (players, local) = match &session {
            Session::SyncTest(it) => (it.num_players(), Some(0)),
            Session::P2P(it) => (it.num_players(), it.local_player_handles().into_iter().min()),
            Session::Spectator(it) => (it.num_players(), None),
        };
        let (players, player) = (players as Player, local.unwrap_or(players) as Player);
        let link = Self::new(players, move |played, world| {
            if !world.contains_resource::<Installed<A>>() {
                return Err("the app lacks `LockcastGgrsPlugin`".into());
            }
            world.insert_resource(RollbackFrameRate(played.world().rules().tick_rate() as usize));
            world.insert_resource(RollbackFrameCount(0));
            world.insert_resource(ConfirmedFrameCount(-1));
            world.insert_resource(session);
            Ok(Ggrs {
                adapter: Adapter::new(played, players),
                player,
                failure: None,
                is_over: false,
            })
        });
        let add_plugins = |app: &mut App| {
            if !app.is_plugin_added::<LockcastGgrsPlugin<A>>() {
                app.add_plugins(LockcastGgrsPlugin::<A>::default());
            }
        };
        Self { add_plugins, ..link }
    }
}

/// Adds bevy_ggrs's plugin, and joins the match to its schedules.
/// [`LockcastPlugin::link`](crate::LockcastPlugin::link) adds it when that is given a
/// [`Link::ggrs`].
#[derive(Debug)]
pub struct LockcastGgrsPlugin<A = SocketAddr>(PhantomData<A>);

impl<A> Default for LockcastGgrsPlugin<A> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

#[derive(Resource)]
struct Installed<A: Address>(PhantomData<A>);

/// Holds the match's part of bevy_ggrs's checksum.
#[derive(Component)]
struct MatchChecksum;

impl<A: Address> Plugin for LockcastGgrsPlugin<A> {
    fn build(&self, app: &mut App) {
        let advance =
            advance::<A>.after(AdvanceWorldSystems::First).before(AdvanceWorldSystems::Main);
        app.add_plugins(GgrsPlugin::<GgrsConfig<A>>::default())
            .insert_resource(Installed::<A>(PhantomData))
            .configure_sets(
                PreUpdate,
                RunGgrsSystems.in_set(LockcastSystems::Ticks).after(run_ticks),
            )
            .add_systems(
                PreUpdate,
                (drop_stale_session::<A>.before(RunGgrsSystems), confirm.after(RunGgrsSystems))
                    .in_set(LockcastSystems::Ticks),
            )
            .add_systems(ReadInputs, read_inputs::<A>)
            .add_systems(SaveWorld, save.in_set(SaveWorldSystems::Checksum))
            .add_systems(LoadWorld, load::<A>.in_set(LoadWorldSystems::Data))
            .add_systems(AdvanceWorld, advance);
        app.world_mut().spawn((MatchChecksum, ChecksumPart::default()));
    }
}

struct Ggrs {
    adapter: Adapter<AnyMatch>,
    player: Player,
    failure: Option<String>,
    /// As of the last confirmed tick.
    is_over: bool,
}

impl Ggrs {
    fn of(sim: &mut Sim) -> Option<(&mut Self, &mut Shown)> {
        Some(((&mut *sim.driver as &mut dyn Any).downcast_mut()?, &mut sim.shown))
    }

    fn note<T: Default>(&mut self, outcome: Result<T, lockcast_ggrs::Error>) -> T {
        outcome.unwrap_or_else(|error| {
            self.failure.get_or_insert_with(|| error.to_string());
            T::default()
        })
    }
}

impl Driver for Ggrs {
    fn played(&self) -> &AnyMatch {
        self.adapter.simulation()
    }

    fn player(&self) -> Player {
        self.player
    }

    fn confirmed_tick(&self) -> Tick {
        self.adapter.confirmed_tick()
    }

    fn send(&mut self, player: Player, order: &Order) -> Result {
        Ok(self.adapter.send(player, order)?)
    }

    fn send_message(&mut self, bytes: &[u8]) -> Result {
        Ok(self.adapter.send_message(self.player, bytes)?)
    }

    /// bevy_ggrs keeps the time, and runs the ticks.
    fn run(
        &mut self,
        _: u32,
        _: Duration,
        _: &mut Shown,
        _: &mut Commands,
    ) -> Result<Option<LinkStatus>> {
        match &self.failure {
            Some(failure) => Err(failure.as_str().into()),
            None if self.is_over => Ok(Some(LinkStatus::Finished)),
            None => Ok((self.played().world().tick() > 0).then_some(LinkStatus::Playing)),
        }
    }
}

/// A session must not outlive its match.
fn drop_stale_session<A: Address>(world: &mut World) {
    if world.get_resource_mut::<Sim>().is_none_or(|mut sim| Ggrs::of(&mut sim).is_none()) {
        world.remove_resource::<Session<GgrsConfig<A>>>();
    }
}

fn read_inputs<A: Address>(
    mut commands: Commands,
    mut sim: ResMut<Sim>,
    players: Res<LocalPlayers>,
    session_frame: Res<RollbackFrameCount>,
) {
    let Some((link, _)) = Ggrs::of(&mut sim) else { return };
    let inputs = players.0.iter().map(|&handle| {
        let packet = link.adapter.local_input(handle, session_frame.0);
        (handle, link.note::<Packet>(packet))
    });
    commands.insert_resource(LocalInputs::<GgrsConfig<A>>(inputs.collect()));
}

fn save(sim: Res<Sim>, mut part: Single<&mut ChecksumPart, With<MatchChecksum>>) {
    part.0 = sim.driver.played().checksum().into();
}

fn load<A: Address>(mut sim: ResMut<Sim>, frame: Res<RollbackFrameCount>) {
    answer::<A>(
        &mut sim,
        GgrsRequest::LoadGameState { cell: GameStateCell::default(), frame: frame.0 },
    );
}

fn advance<A: Address>(mut sim: ResMut<Sim>, inputs: Res<PlayerInputs<GgrsConfig<A>>>) {
    let inputs: Vec<(Packet, InputStatus)> = inputs.to_vec();
    answer::<A>(&mut sim, GgrsRequest::AdvanceFrame { inputs });
}

fn answer<A: Address>(sim: &mut Sim, request: GgrsRequest<GgrsConfig<A>>) {
    if let Some((link, shown)) = Ggrs::of(sim).filter(|(link, _)| link.failure.is_none()) {
        let outcome = link.adapter.handle(vec![request], |played| shown.record(played.world()));
        link.note(outcome);
    }
}

/// The resource is as of the last requests. The session may have heard more since, for which it
/// has yet to roll back.
fn confirm(mut sim: If<ResMut<Sim>>, confirmed: Res<ConfirmedFrameCount>) {
    if let Some((link, _)) = Ggrs::of(&mut sim) {
        let outcome = link.adapter.confirm(confirmed.0);
        link.note(outcome);
        link.is_over |= link.adapter.take_confirmed().any(|tick| tick.is_over);
    }
}
