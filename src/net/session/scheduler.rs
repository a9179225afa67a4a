//! GGRS, which decides when to predict, to stall and to roll back.
//!
//! Its own protocol stays inside this process. In 0.13 a malformed packet can panic its decoder,
//! a lost acknowledgement can stall lockstep for good, and three peers can disagree on where a
//! fourth stopped. So turns travel by [`wire`](super::wire), and GGRS gets a [`LocalSocket`] that
//! emulates each remote peer over a perfect link. The input that GGRS sees is whether the player
//! acts on that frame: the prediction is always that they do not.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{GgrsError, GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};
use serde::{Deserialize, Serialize};

use super::input_log::InputLog;
use super::wire::Frame;
use crate::net::{pack, unpack};
use crate::vocabulary::Player;

pub(super) struct Config;

impl ggrs::Config for Config {
    type Input = bool;
    type InputPredictor = ggrs::PredictDefault;
    type State = ();
    type Address = Player;
}

/// What the simulation is to do next.
pub(super) enum Request {
    /// Go back to just before this frame.
    Rewind(Frame),
    /// Run the next frame, on which these players act.
    Run(Vec<Player>),
}

pub(super) struct Scheduler {
    ggrs: P2PSession<Config>,
    socket: LocalSocket,
    /// For each player, the next frame to give GGRS an input for, and the last input given.
    next_inputs: Vec<(Frame, bool)>,
}

impl Scheduler {
    pub(super) fn new(input_log: &InputLog, window_ticks: u8) -> Result<Self, GgrsError> {
        const NEVER: Duration = Duration::from_secs(1 << 30);
        const HANDSHAKE_POLLS: usize = 16;

        let mut builder = SessionBuilder::<Config>::new()
            .with_num_players(input_log.by_player.len())?
            .with_max_prediction_window(window_ticks.into())
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER);
        for player in input_log.players() {
            let kind = if player == input_log.local {
                PlayerType::Local
            } else {
                PlayerType::Remote(player)
            };
            builder = builder.add_player(kind, player.into())?;
        }
        let socket = LocalSocket::default();
        let mut ggrs = builder.start_p2p_session(socket.clone())?;
        (0..HANDSHAKE_POLLS).for_each(|_| ggrs.poll_remote_clients());
        if ggrs.current_state() != SessionState::Running {
            return Err(GgrsError::NotSynchronized);
        }
        Ok(Self { ggrs, socket, next_inputs: vec![(0, false); input_log.by_player.len()] })
    }

    /// The frame that runs next.
    pub(super) fn frame(&self) -> Frame {
        self.ggrs.current_frame().unsigned_abs()
    }

    /// How many frames have run on turns that are all known. GGRS's own count can run ahead.
    pub(super) fn confirmed(&self) -> Frame {
        (self.ggrs.confirmed_frame() + 1).unsigned_abs().min(self.frame())
    }

    /// Nobody acts from frame `end` on. GGRS corrects only as it advances, so it runs on past it.
    pub(super) fn advance(
        &mut self,
        input_log: &InputLog,
        end: Frame,
    ) -> Result<Vec<Request>, GgrsError> {
        let now = self.frame();
        let acts =
            |player, frame| if frame < end { input_log.acts(player, frame) } else { Some(false) };
        for player in input_log.players().filter(|&player| player != input_log.local) {
            let (frame, before) = &mut self.next_inputs[usize::from(player)];
            while let Some(acting) = acts(player, *frame).filter(|_| *frame <= now) {
                self.socket.deliver(
                    player,
                    Body::input(*frame, acting != *before, input_log.by_player.len()),
                );
                (*frame, *before) = (*frame + 1, acting);
            }
        }
        self.ggrs
            .add_local_input(input_log.local.into(), acts(input_log.local, now) == Some(true))?;
        let requests = self.ggrs.advance_frame()?;
        self.ggrs.events().for_each(drop);

        let requests = requests.into_iter().filter_map(|request| match request {
            // The session saves every frame itself, in lockstep too, so that it can go back to a
            // desync.
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, None, None);
                None
            }
            GgrsRequest::LoadGameState { frame, .. } => Some(Request::Rewind(frame.unsigned_abs())),
            GgrsRequest::AdvanceFrame { inputs } => {
                let acting =
                    (0..).zip(inputs).filter_map(|(player, (acts, _))| acts.then_some(player));
                Some(Request::Run(acting.collect()))
            }
        });
        Ok(requests.collect())
    }
}

/// The socket that GGRS is given. It holds the messages of the emulated peers.
#[derive(Clone, Default)]
struct LocalSocket(Arc<Mutex<Vec<(Player, ggrs::Message)>>>);

impl LocalSocket {
    fn inbox(&self) -> MutexGuard<'_, Vec<(Player, ggrs::Message)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, player: Player, body: Body) {
        let message = unpack(&pack(&Message { magic: 1, body }));
        self.inbox().extend(message.map(|message| (player, message)));
    }
}

impl ggrs::NonBlockingSocket<Player> for LocalSocket {
    fn send_to(&mut self, message: &ggrs::Message, &player: &Player) {
        let reply = match unpack(&pack(message)).map(|message: Message| message.body) {
            Some(Body::SyncRequest(number)) => Body::SyncReply(number),
            // Acknowledges every frame, so that GGRS resends nothing.
            Some(Body::Input { .. }) => Body::InputAck(i32::MAX),
            _ => return,
        };
        self.deliver(player, reply);
    }

    fn receive_all_messages(&mut self) -> Vec<(Player, ggrs::Message)> {
        std::mem::take(&mut self.inbox())
    }
}

/// The serialised shape of [`ggrs::Message`], whose fields are private.
#[derive(Serialize, Deserialize)]
struct Message {
    magic: u16,
    body: Body,
}

/// The first variants of GGRS's message body. The rest need no reply.
#[derive(Serialize, Deserialize)]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        statuses: Vec<(bool, i32)>,
        leaving: bool,
        frame: i32,
        acknowledged: i32,
        bytes: Vec<u8>,
    },
    InputAck(i32),
}

impl Body {
    fn input(frame: Frame, changed: bool, players: usize) -> Self {
        Self::Input {
            statuses: vec![(false, ggrs::NULL_FRAME); players],
            leaving: false,
            frame: frame.cast_signed(),
            acknowledged: ggrs::NULL_FRAME,
            // A literal run of three bytes: the length, 1, as a u16, and the input xor the last.
            bytes: vec![3 << 1, 1, 0, changed.into()],
        }
    }
}
