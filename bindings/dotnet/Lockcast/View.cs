using System.Diagnostics.CodeAnalysis;

namespace Lockcast;

/// <summary>
/// A world that can only be read. A stale entity is an exception, and null means that there is no such thing. A
/// list is a span over an array that the next call of the same method reuses, so keep a view to one thread at a
/// time, and copy what you need for longer.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "Whatever owns or lends the world closes it.")]
public partial class View
{
    private Rules? rules;

    internal View(WorldHandle handle) => Handle = handle;

    internal WorldHandle Handle { get; }

    /// <summary>The rules that it runs on. They need no disposing.</summary>
    public Rules Rules => rules is { Handle.IsClosed: false }
        ? rules
        : rules = new(Native.lockcast_world_rules(Handle, out var made).Then(made));

    /// <summary>The tick that is running, or that ran last. A new world is at 0.</summary>
    public uint Tick => Native.lockcast_world_tick(Handle, out var value).Then(value);

    /// <summary>The seed of its chance.</summary>
    public ulong Seed => Native.lockcast_world_seed(Handle, out var value).Then(value);

    /// <summary>How many entities there are, living or dead.</summary>
    public int EntityCount => (int)Native.lockcast_world_entity_count(Handle, out var value).Then(value);

    /// <summary>Whether it is in the world. A stale entity is not.</summary>
    public bool Exists(Entity entity) => Native.lockcast_world_exists(Handle, entity, out var value).Then(value);

    /// <summary>Whether it is in the world and not dead. A stale entity is not.</summary>
    public bool IsAlive(Entity entity) => Native.lockcast_world_is_alive(Handle, entity, out var value).Then(value);

    /// <summary>An attribute after held modifiers.</summary>
    public Num Current(Entity entity, AttributeId attribute) =>
        Native.lockcast_world_current(Handle, entity, attribute, out var value).Then(value);

    /// <summary>An attribute before held modifiers.</summary>
    public Num Base(Entity entity, AttributeId attribute) =>
        Native.lockcast_world_base(Handle, entity, attribute, out var value).Then(value);

    /// <summary>An attribute's <c>min</c> on this entity now, if it has one.</summary>
    public Num? Minimum(Entity entity, AttributeId attribute) =>
        Native.lockcast_world_minimum(Handle, entity, attribute, out var value).OrNull(value);

    /// <summary>An attribute's <c>max</c> on this entity now, if it has one.</summary>
    public Num? Maximum(Entity entity, AttributeId attribute) =>
        Native.lockcast_world_maximum(Handle, entity, attribute, out var value).OrNull(value);

    /// <summary>How much of an attribute the game and casts hold back.</summary>
    public Num Reserved(Entity entity, AttributeId attribute) =>
        Native.lockcast_world_reserved(Handle, entity, attribute, out var value).Then(value);

    /// <summary>Whether it has the tag, or one under it.</summary>
    public bool HasTag(Entity entity, TagId tag) =>
        Native.lockcast_world_has_tag(Handle, entity, tag, out var value).Then(value);

    /// <summary>Its stacks of an effect, summed over instances.</summary>
    public uint Stacks(Entity entity, EffectId effect) =>
        Native.lockcast_world_stacks(Handle, entity, effect, out var value).Then(value);

    /// <summary>A var, summed over its instances of an effect, if any of them has it.</summary>
    public Num? Var(Entity entity, EffectId effect, Name name) =>
        Native.lockcast_world_var(Handle, entity, effect, name, out var value).OrNull(value);

    /// <summary>The charge of an ability that is coming back, or a shared key that is running.</summary>
    public Timer? Cooldown(Entity entity, CooldownId cooldown) =>
        Native.lockcast_world_cooldown(Handle, entity, cooldown, out var value).OrNull(value);

    /// <summary>Whether it is alive, with no cast, walk or waiting order.</summary>
    public bool IsIdle(Entity entity) => Native.lockcast_world_is_idle(Handle, entity, out var value).Then(value);

    /// <summary>Whether it is inside what it is attached to, and so is not to be drawn.</summary>
    public bool IsHidden(Entity entity) => Native.lockcast_world_is_hidden(Handle, entity, out var value).Then(value);

    /// <summary>Whether casts, selectors and projectiles can pick it now.</summary>
    public bool IsTargetable(Entity entity) =>
        Native.lockcast_world_is_targetable(Handle, entity, out var value).Then(value);

    /// <summary>Whether its time stands still.</summary>
    public bool IsPaused(Entity entity) => Native.lockcast_world_is_paused(Handle, entity, out var value).Then(value);

    /// <summary>Its team. Team 0 is neutral.</summary>
    public ushort Team(Entity entity) => Native.lockcast_world_team(Handle, entity, out var value).Then(value);

    /// <summary>The player that it belongs to.</summary>
    public ushort? Player(Entity entity) => Native.lockcast_world_player(Handle, entity, out var value).OrNull(value);

    /// <summary>The kind of unit that it was spawned as.</summary>
    public UnitId? Unit(Entity entity) => Native.lockcast_world_unit(Handle, entity, out var value).OrNull(value);

    /// <summary>Who summoned it.</summary>
    public Entity? Summoner(Entity entity) => Native.lockcast_world_summoner(Handle, entity, out var value).OrNull(value);

    /// <summary>Whom it is attached to.</summary>
    public Entity? AttachedTo(Entity entity) =>
        Native.lockcast_world_attached_to(Handle, entity, out var value).OrNull(value);

    /// <summary>Whom it remembers under this name.</summary>
    public Entity? Linked(Entity entity, Name name) =>
        Native.lockcast_world_linked(Handle, entity, name, out var value).OrNull(value);

    /// <summary>The number that the game keeps on it, which starts at 0.</summary>
    public ulong UserData(Entity entity) => Native.lockcast_world_user_data(Handle, entity, out var value).Then(value);

    /// <summary>Its running cast.</summary>
    public CastStatus? Cast(Entity entity) => Native.lockcast_world_cast(Handle, entity, out var value).OrNull(value);

    /// <summary>The ability of its order that is buffered, kept, or walking into range.</summary>
    public AbilityId? WaitingAbility(Entity entity) =>
        Native.lockcast_world_waiting_ability(Handle, entity, out var value).OrNull(value);

    /// <summary>Where it is.</summary>
    public Point? Position(Entity entity) => Native.lockcast_world_position(Handle, entity, out var value).OrNull(value);

    /// <summary>Which way it faces, in degrees counter-clockwise from +x.</summary>
    public Num Facing(Entity entity) => Native.lockcast_world_facing(Handle, entity, out var value).Then(value);

    /// <summary>The size of its body.</summary>
    public Num Radius(Entity entity) => Native.lockcast_world_radius(Handle, entity, out var value).Then(value);

    /// <summary>The wall that it is, if it is one.</summary>
    public Wall? Wall(Entity entity) => Native.lockcast_world_wall(Handle, entity, out var value).OrNull(value);

    /// <summary>Where it is being pushed to, or else where it is walking next.</summary>
    public Point? Destination(Entity entity) =>
        Native.lockcast_world_destination(Handle, entity, out var value).OrNull(value);

    /// <summary>The ticks since it was spawned, if the rules track that.</summary>
    public uint? Age(Entity entity) => Native.lockcast_world_age(Handle, entity, out var value).OrNull(value);

    /// <summary>Whether it moved in the latest motion phase, if the rules track that.</summary>
    public bool? IsMoving(Entity entity) => Native.lockcast_world_is_moving(Handle, entity, out var value).OrNull(value);

    /// <summary>How far it has moved, if the rules track that.</summary>
    public Num? Travelled(Entity entity) => Native.lockcast_world_travelled(Handle, entity, out var value).OrNull(value);

    /// <summary>The last ability that it released, at that cast's level, if the rules track that.</summary>
    public AbilityLevel? LastReleased(Entity entity) => Native.lockcast_world_last_released(Handle, entity, out var value).OrNull(value);

    /// <summary>The first wall between two points that blocks this.</summary>
    public RayHit? RayCast(Point from, Point to, Blocks what) =>
        Native.lockcast_world_ray_cast(Handle, from, to, what, out var value).OrNull(value);

    internal void Close()
    {
        rules?.Dispose();
        Handle.Dispose();
    }
}
