//! A replay's records, each as its kind and then its payload. Where a payload holds a snapshot,
//! the input has only its rows.

use lockcast::net::{Replay, Simulation};
use lockcast::{Command, Rules, SIMULATION_VERSION};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::samples::Sample;
use crate::{exercise, framing};

const START: u8 = 1;
const TICK: u8 = 2;
const EDIT: u8 = 3;
const END: u8 = 4;
const NOTE: u8 = 8;
const EVIDENCE: u8 = 9;
/// Not a kind of record: its payload goes in as it is, to reach the framing.
const RAW: u8 = 16;

pub fn run(input: &[u8]) {
    let Some((sample, records)) = Sample::choose(input) else { return };
    let Ok(replay) = Replay::from_bytes(&seal(sample.rules(), records)) else { return };
    let _ = (replay.play().run_to(replay.last_tick()), replay.diff(&replay));
    // A playback stops at the first wrong checksum, so the inputs are also run unchecked.
    let mut world = replay.start().clone();
    while let Some(input) = world.tick().checked_add(1).and_then(|next| replay.input(next)) {
        replay.evidence(world.tick());
        if world.advance(input).is_err() {
            break;
        }
    }
    exercise::world(world);
}

fn seal(rules: &Rules, records: &[u8]) -> Vec<u8> {
    let (mut bytes, mut chain) = (b"LCPLAY\r\n".to_vec(), 0);
    let snapshot = |carried: &[u8], rows| framing::snapshot(rules.fingerprint(), carried, rows);
    for (&kind, rest) in framing::split(records).into_iter().filter_map(<[u8]>::split_first) {
        let payload = match (kind, rest.split_at_checked(8)) {
            (RAW.., _) => {
                bytes.extend(rest);
                continue;
            }
            (START, _) => {
                pack(&(1_u32, SIMULATION_VERSION, snapshot(&rules.to_bytes(), rest), "saved"))
            }
            (EDIT | EVIDENCE, Some((checksum, rows))) => [checksum, &snapshot(&[], rows)].concat(),
            _ => rest.to_vec(),
        };
        let record = [pack(&(payload.len() << 4 | usize::from(kind))), payload].concat();
        chain = xxh3_64_with_seed(&record, chain);
        bytes.extend(record);
        bytes.extend((chain as u32).to_le_bytes());
    }
    bytes
}

fn pack(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let record = |(choice, sample): ([u8; 2], &Sample)| {
        let mut records = vec![[&[START], framing::rows(&sample.start().snapshot())].concat()];
        for (input, world) in sample.ticks().take(4) {
            let checksum = world.checksum().to_le_bytes();
            let commands = Command::encode(&input.commands, sample.rules()).unwrap();
            let input = pack(&(commands, &[(0_u8, "message")][..], &[1_u8][..]));
            records.push([&[TICK][..], &checksum, &input].concat());
            let kind = [NOTE, EVIDENCE, EDIT, NOTE][world.tick() as usize % 4];
            let snapshot = if kind == NOTE { vec![0; 64] } else { world.snapshot() };
            records.push([&[kind][..], &checksum, framing::rows(&snapshot)].concat());
        }
        records.extend([vec![END], [&[RAW][..], b"LCDONE\r\n"].concat()]);
        let records = framing::join(&records);
        let replay = Replay::from_bytes(&seal(sample.rules(), &records)).expect("a seed loads");
        replay.play().run_to(replay.last_tick()).expect("a seed plays");
        [&choice[..], &records].concat()
    };
    Sample::all().map(record).collect()
}
