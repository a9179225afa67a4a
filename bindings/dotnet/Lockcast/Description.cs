using System;
using System.Collections.Generic;

namespace Lockcast;

/// <summary>What to show of an ability for one caster, or of one instance of an effect. It needs no disposing.</summary>
public sealed class Description
{
    private readonly DescriptionHandle handle;

    internal unsafe Description(DescriptionHandle handle)
    {
        this.handle = handle;
        var raw = Native.lockcast_description_contents(handle, out var contents).Then(contents);
        (Name, Title, Text) = (Native.ToString(raw.name)!, Native.ToString(raw.title)!, Native.ToString(raw.text));
        (Meta, Level) = (Native.ToString(raw.meta)!, raw.level);
        var numbers = new Dictionary<string, Quantity>();
        foreach (ref readonly var number in new ReadOnlySpan<RawQuantity>(raw.numbers, (int)raw.numberCount))
        {
            numbers[Native.ToString(number.name)!] = new(number);
        }
        Numbers = numbers;
    }

    /// <summary>The definition's name in the rules.</summary>
    public string Name { get; }

    /// <summary><c>meta.name</c>, or else the definition's name.</summary>
    public string Title { get; }

    /// <summary><c>meta.text</c>, with its numbers filled in.</summary>
    public string? Text { get; }

    /// <summary>The whole <c>meta</c>, filled in likewise, as a JSON object.</summary>
    public string Meta { get; }

    /// <summary>The level that it is described at.</summary>
    public double Level { get; }

    /// <summary>By the names that its text uses, such as <c>damage</c>, <c>cooldown</c> and <c>cost.Mana</c>.</summary>
    public IReadOnlyDictionary<string, Quantity> Numbers { get; }

    /// <summary>Fills its numbers into any other text, such as a translation.</summary>
    public string Fill(string pattern)
    {
        var text = Scratch.Bytes;
        while (text.Grew(
            Native.lockcast_description_fill(handle, Native.Whole(pattern), ref text.First, text.Capacity, out text.Count))) { }
        return text.ToText()!;
    }
}

/// <summary>A number, or the range of one that is rolled.</summary>
public sealed class Quantity
{
    private readonly string text;

    internal unsafe Quantity(in RawQuantity raw) =>
        (Low, High, IsTime, text) = (raw.low, raw.high, raw.isTime, Native.ToString(raw.text)!);

    /// <summary>The least that it can be.</summary>
    public double Low { get; }

    /// <summary>The greatest, which differs only if it is rolled.</summary>
    public double High { get; }

    /// <summary>Whether it is a time, in seconds. An endless one is infinite.</summary>
    public bool IsTime { get; }

    /// <summary>As it is filled in, such as "20", "18 to 22" or "1.5s".</summary>
    public override string ToString() => text;
}

public readonly partial struct Level
{
    private Level(LevelKind kind, Num number) => (this.kind, this.number) = (kind, number);

    /// <summary>That at which the caster holds it, or 1 if it does not.</summary>
    public static Level Held => default;

    /// <summary>One more than it holds it at, or 1 if it does not.</summary>
    public static Level Next => new(LevelKind.Next, 0);

    /// <summary>This one.</summary>
    public static Level At(Num level) => new(LevelKind.At, level);
}

public partial class View
{
    /// <summary>A description of each instance on an entity, in the order of <see cref="Effects"/>.</summary>
    public IReadOnlyList<Description> DescribeEffects(Entity entity)
    {
        var all = new List<Description>();
        while (Native.lockcast_world_describe_effect(Handle, entity, (nuint)all.Count, out var made).Found())
        {
            all.Add(new(made));
        }
        return all;
    }
}

public partial class WorldView
{
    /// <summary>
    /// An ability's numbers and text as a caster would get them now, talents counted. The caster need not hold it. It
    /// changes nothing, and makes garbage, so ask when a tooltip opens.
    /// </summary>
    public Description Describe(Entity caster, AbilityId ability, Level level = default, Entity target = default) =>
        new(Native.lockcast_world_describe(Handle, caster, ability, level, target, out var made).AfterCallbacks().Then(made));
}

public sealed partial class Rules
{
    /// <summary>What is true of an ability for every caster.</summary>
    public AbilityFacts AbilityFacts(AbilityId ability) =>
        Native.lockcast_rules_ability_facts(Handle, ability, out var value).Then(value);

    /// <summary>What is true of every instance of an effect.</summary>
    public EffectFacts EffectFacts(EffectId effect) =>
        Native.lockcast_rules_effect_facts(Handle, effect, out var value).Then(value);

    /// <summary>Each part of an ability's <c>cost</c>.</summary>
    public CostFact[] AbilityCosts(AbilityId ability)
    {
        var all = new Scratch<CostFact>();
        while (all.Grew(Native.lockcast_rules_ability_costs(Handle, ability, ref all.First, all.Capacity, out all.Count))) { }
        return all.Span.ToArray();
    }

    /// <summary>The effects that an ability holds as passives.</summary>
    public EffectId[] AbilityPassive(AbilityId ability)
    {
        var all = new Scratch<EffectId>();
        while (all.Grew(Native.lockcast_rules_ability_passive(Handle, ability, ref all.First, all.Capacity, out all.Count))) { }
        return all.Span.ToArray();
    }

    /// <summary>The <c>tags</c> of an effect, ability, damage type or unit.</summary>
    public TagId[] TagsOf(Subject subject)
    {
        var all = new Scratch<TagId>();
        while (all.Grew(Native.lockcast_rules_tags_of(Handle, subject, ref all.First, all.Capacity, out all.Count))) { }
        return all.Span.ToArray();
    }

    /// <summary>The tags that an effect gives its carrier.</summary>
    public TagId[] EffectGrantsTags(EffectId effect)
    {
        var all = new Scratch<TagId>();
        while (all.Grew(
            Native.lockcast_rules_effect_grants_tags(Handle, effect, ref all.First, all.Capacity, out all.Count))) { }
        return all.Span.ToArray();
    }
}
