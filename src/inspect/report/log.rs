//! A match's combat log.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::inspect::{Names, sentence};
use crate::state::Event;
use crate::vocabulary::{EventKind, Tick};

/// Past this many lines the log keeps only deaths, so that a browser can still hold and scroll it.
const MAX_LINES: usize = 500_000;

/// The [notable](crate::inspect::is_notable) events after tick 0. Each list has one item for each
/// line, since columns compress better than rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Log {
    /// When it happened.
    pub ticks: Vec<Tick>,
    /// The code of its [`EventKind`].
    pub kinds: Vec<&'static str>,
    /// Whom it happened to, as an index into [`MatchHistory::units`](super::MatchHistory::units).
    pub entities: Vec<Option<usize>>,
    /// The second party, likewise.
    pub others: Vec<Option<usize>>,
    /// Its [`sentence`].
    pub texts: Vec<String>,
    /// How many lines were left out. After 500,000, only deaths are kept.
    pub omitted: u64,
}

impl Log {
    /// `units` are the indexes of the event's `entity` and `other`.
    pub(super) fn push(
        &mut self,
        tick: Tick,
        event: &Event,
        units: [Option<usize>; 2],
        names: &Names,
    ) {
        if self.ticks.len() >= MAX_LINES && event.kind != EventKind::Died {
            self.omitted += 1;
            return;
        }
        self.ticks.push(tick);
        self.kinds.push(event.kind.code());
        self.entities.push(units[0]);
        self.others.push(units[1]);
        self.texts.push(sentence(event, names));
    }
}
