//! Changing a lineage in a tick. Unlike the lineage's own setters, these recycle memory.

use super::Query;
use crate::codec::Shared;
use crate::command::{Descent, Lineage, Origin};
use crate::num::Num;
use crate::rules::tables::Bindings;
use crate::state::rows::Context;
use crate::vocabulary::{Name, Tick};

impl Query<'_, '_> {
    /// The context's lineage with these params added. They cannot see each other.
    #[inline]
    pub(crate) fn bind(&mut self, bindings: &Bindings, context: &Context) -> Shared<Lineage> {
        self.bind_with(bindings, context, |_, _, value| value)
    }

    /// The same, with each value as `adjust` leaves it.
    #[inline]
    pub(crate) fn bind_with(
        &mut self,
        bindings: &Bindings,
        context: &Context,
        mut adjust: impl FnMut(&mut Self, Name, Num) -> Num,
    ) -> Shared<Lineage> {
        let mut lineage = context.origin.lineage.clone();
        if !bindings.is_empty() {
            self.edit(&mut lineage, |query, lineage| {
                for (name, formula) in bindings {
                    let value = query.number(formula, context);
                    lineage.set_param(*name, adjust(query, *name, value));
                }
            });
        }
        lineage
    }

    #[inline]
    pub(crate) fn set_level(&mut self, lineage: &mut Shared<Lineage>, level: Num) {
        if lineage.level != level {
            self.edit(lineage, |_, lineage| lineage.set_level(level));
        }
    }

    #[inline]
    pub(crate) fn set_request(&mut self, lineage: &mut Shared<Lineage>, request: Option<u32>) {
        if lineage.request != request {
            self.edit(lineage, |_, lineage| lineage.set_request(request));
        }
    }

    pub(crate) fn set_elapsed(&mut self, lineage: &mut Shared<Lineage>, elapsed: Tick) {
        if lineage.elapsed != elapsed {
            self.edit(lineage, |_, lineage| lineage.edit().elapsed = elapsed);
        }
    }

    pub(crate) fn set_descent(&mut self, lineage: &mut Shared<Lineage>, descent: Descent) {
        if lineage.descent != descent {
            self.edit(lineage, |_, lineage| lineage.edit().descent = descent);
        }
    }

    /// Gives `origin` the cause of `parent`, and adds the parent's descent to its own.
    pub(crate) fn descend_from(&mut self, origin: &mut Origin, parent: &Origin) {
        origin.cause = parent.cause;
        let (lineage, cause) = (&mut origin.lineage, &parent.lineage);
        if !cause.descent.is_empty() {
            let more = cause.descent.iter().filter(|id| !lineage.descent.contains(id));
            self.set_descent(lineage, lineage.descent.iter().chain(more).copied().collect());
        }
    }

    #[inline(never)]
    fn edit(
        &mut self,
        lineage: &mut Shared<Lineage>,
        change: impl FnOnce(&mut Self, &mut Shared<Lineage>),
    ) {
        self.lineages.iter_mut().for_each(|pool| pool.open(lineage));
        change(self, lineage);
        self.lineages.iter_mut().for_each(|pool| pool.close(lineage));
    }
}
