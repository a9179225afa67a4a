using System;
using System.Linq;

namespace Lockcast;

public readonly partial struct Entity
{
    /// <summary>Its place in entity order. A later entity may take the index once this one is despawned.</summary>
    public uint Index => (uint)Bits;

    /// <inheritdoc/>
    public override string ToString() => IsNone ? "none" : $"#{Index}";
}

public readonly partial struct Name
{
    /// <summary>The name with this text. Letter case matters.</summary>
    public Name(string text) => this = Native.lockcast_name_new(Native.Whole(text), out var name).Then(name);

    /// <summary>The name with this text, which is hashed anew each time.</summary>
    public static implicit operator Name(string text) => new(text);
}

public readonly partial struct CooldownId
{
    /// <summary>An ability's own cooldown.</summary>
    public static implicit operator CooldownId(AbilityId ability) => new(ability.Bits);
}

public readonly partial struct Subject : IEquatable<Subject>
{
    private Subject(SubjectKind kind, ulong bits) => (this.kind, this.bits) = (kind, bits);

    /// <summary>The subject that is this id.</summary>
    public static implicit operator Subject(AttributeId id) => id.IsNone ? default : new(SubjectKind.Attribute, id.Bits);

    /// <summary>The subject that is this id.</summary>
    public static implicit operator Subject(TagId id) => id.IsNone ? default : new(SubjectKind.Tag, id.Bits);

    /// <summary>The subject that is this id.</summary>
    public static implicit operator Subject(EffectId id) => id.IsNone ? default : new(SubjectKind.Effect, id.Bits);

    /// <summary>The subject that is this id.</summary>
    public static implicit operator Subject(AbilityId id) => id.IsNone ? default : new(SubjectKind.Ability, id.Bits);

    /// <summary>The subject that is this id.</summary>
    public static implicit operator Subject(CooldownId id) => id.IsNone ? default : new(SubjectKind.Cooldown, id.Bits);

    /// <summary>The subject that is this id.</summary>
    public static implicit operator Subject(DamageId id) => id.IsNone ? default : new(SubjectKind.Damage, id.Bits);

    /// <summary>The subject that is this id.</summary>
    public static implicit operator Subject(ProjectileId id) => id.IsNone ? default : new(SubjectKind.Projectile, id.Bits);

    /// <summary>The subject that is this id.</summary>
    public static implicit operator Subject(UnitId id) => id.IsNone ? default : new(SubjectKind.Unit, id.Bits);

    /// <summary>The subject that is this name.</summary>
    public static implicit operator Subject(Name name) => name.IsNone ? default : new(SubjectKind.Name, name.Bits);

    /// <inheritdoc/>
    public bool Equals(Subject other) => Kind == other.Kind && Bits == other.Bits;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Subject other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => HashCode.Combine((int)Kind, Bits);

    /// <summary>Whether they are the same thing, as in <c>happened.Name == fireball</c>.</summary>
    public static bool operator ==(Subject left, Subject right) => left.Equals(right);

    /// <summary>Whether they are different things.</summary>
    public static bool operator !=(Subject left, Subject right) => !left.Equals(right);
}

public readonly partial struct Reasons
{
    /// <summary>Whether there is none.</summary>
    public bool IsEmpty => Bits == 0;

    /// <summary>Whether this is one of them.</summary>
    public bool Contains(Reason reason) => Native.lockcast_reasons_contains(this, reason);

    /// <inheritdoc/>
    public override string ToString() => string.Join(", ", Enum.GetValues(typeof(Reason)).Cast<Reason>().Where(Contains));
}

public readonly partial struct Verdict
{
    /// <summary>Whether it starts at once.</summary>
    public bool IsReady => Decision == Decision.Starts;
}

public readonly partial struct Wall
{
    /// <summary>The wall between two points.</summary>
    public Wall(Point from, Point to) => (this.from, this.to) = (from, to);
}

public readonly partial struct Param
{
    /// <summary>A param with this value.</summary>
    public Param(Name name, Num value) => (this.name, this.value) = (name, value);
}

public readonly partial struct AttributeValue
{
    internal AttributeValue(AttributeId attribute, Num value) => (this.attribute, this.value) = (attribute, value);
}

public readonly partial struct AbilityLevel
{
    internal AbilityLevel(AbilityId ability, Num level) => (this.ability, this.level) = (ability, level);
}

public readonly ref partial struct Situation
{
    /// <summary><c>param.name</c>, which is 0 unless something set it.</summary>
    public Num Param(Name name)
    {
        foreach (var param in Params)
        {
            if (param.Name == name)
            {
                return param.Value;
            }
        }
        return default;
    }
}
