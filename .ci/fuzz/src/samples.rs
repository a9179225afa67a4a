//! The project's own rules and scenarios.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use lockcast::net::{Input, Simulation};
use lockcast::{Rules, Scenario, World};

/// Every such file of the definitions and the tests, in order of path.
fn files(extension: &str) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut pending = vec![root.join("definitions"), root.join("tests")];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

pub fn texts(extension: &str) -> impl Iterator<Item = String> + use<> {
    files(extension).into_iter().map(|path| std::fs::read_to_string(path).unwrap())
}

/// Rules with limits so low that whatever they do is quick.
pub fn bounded(builder: lockcast::RulesBuilder) -> Result<Rules, lockcast::LoadError> {
    let limits = [("steps", "400"), ("entities", "24"), ("instances", "24"), ("waiting", "64")];
    let set = |builder: lockcast::RulesBuilder, (key, value)| {
        builder.set(&format!("game.limits.{key}"), value)
    };
    limits.into_iter().fold(builder, set).build()
}

/// A small scenario, and its world a few ticks in.
pub struct Sample {
    scenario: Scenario,
    pub world: World,
}

static SAMPLES: LazyLock<Vec<Sample>> =
    LazyLock::new(|| files("toml").iter().filter_map(|path| Sample::load(path)).collect());

impl Sample {
    fn load(path: &Path) -> Option<Self> {
        let scenario = Scenario::load(path).ok().filter(|it| it.entities().count() <= 12)?;
        let world = scenario.world(0).ok()?;
        let mut sample = Self { scenario, world };
        sample.world = sample.ticks().take(2).last()?.1;
        Some(sample)
    }

    /// Each sample, with the bytes that choose it at the start of an input.
    pub fn all() -> impl Iterator<Item = ([u8; 2], &'static Self)> {
        (0..).map(u16::to_le_bytes).zip(&*SAMPLES)
    }

    /// The sample that an input chooses, and the rest of the input.
    pub fn choose(input: &[u8]) -> Option<(&'static Self, &[u8])> {
        let (choice, rest) = input.split_first_chunk()?;
        Some((&SAMPLES[usize::from(u16::from_le_bytes(*choice)) % SAMPLES.len()], rest))
    }

    pub fn rules(&self) -> &Rules {
        self.scenario.rules()
    }

    pub fn start(&self) -> World {
        self.scenario.world(0).unwrap()
    }

    /// The input of the tick that follows.
    pub fn input(&self, world: &World) -> Input {
        self.scenario.commands(world.tick() + 1).to_vec().into()
    }

    /// The first ticks' inputs, each with the world that it left.
    pub fn ticks(&self) -> impl Iterator<Item = (Input, World)> {
        let mut world = self.start();
        (0..self.scenario.ticks().min(24)).map_while(move |_| {
            let input = self.input(&world);
            world.advance(&input).ok()?;
            Some((input, world.clone()))
        })
    }
}
