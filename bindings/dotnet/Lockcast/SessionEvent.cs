using System;
using System.Buffers;

namespace Lockcast;

/// <summary>Something that happened to a session. Its kind says which of its properties are set.</summary>
public readonly struct SessionEvent
{
    private readonly RawSessionEvent raw;

    private SessionEvent(in RawSessionEvent raw, ReadOnlyMemory<Event> events, ReadOnlyMemory<byte> bytes)
    {
        this.raw = raw;
        (Events, Bytes) = (events, bytes);
    }

    /// <summary>What happened.</summary>
    public SessionEventKind Kind => raw.kind;

    /// <summary>The tick that it is about.</summary>
    public uint Tick => raw.tick;

    /// <summary>The player that it is about.</summary>
    public ushort? Player => raw.hasPlayer ? raw.player : null;

    /// <summary>How many, for the kinds that count something.</summary>
    public uint Count => raw.count;

    /// <summary>Whether this side of a split is the smaller.</summary>
    public bool IsMinority => raw.isMinority;

    /// <summary>The world's checksum after a confirmed tick.</summary>
    public ulong Checksum => raw.checksum;

    /// <summary>A confirmed tick's events, of the kinds that the settings ask for.</summary>
    public ReadOnlyMemory<Event> Events { get; }

    /// <summary>What was said, or what else its kind gives here.</summary>
    public ReadOnlyMemory<byte> Bytes { get; }

    /// <summary>Moves events out of the library's memory, into arrays that are reused.</summary>
    internal sealed class Copies
    {
        private readonly ArrayBufferWriter<SessionEvent> all = new();
        private readonly ArrayBufferWriter<Event> events = new();
        private readonly ArrayBufferWriter<byte> bytes = new();

        public unsafe ReadOnlySpan<SessionEvent> Of(ReadOnlySpan<RawSessionEvent> taken)
        {
            all.Clear();
            events.Clear();
            bytes.Clear();
            foreach (ref readonly var raw in taken)
            {
                var happened = Append(events, new(raw.events, (int)raw.eventCount));
                all.GetSpan(1)[0] = new(raw, happened, Append(bytes, new(raw.bytes, (int)raw.byteCount)));
                all.Advance(1);
            }
            return all.WrittenSpan;
        }

        private static ReadOnlyMemory<T> Append<T>(ArrayBufferWriter<T> writer, ReadOnlySpan<T> items)
        {
            writer.Write(items);
            return writer.WrittenMemory[^items.Length..];
        }
    }
}
