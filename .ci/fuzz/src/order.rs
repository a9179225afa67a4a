//! A player's order, or a list of the host's commands, submitted to a sample's world.

use lockcast::{Command, Order};

use crate::exercise;
use crate::samples::Sample;

pub fn run(input: &[u8]) {
    let Some((sample, bytes)) = Sample::choose(input) else { return };
    let rules = sample.rules();
    let mut commands = Command::decode(bytes, rules).unwrap_or_default();
    if let Ok(order) = Order::from_bytes(bytes, rules) {
        assert_eq!(Order::from_bytes(&order.to_bytes(rules).unwrap(), rules).unwrap(), order);
        sample.world.preview(order.clone()).unwrap();
        commands.push(order.into());
    }
    if !commands.is_empty() {
        let mut world = sample.world.clone();
        commands.into_iter().for_each(|command| world.submit(command).unwrap());
        exercise::world(world);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (choice, sample) in Sample::all() {
        let rules = sample.rules();
        let commands: Vec<_> = sample.ticks().flat_map(|(input, _)| input.commands).collect();
        let orders = commands.iter().filter_map(|it| it.order()?.to_bytes(rules).ok()).take(2);
        let packets = orders.chain(Command::encode(&commands, rules));
        seeds.extend(packets.map(|bytes| [&choice[..], &bytes].concat()));
    }
    seeds
}
