//! The game's side of the simulation, as callbacks.

use std::ffi::c_void;

use lockcast as lc;
use lockcast::net::Networked;
use smallvec::SmallVec;

use crate::boundary::{Lock, Status, given, guard, slice};
use crate::command::{Action, Order, Param};
use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, Entity, Name};
use crate::world::World;

/// Whether the game's calc answers to this name.
pub type SuppliesCallback = Option<extern "C" fn(user: *mut c_void, name: Name) -> bool>;
/// The value of `calc('Name', ...)` in a formula. Previews ask it too, so it must change nothing.
pub type CalcCallback = Option<extern "C" fn(user: *mut c_void, calc: &Calc, world: &World) -> Num>;
/// Runs a `hook` action. If it gives false, what it submitted is dropped, the tick runs on, and the
/// step fails.
pub type HookCallback = Option<
    extern "C" fn(user: *mut c_void, hook: &Hook, world: &World, outbox: &mut Outbox) -> bool,
>;
/// Runs before each tick, once the input's orders are submitted. It may edit this world, and submit
/// to it. If it gives false the tick does not run, which ends a session.
pub type BeforeTickCallback =
    Option<extern "C" fn(user: *mut c_void, input: &Input, world: &mut World) -> bool>;
/// Whether the match has ended. A session finishes on the first confirmed tick of which it holds.
pub type IsOverCallback = Option<extern "C" fn(user: *mut c_void, world: &World) -> bool>;
/// Writes all that the game keeps, as bytes that are the same on every platform.
pub type SaveCallback = Option<extern "C" fn(user: *mut c_void, writer: &mut Writer)>;
/// Takes the game's state from what it saved, and gives false if the bytes make no sense. They may
/// come from a file or another peer.
pub type LoadSavedCallback =
    Option<extern "C" fn(user: *mut c_void, bytes: *const u8, count: usize) -> bool>;

/// The game's side of the simulation. Any callback may be null. Each must give the same answer on
/// every peer, must not throw or `longjmp`, and must keep none of its arguments.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Game {
    /// Given to every callback. It must outlast the world, and the clones and sessions made of it.
    pub user: *mut c_void,
    /// A world refuses to spawn or step if its rules call a calc that this denies.
    pub supplies: SuppliesCallback,
    pub calc: CalcCallback,
    pub hook: HookCallback,
    pub before_tick: BeforeTickCallback,
    pub is_over: IsOverCallback,
    /// With this and `load_saved`, sessions and replays roll back and compare the game's state too.
    pub save: SaveCallback,
    pub load_saved: LoadSavedCallback,
    /// The game moves units itself: it reads their destinations, and sets positions on each tick.
    pub owns_movement: bool,
}

/// The roles and numbers that a formula in the same place could read. An entity may be stale.
#[repr(C)]
pub struct Situation {
    /// Who gets the credit.
    pub source: Entity,
    /// `self`: the caster of the ability, or the carrier of the effect.
    pub owner: Entity,
    /// The target.
    pub target: Entity,
    /// The other party of the event that a trigger or intercept heard.
    pub other: Entity,
    /// All the cast's targets.
    pub targets: *const Entity,
    pub target_count: usize,
    /// Every param that is not 0, in no promised order.
    pub params: *const Param,
    pub param_count: usize,
    /// The cast's point, or where the projectile is.
    pub point: Point,
    /// The level.
    pub level: Num,
    /// `event.amount`.
    pub event_amount: Num,
    /// The effect's stacks.
    pub stacks: u32,
    /// Which recipient, repeat or hit this is, from 1.
    pub index: u32,
    /// How many recipients or repeats there are.
    pub count: u32,
    /// The ticks from the cast's activation to its release.
    pub elapsed_ticks: u32,
    /// The request number of the order that this descends from.
    pub request: u32,
    /// The ability that this descends from.
    pub ability: AbilityId,
    pub has_point: bool,
    pub has_request: bool,
}

/// One call of `calc('Name', ...)`.
#[repr(C)]
pub struct Calc {
    /// Which function.
    pub name: Name,
    /// The arguments after the name.
    pub arguments: *const Num,
    pub argument_count: usize,
    /// What the formula is about.
    pub situation: Situation,
    /// The tick that it is asked for, which in a preview may be ahead of the world's.
    pub tick: u32,
}

/// One `hook` action.
#[repr(C)]
pub struct Hook {
    /// Which hook.
    pub name: Name,
    /// Whom the action ran on, unless it ran at a point.
    pub recipient: Entity,
    /// Its `amount`, or 0.
    pub amount: Num,
    /// The cast, effect or command that raised it.
    pub situation: Situation,
}

/// A player's bytes, which are not to be trusted.
#[repr(C)]
pub struct Message {
    /// Who sent them.
    pub player: u16,
    /// What they sent.
    pub bytes: *const u8,
    pub byte_count: usize,
}

/// What a session or a replay brings to one tick, besides orders.
#[repr(C)]
pub struct Input {
    /// The game's own messages.
    pub messages: *const Message,
    pub message_count: usize,
    /// The players who have no input from this tick on.
    pub departed: *const u16,
    pub departed_count: usize,
    /// The players who had departed, and have input again from this tick on.
    pub returned: *const u16,
    pub returned_count: usize,
}

/// Where a hook puts commands for the next tick.
pub struct Outbox<'a, 'b>(Lock<&'a mut lc::Outbox<'b>>, &'a lc::Rules);

/// Where a game saves its state.
pub struct Writer<'a>(Lock<&'a mut Vec<u8>>);

fn with_situation<T>(it: lc::Situation<'_>, call: impl FnOnce(Situation) -> T) -> T {
    let targets: SmallVec<[Entity; 8]> = it.targets().iter().map(|&it| it.into()).collect();
    let params: SmallVec<[Param; 8]> = it.params().map(Param::from).collect();
    call(Situation {
        source: it.source().into(),
        owner: it.owner().into(),
        target: it.target().into(),
        other: it.other().into(),
        targets: targets.as_ptr(),
        target_count: targets.len(),
        params: params.as_ptr(),
        param_count: params.len(),
        point: it.point().unwrap_or_default().into(),
        level: it.level().into(),
        event_amount: it.event_amount().into(),
        stacks: it.stacks(),
        index: it.index(),
        count: it.count(),
        elapsed_ticks: it.elapsed_ticks(),
        request: it.request().unwrap_or_default(),
        ability: it.ability().into(),
        has_point: it.point().is_some(),
        has_request: it.request().is_some(),
    })
}

fn succeeded(worked: bool, what: impl FnOnce() -> String) -> Result<(), lc::Error> {
    if worked { Ok(()) } else { Err(lc::Error::Game(what())) }
}

impl Game {
    /// The caller's table, or one that supplies nothing.
    pub(crate) fn of(game: Option<&Self>) -> Self {
        game.copied().unwrap_or_default()
    }
}

impl lc::Game for Game {
    fn supplies(&self, calc: &str) -> bool {
        let supplies = self.supplies.filter(|_| self.calc.is_some());
        supplies.is_some_and(|supplies| supplies(self.user, lc::Name::from(calc).into()))
    }

    fn calc(&self, call: &lc::Calc<'_>, view: &lc::View) -> lc::Num {
        let Some(calc) = self.calc else { return lc::Num::ZERO };
        let numbers: SmallVec<[Num; 8]> = call.arguments.iter().map(|&it| it.into()).collect();
        let (arguments, argument_count) = (numbers.as_ptr(), numbers.len());
        with_situation(call.situation, |situation| {
            let call = Calc {
                name: call.name.into(),
                arguments,
                argument_count,
                situation,
                tick: call.tick,
            };
            calc(self.user, &call, &World::viewing(view, *self)).into()
        })
    }

    fn hook(
        &mut self,
        hook: &lc::Hook<'_>,
        view: &lc::View,
        outbox: &mut lc::Outbox<'_>,
    ) -> Result<(), lc::Error> {
        let Some(run) = self.hook else { return Ok(()) };
        let (name, recipient, amount) =
            (hook.name.into(), hook.recipient.into(), hook.amount.into());
        let worked = with_situation(hook.situation, |situation| {
            let mut outbox = Outbox(Lock::new(outbox), view.rules());
            run(
                self.user,
                &Hook { name, recipient, amount, situation },
                &World::viewing(view, *self),
                &mut outbox,
            )
        });
        succeeded(worked, || match view.rules().name(hook.name) {
            Some(name) => format!("the game's hook `{name}` failed"),
            None => "the game's hook failed".into(),
        })
    }

    fn owns_movement(&self) -> bool {
        self.owns_movement
    }

    fn uses_builtin_space(&self) -> bool {
        true
    }
}

impl Networked for Game {
    fn save(&self) -> Vec<u8> {
        let mut saved = Vec::new();
        if let Some(save) = self.save {
            save(self.user, &mut Writer(Lock::new(&mut saved)));
        }
        saved
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), lc::Error> {
        match self.load_saved {
            Some(load) => succeeded(load(self.user, saved.as_ptr(), saved.len()), || {
                "the game could not load its saved state".into()
            }),
            None => succeeded(self.save.is_none() || self.save() == saved, || {
                "the game has `save`, and needs `load_saved` to go back".into()
            }),
        }
    }

    fn before_tick(
        &mut self,
        input: &lc::net::Input,
        world: &mut lc::World,
    ) -> Result<(), lc::Error> {
        let Some(before_tick) = self.before_tick else { return Ok(()) };
        let message = |(player, bytes): &(u16, Vec<u8>)| Message {
            player: *player,
            bytes: bytes.as_ptr(),
            byte_count: bytes.len(),
        };
        let messages: Vec<Message> = input.messages.iter().map(message).collect();
        let input = Input {
            messages: messages.as_ptr(),
            message_count: messages.len(),
            departed: input.departed.as_ptr(),
            departed_count: input.departed.len(),
            returned: input.returned.as_ptr(),
            returned_count: input.returned.len(),
        };
        let worked = before_tick(self.user, &input, &mut World::editing(world, *self));
        succeeded(worked, || "the game's `before_tick` failed".into())
    }

    fn is_over(&self, view: &lc::View) -> bool {
        self.is_over.is_some_and(|is_over| is_over(self.user, &World::viewing(view, *self)))
    }
}

/// Queues an order for the next tick.
/// cbindgen:changes=outbox
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_outbox_submit_order(
    outbox: Option<&Outbox>,
    order: Option<&Order>,
) -> Status {
    guard(|| {
        let Outbox(outbox, rules) = given(outbox, "outbox")?;
        Ok(outbox.write()?.submit(given(order, "order")?.to_command(rules)?)?)
    })
}

/// Queues an action for the next tick.
/// cbindgen:changes=outbox
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_outbox_submit_action(
    outbox: Option<&Outbox>,
    action: Option<&Action>,
) -> Status {
    guard(|| {
        Ok(given(outbox, "outbox")?.0.write()?.submit(given(action, "action")?.to_command()?)?)
    })
}

/// Appends to the game's saved state.
/// cbindgen:changes=writer
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_writer_write(
    writer: Option<&Writer>,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    guard(|| {
        given(writer, "writer")?.0.write()?.extend(bytes?);
        Ok(())
    })
}
