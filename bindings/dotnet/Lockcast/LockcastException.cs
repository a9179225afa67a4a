using System;
using System.Collections.Generic;

namespace Lockcast;

/// <summary>A call that the library refused.</summary>
public sealed class LockcastException : Exception
{
    private LockcastException(Status status, string? message, IReadOnlyList<Diagnostic> diagnostics) : base(message) =>
        (Status, Diagnostics) = (status, diagnostics);

    /// <summary>What kind of error it is.</summary>
    public Status Status { get; }

    /// <summary>With <see cref="Status.Load"/>, all that is wrong with the rules.</summary>
    public IReadOnlyList<Diagnostic> Diagnostics { get; }

    internal static unsafe LockcastException Last(Status status)
    {
        var message = Native.ToString(Native.lockcast_error_message());
        return status == Status.Load && Native.lockcast_error_diagnostics(out var list) == Status.Ok
            ? new(status, message, Diagnostic.Take(list))
            : new(status, message, []);
    }
}

/// <summary>One error or warning in some rules.</summary>
public sealed class Diagnostic
{
    private readonly string text;

    private unsafe Diagnostic(in RawDiagnostic raw)
    {
        (text, Code) = (Native.ToString(raw.text)!, Native.ToString(raw.code)!);
        (Message, Path) = (Native.ToString(raw.message)!, Native.ToString(raw.path)!);
        (Help, Suggestion, File) = (Native.ToString(raw.help), Native.ToString(raw.suggestion), Native.ToString(raw.file));
        (Line, Column, EndLine, EndColumn) = ((int)raw.line, (int)raw.column, (int)raw.endLine, (int)raw.endColumn);
        IsWarning = raw.isWarning;
    }

    /// <summary>Its stable code, such as <c>unknown_key</c>.</summary>
    public string Code { get; }

    /// <summary>Whether rules load in spite of it.</summary>
    public bool IsWarning { get; }

    /// <summary>What is wrong.</summary>
    public string Message { get; }

    /// <summary>How to put it right.</summary>
    public string? Help { get; }

    /// <summary>The nearest valid name or key.</summary>
    public string? Suggestion { get; }

    /// <summary>The definition and key, such as <c>effects.Burn.duration</c>. It is empty for a whole file.</summary>
    public string Path { get; }

    /// <summary>The file's path or the name that its text was given, if it has a place.</summary>
    public string? File { get; }

    /// <summary>The line on which it starts, from 1, or 0 if it has no place.</summary>
    public int Line { get; }

    /// <summary>The column at which it starts, in characters from 1.</summary>
    public int Column { get; }

    /// <summary>The line on which it ends.</summary>
    public int EndLine { get; }

    /// <summary>The column just past its end.</summary>
    public int EndColumn { get; }

    /// <summary>All of it on one line, as a compiler would print it.</summary>
    public override string ToString() => text;

    internal static List<Diagnostic> Take(DiagnosticsHandle list)
    {
        using var owned = list;
        var (items, copies) = (new Scratch<RawDiagnostic>(), new List<Diagnostic>());
        while (items.Grew(Native.lockcast_diagnostics_items(list, ref items.First, items.Capacity, out items.Count))) { }
        foreach (ref readonly var item in items.Span)
        {
            copies.Add(new(item));
        }
        return copies;
    }
}
