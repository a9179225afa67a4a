//! Snapshots whose rows are altered and whose hashes are repaired, written from the documented
//! format alone.

use lockcast::World;
use xxhash_rust::xxh3::xxh3_64;

pub struct Forgery {
    /// The magic, the format, the simulation's version and the fingerprint.
    pub words: [u64; 4],
    pub rows: Vec<u8>,
}

impl Forgery {
    pub fn of(world: &World) -> Self {
        let bytes = world.snapshot();
        let words = std::array::from_fn(|at| u64::from_le_bytes(bytes.as_chunks().0[at]));
        Self { words, rows: bytes[64..].to_vec() }
    }

    pub fn seal(&self) -> Vec<u8> {
        let rest = [0, self.rows.len() as u64, xxh3_64(&self.rows)];
        let mut bytes: Vec<u8> =
            self.words.iter().chain(&rest).flat_map(|it| it.to_le_bytes()).collect();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes.extend(&self.rows);
        bytes
    }
}
