//! A state's rows as bytes: sections in order of kind, each its kind and its content, and then a 0.

use alloc::vec::Vec;

use super::captures;
use crate::codec::{Field, Writer};
use crate::state::{Inbox, Indexed, Row, RowVisitor, State, Store, kind};

pub(super) fn rows(state: &State) -> Vec<u8> {
    let mut sections = Sections { state, out: Writer::new(state.rules().tables()) };
    sections.whole(kind::CLOCK, &state.clock);
    sections.inbox();
    sections.values();
    sections.instances();
    sections.whole(captures::KIND, &captures::legend(state));
    State::each_kind(&mut sections);
    sections.out.number(0);
    sections.out.finish()
}

struct Sections<'a> {
    state: &'a State,
    out: Writer<'a>,
}

impl Sections<'_> {
    fn whole(&mut self, kind: u64, content: &impl Field) {
        if !content.is_absent() {
            self.out.number(kind);
            content.write(&mut self.out);
        }
    }

    /// Starts a section of `count` items, unless there are none.
    fn begin(&mut self, kind: u64, count: usize) -> bool {
        if count > 0 {
            self.out.number(kind);
            self.out.number(count as u64);
        }
        count > 0
    }

    /// Bare lists, so that a migration can drop one command and keep the rest.
    fn inbox(&mut self) {
        let Inbox { from_actions, from_host, from_players } = &self.state.inbox;
        if !self.state.inbox.is_absent() {
            self.out.number(kind::INBOX);
            from_actions.write(&mut self.out);
            from_host.write(&mut self.out);
            from_players.write(&mut self.out);
        }
    }

    /// Vacant indices are spelt out too. Indices and attributes size the dense tables, so this
    /// keeps what a load allocates in proportion to the bytes that it was given.
    fn values(&mut self) {
        let state = self.state;
        let indices = state.entities().last().map_or(0, |last| last.index() + 1);
        if !self.begin(kind::VALUE, indices as usize) {
            return;
        }
        let attributes: Vec<_> = state.rules().attributes().collect();
        attributes.write(&mut self.out);
        for index in 0..indices {
            state.entity_at(index).is_some().write(&mut self.out);
            for &attribute in &attributes {
                state.value(index, attribute).base.write(&mut self.out);
            }
        }
    }

    fn instances(&mut self) {
        self.begin(kind::INSTANCE, self.state.all_instances().count());
        for (_, instance) in self.state.all_instances() {
            instance.write(&mut self.out);
        }
    }
}

impl<T: Row + Indexed> RowVisitor<T> for Sections<'_> {
    fn visit(&mut self) {
        let store = self.state.store::<T>();
        self.begin(T::KIND, store.rows().count());
        for (key, row) in store.rows() {
            key.write(&mut self.out);
            row.write(&mut self.out);
        }
    }
}
