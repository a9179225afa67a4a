//! Who has the world behind a handle, and so what may be done to it.

use lockcast as lc;
use lockcast::net::{Input, Simulation};

use crate::boundary::{Failure, Lock, Result, Status};
use crate::game::Game;
use crate::net::{HostedMatch, Peer, Playing, Recording};

/// One peer's copy of the simulation. Worlds with the same rules and seed that are given the same
/// calls agree bit for bit. The world of a session, a playback or a callback is only borrowed.
pub struct World<'a>(pub(crate) Lock<Host<'a>>);

pub(crate) enum Host<'a> {
    Owned(Box<Owned>),
    Session(Box<Peer>),
    Playback(Box<Playing>),
    /// In the middle of a tick.
    Viewing(&'a lc::View, Game),
    /// Just after a session's tick.
    Observing(&'a HostedMatch),
    /// Just before a tick.
    Editing(&'a mut lc::World, Game),
}

pub(crate) struct Owned {
    pub simulation: HostedMatch,
    pub recording: Recording,
    /// What a recording has yet to be told: the commands since the last tick, or `None` after an
    /// edit, when only a snapshot can say.
    unrecorded: Option<Vec<lc::Command>>,
}

impl Owned {
    pub fn start_recording(&mut self) -> Result {
        self.recording.start(&self.simulation)?;
        self.unrecorded = Some(Vec::new());
        Ok(())
    }

    pub fn step(&mut self) -> Result {
        if let (Some(recorder), None) = (self.recording.recorder(), &self.unrecorded) {
            recorder.edit(self.simulation.world())?;
            self.unrecorded = Some(Vec::new());
        }
        let stepped = self.simulation.advance(&Input::default());
        // After a hook fails the tick has still run, and after a missing calc it has not.
        let tick = self.simulation.world().tick();
        if let Some(recorder) = self.recording.recorder().filter(|it| it.tick() != tick) {
            let commands = self.unrecorded.replace(Vec::new()).unwrap_or_default();
            recorder.ran(&self.simulation, &commands.into())?;
        } else {
            // Whatever `before_tick` did is in the world, and in no tick.
            self.unrecorded = None;
        }
        Ok(stepped?)
    }

    /// The world, for a call that moves it to another moment.
    pub fn rewinding(&mut self) -> Result<&mut lc::World> {
        if self.recording.recorder().is_some() {
            return Err(lc::Error::Meaningless("a world cannot go back while it records").into());
        }
        Ok(self.simulation.world_mut())
    }
}

impl Host<'_> {
    fn between_ticks(&self) -> Result<(&lc::World, &Game)> {
        let simulation = match self {
            Self::Owned(owned) => &owned.simulation,
            Self::Session(peer) => peer.session.simulation(),
            Self::Playback(playing) => playing.simulation(),
            Self::Observing(simulation) => simulation,
            Self::Editing(world, game) => return Ok((world, game)),
            Self::Viewing(..) => return Err(self.refusal()),
        };
        Ok((simulation.world(), simulation.game()))
    }

    pub fn refusal(&self) -> Failure {
        let reason = match self {
            Self::Session(_) | Self::Observing(_) => {
                "a session's world changes only by what is sent to the session"
            }
            Self::Playback(_) => "a playback's world changes only as the playback moves",
            Self::Viewing(..) => {
                "in the middle of a tick a world has only its plain reads, and a hook submits to its outbox"
            }
            Self::Owned(_) | Self::Editing(..) => {
                "before a tick a world can only be read, edited and submitted to"
            }
        };
        Failure::new(Status::Borrowed, reason)
    }
}

impl<'a> World<'a> {
    pub(crate) fn with_host(host: Host<'a>) -> Self {
        Self(Lock::new(host))
    }

    pub(crate) fn new(world: lc::World, game: Game) -> Self {
        let (simulation, recording) = (HostedMatch::new(world, game), Recording::default());
        Self::with_host(Host::Owned(Box::new(Owned { simulation, recording, unrecorded: None })))
    }

    pub(crate) fn viewing(view: &'a lc::View, game: Game) -> Self {
        Self::with_host(Host::Viewing(view, game))
    }

    pub(crate) fn editing(world: &'a mut lc::World, game: Game) -> Self {
        Self::with_host(Host::Editing(world, game))
    }

    /// For plain reads, which every world has.
    pub(crate) fn view<T>(&self, call: impl FnOnce(&lc::View) -> Result<T>) -> Result<T> {
        self.view_with_game(|view, _| call(view))
    }

    pub(crate) fn view_with_game<T>(
        &self,
        call: impl FnOnce(&lc::View, &Game) -> Result<T>,
    ) -> Result<T> {
        match &*self.0.read()? {
            Host::Viewing(view, game) => call(view, game),
            host => host.between_ticks().and_then(|(world, game)| call(world, game)),
        }
    }

    /// For questions about the next tick, and for the state as a whole.
    pub(crate) fn ask<T>(&self, call: impl FnOnce(&lc::World, &Game) -> Result<T>) -> Result<T> {
        let host = self.0.read()?;
        host.between_ticks().and_then(|(world, game)| call(world, game))
    }

    pub(crate) fn edit<T>(
        &self,
        call: impl FnOnce(&mut lc::World, &Game) -> Result<T>,
    ) -> Result<T> {
        match &mut *self.0.write()? {
            Host::Owned(owned) => {
                let game = *owned.simulation.game();
                call(owned.simulation.world_mut(), &game).inspect(|_| owned.unrecorded = None)
            }
            Host::Editing(world, game) => call(world, game),
            host => Err(host.refusal()),
        }
    }

    pub(crate) fn submit(&self, command: impl FnOnce(&lc::Rules) -> Result<lc::Command>) -> Result {
        match &mut *self.0.write()? {
            Host::Owned(owned) => {
                let world = owned.simulation.world_mut();
                let command = command(world.rules())?;
                match owned.recording.recorder().and(owned.unrecorded.as_mut()) {
                    Some(commands) => {
                        world.submit(command.clone()).map(|()| commands.push(command))?
                    }
                    None => world.submit(command)?,
                }
            }
            Host::Editing(world, _) => world.submit(command(world.rules())?)?,
            host => return Err(host.refusal()),
        }
        Ok(())
    }

    pub(crate) fn owned<T>(&self, call: impl FnOnce(&mut Owned) -> Result<T>) -> Result<T> {
        match &mut *self.0.write()? {
            Host::Owned(owned) => call(owned),
            host => Err(host.refusal()),
        }
    }

    pub(crate) fn check_freeable(&self) -> Result {
        self.0.check_idle()?;
        match self.0.read().as_deref() {
            Ok(Host::Owned(_)) | Err(_) => Ok(()),
            Ok(_) => Err(Failure::new(Status::Borrowed, "a borrowed world is not yours to free")),
        }
    }
}
