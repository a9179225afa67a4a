using System;
using System.Buffers;

namespace Lockcast;

/// <summary>
/// An order to one unit, or to a group. It may be refused, which gives a <c>refused</c> event. Each method gives a
/// changed copy. Its arrays are read when it is submitted.
/// </summary>
public unsafe struct Order
{
    private RawOrder raw;
    private ReadOnlyMemory<Entity> targets, group;
    private ReadOnlyMemory<Point> waypoints;
    private ReadOnlyMemory<Param> parameters;
    private ReadOnlyMemory<byte> bytes;

    /// <summary>Casts an ability.</summary>
    public static Order Activate(Entity unit, AbilityId ability) =>
        new() { raw = { kind = OrderKind.Activate, unit = unit, ability = ability } };

    /// <summary>Lets go of a held cast. It may be aimed anew.</summary>
    public static Order Release(Entity unit) => new() { raw = { kind = OrderKind.Release, unit = unit } };

    /// <summary>Interrupts the unit's cast, and drops its waiting order.</summary>
    public static Order Cancel(Entity unit) => new() { raw = { kind = OrderKind.Cancel, unit = unit } };

    /// <summary>Walks to a point, round the walls.</summary>
    public static Order MoveTo(Entity unit, Point point) =>
        new() { raw = { kind = OrderKind.MoveTo, unit = unit, point = point } };

    /// <summary>Walks to each waypoint in turn.</summary>
    public static Order MoveAlong(Entity unit, ReadOnlyMemory<Point> waypoints) =>
        new() { raw = { kind = OrderKind.MoveAlong, unit = unit }, waypoints = waypoints };

    /// <summary>Walks this way until told otherwise. A length under 1 slows it, and (0, 0) ends it.</summary>
    public static Order Steer(Entity unit, Point way) =>
        new() { raw = { kind = OrderKind.Steer, unit = unit, point = way } };

    /// <summary>Follows another, staying within reach.</summary>
    public static Order Chase(Entity unit, Entity quarry, Num reach) =>
        new() { raw = { kind = OrderKind.Chase, unit = unit, target = quarry, reach = reach } };

    /// <summary>Ends the unit's walk, and drops its waiting order.</summary>
    public static Order Stop(Entity unit) => new() { raw = { kind = OrderKind.Stop, unit = unit } };

    /// <summary>The order that gave these bytes. They need not be trusted, and are checked when it is used.</summary>
    public static Order FromBytes(ReadOnlyMemory<byte> bytes) =>
        new() { raw = { kind = OrderKind.FromBytes }, bytes = bytes };

    /// <summary>Aims at one entity.</summary>
    public readonly Order At(Entity target)
    {
        var copy = this;
        copy.raw.target = target;
        copy.targets = default;
        return copy;
    }

    /// <summary>Aims at several entities.</summary>
    public readonly Order AtEach(ReadOnlyMemory<Entity> targets)
    {
        var copy = this;
        copy.raw.target = default;
        copy.targets = targets;
        return copy;
    }

    /// <summary>Aims a cast at a point.</summary>
    public readonly Order AtPoint(Point point)
    {
        var copy = this;
        if (raw.kind is not (OrderKind.MoveTo or OrderKind.Steer))
        {
            (copy.raw.hasPoint, copy.raw.point) = (true, point);
        }
        return copy;
    }

    /// <summary>Repeats the activation whenever it is ready, until another order or its target is lost.</summary>
    public readonly Order Keep()
    {
        var copy = this;
        copy.raw.keep = true;
        return copy;
    }

    /// <summary>Makes a move stand and use an ability on each enemy that comes in range.</summary>
    public readonly Order Engage(AbilityId ability)
    {
        var copy = this;
        copy.raw.engage = ability;
        return copy;
    }

    /// <summary>Makes a move that engages approach the enemies within this distance.</summary>
    public readonly Order WithSight(Num distance)
    {
        var copy = this;
        copy.raw.hasSight = true;
        copy.raw.sight = distance;
        return copy;
    }

    /// <summary>Makes a move repeat its waypoints for ever.</summary>
    public readonly Order Looped()
    {
        var copy = this;
        copy.raw.looped = true;
        return copy;
    }

    /// <summary>Makes it wait until the unit's earlier orders are done.</summary>
    public readonly Order Queue()
    {
        var copy = this;
        copy.raw.queue = true;
        return copy;
    }

    /// <summary>Gives it to these units too. It is still one order, and a move keeps their formation.</summary>
    public readonly Order Group(ReadOnlyMemory<Entity> units)
    {
        var copy = this;
        copy.group = units;
        return copy;
    }

    /// <summary>Adds a <c>param</c>, in a new array. Only the host can give one.</summary>
    public readonly Order WithParam(Name name, Num value) => WithParams((Param[])[.. parameters.Span, new(name, value)]);

    /// <summary>Sets all of its params, with no garbage.</summary>
    public readonly Order WithParams(ReadOnlyMemory<Param> parameters)
    {
        var copy = this;
        copy.parameters = parameters;
        return copy;
    }

    /// <summary>Sets a number that every event which descends from it echoes.</summary>
    public readonly Order WithRequest(uint request)
    {
        var copy = this;
        copy.raw.hasRequest = true;
        copy.raw.request = request;
        return copy;
    }

    /// <summary>Makes it a player's order, which only that player's units obey. A session does this by itself.</summary>
    public readonly Order SentBy(ushort player)
    {
        var copy = this;
        copy.raw.hasSentBy = true;
        copy.raw.sentBy = player;
        return copy;
    }

    /// <summary>The bytes that a player sends to other peers, for a game with netcode of its own.</summary>
    public readonly byte[] ToBytes(Rules rules)
    {
        using var pins = Pin(out var pinned);
        var written = Scratch.Bytes;
        while (written.Grew(
            Native.lockcast_order_to_bytes(&pinned, rules.Handle, ref written.First, written.Capacity, out written.Count))) { }
        return written.Span.ToArray();
    }

    internal readonly Pins Pin(out RawOrder pinned)
    {
        var pins = new Pins(targets.Pin(), group.Pin(), waypoints.Pin(), parameters.Pin(), bytes.Pin());
        pinned = raw;
        pinned.targets = (Entity*)pins.Targets.Pointer;
        pinned.group = (Entity*)pins.Group.Pointer;
        pinned.waypoints = (Point*)pins.Waypoints.Pointer;
        pinned.@params = (Param*)pins.Params.Pointer;
        pinned.bytes = (byte*)pins.Bytes.Pointer;
        (pinned.targetCount, pinned.groupCount) = ((nuint)targets.Length, (nuint)group.Length);
        (pinned.waypointCount, pinned.paramCount) = ((nuint)waypoints.Length, (nuint)parameters.Length);
        pinned.byteCount = (nuint)bytes.Length;
        return pins;
    }

    internal struct Pins(
        MemoryHandle targets, MemoryHandle group, MemoryHandle waypoints, MemoryHandle parameters, MemoryHandle bytes)
        : IDisposable
    {
        public MemoryHandle Targets = targets, Group = group, Waypoints = waypoints, Params = parameters, Bytes = bytes;

        public void Dispose()
        {
            Targets.Dispose();
            Group.Dispose();
            Waypoints.Dispose();
            Params.Dispose();
            Bytes.Dispose();
        }
    }
}
