using System;
using System.Collections.Generic;
using System.Linq;

namespace Lockcast;

/// <summary>
/// A game's rules, checked and compiled. They never change, so any threads may share them. A world keeps its own
/// share, so they may be disposed before it.
/// </summary>
public sealed unsafe partial class Rules : IDisposable
{
    private readonly Dictionary<Subject, string?> names = [];
    private readonly Dictionary<long, string?> messages = [];

    internal Rules(RulesHandle handle) => Handle = handle;

    internal RulesHandle Handle { get; }

    /// <summary>A hash of the rules' names and meaning. Peers must agree on it.</summary>
    public ulong Fingerprint => Native.lockcast_rules_fingerprint(Handle, out var value).Then(value);

    /// <summary>Ticks in a second.</summary>
    public uint TickRate => Native.lockcast_rules_tick_rate(Handle, out var value).Then(value);

    /// <summary>How long a tick lasts. It is for pacing the game's loop.</summary>
    public TimeSpan TickDuration => new(TimeSpan.TicksPerSecond / TickRate);

    /// <summary>The attribute that is <c>game.life</c>.</summary>
    public AttributeId? Life => Native.lockcast_rules_life(Handle, out var value).OrNull(value);

    /// <summary>The attribute that is <c>game.speed</c>.</summary>
    public AttributeId? Speed => Native.lockcast_rules_speed(Handle, out var value).OrNull(value);

    /// <summary>Loads a TOML or JSON file, or merges all those in a folder tree.</summary>
    public static Rules Load(string path) => new(Native.lockcast_rules_load(Native.Whole(path), out var made).Then(made));

    /// <summary>Compiles rules from TOML text.</summary>
    public static Rules FromToml(string text) =>
        new(Native.lockcast_rules_from_toml(Native.Whole(text), out var made).Then(made));

    /// <summary>Compiles rules from JSON text.</summary>
    public static Rules FromJson(string text) =>
        new(Native.lockcast_rules_from_json(Native.Whole(text), out var made).Then(made));

    /// <summary>Reads what <see cref="ToBytes"/> wrote.</summary>
    public static Rules FromBytes(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* pointer = bytes)
        {
            return new(Native.lockcast_rules_from_bytes(pointer, (nuint)bytes.Length, out var made).Then(made));
        }
    }

    /// <summary>Starts rules that are merged from several sources, as those in a bundle of assets are.</summary>
    public static RulesBuilder Builder() => new();

    /// <summary>The rules as one blob, to ship in place of their files.</summary>
    public byte[] ToBytes() => Native.lockcast_rules_to_bytes(Handle, out var bytes).ThenBytes(ref bytes);

    /// <summary>What is valid but probably a mistake, in order of file and line.</summary>
    public IReadOnlyList<Diagnostic> Warnings() =>
        Diagnostic.Take(Native.lockcast_rules_warnings(Handle, out var list).Then(list));

    /// <summary>The calcs that formulas call and the game must supply.</summary>
    public string[] Calcs()
    {
        var text = Scratch.Bytes;
        while (text.Grew(Native.lockcast_rules_calcs(Handle, ref text.First, text.Capacity, out text.Count))) { }
        return text.ToLines();
    }

    /// <summary>The attribute with this name.</summary>
    public AttributeId Attribute(string name) =>
        Native.lockcast_rules_attribute(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>Every attribute, in order of id.</summary>
    public AttributeId[] Attributes() => All(SubjectKind.Attribute, AttributeId.FromBits);

    /// <summary>The tag or parent of tags with this name.</summary>
    public TagId Tag(string name) => Native.lockcast_rules_tag(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>Every tag or parent of tags, in order of id.</summary>
    public TagId[] Tags() => All(SubjectKind.Tag, TagId.FromBits);

    /// <summary>The effect with this name.</summary>
    public EffectId Effect(string name) =>
        Native.lockcast_rules_effect(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>Every effect, in order of id.</summary>
    public EffectId[] Effects() => All(SubjectKind.Effect, EffectId.FromBits);

    /// <summary>The ability with this name.</summary>
    public AbilityId Ability(string name) =>
        Native.lockcast_rules_ability(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>Every ability, in order of id.</summary>
    public AbilityId[] Abilities() => All(SubjectKind.Ability, AbilityId.FromBits);

    /// <summary>The ability's cooldown or shared key with this name.</summary>
    public CooldownId Cooldown(string name) =>
        Native.lockcast_rules_cooldown(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>Every ability's cooldown or shared key, in order of id.</summary>
    public CooldownId[] Cooldowns() => All(SubjectKind.Cooldown, CooldownId.FromBits);

    /// <summary>The damage type with this name.</summary>
    public DamageId DamageType(string name) =>
        Native.lockcast_rules_damage_type(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>Every damage type, in order of id.</summary>
    public DamageId[] DamageTypes() => All(SubjectKind.Damage, DamageId.FromBits);

    /// <summary>The projectile with this name.</summary>
    public ProjectileId Projectile(string name) =>
        Native.lockcast_rules_projectile(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>Every projectile, in order of id.</summary>
    public ProjectileId[] Projectiles() => All(SubjectKind.Projectile, ProjectileId.FromBits);

    /// <summary>The unit with this name.</summary>
    public UnitId Unit(string name) => Native.lockcast_rules_unit(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>Every unit, in order of id.</summary>
    public UnitId[] Units() => All(SubjectKind.Unit, UnitId.FromBits);

    /// <summary>The text of an id, or of a name that these rules mention. Each is made once, and kept.</summary>
    public string? Name(Subject subject)
    {
        lock (names)
        {
            if (!names.TryGetValue(subject, out var name))
            {
                var text = Scratch.Bytes;
                while (text.Grew(Native.lockcast_rules_name(Handle, subject, ref text.First, text.Capacity, out text.Count))) { }
                names[subject] = name = text.ToText();
            }
            return name;
        }
    }

    /// <summary>A line for the player about why an order does not start, such as "Not enough Mana".</summary>
    public string? Message(in Verdict verdict) => Message(verdict.Reasons, verdict.Lacking);

    /// <summary>A line for the player about an event's first reason.</summary>
    public string? Message(in Event happened) => Message(happened.Reasons, happened.Lacking);

    /// <summary>The whole <c>meta</c> of a definition or a cue, as a JSON object.</summary>
    public string? Meta(Subject subject)
    {
        var text = Scratch.Bytes;
        while (text.Grew(Native.lockcast_rules_meta(Handle, subject, ref text.First, text.Capacity, out text.Count))) { }
        return text.ToText();
    }

    /// <summary>One key of a <c>meta</c>, such as "icon", if it is a string.</summary>
    public string? MetaText(Subject subject, string key)
    {
        var text = Scratch.Bytes;
        while (text.Grew(
            Native.lockcast_rules_meta_text(Handle, subject, key, ref text.First, text.Capacity, out text.Count))) { }
        return text.ToText();
    }

    /// <summary>One key of a <c>meta</c>, if it is a number.</summary>
    public Num? MetaNum(Subject subject, string key) =>
        Native.lockcast_rules_meta_num(Handle, subject, key, out var value).OrNull(value);

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();

    private string? Message(Reasons reasons, AttributeId lacking)
    {
        var key = ((long)lacking.Bits << 32) | reasons.Bits;
        lock (messages)
        {
            if (!messages.TryGetValue(key, out var message))
            {
                var text = Scratch.Bytes;
                while (text.Grew(
                    Native.lockcast_rules_message(Handle, reasons, lacking, ref text.First, text.Capacity, out text.Count))) { }
                messages[key] = message = text.ToText();
            }
            return message;
        }
    }

    private T[] All<T>(SubjectKind kind, Func<ushort, T> fromBits)
    {
        Native.lockcast_rules_count(Handle, kind, out var count).Check();
        return Enumerable.Range(1, (int)count).Select(bits => fromBits((ushort)bits)).ToArray();
    }
}
