//! The kinds of event, the phases of a cue, the limits, and what a world can track.

use super::coded;

coded! {
    /// What happened. Each variant says what the event's `entity`, `other` and `name` are.
    EventKind {
        /// A cast started: caster, first target, ability.
        Activated = "activated",
        /// An order was refused: unit, first target, ability.
        Refused = "refused",
        /// A cast released: caster, first target, ability.
        Released = "released",
        /// A cast ran to its end: caster, first target, ability.
        Completed = "completed",
        /// A cast was cut short: caster, first target, ability.
        Interrupted = "interrupted",
        /// A charge came back: caster, none, ability.
        Recharged = "recharged",
        /// An effect was applied: carrier, source, effect. `amount` is its stacks.
        Applied = "applied",
        /// An effect, a hit or healing was turned away: recipient, source, effect or damage type.
        Rejected = "rejected",
        /// A period landed: carrier, source, effect. `amount` is its stacks.
        Period = "period",
        /// An instance ended: carrier, source, effect. `amount` is its stacks.
        Ended = "ended",
        /// Damage was dealt: recipient, source, damage type. `amount` is what was lost.
        Damaged = "damaged",
        /// Life was healed: recipient, source. `amount` is what was gained.
        Healed = "healed",
        /// A unit died: the unit, who caused it.
        Died = "died",
        /// A unit came back to life: the unit, who caused it.
        Revived = "revived",
        /// An entity entered the world: the entity, who caused it, its kind of unit.
        Spawned = "spawned",
        /// An entity left the world: the entity, who caused it, its kind of unit.
        Despawned = "despawned",
        /// A projectile set off: source, none, projectile.
        Launched = "launched",
        /// A projectile hit, or ended without a hit: source, who was hit, projectile.
        Landed = "landed",
        /// A chaser came within reach: chaser, quarry.
        Reached = "reached",
        /// A quarry slipped out of reach: chaser, quarry.
        Exited = "exited",
        /// A tag was gained: the unit, none, the tag.
        TagGained = "tag_gained",
        /// A tag was lost: the unit, none, the tag.
        TagLost = "tag_lost",
        /// A current value moved: the unit, none, the attribute. `amount` is the change.
        Changed = "changed",
        /// A `signal` action ran: recipient, source, its name.
        Signal = "signal",
        /// A `hook` action ran: recipient, source, its name.
        Hook = "hook",
        /// A cue was dispatched: recipient, source, its name.
        Cue = "cue",
        /// Work past a limit was dropped: none, none, the limit.
        Limit = "limit",
        /// A `move` reached its last waypoint: the unit.
        Arrived = "arrived",
        /// A `move` ended short of its last waypoint: the unit.
        Stuck = "stuck",
    }
}

coded! {
    /// The moment in the life of an effect or projectile that a cue marks.
    CuePhase {
        /// The effect was applied, or the projectile launched.
        Applied = "applied",
        /// A period landed.
        Period = "period",
        /// A cue that runs until the ending began.
        Active = "active",
        /// The effect or projectile ended.
        Ended = "ended",
    }
}

coded! {
    /// A bound from `game.limits` past which work is dropped.
    Limit {
        /// Steps in a tick.
        Steps = "steps",
        /// The depth of causes in a tick.
        Depth = "depth",
        /// Entities in the world.
        Entities = "entities",
        /// Instances on one entity.
        Instances = "instances",
        /// Delayed actions and projectiles.
        Waiting = "waiting",
        /// Entities that selectors evaluate a formula for, in a tick.
        Candidates = "candidates",
    }
}

coded! {
    /// Something about each entity that is stored only if it is read.
    Tracked {
        /// When it was spawned.
        Age = "age",
        /// Whether it moved in the latest motion phase.
        Moving = "moving",
        /// How far it has moved.
        Travelled = "travelled",
        /// The abilities that it released last.
        LastOf = "last_of",
    }
}
