//! The end of a cast: completion, or interruption and its refund.

use crate::num::Num;
use crate::rules::tables::Commit;
use crate::sim::Sim;
use crate::sim::step::Chore;
use crate::state::Event;
use crate::state::rows::{Cast, Context, Stage};
use crate::vocabulary::{Entity, EventKind, Reason};

impl Cast {
    /// The context of what happens to the cast itself, which no redirect takes the credit for.
    pub(super) fn own_context(&self, caster: Entity) -> Context {
        Context { source: Some(caster), ..self.context(caster) }
    }
}

impl Sim<'_> {
    pub(super) fn complete(&mut self, caster: Entity, cast: &Cast) {
        self.clear_cast(caster, cast);
        let context = cast.own_context(caster);
        self.announce_cast(EventKind::Completed, caster, &context);
        self.queue_all(&self.rules.abilities[cast.ability].on_complete, &context);
        self.do_chores();
    }

    /// Interrupts the unit's cast, if it has one.
    pub(in crate::sim) fn interrupt(&mut self, caster: Entity, reason: Reason) {
        let cast = self.state().index_of(caster).and_then(|index| self.state().get::<Cast>(index));
        if let Some(cast) = cast.cloned() {
            self.cut_short(caster, &cast, reason);
        }
    }

    pub(super) fn cut_short(&mut self, caster: Entity, cast: &Cast, reason: Reason) {
        self.clear_cast(caster, cast);
        let Some(index) = self.state().index_of(caster) else {
            return self.announce_interruption(caster, cast, reason);
        };
        let context = cast.own_context(caster);
        let share = self.refund_share(cast, &context);
        for cost in cast.costs.iter().filter(|_| share > Num::ZERO) {
            self.change_base(index, cost.attribute, |base| base + (cost.total() * share).settled());
        }
        self.refresh(index);
        self.announce_interruption(caster, cast, reason);
        self.finish(caster, Some(caster), &context.origin);
        self.do_chores();
    }

    fn clear_cast(&mut self, caster: Entity, cast: &Cast) {
        if cast.serial != 0 {
            self.view.state.remove::<Cast>(caster.index());
            self.work.chores.extend(Chore::untying(cast));
        }
    }

    fn refund_share(&mut self, cast: &Cast, context: &Context) -> Num {
        let undelivered = match &cast.stage {
            Stage::Winding { .. } | Stage::Holding { .. } => true,
            Stage::Released { deliveries, next_pulse, channel_ends, .. } => {
                !deliveries.is_empty() || *channel_ends > self.now() || *next_pulse <= self.now()
            }
        };
        match &self.rules.abilities[cast.ability].commit {
            Commit::Start { refund: Some(share) } if cast.committed && undelivered => {
                self.number(share, context).clamp(Num::ZERO, Num::ONE)
            }
            _ => Num::ZERO,
        }
    }

    pub(in crate::sim) fn announce_interruption(
        &mut self,
        caster: Entity,
        cast: &Cast,
        reason: Reason,
    ) {
        let context = cast.own_context(caster);
        let event =
            Event::new(EventKind::Interrupted, Some(caster), context.target).named(cast.ability);
        self.emit(event.because(reason).at(context.point), &context.origin);
        self.queue_all(&self.rules.abilities[cast.ability].on_interrupt, &context);
    }
}
