//! Damage and healing.

use super::{Passage, Passed};
use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::{DamageType, InterceptKind, Traits};
use crate::sim::Sim;
use crate::sim::query::Occurrence;
use crate::state::rows::{Context, EventNumbers, Instance};
use crate::state::{Event, Slot};
use crate::vocabulary::{AttributeId, DamageId, Entity, EventKind, Reason, Subject, TagId};

impl Sim<'_> {
    pub(in crate::sim) fn damage(
        &mut self,
        target: Entity,
        amount: Num,
        kind: Option<DamageId>,
        context: &Context,
    ) {
        let definition = kind.map(|kind| &self.rules.damage[kind]);
        let Some(attribute) = definition.map(|kind| kind.attribute).or(self.rules.game.life) else {
            return;
        };
        if !self.state().is_alive(target) {
            return;
        }
        let mut passage = Passage::new(target, amount.max(Num::ZERO));
        self.begin_trace(&mut passage, kind, context);
        let subject = kind.map(Subject::Damage);
        match self.reach_recipient(&mut passage, definition, subject, context) {
            Ok(crit) if self.state().is_alive(passage.recipient) => {
                self.wound(&passage, attribute, kind, crit, context)
            }
            Ok(_) => {}
            Err(reason) => {
                self.trace(&passage, |hit| hit.rejected = Some(reason));
                self.reject(passage.recipient, subject, reason, context);
            }
        }
    }

    /// Immunity, then `crit` and `amount`, then intercepts. Gives whether it is critical.
    #[inline]
    fn reach_recipient(
        &mut self,
        passage: &mut Passage,
        kind: Option<&DamageType>,
        subject: Option<Subject>,
        context: &Context,
    ) -> Result<bool, Reason> {
        let mut crit = false;
        loop {
            if let Some(kind) = kind {
                if self.is_immune(passage.recipient, &kind.tags) {
                    return Err(Reason::Immune);
                }
                if !passage.redirected {
                    crit = self.mitigate(passage, kind, context);
                }
            }
            let numbers = EventNumbers { crit, ..EventNumbers::default() };
            let occurrence =
                |carrier| Occurrence { numbers, ..Occurrence::before(carrier, subject, context) };
            match self.intercept(InterceptKind::Damage, passage, occurrence) {
                Passed::Through => return Ok(crit),
                Passed::Blocked => return Err(Reason::Intercepted),
                Passed::Redirected => {}
            }
        }
    }

    fn mitigate(&mut self, passage: &mut Passage, kind: &DamageType, context: &Context) -> bool {
        let mut context = context.aimed_at(passage.recipient);
        context.event = EventNumbers::of(passage.amount);
        let crit = self.optional(kind.crit.as_ref(), &context).is_some_and(Num::is_true);
        context.event.crit = crit;
        let amount =
            self.optional(kind.amount.as_ref(), &context).unwrap_or(passage.amount).max(Num::ZERO);
        passage.amount = amount;
        self.trace(passage, |hit| (hit.crit, hit.mitigated) = (crit, amount.settled()));
        crit
    }

    #[inline]
    pub(super) fn is_immune(&self, entity: Entity, tags: &[TagId]) -> bool {
        let refuses = |instance: &Instance| {
            instance.is_active()
                && self.rules.any_tag_matches(&self.rules.effects[instance.effect].immune_to, tags)
        };
        !tags.is_empty()
            && self.state().exists(entity)
            && self
                .state()
                .held_with(entity.index(), Traits::IMMUNITY, 0)
                .any(|(_, held)| refuses(held))
    }

    pub(super) fn reject(
        &mut self,
        recipient: Entity,
        name: Option<Subject>,
        reason: Reason,
        context: &Context,
    ) {
        let event =
            Event::new(EventKind::Rejected, Some(recipient), context.source).because(reason);
        self.emit(Event { name, ..event }, &context.origin);
    }

    #[inline]
    fn wound(
        &mut self,
        passage: &Passage,
        attribute: AttributeId,
        kind: Option<DamageId>,
        crit: bool,
        context: &Context,
    ) {
        let (recipient, index) = (passage.recipient, passage.recipient.index());
        let shielded = self.state().traits(index).overlaps(Traits::SHIELD);
        let amount = passage.amount.settled();
        let rest = if shielded { self.soak(passage, amount, kind) } else { amount };

        let before = self.state().value(index, attribute).base;
        self.change_base(index, attribute, |base| base - rest);
        self.refresh(index);
        let lost = (before - self.state().value(index, attribute).base).settled();
        let is_life = Some(attribute) == self.rules.game.life;
        let needed = if is_life { lost.min(before) } else { lost };
        let overkill =
            if rest == needed { Num::ZERO } else { (rest - needed).settled().max(Num::ZERO) };
        self.trace(passage, |hit| (hit.lost, hit.overkill) = (lost, overkill));

        let absorbed = if shielded { (amount - rest).settled() } else { Num::ZERO };
        let event =
            Event::new(EventKind::Damaged, Some(recipient), context.source).with_amount(lost);
        let name = kind.map(Subject::Damage);
        self.emit(
            Event { name, link: context.link, absorbed, overkill, crit, ..event },
            &context.origin,
        );
        if shielded {
            self.end_spent_shields(recipient, kind, &context.origin);
        }
        self.finish(recipient, context.source, &context.origin);
    }

    /// The next active shield against this kind of damage, after the one with the serial `after`.
    fn next_shield(
        &self,
        index: u32,
        kind: Option<DamageId>,
        after: u32,
    ) -> Option<(Slot, &Instance)> {
        self.state().held_with(index, Traits::SHIELD, after).find(|(_, instance)| {
            let types = self.rules.effects[instance.effect]
                .absorb
                .as_ref()
                .map_or(&[][..], |absorb| &absorb.types);
            instance.is_active()
                && (types.is_empty() || kind.is_some_and(|kind| types.contains(&kind)))
        })
    }

    /// Gives what gets through.
    fn soak(&mut self, passage: &Passage, mut rest: Num, kind: Option<DamageId>) -> Num {
        let mut after = 0;
        while rest > Num::ZERO
            && let Some((slot, shield)) = self.next_shield(passage.recipient.index(), kind, after)
        {
            let (effect, held) = (shield.effect, shield.particulars.shield);
            let soaked = held.min(rest);
            (after, rest) = (shield.serial, (rest - soaked).settled());
            self.view.state.update_instance(slot, |shield| {
                shield.particulars.edit().shield = (held - soaked).settled()
            });
            self.trace(passage, |hit| hit.shields.push((effect, soaked)));
        }
        rest
    }

    fn end_spent_shields(&mut self, carrier: Entity, kind: Option<DamageId>, cause: &Origin) {
        let mut after = 0;
        while let Some((slot, shield)) = self.next_shield(carrier.index(), kind, after) {
            after = shield.serial;
            if shield.particulars.shield > Num::ZERO {
                continue;
            }
            self.end_within_step(carrier, slot, Reason::Spent, Some(cause));
        }
    }

    pub(in crate::sim) fn heal(&mut self, target: Entity, amount: Num, context: &Context) {
        let Some(life) = self.rules.game.life.filter(|_| self.state().is_alive(target)) else {
            return;
        };
        let mut passage = Passage::new(target, amount.max(Num::ZERO));
        loop {
            match self.intercept(InterceptKind::Heal, &mut passage, |to| {
                Occurrence::before(to, None, context)
            }) {
                Passed::Through => break,
                Passed::Blocked => {
                    return self.reject(passage.recipient, None, Reason::Intercepted, context);
                }
                Passed::Redirected => {}
            }
        }
        let (recipient, index, amount) =
            (passage.recipient, passage.recipient.index(), passage.amount.settled());
        if !self.state().is_alive(recipient) {
            return;
        }
        let before = self.state().value(index, life).base;
        self.change_base(index, life, |base| base + amount);
        self.refresh(index);
        let gained = (self.state().value(index, life).base - before).settled();
        let event =
            Event::new(EventKind::Healed, Some(recipient), context.source).with_amount(gained);
        self.emit(
            Event { link: context.link, overheal: (amount - gained).settled(), ..event },
            &context.origin,
        );
        self.finish(recipient, context.source, &context.origin);
    }
}
