//! Running the start of the next tick on the side: on a copy of a small world, or on an excerpt of
//! a large one.

use alloc::vec::Vec;

use super::outside::Outside;
use crate::codec::Field;
use crate::command::{Command, CommandKind, Intent, Order, Origin, Work};
use crate::host::{Game, View};
use crate::rules::tables::EffectMask;
use crate::sim::query::Query;
use crate::sim::tick::run_until_last_order;
use crate::sim::{Scratch, Sim, search};
use crate::state::rows::{Context, Holder};
use crate::state::{Draws, Inbox, State};
use crate::vocabulary::Entity;

/// A world with more entities than this is not copied.
const MAX_COPIED: u32 = 128;
/// How many entities each round of [`Members::around`] may add.
const MAX_ADDED: usize = 32;

/// Asks about `subject` on the state that the tick's last submitted order would find. `ask` must
/// use only the handles in the subject that it is given, since an excerpt has its own.
pub(super) fn rehearse<S: Field + Clone, T>(
    view: &View,
    game: &dyn Game,
    parties: &[Entity],
    subject: &S,
    ask: impl FnOnce(&mut Sim<'_>, &S) -> T,
) -> T {
    let state = &view.state;
    let run = |mut view: View, game: &dyn Game, draws: Draws, subject: &S| {
        let scratch = &mut Scratch { draws, ..Scratch::default() };
        let mut sim = Sim::new(state.rules().tables(), &mut view, scratch, game);
        run_until_last_order(&mut sim);
        ask(&mut sim, subject)
    };
    if state.entity_count() <= MAX_COPIED || has_immediate_script(state) {
        let mut copy = view.clone();
        copy.state.forget_all();
        return run(copy, game, Draws::default(), subject);
    }
    let mut members = Members::around(state, parties);
    members.add_all(gathered(view, game, parties));
    let (excerpt, numbering) = state.excerpt(&members.list, &members.inbox());
    run(
        View { corrections: view.corrections, ..View::new(excerpt) },
        &Outside { game, view, numbering: &numbering },
        Draws::in_excerpt(numbering.clone()),
        &numbering.carry_in(subject),
    )
}

/// Whom the selectors that formulas read would find for the parties, on the world as it is.
fn gathered(view: &View, game: &dyn Game, parties: &[Entity]) -> Vec<Entity> {
    let (rules, mut all, mut found) = (view.rules().tables(), Vec::new(), Vec::new());
    for &id in &rules.usage.gathered {
        for context in parties.iter().flat_map(|&me| {
            parties.iter().map(move |&it| Context::of(me, Origin::default()).aimed_at(it))
        }) {
            let draws = &mut Draws::default();
            search::select(
                &mut Query::new(rules, view, game, draws, view.tick() + 1),
                &rules.selectors[id],
                &context,
                &mut found,
            );
            all.extend(found.drain(..).map(|it| it.entity));
        }
    }
    all
}

/// A compiled action of the host's that comes ahead of the orders can select or name anyone.
fn has_immediate_script(state: &State) -> bool {
    state.inbox.from_host.iter().filter_map(Command::action).any(|action| {
        matches!(action.work, Work::Compiled { .. }) && action.is_immediate(state.rules().tables())
    })
}

/// Whom an excerpt holds.
struct Members<'s> {
    state: &'s State,
    list: Vec<Entity>,
}

impl<'s> Members<'s> {
    /// The parties, whoever is about to act on them, whom all those name, twice over, and the walls.
    fn around(state: &'s State, parties: &[Entity]) -> Self {
        let mut members = Self { state, list: Vec::new() };
        members.add(parties.iter().copied(), usize::MAX);
        members.add(actors_on(state, parties), MAX_ADDED);
        let mut done = 0;
        for _ in 0..2 {
            let named = members.named_from(done);
            done = members.list.len();
            members.add(named, MAX_ADDED);
        }
        let walls = state.all_blockers().filter(|(_, blocker)| blocker.wall.is_some());
        members.add(walls.filter_map(|(index, _)| state.entity_at(index)), usize::MAX);
        members
    }

    fn add_all(&mut self, entities: Vec<Entity>) {
        self.list.extend(entities);
        self.list.sort_unstable();
        self.list.dedup();
    }

    fn add(&mut self, entities: impl IntoIterator<Item = Entity>, most: usize) {
        let full = self.list.len().saturating_add(most);
        for entity in entities {
            if self.list.len() == full {
                return;
            }
            if !self.list.contains(&entity) {
                self.list.push(entity);
            }
        }
    }

    /// Whom the members from `first` on name, in their orders and then in their rows.
    fn named_from(&self, first: usize) -> Vec<Entity> {
        let (members, mut named) = (&self.list[first..], Vec::new());
        let is_ours = |order: &&Order| order.units().any(|unit| members.contains(&unit));
        let orders = self.state.inbox.orders().filter(is_ours);
        orders.for_each(|order| named.extend(order.targets()));
        let indices = members.iter().filter_map(|&member| self.state.index_of(member));
        indices.for_each(|index| self.state.list_named_by(index, &mut named));
        named
    }

    /// The members' orders, and the host's actions on them that come ahead of those.
    fn inbox(&self) -> Inbox {
        let (inbox, rules) = (&self.state.inbox, self.state.rules().tables());
        let is_ours = |order: &Order| order.units().any(|unit| self.list.contains(&unit));
        let from_host = inbox.from_host.iter().filter(|command| match &command.kind {
            CommandKind::Order { order, .. } => is_ours(order),
            CommandKind::Action { action } => {
                action.is_immediate(rules)
                    && action.recipient.is_some_and(|it| self.list.contains(&it))
            }
        });
        let by_player = inbox.from_players.chunk_by(|a, b| a.0 == b.0);
        let taken = by_player.flat_map(|sent| sent.iter().take(rules.game.limits.orders as usize));
        Inbox {
            from_actions: inbox.from_actions.iter().filter(|it| is_ours(it)).cloned().collect(),
            from_host: from_host.cloned().collect(),
            from_players: taken.filter(|it| is_ours(&it.1)).cloned().collect(),
        }
    }
}

/// Those whose due casts or queued orders are aimed at a party. They can touch it this early only
/// through an intercept's `do`, or by ending what their cast holds on it.
fn actors_on(state: &State, parties: &[Entity]) -> Vec<Entity> {
    let is_open = |party: &Entity| {
        let holders = state.held(party.index()).map(|(_, held)| held.extras.holder);
        (state.rules().tables().game.mask | state.mask(party.index())).overlaps(EffectMask::REACTS)
            || holders.flatten().any(|holder| matches!(holder, Holder::Cast { .. }))
    };
    let open: Vec<Entity> = parties.iter().copied().filter(is_open).collect();
    if open.is_empty() {
        return open;
    }
    let has_any = |entities: &[Entity]| entities.iter().any(|entity| open.contains(entity));
    let casts = state.casts_due_on(state.tick() + 1);
    let casts = casts.filter(|(_, cast)| has_any(&cast.aim.targets) || has_any(&cast.carriers));
    let orders = state.inbox.orders().filter(|order| has_any(order.targets()));
    let casters = casts.filter_map(|(index, _)| state.entity_at(index));
    let mut actors: Vec<Entity> = casters.chain(orders.map(|order| order.unit)).collect();
    // The wheel's order depends on its history, and must not decide who is left out.
    actors.sort_unstable();
    actors
}

impl Order {
    pub(super) fn targets(&self) -> &[Entity] {
        match &self.intent {
            Intent::Activate { activation } => &activation.aim.targets,
            Intent::Release { aim } => &aim.targets,
            _ => &[],
        }
    }
}
