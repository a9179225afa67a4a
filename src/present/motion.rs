//! Where to draw entities and projectiles between ticks.

#![allow(clippy::float_arithmetic, reason = "nothing here reaches the simulation")]

use alloc::collections::BTreeMap;
use core::time::Duration;

use crate::host::{ProjectileStatus, View};
use crate::num::{Num, Point};
use crate::vocabulary::{Entity, ProjectileId, Tick};

/// Where to draw something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The first coordinate.
    pub x: f64,
    /// The second coordinate.
    pub y: f64,
    /// Degrees counter-clockwise from +x, from 0 to 360.
    pub facing: f64,
}

impl Pose {
    fn new(position: Point, facing: Num) -> Self {
        let [x, y] = position.to_f64();
        Self { x, y, facing: facing.to_f64() }
    }

    /// The change from `other`, turning the shorter way.
    fn minus(self, other: Self) -> Self {
        let facing = wrapped(self.facing - other.facing + 180.0) - 180.0;
        Self { x: self.x - other.x, y: self.y - other.y, facing }
    }

    fn plus(self, change: Self, share: f64) -> Self {
        Self {
            x: self.x + change.x * share,
            y: self.y + change.y * share,
            facing: self.facing + change.facing * share,
        }
    }
}

fn wrapped(degrees: f64) -> f64 {
    (degrees % 360.0 + 360.0) % 360.0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Body {
    Entity(Entity),
    /// With its kind and source, since a rollback may give its number to another.
    Projectile(u64, ProjectileId, Option<Entity>),
}

impl From<&ProjectileStatus> for Body {
    fn from(status: &ProjectileStatus) -> Self {
        Self::Projectile(status.number, status.projectile, status.source)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Track {
    previous: Pose,
    current: Pose,
    /// The tick of `current`.
    tick: Tick,
    /// The last tick on which it teleported.
    jumped: Option<Tick>,
    /// What is left of the corrections: where it is drawn, less where it should be.
    error: Pose,
    error_time: Duration,
}

impl Track {
    fn at(&self, fraction: f64) -> Pose {
        self.previous.plus(self.current.minus(self.previous), fraction).plus(self.error, 1.0)
    }
}

/// What was being drawn when a rollback began.
#[derive(Clone, Debug)]
struct Rollback {
    /// The first tick that was run again.
    from: Tick,
    /// The last tick that was recorded before.
    to: Tick,
    tracks: BTreeMap<Body, Track>,
}

/// Positions and facings between the last two ticks. A rollback's correction is spread over a
/// short time, and a teleport is not.
///
/// Call [`record`](Self::record) after every tick, those that run again too, and
/// [`update`](Self::update) on every frame.
#[derive(Clone, Debug)]
pub struct Motion {
    tracks: BTreeMap<Body, Track>,
    now: Option<Tick>,
    rollback: Option<Rollback>,
    fraction: f64,
    smoothing: Duration,
}

impl Default for Motion {
    fn default() -> Self {
        let smoothing = Duration::from_millis(150);
        Self { tracks: BTreeMap::new(), now: None, rollback: None, fraction: 1.0, smoothing }
    }
}

impl Motion {
    /// One that spreads a correction over 150 milliseconds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the time over which a correction is spread. Zero shows it at once.
    pub fn set_smoothing(&mut self, time: Duration) {
        self.smoothing = time;
    }

    /// Takes the poses of the tick that the world has just run. A tick that was recorded before
    /// is a rollback.
    pub fn record(&mut self, world: &View) {
        let tick = world.tick();
        if let Some(to) = self.now.filter(|&now| tick <= now) {
            let begin = || Rollback { from: tick, to, tracks: self.tracks.clone() };
            let rollback = self.rollback.get_or_insert_with(begin);
            rollback.from = rollback.from.min(tick);
        }
        self.now = Some(tick);

        for entity in world.entities() {
            if let Some((position, facing)) = world.position(entity).zip(world.facing(entity)) {
                self.sample(Body::Entity(entity), Pose::new(position, facing), tick);
            }
        }
        for projectile in world.projectiles() {
            if let Some(position) = projectile.position {
                self.sample((&projectile).into(), Pose::new(position, projectile.heading), tick);
            }
        }
        self.tracks.retain(|_, track| track.tick == tick);
        world.teleported().iter().for_each(|&entity| self.snap(entity));
        for entity in world.entities() {
            // What is carried follows its host in the next motion phase.
            let host = world.attached_to(entity).and_then(|it| self.tracks.get(&Body::Entity(it)));
            if host.and_then(|host| host.jumped).is_some_and(|jumped| jumped.abs_diff(tick) <= 1) {
                self.snap(entity);
            }
        }
        if self.rollback.as_ref().is_some_and(|rollback| rollback.to == tick) {
            self.correct();
        }
    }

    fn sample(&mut self, body: Body, pose: Pose, tick: Tick) {
        let new = Track { previous: pose, current: pose, tick, ..Track::default() };
        let track = self.tracks.entry(body).or_insert(new);
        if track.tick.checked_add(1) == Some(tick) {
            track.previous = track.current;
        } else if track.tick != tick {
            track.previous = pose;
        }
        (track.current, track.tick) = (pose, tick);
    }

    /// Keeps each body where it was drawn, as an error that then shrinks.
    fn correct(&mut self) {
        let Some(Rollback { from, tracks, .. }) = self.rollback.take() else { return };
        for (body, shown) in tracks {
            let Some(track) = self.tracks.get_mut(&body) else { continue };
            if track.jumped.max(shown.jumped) >= Some(from) {
                // It may have been the teleport that was mispredicted.
                if shown.jumped == Some(shown.tick) {
                    track.previous = track.current;
                }
                track.error = Pose::default();
            } else if (track.previous, track.current) == (shown.previous, shown.current) {
                (track.error, track.error_time) = (shown.error, shown.error_time);
            } else if !self.smoothing.is_zero() {
                track.error = Pose::default();
                track.error = shown.at(self.fraction).minus(track.at(self.fraction));
                track.error_time = self.smoothing;
            }
        }
    }

    /// Shows an entity where it was last recorded, with no glide. The rules' teleports do this by
    /// themselves; it is for a jump that the game made with `set_position`.
    pub fn snap(&mut self, entity: Entity) {
        if let Some(track) = self.tracks.get_mut(&Body::Entity(entity)) {
            (track.previous, track.error) = (track.current, Pose::default());
            track.jumped = Some(track.tick);
        }
    }

    /// Moves on by a frame. `fraction` is how much of a tick has passed since the last: at 0 the
    /// poses are those of the tick before it, and at 1 its own.
    pub fn update(&mut self, frame_time: Duration, fraction: f64) {
        self.correct();
        self.fraction = if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) };
        for track in self.tracks.values_mut().filter(|track| !track.error_time.is_zero()) {
            let left = track.error_time.saturating_sub(frame_time);
            track.error =
                Pose::default().plus(track.error, left.div_duration_f64(track.error_time));
            track.error_time = left;
        }
    }

    /// Where to draw an entity, if it had a position on the last tick.
    pub fn entity(&self, entity: Entity) -> Option<Pose> {
        self.pose(Body::Entity(entity))
    }

    /// Where to draw one of [`View::projectiles`], if it flies through space.
    pub fn projectile(&self, projectile: &ProjectileStatus) -> Option<Pose> {
        self.pose(projectile.into())
    }

    fn pose(&self, body: Body) -> Option<Pose> {
        let pose = self.tracks.get(&body)?.at(self.fraction);
        Some(Pose { facing: wrapped(pose.facing), ..pose })
    }

    /// Forgets every tick, as a game should when it loads a save or seeks in a replay.
    pub fn clear(&mut self) {
        *self = Self { smoothing: self.smoothing, ..Self::default() };
    }
}
