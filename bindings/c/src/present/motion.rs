//! Where to draw things between ticks.

use std::mem::MaybeUninit;
use std::time::Duration;

use lockcast as lc;

use crate::boundary::{Failure, Lock, Room, Status, answer, create, free, given, guard};
use crate::vocabulary::Entity;
use crate::world::{World, with_view};

/// Where to draw something. It is for presentation only.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The first coordinate.
    pub x: f64,
    /// The second coordinate.
    pub y: f64,
    /// Degrees counter-clockwise from +x.
    pub facing: f64,
}

impl From<lc::present::Pose> for Pose {
    fn from(pose: lc::present::Pose) -> Self {
        Self { x: pose.x, y: pose.y, facing: pose.facing }
    }
}

/// Positions and facings between the last two ticks. A rollback's correction is spread over a short
/// time, and a teleport is not. Record every tick, and update on each frame.
pub struct Motion(Lock<lc::present::Motion>);

fn change(motion: Option<&Motion>, call: impl FnOnce(&mut lc::present::Motion)) -> Status {
    guard(|| given(motion, "motion")?.0.write().map(|mut motion| call(&mut motion)))
}

/// One that spreads a correction over 150 milliseconds.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_motion_new(out: Option<&mut MaybeUninit<*mut Motion>>) -> Status {
    create(out, || Ok(Motion(Lock::new(lc::present::Motion::new()))))
}

/// Frees it, unless it is in use. Null is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_motion_free(motion: *mut Motion) -> Status {
    // SAFETY: the caller gives null, or a live handle that it has finished with.
    unsafe { free(motion, |it| it.0.check_idle()) }
}

/// Takes the poses of the tick that the world has just run, be it again or for the first time.
/// cbindgen:changes=motion
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_motion_record(motion: Option<&Motion>, world: Option<&World>) -> Status {
    with_view(world, |view| {
        given(motion, "motion")?.0.write().map(|mut motion| motion.record(view))
    })
}

/// Moves on by a frame. `fraction` is how much of a tick has passed since the last, from 0 to 1.
/// cbindgen:changes=motion
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_motion_update(
    motion: Option<&Motion>,
    frame_time_us: u64,
    fraction: f64,
) -> Status {
    change(motion, |motion| motion.update(Duration::from_micros(frame_time_us), fraction))
}

/// Where to draw an entity. It is absent unless it had a position on the last tick recorded.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_motion_entity(
    motion: Option<&Motion>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Pose>>,
) -> Status {
    answer(out, || {
        Ok(given(motion, "motion")?.0.read()?.entity(entity.get()?).ok_or(Failure::ABSENT)?.into())
    })
}

/// Where to draw each of the world's entities, in entity order. One with no place gets zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_motion_entities(
    motion: Option<&Motion>,
    world: Option<&World>,
    poses: *mut Pose,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(poses, capacity, count) };
    with_view(world, |view| {
        let motion = given(motion, "motion")?.0.read()?;
        room.fill(view.entities().map(|it| motion.entity(it).unwrap_or_default()))
    })
}

/// Where to draw each of the world's projectiles, oldest first. One with no place gets zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_motion_projectiles(
    motion: Option<&Motion>,
    world: Option<&World>,
    poses: *mut Pose,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(poses, capacity, count) };
    with_view(world, |view| {
        let motion = given(motion, "motion")?.0.read()?;
        room.fill(view.projectiles().map(|it| motion.projectile(&it).unwrap_or_default()))
    })
}

/// Shows an entity where it was last recorded, with no glide, as after the game has moved it.
/// cbindgen:changes=motion
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_motion_snap(motion: Option<&Motion>, entity: Entity) -> Status {
    guard(|| {
        given(motion, "motion")?.0.write()?.snap(entity.get()?);
        Ok(())
    })
}

/// Sets the time over which a correction is spread. 0 shows it at once.
/// cbindgen:changes=motion
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_motion_set_smoothing(motion: Option<&Motion>, time_us: u64) -> Status {
    change(motion, |motion| motion.set_smoothing(Duration::from_micros(time_us)))
}

/// Forgets every tick, as after a load or a seek.
/// cbindgen:changes=motion
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_motion_clear(motion: Option<&Motion>) -> Status {
    change(motion, lc::present::Motion::clear)
}
