//! All that the systems take for granted about rows. No state that they can reach fails here.
//!
//! One list of checks serves both purposes: a load refuses the first flaw, and a migration applies
//! each remedy and looks again, so what it gives always loads.

mod casting;
mod entity;
mod inbox;
mod instance;
mod motion;
#[cfg(all(test, feature = "toml"))]
mod tests;
mod ties;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::report::{Findings, Remedy, impossible};
use super::{SnapshotError, label};
use crate::command::Lineage;
use crate::num::Num;
use crate::rules::tables::Tables;
use crate::state::rows::{self, Identity, Job, Projectile};
use crate::state::{Indexed, Row, RowVisitor, State, Store};
use crate::vocabulary::{NEVER, Tick, TimeSpan};

/// What is wrong with a row, and what a migration does about it.
enum Flaw<T> {
    Repair(&'static str, Box<T>),
    Drop(String),
    /// No rules could have given it.
    Impossible(&'static str),
}

type Fit<T> = Result<(), Flaw<T>>;

impl<T> Flaw<T> {
    /// Notes it, and gives what takes the row's place.
    fn note(
        self,
        owner: Option<u32>,
        what: &str,
        findings: &mut Findings,
    ) -> Result<Option<T>, SnapshotError> {
        match self {
            Self::Repair(reason, row) => {
                findings.note(Remedy::Repair, owner, what, reason).map(|()| Some(*row))
            }
            Self::Drop(reason) => findings.note(Remedy::Drop, owner, what, &reason).map(|()| None),
            Self::Impossible(reason) => Err(impossible(owner, what, reason)),
        }
    }
}

fn require<T>(holds: bool, flaw: &'static str) -> Fit<T> {
    if holds { Ok(()) } else { Err(Flaw::Impossible(flaw)) }
}

fn keep_if<T>(holds: bool, flaw: &str) -> Fit<T> {
    if holds { Ok(()) } else { Err(Flaw::Drop(flaw.into())) }
}

/// The repair must make `holds` true.
fn repair_unless<T: Clone>(
    holds: bool,
    flaw: &'static str,
    row: &T,
    repair: impl FnOnce(&mut T),
) -> Fit<T> {
    if holds {
        return Ok(());
    }
    let mut row = row.clone();
    repair(&mut row);
    Err(Flaw::Repair(flaw, Box::new(row)))
}

/// For what the world checks when it is submitted.
fn submittable<T>(checked: Result<(), crate::error::Error>) -> Fit<T> {
    checked.map_err(|error| Flaw::Drop(alloc::format!("{error}")))
}

fn lineage<T>(lineage: &Lineage) -> Fit<T> {
    let params = &lineage.params;
    let in_order =
        params.is_sorted_by(|a, b| a.0 < b.0) && params.iter().all(|param| param.1 != Num::ZERO);
    require(in_order, "its params are repeated, out of order or 0")
}

#[derive(Clone, Copy)]
struct Audit<'a> {
    state: &'a State,
    rules: &'a Tables,
    now: Tick,
}

impl<'a> Audit<'a> {
    fn of(state: &'a State) -> Self {
        Self { state, rules: state.rules().tables(), now: state.tick() }
    }

    fn is_future<T>(self, tick: Tick) -> Fit<T> {
        require(tick > self.now, "it was due on a tick that has already run")
    }

    fn is_past<T>(self, tick: Tick) -> Fit<T> {
        require(tick <= self.now, "it began on a tick that has yet to run")
    }

    fn issued<T>(self, serial: u64) -> Fit<T> {
        require((1..=self.state.clock.serial).contains(&serial), "its serial was never given out")
    }

    /// Only an edition that keeps fractions of a tick has any.
    fn fractions<T: Clone>(self, early: &[Num], row: &T, clear: impl FnOnce(&mut T)) -> Fit<T> {
        require(
            early.iter().copied().all(TimeSpan::is_valid_early),
            "a fraction of a tick is out of range",
        )?;
        let fits = self.rules.edition.fractional_times || early.iter().all(|&it| it == Num::ZERO);
        repair_unless(fits, "its edition keeps no fractions of a tick", row, clear)
    }

    fn is_dead(self, index: u32) -> bool {
        self.state.get::<Identity>(index).is_some_and(|identity| identity.dead)
    }
}

/// Far more than any world can give out, and far from wrapping round to 0.
const MAX_SERIALS: u64 = 1 << 62;

pub(super) fn rows(state: &mut State, findings: &mut Findings) -> Result<(), SnapshotError> {
    if state.tick() == NEVER || state.clock.serial > MAX_SERIALS {
        return Err(impossible(None, label::CLOCK, "it is past the last that a world can reach"));
    }
    entity::hold_to_limit(state, findings)?;
    inbox::audit(state, findings)?;
    // Dropping one row can orphan another.
    loop {
        let before = findings.len();
        each_table(state, findings)?;
        instance::audit(state, findings)?;
        hold_waiting_to_limit(state, findings)?;
        if findings.len() == before {
            state.hand_down_vars();
            return ties::refuse_cycles(state);
        }
    }
}

/// A kind of row with a check. One without does not compile.
trait Audited: Row + Indexed {
    fn check(audit: Audit<'_>, key: Self::Key, row: &Self) -> Fit<Self>;
}

macro_rules! audits {
    ($($row:ident => $check:expr,)*) => {$(
        impl Audited for rows::$row {
            fn check(audit: Audit<'_>, key: Self::Key, row: &Self) -> Fit<Self> {
                $check(audit, key, row)
            }
        }
    )*};
}

audits! {
    Identity => any_will_do,
    Birth => entity::birth,
    UserData => entity::user_data,
    Body => motion::body,
    BotState => entity::bot,
    LooseTag => any_will_do,
    Grant => casting::grant,
    Cooldown => casting::cooldown,
    Reservation => entity::reservation,
    InterceptCooldown => entity::intercept_cooldown,
    Cast => casting::cast,
    WaitingOrder => casting::waiting,
    Walk => motion::walk,
    Push => motion::push,
    Projectile => motion::projectile,
    Flight => motion::flight,
    Job => inbox::delayed,
    Terrain => motion::terrain,
    SideOrders => casting::side_orders,
    Departed => entity::departed,
    Path => motion::path,
    Progress => motion::progress,
    Blocker => motion::blocker,
    OrderQueue => casting::queue,
    AttackMove => motion::attack_move,
    Link => any_will_do,
    Attachment => ties::attachment,
    SpawnTick => ties::spawn_tick,
    Moving => ties::moving,
    Travelled => ties::travelled,
    LastRelease => ties::last_release,
    LockedOrder => casting::locked_order,
}

fn any_will_do<T: Row>(_: Audit<'_>, _: T::Key, _: &T) -> Fit<T> {
    Ok(())
}

struct TableAudit<'a> {
    state: &'a mut State,
    findings: &'a mut Findings,
    outcome: Result<(), SnapshotError>,
}

impl<T: Audited> RowVisitor<T> for TableAudit<'_> {
    fn visit(&mut self) {
        if self.outcome.is_ok() {
            self.outcome = table(self.state, self.findings, T::check);
        }
    }
}

fn each_table(state: &mut State, findings: &mut Findings) -> Result<(), SnapshotError> {
    let mut audit = TableAudit { state, findings, outcome: Ok(()) };
    State::each_kind(&mut audit);
    audit.outcome?;
    entity::add_missing_bots(state, findings)
}

fn table<T: Row + Indexed>(
    state: &mut State,
    findings: &mut Findings,
    check: impl Fn(Audit<'_>, T::Key, &T) -> Fit<T>,
) -> Result<(), SnapshotError> {
    let (audit, mut remedies) = (Audit::of(state), Vec::new());
    for (key, row) in state.store::<T>().rows() {
        if let Err(flaw) = check(audit, key, row) {
            let what = label::row::<T>(key, audit.rules);
            remedies.push((key, flaw.note(T::Store::owner(key), &what, findings)?));
        }
    }
    for (key, remedy) in remedies {
        match remedy {
            Some(row) => state.put(key, row),
            None => state.remove::<T>(key),
        }
    }
    Ok(())
}

/// Projectiles are kept before delayed actions, and the soonest of each first.
fn hold_waiting_to_limit(state: &mut State, findings: &mut Findings) -> Result<(), SnapshotError> {
    const FLAW: &str = "more are waiting than `game.limits.waiting`";
    let limit = state.rules().tables().game.limits.waiting as usize;
    let first = state.store::<Projectile>().rows().nth(limit).map(|row| row.0);
    table::<Projectile>(state, findings, |_, key, _| {
        keep_if(first.is_none_or(|first| key < first), FLAW)
    })?;
    let first =
        state.store::<Job>().rows().nth(limit - state.store::<Projectile>().len()).map(|row| row.0);
    table::<Job>(state, findings, |_, key, _| keep_if(first.is_none_or(|first| key < first), FLAW))
}
