//! The arena, its scenarios and the cookbook, as they are shipped under `definitions`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lockcast::Check;
use lockcast::scenario::{Scenario, Source};
use lockcast::{Action, Spawn};

use crate::cases::{all_pass, files, path};

#[test]
fn every_recipe_passes() {
    all_pass(&files("definitions/cookbook"));
}

/// Playing these in all of the checker's ways takes too long in a debug build.
const CROWDS: [&str; 3] = ["battle.toml", "horde.toml", "maze.toml"];

#[test]
fn every_small_arena_scenario_passes() {
    let mut scenarios = files("definitions/scenarios");
    scenarios.retain(|file| !CROWDS.iter().any(|name| file.ends_with(name)));
    all_pass(&scenarios);
}

#[test]
fn the_horde_and_the_maze_meet_their_expectations() {
    for name in ["horde", "maze"] {
        let scenario = Scenario::load(path(&format!("definitions/scenarios/{name}.toml"))).unwrap();
        let mut play = scenario.play(scenario.seed()).unwrap();
        while play.step().unwrap() {}
        assert!(play.failures().is_empty(), "{name}: {:?}", play.failures());
    }
}

/// The whole battle takes too long in a debug build.
#[test]
fn the_battle_opens_alike_on_two_peers() {
    let battle = Scenario::load(path("definitions/scenarios/battle.toml")).unwrap();
    assert!(battle.entities().count() >= 2000);
    let mut play = battle.play_with(battle.seed(), (), &[Check::Peer, Check::Walk]).unwrap();
    for _ in 0..4 {
        assert!(play.step().unwrap());
    }
}

/// Large worlds read rows ahead in batches, which must change nothing.
#[test]
fn the_skirmish_plays_and_rolls_back_the_same_among_thousands_of_bystanders() {
    let skirmish = Scenario::load(path("definitions/scenarios/skirmish.toml")).unwrap();
    let [small, large] = [3000, 50].map(|leaving| {
        let mut world = skirmish.play(1).unwrap().world().clone();
        let crowd: Vec<_> = (0..3000).map(|_| world.spawn(Spawn::new()).unwrap()).collect();
        // Summons take the same indices in both worlds.
        crowd[..leaving].iter().for_each(|&it| world.submit(Action::despawn().to(it)).unwrap());
        world.step().unwrap();
        let (start, before) = (world.checkpoint(), world.snapshot());
        let mut events = Vec::new();
        for _ in 0..200 {
            world.step().unwrap();
            events.extend(world.events());
        }
        world.restore(start).unwrap();
        assert!(world.snapshot() == before);
        events
    });
    assert!(small.len() > 500 && small == large);
}

#[test]
fn the_skirmish_is_played_to_a_result_and_either_side_can_win() {
    let skirmish = Scenario::load(path("definitions/scenarios/skirmish.toml")).unwrap();
    let outcomes = (0..8).map(|seed| skirmish.play(seed).unwrap().finish().unwrap());
    let winners: BTreeSet<_> = outcomes.map(|outcome| outcome.winner).collect();
    assert_eq!(winners, [Some(1), Some(2)].into());
}

#[test]
fn nothing_shipped_gives_a_warning() {
    for file in [files("definitions/cookbook"), files("definitions/scenarios")].concat() {
        let scenario = Source::load(&file).compile().unwrap();
        let warnings = scenario.rules().warnings();
        assert!(warnings.is_empty(), "{}: {warnings:?}", file.display());
    }
}

#[test]
fn everything_shipped_is_of_edition_2() {
    for folder in ["cookbook", "scenarios", "starter/scenarios"] {
        for file in files(&format!("definitions/{folder}")) {
            let [shipped, second] =
                [Source::load(&file), Source::load(&file).set("game.edition", "2")]
                    .map(|source| source.compile().unwrap().rules().fingerprint());
            assert_eq!(shipped, second, "{}", file.display());
        }
    }
}

#[test]
fn the_cookbook_page_links_every_recipe_and_nothing_else() {
    let page = std::fs::read_to_string(path("docs/cookbook.md")).unwrap();
    let links = page.split("](../definitions/cookbook/").skip(1);
    let mut linked: Vec<PathBuf> = links
        .map(|rest| path("definitions/cookbook").join(rest.split(')').next().unwrap()))
        .collect();
    let mut recipes = files("definitions/cookbook");
    linked.sort();
    recipes.sort();
    assert_eq!(linked, recipes);
}
