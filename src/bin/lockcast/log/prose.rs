//! Events as sentences.

use std::fmt::Display;

use lockcast::{Event, EventKind, Num, Reason, Rules, Subject};

use super::Names;

/// Whether a reader following the fight wants it. The rest repeat these, or are bookkeeping.
pub fn is_notable(event: &Event, rules: &Rules) -> bool {
    use EventKind::*;
    match event.kind {
        Activated | Refused | Interrupted | Applied | Rejected | Damaged => true,
        Died | Revived | Spawned | Despawned | Hook | Limit => true,
        Healed => event.amount.is_true(),
        Ended => !matches!(event.reasons.first(), Some(Reason::Died | Reason::Despawned)),
        // Rules with no life have no damage, so changes are their whole story.
        Changed => rules.life().is_none(),
        _ => false,
    }
}

/// What happened, with no tick and no full stop.
pub fn sentence(event: &Event, names: &Names) -> String {
    let who = event.entity.map_or("nobody".into(), |entity| names.entity(entity));
    let other = event.other.map(|other| names.entity(other));
    let stranger = other.as_ref().filter(|_| event.other != event.entity);
    let name = event.name.map(|name| names.subject(name));
    let (what, amount, why) = (name.unwrap_or("it"), event.amount, event.reasons);
    let (from, by) = (after(" from ", stranger), after(" by ", stranger));
    let at = after(" at ", event.point);
    let aim = if stranger.is_some() { after(" at ", stranger) } else { at.clone() };
    let with = after(" with ", event.ability.map(|ability| names.subject(ability)));
    let stacks = after(" x", Some(amount).filter(|&stacks| stacks > Num::ONE));
    match event.kind {
        EventKind::Activated => format!("{who} casts {what}{aim}"),
        EventKind::Refused => {
            let deed = name.map_or("obey".into(), |ability| format!("cast {ability}"));
            let lacking = event.lacking.map(|attribute| format!("({})", names.subject(attribute)));
            format!("{who} cannot {deed}{aim}: {why}{}", after(" ", lacking))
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
            let (kind, notes) = (after(" ", name), notes(event));
            match other {
                Some(source) => format!("{source} hits {who}{with} for {amount}{kind}{notes}"),
                None => format!("{who} takes {amount}{kind} damage{notes}"),
            }
        }
        EventKind::Healed => match stranger {
            Some(source) => format!("{source} heals {who}{with} for {amount}{}", notes(event)),
            None => format!("{who} heals{with} for {amount}{}", notes(event)),
        },
        EventKind::Died => format!("{who} dies{}", after(", killed by ", stranger)),
        EventKind::Revived => format!("{who} is revived{by}"),
        EventKind::Spawned => format!("{who} appears{at}{}", after(", summoned by ", stranger)),
        EventKind::Despawned => format!("{who} is gone"),
        EventKind::Launched => format!("{who} launches {what}"),
        EventKind::Landed => match other {
            Some(struck) => format!("{who}'s {what} strikes {struck}"),
            None => format!("{who}'s {what} ends{at}"),
        },
        EventKind::Reached => format!("{who} reaches{}", after(" ", other)),
        EventKind::Exited => format!("{who} falls behind{}", after(" ", other)),
        EventKind::TagGained => format!("{who} gains the tag {what}"),
        EventKind::TagLost => format!("{who} loses the tag {what}"),
        EventKind::Changed => format!("{who}'s {what} changes by {amount:+}"),
        EventKind::Limit => format!("work past the limit of {what} is dropped"),
        kind => {
            let on = after(" on ", event.entity.map(|_| &who));
            let amount = after(", amount ", Some(amount).filter(|amount| amount.is_true()));
            format!("{kind} {what}{}{on}{at}{from}{amount}", after(" ", event.phase))
        }
    }
}

/// `part` with `words` before it, or nothing.
fn after(words: &str, part: Option<impl Display>) -> String {
    part.map_or_else(String::new, |part| format!("{words}{part}"))
}

/// What else there is to say of a hit or a heal.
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
