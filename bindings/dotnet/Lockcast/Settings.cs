using System;
using System.Text;

namespace Lockcast;

/// <summary>How a session is set up. Peers need not choose the same delay or window.</summary>
public sealed unsafe class Settings
{
    private readonly string? invite;
    private RawSettings raw;

    /// <summary>Plays on a mesh as one of up to 8 players, who count from 0.</summary>
    public Settings(ushort player, ushort players) => raw = Native.lockcast_settings_new(player, players);

    private Settings(string invite) : this(0, 0) => this.invite = invite ?? throw new ArgumentNullException(nameof(invite));

    /// <summary>How many ticks it may run on guesses: 8 by default, 64 at most, and 0 for lockstep.</summary>
    public byte PredictionWindow { get => raw.predictionWindow; set => raw.predictionWindow = value; }

    /// <summary>How many ticks a local order waits, to reach the others in time: 2 by default.</summary>
    public byte InputDelay { get => raw.inputDelay; set => raw.inputDelay = value; }

    /// <summary>If this is more than the input delay, the delay follows the ping between the two.</summary>
    public byte MaxInputDelay { get => raw.maxInputDelay; set => raw.maxInputDelay = value; }

    /// <summary>Whether one who is out of step with a relay's match loads a snapshot and plays on: true by default.</summary>
    public bool Resync { get => raw.resync; set => raw.resync = value; }

    /// <summary>Whether the smaller side of a split mesh fails, where by default it plays on.</summary>
    public bool EndMinority { get => raw.endMinority; set => raw.endMinority = value; }

    /// <summary>
    /// How long a peer or the relay may be out of reach: by default 5 seconds on a mesh, and 60 for a relay.
    /// </summary>
    public TimeSpan? Timeout { get; set; }

    /// <summary>Ends the match after this tick. By default it runs until the game says that it is over.</summary>
    public uint? LastTick { get; set; }

    /// <summary>The real time between advances, for a game that runs faster or slower than its rules say.</summary>
    public TimeSpan? TickTime { get; set; }

    /// <summary>The kinds of event to give with each confirmed tick, such as those of a kill feed.</summary>
    public ReadOnlyMemory<EventKind> ConfirmedEvents { get; set; }

    /// <summary>Plays or watches through a relay, as its invite says.</summary>
    public static Settings Relay(string invite) => new(invite);

    internal SessionHandle Start(WorldView world, TransportHandle transport)
    {
        fixed (byte* text = invite is null ? null : Encoding.UTF8.GetBytes(invite + '\0'))
        fixed (EventKind* kinds = ConfirmedEvents.Span)
        {
            var settings = raw with
            {
                invite = text,
                timeoutMs = checked((uint)(Native.Microseconds(Timeout ?? default) / 1000)),
                lastTick = LastTick ?? 0,
                tickTimeUs = checked((uint)Native.Microseconds(TickTime ?? default)),
                confirmedEvents = kinds,
                confirmedEventCount = (nuint)ConfirmedEvents.Length,
            };
            var status = Native.lockcast_session_new(world.Handle, transport, &settings, out var made);
            made.Callbacks = new[] { world.Handle.Callbacks, transport.Callbacks };
            return status.AfterCallbacks().Then(made);
        }
    }
}
