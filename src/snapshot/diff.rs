//! The rows in which two worlds differ.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::label::{self, shown};
use crate::codec::{Field, row_hash};
use crate::state::{Indexed, Row, RowVisitor, State, Store, kind};
use crate::vocabulary::Entity;

/// One row of state that two worlds disagree on. See [`World::diff`](crate::World::diff).
///
/// Its texts are for people, and their wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Whom the row belongs to, unless it is the whole world's. Where the worlds have different
    /// entities at one index, this is the left one's.
    pub entity: Option<Entity>,
    /// Which row, such as `attribute Health`, `effect Burn (instance 2)` or `cooldown Fireball`.
    pub what: String,
    /// Its value in the world that was asked, if it is there.
    pub left: Option<String>,
    /// Its value in the other world, if it is there.
    pub right: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, right] =
            [&self.left, &self.right].map(|side| side.as_deref().unwrap_or("absent"));
        write!(f, "{}: {left} vs {right}", label::owned(self.entity.map(Entity::index), &self.what))
    }
}

/// Rows are matched by their hashes, which are over names, so the worlds' rules may differ.
pub(crate) fn diff(left: &State, right: &State) -> Vec<Difference> {
    let mut found = BTreeMap::new();
    for (is_left, own, other) in [(true, left, right), (false, right, left)] {
        let mut others = Vec::new();
        each_row(other, &mut |row| others.push(row.hash));
        others.sort_unstable();
        each_row(own, &mut |row| {
            if others.binary_search(&row.hash).is_ok() {
                return;
            }
            let (what, value) = (row.describe)();
            let entity =
                row.owner.and_then(|index| left.entity_at(index).or(right.entity_at(index)));
            let difference = found
                .entry((row.owner, row.kind, what.clone()))
                .or_insert(Difference { entity, what, left: None, right: None });
            *(if is_left { &mut difference.left } else { &mut difference.right }) = Some(value);
        });
    }
    found.into_values().collect()
}

/// A row of any kind. Few of them differ, so its texts are made on demand.
struct AnyRow<'a> {
    owner: Option<u32>,
    kind: u64,
    hash: u64,
    describe: &'a dyn Fn() -> (String, String),
}

struct Walk<'a> {
    state: &'a State,
    visit: &'a mut dyn FnMut(AnyRow<'_>),
}

fn each_row(state: &State, visit: &mut dyn FnMut(AnyRow<'_>)) {
    let mut walk = Walk { state, visit };
    walk.whole_world();
    state.entities().for_each(|entity| walk.values_and_instances(entity.index()));
    State::each_kind(&mut walk);
}

impl Walk<'_> {
    fn row(
        &mut self,
        (kind, owner): (u64, Option<u32>),
        key: &impl Field,
        value: &impl Field,
        what: impl Fn() -> String,
    ) {
        let rules = self.state.rules().tables();
        let hash = row_hash(kind, key.digest(rules), value.digest(rules));
        (self.visit)(AnyRow { owner, kind, hash, describe: &|| (what(), shown(value, rules)) });
    }

    fn whole_world(&mut self) {
        let state = self.state;
        let hash = state.rules().fingerprint();
        let describe = &|| ("rules".into(), format!("{hash:016x}"));
        (self.visit)(AnyRow { owner: None, kind: 0, hash, describe });
        self.row((kind::CLOCK, None), &0_u8, &state.clock, || label::CLOCK.into());
        self.queue(0, label::ACTION_ORDER, &state.inbox.from_actions);
        self.queue(1, label::COMMAND, &state.inbox.from_host);
        self.queue(2, label::PLAYER_ORDER, &state.inbox.from_players);
    }

    fn queue(&mut self, number: u8, noun: &str, items: &[impl Field]) {
        for (place, item) in (1_u64..).zip(items) {
            self.row((kind::INBOX, None), &(number, place), item, || format!("{noun} ({place})"));
        }
    }

    fn values_and_instances(&mut self, index: u32) {
        let (state, rules) = (self.state, self.state.rules().tables());
        for (attribute, _) in rules.attributes.iter() {
            let base = state.value(index, attribute).base;
            let what = || label::attribute(attribute, rules);
            self.row((kind::VALUE, Some(index)), &(index, attribute), &base, what);
        }
        for (_, instance) in state.held(index) {
            let what = || label::instance(instance, rules);
            self.row((kind::INSTANCE, Some(index)), &0_u8, instance, what);
        }
    }
}

impl<T: Row + Indexed> RowVisitor<T> for Walk<'_> {
    fn visit(&mut self) {
        let (state, rules) = (self.state, self.state.rules().tables());
        for (key, row) in state.store::<T>().rows() {
            self.row((T::KIND, T::Store::owner(key)), &key, row, || label::row::<T>(key, rules));
        }
    }
}
