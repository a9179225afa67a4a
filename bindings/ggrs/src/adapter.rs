//! Answers GGRS's requests with a simulation's checkpoints.

use std::collections::VecDeque;
use std::fmt;

use ggrs::{Frame, GgrsRequest, InputStatus, P2PSession, PredictDefault, SessionState};
use lockcast::net::{ConfirmedTick, HeldSteers, History, Input, MatchParams, Mismatch, Simulation};
use lockcast::{EventKind, Order, Player, Tick};

use crate::Error;
use crate::packet::{Item, MAX_ITEM_BYTES, Packet, Receiver, Sender};

/// GGRS keeps this many inputs, so it never goes back further. It can go back past a confirmed
/// frame: with sparse saving, or when peers learn late where another stopped.
const KEPT_FRAMES: u32 = 128;
const MAX_BACKLOG_BYTES: usize = 1 << 20;

/// What a player on this machine has sent.
#[derive(Debug, Default)]
struct Outgoing {
    sender: Sender,
    steers: HeldSteers,
    /// The last input that was given, and its frame.
    given: Option<(Frame, Packet)>,
}

/// What is known of a player from their inputs so far.
#[derive(Clone, Debug, Default)]
struct Incoming {
    receiver: Receiver,
    has_departed: bool,
}

/// Owns a simulation, and runs it as a GGRS session asks. A GGRS player's handle is their number
/// in the world, and GGRS's frame 0 runs the simulation's next tick.
pub struct Adapter<S: Simulation> {
    history: History<S>,
    params: MatchParams,
    outgoing: Vec<Outgoing>,
    /// For each frame that is kept, as it was before that frame. The last is the present.
    incoming: VecDeque<Vec<Incoming>>,
    confirmed_frames: u32,
    confirmed: Vec<ConfirmedTick>,
    mismatch: Option<(Player, Mismatch)>,
}

impl<S: Simulation> Adapter<S> {
    /// For a session of this many players that starts from the simulation as it is.
    pub fn new(simulation: S, players: Player) -> Self {
        let params = MatchParams::new(&simulation, players);
        let mut outgoing: Vec<_> = (0..players).map(|_| Outgoing::default()).collect();
        outgoing.iter_mut().for_each(|player| player.sender.push(&Item::Hello(params)));
        Self {
            history: History::new(simulation),
            params,
            outgoing,
            incoming: [vec![Incoming::default(); players.into()]].into(),
            confirmed_frames: 0,
            confirmed: Vec::new(),
            mismatch: None,
        }
    }

    /// Gives the events of these kinds with each [confirmed tick](Self::take_confirmed).
    #[must_use]
    pub fn confirmed_events(mut self, kinds: impl IntoIterator<Item = EventKind>) -> Self {
        self.history.set_confirmed_events(kinds);
        self
    }

    /// Gives a local player's order. Every peer runs it once, on the frame that carries its last
    /// byte. A steer that only [repeats](HeldSteers) the one in force is not sent.
    ///
    /// # Errors
    /// [`Error::World`] as for [`Order::to_bytes`], [`Error::NoSuchPlayer`] or [`Error::Backlog`].
    pub fn send(&mut self, player: Player, order: &Order) -> Result<(), Error> {
        /// The adapter is not told GGRS's input delay, so it takes a steer to be on its way for this
        /// long.
        const IN_FLIGHT_TICKS: Tick = 16;
        let world = self.history.simulation().world();
        let outgoing = outgoing(&mut self.outgoing, player.into())?;
        if outgoing.steers.repeated(order, world).is_none() {
            outgoing.push(&Item::Order(order.to_bytes(world.rules())?))?;
            let tick = world.tick().saturating_add(outgoing.backlog() + IN_FLIGHT_TICKS);
            outgoing.steers.sent(order, tick, world);
        }
        Ok(())
    }

    /// Gives bytes of the game's own, which every peer finds in [`Input::messages`].
    ///
    /// # Errors
    /// [`Error::TooLarge`], [`Error::NoSuchPlayer`] or [`Error::Backlog`].
    pub fn send_message(&mut self, player: Player, bytes: &[u8]) -> Result<(), Error> {
        if bytes.len() > MAX_ITEM_BYTES {
            return Err(Error::TooLarge(bytes.len()));
        }
        outgoing(&mut self.outgoing, player.into())?.push(&Item::Message(bytes.into()))
    }

    /// How many frames it takes to carry what a local player has waiting.
    pub fn backlog(&self, player: Player) -> Tick {
        self.outgoing.get(usize::from(player)).map_or(0, Outgoing::backlog)
    }

    /// One tick's work on a peer-to-peer session: it gives the local players' inputs, advances the
    /// session, answers its requests and confirms. `observe` sees the simulation after every tick
    /// that runs, again or for the first time. It gives whether the world is a tick further on.
    ///
    /// The session's events, such as its advice to wait, are still the game's to read.
    ///
    /// # Errors
    /// As for [`handle`](Self::handle), or [`Error::Ggrs`].
    pub fn advance<C: ggrs::Config<Input = Packet, InputPredictor = PredictDefault>>(
        &mut self,
        session: &mut P2PSession<C>,
        observe: impl FnMut(&S),
    ) -> Result<bool, Error> {
        session.poll_remote_clients();
        self.check()?;
        if session.current_state() != SessionState::Running {
            return Ok(false);
        }
        let before = session.current_frame();
        for handle in session.local_player_handles() {
            session.add_local_input(handle, self.local_input(handle, before)?)?;
        }
        self.handle(session.advance_frame()?, observe)?;
        self.confirm(session.confirmed_frame())?;
        Ok(session.current_frame() > before)
    }

    /// A local player's input for the session's current frame. GGRS keeps only the first input
    /// that it is given for a frame, so asking again while it stalls gives the same.
    ///
    /// # Errors
    /// [`Error::NoSuchPlayer`].
    pub fn local_input(&mut self, handle: usize, frame: Frame) -> Result<Packet, Error> {
        let Outgoing { sender, given, .. } = outgoing(&mut self.outgoing, handle)?;
        given.take_if(|(given_for, _)| *given_for != frame);
        Ok(given.get_or_insert_with(|| (frame, sender.next_packet())).1)
    }

    /// Answers the requests of any kind of session, whose inputs are packets or hold one. A saved
    /// frame gets [`Simulation::checksum`], for GGRS's detection of desyncs.
    ///
    /// # Errors
    /// [`Error::Mismatch`], which every later call gives again, [`Error::NoSuchPlayer`] or
    /// [`Error::World`].
    pub fn handle<C: ggrs::Config<Input: Into<Packet>, InputPredictor = PredictDefault>>(
        &mut self,
        requests: Vec<GgrsRequest<C>>,
        mut observe: impl FnMut(&S),
    ) -> Result<(), Error> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.history.after(self.history.frames())?.game_checksum;
                    cell.save(frame, None, Some(checksum.into()));
                }
                GgrsRequest::LoadGameState { frame, .. } => self.rewind(frame.unsigned_abs())?,
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.run(inputs.into_iter().map(|(input, status)| (input.into(), status)))?;
                    observe(self.history.simulation());
                }
            }
        }
        // The requests have been answered all the same, so that the session stays sound and can
        // tell the other peer in turn.
        self.check()
    }

    fn check(&self) -> Result<(), Error> {
        self.mismatch.map_or(Ok(()), |(player, cause)| Err(Error::Mismatch { player, cause }))
    }

    fn rewind(&mut self, frames: u32) -> Result<(), Error> {
        let undone = self.history.frames().saturating_sub(frames);
        self.history.rewind(frames)?;
        self.incoming.truncate(self.incoming.len() - undone as usize);
        Ok(())
    }

    fn run(&mut self, inputs: impl Iterator<Item = (Packet, InputStatus)>) -> Result<(), Error> {
        let mut players = self.incoming.back().cloned().unwrap_or_default();
        let (mut input, rules) = (Input::default(), self.history.simulation().world().rules());
        for (player, (packet, status)) in (0..).zip(inputs) {
            let incoming =
                players.get_mut(usize::from(player)).ok_or(Error::NoSuchPlayer(player.into()))?;
            if status == InputStatus::Disconnected && !incoming.has_departed {
                incoming.has_departed = true;
                input.departed.push(player);
            }
            for item in incoming.receiver.add(&packet) {
                match item {
                    Item::Hello(theirs) => {
                        let mismatch = self.params.mismatch(&theirs).map(|cause| (player, cause));
                        self.mismatch = self.mismatch.or(mismatch);
                    }
                    Item::Order(bytes) => {
                        let order = Order::from_bytes(&bytes, rules).ok();
                        input.commands.extend(order.map(|order| order.sent_by(player)));
                    }
                    Item::Message(bytes) => input.messages.push((player, bytes)),
                }
            }
        }
        self.history.run(input)?;
        self.incoming.push_back(players);
        Ok(())
    }

    /// Takes the session's `confirmed_frame()`, straight after [`handle`](Self::handle). Later it
    /// may count inputs whose rollback is yet to be asked for. It lets old checkpoints go.
    ///
    /// # Errors
    /// [`Error::World`] if the simulation cannot forget them.
    pub fn confirm(&mut self, confirmed_frame: Frame) -> Result<(), Error> {
        // GGRS's count can run ahead of the frames that have run.
        let frames = u32::try_from(confirmed_frame.saturating_add(1)).unwrap_or(0);
        for frames in self.confirmed_frames + 1..=frames.min(self.history.frames()) {
            self.confirmed.push(self.history.after(frames)?.clone());
            self.confirmed_frames = frames;
        }
        let oldest = self.confirmed_frames.min(self.history.frames().saturating_sub(KEPT_FRAMES));
        self.history.forget_before(oldest)?;
        let kept = (self.history.frames() - oldest) as usize + 1;
        self.incoming.drain(..self.incoming.len().saturating_sub(kept));
        Ok(())
    }

    /// The last tick that ran on real inputs only, for
    /// [`Stage::confirm`](lockcast::present::Stage::confirm).
    pub fn confirmed_tick(&self) -> Tick {
        self.history.tick_after(self.confirmed_frames)
    }

    /// Takes the ticks that have been confirmed since the last call, for a recorder or a kill
    /// feed. They are kept until they are taken.
    pub fn take_confirmed(&mut self) -> impl ExactSizeIterator<Item = ConfirmedTick> + use<S> {
        std::mem::take(&mut self.confirmed).into_iter()
    }

    /// The simulation, whose last ticks may be predictions.
    pub fn simulation(&self) -> &S {
        self.history.simulation()
    }

    /// The simulation, with no undo log left running.
    pub fn into_simulation(self) -> S {
        self.history.into_simulation()
    }
}

fn outgoing(players: &mut [Outgoing], handle: usize) -> Result<&mut Outgoing, Error> {
    players.get_mut(handle).ok_or(Error::NoSuchPlayer(handle))
}

impl Outgoing {
    fn push(&mut self, item: &Item) -> Result<(), Error> {
        if self.sender.bytes > MAX_BACKLOG_BYTES {
            return Err(Error::Backlog);
        }
        self.sender.push(item);
        Ok(())
    }

    fn backlog(&self) -> Tick {
        self.sender.bytes.div_ceil(Packet::BYTES) as Tick
    }
}

impl<S: Simulation> fmt::Debug for Adapter<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adapter")
            .field("frames", &self.history.frames())
            .field("confirmed_tick", &self.confirmed_tick())
            .finish_non_exhaustive()
    }
}
