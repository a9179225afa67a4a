//! What the tests add to the library's network in memory.

use std::ops::Range;
use std::time::Duration;

use lockcast::Player;
use lockcast::net::{Conditions, MemoryNetwork, Settings};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub const TICK: Duration = Duration::from_millis(50);

pub struct Dice {
    pub seed: u64,
    pub rolls: u64,
}

impl Dice {
    pub fn below(&mut self, bound: u16) -> u16 {
        self.rolls += 1;
        (xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed) % u64::from(bound)) as u16
    }

    pub fn percent(&mut self, chance: u16) -> bool {
        self.below(100) < chance
    }

    /// Up to 30% loss and 300 ms each way, with repeats and damage.
    pub fn bad_network(&mut self) -> MemoryNetwork {
        let (network, mishap_percent) = (MemoryNetwork::new(!self.seed), self.below(6) as u8);
        network.set_conditions(
            Conditions::default()
                .loss_percent(self.below(31) as u8)
                .repeat_percent(mishap_percent)
                .damage_percent(mishap_percent)
                .jitter(Duration::from_millis(self.below(301).into())),
        );
        network
    }
}

pub fn jitter(milliseconds: u64) -> Conditions {
    Conditions::default().jitter(Duration::from_millis(milliseconds))
}

/// On a mesh, each player's address is their number.
pub fn seat(player: Player, players: Player) -> Settings<Player> {
    Settings::new(player, (0..players).filter(|&other| other != player))
}

/// `LOCKCAST_NET_SEEDS` says how many storms to play, or which, as in `7..8`.
fn seeds(usual: u64) -> Range<u64> {
    let text = std::env::var("LOCKCAST_NET_SEEDS").unwrap_or(usual.to_string());
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    first.parse().unwrap()..end.parse().unwrap()
}

/// Plays every seed, and sums the counts that each gives. Each must happen in the usual seeds.
pub fn play_storms<const N: usize>(usual: u64, names: [&str; N], storm: fn(u64) -> [u64; N]) {
    let (mut totals, mut failed) = ([0; N], Vec::new());
    for seed in seeds(usual) {
        match std::panic::catch_unwind(|| storm(seed)) {
            Ok(counts) => totals = std::array::from_fn(|at| totals[at] + counts[at]),
            Err(_) => failed.push(seed),
        }
    }
    let counts: Vec<_> =
        totals.iter().zip(names).map(|(count, name)| format!("{count} {name}")).collect();
    println!("seeds {:?}: {}", seeds(usual), counts.join(", "));
    assert!(failed.is_empty(), "seeds {failed:?} fail");
    assert!((seeds(usual).count() as u64) < usual || !totals.contains(&0), "{counts:?}");
}
