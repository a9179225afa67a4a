using System;
using System.Runtime.InteropServices;

namespace Lockcast;

/// <summary>
/// One player's peer. It owns a world, and runs it on the inputs that all peers agree on, in lockstep or with
/// rollback. It reads no clock. Keep it to one thread at a time.
/// </summary>
public sealed unsafe class Session : IDisposable
{
    private readonly SessionHandle handle;
    private readonly Observer observer = new();
    private readonly Scratch<RawSessionEvent> events = new();
    private readonly SessionEvent.Copies copies = new();
    private readonly Scratch<Seat> seats = new();

    /// <summary>Sets up a match that starts from a copy of the world, with its game. It takes over the socket.</summary>
    public Session(WorldView world, UdpTransport transport, Settings settings)
        : this(settings.Start(world, transport.Handle))
    {
    }

    /// <summary>Sets up a match whose datagrams the game carries itself.</summary>
    public Session(WorldView world, ITransport transport, Settings settings)
        : this(TransportBridge.Start(world, transport, settings))
    {
    }

    private Session(SessionHandle handle)
    {
        this.handle = handle;
        World = new(new WorldHandle());
        World.Handle.Borrow(handle, Native.lockcast_session_world(handle, out var world).Then(world));
    }

    /// <summary>Its world, whose last ticks may be predictions.</summary>
    public WorldView World { get; }

    /// <summary>The local player. For a relay's spectator it is the count of players, which is nobody.</summary>
    public ushort Player => Native.lockcast_session_player(handle, out var value).Then(value);

    /// <summary>The last tick that will not be simulated again.</summary>
    public uint ConfirmedTick => Native.lockcast_session_confirmed_tick(handle, out var value).Then(value);

    /// <summary>How many ticks a local order waits at present.</summary>
    public byte InputDelay => Native.lockcast_session_input_delay(handle, out var value).Then(value);

    /// <summary>How many ticks are known for certain and have yet to run, as while it catches up.</summary>
    public uint TicksBehind => Native.lockcast_session_ticks_behind(handle, out var value).Then(value);

    /// <summary>
    /// Gives the local player's order, and says the earliest tick that it can run on. Every peer runs it exactly once.
    /// </summary>
    public uint Send(in Order order)
    {
        using var pins = order.Pin(out var raw);
        return Native.lockcast_session_send(handle, &raw, out var value).Then(value);
    }

    /// <summary>
    /// Gives bytes of the game's own, which every peer's <see cref="Game.BeforeTick"/> gets on the same tick.
    /// </summary>
    public uint SendMessage(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* pointer = bytes)
        {
            return Native.lockcast_session_send_message(handle, pointer, (nuint)bytes.Length, out var value).Then(value);
        }
    }

    /// <summary>Sends up to 1,000 bytes that wait for no tick and change no result. It works in the lobby too.</summary>
    public void Chat(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* pointer = bytes)
        {
            Native.lockcast_session_chat(handle, pointer, (nuint)bytes.Length).Check();
        }
    }

    /// <summary>
    /// Sends and receives, corrects what was mispredicted, and runs the next tick if it may. Call it at the rules' tick
    /// rate, with the time since any fixed moment. The observer sees the world after every tick that runs, again or for
    /// the first time. A <see cref="LockcastException"/> ends the match.
    /// </summary>
    public Progress Advance(TimeSpan now, Action<WorldView>? observe = null)
    {
        var (time, outer) = (Native.Microseconds(now), observer.Observe);
        observer.Observe = observe;
        try
        {
            var entry = observe is null ? IntPtr.Zero : Observer.Entry;
            var status = Native.lockcast_session_advance(handle, time, entry, observer.User, out var progress);
            return status.AfterCallbacks().Then(progress);
        }
        finally
        {
            observer.Observe = outer;
        }
    }

    /// <summary>Sends and receives, without running a tick. Call it on the frames between advances.</summary>
    public void Poll(TimeSpan now) =>
        Native.lockcast_session_poll(handle, Native.Microseconds(now)).AfterCallbacks().Check();

    /// <summary>Takes what has happened since the last call. The next call reuses the arrays.</summary>
    public ReadOnlySpan<SessionEvent> TakeEvents()
    {
        while (events.Grew(
            Native.lockcast_session_take_events(handle, ref events.First, events.Capacity, out events.Count))) { }
        var copied = copies.Of(events.Span);
        GC.KeepAlive(handle);
        return copied;
    }

    /// <summary>Every player's presence and ping, in the order of their numbers. The next call reuses the array.</summary>
    public ReadOnlySpan<Seat> Seats()
    {
        while (seats.Grew(Native.lockcast_session_seats(handle, ref seats.First, seats.Capacity, out seats.Count))) { }
        return seats.Span;
    }

    /// <summary>Its rollbacks and stalls so far.</summary>
    public Statistics Statistics() => Native.lockcast_session_statistics(handle, out var value).Then(value);

    /// <summary>Stops the match for everyone, until any player resumes it. Go on advancing.</summary>
    public void Pause() => Native.lockcast_session_pause(handle).Check();

    /// <summary>Ends a pause, whoever began it.</summary>
    public void Resume() => Native.lockcast_session_resume(handle).Check();

    /// <summary>Votes to put a player out for good. It takes more than half of the others.</summary>
    public void Kick(ushort player) => Native.lockcast_session_kick(handle, player).Check();

    /// <summary>Tells the other peers that it is leaving, and disposes it.</summary>
    public void Leave()
    {
        handle.Ending = pointer => Native.lockcast_session_leave(pointer);
        Dispose();
        Status.Ok.AfterCallbacks();
    }

    /// <summary>Frees it. The other peers are not told, and wait for their timeout.</summary>
    public void Dispose()
    {
        World.Close();
        handle.Dispose();
    }

    private sealed class Observer : CallbackTarget
    {
        private static readonly ObserveCallback Callback = Run;
        public static readonly IntPtr Entry = Marshal.GetFunctionPointerForDelegate(Callback);

        private readonly WorldView world = new(new WorldHandle());

        public Action<WorldView>? Observe { get; set; }

        [MonoPInvokeCallback(typeof(ObserveCallback))]
        private static void Run(IntPtr user, IntPtr world)
        {
            try
            {
                var observer = Find<Observer>(user);
                using var loan = observer.world.Handle.Lend(world);
                observer.Observe?.Invoke(observer.world);
            }
            catch (Exception exception)
            {
                Native.Defer(exception);
            }
        }
    }
}
