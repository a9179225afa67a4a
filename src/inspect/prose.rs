//! Events as sentences.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use super::Names;
use crate::num::Num;
use crate::rules::Rules;
use crate::state::Event;
use crate::vocabulary::{EventKind, Reason, Subject};

/// Whether an event belongs in a combat log. The others repeat these, or are bookkeeping.
pub fn is_notable(event: &Event, rules: &Rules) -> bool {
    use EventKind::*;
    match event.kind {
        Activated | Refused | Interrupted | Applied | Rejected | Damaged => true,
        Died | Revived | Spawned | Despawned | Hook | Limit => true,
        Healed => event.amount.is_true(),
        Ended => !matches!(event.reasons.first(), Some(Reason::Died | Reason::Despawned)),
        // Rules with no life have no damage, so changes are all that there is to show.
        Changed => rules.life().is_none(),
        _ => false,
    }
}

/// What happened, in English, with no tick and no full stop. The wording may change between
/// versions, so a program should read an [`EventRecord`](super::EventRecord) instead.
pub fn sentence(event: &Event, names: &Names) -> String {
    let who = event.entity.map_or("nobody".into(), |entity| names.entity(entity));
    let other = event.other.map(|other| names.entity(other));
    let other_unless_self = other.as_ref().filter(|_| event.other != event.entity);
    let name = event.name.map(|name| names.subject(name));
    let (what, amount, why) = (name.unwrap_or("it"), event.amount, event.reasons);
    let (from, by) = (prefixed(" from ", other_unless_self), prefixed(" by ", other_unless_self));
    let at = prefixed(" at ", event.point);
    let at_other = prefixed(" at ", other_unless_self);
    let aim: &dyn Display = if other_unless_self.is_some() { &at_other } else { &at };
    let with =
        fmt::from_fn(|f| prefixed(" with ", names.means(event.ability, event.effect)).fmt(f));
    let stacks = prefixed(" x", Some(amount).filter(|&stacks| stacks > Num::ONE));
    match event.kind {
        EventKind::Activated => format!("{who} casts {what}{aim}"),
        EventKind::Refused => {
            let verb = name.map_or("obey".into(), |ability| format!("cast {ability}"));
            let lacking = event.lacking.map(|attribute| format!("({})", names.subject(attribute)));
            format!("{who} cannot {verb}{aim}: {why}{}", prefixed(" ", lacking))
        }
        EventKind::Released => format!("{who} releases {what}{aim}"),
        EventKind::Completed => format!("{who} completes {what}"),
        EventKind::Interrupted => format!("{who}'s {what} is cut short: {why}"),
        EventKind::Recharged => format!("{who}'s {what} is ready"),
        EventKind::Applied => format!("{who} gains {what}{stacks}{from}"),
        EventKind::Rejected => {
            let what = match event.name {
                Some(Subject::Damage(_)) => format!("{what} damage"),
                _ => name.unwrap_or("damage or healing").into(),
            };
            format!("{who} rejects {what}{from}: {why}")
        }
        EventKind::Period => format!("{what}{stacks} lands on {who}"),
        EventKind::Ended => format!("{who} loses {what}: {why}"),
        EventKind::Damaged => {
            let (kind, notes) = (prefixed(" ", name), notes(event));
            match &other {
                Some(source) => format!("{source} hits {who}{with} for {amount}{kind}{notes}"),
                None => {
                    let from = prefixed(" from ", event.effect.map(|effect| names.subject(effect)));
                    format!("{who} takes {amount}{kind} damage{from}{notes}")
                }
            }
        }
        EventKind::Healed => match other_unless_self {
            Some(source) => format!("{source} heals {who}{with} for {amount}{}", notes(event)),
            None => format!("{who} heals{with} for {amount}{}", notes(event)),
        },
        EventKind::Died => format!("{who} dies{}", prefixed(", killed by ", other_unless_self)),
        EventKind::Revived => format!("{who} is revived{by}"),
        EventKind::Spawned => {
            format!("{who} appears{at}{}", prefixed(", summoned by ", other_unless_self))
        }
        EventKind::Despawned => format!("{who} is gone"),
        EventKind::Launched => format!("{who} launches {what}"),
        EventKind::Landed => match &other {
            Some(struck) => format!("{who}'s {what} strikes {struck}"),
            None => format!("{who}'s {what} ends{at}"),
        },
        EventKind::Arrived => format!("{who} arrives"),
        EventKind::Stuck => format!("{who} can get no nearer"),
        EventKind::Reached => format!("{who} reaches{}", prefixed(" ", other.as_ref())),
        EventKind::Exited => format!("{who} falls behind{}", prefixed(" ", other.as_ref())),
        EventKind::TagGained => format!("{who} gains the tag {what}"),
        EventKind::TagLost => format!("{who} loses the tag {what}"),
        EventKind::Changed => format!("{who}'s {what} changes by {amount:+}"),
        EventKind::Limit => format!("work past the limit of {what} is dropped"),
        kind => {
            let on = prefixed(" on ", event.entity.map(|_| &who));
            let amount = prefixed(", amount ", Some(amount).filter(|amount| amount.is_true()));
            format!("{kind} {what}{}{on}{at}{from}{amount}", prefixed(" ", event.phase))
        }
    }
}

/// `part` with `prefix` before it, or nothing. It is lazy, since each sentence uses few of its parts.
fn prefixed(prefix: &str, part: Option<impl Display>) -> impl Display {
    fmt::from_fn(move |f| part.as_ref().map_or(Ok(()), |part| write!(f, "{prefix}{part}")))
}

/// The details of a hit or a heal, in brackets, or nothing.
fn notes(event: &Event) -> String {
    let amounts =
        [(event.absorbed, "absorbed"), (event.overkill, "overkill"), (event.overheal, "overheal")];
    let amounts = amounts
        .into_iter()
        .filter(|it| it.0.is_true())
        .map(|(amount, word)| format!("{amount} {word}"));
    let notes: Vec<String> =
        event.crit.then(|| "critical".into()).into_iter().chain(amounts).collect();
    if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) }
}
