//! The loop that runs a session by the clock. It is the same for a mesh and a relay.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use lockcast::net::{
    Presence, Progress, Session, SessionError, SessionEvent, Simulation, Statistics,
};
use lockcast::scenario::Scenario;
use lockcast::{Player, Tick};

use super::game::{LocalPlayer, ScriptedMatch};
use super::lossy_transport::LossyTransport;
use crate::exit::{Exit, Fault};
use crate::log::last_line;
use crate::output::Output;
use crate::recording::Recording;

/// The longest sleep between polls.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
/// How long a peer that has failed keeps sending, so that the others learn why.
const FAILURE_GRACE: Duration = Duration::from_secs(1);
/// Further behind than this, its bots would be acting on old news.
const MAX_TICKS_BEHIND: Tick = 8;

pub struct Plan<'a> {
    pub scenario: &'a Scenario,
    pub tick_time: Duration,
    pub wait: Duration,
    pub record: Option<PathBuf>,
    pub relay: Option<SocketAddr>,
    pub greeting: String,
}

struct Peer<'a> {
    session: Session<ScriptedMatch<'a>, LossyTransport>,
    plan: Plan<'a>,
    local_player: LocalPlayer,
    /// The first tick on which it may give orders. Through a relay, the start tells it that.
    plays_from: Option<Tick>,
    recording: Option<Recording>,
    clock: Instant,
}

pub fn play<'a>(
    session: Session<ScriptedMatch<'a>, LossyTransport>,
    plan: Plan<'a>,
    out: &mut Output,
) -> Result<Exit, Fault> {
    let prepare =
        |path: &PathBuf| Recording::new(path, plan.scenario, session.simulation().world());
    let recording = plan.record.as_ref().map(prepare).transpose()?;
    out.line(&plan.greeting);
    let (plays_from, clock) = (plan.relay.is_none().then_some(0), Instant::now());
    let mut peer =
        Peer { session, plan, local_player: LocalPlayer::default(), plays_from, recording, clock };
    let outcome = peer.run(out);
    let Statistics { rollbacks, resimulated_ticks, stalls, .. } = peer.session.statistics();
    let (game, transport) = peer.session.leave();
    transport.drain();
    let recorded = peer.recording.map_or(Ok(()), Recording::finish);
    outcome.and(recorded)?;
    out.line(format_args!(
        "{rollbacks} rollbacks ({resimulated_ticks} ticks run again), {stalls} stalls"
    ));
    out.line(last_line(game.world()));
    Ok(Exit::Success)
}

impl Peer<'_> {
    fn run(&mut self, out: &mut Output) -> Result<(), Fault> {
        let mut due = Duration::ZERO;
        loop {
            let now = self.clock.elapsed();
            let progress = if now < due {
                self.session.poll(now).map(|()| None)
            } else {
                // Time that was lost is not made up in a burst.
                due = (due + self.plan.tick_time).max(now);
                self.give_orders().and_then(|()| self.session.advance(now, |_| {})).map(Some)
            };
            self.take_events(out)?;
            match progress {
                Ok(Some(Progress::Finished)) => return Ok(()),
                Ok(Some(Progress::Connecting)) if now > self.plan.wait => {
                    return Err(self.give_up());
                }
                Ok(_) => thread::sleep(due.saturating_sub(self.clock.elapsed()).min(POLL_INTERVAL)),
                Err(error) => return Err(self.fail(error)),
            }
        }
    }

    fn give_orders(&mut self) -> Result<(), SessionError> {
        let tick = self.session.simulation().world().tick();
        if self.plays_from.is_none_or(|first| tick < first)
            || self.session.ticks_behind() > MAX_TICKS_BEHIND
        {
            return Ok(());
        }
        self.local_player.give_orders(&mut self.session)
    }

    fn take_events(&mut self, out: &mut Output) -> Result<(), Fault> {
        for event in self.session.take_events() {
            describe(&event).into_iter().for_each(|line| out.line(line));
            match event {
                SessionEvent::Started => _ = self.plays_from.get_or_insert(0),
                SessionEvent::Confirmed(confirmed) => {
                    if let Some(recording) = &mut self.recording {
                        let input =
                            self.session.simulation().with_script(confirmed.tick, &confirmed.input);
                        recording.tick(confirmed.tick, &input, confirmed.checksum)?;
                    }
                }
                SessionEvent::JoinedLate { tick, .. } => {
                    self.plays_from = Some(tick);
                    self.local_player.join_at(tick);
                }
                SessionEvent::Loaded { tick, .. } => self.record_anew(tick, out)?,
                _ => {}
            }
        }
        out.flush();
        Ok(())
    }

    /// A replay has no gaps, and the file so far may be all that is left of the earlier ticks.
    fn record_anew(&mut self, tick: Tick, out: &mut Output) -> Result<(), Fault> {
        let Some(path) = self.plan.record.as_deref().map(|path| sequel(path, tick)) else {
            return Ok(());
        };
        let recording =
            Recording::new(&path, self.plan.scenario, self.session.simulation().world())?;
        out.line(format_args!("the recording goes on in {}", path.display()));
        self.recording.replace(recording).map_or(Ok(()), Recording::finish)
    }

    fn give_up(&self) -> Fault {
        let (seconds, seats) = (self.plan.wait.as_secs(), self.session.seats());
        let has_answer = seats.iter().any(|seat| seat.presence != Presence::Missing);
        match self.plan.relay.filter(|_| !has_answer) {
            Some(relay) => Fault::failed(format_args!(
                "no player got into the relay at {relay} in {seconds} s: it is not running, cannot be \
                 reached, or did not write this invite"
            )),
            None => Fault::failed(format_args!(
                "not every peer answered in {seconds} s: still waiting for {}",
                players(&self.session.missing())
            )),
        }
    }

    fn fail(&mut self, error: SessionError) -> Fault {
        if let (SessionError::Desync { .. }, Some(recording)) = (&error, &mut self.recording) {
            recording.evidence(self.session.simulation().world());
        }
        let until = self.clock.elapsed() + FAILURE_GRACE;
        while self.clock.elapsed() < until && self.session.poll(self.clock.elapsed()).is_err() {
            thread::sleep(POLL_INTERVAL);
        }
        match error {
            SessionError::Mismatch { .. }
            | SessionError::OtherMatch(_)
            | SessionError::Misuse(_)
            | SessionError::World(_) => Fault::bad_input(error),
            _ => Fault::failed(error),
        }
    }
}

/// `match.replay` becomes `match.from-120.replay`.
fn sequel(path: &Path, tick: Tick) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!(".from-{tick}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// As in "player 2" or "players 1, 2".
pub fn players(numbers: &[Player]) -> String {
    let list: Vec<_> = numbers.iter().map(Player::to_string).collect();
    format!("player{} {}", if numbers.len() == 1 { "" } else { "s" }, list.join(", "))
}

fn describe(event: &SessionEvent<SocketAddr>) -> Option<String> {
    Some(match event {
        SessionEvent::Started => "every peer agrees on the rules, the seed and the start".into(),
        SessionEvent::Interrupted(player) => format!("player {player} has gone quiet"),
        SessionEvent::Resumed(player) => format!("player {player} is back"),
        SessionEvent::Disconnected { player, tick, .. } => {
            format!("player {player} disconnected, and gives no orders from tick {tick}")
        }
        SessionEvent::Rejoined { player, tick, .. } => {
            format!("player {player} rejoined on tick {tick}")
        }
        SessionEvent::Kicked(player) => format!("player {player} was kicked"),
        SessionEvent::Paused(_) => "the match is paused".into(),
        SessionEvent::Unpaused => "the match goes on".into(),
        SessionEvent::Backlog { ticks, .. } => format!("orders are backed up by {ticks} ticks"),
        SessionEvent::Unplayed(it) => format!("{} orders came too late to run", it.orders.len()),
        SessionEvent::Split { side, .. } => {
            format!("the match has split evenly, and goes on here with {}", players(side))
        }
        SessionEvent::Reconnecting => "the relay has gone quiet".into(),
        SessionEvent::Reconnected => "the relay is back".into(),
        SessionEvent::JoinedLate { tick, .. } => format!("the match is under way, at tick {tick}"),
        SessionEvent::Loaded { tick, .. } => format!("caught up from a snapshot of tick {tick}"),
        SessionEvent::OutOfStep { player, tick, .. } => {
            format!("player {player} is out of step from tick {tick}")
        }
        _ => return None,
    })
}
