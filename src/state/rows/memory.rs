//! What an instance remembers from one action to the next.

use crate::codec::{Blank, InlineList, record};
use crate::num::Num;
use crate::vocabulary::{ListenerId, Name};

record! {
    /// The contexts of the instance's actions share it. By it they find the instance, and read its
    /// vars once that has ended.
    pub(crate) struct Memory {
        /// The world's serial at the first application, if its effect has `vars` or `uses`.
        1 => id: u64,
        /// The instance's serial, which a later one may take.
        2 => serial: u32,
        /// Every var that its effect declares, in that order.
        3 => vars: InlineList<(Name, Num), 2>,
        /// What is left of each `uses`.
        4 => uses: InlineList<(ListenerId, u32), 2>,
        5 => key: Option<Name>,
    }
}

impl Blank for Memory {
    #[inline]
    fn blank() -> &'static Self {
        static BLANK: Memory = Memory {
            id: 0,
            serial: 0,
            vars: InlineList::new_const(),
            uses: InlineList::new_const(),
            key: None,
        };
        &BLANK
    }
}

impl Memory {
    pub(crate) fn var(&self, name: Name) -> Option<Num> {
        self.vars.iter().find(|var| var.0 == name).map(|var| var.1)
    }

    pub(crate) fn uses_left(&self, listener: ListenerId) -> u32 {
        self.uses.iter().find(|uses| uses.0 == listener).map_or(0, |uses| uses.1)
    }
}
