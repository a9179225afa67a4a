//! Entities, cues, reloading and asset groups.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_lockcast::prelude::*;
use lockcast::net::Networked;
use lockcast::present::{GroupFailure, GroupStatus};
use lockcast::{AbilityId, Action};

use crate::{Game, RULES, TICK, heroes, until};

impl Game {
    fn command(&mut self, action: Action) {
        self.world_mut().resource_mut::<Sim>().world_mut().unwrap().submit(action).unwrap();
        self.update();
    }

    fn all<C: Component>(&mut self) -> Vec<(Entity, String, Vec3)> {
        let mut query = self.world_mut().query_filtered::<(Entity, &Name, &Transform), With<C>>();
        query
            .iter(self.world())
            .map(|(id, name, at)| (id, name.to_string(), at.translation))
            .collect()
    }

    fn status(&self) -> &RulesStatus {
        self.world().resource()
    }

    fn next_hit(&mut self) -> i32 {
        let before = self.hits().len();
        self.play(self.jab(0), 2);
        self.hits()[before].1
    }
}

#[test]
fn a_transform_follows_its_entity_between_ticks_and_keeps_its_height() {
    let mut game = Game::new(Link::alone());
    game.insert_resource(Plane::Ground(2.0));
    let id = game.mirror(0).id();
    game.world_mut().get_mut::<Transform>(id).unwrap().translation.y = 7.0;
    let order = SendOrder::new(Order::move_to(game.hero(0), [0, 9]));
    game.world_mut().trigger(order);
    game.run(3);
    game.insert_resource(TimeUpdateStrategy::ManualDuration(TICK / 4)).update();

    let transform = game.mirror(0).get::<Transform>().unwrap();
    assert_eq!(game.sim().position(game.hero(0)), Some([0, 3].into()));
    assert_eq!(transform.translation, Vec3::new(0.0, 7.0, -4.5));
    assert!(transform.local_x().abs_diff_eq(Vec3::NEG_Z, 1e-5));
}

#[test]
fn a_bevy_entity_dies_and_goes_with_its_entity_and_its_match() {
    let mut game = Game::new(Link::alone());
    game.command(Action::damage(1000).to(game.hero(1)));
    assert!(game.mirror(1).contains::<Dead>());
    game.command(Action::revive(1).to(game.hero(1)));
    assert!(!game.mirror(1).contains::<Dead>());
    game.command(Action::despawn().to(game.hero(1)));
    assert_eq!(game.all::<SimEntity>().len(), 1);

    game.insert_resource(Link::alone()).update();
    assert_eq!((game.all::<SimEntity>().len(), game.sim().tick()), (2, 1));
    game.world_mut().remove_resource::<Sim>();
    game.update();
    assert_eq!(game.all::<SimEntity>(), []);
}

#[test]
fn a_cue_is_an_entity_until_the_game_despawns_it() {
    let mut game = Game::new(Link::alone());
    game.play(game.jab(0), 1);
    let cues = game.all::<SimCue>();
    let places: Vec<_> = cues.iter().map(|(_, name, at)| (name.as_str(), at.x)).collect();
    assert_eq!(places, [("Thud", 10.0), ("Blood", 10.0)]);
    game.world_mut().despawn(cues[0].0);
    game.run(4);
    assert_eq!(game.all::<Fading>(), cues[1..]);
    assert_eq!(game.world_mut().resource_mut::<Sim>().cues_mut().playing().len(), 1);
    game.run(200);
    assert_eq!(game.all::<SimCue>(), []);
}

#[test]
fn a_projectile_is_an_entity_and_its_cue_flies_with_it() {
    let mut game = Game::new(Link::alone());
    let shoot = Order::activate(game.hero(0), game.sim().rules().ability("Shoot").unwrap());
    game.play(SendOrder::new(shoot.at_point([0, 9])), 4);
    let (arrows, trails) = (game.all::<SimProjectile>(), game.all::<SimCue>());
    assert_eq!((arrows[0].2, trails[0].2), (Vec3::Y * 2.0, Vec3::Y * 2.0));
    game.run(2);
    assert_eq!(game.all::<SimProjectile>(), []);
}

#[test]
fn saving_a_sheet_or_the_rules_reloads_the_running_game_and_a_mistake_does_not() {
    let mut game = Game::new(Link::alone());
    let (mirror, first) = (game.mirror(1).id(), game.sim().rules().fingerprint());
    assert_eq!(game.next_hit(), 10);

    game.save("sheets/ranks.csv", "Rank,Damage\n1,lots\n");
    until(&mut game, |world| matches!(world.resource(), RulesStatus::Broken(_)));
    let shown = format!("{:?}", game.status());
    assert!(shown.contains("ranks.csv:2") && shown.contains("lots"), "{shown}");
    assert_eq!(game.next_hit(), 10);

    let as_a_spreadsheet_saves_it = "\u{feff}Rank\tDamage\r\n1\t25\r\n".encode_utf16();
    game.save(
        "sheets/ranks.csv",
        Vec::from_iter(as_a_spreadsheet_saves_it.flat_map(u16::to_le_bytes)),
    );
    until(&mut game, |world| world.resource::<Sim>().rules().fingerprint() != first);
    assert_eq!((game.next_hit(), game.status()), (25, &RulesStatus::Current));

    game.save("rules/main.toml", format!("{RULES}[abilities.Aardvark]"));
    until(&mut game, |world| world.resource::<Sim>().rules().ability("Aardvark").is_ok());
    assert_eq!(game.next_hit(), 25);
    let life = game.sim().current(game.hero(1), game.sim().rules().life().unwrap());
    assert_eq!((life, game.mirror(1).id()), (Some(930.into()), mirror));
}

#[test]
fn a_match_waits_for_rules_that_load_and_that_its_setup_accepts() {
    let plugin = LockcastPlugin::new(["rules/main.toml"], heroes).link(Link::alone());
    let mut game = Game::unstarted(&RULES.replace("ranks.csv", "rank.csv"), plugin);
    let says = |words: &'static str| move |world: &World| matches!(world.resource(), RulesStatus::Broken(why) if why.contains(words));
    until(&mut game, says("the sheet `rules/../sheets/rank.csv`"));
    game.save("rules/main.toml", RULES.replace("units.Hero", "units.Villain"));
    until(&mut game, says("`Hero`"));
    game.save("rules/main.toml", RULES);
    assert_eq!(game.started().next_hit(), 10);
}

#[derive(Clone)]
struct Favourite(AbilityId);

impl lockcast::Game for Favourite {}

impl Networked for Favourite {
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
}

#[test]
fn a_game_finds_its_ids_again_or_refuses_the_reload() {
    let plugin = LockcastPlugin::new(["rules/main.toml"], |world, _| {
        Ok(Favourite(world.rules().ability("Jab")?))
    })
    .on_reload(|Favourite(id), earlier, rules| {
        *id = rules.find_again(*id, earlier).ok_or("the favourite is gone")?;
        Ok(())
    });
    let mut game = Game::unstarted(RULES, plugin.link(Link::alone())).started();
    game.save("rules/main.toml", RULES.replace("Jab", "Thump"));
    until(&mut game, |world| {
        *world.resource::<RulesStatus>() == RulesStatus::Broken("the favourite is gone".into())
    });
    game.save("rules/main.toml", RULES.replace("Jab", "Thump") + "was = 'Jab'");
    until(&mut game, |world| *world.resource::<RulesStatus>() == RulesStatus::Current);
    assert_eq!(game.sim().rules().name(game.sim().game::<Favourite>().unwrap().0), Some("Thump"));
}

#[derive(Asset, TypePath)]
struct Sound;

#[derive(TypePath)]
struct SoundLoader;

impl AssetLoader for SoundLoader {
    type Asset = Sound;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Sound> {
        Ok(Sound)
    }

    fn extensions(&self) -> &[&str] {
        &["sound"]
    }
}

#[test]
fn asset_groups_load_through_the_asset_server_and_are_dropped() {
    let rules = format!(
        "{RULES}[asset_groups]
        Cave = {{ assets = ['drip.sound', 'echo.sound'], near = {{ point = [50, 0], distance = 5 }} }}
        Lost = {{ assets = 'lost.sound', units = 'Hero' }}
        Odd = {{ assets = 'odd.sound#', units = 'Hero' }}"
    );
    let plugin = LockcastPlugin::new(["rules/main.toml"], heroes).link(Link::alone());
    let mut game = Game::unstarted(&rules, plugin);
    game.init_asset::<Sound>().register_asset_loader(SoundLoader);
    ["drip.sound", "echo.sound"].iter().for_each(|file| game.save(file, ""));
    let mut game = game.started();
    let status =
        |world: &World, group| world.resource::<SimAssets>().status(group).unwrap().clone();
    for group in ["Lost", "Odd"] {
        until(&mut game, |world| {
            matches!(status(world, group), GroupStatus::Failed(GroupFailure::Unreadable { .. }))
        });
    }

    let camera = game.world_mut().spawn((AssetFocus, Transform::from_xyz(48.0, 0.0, 0.0))).id();
    until(&mut game, |world| status(world, "Cave") == GroupStatus::Resident);
    assert_eq!(game.world().resource::<Assets<Sound>>().len(), 2);
    game.world_mut().entity_mut(camera).insert(Transform::IDENTITY);
    until(&mut game, |world| world.resource::<Assets<Sound>>().is_empty());
}
