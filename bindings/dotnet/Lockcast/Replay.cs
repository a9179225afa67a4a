using System;

namespace Lockcast;

/// <summary>Writes a replay of a world as it runs.</summary>
public sealed unsafe class Recorder
{
    private readonly WorldView world;

    /// <summary>
    /// Records from here on. Your own world records each tick's commands, and a snapshot before each tick that follows
    /// a direct edit. Meanwhile it cannot restore or load. A session's world records the confirmed ticks: start before
    /// the first advance, or on a <c>Loaded</c> event.
    /// </summary>
    public Recorder(WorldView world)
    {
        this.world = world;
        Native.lockcast_recorder_start(world.Handle).AfterCallbacks().Check();
    }

    /// <summary>Keeps bytes of the game's own, such as names or chat.</summary>
    public void Note(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* pointer = bytes)
        {
            Native.lockcast_recorder_note(world.Handle, pointer, (nuint)bytes.Length).Check();
        }
    }

    /// <summary>The bytes that have not been taken yet. Append them to a file as they come.</summary>
    public byte[] TakeBytes() => Native.lockcast_recorder_take_bytes(world.Handle, out var bytes).ThenBytes(ref bytes);

    /// <summary>Marks the replay as complete, and gives the bytes that have not been taken yet.</summary>
    public byte[] Finish() => Native.lockcast_recorder_finish(world.Handle, out var bytes).ThenBytes(ref bytes);
}

/// <summary>A recorded match. It carries its own rules, and every later version plays it as it was recorded.</summary>
public sealed unsafe class Replay : IDisposable
{
    private Replay(ReplayHandle handle) => Handle = handle;

    /// <summary>The tick that it starts from.</summary>
    public uint FirstTick => Native.lockcast_replay_first_tick(Handle, out var value).Then(value);

    /// <summary>Its last whole tick.</summary>
    public uint LastTick => Native.lockcast_replay_last_tick(Handle, out var value).Then(value);

    /// <summary>Whether its recorder finished.</summary>
    public bool IsComplete => Native.lockcast_replay_is_complete(Handle, out var value).Then(value);

    private ReplayHandle Handle { get; }

    /// <summary>Reads bytes that need not be trusted. One that was cut short is read up to its last whole tick.</summary>
    public static Replay FromBytes(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* pointer = bytes)
        {
            return new(Native.lockcast_replay_from_bytes(pointer, (nuint)bytes.Length, out var made).Then(made));
        }
    }

    /// <summary>The world's checksum just after a tick, if it was recorded.</summary>
    public ulong? Checksum(uint tick) => Native.lockcast_replay_checksum(Handle, tick, out var value).OrNull(value);

    /// <summary>The game's own bytes, each with the last tick recorded before it.</summary>
    public (uint Tick, byte[] Bytes)[] Notes()
    {
        var notes = new (uint Tick, byte[] Bytes)[Native.lockcast_replay_note_count(Handle, out var count).Then(count)];
        for (var at = 0; at < notes.Length; at++)
        {
            var status = Native.lockcast_replay_note(Handle, (nuint)at, out notes[at].Tick, out var bytes);
            notes[at].Bytes = status.ThenBytes(ref bytes);
        }
        return notes;
    }

    /// <summary>Starts to play it. A <see cref="Networked"/> game loads the state that was saved at the start.</summary>
    public Playback Play(Game? game = null)
    {
        var bridge = GameBridge.Of(game, out var table);
        var status = Native.lockcast_replay_play(Handle, &table, out var made);
        made.Callbacks = bridge;
        return new(status.AfterCallbacks().Then(made));
    }

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();
}

/// <summary>A replay being played.</summary>
public sealed class Playback : IDisposable
{
    private readonly PlaybackHandle handle;

    internal Playback(PlaybackHandle handle)
    {
        this.handle = handle;
        World = new(new WorldHandle());
        World.Handle.Borrow(handle, Native.lockcast_playback_world(handle, out var world).Then(world));
    }

    /// <summary>Its world, as the last step left it.</summary>
    public WorldView World { get; }

    /// <summary>Runs the next tick, and checks it against the recording. At the end it gives false.</summary>
    public bool Step() => Native.lockcast_playback_step(handle, out var value).AfterCallbacks().Then(value);

    /// <summary>Goes to just after a tick, in either direction.</summary>
    public void Seek(uint tick) => Native.lockcast_playback_seek(handle, tick).AfterCallbacks().Check();

    /// <inheritdoc/>
    public void Dispose()
    {
        World.Close();
        handle.Dispose();
    }
}
