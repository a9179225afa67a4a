//! Recording matches, and playing them back.

use lockcast::net::{Input, Playback, Recorder, Replay, Simulation};
use lockcast::{Command, Rules, Tick};

use crate::call::Call;
use crate::fault::{Answer, Fault};
use crate::game::{Hosted, JsGame};
use crate::handles::{Handle, Owned};
use crate::input::Bytes;
use crate::output::List;
use crate::view::Holder;

type HostedPlayback<'a> = Playback<'a, Hosted>;

self_cell::self_cell! {
    /// A playback, with the replay that it borrows.
    pub struct Playing {
        owner: std::rc::Rc<Replay>,
        #[covariant]
        dependent: HostedPlayback,
    }
}

impl Playing {
    pub fn hosted(&self) -> &Hosted {
        self.borrow_dependent().simulation()
    }
}

/// The recorder is gone once it has finished.
struct Recording(Option<Recorder>, Rules);

pub fn create(call: &Call) -> Answer {
    answer! { call;
        from_bytes(bytes: Bytes) => Owned(std::rc::Rc::new(Replay::from_bytes(&bytes.0)?)),
        recorder(world: Holder) =>
            world.with_hosted(|it| Ok(Owned(Recording(Some(Recorder::new(it)), it.world().rules().clone()))))?,
    }
}

pub fn recorder(call: &Call) -> Answer {
    let handle: Handle<Recording> = call.take("this")?;
    let Recording(slot, rules) = &mut *handle.write()?;
    let recorder =
        slot.as_mut().ok_or_else(|| Fault::new("too_late", "this recorder has finished"))?;
    answer! { call.under(rules);
        ran(world: Holder, commands: Vec<Command>) =>
            world.with_hosted(|it| Ok(recorder.ran(it, &Input::from(commands))?))?,
        edit(world: Holder) => world.with_hosted(|it| Ok(recorder.edit(it.world())?))?,
        note(bytes: Bytes) => recorder.note(&bytes.0),
        take_bytes() => call.give(&recorder.take_bytes()[..])?,
        finish() => call.give(slot.take().map(Recorder::finish).as_deref())?,
    }
}

pub fn call(call: &Call) -> Answer {
    let replay = call.take::<Handle<std::rc::Rc<Replay>>>("this")?.read()?.clone();
    answer! { call.under(replay.start().rules());
        first_tick() => replay.start().tick(),
        last_tick() => replay.last_tick(),
        is_complete() => replay.is_complete(),
        checksum(tick: Tick) => replay.checksum(tick),
        commands(tick: Tick) => replay.input(tick).map(|input| input.commands.clone()),
        notes() => List(replay.notes()),
        play(game: JsGame) => Owned(Playing::try_new(replay.clone(), |replay| {
            let mut loaded = Ok(());
            let playback = replay.play_with(|world, saved| {
                let mut hosted = Hosted::new(world, game);
                loaded = hosted.load_saved(saved);
                hosted
            });
            loaded.map(|()| playback)
        })?),
    }
}

pub fn playback(call: &Call) -> Answer {
    call.take::<Handle<Playing>>("this")?.write()?.with_dependent_mut(|_, playback| {
        answer! { call;
            step() => playback.step()?,
            run_to(tick: Tick) => playback.run_to(tick)?,
            seek(tick: Tick) => playback.seek(tick)?,
        }
    })
}
