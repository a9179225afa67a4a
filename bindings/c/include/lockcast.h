// lockcast: a deterministic, data-driven gameplay ability system, for C99 and C++11 or later.
// Written by `cargo run -p lockcast-c --example generate`. Do not edit.
//
// - A call that can fail gives a LockcastStatus, and lockcast_error_message says why. It writes its
//   answer through `out`. LOCKCAST_STATUS_ABSENT is no error: the answer is "none".
// - A handle is yours to free, once. A call that fails to make one gives null.
// - A list goes into your array: `count` gets its full length, and if that is more than `capacity`
//   the status is LOCKCAST_STATUS_SHORT_BUFFER. Text is the same, with a NUL that `length` leaves out.
//   With a capacity of 0 the array may be null, and `length` always may.
// - A field `x` that has a `has_x` means something only if that is true. An array has a `_count`.
//   An entity, an id or a name whose bits are 0 is none.
// - A null pointer, a stale entity, a wrong id or enum and a short buffer are errors. A pointer that
//   is dangling or misaligned, or an output that overlaps another argument, cannot be detected.
// - Any thread may use a handle, and several may read a world at once. A call that would race with
//   another gives LOCKCAST_STATUS_BUSY. Free a handle only when no other thread can reach it.

#ifndef LOCKCAST_H
#define LOCKCAST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LOCKCAST_VERSION "0.2.0"

// The peer that stands for a relay. Every other peer is a player's number.
#define LOCKCAST_RELAY_PEER 65535

// No datagram is longer.
#define LOCKCAST_MAX_DATAGRAM_BYTES 1400

// How a call went. All but `Ok` and `Absent` are errors, which come with a message.
enum LockcastStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  LOCKCAST_STATUS_OK,
  // The answer is "none", as for the cast of a unit that is not casting. Nothing was written.
  LOCKCAST_STATUS_ABSENT,
  // A pointer that is needed is null.
  LOCKCAST_STATUS_NULL_POINTER,
  // An id or an enum is no such thing, or text is not UTF-8 or cannot be parsed.
  LOCKCAST_STATUS_BAD_ARGUMENT,
  // The answer does not fit. The count or the length says what it needs.
  LOCKCAST_STATUS_SHORT_BUFFER,
  // The handle is in use, by another thread or by the call that this callback is part of.
  LOCKCAST_STATUS_BUSY,
  // The world is a session's, a playback's or a callback's, and cannot be used in this way.
  LOCKCAST_STATUS_BORROWED,
  // A bug in lockcast. A handle that was being changed can only be freed.
  LOCKCAST_STATUS_PANIC,
  // Rules, a scenario or an action do not load. The error has diagnostics.
  LOCKCAST_STATUS_LOAD,
  // The rules have nothing of that kind and name.
  LOCKCAST_STATUS_UNKNOWN_NAME,
  // The entity is stale, or is none.
  LOCKCAST_STATUS_NO_SUCH_ENTITY,
  // An id, a compiled action or a snapshot belongs to other rules.
  LOCKCAST_STATUS_OTHER_RULES,
  // A coordinate is beyond 1,000,000 either way.
  LOCKCAST_STATUS_OUT_OF_BOUNDS,
  // The call means nothing, such as a move with no waypoint.
  LOCKCAST_STATUS_MEANINGLESS,
  // The world has all the entities that it can hold.
  LOCKCAST_STATUS_TOO_MANY_ENTITIES,
  // The rules call a calc that the game does not supply.
  LOCKCAST_STATUS_MISSING_CALC,
  // The checkpoint was forgotten, was undone by an earlier restore, or is another world's.
  LOCKCAST_STATUS_UNKNOWN_CHECKPOINT,
  // Bytes are not an order under these rules.
  LOCKCAST_STATUS_MALFORMED,
  // One of the game's callbacks failed.
  LOCKCAST_STATUS_GAME,
  // A snapshot does not load.
  LOCKCAST_STATUS_SNAPSHOT,
  // A replay cannot be written, read or played.
  LOCKCAST_STATUS_REPLAY,
  // A checksum differs from a replay's or another peer's.
  LOCKCAST_STATUS_DESYNC,
  // The session cannot go on, for a cause that has no status of its own.
  LOCKCAST_STATUS_SESSION,
  // Too much is waiting to be sent. The session goes on without it.
  LOCKCAST_STATUS_BACKLOG,
  // The match ends before the order could run. The session goes on without it.
  LOCKCAST_STATUS_TOO_LATE,
  // The system refused an address or a socket.
  LOCKCAST_STATUS_IO,
  // The settings make no sense, or a spectator has tried to play.
  LOCKCAST_STATUS_MISUSE,
  // The text is no invite.
  LOCKCAST_STATUS_INVITE,
  // Another peer has other rules, another seed or another start.
  LOCKCAST_STATUS_MISMATCH,
  // The relay's match has other rules, another seed or another start.
  LOCKCAST_STATUS_OTHER_MATCH,
  // The others have dropped this peer from a mesh.
  LOCKCAST_STATUS_DROPPED,
  // This peer is on the smaller side of a split mesh, and `end_minority` is set.
  LOCKCAST_STATUS_MINORITY,
  // This player was put out for good.
  LOCKCAST_STATUS_KICKED,
  // The relay has been out of reach for the whole timeout.
  LOCKCAST_STATUS_RELAY_LOST,
  // A later session has taken this seat.
  LOCKCAST_STATUS_REPLACED,
  // The relay has no room for another spectator.
  LOCKCAST_STATUS_NO_ROOM,
  // No snapshot to catch up from could be had or loaded.
  LOCKCAST_STATUS_CANNOT_CATCH_UP,
  // A message is too long. The session goes on without it.
  LOCKCAST_STATUS_TOO_LARGE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastStatus LockcastStatus;
#else
typedef uint32_t LockcastStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an order asks for, and which of its fields that reads.
enum LockcastOrderKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Casts `ability`, aimed by `target`, `targets` or `point`. It reads `keep` and `params`.
  LOCKCAST_ORDER_KIND_ACTIVATE,
  // Lets go of a held cast. It may be aimed anew.
  LOCKCAST_ORDER_KIND_RELEASE,
  // Interrupts the unit's cast, and drops its waiting order.
  LOCKCAST_ORDER_KIND_CANCEL,
  // Walks to `point`, whether or not `has_point` is set. It reads `engage`, `sight` and `looped`.
  LOCKCAST_ORDER_KIND_MOVE_TO,
  // Walks to each of `waypoints`. It reads `engage`, `sight` and `looped`.
  LOCKCAST_ORDER_KIND_MOVE_ALONG,
  // Walks in the direction `point` until told otherwise. A length under 1 slows it.
  LOCKCAST_ORDER_KIND_STEER,
  // Follows `target`, staying within `reach`.
  LOCKCAST_ORDER_KIND_CHASE,
  // Ends the unit's walk, and drops its waiting order.
  LOCKCAST_ORDER_KIND_STOP,
  // Whatever `bytes` say, which need not be trusted. It does not read `unit`.
  LOCKCAST_ORDER_KIND_FROM_BYTES,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastOrderKind LockcastOrderKind;
#else
typedef uint32_t LockcastOrderKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened. Each kind says what the event's `entity`, `other` and `name` are.
enum LockcastEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A cast started: caster, first target, ability.
  LOCKCAST_EVENT_KIND_ACTIVATED,
  // An order was refused: unit, first target, ability.
  LOCKCAST_EVENT_KIND_REFUSED,
  // A cast released: caster, first target, ability.
  LOCKCAST_EVENT_KIND_RELEASED,
  // A cast ran to its end: caster, first target, ability.
  LOCKCAST_EVENT_KIND_COMPLETED,
  // A cast was cut short: caster, first target, ability.
  LOCKCAST_EVENT_KIND_INTERRUPTED,
  // A charge came back: caster, none, ability.
  LOCKCAST_EVENT_KIND_RECHARGED,
  // An effect was applied: carrier, source, effect. `amount` is its stacks.
  LOCKCAST_EVENT_KIND_APPLIED,
  // An effect, a hit or healing was turned away: recipient, source, effect or damage type.
  LOCKCAST_EVENT_KIND_REJECTED,
  // A period landed: carrier, source, effect. `amount` is its stacks.
  LOCKCAST_EVENT_KIND_PERIOD,
  // An instance ended: carrier, source, effect. `amount` is its stacks.
  LOCKCAST_EVENT_KIND_ENDED,
  // Damage was dealt: recipient, source, damage type. `amount` is what was lost.
  LOCKCAST_EVENT_KIND_DAMAGED,
  // Life was healed: recipient, source. `amount` is what was gained.
  LOCKCAST_EVENT_KIND_HEALED,
  // A unit died: the unit, who caused it.
  LOCKCAST_EVENT_KIND_DIED,
  // A unit came back to life: the unit, who caused it.
  LOCKCAST_EVENT_KIND_REVIVED,
  // An entity entered the world: the entity, who caused it, its kind of unit.
  LOCKCAST_EVENT_KIND_SPAWNED,
  // An entity left the world: the entity, who caused it, its kind of unit.
  LOCKCAST_EVENT_KIND_DESPAWNED,
  // A projectile set off: source, none, projectile.
  LOCKCAST_EVENT_KIND_LAUNCHED,
  // A projectile hit, or ended without a hit: source, who was hit, projectile.
  LOCKCAST_EVENT_KIND_LANDED,
  // A chaser came within reach: chaser, quarry.
  LOCKCAST_EVENT_KIND_REACHED,
  // A quarry slipped out of reach: chaser, quarry.
  LOCKCAST_EVENT_KIND_EXITED,
  // A tag was gained: the unit, none, the tag.
  LOCKCAST_EVENT_KIND_TAG_GAINED,
  // A tag was lost: the unit, none, the tag.
  LOCKCAST_EVENT_KIND_TAG_LOST,
  // A current value moved: the unit, none, the attribute. `amount` is the change.
  LOCKCAST_EVENT_KIND_CHANGED,
  // A `signal` action ran: recipient, source, its name.
  LOCKCAST_EVENT_KIND_SIGNAL,
  // A `hook` action ran: recipient, source, its name.
  LOCKCAST_EVENT_KIND_HOOK,
  // A cue was dispatched: recipient, source, its name.
  LOCKCAST_EVENT_KIND_CUE,
  // Work past a limit was dropped: none, none, the limit.
  LOCKCAST_EVENT_KIND_LIMIT,
  // A `move` reached its last waypoint: the unit.
  LOCKCAST_EVENT_KIND_ARRIVED,
  // A `move` ended short of its last waypoint: the unit.
  LOCKCAST_EVENT_KIND_STUCK,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastEventKind LockcastEventKind;
#else
typedef uint32_t LockcastEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What sort of thing a subject is.
enum LockcastSubjectKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing.
  LOCKCAST_SUBJECT_KIND_NONE,
  // An attribute.
  LOCKCAST_SUBJECT_KIND_ATTRIBUTE,
  // A tag.
  LOCKCAST_SUBJECT_KIND_TAG,
  // An effect.
  LOCKCAST_SUBJECT_KIND_EFFECT,
  // An ability.
  LOCKCAST_SUBJECT_KIND_ABILITY,
  // A cooldown.
  LOCKCAST_SUBJECT_KIND_COOLDOWN,
  // A damage type.
  LOCKCAST_SUBJECT_KIND_DAMAGE,
  // A projectile.
  LOCKCAST_SUBJECT_KIND_PROJECTILE,
  // A unit.
  LOCKCAST_SUBJECT_KIND_UNIT,
  // A name that needs no declaration, such as a cue's.
  LOCKCAST_SUBJECT_KIND_NAME,
  // One of `game.limits`.
  LOCKCAST_SUBJECT_KIND_LIMIT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastSubjectKind LockcastSubjectKind;
#else
typedef uint32_t LockcastSubjectKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The moment in the life of an effect or projectile that a cue marks.
enum LockcastCuePhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The effect was applied, or the projectile launched.
  LOCKCAST_CUE_PHASE_APPLIED,
  // A period landed.
  LOCKCAST_CUE_PHASE_PERIOD,
  // A cue that runs until the ending began.
  LOCKCAST_CUE_PHASE_ACTIVE,
  // The effect or projectile ended.
  LOCKCAST_CUE_PHASE_ENDED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastCuePhase LockcastCuePhase;
#else
typedef uint32_t LockcastCuePhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an action does, and which of its fields that reads.
enum LockcastActionKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Applies `effect`: one stack, or `count` of them.
  LOCKCAST_ACTION_KIND_APPLY,
  // Applies `effect` for `duration_ticks`, in place of its own duration.
  LOCKCAST_ACTION_KIND_APPLY_FOR,
  // Ends every instance of `effect`, or takes `count` stacks.
  LOCKCAST_ACTION_KIND_REMOVE,
  // Ends the instances that have or grant `tag`: all of them, or the oldest `count`.
  LOCKCAST_ACTION_KIND_DISPEL,
  // Changes the base of `attribute`, by `operation` and `amount`.
  LOCKCAST_ACTION_KIND_MODIFY,
  // Deals `amount` of `damage_type`, or with none, unmitigated damage to `game.life`.
  LOCKCAST_ACTION_KIND_DAMAGE,
  // Heals `amount`.
  LOCKCAST_ACTION_KIND_HEAL,
  // Adds `tag` as a loose tag.
  LOCKCAST_ACTION_KIND_ADD_TAG,
  // Removes the loose `tag`.
  LOCKCAST_ACTION_KIND_REMOVE_TAG,
  // Grants `ability` at `level`, under the key `name` or else the default key.
  LOCKCAST_ACTION_KIND_GRANT_ABILITY,
  // Takes back one grant of `ability` under the key `name`, or else the default key.
  LOCKCAST_ACTION_KIND_REVOKE_ABILITY,
  // Takes back every grant under the key `name`, or else the default key.
  LOCKCAST_ACTION_KIND_REVOKE_ALL,
  // Changes the ticks left on `cooldown`, by `operation` and `amount`.
  LOCKCAST_ACTION_KIND_MODIFY_COOLDOWN,
  // Interrupts the recipient's cast.
  LOCKCAST_ACTION_KIND_INTERRUPT,
  // Brings a dead unit back with `amount` of life.
  LOCKCAST_ACTION_KIND_REVIVE,
  // Takes the recipient out of the world.
  LOCKCAST_ACTION_KIND_DESPAWN,
  // Moves the recipient to `team`.
  LOCKCAST_ACTION_KIND_TEAM,
  // Gives the recipient to `player`, or to nobody.
  LOCKCAST_ACTION_KIND_HAND_OVER,
  // Sets the `amount` of `attribute` that is held back under the key `name`.
  LOCKCAST_ACTION_KIND_RESERVE,
  // Launches `projectile` from the source toward the recipient.
  LOCKCAST_ACTION_KIND_LAUNCH,
  // Spawns `unit` at `point`, as a summon of the source's if there is one.
  LOCKCAST_ACTION_KIND_SPAWN,
  // Puts the recipient at `point`.
  LOCKCAST_ACTION_KIND_TELEPORT,
  // Dispatches the cue `name`, with `amount`.
  LOCKCAST_ACTION_KIND_CUE,
  // Raises the hook `name`, with `amount`.
  LOCKCAST_ACTION_KIND_HOOK,
  // Sends the signal `name`, with `amount`.
  LOCKCAST_ACTION_KIND_SIGNAL,
  // Runs `compiled`.
  LOCKCAST_ACTION_KIND_COMPILED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastActionKind LockcastActionKind;
#else
typedef uint32_t LockcastActionKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a modifier does to a value.
enum LockcastOperation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Adds the magnitude.
  LOCKCAST_OPERATION_ADD,
  // Multiplies by the magnitude.
  LOCKCAST_OPERATION_MULTIPLY,
  // Replaces the value with the magnitude.
  LOCKCAST_OPERATION_OVERRIDE,
  // Raises the value to the magnitude, if it is lower.
  LOCKCAST_OPERATION_AT_LEAST,
  // Lowers the value to the magnitude, if it is higher.
  LOCKCAST_OPERATION_AT_MOST,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastOperation LockcastOperation;
#else
typedef uint32_t LockcastOperation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why an order was refused, an effect rejected or ended, or a cast interrupted.
enum LockcastReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The unit is not in the world.
  LOCKCAST_REASON_NO_CASTER,
  // The player has used up `game.limits.orders` on this tick.
  LOCKCAST_REASON_TOO_MANY_ORDERS,
  // The unit is another player's, or has a tag in `game.uncontrolled_by`.
  LOCKCAST_REASON_NOT_CONTROLLED,
  // The unit does not hold the ability.
  LOCKCAST_REASON_NOT_GRANTED,
  // The unit is dead.
  LOCKCAST_REASON_DEAD,
  // The unit has a tag in `game.disabled_by`.
  LOCKCAST_REASON_DISABLED,
  // Another cast is running.
  LOCKCAST_REASON_CASTING,
  // A `blocked_by` tag is held, or an `activate` intercept blocks.
  LOCKCAST_REASON_BLOCKED,
  // A `requires` tag is not held.
  LOCKCAST_REASON_MISSING_TAG,
  // `when` is false.
  LOCKCAST_REASON_CONDITION,
  // No charge is ready, or a shared cooldown is running.
  LOCKCAST_REASON_COOLING_DOWN,
  // A cost cannot be paid.
  LOCKCAST_REASON_INSUFFICIENT,
  // The ability needs a target or a point.
  LOCKCAST_REASON_NO_TARGET,
  // There are more targets than the ability takes.
  LOCKCAST_REASON_TOO_MANY_TARGETS,
  // A target is gone, listed twice, or of the wrong sort.
  LOCKCAST_REASON_INVALID_TARGET,
  // A target is too far away.
  LOCKCAST_REASON_OUT_OF_RANGE,
  // A target cannot be seen.
  LOCKCAST_REASON_NO_LINE_OF_SIGHT,
  // The recipient is immune.
  LOCKCAST_REASON_IMMUNE,
  // An intercept blocked it.
  LOCKCAST_REASON_INTERCEPTED,
  // The instance ran out.
  LOCKCAST_REASON_EXPIRED,
  // The instance was removed, dispelled or let go by what held it.
  LOCKCAST_REASON_REMOVED,
  // The shield was used up.
  LOCKCAST_REASON_SPENT,
  // The unit died.
  LOCKCAST_REASON_DIED,
  // The unit left the world.
  LOCKCAST_REASON_DESPAWNED,
  // A `cancel` order, or an ability that `cancels`, stopped the cast.
  LOCKCAST_REASON_CANCELLED,
  // An order to walk stopped the cast.
  LOCKCAST_REASON_MOVED,
  // The caster lost the ability.
  LOCKCAST_REASON_REVOKED,
  // On release there was no target left, or the cost could not be paid.
  LOCKCAST_REASON_FIZZLED,
  // An `interrupt` action, an `interrupted_by` tag or a despawn stopped the cast.
  LOCKCAST_REASON_INTERRUPTED,
  // A later order took the place of one that was waiting.
  LOCKCAST_REASON_REPLACED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastReason LockcastReason;
#else
typedef uint32_t LockcastReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What one advance came to.
enum LockcastProgress
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The match has not started.
  LOCKCAST_PROGRESS_CONNECTING,
  // The world is one tick further on, or several if it is catching up with a relay.
  LOCKCAST_PROGRESS_ADVANCED,
  // It is waiting for the others. Earlier ticks may still have been corrected.
  LOCKCAST_PROGRESS_STALLED,
  // The last tick has run, and every remaining peer agrees on it.
  LOCKCAST_PROGRESS_FINISHED,
  // Somebody has paused the match.
  LOCKCAST_PROGRESS_PAUSED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastProgress LockcastProgress;
#else
typedef uint32_t LockcastProgress;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened to a session, and which of the event's fields that sets.
enum LockcastSessionEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Every peer has agreed on the rules, the seed and the starting state.
  LOCKCAST_SESSION_EVENT_KIND_STARTED,
  // `tick` will not be simulated again. It has a `checksum`, and the `events` that were asked
  // for.
  LOCKCAST_SESSION_EVENT_KIND_CONFIRMED,
  // `player` has been out of touch for a quarter of the timeout.
  LOCKCAST_SESSION_EVENT_KIND_INTERRUPTED,
  // `player`, who was interrupted, has been heard from.
  LOCKCAST_SESSION_EVENT_KIND_RESUMED,
  // `player` has no input from `tick` on, and the rest play on.
  LOCKCAST_SESSION_EVENT_KIND_DISCONNECTED,
  // `player` is back on the relay, and may have input from `tick` on.
  LOCKCAST_SESSION_EVENT_KIND_REJOINED,
  // `player` has sent `bytes`, which are not to be trusted.
  LOCKCAST_SESSION_EVENT_KIND_CHAT,
  // The match has stopped, at the word of `player`, or with none, of the relay's host.
  LOCKCAST_SESSION_EVENT_KIND_PAUSED,
  // The match goes on.
  LOCKCAST_SESSION_EVENT_KIND_UNPAUSED,
  // `player` was put out for good.
  LOCKCAST_SESSION_EVENT_KIND_KICKED,
  // The local player's orders overflow their tick, and the last waits `count` ticks more.
  LOCKCAST_SESSION_EVENT_KIND_BACKLOG,
  // The match has ended for this peer, and an order that was accepted has not run. `bytes` are
  // the order's.
  LOCKCAST_SESSION_EVENT_KIND_UNPLAYED_ORDER,
  // Likewise for a message, which is `bytes`.
  LOCKCAST_SESSION_EVENT_KIND_UNPLAYED_MESSAGE,
  // A mesh has lost touch with half of its players or more. Each of `bytes` is a player on this
  // side, and `is_minority` says whether the other is larger.
  LOCKCAST_SESSION_EVENT_KIND_SPLIT,
  // The relay has gone quiet, and the session is connecting to it again.
  LOCKCAST_SESSION_EVENT_KIND_RECONNECTING,
  // The relay has taken the session back.
  LOCKCAST_SESSION_EVENT_KIND_RECONNECTED,
  // The match was under way, at `tick`, and the session is about to catch up.
  LOCKCAST_SESSION_EVENT_KIND_JOINED_LATE,
  // The world has jumped to another player's state, at `tick`. Any recording has been finished.
  LOCKCAST_SESSION_EVENT_KIND_LOADED,
  // A relay has found the checksum of `player` to be the odd one out, from `tick` on.
  LOCKCAST_SESSION_EVENT_KIND_OUT_OF_STEP,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastSessionEventKind LockcastSessionEventKind;
#else
typedef uint32_t LockcastSessionEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a player is here.
enum LockcastPresence
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The lobby is waiting for them.
  LOCKCAST_PRESENCE_MISSING,
  // They are in touch.
  LOCKCAST_PRESENCE_PRESENT,
  // They have been out of touch for a quarter of the timeout.
  LOCKCAST_PRESENCE_QUIET,
  // They have left or timed out. Through a relay they may come back.
  LOCKCAST_PRESENCE_GONE,
  // They were put out for good.
  LOCKCAST_PRESENCE_KICKED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastPresence LockcastPresence;
#else
typedef uint32_t LockcastPresence;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened to a cue. Each is started first and ended last, exactly once.
enum LockcastCueStep
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Start it.
  LOCKCAST_CUE_STEP_STARTED,
  // Its facts changed: a rollback corrected them, or an `active` cue's stacks or point moved.
  LOCKCAST_CUE_STEP_REVISED,
  // The effect or projectile of an `active` cue has ended. It plays on until it is finished.
  LOCKCAST_CUE_STEP_FADING,
  // Free whatever it holds.
  LOCKCAST_CUE_STEP_ENDED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastCueStep LockcastCueStep;
#else
typedef uint32_t LockcastCueStep;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a cue ended.
enum LockcastEnding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It played out.
  LOCKCAST_ENDING_FINISHED,
  // It was predicted, and a rollback showed that it never happened.
  LOCKCAST_ENDING_CANCELLED,
  // It gave way to the budget.
  LOCKCAST_ENDING_EVICTED,
  // The feed was cleared.
  LOCKCAST_ENDING_CLEARED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastEnding LockcastEnding;
#else
typedef uint32_t LockcastEnding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an ability is aimed at.
enum LockcastTargetKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Its caster.
  LOCKCAST_TARGET_KIND_CASTER,
  // One entity or more.
  LOCKCAST_TARGET_KIND_ENTITY,
  // A point.
  LOCKCAST_TARGET_KIND_POINT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastTargetKind LockcastTargetKind;
#else
typedef uint32_t LockcastTargetKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who is a valid target.
enum LockcastRelation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Everybody.
  LOCKCAST_RELATION_ANY,
  // Itself, and its team unless that is neutral.
  LOCKCAST_RELATION_ALLY,
  // Another team, when neither is neutral.
  LOCKCAST_RELATION_ENEMY,
  // All but itself.
  LOCKCAST_RELATION_OTHERS,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastRelation LockcastRelation;
#else
typedef uint32_t LockcastRelation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What is known of one of a definition's numbers.
enum LockcastFactKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The definition has no such number.
  LOCKCAST_FACT_KIND_NONE,
  // It is a constant, before any intercept.
  LOCKCAST_FACT_KIND_FIXED,
  // It is a formula of the world, whose value a description gives.
  LOCKCAST_FACT_KIND_VARIES,
  // It is a duration with no end.
  LOCKCAST_FACT_KIND_INFINITE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastFactKind LockcastFactKind;
#else
typedef uint32_t LockcastFactKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which applications share an instance.
enum LockcastStackBy
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // All of them.
  LOCKCAST_STACK_BY_SHARED,
  // Those from one source.
  LOCKCAST_STACK_BY_SOURCE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastStackBy LockcastStackBy;
#else
typedef uint32_t LockcastStackBy;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a repeat does to the time left.
enum LockcastRefresh
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It gives a full new duration.
  LOCKCAST_REFRESH_RESET,
  // Nothing.
  LOCKCAST_REFRESH_KEEP,
  // The new duration is added.
  LOCKCAST_REFRESH_EXTEND,
  // The longer of the two stays.
  LOCKCAST_REFRESH_LONGER,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastRefresh LockcastRefresh;
#else
typedef uint32_t LockcastRefresh;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What running out takes.
enum LockcastExpire
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The whole instance.
  LOCKCAST_EXPIRE_ALL,
  // One stack, and the duration restarts.
  LOCKCAST_EXPIRE_ONE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastExpire LockcastExpire;
#else
typedef uint32_t LockcastExpire;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What becomes of an order.
enum LockcastDecision
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is carried out.
  LOCKCAST_DECISION_STARTS,
  // It is buffered or kept, and tried again on each tick.
  LOCKCAST_DECISION_WAITS,
  // The unit first walks into range.
  LOCKCAST_DECISION_APPROACHES,
  // It gives a `refused` event.
  LOCKCAST_DECISION_REFUSED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastDecision LockcastDecision;
#else
typedef uint32_t LockcastDecision;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How far a cast has got.
enum LockcastCastPhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has yet to release.
  LOCKCAST_CAST_PHASE_WINDUP,
  // It waits for a `release` order.
  LOCKCAST_CAST_PHASE_HOLD,
  // It is channelling, or has delayed actions to deliver.
  LOCKCAST_CAST_PHASE_CHANNEL,
  // It has delivered everything.
  LOCKCAST_CAST_PHASE_RECOVERY,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastCastPhase LockcastCastPhase;
#else
typedef uint32_t LockcastCastPhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which level to describe an ability at.
enum LockcastLevelKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // That at which the caster holds it, or 1 if it does not.
  LOCKCAST_LEVEL_KIND_HELD,
  // One more than it holds it at, or 1 if it does not.
  LOCKCAST_LEVEL_KIND_NEXT,
  // The one that is given.
  LOCKCAST_LEVEL_KIND_AT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastLevelKind LockcastLevelKind;
#else
typedef uint32_t LockcastLevelKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a wall can stop.
enum LockcastBlocks
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Walks and pushes.
  LOCKCAST_BLOCKS_WALK,
  // Projectiles.
  LOCKCAST_BLOCKS_PROJECTILE,
  // Lines of sight.
  LOCKCAST_BLOCKS_SIGHT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LockcastBlocks LockcastBlocks;
#else
typedef uint32_t LockcastBlocks;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Any action that rules can hold, with formulas, selectors and nested lists.
typedef struct LockcastCompiledAction LockcastCompiledAction;

// Says which cues to start and stop, so that each plays once however often its tick runs, and is
// cancelled if it was mispredicted. Record every tick, and on each frame update and drain.
typedef struct LockcastCueFeed LockcastCueFeed;

// What to show of an ability for one caster, or of one instance of an effect.
typedef struct LockcastDescription LockcastDescription;

// A list of errors or warnings, in order of file and line.
typedef struct LockcastDiagnostics LockcastDiagnostics;

// Positions and facings between the last two ticks. A rollback's correction is spread over a short
// time, and a teleport is not. Record every tick, and update on each frame.
typedef struct LockcastMotion LockcastMotion;

// Where a hook puts commands for the next tick.
typedef struct LockcastOutbox LockcastOutbox;

// A replay being played.
typedef struct LockcastPlayback LockcastPlayback;

// A recorded match. It carries its own rules, and every later version plays it as it was recorded.
typedef struct LockcastReplay LockcastReplay;

// A game's rules, checked and compiled. They never change, so any threads may share them.
typedef struct LockcastRules LockcastRules;

// Merges files and text into one set of rules. What is wrong with them is reported by the build.
typedef struct LockcastRulesBuilder LockcastRulesBuilder;

// A compiled scenario. To play it, take its world, and until there is an outcome, submit and step.
typedef struct LockcastScenario LockcastScenario;

// One player's peer. It owns a world, and runs it on the inputs that all peers agree on, in
// lockstep or with rollback. It reads no clock: `now_us` is microseconds since any fixed moment.
typedef struct LockcastSession LockcastSession;

// Carries datagrams, which may be lost, repeated or reordered. It serves one session.
typedef struct LockcastTransport LockcastTransport;

// One peer's copy of the simulation. Worlds with the same rules and seed that are given the same
// calls agree bit for bit. The world of a session, a playback or a callback is only borrowed.
typedef struct LockcastWorld LockcastWorld;

// Where a game saves its state.
typedef struct LockcastWriter LockcastWriter;

// Bytes that the library allocated. Give them back with `lockcast_buffer_free`.
typedef struct {
  // The bytes.
  uint8_t *bytes;
  // How many there are.
  size_t length;
} LockcastBuffer;

// UTF-8 that ends in a NUL.
typedef const char *LockcastText;

// A handle to an entity, which is the same on every peer. Once the entity is despawned the handle
// is stale, and names nobody.
typedef struct {
  // 0 for none. The low 32 bits are its index, which a later entity may take.
  uint64_t bits;
} LockcastEntity;

// An entity that a compiled action can name as a role.
typedef struct {
  // What the action calls it.
  LockcastText name;
  // Who.
  LockcastEntity entity;
} LockcastNamedEntity;

// An ability.
typedef struct {
  // Its place among those of its kind, from 1, or 0 for none.
  uint16_t bits;
} LockcastAbilityId;

// A fixed-point number with 32 whole and 32 fractional bits. Its arithmetic saturates.
typedef struct {
  // The number times 2^32.
  int64_t bits;
} LockcastNum;

// A place on the plane. Coordinates go to 1,000,000 either way.
typedef struct {
  // The first coordinate.
  LockcastNum x;
  // The second coordinate.
  LockcastNum y;
} LockcastPoint;

// The name of a cue, hook, signal, calc, param or key, held as a hash of its text. It is the same
// under any rules.
typedef struct {
  // The hash, or 0 for none.
  uint64_t bits;
} LockcastName;

// A number that formulas read as `param.name`.
typedef struct {
  // Its name.
  LockcastName name;
  // Its value.
  LockcastNum value;
} LockcastParam;

// An order to one unit, or to a group. Start from all zeros. Its arrays are copied by the call.
typedef struct {
  // What it asks for.
  LockcastOrderKind kind;
  // The unit that it is given to.
  LockcastEntity unit;
  // The ability to cast.
  LockcastAbilityId ability;
  // Whom it is aimed at, or whom to chase.
  LockcastEntity target;
  // Any further targets.
  const LockcastEntity *targets;
  size_t target_count;
  bool has_point;
  // Where it is aimed, or where to go.
  LockcastPoint point;
  // The points to walk through.
  const LockcastPoint *waypoints;
  size_t waypoint_count;
  // How near a chase comes.
  LockcastNum reach;
  // Makes a move stand and use this on each enemy that comes in range.
  LockcastAbilityId engage;
  bool has_sight;
  // Makes a move that engages approach the enemies within this distance.
  LockcastNum sight;
  // Repeats an activation whenever it is ready.
  bool keep;
  // Makes a move repeat its waypoints for ever.
  bool looped;
  // Makes it wait until the unit's earlier orders are done.
  bool queue;
  // Gives it to these units too. A move keeps their formation.
  const LockcastEntity *group;
  size_t group_count;
  // An activation's params. An order that has any cannot be sent to other peers.
  const LockcastParam *params;
  size_t param_count;
  bool has_request;
  // A number of the sender's choosing, which every event that descends from it echoes.
  uint32_t request;
  bool has_sent_by;
  // Makes it this player's order, which only their units obey. Otherwise it is the host's.
  uint16_t sent_by;
  // What `lockcast_order_to_bytes` or `lockcast_world_bot_order` wrote.
  const uint8_t *bytes;
  size_t byte_count;
} LockcastOrder;

// A kind of unit.
typedef struct {
  // Its place among those of its kind, from 1, or 0 for none.
  uint16_t bits;
} LockcastUnitId;

// An attribute. Like every id, it means something only to the rules that gave it.
typedef struct {
  // Its place among those of its kind, from 1, or 0 for none.
  uint16_t bits;
} LockcastAttributeId;

// An attribute, with a number.
typedef struct {
  // Which attribute.
  LockcastAttributeId attribute;
  // How much.
  LockcastNum value;
} LockcastAttributeValue;

// A tag, or a parent of tags.
typedef struct {
  // Its place among those of its kind, from 1, or 0 for none.
  uint16_t bits;
} LockcastTagId;

// An ability, with the level at which it is held.
typedef struct {
  // Which ability.
  LockcastAbilityId ability;
  // Its level, which is usually 1.
  LockcastNum level;
} LockcastAbilityLevel;

// An effect.
typedef struct {
  // Its place among those of its kind, from 1, or 0 for none.
  uint16_t bits;
} LockcastEffectId;

// A new entity. All zeros is a neutral one with no position, whose attributes are at their
// defaults. What it adds comes after its unit's.
typedef struct {
  // Its kind, if it is one that the rules define.
  LockcastUnitId unit;
  // Its team. Team 0 is neutral.
  uint16_t team;
  bool has_player;
  // The player that it belongs to.
  uint16_t player;
  bool has_position;
  // Where it is.
  LockcastPoint position;
  // Degrees counter-clockwise from +x.
  LockcastNum facing;
  // Keeps its unit's bot from giving it orders.
  bool bot_off;
  // A number of the game's own. It is saved and checksummed, so it cannot be an address.
  uint64_t user_data;
  // Starting bases, in place of the defaults.
  const LockcastAttributeValue *attributes;
  size_t attribute_count;
  // Loose tags.
  const LockcastTagId *tags;
  size_t tag_count;
  // Abilities, under the default key.
  const LockcastAbilityLevel *abilities;
  size_t ability_count;
  // Starting effects, which stay through death.
  const LockcastEffectId *effects;
  size_t effect_count;
} LockcastSpawn;

// A set of reasons. The lowest takes precedence.
typedef struct {
  // It has the bit `1 << reason` for each.
  uint32_t bits;
} LockcastReasons;

// Whatever an event can name: any id, or a name. The rules give its text.
typedef struct {
  // What sort of thing it is.
  LockcastSubjectKind kind;
  // The bits of the id or the name.
  uint64_t bits;
} LockcastSubject;

// Something that happened. What does not apply is none, or 0.
typedef struct {
  // What happened.
  LockcastEventKind kind;
  // Every reason for a refusal, or the one for a rejection, an ending or an interruption.
  LockcastReasons reasons;
  // Whom it happened to.
  LockcastEntity entity;
  // The second party.
  LockcastEntity other;
  // The definition or name that it is about.
  LockcastSubject name;
  // How much, settled.
  LockcastNum amount;
  // The damage that shields soaked.
  LockcastNum absorbed;
  // The damage beyond what there was to lose.
  LockcastNum overkill;
  // The healing beyond the maximum.
  LockcastNum overheal;
  // In a chain, who was struck before.
  LockcastEntity link;
  // The cast's point, or where a projectile was.
  LockcastPoint point;
  // The request number of the order that it descends from.
  uint32_t request;
  // The phase of an effect's or a projectile's cue.
  LockcastCuePhase phase;
  // The ability that it descends from.
  LockcastAbilityId ability;
  // For damage and healing, the effect whose action it was.
  LockcastEffectId effect;
  // The first attribute that is short, when a refusal is `insufficient`.
  LockcastAttributeId lacking;
  bool has_point;
  bool has_request;
  bool has_phase;
  // Whether the hit was critical.
  bool crit;
  // Whether an `ended` cue is the end of an `active` one, and so has nothing of its own to play.
  bool closes_active_cue;
} LockcastEvent;

// An ability's own cooldown, which has the ability's bits, or a shared key.
typedef struct {
  // Its place among those of its kind, from 1, or 0 for none.
  uint16_t bits;
} LockcastCooldownId;

// A damage type.
typedef struct {
  // Its place among those of its kind, from 1, or 0 for none.
  uint16_t bits;
} LockcastDamageId;

// A kind of projectile.
typedef struct {
  // Its place among those of its kind, from 1, or 0 for none.
  uint16_t bits;
} LockcastProjectileId;

// Something that the host does to the world, with none of an order's checks. Start from all zeros.
typedef struct {
  // What it does.
  LockcastActionKind kind;
  // The recipient. Only cues, hooks, signals, spawns and compiled actions can do without one.
  LockcastEntity to;
  // Who gets the credit, and is `source` in formulas.
  LockcastEntity by;
  LockcastNum amount;
  LockcastOperation operation;
  LockcastAttributeId attribute;
  LockcastEffectId effect;
  LockcastTagId tag;
  LockcastAbilityId ability;
  LockcastCooldownId cooldown;
  LockcastDamageId damage_type;
  LockcastProjectileId projectile;
  LockcastUnitId unit;
  LockcastName name;
  LockcastPoint point;
  bool has_count;
  uint32_t count;
  uint32_t duration_ticks;
  uint16_t team;
  bool has_player;
  uint16_t player;
  const LockcastCompiledAction *compiled;
  bool has_level;
  // The `level` of the action and of all that it causes.
  LockcastNum level;
  // The params of the action and of all that it causes.
  const LockcastParam *params;
  size_t param_count;
  bool has_request;
  // The request number that its events echo.
  uint32_t request;
  // Runs it this many ticks later than it otherwise would.
  uint32_t after;
} LockcastAction;

// Whether the game's calc answers to this name.
typedef bool (*LockcastSuppliesCallback)(void *user, LockcastName name);

// The roles and numbers that a formula in the same place could read. An entity may be stale.
typedef struct {
  // Who gets the credit.
  LockcastEntity source;
  // `self`: the caster of the ability, or the carrier of the effect.
  LockcastEntity owner;
  // The target.
  LockcastEntity target;
  // The other party of the event that a trigger or intercept heard.
  LockcastEntity other;
  // All the cast's targets.
  const LockcastEntity *targets;
  size_t target_count;
  // Every param that is not 0, in no promised order.
  const LockcastParam *params;
  size_t param_count;
  // The cast's point, or where the projectile is.
  LockcastPoint point;
  // The level.
  LockcastNum level;
  // `event.amount`.
  LockcastNum event_amount;
  // The effect's stacks.
  uint32_t stacks;
  // Which recipient, repeat or hit this is, from 1.
  uint32_t index;
  // How many recipients or repeats there are.
  uint32_t count;
  // The ticks from the cast's activation to its release.
  uint32_t elapsed_ticks;
  // The request number of the order that this descends from.
  uint32_t request;
  // The ability that this descends from.
  LockcastAbilityId ability;
  bool has_point;
  bool has_request;
} LockcastSituation;

// One call of `calc('Name', ...)`.
typedef struct {
  // Which function.
  LockcastName name;
  // The arguments after the name.
  const LockcastNum *arguments;
  size_t argument_count;
  // What the formula is about.
  LockcastSituation situation;
  // The tick that it is asked for, which in a preview may be ahead of the world's.
  uint32_t tick;
} LockcastCalc;

// The value of `calc('Name', ...)` in a formula. Previews ask it too, so it must change nothing.
typedef LockcastNum (*LockcastCalcCallback)(void *user,
                                            const LockcastCalc *calc,
                                            const LockcastWorld *world);

// One `hook` action.
typedef struct {
  // Which hook.
  LockcastName name;
  // Whom the action ran on, unless it ran at a point.
  LockcastEntity recipient;
  // Its `amount`, or 0.
  LockcastNum amount;
  // The cast, effect or command that raised it.
  LockcastSituation situation;
} LockcastHook;

// Runs a `hook` action. If it gives false, what it submitted is dropped, the tick runs on, and the
// step fails.
typedef bool (*LockcastHookCallback)(void *user,
                                     const LockcastHook *hook,
                                     const LockcastWorld *world,
                                     LockcastOutbox *outbox);

// A player's bytes, which are not to be trusted.
typedef struct {
  // Who sent them.
  uint16_t player;
  // What they sent.
  const uint8_t *bytes;
  size_t byte_count;
} LockcastMessage;

// What a session or a replay brings to one tick, besides orders.
typedef struct {
  // The game's own messages.
  const LockcastMessage *messages;
  size_t message_count;
  // The players who have no input from this tick on.
  const uint16_t *departed;
  size_t departed_count;
  // The players who had departed, and have input again from this tick on.
  const uint16_t *returned;
  size_t returned_count;
} LockcastInput;

// Runs before each tick, once the input's orders are submitted. It may edit this world, and submit
// to it. If it gives false the tick does not run, which ends a session.
typedef bool (*LockcastBeforeTickCallback)(void *user,
                                           const LockcastInput *input,
                                           LockcastWorld *world);

// Whether the match has ended. A session finishes on the first confirmed tick of which it holds.
typedef bool (*LockcastIsOverCallback)(void *user, const LockcastWorld *world);

// Writes all that the game keeps, as bytes that are the same on every platform.
typedef void (*LockcastSaveCallback)(void *user, LockcastWriter *writer);

// Takes the game's state from what it saved, and gives false if the bytes make no sense. They may
// come from a file or another peer.
typedef bool (*LockcastLoadSavedCallback)(void *user, const uint8_t *bytes, size_t count);

// The game's side of the simulation. Any callback may be null. Each must give the same answer on
// every peer, must not throw or `longjmp`, and must keep none of its arguments.
typedef struct {
  // Given to every callback. It must outlast the world, and the clones and sessions made of it.
  void *user;
  // A world refuses to spawn or step if its rules call a calc that this denies.
  LockcastSuppliesCallback supplies;
  LockcastCalcCallback calc;
  LockcastHookCallback hook;
  LockcastBeforeTickCallback before_tick;
  LockcastIsOverCallback is_over;
  // With this and `load_saved`, sessions and replays roll back and compare the game's state too.
  LockcastSaveCallback save;
  LockcastLoadSavedCallback load_saved;
  // The game moves units itself: it reads their destinations, and sets positions on each tick.
  bool owns_movement;
} LockcastGame;

// How a session is set up. Start from `lockcast_settings_new` or `lockcast_settings_relay`.
typedef struct {
  // A relay's invite, which says who plays. With null the players reach each other directly.
  LockcastText invite;
  // On a mesh, the local player, from 0.
  uint16_t player;
  // On a mesh, how many play: 8 at most.
  uint16_t players;
  // How many ticks it may run on guesses: 8 by default, 64 at most, and 0 for lockstep.
  uint8_t prediction_window;
  // How many ticks a local order waits, to reach the others in time: 2 by default.
  uint8_t input_delay;
  // If this is more, the delay follows the ping between the two.
  uint8_t max_input_delay;
  // Whether one who is out of step with a relay's match loads a snapshot and plays on: true by
  // default.
  bool resync;
  // Whether the smaller side of a split mesh fails, where by default it plays on.
  bool end_minority;
  // How long a peer or the relay may be out of reach. 0 is 5 s on a mesh, and 60 s for a relay.
  uint32_t timeout_ms;
  // Ends the match after this tick. With 0 it runs until the game says that it is over.
  uint32_t last_tick;
  // The real microseconds between advances. With 0 it is as the rules say.
  uint32_t tick_time_us;
  // The kinds of event to give with each confirmed tick, such as those of a kill feed.
  const LockcastEventKind *confirmed_events;
  size_t confirmed_event_count;
} LockcastSettings;

// Sees the world after every tick that a session runs, again or for the first time.
typedef void (*LockcastObserveCallback)(void *user, const LockcastWorld *world);

// Something that happened to a session.
typedef struct {
  // What happened.
  LockcastSessionEventKind kind;
  // The tick that it is about.
  uint32_t tick;
  // The world's checksum after a confirmed tick.
  uint64_t checksum;
  // A confirmed tick's events, of the kinds that the settings ask for.
  const LockcastEvent *events;
  size_t event_count;
  // What was said, or what else its kind gives here.
  const uint8_t *bytes;
  size_t byte_count;
  // How many, for the kinds that count something.
  uint32_t count;
  // The player that it is about.
  uint16_t player;
  bool has_player;
  // Whether this side of a split is the smaller.
  bool is_minority;
} LockcastSessionEvent;

// Counts since the session started.
typedef struct {
  // How often a misprediction was corrected.
  uint64_t rollbacks;
  // The ticks that those ran again.
  uint64_t resimulated_ticks;
  // How often an advance had a tick to run, and waited.
  uint64_t stalls;
} LockcastStatistics;

// A player, as the lobby or a scoreboard shows them.
typedef struct {
  // Whether they are here.
  LockcastPresence presence;
  // The milliseconds there and back: to them on a mesh, and between them and a relay.
  uint32_t ping_ms;
  // Who.
  uint16_t player;
  bool has_ping_ms;
} LockcastSeat;

// Sends a datagram without blocking, or drops it.
typedef void (*LockcastSendCallback)(void *user, uint16_t peer, const uint8_t *bytes, size_t count);

// Writes the next datagram that has arrived, and who sent it. It gives its length, or 0 for none.
typedef size_t (*LockcastReceiveCallback)(void *user,
                                          uint16_t *peer,
                                          uint8_t *bytes,
                                          size_t capacity);

// One cue that the simulation asked for.
typedef struct {
  // Which cue.
  LockcastName name;
  // Who caused it.
  LockcastEntity source;
  // Whom it happened to, or whom the projectile was aimed at.
  LockcastEntity target;
  // The action's `amount`, or an effect's stacks.
  LockcastNum amount;
  // Where, if it has a place of its own.
  LockcastPoint point;
  // The tick that it happened on.
  uint32_t tick;
  // How far the world had run past that tick when it started.
  uint32_t late_ticks;
  // Which of an effect's or a projectile's cues it is. A `cue` action has none.
  LockcastCuePhase phase;
  // The ability that it descends from.
  LockcastAbilityId ability;
  bool has_point;
  bool has_phase;
  // Whether it is an `active` cue that was found already running, as after a load.
  bool resumed;
  // Whether it goes with a critical hit.
  bool crit;
} LockcastDispatch;

// One step in the life of a cue.
typedef struct {
  // Tells the cue from all others of its feed.
  uint64_t id;
  // Its facts as they now are.
  LockcastDispatch dispatch;
  // What happened to it.
  LockcastCueStep step;
  // Why it ended.
  LockcastEnding ending;
  bool has_ending;
} LockcastCueChange;

// Where to draw something. It is for presentation only.
typedef struct {
  // The first coordinate.
  double x;
  // The second coordinate.
  double y;
  // Degrees counter-clockwise from +x.
  double facing;
} LockcastPose;

// One error or warning. Its texts last as long as its list.
typedef struct {
  // All of it on one line, as a compiler would print it.
  LockcastText text;
  // Its stable code, such as "unknown_key".
  LockcastText code;
  // What is wrong.
  LockcastText message;
  // How to put it right, or null.
  LockcastText help;
  // The nearest valid name or key, or null.
  LockcastText suggestion;
  // The definition and key, such as "effects.Burn.duration". It is empty for a whole file.
  LockcastText path;
  // The file's path or the name that its text was given. It is null if there is no place.
  LockcastText file;
  // The line on which it starts, from 1, or 0 if there is no place.
  uint32_t line;
  // The column at which it starts, in characters from 1.
  uint32_t column;
  // The line on which it ends.
  uint32_t end_line;
  // The column just past its end.
  uint32_t end_column;
  // Whether rules load in spite of it.
  bool is_warning;
} LockcastDiagnostic;

// One of a definition's numbers.
typedef struct {
  // What is known of it.
  LockcastFactKind kind;
  // Its value, if it is fixed. A time is in seconds.
  double value;
} LockcastFact;

// What is true of an ability for every caster. A stage that it lacks has no number.
typedef struct {
  // What it is aimed at.
  LockcastTargetKind target;
  // Who is a valid target.
  LockcastRelation relation;
  // Its range, unless that has no limit.
  LockcastFact range;
  // The most targets.
  LockcastFact max_targets;
  // Its windup, or the least that it is held for.
  LockcastFact windup;
  // The duration of its channel.
  LockcastFact duration;
  // Its recovery.
  LockcastFact recovery;
  // Its own cooldown: a time, or with `cooldown_counts` a count.
  LockcastFact cooldown;
  // How many uses it stores.
  LockcastFact charges;
  // Whether its windup is a hold, which waits for a `release` order.
  bool holds;
} LockcastAbilityFacts;

// An effect's `stacking`.
typedef struct {
  // The most stacks.
  LockcastFact max;
  // Which applications share an instance.
  LockcastStackBy by;
  // What a repeat does to the time left.
  LockcastRefresh refresh;
  // What running out takes.
  LockcastExpire expire;
} LockcastStackingFacts;

// What is true of every instance of an effect.
typedef struct {
  // Its duration, unless it is instant.
  LockcastFact duration;
  // The time between its landings.
  LockcastFact period;
  // How a repeat joins the instance that is there. Without it, each is its own instance.
  LockcastStackingFacts stacking;
  bool has_stacking;
} LockcastEffectFacts;

// One part of an ability's `cost`.
typedef struct {
  // How much.
  LockcastFact amount;
  // Of what.
  LockcastAttributeId attribute;
} LockcastCostFact;

// How a run ended.
typedef struct {
  // The last tick that ran.
  uint32_t tick;
  // If it was decided, the only team that has anyone alive.
  uint16_t winner;
  bool has_winner;
  // Whether its `until` ended it, rather than its `ticks` running out.
  bool decided;
} LockcastOutcome;

// What the next tick would make of an order.
typedef struct {
  // What becomes of it.
  LockcastDecision decision;
  // Every reason why it does not start at once.
  LockcastReasons reasons;
  // The first attribute that is short.
  LockcastAttributeId lacking;
} LockcastVerdict;

// Something that is running down.
typedef struct {
  // The tick on which it ends, less the tick just run.
  uint32_t left_ticks;
  // Its full length.
  uint32_t total_ticks;
} LockcastTimer;

// A cast that is running.
typedef struct {
  // Its first target.
  LockcastEntity target;
  // Its point.
  LockcastPoint point;
  // How far it has got.
  LockcastCastPhase phase;
  // The ticks since it started.
  uint32_t elapsed_ticks;
  // The time until the phase ends, out of all since the start. An endless phase has none.
  LockcastTimer timer;
  // Which ability.
  LockcastAbilityId ability;
  bool has_point;
  bool has_timer;
} LockcastCastStatus;

// What an action bar draws for one ability.
typedef struct {
  // The level at which it is held.
  LockcastNum level;
  // Its cast, if it is the one running.
  LockcastCastStatus cast;
  // The longest of its own charge, its shared keys and its `cooldown_effect`.
  LockcastTimer cooldown;
  // Whether it can be used, and why not. Targets are left out of it.
  LockcastVerdict verdict;
  // The charges that are ready.
  uint32_t charges;
  // The most that there can be.
  uint32_t max_charges;
  // Where its costs start, among those of the whole bar.
  uint32_t first_cost;
  // How many costs it has.
  uint32_t cost_count;
  // Which ability.
  LockcastAbilityId ability;
  bool has_cast;
  bool has_cooldown;
} LockcastAbilityStatus;

// An attribute's way from its base to its current value, apart from its modifiers.
typedef struct {
  // The value before held modifiers.
  LockcastNum base;
  // The value after the last modifier.
  LockcastNum unclamped;
  // Its `min`, which wins over `max`.
  LockcastNum minimum;
  // Its `max`.
  LockcastNum maximum;
  // The value within those bounds.
  LockcastNum current;
  // Whether the base follows a `derived` formula.
  bool derived;
  bool has_minimum;
  bool has_maximum;
} LockcastExplanation;

// One instance of an effect on an entity.
typedef struct {
  // Who applied it.
  LockcastEntity source;
  // The `key` that it was applied under.
  LockcastName key;
  // What its shield has left.
  LockcastNum shield;
  // Its time, unless it is infinite.
  LockcastTimer timer;
  // Its stacks, at least 1.
  uint32_t stacks;
  // How many more times it fires before it is spent.
  uint32_t uses;
  // Which effect.
  LockcastEffectId effect;
  // The ability that applied it.
  LockcastAbilityId ability;
  // False while its `active_when` is.
  bool active;
  bool has_shield;
  bool has_timer;
  bool has_uses;
} LockcastActiveEffect;

// One line of an explanation.
typedef struct {
  // The instance that holds it.
  LockcastActiveEffect instance;
  // By how much, for one stack.
  LockcastNum magnitude;
  // Its `priority`.
  LockcastNum priority;
  // The running value after it.
  LockcastNum value;
  // What it does, once for each stack.
  LockcastOperation operation;
} LockcastHeldModifier;

// The level at which to describe an ability. All zeros is the one that is held.
typedef struct {
  // Which.
  LockcastLevelKind kind;
  // The level, if it is one that is given.
  LockcastNum number;
} LockcastLevel;

// One of a description's numbers, or the range of one that is rolled.
typedef struct {
  // The name that its text uses, such as "damage", "cooldown" or "cost.Mana".
  LockcastText name;
  // As it is filled in, such as "20", "18 to 22" or "1.5s".
  LockcastText text;
  // The least that it can be.
  double low;
  // The greatest, which differs only if it is rolled.
  double high;
  // Whether it is a time, in seconds. An endless one is infinite.
  bool is_time;
} LockcastQuantity;

// What a description says. It all lasts as long as the description.
typedef struct {
  // The definition's name in the rules.
  LockcastText name;
  // `meta.name`, or else the definition's name.
  LockcastText title;
  // `meta.text` with its numbers filled in, or null.
  LockcastText text;
  // The whole `meta`, filled in likewise, as a JSON object.
  LockcastText meta;
  // The level that it is described at.
  double level;
  // Its numbers, by name, for a game's own localisation.
  const LockcastQuantity *numbers;
  size_t number_count;
} LockcastDescriptionContents;

// A segment that blocks sight, walking and projectiles, from either side.
typedef struct {
  // One end.
  LockcastPoint from;
  // The other end.
  LockcastPoint to;
} LockcastWall;

// A shortest way for a body, apart from its points.
typedef struct {
  // How long it is.
  LockcastNum length;
  // False if it only gets as near as it can.
  bool reaches;
} LockcastFoundPath;

// Where a ray meets a wall.
typedef struct {
  // Just short of the wall, where a push would stop.
  LockcastPoint point;
  // The unit that the wall is, if it is one.
  LockcastEntity unit;
} LockcastRayHit;

// A projectile in flight.
typedef struct {
  // Tells it from the others in this world. A rollback may give the number to another.
  uint64_t number;
  // Who launched it.
  LockcastEntity source;
  // Whom it was aimed at.
  LockcastEntity target;
  // Where it is, if it flies through space.
  LockcastPoint position;
  // Degrees counter-clockwise from +x.
  LockcastNum heading;
  // The tick on which it was launched.
  uint32_t launched;
  // Its kind.
  LockcastProjectileId projectile;
  bool has_position;
} LockcastProjectileStatus;

// An `active` cue that the state says should be showing.
typedef struct {
  // Which cue.
  LockcastName name;
  // Who applied the effect or launched the projectile.
  LockcastEntity source;
  // The ability that did.
  LockcastAbilityId ability;
  // The effect's carrier, or whom the projectile was aimed at.
  LockcastEntity target;
  // The instance's stacks, or 0.
  LockcastNum amount;
  // Where the projectile is.
  LockcastPoint point;
  bool has_point;
} LockcastActiveCue;

// What it takes to draw one entity.
typedef struct {
  // Which entity.
  LockcastEntity entity;
  // Where it is.
  LockcastPoint position;
  // Degrees counter-clockwise from +x.
  LockcastNum facing;
  // The size of its body.
  LockcastNum radius;
  // The number that the game keeps on it.
  uint64_t user_data;
  // The kind of unit that it was spawned as.
  LockcastUnitId unit;
  // Its team.
  uint16_t team;
  // The player that it belongs to.
  uint16_t player;
  bool has_position;
  bool has_player;
  // Whether it is not dead.
  bool is_alive;
  // Whether it is inside what it is attached to, and so is not to be drawn.
  bool is_hidden;
} LockcastEntityStatus;

// A moment that a world can go back to.
typedef struct {
  // Its place among those that its world has taken, from 1.
  uint64_t number;
  // The world's checksum at the time.
  uint64_t checksum;
  // The last tick that had run.
  uint32_t tick;
} LockcastCheckpoint;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Frees a buffer that the library filled, and empties it. One that is all zeros is left alone.
void lockcast_buffer_free(LockcastBuffer *buffer);

// The message of this thread's last error, or "". It lasts until the thread's next error.
LockcastText lockcast_error_message(void);

// The library's version, such as "0.2.0". It should equal the header's `LOCKCAST_VERSION`.
LockcastText lockcast_version(void);

// Compiles an action from the TOML of its keys, such as `damage = "target.Health / 2"`. It can name
// each of `entities` as a role. Compile it once, and submit it as often as needed.
LockcastStatus lockcast_action_compile(const LockcastRules *rules,
                                       LockcastText toml,
                                       const LockcastNamedEntity *entities,
                                       size_t entity_count,
                                       LockcastCompiledAction **out);

// Frees it. What was submitted still runs.
void lockcast_compiled_action_free(LockcastCompiledAction *action);

// The bytes that a player sends to other peers, for a game with netcode of its own. They leave out
// `sent_by`, which the receiver sets to whoever they came from.
LockcastStatus lockcast_order_to_bytes(const LockcastOrder *order,
                                       const LockcastRules *rules,
                                       uint8_t *bytes,
                                       size_t capacity,
                                       size_t *count);

// Adds an entity at once.
LockcastStatus lockcast_world_spawn(LockcastWorld *world,
                                    const LockcastSpawn *spawn,
                                    LockcastEntity *out);

// What happened on the last tick and in spawns since, in order. A restore or a load empties it.
LockcastStatus lockcast_world_events(const LockcastWorld *world,
                                     LockcastEvent *events,
                                     size_t capacity,
                                     size_t *count);

// Queues an order for the next tick.
LockcastStatus lockcast_outbox_submit_order(LockcastOutbox *outbox, const LockcastOrder *order);

// Queues an action for the next tick.
LockcastStatus lockcast_outbox_submit_action(LockcastOutbox *outbox, const LockcastAction *action);

// Appends to the game's saved state.
LockcastStatus lockcast_writer_write(LockcastWriter *writer, const uint8_t *bytes, size_t count);

// Whether a set has this reason.
bool lockcast_reasons_contains(LockcastReasons reasons, LockcastReason reason);

// Records a replay from here on. Your own world records each tick's commands, and a snapshot
// before each tick that follows a spawn or another direct edit. Meanwhile it cannot restore or
// load. A session's world records the confirmed ticks: start before the first advance, or on a
// `loaded` event. A desync finishes its recording, with the state that shows what differs.
LockcastStatus lockcast_recorder_start(const LockcastWorld *world);

// Keeps bytes of the game's own in the recording, such as names or chat.
LockcastStatus lockcast_recorder_note(const LockcastWorld *world,
                                      const uint8_t *bytes,
                                      size_t count);

// The bytes that have not been taken yet. Append them to a file as they come, and a crash loses no
// more than a tick.
LockcastStatus lockcast_recorder_take_bytes(const LockcastWorld *world, LockcastBuffer *out);

// Marks the replay as complete, and gives the bytes that have not been taken yet.
LockcastStatus lockcast_recorder_finish(const LockcastWorld *world, LockcastBuffer *out);

// Reads bytes that need not be trusted. One that was cut short is read up to its last whole tick.
LockcastStatus lockcast_replay_from_bytes(const uint8_t *bytes, size_t count, LockcastReplay **out);

// Frees the handle. Playbacks keep their own share of the replay. Null is left alone.
void lockcast_replay_free(LockcastReplay *replay);

// The tick that it starts from.
LockcastStatus lockcast_replay_first_tick(const LockcastReplay *replay, uint32_t *out);

// Its last whole tick.
LockcastStatus lockcast_replay_last_tick(const LockcastReplay *replay, uint32_t *out);

// Whether its recording was finished.
LockcastStatus lockcast_replay_is_complete(const LockcastReplay *replay, bool *out);

// The world's checksum just after a tick. It is absent for one that was not recorded.
LockcastStatus lockcast_replay_checksum(const LockcastReplay *replay, uint32_t tick, uint64_t *out);

// How many notes of the game's own it has.
LockcastStatus lockcast_replay_note_count(const LockcastReplay *replay, size_t *out);

// One of its notes, from 0, and the last tick recorded before it.
LockcastStatus lockcast_replay_note(const LockcastReplay *replay,
                                    size_t index,
                                    uint32_t *tick,
                                    LockcastBuffer *out);

// Starts to play it. `game` may be null, and otherwise loads the state that was saved at the
// start.
LockcastStatus lockcast_replay_play(const LockcastReplay *replay,
                                    const LockcastGame *game,
                                    LockcastPlayback **out);

// Frees it and its world, unless it is in use. Null is left alone.
LockcastStatus lockcast_playback_free(LockcastPlayback *playback);

// Its world, to read. It is borrowed for as long as the playback lives.
LockcastStatus lockcast_playback_world(const LockcastPlayback *playback, const LockcastWorld **out);

// Runs the next tick, and checks it against the recording. At the end it gives false.
LockcastStatus lockcast_playback_step(LockcastPlayback *playback, bool *out);

// Goes to just after a tick, in either direction.
LockcastStatus lockcast_playback_seek(LockcastPlayback *playback, uint32_t tick);

// Sets up a match that starts from a copy of the world, with its game. It takes over the
// transport, which may be gone even if it fails. Both of those handles are still yours to free.
LockcastStatus lockcast_session_new(const LockcastWorld *world,
                                    LockcastTransport *transport,
                                    const LockcastSettings *settings,
                                    LockcastSession **out);

// Frees it and its world, unless it is in use. The other peers are not told, and wait for their
// timeout. Null is left alone.
LockcastStatus lockcast_session_free(LockcastSession *session);

// Tells the other peers that it is leaving, and frees it.
LockcastStatus lockcast_session_leave(LockcastSession *session);

// Its world, to read, whose last ticks may be predictions. It is borrowed for as long as the
// session lives.
LockcastStatus lockcast_session_world(const LockcastSession *session, const LockcastWorld **out);

// Gives the local player's order, and says the earliest tick that it can run on. Every peer runs
// it exactly once. Its `sent_by` is passed over.
LockcastStatus lockcast_session_send(LockcastSession *session,
                                     const LockcastOrder *order,
                                     uint32_t *out);

// Gives bytes of the game's own, which every peer's `before_tick` gets on the same tick.
LockcastStatus lockcast_session_send_message(LockcastSession *session,
                                             const uint8_t *bytes,
                                             size_t count,
                                             uint32_t *out);

// Sends up to 1,000 bytes that wait for no tick and change no result. It works in the lobby too.
LockcastStatus lockcast_session_chat(LockcastSession *session, const uint8_t *bytes, size_t count);

// Sends and receives, corrects what was mispredicted, and runs the next tick if it may. Call it at
// the rules' tick rate. `observe` may be null. An error ends the match.
LockcastStatus lockcast_session_advance(LockcastSession *session,
                                        uint64_t now_us,
                                        LockcastObserveCallback observe,
                                        void *user,
                                        LockcastProgress *out);

// Sends and receives, without running a tick. Call it on the frames between advances.
LockcastStatus lockcast_session_poll(LockcastSession *session, uint64_t now_us);

// Takes what has happened since the last call. If it does not fit, none is taken. The events'
// arrays last until the next call.
LockcastStatus lockcast_session_take_events(LockcastSession *session,
                                            LockcastSessionEvent *events,
                                            size_t capacity,
                                            size_t *count);

// The local player. For a relay's spectator it is the count of players, which is nobody.
LockcastStatus lockcast_session_player(const LockcastSession *session, uint16_t *out);

// The last tick that will not be simulated again.
LockcastStatus lockcast_session_confirmed_tick(const LockcastSession *session, uint32_t *out);

// How many ticks a local order waits at present.
LockcastStatus lockcast_session_input_delay(const LockcastSession *session, uint8_t *out);

// How many ticks are known for certain and have yet to run, as while it catches up.
LockcastStatus lockcast_session_ticks_behind(const LockcastSession *session, uint32_t *out);

// Its rollbacks and stalls so far.
LockcastStatus lockcast_session_statistics(const LockcastSession *session, LockcastStatistics *out);

// Every player's presence and ping, in the order of their numbers.
LockcastStatus lockcast_session_seats(const LockcastSession *session,
                                      LockcastSeat *seats,
                                      size_t capacity,
                                      size_t *count);

// Stops the match for everyone, until any player resumes it. Go on advancing.
LockcastStatus lockcast_session_pause(LockcastSession *session);

// Ends a pause, whoever began it.
LockcastStatus lockcast_session_resume(LockcastSession *session);

// Votes to put a player out for good. It takes more than half of the others.
LockcastStatus lockcast_session_kick(LockcastSession *session, uint16_t player);

// The default settings for playing on a mesh as `player`, one of `players`.
LockcastSettings lockcast_settings_new(uint16_t player, uint16_t players);

// The default settings for playing or watching through a relay. They point to `invite`.
LockcastSettings lockcast_settings_relay(LockcastText invite);

// A UDP socket, bound to an address such as "0.0.0.0:7000". With port 0 the system chooses.
LockcastStatus lockcast_transport_udp(LockcastText address, LockcastTransport **out);

// The game's own way to reach its peers, such as a platform's relay. `user` must outlast the
// session. On a mesh, it must be sure of who sent what.
LockcastStatus lockcast_transport_new(void *user,
                                      LockcastSendCallback send,
                                      LockcastReceiveCallback receive,
                                      LockcastTransport **out);

// The port that a UDP transport is bound to.
LockcastStatus lockcast_transport_port(const LockcastTransport *transport, uint16_t *out);

// Tells a UDP transport where a peer is, as "HOST:PORT". Looking up a name may block.
LockcastStatus lockcast_transport_set_address(LockcastTransport *transport,
                                              uint16_t peer,
                                              LockcastText address);

// Frees the handle. A session that has taken the transport keeps it. Null is left alone.
LockcastStatus lockcast_transport_free(LockcastTransport *transport);

// A whole number.
LockcastNum lockcast_num_from_int(int32_t whole);

// The number nearest to `numerator / denominator`, or 0 if `denominator` is 0.
LockcastNum lockcast_num_ratio(int32_t numerator, int32_t denominator);

// The nearest number, or 0 for NaN. It is for what one peer decides and then sends, such as a
// click: floats that each peer works out for itself may differ.
LockcastNum lockcast_num_from_double(double value);

// Reads a decimal, such as "1.15", to the nearest number.
LockcastStatus lockcast_num_parse(LockcastText text, LockcastNum *out);

// The nearest double, for presentation.
double lockcast_num_to_double(LockcastNum number);

// Settled, then rounded down.
int32_t lockcast_num_to_int(LockcastNum number);

// As a decimal, settled and with no trailing zeros. 17 bytes always hold it.
LockcastStatus lockcast_num_to_text(LockcastNum number,
                                    char *text,
                                    size_t capacity,
                                    size_t *length);

// The sum.
LockcastNum lockcast_num_add(LockcastNum left, LockcastNum right);

// The difference.
LockcastNum lockcast_num_sub(LockcastNum left, LockcastNum right);

// The product, rounded down.
LockcastNum lockcast_num_mul(LockcastNum left, LockcastNum right);

// The quotient, rounded toward zero. It is 0 if `right` is 0.
LockcastNum lockcast_num_div(LockcastNum left, LockcastNum right);

// The remainder, with the sign of `divisor`.
LockcastNum lockcast_num_modulo(LockcastNum number, LockcastNum divisor);

// Raised to a power, as `pow` in a formula.
LockcastNum lockcast_num_pow(LockcastNum number, LockcastNum exponent);

// Rounded to the nearest 0.0001. Compare settled numbers, to ignore binary dust.
LockcastNum lockcast_num_settled(LockcastNum number);

// Settled, then rounded down.
LockcastNum lockcast_num_floor(LockcastNum number);

// Settled, then rounded up.
LockcastNum lockcast_num_ceil(LockcastNum number);

// Settled, then rounded to the nearest whole number, with ties away from zero.
LockcastNum lockcast_num_round(LockcastNum number);

// The square root, rounded down. That of a negative is 0.
LockcastNum lockcast_num_sqrt(LockcastNum number);

// The point with these whole coordinates.
LockcastPoint lockcast_point_from_ints(int32_t x, int32_t y);

// The straight distance between two points.
LockcastNum lockcast_point_distance(LockcastPoint from, LockcastPoint to);

// A feed with no budget, whose cues last 10 seconds at most.
LockcastStatus lockcast_cue_feed_new(LockcastCueFeed **out);

// Frees it, unless it is in use. Null is left alone.
LockcastStatus lockcast_cue_feed_free(LockcastCueFeed *feed);

// Takes the cues of the tick that the world has just run, be it again or for the first time.
LockcastStatus lockcast_cue_feed_record(LockcastCueFeed *feed, const LockcastWorld *world);

// Says that no tick up to this one will run again.
LockcastStatus lockcast_cue_feed_confirm(LockcastCueFeed *feed, uint32_t tick);

// Moves on by a frame: ends what is too old, cancels what was mispredicted, and starts what is
// new.
LockcastStatus lockcast_cue_feed_update(LockcastCueFeed *feed, uint64_t frame_time_us);

// Takes the changes so far, in order. If they do not fit, none is taken.
LockcastStatus lockcast_cue_feed_drain(LockcastCueFeed *feed,
                                       LockcastCueChange *changes,
                                       size_t capacity,
                                       size_t *count);

// Says that a cue has played out. It does nothing to an `active` one that has yet to fade.
LockcastStatus lockcast_cue_feed_finish(LockcastCueFeed *feed, uint64_t id);

// Ends every cue and forgets every tick, as after a load or a seek.
LockcastStatus lockcast_cue_feed_clear(LockcastCueFeed *feed);

// Limits the summed `cost` of the cues that play at once, or without `has_budget` lifts the limit.
LockcastStatus lockcast_cue_feed_set_budget(LockcastCueFeed *feed,
                                            bool has_budget,
                                            uint32_t budget);

// Sets how long a cue plays if the game never finishes it.
LockcastStatus lockcast_cue_feed_set_lifetime(LockcastCueFeed *feed, uint64_t lifetime_us);

// One that spreads a correction over 150 milliseconds.
LockcastStatus lockcast_motion_new(LockcastMotion **out);

// Frees it, unless it is in use. Null is left alone.
LockcastStatus lockcast_motion_free(LockcastMotion *motion);

// Takes the poses of the tick that the world has just run, be it again or for the first time.
LockcastStatus lockcast_motion_record(LockcastMotion *motion, const LockcastWorld *world);

// Moves on by a frame. `fraction` is how much of a tick has passed since the last, from 0 to 1.
LockcastStatus lockcast_motion_update(LockcastMotion *motion,
                                      uint64_t frame_time_us,
                                      double fraction);

// Where to draw an entity. It is absent unless it had a position on the last tick recorded.
LockcastStatus lockcast_motion_entity(const LockcastMotion *motion,
                                      LockcastEntity entity,
                                      LockcastPose *out);

// Where to draw each of the world's entities, in entity order. One with no place gets zeros.
LockcastStatus lockcast_motion_entities(const LockcastMotion *motion,
                                        const LockcastWorld *world,
                                        LockcastPose *poses,
                                        size_t capacity,
                                        size_t *count);

// Where to draw each of the world's projectiles, oldest first. One with no place gets zeros.
LockcastStatus lockcast_motion_projectiles(const LockcastMotion *motion,
                                           const LockcastWorld *world,
                                           LockcastPose *poses,
                                           size_t capacity,
                                           size_t *count);

// Shows an entity where it was last recorded, with no glide, as after the game has moved it.
LockcastStatus lockcast_motion_snap(LockcastMotion *motion, LockcastEntity entity);

// Sets the time over which a correction is spread. 0 shows it at once.
LockcastStatus lockcast_motion_set_smoothing(LockcastMotion *motion, uint64_t time_us);

// Forgets every tick, as after a load or a seek.
LockcastStatus lockcast_motion_clear(LockcastMotion *motion);

// Loads a TOML or JSON file, or merges all those in a folder tree.
LockcastStatus lockcast_rules_load(LockcastText path, LockcastRules **out);

// Compiles rules from TOML text.
LockcastStatus lockcast_rules_from_toml(LockcastText text, LockcastRules **out);

// Compiles rules from JSON text.
LockcastStatus lockcast_rules_from_json(LockcastText text, LockcastRules **out);

// Reads rules from the bytes that they gave, which need not be trusted.
LockcastStatus lockcast_rules_from_bytes(const uint8_t *bytes, size_t count, LockcastRules **out);

// The rules as one blob, to ship in place of their files.
LockcastStatus lockcast_rules_to_bytes(const LockcastRules *rules, LockcastBuffer *out);

// Frees the handle. Worlds keep their own share of the rules. Null is left alone.
void lockcast_rules_free(LockcastRules *rules);

// A hash of the rules' names and meaning. Peers must agree on it.
LockcastStatus lockcast_rules_fingerprint(const LockcastRules *rules, uint64_t *out);

// Ticks in a second.
LockcastStatus lockcast_rules_tick_rate(const LockcastRules *rules, uint32_t *out);

// The attribute that is `game.life`, or absent.
LockcastStatus lockcast_rules_life(const LockcastRules *rules, LockcastAttributeId *out);

// The attribute that is `game.speed`, or absent.
LockcastStatus lockcast_rules_speed(const LockcastRules *rules, LockcastAttributeId *out);

// The attribute with this name.
LockcastStatus lockcast_rules_attribute(const LockcastRules *rules,
                                        LockcastText name,
                                        LockcastAttributeId *out);

// The tag or parent of tags with this name.
LockcastStatus lockcast_rules_tag(const LockcastRules *rules,
                                  LockcastText name,
                                  LockcastTagId *out);

// The effect with this name.
LockcastStatus lockcast_rules_effect(const LockcastRules *rules,
                                     LockcastText name,
                                     LockcastEffectId *out);

// The ability with this name.
LockcastStatus lockcast_rules_ability(const LockcastRules *rules,
                                      LockcastText name,
                                      LockcastAbilityId *out);

// The ability's cooldown or shared key with this name.
LockcastStatus lockcast_rules_cooldown(const LockcastRules *rules,
                                       LockcastText name,
                                       LockcastCooldownId *out);

// The damage type with this name.
LockcastStatus lockcast_rules_damage_type(const LockcastRules *rules,
                                          LockcastText name,
                                          LockcastDamageId *out);

// The projectile with this name.
LockcastStatus lockcast_rules_projectile(const LockcastRules *rules,
                                         LockcastText name,
                                         LockcastProjectileId *out);

// The unit with this name.
LockcastStatus lockcast_rules_unit(const LockcastRules *rules,
                                   LockcastText name,
                                   LockcastUnitId *out);

// How many definitions there are of a kind. The bits of their ids go from 1 to that.
LockcastStatus lockcast_rules_count(const LockcastRules *rules,
                                    LockcastSubjectKind kind,
                                    size_t *out);

// The text of an id or a name. It is absent for none, and for a name that the rules do not
// mention.
LockcastStatus lockcast_rules_name(const LockcastRules *rules,
                                   LockcastSubject subject,
                                   char *text,
                                   size_t capacity,
                                   size_t *length);

// A line for the player about the reasons of a verdict or an event, such as "Not enough Mana". It
// is absent if there are none.
LockcastStatus lockcast_rules_message(const LockcastRules *rules,
                                      LockcastReasons reasons,
                                      LockcastAttributeId lacking,
                                      char *text,
                                      size_t capacity,
                                      size_t *length);

// The calcs that formulas call and the game must supply, one on each line. It is absent if there
// are none.
LockcastStatus lockcast_rules_calcs(const LockcastRules *rules,
                                    char *text,
                                    size_t capacity,
                                    size_t *length);

// A builder with no sources yet.
LockcastStatus lockcast_rules_builder_new(LockcastRulesBuilder **out);

// Frees it, unless it is in use. Null is left alone.
LockcastStatus lockcast_rules_builder_free(LockcastRulesBuilder *builder);

// Adds a file or a folder tree.
LockcastStatus lockcast_rules_builder_path(LockcastRulesBuilder *builder, LockcastText path);

// Adds TOML text. Errors give `name` as its file.
LockcastStatus lockcast_rules_builder_toml(LockcastRulesBuilder *builder,
                                           LockcastText name,
                                           LockcastText text);

// Adds JSON text. Errors give `name` as its file.
LockcastStatus lockcast_rules_builder_json(LockcastRulesBuilder *builder,
                                           LockcastText name,
                                           LockcastText text);

// Hands over the text of a sheet, in place of a file. `name` is its `file`, as the rules write it.
LockcastStatus lockcast_rules_builder_sheet(LockcastRulesBuilder *builder,
                                            LockcastText name,
                                            LockcastText text);

// Lays a file, or each file of a folder, over the rules and the earlier patches.
LockcastStatus lockcast_rules_builder_patch(LockcastRulesBuilder *builder, LockcastText path);

// Lays TOML text over the rules and the earlier patches.
LockcastStatus lockcast_rules_builder_patch_toml(LockcastRulesBuilder *builder,
                                                 LockcastText name,
                                                 LockcastText text);

// Lays JSON text over the rules and the earlier patches.
LockcastStatus lockcast_rules_builder_patch_json(LockcastRulesBuilder *builder,
                                                 LockcastText name,
                                                 LockcastText text);

// Overrides one key once all else is merged, such as "abilities.Nova.cooldown" with "2s".
LockcastStatus lockcast_rules_builder_set(LockcastRulesBuilder *builder,
                                          LockcastText path,
                                          LockcastText value);

// Checks and compiles what was added. The builder is left as it is.
LockcastStatus lockcast_rules_builder_build(const LockcastRulesBuilder *builder,
                                            LockcastRules **out);

// The diagnostics of this thread's last error. Only an error in loading has any.
LockcastStatus lockcast_error_diagnostics(LockcastDiagnostics **out);

// What is valid in the rules but probably a mistake.
LockcastStatus lockcast_rules_warnings(const LockcastRules *rules, LockcastDiagnostics **out);

// The errors or warnings in a list.
LockcastStatus lockcast_diagnostics_items(const LockcastDiagnostics *diagnostics,
                                          LockcastDiagnostic *items,
                                          size_t capacity,
                                          size_t *count);

// Frees it, and its texts. Null is left alone.
void lockcast_diagnostics_free(LockcastDiagnostics *diagnostics);

// What is true of an ability for every caster.
LockcastStatus lockcast_rules_ability_facts(const LockcastRules *rules,
                                            LockcastAbilityId ability,
                                            LockcastAbilityFacts *out);

// What is true of every instance of an effect.
LockcastStatus lockcast_rules_effect_facts(const LockcastRules *rules,
                                           LockcastEffectId effect,
                                           LockcastEffectFacts *out);

// Each part of an ability's `cost`.
LockcastStatus lockcast_rules_ability_costs(const LockcastRules *rules,
                                            LockcastAbilityId ability,
                                            LockcastCostFact *costs,
                                            size_t capacity,
                                            size_t *count);

// The effects that an ability holds as passives.
LockcastStatus lockcast_rules_ability_passive(const LockcastRules *rules,
                                              LockcastAbilityId ability,
                                              LockcastEffectId *effects,
                                              size_t capacity,
                                              size_t *count);

// The `tags` of an effect, ability, damage type or unit. Anything else has none.
LockcastStatus lockcast_rules_tags_of(const LockcastRules *rules,
                                      LockcastSubject subject,
                                      LockcastTagId *tags,
                                      size_t capacity,
                                      size_t *count);

// The tags that an effect gives its carrier.
LockcastStatus lockcast_rules_effect_grants_tags(const LockcastRules *rules,
                                                 LockcastEffectId effect,
                                                 LockcastTagId *tags,
                                                 size_t capacity,
                                                 size_t *count);

// The whole `meta` of a definition or a cue, as a JSON object. It is absent if there is none.
LockcastStatus lockcast_rules_meta(const LockcastRules *rules,
                                   LockcastSubject subject,
                                   char *text,
                                   size_t capacity,
                                   size_t *length);

// One key of a `meta`, such as "icon". It is absent unless that is a string.
LockcastStatus lockcast_rules_meta_text(const LockcastRules *rules,
                                        LockcastSubject subject,
                                        LockcastText key,
                                        char *text,
                                        size_t capacity,
                                        size_t *length);

// One key of a `meta`. It is absent unless that is a number.
LockcastStatus lockcast_rules_meta_num(const LockcastRules *rules,
                                       LockcastSubject subject,
                                       LockcastText key,
                                       LockcastNum *out);

// Loads a file, and the rules that it names.
LockcastStatus lockcast_scenario_load(LockcastText path, LockcastScenario **out);

// Compiles TOML text. Any `rules` that it names are relative to the working directory.
LockcastStatus lockcast_scenario_from_toml(LockcastText text, LockcastScenario **out);

// Compiles JSON text. Any `rules` that it names are relative to the working directory.
LockcastStatus lockcast_scenario_from_json(LockcastText text, LockcastScenario **out);

// Frees it. Null is left alone.
void lockcast_scenario_free(LockcastScenario *scenario);

// Its rules, as a handle that is yours to free.
LockcastStatus lockcast_scenario_rules(const LockcastScenario *scenario, LockcastRules **out);

// The seed that it states, or 0.
LockcastStatus lockcast_scenario_seed(const LockcastScenario *scenario, uint64_t *out);

// The last tick, unless its `until` ends it sooner.
LockcastStatus lockcast_scenario_ticks(const LockcastScenario *scenario, uint32_t *out);

// The starting entity with this name. Its handle is the same whatever the seed.
LockcastStatus lockcast_scenario_entity(const LockcastScenario *scenario,
                                        LockcastText name,
                                        LockcastEntity *out);

// The name of a starting entity, or absent.
LockcastStatus lockcast_scenario_name(const LockcastScenario *scenario,
                                      LockcastEntity entity,
                                      char *text,
                                      size_t capacity,
                                      size_t *length);

// Its world at tick 0. `game` may be null.
LockcastStatus lockcast_scenario_world(const LockcastScenario *scenario,
                                       uint64_t seed,
                                       const LockcastGame *game,
                                       LockcastWorld **out);

// Submits what its script has for the world's next tick.
LockcastStatus lockcast_scenario_submit(const LockcastScenario *scenario, LockcastWorld *world);

// How the run ended, if it ends on the tick that the world has just run. Else absent.
LockcastStatus lockcast_scenario_outcome(const LockcastScenario *scenario,
                                         const LockcastWorld *world,
                                         LockcastOutcome *out);

// The expectations that fail on the tick that the world has just run, as lines of text. It is
// absent if none does.
LockcastStatus lockcast_scenario_check(const LockcastScenario *scenario,
                                       const LockcastWorld *world,
                                       char *text,
                                       size_t capacity,
                                       size_t *length);

// The name with this text. Letter case matters.
LockcastStatus lockcast_name_new(LockcastText text, LockcastName *out);

// An empty world at tick 0. It shares the rules, which may be freed, and copies `game`, which may
// be null.
LockcastStatus lockcast_world_new(const LockcastRules *rules,
                                  uint64_t seed,
                                  const LockcastGame *game,
                                  LockcastWorld **out);

// A copy that is yours to change and to free, with the same game. It does not record.
LockcastStatus lockcast_world_clone(const LockcastWorld *world, LockcastWorld **out);

// Frees it, unless it is in use or borrowed. Null is left alone.
LockcastStatus lockcast_world_free(LockcastWorld *world);

// Its rules, as a handle that is yours to free.
LockcastStatus lockcast_world_rules(const LockcastWorld *world, LockcastRules **out);

// Queues an order for the next tick, which says by an event whether it can be carried out. A stale
// entity gives a `refused` event there, as on every other peer.
LockcastStatus lockcast_world_submit_order(LockcastWorld *world, const LockcastOrder *order);

// Queues an action for the next tick. It does nothing to a recipient that is stale by then.
LockcastStatus lockcast_world_submit_action(LockcastWorld *world, const LockcastAction *action);

// Runs one tick. If a hook fails, so does this, but the tick has run.
LockcastStatus lockcast_world_step(LockcastWorld *world);

// What the next tick would make of an order, were it the last one taken.
LockcastStatus lockcast_world_preview(const LockcastWorld *world,
                                      const LockcastOrder *order,
                                      LockcastVerdict *out);

// A slot for each ability that a unit holds, by name, and the costs of each in turn. With a null
// `cost_count` the costs are left out.
LockcastStatus lockcast_world_action_bar(const LockcastWorld *world,
                                         LockcastEntity unit,
                                         LockcastAbilityStatus *slots,
                                         size_t capacity,
                                         size_t *count,
                                         LockcastAttributeValue *costs,
                                         size_t cost_capacity,
                                         size_t *cost_count);

// Whether `target` passes `game.visible_when` for `looker`.
LockcastStatus lockcast_world_is_visible(const LockcastWorld *world,
                                         LockcastEntity looker,
                                         LockcastEntity target,
                                         bool *out);

// The bytes of the order that a unit's bot would give now, whether or not it is driving. It is
// absent if the bot would give none.
LockcastStatus lockcast_world_bot_order(const LockcastWorld *world,
                                        LockcastEntity unit,
                                        uint8_t *bytes,
                                        size_t capacity,
                                        size_t *count);

// How an attribute comes to its current value: the base, each modifier in order, then the clamp.
LockcastStatus lockcast_world_explain(const LockcastWorld *world,
                                      LockcastEntity entity,
                                      LockcastAttributeId attribute,
                                      LockcastExplanation *explanation,
                                      LockcastHeldModifier *modifiers,
                                      size_t capacity,
                                      size_t *count);

// An ability's numbers and text as a caster would get them now, talents counted. The caster need
// not hold it, and `target` may be none. It changes nothing.
LockcastStatus lockcast_world_describe(const LockcastWorld *world,
                                       LockcastEntity caster,
                                       LockcastAbilityId ability,
                                       LockcastLevel level,
                                       LockcastEntity target,
                                       LockcastDescription **out);

// One of an entity's instances, by its place among its effects from 0, with the numbers that it
// captured. It is absent past the last.
LockcastStatus lockcast_world_describe_effect(const LockcastWorld *world,
                                              LockcastEntity entity,
                                              size_t index,
                                              LockcastDescription **out);

// What it says.
LockcastStatus lockcast_description_contents(const LockcastDescription *description,
                                             LockcastDescriptionContents *out);

// Fills its numbers into any other text, such as a translation.
LockcastStatus lockcast_description_fill(const LockcastDescription *description,
                                         LockcastText pattern,
                                         char *text,
                                         size_t capacity,
                                         size_t *length);

// Frees it, and its contents. Null is left alone.
void lockcast_description_free(LockcastDescription *description);

// Hands a unit to a player, or without `has_player` to nobody.
LockcastStatus lockcast_world_set_player(LockcastWorld *world,
                                         LockcastEntity entity,
                                         bool has_player,
                                         uint16_t player);

// Switches a unit's bot on or off.
LockcastStatus lockcast_world_set_bot(LockcastWorld *world, LockcastEntity entity, bool driving);

// Keeps a number of the game's own on an entity. It is saved and checksummed.
LockcastStatus lockcast_world_set_user_data(LockcastWorld *world,
                                            LockcastEntity entity,
                                            uint64_t data);

// Has an entity remember another under a name, or with none forget it.
LockcastStatus lockcast_world_set_link(LockcastWorld *world,
                                       LockcastEntity entity,
                                       LockcastName name,
                                       LockcastEntity to);

// Puts an entity at a point, whatever walls are in the way.
LockcastStatus lockcast_world_set_position(LockcastWorld *world,
                                           LockcastEntity entity,
                                           LockcastPoint position);

// Turns an entity, counter-clockwise from +x.
LockcastStatus lockcast_world_set_facing(LockcastWorld *world,
                                         LockcastEntity entity,
                                         LockcastNum degrees);

// Sets how much of an attribute is held back under a key, which casts cannot spend.
LockcastStatus lockcast_world_reserve(LockcastWorld *world,
                                      LockcastEntity entity,
                                      LockcastName key,
                                      LockcastAttributeId attribute,
                                      LockcastNum amount);

// Takes a position for each entity from the game's own physics. If it fails, none is set.
LockcastStatus lockcast_world_set_positions(LockcastWorld *world,
                                            const LockcastEntity *entities,
                                            const LockcastPoint *positions,
                                            size_t count);

// Replaces all the walls. They block sight, walking and projectiles.
LockcastStatus lockcast_world_set_walls(LockcastWorld *world,
                                        const LockcastWall *walls,
                                        size_t count);

// Builds the mesh for bodies of this radius ahead of their first walk. It changes no result.
LockcastStatus lockcast_world_prepare_paths(LockcastWorld *world, LockcastNum radius);

// The walls.
LockcastStatus lockcast_world_walls(const LockcastWorld *world,
                                    LockcastWall *walls,
                                    size_t capacity,
                                    size_t *count);

// The wall that a unit is. Absent if it is none.
LockcastStatus lockcast_world_wall(const LockcastWorld *world,
                                   LockcastEntity entity,
                                   LockcastWall *out);

// The living whom a selector with this centre and radius would find, nearest first.
LockcastStatus lockcast_world_within(const LockcastWorld *world,
                                     LockcastPoint centre,
                                     LockcastNum radius,
                                     LockcastEntity *entities,
                                     size_t capacity,
                                     size_t *count);

// A shortest way that keeps `radius` clear of the walls. Its points are where it turns, and last
// where it ends.
LockcastStatus lockcast_world_path(const LockcastWorld *world,
                                   LockcastPoint from,
                                   LockcastPoint to,
                                   LockcastNum radius,
                                   LockcastFoundPath *route,
                                   LockcastPoint *points,
                                   size_t capacity,
                                   size_t *count);

// The first wall between two points that blocks `what`, or absent.
LockcastStatus lockcast_world_ray_cast(const LockcastWorld *world,
                                       LockcastPoint from,
                                       LockcastPoint to,
                                       LockcastBlocks what,
                                       LockcastRayHit *out);

// Every entity, living or dead, in entity order.
LockcastStatus lockcast_world_entities(const LockcastWorld *world,
                                       LockcastEntity *entities,
                                       size_t capacity,
                                       size_t *count);

// An entity's tags, loose or granted, by name.
LockcastStatus lockcast_world_tags(const LockcastWorld *world,
                                   LockcastEntity entity,
                                   LockcastTagId *tags,
                                   size_t capacity,
                                   size_t *count);

// An entity's instances of effects, oldest first.
LockcastStatus lockcast_world_effects(const LockcastWorld *world,
                                      LockcastEntity entity,
                                      LockcastActiveEffect *effects,
                                      size_t capacity,
                                      size_t *count);

// The abilities that an entity holds, by name.
LockcastStatus lockcast_world_abilities(const LockcastWorld *world,
                                        LockcastEntity entity,
                                        LockcastAbilityLevel *abilities,
                                        size_t capacity,
                                        size_t *count);

// The projectiles in flight, oldest first.
LockcastStatus lockcast_world_projectiles(const LockcastWorld *world,
                                          LockcastProjectileStatus *projectiles,
                                          size_t capacity,
                                          size_t *count);

// The `active` cues of every instance, in entity order, and then of every projectile.
LockcastStatus lockcast_world_active_cues(const LockcastWorld *world,
                                          LockcastActiveCue *cues,
                                          size_t capacity,
                                          size_t *count);

// The position, team and so on of every entity, in entity order.
LockcastStatus lockcast_world_statuses(const LockcastWorld *world,
                                       LockcastEntityStatus *statuses,
                                       size_t capacity,
                                       size_t *count);

// Every entity's attribute after held modifiers, in entity order.
LockcastStatus lockcast_world_currents(const LockcastWorld *world,
                                       LockcastAttributeId attribute,
                                       LockcastNum *values,
                                       size_t capacity,
                                       size_t *count);

// Every entity's attribute before held modifiers, in entity order.
LockcastStatus lockcast_world_bases(const LockcastWorld *world,
                                    LockcastAttributeId attribute,
                                    LockcastNum *values,
                                    size_t capacity,
                                    size_t *count);

// Every entity's position, in entity order. One that has none gets (0, 0).
LockcastStatus lockcast_world_positions(const LockcastWorld *world,
                                        LockcastPoint *positions,
                                        size_t capacity,
                                        size_t *count);

// The tick that is running, or that ran last. A new world is at 0.
LockcastStatus lockcast_world_tick(const LockcastWorld *world, uint32_t *out);

// The seed of its chance.
LockcastStatus lockcast_world_seed(const LockcastWorld *world, uint64_t *out);

// How many entities there are, living or dead.
LockcastStatus lockcast_world_entity_count(const LockcastWorld *world, size_t *out);

// Whether it is in the world. A stale entity is not, and is no error.
LockcastStatus lockcast_world_exists(const LockcastWorld *world, LockcastEntity entity, bool *out);

// Whether it is in the world and not dead. A stale entity is not, and is no error.
LockcastStatus lockcast_world_is_alive(const LockcastWorld *world,
                                       LockcastEntity entity,
                                       bool *out);

// An attribute after held modifiers.
LockcastStatus lockcast_world_current(const LockcastWorld *world,
                                      LockcastEntity entity,
                                      LockcastAttributeId attribute,
                                      LockcastNum *out);

// An attribute before held modifiers.
LockcastStatus lockcast_world_base(const LockcastWorld *world,
                                   LockcastEntity entity,
                                   LockcastAttributeId attribute,
                                   LockcastNum *out);

// How much of an attribute the game and casts hold back.
LockcastStatus lockcast_world_reserved(const LockcastWorld *world,
                                       LockcastEntity entity,
                                       LockcastAttributeId attribute,
                                       LockcastNum *out);

// Whether it has the tag, or one under it.
LockcastStatus lockcast_world_has_tag(const LockcastWorld *world,
                                      LockcastEntity entity,
                                      LockcastTagId tag,
                                      bool *out);

// An attribute's `min` on this entity now. Absent if it has none.
LockcastStatus lockcast_world_minimum(const LockcastWorld *world,
                                      LockcastEntity entity,
                                      LockcastAttributeId attribute,
                                      LockcastNum *out);

// An attribute's `max` on this entity now. Absent if it has none.
LockcastStatus lockcast_world_maximum(const LockcastWorld *world,
                                      LockcastEntity entity,
                                      LockcastAttributeId attribute,
                                      LockcastNum *out);

// Its stacks of an effect, summed over instances.
LockcastStatus lockcast_world_stacks(const LockcastWorld *world,
                                     LockcastEntity entity,
                                     LockcastEffectId effect,
                                     uint32_t *out);

// A var, summed over its instances of an effect. Absent if none of them has it.
LockcastStatus lockcast_world_var(const LockcastWorld *world,
                                  LockcastEntity entity,
                                  LockcastEffectId effect,
                                  LockcastName name,
                                  LockcastNum *out);

// The charge of an ability that is coming back, or a shared key that is running. Else absent.
LockcastStatus lockcast_world_cooldown(const LockcastWorld *world,
                                       LockcastEntity entity,
                                       LockcastCooldownId cooldown,
                                       LockcastTimer *out);

// Whether it is alive, with no cast, walk or waiting order.
LockcastStatus lockcast_world_is_idle(const LockcastWorld *world, LockcastEntity entity, bool *out);

// Whether it is inside what it is attached to, and so is not to be drawn.
LockcastStatus lockcast_world_is_hidden(const LockcastWorld *world,
                                        LockcastEntity entity,
                                        bool *out);

// Whether casts, selectors and projectiles can pick it now.
LockcastStatus lockcast_world_is_targetable(const LockcastWorld *world,
                                            LockcastEntity entity,
                                            bool *out);

// Whether its time stands still.
LockcastStatus lockcast_world_is_paused(const LockcastWorld *world,
                                        LockcastEntity entity,
                                        bool *out);

// Its team. Team 0 is neutral.
LockcastStatus lockcast_world_team(const LockcastWorld *world,
                                   LockcastEntity entity,
                                   uint16_t *out);

// The player that it belongs to, or absent.
LockcastStatus lockcast_world_player(const LockcastWorld *world,
                                     LockcastEntity entity,
                                     uint16_t *out);

// The kind of unit that it was spawned as, or absent.
LockcastStatus lockcast_world_unit(const LockcastWorld *world,
                                   LockcastEntity entity,
                                   LockcastUnitId *out);

// Who summoned it, or absent.
LockcastStatus lockcast_world_summoner(const LockcastWorld *world,
                                       LockcastEntity entity,
                                       LockcastEntity *out);

// Whom it is attached to, or absent.
LockcastStatus lockcast_world_attached_to(const LockcastWorld *world,
                                          LockcastEntity entity,
                                          LockcastEntity *out);

// The number that the game keeps on it, which starts at 0.
LockcastStatus lockcast_world_user_data(const LockcastWorld *world,
                                        LockcastEntity entity,
                                        uint64_t *out);

// Its running cast, or absent.
LockcastStatus lockcast_world_cast(const LockcastWorld *world,
                                   LockcastEntity entity,
                                   LockcastCastStatus *out);

// The ability of its order that is buffered, kept, or walking into range. Else absent.
LockcastStatus lockcast_world_waiting_ability(const LockcastWorld *world,
                                              LockcastEntity entity,
                                              LockcastAbilityId *out);

// Where it is, or absent.
LockcastStatus lockcast_world_position(const LockcastWorld *world,
                                       LockcastEntity entity,
                                       LockcastPoint *out);

// Which way it faces, in degrees counter-clockwise from +x.
LockcastStatus lockcast_world_facing(const LockcastWorld *world,
                                     LockcastEntity entity,
                                     LockcastNum *out);

// The size of its body.
LockcastStatus lockcast_world_radius(const LockcastWorld *world,
                                     LockcastEntity entity,
                                     LockcastNum *out);

// Where it is being pushed to, or is walking next. Else absent.
LockcastStatus lockcast_world_destination(const LockcastWorld *world,
                                          LockcastEntity entity,
                                          LockcastPoint *out);

// The ticks since it was spawned. Absent unless the rules track that.
LockcastStatus lockcast_world_age(const LockcastWorld *world, LockcastEntity entity, uint32_t *out);

// Whether it moved in the latest motion phase. Absent unless the rules track that.
LockcastStatus lockcast_world_is_moving(const LockcastWorld *world,
                                        LockcastEntity entity,
                                        bool *out);

// How far it has moved. Absent unless the rules track that.
LockcastStatus lockcast_world_travelled(const LockcastWorld *world,
                                        LockcastEntity entity,
                                        LockcastNum *out);

// The last ability that it released, at that cast's level. Absent unless the rules track that.
LockcastStatus lockcast_world_last_released(const LockcastWorld *world,
                                            LockcastEntity entity,
                                            LockcastAbilityLevel *out);

// Whom it remembers under this name, or absent.
LockcastStatus lockcast_world_linked(const LockcastWorld *world,
                                     LockcastEntity entity,
                                     LockcastName name,
                                     LockcastEntity *out);

// A hash of all that the future depends on, queued commands included. It costs next to nothing.
LockcastStatus lockcast_world_checksum(const LockcastWorld *world, uint64_t *out);

// Marks this moment. From then on the world logs what it overwrites, until it is told to forget.
// The game's own state is no part of it.
LockcastStatus lockcast_world_checkpoint(LockcastWorld *world, LockcastCheckpoint *out);

// Goes back to a checkpoint. It can be restored again, but those taken after it are gone.
LockcastStatus lockcast_world_restore(LockcastWorld *world, LockcastCheckpoint checkpoint);

// Drops the checkpoints older than this one, and the log that only they needed.
LockcastStatus lockcast_world_forget_before(LockcastWorld *world, LockcastCheckpoint checkpoint);

// Drops every checkpoint, and stops logging.
LockcastStatus lockcast_world_forget_checkpoints(LockcastWorld *world);

// The whole state, as bytes that load on any platform, from any language and in every later
// version.
LockcastStatus lockcast_world_snapshot(const LockcastWorld *world, LockcastBuffer *out);

// A snapshot that carries the rules too, so that it opens with nothing else.
LockcastStatus lockcast_world_snapshot_with_rules(const LockcastWorld *world, LockcastBuffer *out);

// The world that gave a snapshot. The bytes need not be trusted, and `game` may be null.
LockcastStatus lockcast_world_from_snapshot(const LockcastRules *rules,
                                            const uint8_t *bytes,
                                            size_t count,
                                            const LockcastGame *game,
                                            LockcastWorld **out);

// The world that gave a snapshot which carries its rules. `game` may be null.
LockcastStatus lockcast_world_open(const uint8_t *bytes,
                                   size_t count,
                                   const LockcastGame *game,
                                   LockcastWorld **out);

// Becomes the world that gave a snapshot, or fails and stays as it is. Its checkpoints are gone.
LockcastStatus lockcast_world_load(LockcastWorld *world, const uint8_t *bytes, size_t count);

// Opens a snapshot under rules that have changed since. Unless `report` is null, it gets a line of
// UTF-8, with no NUL, for each thing that was repaired or dropped.
LockcastStatus lockcast_world_migrate(const LockcastRules *rules,
                                      const uint8_t *bytes,
                                      size_t count,
                                      const LockcastGame *game,
                                      LockcastBuffer *report,
                                      LockcastWorld **out);

// A line for each row in which two worlds differ. It is absent if they are the same.
LockcastStatus lockcast_world_diff(const LockcastWorld *world,
                                   const LockcastWorld *other,
                                   char *text,
                                   size_t capacity,
                                   size_t *length);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LOCKCAST_H */

#if defined(__cplusplus) && !defined(LOCKCAST_OPERATORS)
#define LOCKCAST_OPERATORS(T) \
  inline bool operator==(T a, T b) { return a.bits == b.bits; } \
  inline bool operator!=(T a, T b) { return a.bits != b.bits; } \
  inline bool operator<(T a, T b) { return a.bits < b.bits; }
LOCKCAST_OPERATORS(LockcastNum)
LOCKCAST_OPERATORS(LockcastEntity)
LOCKCAST_OPERATORS(LockcastName)
LOCKCAST_OPERATORS(LockcastAttributeId)
LOCKCAST_OPERATORS(LockcastTagId)
LOCKCAST_OPERATORS(LockcastEffectId)
LOCKCAST_OPERATORS(LockcastAbilityId)
LOCKCAST_OPERATORS(LockcastCooldownId)
LOCKCAST_OPERATORS(LockcastDamageId)
LOCKCAST_OPERATORS(LockcastProjectileId)
LOCKCAST_OPERATORS(LockcastUnitId)
inline bool operator>(LockcastNum a, LockcastNum b) { return a.bits > b.bits; }
inline bool operator<=(LockcastNum a, LockcastNum b) { return a.bits <= b.bits; }
inline bool operator>=(LockcastNum a, LockcastNum b) { return a.bits >= b.bits; }
inline LockcastNum operator+(LockcastNum a, LockcastNum b) { return lockcast_num_add(a, b); }
inline LockcastNum operator-(LockcastNum a, LockcastNum b) { return lockcast_num_sub(a, b); }
inline LockcastNum operator*(LockcastNum a, LockcastNum b) { return lockcast_num_mul(a, b); }
inline LockcastNum operator/(LockcastNum a, LockcastNum b) { return lockcast_num_div(a, b); }
#endif
