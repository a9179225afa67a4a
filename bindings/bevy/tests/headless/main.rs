//! The plugin with no window.

mod alone;
mod arena;
mod online;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_lockcast::prelude::*;
use lockcast::Spawn;
use lockcast::net::Networked;
use tempfile::TempDir;

const TICK: Duration = Duration::from_millis(50);

const RULES: &str = r#"
game = { edition = 2, life = "Health", speed = "Speed" }
attributes = { Health.default = 1000, Speed.default = 20 }
sheets.ranks = { file = "../sheets/ranks.csv", key = "Rank" }
units.Hero.abilities = ["Jab", "Shoot"]
effects.Bleed = { duration = "3t", cues.active = "Blood" }
projectiles.Arrow = { speed = 20, turn = 0, range = 4, cues.active = "Trail" }
abilities.Shoot = { target.kind = "point", on_release.launch = "Arrow" }

[abilities.Jab]
target.kind = "entity"
on_release = [{ damage = "cell('ranks', 1, 'Damage')" }, { cue = "Thud" }, { apply = "Bleed" }]
"#;

/// All that the observers have been told.
#[derive(Resource, Default)]
struct Told {
    events: Vec<SimEvent>,
    cues: Vec<CueChanged>,
}

/// An app whose every frame lasts a tick.
#[derive(Deref, DerefMut)]
struct Game {
    #[deref]
    app: App,
    folder: TempDir,
}

fn heroes(world: &mut lockcast::World, _: lockcast::Player) -> Result {
    for player in 0..2 {
        let hero = Spawn::unit(world.rules().unit("Hero")?).player(player);
        world.spawn(hero.at([i32::from(player) * 10, 0]))?;
    }
    Ok(())
}

fn app(folder: &Path, plugin: impl Plugin) -> App {
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..default() };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, assets, plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .init_resource::<Told>()
        .add_observer(|event: On<SimEvent>, mut told: ResMut<Told>| {
            told.events.push(*event.event())
        })
        .add_observer(|cue: On<CueChanged>, mut told: ResMut<Told>| told.cues.push(*cue.event()));
    app
}

/// Runs frames until `holds`. Assets load on other threads, so their count is not known.
#[track_caller]
fn until(app: &mut App, mut holds: impl FnMut(&World) -> bool) {
    let start = Instant::now();
    while !holds(app.world()) {
        let status = app.world().get_resource::<RulesStatus>();
        assert!(start.elapsed() < Duration::from_secs(60), "it never came: {status:?}");
        app.update();
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl Game {
    fn new(link: Link) -> Self {
        Self::unstarted(RULES, LockcastPlugin::new(["rules/main.toml"], heroes).link(link))
            .started()
    }

    fn unstarted(
        rules: &str,
        plugin: LockcastPlugin<impl Networked + Send + Sync + 'static>,
    ) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (file, text) in
            [("rules/main.toml", rules), ("sheets/ranks.csv", "Rank,Damage\n1,10\n")]
        {
            let path = folder.path().join(file);
            fs::create_dir(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self { app: app(folder.path(), plugin), folder }
    }

    fn started(mut self) -> Self {
        until(&mut self, World::contains_resource::<Sim>);
        self
    }

    /// Only the file system tells the game.
    fn save(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(file), bytes).unwrap();
    }

    fn sim(&self) -> &Sim {
        self.world().resource()
    }

    fn told(&self) -> &Told {
        self.world().resource()
    }

    fn hero(&self, player: usize) -> lockcast::Entity {
        self.sim().entities().nth(player).unwrap()
    }

    fn mirror(&self, player: usize) -> EntityRef<'_> {
        self.world().entity(self.world().resource::<SimEntities>().get(self.hero(player)).unwrap())
    }

    fn jab(&self, player: usize) -> SendOrder {
        let jab = self.sim().rules().ability("Jab").unwrap();
        let order = Order::activate(self.hero(player), jab).at(self.hero(1 - player));
        SendOrder::new(order).from_player(player as lockcast::Player)
    }

    fn play(&mut self, order: SendOrder, frames: usize) {
        self.world_mut().write_message(order);
        self.run(frames);
    }

    fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.update());
    }

    /// The tick and the amount of each hit that has been announced.
    fn hits(&self) -> Vec<(u32, i32)> {
        let hits = self.told().events.iter().filter(|event| event.kind == EventKind::Damaged);
        hits.map(|hit| (hit.tick, hit.amount.to_int())).collect()
    }

    /// How often a cue has started.
    fn starts(&self, cue: &str) -> usize {
        let started = lockcast::present::CueStep::Started;
        self.told().cues.iter().filter(|it| it.step == started && it.dispatch.name == cue).count()
    }
}

#[test]
fn the_guide_shows_the_example_and_its_rules_as_they_are() {
    let guide = include_str!("../../README.md");
    let code = include_str!("../../examples/first_spell.rs");
    assert!(guide.contains(code.split_once("\n\n").unwrap().1));
    let rules = include_str!("../../assets/spell.toml");
    assert!(guide.contains(rules));

    let rules = Rules::from_toml(rules).unwrap();
    let mut world = lockcast::World::new(rules.clone(), 0);
    let hero = world.spawn(Spawn::unit(rules.unit("Hero").unwrap()).team(1).at([-5, 0])).unwrap();
    let dummy = world.spawn(Spawn::unit(rules.unit("Dummy").unwrap()).team(2).at([5, 0])).unwrap();
    world
        .submit(Order::activate(hero, rules.ability("Fireball").unwrap()).at_point([5, 0]))
        .unwrap();
    (0..20).for_each(|_| world.step().unwrap());
    assert!((78..=82).contains(&world.current(dummy, rules.life().unwrap()).unwrap().to_int()));
}
