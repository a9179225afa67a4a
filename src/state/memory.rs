//! Reading and writing what instances remember.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::rows::{Context, Instance, Job, Memory, Push};
use super::{Slot, State, Store};
use crate::codec::{Pool, Shared};
use crate::num::Num;
use crate::vocabulary::Name;

#[derive(Clone, Debug, Default)]
pub(super) struct Memories {
    pool: Pool<Memory>,
    /// Of the instances that have ended on this tick, by id. It is empty between ticks.
    ended: HashMap<u64, Shared<Memory>>,
}

impl State {
    /// The instance that a context belongs to, if it has a memory and has not ended.
    pub(crate) fn own_instance(&self, context: &Context) -> Option<(Slot, &Instance)> {
        let Memory { id, serial, .. } = *context.memory;
        let found = self.find_instance(self.index_of(context.me?)?, serial);
        found.filter(|(_, held)| id != 0 && held.extras.memory.id == id)
    }

    pub(crate) fn own_var(&self, context: &Context, name: Name) -> Num {
        let held = self.own_instance(context).map(|(_, held)| &held.extras.memory);
        let memory = held.or_else(|| self.memories.ended.get(&context.memory.id));
        memory.unwrap_or(&context.memory).var(name).unwrap_or_default()
    }

    /// A changed copy, in recycled memory.
    pub(crate) fn edited_memory(
        &mut self,
        memory: &Shared<Memory>,
        change: impl FnOnce(&mut Memory),
    ) -> Shared<Memory> {
        let mut copy = memory.clone();
        self.memories.pool.open(&mut copy);
        change(copy.edit());
        self.memories.pool.close(&mut copy);
        copy
    }

    pub(crate) fn update_memory(&mut self, slot: Slot, change: impl FnOnce(&mut Memory)) {
        if let Some(old) = self.instance(slot).map(|held| held.extras.memory.clone()) {
            let new = self.edited_memory(&old, change);
            self.update_instance(slot, |held| held.extras.edit().memory = new);
        }
    }

    #[inline]
    pub(super) fn note_ended_memory(&mut self, memory: &Shared<Memory>) {
        if !memory.vars.is_empty() {
            self.memories.ended.insert(memory.id, memory.clone());
        }
    }

    /// Gives the last vars of the instances that have ended to their actions that still wait.
    #[inline]
    pub(crate) fn hand_down_vars(&mut self) {
        if !self.memories.ended.is_empty() {
            self.update_waiting_contexts();
        }
    }

    fn update_waiting_contexts(&mut self) {
        let last = |context: &Context| {
            self.memories
                .ended
                .get(&context.memory.id)
                .filter(|last| last.vars != context.memory.vars)
                .cloned()
        };
        let jobs = self
            .store::<Job>()
            .unsorted()
            .filter_map(|(key, job)| Some((key, last(&job.context)?)));
        let pushes =
            self.store::<Push>().rows().filter_map(|(key, push)| Some((key, last(&push.context)?)));
        let (jobs, pushes): (Vec<_>, Vec<_>) = (jobs.collect(), pushes.collect());
        for (key, memory) in jobs {
            self.update(key, |job: &mut Job| job.context.memory = memory);
        }
        for (key, memory) in pushes {
            self.update(key, |push: &mut Push| push.context.memory = memory);
        }
        self.memories.ended.clear();
    }
}
