//! Writes each target's first inputs to `corpus/`, where `cargo fuzz` looks for them.

use std::path::Path;
use std::{fs, io};

use lockcast_fuzz::{
    datagram, formula, order, patch, relay, replay, rules_bytes, rules_text, sheet, snapshot,
};

fn main() -> io::Result<()> {
    for (target, seeds) in [
        ("datagram", datagram::seeds()),
        ("formula", formula::seeds()),
        ("order", order::seeds()),
        ("patch", patch::seeds()),
        ("relay", relay::seeds()),
        ("replay", replay::seeds()),
        ("rules_bytes", rules_bytes::seeds()),
        ("rules_text", rules_text::seeds()),
        ("sheet", sheet::seeds()),
        ("snapshot", snapshot::seeds()),
    ] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        for (number, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed-{number}")), seed)?;
        }
        println!("{target}: {} seeds", seeds.len());
    }
    Ok(())
}
