//! The combat log: each tick's events as sentences or as JSON, and the state at the end.

mod summary;

use lockcast::World;
use lockcast::inspect::{EventRecord, Names, is_notable, sentence};

use crate::output::Output;

/// How much a log says.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(id = "detail", multiple = false)]
pub struct Options {
    /// Print every event as one line of JSON, and the closing lines on standard error
    #[arg(long)]
    json: bool,
    /// Print every event, and the final state of every entity
    #[arg(short, long)]
    verbose: bool,
    /// Print no events
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Debug)]
pub struct Log {
    names: Names,
    options: Options,
}

impl Log {
    pub fn new(names: Names, options: Options) -> Self {
        Self { names, options }
    }

    /// Prints the events of the tick just run. Call it for tick 0 too.
    pub fn tick(&mut self, world: &World, out: &mut Output) {
        self.names.learn(world);
        let (Options { json, verbose, quiet }, tick) = (self.options, world.tick());
        if json {
            world.events().for_each(|event| out.json(&EventRecord::new(tick, &event, &self.names)));
        } else if verbose || (tick > 0 && !quiet) {
            let seconds = f64::from(tick) / f64::from(world.rules().tick_rate());
            let time = format!("{tick:>5} {seconds:>7.2}s  ");
            for event in world.events().filter(|event| verbose || is_notable(event, world.rules()))
            {
                out.line([time.as_str(), &sentence(&event, &self.names)].concat());
            }
        }
    }

    /// Prints the final state, the `result` if there is one, and `tick N checksum HEX`.
    pub fn finish(&self, world: &World, result: Option<&str>, out: &mut Output) {
        let last = last_line(world);
        let closing = result.into_iter().chain([last.as_str()]);
        if self.options.json {
            return closing.for_each(|line| out.note(line));
        }
        summary::print(world, &self.names, self.options.verbose, out);
        closing.for_each(|line| out.line(line));
    }
}

/// What every command that plays a match ends with.
pub fn last_line(world: &World) -> String {
    format!("tick {} checksum {:016x}", world.tick(), world.checksum())
}
