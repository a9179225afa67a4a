//! The `_of` functions: formulas that read all that a selector finds.

use super::Query;
use crate::formula::{Aggregate, Formula, Gather};
use crate::num::{Exact, Num};
use crate::sim::search::{self, Candidate, Candidates};
use crate::state::rows::Context;

impl Query<'_, '_> {
    pub(in crate::sim) fn candidates(&mut self) -> &mut Candidates {
        match (&mut self.own_candidates, &mut self.search) {
            (None, Some(search)) => &mut search.candidates,
            (own, _) => own.get_or_insert_default(),
        }
    }

    pub(super) fn gather(&mut self, gather: &Gather, context: &Context) -> Exact {
        let counts_alone =
            self.own_candidates.is_none() && !(gather.is_counted && self.search.is_some());
        if counts_alone {
            self.own_candidates = Some(Candidates::default());
        }
        let mut found = self.search.as_mut().map(|it| it.lend_list()).unwrap_or_default();
        search::select(self, &self.rules.selectors[gather.selector], context, &mut found);
        let result = match &gather.term {
            Some(term) => {
                self.aggregate(gather.aggregate, term, &found, context).unwrap_or(Num::ZERO.into())
            }
            None => Num::from_count(found.len() as u32).into(),
        };
        if let Some(search) = &mut self.search {
            search.return_list(found);
        }
        if counts_alone {
            self.own_candidates = None;
        }
        result
    }

    /// `None` if nobody was found, or past the limit on candidates.
    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        term: &Formula,
        found: &[Candidate],
        context: &Context,
    ) -> Option<Exact> {
        let (mut context, mut result) = (context.clone(), None);
        let is_decimal = self.rules.edition.decimal_arithmetic;
        for candidate in found {
            search::spend_candidate(self).then_some(())?;
            context.aim_at(candidate.entity);
            let value = self.unrounded(term, &context);
            result = Some(result.map_or(value, |so_far: Exact| match aggregate {
                Aggregate::Min => so_far.min(value),
                Aggregate::Max => so_far.max(value),
                Aggregate::Count | Aggregate::Sum if is_decimal => so_far + value,
                Aggregate::Count | Aggregate::Sum => (so_far.to_num() + value.to_num()).into(),
            }));
        }
        result
    }
}
