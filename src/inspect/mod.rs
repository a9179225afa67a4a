//! Events and matches as plain values, for logs, tools and bindings to other languages.
//!
//! | To get | Use |
//! |---|---|
//! | An event with names in place of ids, as `lockcast run --json` prints it | [`EventRecord`] |
//! | An event as a line of a combat log | [`sentence`], [`is_notable`] |
//! | A tooltip, and what is true of a definition | [`Description`], [`AbilityFacts`], [`EffectFacts`] |
//! | Damage and healing by source and ability | [`Tally`] |
//! | All that `lockcast run --report` shows | [`MatchTracker`], which gives [`MatchData`] |
//!
//! [`EventRecord`] and [`MatchData`] own their contents, borrow nothing from a world, and implement
//! `Serialize`. Their fields' names are the keys, and later versions may add keys. They are meant
//! for formats that describe themselves, such as JSON, since a key that does not apply is left out.
//!
//! Everything here only reads a world. Its floats are for display: never feed one back into a
//! simulation.
//!
//! ```
//! use lockcast::inspect::{EventRecord, MatchTracker, Names, sentence};
//! use lockcast::{Action, EventKind, Rules, Spawn, World};
//!
//! let rules = Rules::from_toml("game.life = 'Health'\nattributes.Health.default = 100")?;
//! let mut world = World::new(rules, 7);
//! let rat = world.spawn(Spawn::new())?;
//! let names = Names::new(world.rules(), [("rat", rat)]);
//! let mut tracker = MatchTracker::new(&world, names.clone());
//!
//! world.submit(Action::damage(10).to(rat))?;
//! world.step()?;
//! tracker.record(&world);
//!
//! let hit = world.events().find(|event| event.kind == EventKind::Damaged).unwrap();
//! assert_eq!(sentence(&hit, &names), "rat takes 10 damage");
//! let record = EventRecord::new(world.tick(), &hit, &names);
//! assert_eq!((record.kind, record.entity.as_deref()), ("damaged", Some("rat")));
//! assert_eq!(tracker.finish(&world).damage[0].totals.amount, 10.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![allow(clippy::float_arithmetic, reason = "nothing here can write to a world")]

mod describe;
mod event;
mod facts;
mod names;
mod number;
mod prose;
mod report;
mod tally;

pub use describe::{Description, Level, Quantity};
pub use event::EventRecord;
pub use facts::{AbilityFacts, EffectFacts, Fact, StackingFacts};
pub use names::Names;
pub use prose::{is_notable, sentence};
pub use report::{
    Contribution, Flight, Log, MatchData, MatchHistory, MatchTracker, Series, Span, Summary,
    UnitTrack,
};
pub use tally::{Credit, Tally, Totals};
