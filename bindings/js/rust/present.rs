//! Cues that survive rollback, and poses between ticks.

use std::time::Duration;

use lockcast::present::{CueChange, CueFeed, CueId, CueStep, Dispatch, Ending, Motion, Pose};
use lockcast::{Entity, Rules, Tick};
use wasm_bindgen::JsValue;

use crate::call::Call;
use crate::fault::Answer;
use crate::handles::{Handle, Owned};
use crate::output::{List, ToJs};
use crate::view::Holder;

/// The rules are those of the world recorded last, and name its cues.
#[derive(Default)]
struct Feed(CueFeed, Option<Rules>);

pub fn create(call: &Call) -> Answer {
    answer! { call;
        cue_feed() => Owned(Feed::default()),
        motion() => Owned(Motion::new()),
    }
}

pub fn cue_feed(call: &Call) -> Answer {
    let handle: Handle<Feed> = call.take("this")?;
    let Feed(feed, rules) = &mut *handle.write()?;
    answer! { call;
        record(world: Holder) => world.with_view(&mut |world| {
            *rules = Some(world.rules().clone());
            feed.record(world);
            call.give(())
        })?,
        confirm(tick: Tick) => feed.confirm(tick),
        update(frame_time: Duration) => feed.update(frame_time),
        drain() => List(feed.drain()).to_js(rules.as_ref()),
        finish(id: u64) => feed.finish(CueId(id)),
        clear() => feed.clear(),
        set_budget(budget: Option<u32>) => feed.set_budget(budget),
        set_lifetime(lifetime: Duration) => feed.set_lifetime(lifetime),
    }
}

pub fn motion(call: &Call) -> Answer {
    let handle: Handle<Motion> = call.take("this")?;
    let mut motion = handle.write()?;
    answer! { call;
        record(world: Holder) => world.with_view(&mut |world| {
            motion.record(world);
            call.give(())
        })?,
        update(frame_time: Duration, fraction: f64) => motion.update(frame_time, fraction),
        snap(entity: Entity) => motion.snap(entity),
        clear() => motion.clear(),
        set_smoothing(time: Duration) => motion.set_smoothing(time),
        entity(entity: Entity) => motion.entity(entity),
        entities(entities: Vec<Entity>) => {
            let pose = |entity| motion.entity(entity).map_or([f64::NAN; 3], |it| [it.x, it.y, it.facing]);
            call.give(&entities.into_iter().flat_map(pose).collect::<Vec<_>>()[..])?
        },
        projectiles(world: Holder) => world.with_view(&mut |world| {
            let poses = world.projectiles().filter_map(|it| Some((it, motion.projectile(&it)?)));
            call.under(world.rules()).give(List(poses))
        })?,
    }
}

impl ToJs for CueChange {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        let ending = if let CueStep::Ended(ending) = self.step { Some(ending) } else { None };
        object!(rules; id: self.id.0 as f64, step: self.step, ending: ending, dispatch: self.dispatch)
    }
}

variants! {
    CueStep { Started Revised Fading Ended }
    Ending { Finished Cancelled Evicted Cleared }
}

records! {
    Dispatch { tick name phase source target amount point ability crit late_ticks resumed }
    Pose { x y facing }
}
