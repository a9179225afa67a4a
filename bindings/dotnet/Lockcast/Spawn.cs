namespace Lockcast;

/// <summary>
/// A new entity. <c>new Spawn()</c> is a neutral one with no position, whose attributes are at their defaults. Each
/// method gives a changed copy.
/// </summary>
public unsafe struct Spawn
{
    private RawSpawn raw;
    private AttributeValue[]? attributes;
    private TagId[]? tags;
    private AbilityLevel[]? abilities;
    private EffectId[]? effects;

    /// <summary>An entity of a kind that the rules define.</summary>
    public static Spawn Unit(UnitId unit) => new() { raw = { unit = unit } };

    /// <summary>Puts it on a team.</summary>
    public readonly Spawn Team(ushort team)
    {
        var copy = this;
        copy.raw.team = team;
        return copy;
    }

    /// <summary>Gives it to a player.</summary>
    public readonly Spawn Player(ushort player)
    {
        var copy = this;
        copy.raw.hasPlayer = true;
        copy.raw.player = player;
        return copy;
    }

    /// <summary>Gives it a position.</summary>
    public readonly Spawn At(Point position)
    {
        var copy = this;
        copy.raw.hasPosition = true;
        copy.raw.position = position;
        return copy;
    }

    /// <summary>Turns it, counter-clockwise from +x.</summary>
    public readonly Spawn Facing(Num degrees)
    {
        var copy = this;
        copy.raw.facing = degrees;
        return copy;
    }

    /// <summary>Starts an attribute's base at a value, in place of its default.</summary>
    public readonly Spawn Attribute(AttributeId attribute, Num value)
    {
        var copy = this;
        copy.attributes = [.. attributes ?? [], new(attribute, value)];
        return copy;
    }

    /// <summary>Adds a loose tag.</summary>
    public readonly Spawn Tag(TagId tag)
    {
        var copy = this;
        copy.tags = [.. tags ?? [], tag];
        return copy;
    }

    /// <summary>Grants an ability at level 1.</summary>
    public readonly Spawn Ability(AbilityId ability) => AbilityAt(ability, 1);

    /// <summary>Grants an ability at a level.</summary>
    public readonly Spawn AbilityAt(AbilityId ability, Num level)
    {
        var copy = this;
        copy.abilities = [.. abilities ?? [], new(ability, level)];
        return copy;
    }

    /// <summary>Adds a starting effect, which stays through death.</summary>
    public readonly Spawn Effect(EffectId effect)
    {
        var copy = this;
        copy.effects = [.. effects ?? [], effect];
        return copy;
    }

    /// <summary>
    /// Keeps a number of the game's own on it. It is saved and checksummed, so it must be the same on every peer.
    /// </summary>
    public readonly Spawn UserData(ulong data)
    {
        var copy = this;
        copy.raw.userData = data;
        return copy;
    }

    /// <summary>Whether the unit's <c>bot</c>, if it has one, gives it orders. By default it does.</summary>
    public readonly Spawn Bot(bool driving)
    {
        var copy = this;
        copy.raw.botOff = !driving;
        return copy;
    }

    internal readonly Entity Into(WorldHandle world)
    {
        fixed (AttributeValue* firstAttribute = attributes)
        fixed (TagId* firstTag = tags)
        fixed (AbilityLevel* firstAbility = abilities)
        fixed (EffectId* firstEffect = effects)
        {
            var pinned = raw with
            {
                attributes = firstAttribute,
                attributeCount = (nuint)(attributes?.Length ?? 0),
                tags = firstTag,
                tagCount = (nuint)(tags?.Length ?? 0),
                abilities = firstAbility,
                abilityCount = (nuint)(abilities?.Length ?? 0),
                effects = firstEffect,
                effectCount = (nuint)(effects?.Length ?? 0),
            };
            return Native.lockcast_world_spawn(world, &pinned, out var entity).AfterCallbacks().Then(entity);
        }
    }
}
