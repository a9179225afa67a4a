using System;
using System.Buffers;

namespace Lockcast;

/// <summary>
/// The game's side of the simulation. Every method must give the same answer on every peer, and may use the world that
/// it is given only until it returns. An exception is thrown again by the call that ran the method, once that has ended.
/// </summary>
public abstract class Game
{
    /// <summary>Whether the game moves units itself: it reads their destinations, and sets positions on each tick.</summary>
    public virtual bool OwnsMovement => false;

    /// <summary>Whether <see cref="Calc"/> answers to this name. A world refuses to run rules that call any other.</summary>
    public virtual bool Supplies(Name calc) => false;

    /// <summary>The value of <c>calc('Name', ...)</c> in a formula. Previews ask it too, so it must change nothing.</summary>
    public virtual Num Calc(Calc call, View world) => default;

    /// <summary>Runs a <c>hook</c> action. If it throws, what it submitted is dropped, and the tick runs on.</summary>
    public virtual void Hook(Hook hook, View world, Outbox outbox)
    {
    }

    /// <summary>Runs before each tick, to read messages, edit the world and submit to it. Throwing ends a session.</summary>
    public virtual void BeforeTick(Input input, World world)
    {
    }

    /// <summary>Whether the match has ended. A session finishes on the first confirmed tick of which this holds.</summary>
    public virtual bool IsOver(View world) => false;
}

/// <summary>A game with state of its own, which sessions and replays roll back and compare along with the world's.</summary>
public abstract class Networked : Game
{
    /// <summary>Writes all that the game keeps, as bytes that are the same on every platform. It runs on every tick.</summary>
    public abstract void Save(IBufferWriter<byte> writer);

    /// <summary>Takes the game's state from what it saved. The bytes may come from a file or another peer.</summary>
    public abstract void LoadSaved(ReadOnlySpan<byte> saved);
}

/// <summary>Where a hook puts commands for the next tick.</summary>
public readonly unsafe ref struct Outbox
{
    private readonly IntPtr pointer;

    internal Outbox(IntPtr pointer) => this.pointer = pointer;

    /// <summary>Queues an order for the next tick.</summary>
    public void Submit(in Order order)
    {
        using var pins = order.Pin(out var raw);
        Native.lockcast_outbox_submit_order(pointer, &raw).Check();
    }

    /// <summary>Queues an action for the next tick.</summary>
    public void Submit(in Action action)
    {
        using var pins = action.Pin(out var raw);
        Native.lockcast_outbox_submit_action(pointer, &raw).Check();
    }
}

public readonly unsafe ref partial struct Input
{
    /// <summary>The game's own messages, in the order sent.</summary>
    public Messages Messages => new(new(messages, (int)messageCount));
}

/// <summary>One tick's messages, for <c>foreach</c>.</summary>
public unsafe ref struct Messages
{
    private ReadOnlySpan<RawMessage> left;

    internal Messages(ReadOnlySpan<RawMessage> all) => left = all;

    /// <summary>The one that it has moved to.</summary>
    public Message Current { get; private set; }

    /// <summary>It is its own enumerator.</summary>
    public readonly Messages GetEnumerator() => this;

    /// <summary>Moves to the next, if there is one.</summary>
    public bool MoveNext()
    {
        if (left.IsEmpty)
        {
            return false;
        }
        Current = new(left[0].player, new(left[0].bytes, (int)left[0].byteCount));
        left = left[1..];
        return true;
    }
}

/// <summary>What a player gave to <see cref="Session.SendMessage"/>.</summary>
public readonly ref struct Message
{
    internal Message(ushort player, ReadOnlySpan<byte> bytes)
    {
        Player = player;
        Bytes = bytes;
    }

    /// <summary>Who sent it.</summary>
    public ushort Player { get; }

    /// <summary>What they sent, which is not to be trusted.</summary>
    public ReadOnlySpan<byte> Bytes { get; }
}
