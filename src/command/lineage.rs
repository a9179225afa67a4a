//! What passes from a cast or a command to everything that it causes.

use crate::codec::{Blank, InlineList, Shared, record};
use crate::def::Cause;
use crate::num::Num;
use crate::rules::tables::Tables;
use crate::vocabulary::{AbilityId, ListenerId, Name, Tick};

record! {
    /// The ability is apart from the rest because most origins have nothing else.
    #[derive(Default)]
    pub(crate) struct Origin {
        1 => ability: Option<AbilityId>,
        2 => lineage: Shared<Lineage>,
        /// Always `Cast`, unless a filter of the rules reads it.
        3 => cause: Cause,
    }
}

impl Origin {
    #[inline]
    pub(crate) fn new(ability: Option<AbilityId>, lineage: Shared<Lineage>) -> Self {
        Self { ability, lineage, cause: Cause::Cast }
    }

    #[inline]
    pub(crate) fn set_cause(&mut self, cause: Cause, rules: &Tables) {
        if rules.usage.causes {
            self.cause = cause;
        }
    }
}

record! {
    pub(crate) struct Lineage {
        1 => level: Num = Num::ONE,
        /// Sorted by name, with none that is 0.
        2 => params: InlineList<(Name, Num), 4>,
        3 => request: Option<u32>,
        4 => elapsed: Tick,
        /// The triggers and intercepts that this descends from, oldest first.
        5 => descent: Descent,
    }
}

pub(crate) type Descent = InlineList<ListenerId, 4>;

impl Blank for Lineage {
    #[inline]
    fn blank() -> &'static Self {
        static BLANK: Lineage = Lineage {
            level: Num::ONE,
            params: InlineList::new_const(),
            request: None,
            elapsed: 0,
            descent: Descent::new_const(),
        };
        &BLANK
    }
}

impl Lineage {
    pub(crate) fn param(&self, name: Name) -> Num {
        self.params.iter().find(|(key, _)| *key == name).map_or(Num::ZERO, |&(_, value)| value)
    }
}

/// Each setter leaves a shared lineage alone if it has that value already.
impl Shared<Lineage> {
    pub(crate) fn set_level(&mut self, level: Num) {
        if self.level != level {
            self.edit().level = level;
        }
    }

    pub(crate) fn set_request(&mut self, request: Option<u32>) {
        if self.request != request {
            self.edit().request = request;
        }
    }

    pub(crate) fn set_param(&mut self, name: Name, value: Num) {
        if self.param(name) == value {
            return;
        }
        let params = &mut self.edit().params;
        params.retain(|(key, _)| *key != name);
        if value != Num::ZERO {
            params.insert(params.partition_point(|(key, _)| *key < name), (name, value));
        }
    }

    /// Only the params.
    pub(crate) fn params_only(&self) -> Self {
        Self::new(Lineage { params: self.params.clone(), ..Lineage::blank().clone() })
    }
}
