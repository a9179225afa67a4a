//! Phase 2: cooldowns end, casts advance, and orders are carried out.

mod commit;
mod ending;
mod orders;
mod release;
mod start;

use super::Sim;
use super::query::Query;
use crate::command::Origin;
use crate::state::Draws;
use crate::state::rows::{BotSeat, Cast, Cooldown, Sender, Waiting};

impl Sim<'_> {
    pub(super) fn activate(&mut self) {
        self.activate_until_retries();
        self.retry_waiting_orders();
        self.run_bots();
    }

    /// All that comes before the last submitted order's verdict.
    pub(super) fn activate_until_retries(&mut self) {
        self.end_cooldowns();
        self.advance_casts();
        while let Some((order, sender)) = self.work.orders.pop_front() {
            self.obey(order, sender);
        }
    }

    fn end_cooldowns(&mut self) {
        let mut due = core::mem::take(&mut self.work.spare.cooldowns);
        self.view.state.take_due_cooldowns(&mut due);
        for key in due.drain(..) {
            let is_due =
                self.state().get::<Cooldown>(key).is_some_and(|row| row.ready == self.now());
            if let Some(caster) = self.state().entity_at(key.0).filter(|_| is_due) {
                self.recharge(caster, key.1, 0, &Origin::default());
            }
        }
        self.work.spare.cooldowns = due;
    }

    fn advance_casts(&mut self) {
        let mut due = core::mem::take(&mut self.work.spare.indices);
        self.view.state.take_due_casts(&mut due);
        for index in due.drain(..) {
            let cast = self.state().get::<Cast>(index).filter(|cast| cast.due() == self.now());
            if let Some((caster, cast)) = self.state().entity_at(index).zip(cast.cloned()) {
                self.advance(caster, cast);
            }
        }
        self.work.spare.indices = due;
    }

    fn retry_waiting_orders(&mut self) {
        let mut from = 0;
        while let Some(index) = self.state().store::<Waiting>().present().next_from(from) {
            from = index + 1;
            let waiting =
                self.state().get::<Waiting>(index).filter(|waiting| waiting.since < self.now());
            if let Some((unit, waiting)) = self.state().entity_at(index).zip(waiting.cloned()) {
                self.retry(unit, waiting);
            }
        }
    }

    fn run_bots(&mut self) {
        let mut cursor = self.state().cursor();
        while let Some(index) =
            cursor.next(|from| self.next_thinker(from), |batch| self.state().read_bots_ahead(batch))
        {
            let Some(unit) = self.state().entity_at(index) else { continue };
            let order = self.with_found(|sim, found| {
                let mut draws = Draws::new(sim.state().clock.seed, sim.now());
                Query::new(sim.rules, sim.view, sim.game, &mut draws, sim.now()).decide(unit, found)
            });
            if let Some(order) = order {
                self.obey(order, Some(Sender::Host));
            }
        }
    }

    fn next_thinker(&self, from: u32) -> Option<u32> {
        let seats = self.state().store::<BotSeat>().present();
        core::iter::successors(seats.next_from(from), |&index| seats.next_from(index + 1))
            .find(|&index| self.thinks_now(index))
    }

    /// Bots that think less often than each tick take turns, by index.
    fn thinks_now(&self, index: u32) -> bool {
        let bot = self.state().unit(index).and_then(|unit| unit.bot.as_ref());
        self.state().get::<BotSeat>(index).is_some_and(|seat| seat.driving)
            && bot.is_some_and(|bot| self.now() % bot.think_ticks == index % bot.think_ticks)
    }
}
