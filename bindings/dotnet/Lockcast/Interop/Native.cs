using System;
using System.Diagnostics;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Lockcast;

internal static unsafe partial class Native
{
#if LOCKCAST_STATIC
    private const string Library = "__Internal";
#else
    private const string Library = "lockcast_c";
#endif

    private static bool isVersionChecked;

    [ThreadStatic]
    private static ExceptionDispatchInfo? thrownByCallback;

    /// <summary>Structs of another version's layout would corrupt memory, as after half an upgrade.</summary>
    public static void CheckVersion()
    {
        if (!isVersionChecked && ToString(lockcast_version()) is var found and not Version)
        {
            throw new InvalidOperationException($"Lockcast.dll is version {Version}, and its native library is {found}");
        }
        isVersionChecked = true;
    }

    [DebuggerHidden]
    public static void Check(this Status status) => status.Found();

    /// <summary>Whether there is an answer. It throws for an error.</summary>
    [DebuggerHidden]
    public static bool Found(this Status status) => status switch
    {
        Status.Ok => true,
        Status.Absent => false,
        _ => throw LockcastException.Last(status),
    };

    /// <summary>The answer that a call wrote. It throws for an error.</summary>
    public static T Then<T>(this Status status, in T value)
    {
        status.Check();
        return value;
    }

    public static T? OrNull<T>(this Status status, in T value) where T : struct => status.Found() ? value : null;

    /// <summary>An exception must not unwind through native frames, so it waits here for the call to return.</summary>
    public static void Defer(Exception exception) => thrownByCallback ??= ExceptionDispatchInfo.Capture(exception);

    /// <summary>For a call that can run callbacks: it throws the first exception that they did.</summary>
    public static Status AfterCallbacks(this Status status)
    {
        var thrown = thrownByCallback;
        thrownByCallback = null;
        thrown?.Throw();
        return status;
    }

    public static string? ToString(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

    /// <summary>C would read only as far as a NUL, and rules that are cut short may still load.</summary>
    public static string Whole(string text) => text?.Contains('\0') == true
        ? throw new ArgumentException("The text has a NUL in it. Was UTF-16 read as UTF-8?", nameof(text))
        : text!;

    public static byte[] TakeBytes(ref RawBuffer buffer)
    {
        try
        {
            return new ReadOnlySpan<byte>(buffer.bytes, checked((int)buffer.length)).ToArray();
        }
        finally
        {
            lockcast_buffer_free(ref buffer);
        }
    }

    public static byte[] ThenBytes(this Status status, ref RawBuffer buffer)
    {
        status.Check();
        return TakeBytes(ref buffer);
    }

    public static ulong Microseconds(TimeSpan time) => time >= TimeSpan.Zero
        ? (ulong)time.Ticks / 10
        : throw new ArgumentOutOfRangeException(nameof(time), time, "A time cannot be negative.");
}

/// <summary>C's one-byte <c>bool</c>. A struct with C#'s own would not be blittable.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly struct Flag
{
    private readonly byte value;

    private Flag(bool value) => this.value = value ? (byte)1 : (byte)0;

    public static implicit operator bool(Flag flag) => flag.value != 0;

    public static implicit operator Flag(bool value) => new(value);
}
