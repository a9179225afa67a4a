using System;
using System.Text;

namespace Lockcast;

/// <summary>An array that a call fills. It grows to fit and is then reused, so steady reads make no garbage.</summary>
internal sealed class Scratch<T> where T : struct
{
    /// <summary>What the last call counted.</summary>
    public nuint Count;

    private T[] items = new T[1];

    public ref T First => ref items[0];

    public nuint Capacity => (nuint)items.Length;

    public ReadOnlySpan<T> Span => items.AsSpan(0, (int)Count);

    /// <summary>Whether the last call had an answer.</summary>
    public bool Found { get; private set; }

    /// <summary>Whether the call has to be made again, now that there is room. It throws for an error.</summary>
    public bool Grew(Status status)
    {
        if (status != Status.ShortBuffer)
        {
            Found = status.Found();
            return false;
        }
        if (Count >= Capacity)
        {
            // Text needs one more for its NUL.
            items = new T[checked(((int)Count * 2) + 1)];
        }
        return true;
    }
}

internal static class Scratch
{
    [ThreadStatic]
    private static Scratch<byte>? bytes;

    /// <summary>For text or bytes that are copied out at once.</summary>
    public static Scratch<byte> Bytes => bytes ??= new();

    public static string? ToText(this Scratch<byte> text) => text.Found ? Encoding.UTF8.GetString(text.Span) : null;

    public static string[] ToLines(this Scratch<byte> text) => text.ToText()?.Split('\n') ?? [];
}
