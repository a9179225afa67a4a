using System;

namespace Lockcast;

/// <summary>
/// Says which cues to start and stop, so that each plays once however often its tick runs, and is cancelled if it
/// was mispredicted. Record every tick, and on each frame update and drain.
/// </summary>
public sealed class CueFeed : IDisposable
{
    private readonly Scratch<CueChange> changes = new();

    private CueFeedHandle Handle { get; } = Native.lockcast_cue_feed_new(out var made).Then(made);

    /// <summary>Takes the cues of the tick that the world has just run, be it again or for the first time.</summary>
    public void Record(View world) => Native.lockcast_cue_feed_record(Handle, world.Handle).Check();

    /// <summary>Says that no tick up to this one will run again.</summary>
    public void Confirm(uint tick) => Native.lockcast_cue_feed_confirm(Handle, tick).Check();

    /// <summary>Moves on by a frame: ends what is too old, cancels what was mispredicted, and starts what is new.</summary>
    public void Update(TimeSpan frameTime) =>
        Native.lockcast_cue_feed_update(Handle, Native.Microseconds(frameTime)).Check();

    /// <summary>Takes the changes so far, in order. The next call reuses the array.</summary>
    public ReadOnlySpan<CueChange> Drain()
    {
        while (changes.Grew(
            Native.lockcast_cue_feed_drain(Handle, ref changes.First, changes.Capacity, out changes.Count))) { }
        return changes.Span;
    }

    /// <summary>Says that a cue has played out. It does nothing to an <c>active</c> one that has yet to fade.</summary>
    public void Finish(ulong id) => Native.lockcast_cue_feed_finish(Handle, id).Check();

    /// <summary>Ends every cue and forgets every tick, as after a load or a seek.</summary>
    public void Clear() => Native.lockcast_cue_feed_clear(Handle).Check();

    /// <summary>Limits the summed <c>cost</c> of the cues that play at once, or lifts the limit.</summary>
    public void SetBudget(uint? budget) =>
        Native.lockcast_cue_feed_set_budget(Handle, budget.HasValue, budget ?? 0).Check();

    /// <summary>Sets how long a cue plays if the game never finishes it: 10 seconds by default.</summary>
    public void SetLifetime(TimeSpan lifetime) =>
        Native.lockcast_cue_feed_set_lifetime(Handle, Native.Microseconds(lifetime)).Check();

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();
}

/// <summary>
/// Positions and facings between the last two ticks. A rollback's correction is spread over a short time, and a
/// teleport is not. Record every tick, and update on each frame.
/// </summary>
public sealed class Motion : IDisposable
{
    private readonly Scratch<Pose> entities = new(), projectiles = new();

    private MotionHandle Handle { get; } = Native.lockcast_motion_new(out var made).Then(made);

    /// <summary>Takes the poses of the tick that the world has just run, be it again or for the first time.</summary>
    public void Record(View world) => Native.lockcast_motion_record(Handle, world.Handle).Check();

    /// <summary>Moves on by a frame. The fraction is how much of a tick has passed since the last, from 0 to 1.</summary>
    public void Update(TimeSpan frameTime, double fraction) =>
        Native.lockcast_motion_update(Handle, Native.Microseconds(frameTime), fraction).Check();

    /// <summary>Where to draw an entity, if it had a position on the last tick recorded.</summary>
    public Pose? Entity(Entity entity) => Native.lockcast_motion_entity(Handle, entity, out var value).OrNull(value);

    /// <summary>Where to draw each of the world's entities, in its order. The next call reuses the array.</summary>
    public ReadOnlySpan<Pose> Entities(View world)
    {
        while (entities.Grew(
            Native.lockcast_motion_entities(Handle, world.Handle, ref entities.First, entities.Capacity, out entities.Count))) { }
        return entities.Span;
    }

    /// <summary>Where to draw each of the world's projectiles, in its order. The next call reuses the array.</summary>
    public ReadOnlySpan<Pose> Projectiles(View world)
    {
        while (projectiles.Grew(Native.lockcast_motion_projectiles(
            Handle, world.Handle, ref projectiles.First, projectiles.Capacity, out projectiles.Count))) { }
        return projectiles.Span;
    }

    /// <summary>Shows an entity where it was last recorded, with no glide, as after the game has moved it.</summary>
    public void Snap(Entity entity) => Native.lockcast_motion_snap(Handle, entity).Check();

    /// <summary>Sets the time over which a correction is spread: 150 milliseconds by default.</summary>
    public void SetSmoothing(TimeSpan time) =>
        Native.lockcast_motion_set_smoothing(Handle, Native.Microseconds(time)).Check();

    /// <summary>Forgets every tick, as after a load or a seek.</summary>
    public void Clear() => Native.lockcast_motion_clear(Handle).Check();

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();
}
