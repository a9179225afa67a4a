//! The loop that runs a session by the clock.

use std::thread;
use std::time::{Duration, Instant};

use lockcast::net::{Progress, Session, SessionError, SessionEvent, Simulation, Statistics};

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

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub tick: Duration,
    pub wait: Duration,
    pub delay_ticks: u8,
}

struct Peer<'a> {
    session: Session<ScriptedMatch<'a>, LossyTransport>,
    recording: Option<Recording>,
    clock: Instant,
}

pub fn play(
    session: Session<ScriptedMatch<'_>, LossyTransport>,
    recording: Option<Recording>,
    timing: Timing,
    out: &mut Output,
) -> Result<Exit, Fault> {
    let mut peer = Peer { session, recording, clock: Instant::now() };
    let outcome = peer.run(timing, out);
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
    fn run(&mut self, timing: Timing, out: &mut Output) -> Result<(), Fault> {
        let mut local_player = LocalPlayer::default();
        let mut due = Duration::ZERO;
        loop {
            let now = self.clock.elapsed();
            let progress = if now < due {
                self.session.poll(now).map(|()| None)
            } else {
                // Time that was lost is not made up in a burst.
                due = (due + timing.tick).max(now);
                let given = local_player.give_orders(&mut self.session, timing.delay_ticks);
                given.and_then(|()| self.session.advance(now, |_| {})).map(Some)
            };
            self.take_events(out)?;
            match progress {
                Ok(Some(Progress::Finished)) => return Ok(()),
                Ok(Some(Progress::Connecting)) if now > timing.wait => {
                    let seconds = timing.wait.as_secs();
                    return Err(Fault::failed(format_args!(
                        "not every peer answered in {seconds} s"
                    )));
                }
                Ok(_) => thread::sleep(due.saturating_sub(self.clock.elapsed()).min(POLL_INTERVAL)),
                Err(error) => return Err(self.fail(error)),
            }
        }
    }

    fn take_events(&mut self, out: &mut Output) -> Result<(), Fault> {
        for event in self.session.take_events() {
            match event {
                SessionEvent::Started => {
                    out.line("every peer agrees on the rules, the seed and the start")
                }
                SessionEvent::Confirmed(confirmed) => {
                    if let Some(recording) = &mut self.recording {
                        let input =
                            self.session.simulation().with_script(confirmed.tick, &confirmed.input);
                        recording.tick(confirmed.tick, &input, confirmed.checksum)?;
                    }
                }
                SessionEvent::Interrupted(player) => {
                    out.line(format_args!("player {player} has gone quiet"))
                }
                SessionEvent::Resumed(player) => out.line(format_args!("player {player} is back")),
                SessionEvent::Disconnected { player, tick, .. } => {
                    out.line(format_args!(
                        "player {player} disconnected, and gives no orders from tick {tick}"
                    ));
                }
                _ => {}
            }
        }
        out.flush();
        Ok(())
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
            SessionError::Desync { .. } | SessionError::Dropped { .. } => Fault::failed(error),
            _ => Fault::bad_input(error),
        }
    }
}
