//! Asset groups.

use std::collections::BTreeMap;
use std::time::Duration;

use lockcast::present::GroupStatus::{Failed, Loading, Queued, Resident, Unloaded};
use lockcast::present::{AssetGroups, CueFeed, CueStep, GroupFailure, GroupStatus, QueuedFor};
use lockcast::{Action, Point, Rules, Spawn, World};
use proptest::prelude::*;

const RULES: &str = r#"
abilities.Fireball.asset_groups = "Fire"
units.Ogre.asset_groups = "Ogre"
cues.Blast.asset_groups = "Fire"

[asset_groups]
Fire = { assets = ["fire.png", "fire.ogg"], size = 40 }
Ogre = { assets = ["o1", "o2", "o3", "o4", "o5"], size = 50, priority = 1 }
Harbour = { assets = "harbour", size = 40, near = { point = [100, 0], distance = 20 } }
Crypt = { assets = "crypt", size = 10, priority = -1, box = [[0, 0], [-9, -9]] }
"#;
const NAMES: [&str; 4] = ["Fire", "Ogre", "Harbour", "Crypt"];

struct Game {
    world: World,
    feed: CueFeed,
    groups: AssetGroups,
}

impl Game {
    fn new() -> Self {
        let rules = Rules::from_toml(RULES).unwrap();
        Self { groups: AssetGroups::new(&rules), feed: CueFeed::new(), world: World::new(rules, 0) }
    }

    fn update(&mut self) {
        self.groups.update(&self.world, self.feed.playing());
    }

    /// One frame, in which every read succeeds at once.
    fn frame(&mut self) {
        self.update();
        while let Some(read) = self.groups.next_read() {
            assert!(self.groups.finish_read(read, Ok(())));
        }
        self.feed.check_assets(&self.groups);
        self.feed.update(Duration::ZERO);
    }

    fn status(&mut self, name: &str) -> GroupStatus {
        self.frame();
        self.groups.status(name).unwrap().clone()
    }

    fn tick(&mut self, action: Action) {
        self.world.submit(action).unwrap();
        self.world.step().unwrap();
        self.feed.record(&self.world);
    }
}

#[test]
fn groups_are_outside_the_fingerprint_and_inside_the_bytes() {
    let rules = Rules::from_toml(RULES).unwrap();
    let bare = Rules::from_toml("abilities.Fireball = {}\nunits.Ogre = {}").unwrap();
    assert_eq!(rules.fingerprint(), bare.fingerprint());

    let mut game = Game::new();
    game.world = World::new(Rules::from_bytes(&rules.to_bytes()).unwrap(), 0);
    game.world.spawn(Spawn::unit(rules.unit("Ogre").unwrap())).unwrap();
    assert_eq!(game.status("Ogre"), Resident);
}

#[test]
fn an_unknown_group_is_named() {
    let error = Rules::from_toml(&RULES.replace("= \"Ogre\"", "= \"Orge\"")).unwrap_err();
    let error = error.to_string();
    assert!(error.contains("unknown asset group `Orge`") && error.contains("`Ogre`"), "{error}");
    assert!(Game::new().groups.request("Fier").unwrap_err().to_string().contains("`Fire`"));
}

#[test]
fn a_unit_wants_its_own_groups_and_those_of_its_abilities() {
    let mut game = Game::new();
    let rules = game.world.rules().clone();
    let ogre = game.world.spawn(Spawn::unit(rules.unit("Ogre").unwrap())).unwrap();
    assert_eq!([game.status("Ogre"), game.status("Fire")], [Resident, Unloaded]);
    game.tick(Action::grant_ability(rules.ability("Fireball").unwrap(), "scroll").to(ogre));
    assert_eq!(game.status("Fire"), Resident);
    game.tick(Action::despawn().to(ogre));
    assert_eq!([game.status("Ogre"), game.status("Fire")], [Unloaded, Unloaded]);
}

#[test]
fn the_camera_wants_what_is_near_and_keeps_it_a_little_further() {
    let mut game = Game::new();
    let mut is_resident_from = |name, at: [i32; 2]| {
        game.groups.set_camera(Some(Point::from(at)));
        game.status(name) == Resident
    };
    let harbour = [79, 80, 75, 74, 79].map(|x| is_resident_from("Harbour", [x, 0]));
    assert_eq!(harbour, [false, true, true, false, false]);
    let crypt = [[1, -1], [0, -9], [-5, -10]].map(|at| is_resident_from("Crypt", at));
    assert_eq!(crypt, [false, true, false]);
}

#[test]
fn admission_is_by_priority_and_then_name_within_a_budget_that_changes() {
    let mut game = Game::new();
    NAMES.iter().for_each(|name| game.groups.request(name).unwrap());
    let mut within = |budget| {
        game.groups.set_budget(Some(budget));
        NAMES.map(|name| game.status(name))
    };
    let no_room = || Queued(QueuedFor::Room);
    assert_eq!(within(100), [Resident, Resident, no_room(), Resident]);
    assert_eq!(within(55), [no_room(), Resident, no_room(), no_room()]);
    let too_large = Failed(GroupFailure::TooLarge { size: 50, budget: 49 });
    assert_eq!(within(49), [Resident, too_large, no_room(), no_room()]);
    assert_eq!(within(140), [Resident, Resident, Resident, Resident]);
}

#[test]
fn a_playing_cue_is_told_of_its_group_and_then_keeps_it() {
    let mut game = Game::new();
    game.groups.set_budget(Some(60));
    game.tick(Action::cue("Blast", 0));
    assert_eq!(game.status("Fire"), Unloaded);
    game.groups.request("Fire").unwrap();
    game.frame();
    let changes: Vec<_> = game.feed.drain().collect();
    let told: Vec<_> = changes.iter().map(|it| (it.step, it.dispatch.missing_assets)).collect();
    assert_eq!(told, [(CueStep::Started, true), (CueStep::Revised, false)]);

    game.groups.release("Fire").unwrap();
    game.groups.request("Ogre").unwrap();
    assert_eq!([game.status("Fire"), game.status("Ogre")], [Resident, Queued(QueuedFor::Room)]);
    assert_eq!(game.groups.used(), 40);
    game.feed.finish(changes[0].id);
    assert_eq!([game.status("Fire"), game.status("Ogre")], [Unloaded, Resident]);
}

#[test]
fn a_failed_read_fails_its_group_until_it_is_requested_again() {
    let mut game = Game::new();
    game.groups.request("Ogre").unwrap();
    game.update();
    let mut reads: Vec<_> = std::iter::from_fn(|| game.groups.next_read()).collect();
    assert_eq!(reads.len(), 4);
    assert!(!game.groups.finish_read(reads.remove(1), Err("no such file".into())));
    reads.into_iter().for_each(|read| assert!(!game.groups.finish_read(read, Ok(()))));
    let failure = GroupFailure::Unreadable { asset: "o2".into(), message: "no such file".into() };
    game.frame();
    let changes: Vec<_> = game.groups.drain().map(|change| change.status).collect();
    assert_eq!(changes, [Queued(QueuedFor::Read), Loading, Failed(failure)]);
    game.groups.request("Ogre").unwrap();
    assert_eq!(game.status("Ogre"), Resident);
}

#[test]
fn new_rules_reload_only_the_groups_whose_assets_changed() {
    let mut game = Game::new();
    NAMES.iter().for_each(|name| game.groups.request(name).unwrap());
    game.frame();
    game.groups.drain().for_each(drop);
    let text = RULES.replace("fire.png", "flame.png").replace("Crypt =", "Tomb =");
    game.world = World::new(Rules::from_toml(&text).unwrap(), 0);
    game.update();
    let changes: Vec<_> = game.groups.drain().map(|it| (it.group, it.status)).collect();
    let expected = [("Fire", Unloaded), ("Crypt", Unloaded), ("Fire", Queued(QueuedFor::Read))];
    assert_eq!(changes, expected.map(|(name, status)| (name.to_owned(), status)));
}

proptest! {
    /// The game here knows only what the changes tell it.
    #[test]
    fn the_changes_keep_a_game_within_its_budget_and_its_reads(
        budget in 0..150_u64,
        moves in prop::collection::vec((0..5, 0..4_usize), 0..80),
    ) {
        let sizes = BTreeMap::from_iter(NAMES.into_iter().zip([40, 50, 40, 10]));
        let (mut game, mut reads, mut told) = (Game::new(), Vec::new(), BTreeMap::new());
        game.groups.set_budget(Some(budget));
        for (action, which) in moves {
            match action {
                0 | 1 => game.groups.request(NAMES[which]).unwrap(),
                2 => game.groups.release(NAMES[which]).unwrap(),
                _ if which < reads.len() => {
                    let result = if (action, which) == (4, 3) { Err("lost".into()) } else { Ok(()) };
                    game.groups.finish_read(reads.remove(which), result);
                }
                _ => {}
            }
            game.update();
            reads.extend(std::iter::from_fn(|| game.groups.next_read()));
            prop_assert!(reads.len() <= 4);
            for change in game.groups.drain() {
                told.insert(change.group, change.status);
                let held = told.iter().filter(|(_, status)| status.holds_assets());
                prop_assert!(held.map(|(name, _)| sizes[name.as_str()]).sum::<u64>() <= budget);
            }
            for (name, status) in game.groups.statuses() {
                prop_assert_eq!(told.get(name).unwrap_or(&Unloaded), status);
            }
        }
    }
}
