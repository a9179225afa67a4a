using System;
using System.Text;

namespace Lockcast;

/// <summary>
/// One peer's copy of the simulation. Worlds with the same rules and seed that are given the same calls agree bit
/// for bit, on any platform and in any language.
/// </summary>
public sealed unsafe class World : WorldView, IDisposable
{
    private readonly bool isLent;

    /// <summary>An empty world at tick 0.</summary>
    public World(Rules rules, ulong seed, Game? game = null)
        : this(Make(rules, seed, game))
    {
    }

    internal World(WorldHandle handle, bool isLent = false) : base(handle) => this.isLent = isLent;

    /// <summary>The world that gave a snapshot. The bytes need not be trusted.</summary>
    public static World FromSnapshot(Rules rules, ReadOnlySpan<byte> bytes, Game? game = null)
    {
        var bridge = GameBridge.Of(game, out var table);
        fixed (byte* pointer = bytes)
        {
            var status = Native.lockcast_world_from_snapshot(rules.Handle, pointer, (nuint)bytes.Length, &table, out var made);
            return new(Adopt(status, made, bridge));
        }
    }

    /// <summary>The world that gave a snapshot which carries its rules.</summary>
    public static World Open(ReadOnlySpan<byte> bytes, Game? game = null)
    {
        var bridge = GameBridge.Of(game, out var table);
        fixed (byte* pointer = bytes)
        {
            var status = Native.lockcast_world_open(pointer, (nuint)bytes.Length, &table, out var made);
            return new(Adopt(status, made, bridge));
        }
    }

    /// <summary>
    /// Opens a snapshot under rules that have changed since, with a line for each thing that was repaired or dropped.
    /// </summary>
    public static World Migrate(Rules rules, ReadOnlySpan<byte> bytes, out string[] changes, Game? game = null)
    {
        var bridge = GameBridge.Of(game, out var table);
        fixed (byte* pointer = bytes)
        {
            var status = Native.lockcast_world_migrate(
                rules.Handle, pointer, (nuint)bytes.Length, &table, out var report, out var made);
            var lines = status == Status.Ok ? Native.TakeBytes(ref report) : [];
            changes = Encoding.UTF8.GetString(lines).Split('\n', StringSplitOptions.RemoveEmptyEntries);
            return new(Adopt(status, made, bridge));
        }
    }

    /// <summary>Adds an entity at once.</summary>
    public Entity Spawn(in Spawn spawn) => spawn.Into(Handle);

    /// <summary>
    /// Queues an order for the next tick, which says by an event whether it can be carried out. A stale entity gives a
    /// <c>refused</c> event there, as on every other peer.
    /// </summary>
    public void Submit(in Order order)
    {
        using var pins = order.Pin(out var raw);
        Native.lockcast_world_submit_order(Handle, &raw).Check();
    }

    /// <summary>Queues an action for the next tick.</summary>
    public void Submit(in Action action)
    {
        using var pins = action.Pin(out var raw);
        Native.lockcast_world_submit_action(Handle, &raw).Check();
    }

    /// <summary>Runs one tick. If a hook or a calc throws, so does this, but the tick has run.</summary>
    public void Step() => Native.lockcast_world_step(Handle).AfterCallbacks().Check();

    /// <summary>
    /// Marks this moment. From then on the world logs what it overwrites, until it is told to forget. The game's own
    /// state is no part of it.
    /// </summary>
    public Checkpoint Checkpoint() => Native.lockcast_world_checkpoint(Handle, out var value).Then(value);

    /// <summary>Goes back to a checkpoint. It can be restored again, but those taken after it are gone.</summary>
    public void Restore(Checkpoint checkpoint) => Native.lockcast_world_restore(Handle, checkpoint).Check();

    /// <summary>Drops the checkpoints older than this one, and the log that only they needed.</summary>
    public void ForgetBefore(Checkpoint checkpoint) => Native.lockcast_world_forget_before(Handle, checkpoint).Check();

    /// <summary>Drops every checkpoint, and stops logging.</summary>
    public void ForgetCheckpoints() => Native.lockcast_world_forget_checkpoints(Handle).Check();

    /// <summary>Becomes the world that gave a snapshot, or throws and stays as it is.</summary>
    public void Load(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* pointer = bytes)
        {
            Native.lockcast_world_load(Handle, pointer, (nuint)bytes.Length).Check();
        }
    }

    /// <summary>Hands a unit to a player, or to nobody.</summary>
    public void SetPlayer(Entity entity, ushort? player) =>
        Native.lockcast_world_set_player(Handle, entity, player.HasValue, player ?? 0).Check();

    /// <summary>Switches a unit's bot on or off.</summary>
    public void SetBot(Entity entity, bool driving) => Native.lockcast_world_set_bot(Handle, entity, driving).Check();

    /// <summary>Keeps a number of the game's own on an entity. It is saved and checksummed.</summary>
    public void SetUserData(Entity entity, ulong data) => Native.lockcast_world_set_user_data(Handle, entity, data).Check();

    /// <summary>Has an entity remember another under a name, or forget it.</summary>
    public void SetLink(Entity entity, Name name, Entity? to) =>
        Native.lockcast_world_set_link(Handle, entity, name, to ?? default).Check();

    /// <summary>Puts an entity at a point, whatever walls are in the way.</summary>
    public void SetPosition(Entity entity, Point position) =>
        Native.lockcast_world_set_position(Handle, entity, position).Check();

    /// <summary>Turns an entity, counter-clockwise from +x.</summary>
    public void SetFacing(Entity entity, Num degrees) => Native.lockcast_world_set_facing(Handle, entity, degrees).Check();

    /// <summary>Sets how much of an attribute is held back under a key, which casts cannot spend.</summary>
    public void Reserve(Entity entity, Name key, AttributeId attribute, Num amount) =>
        Native.lockcast_world_reserve(Handle, entity, key, attribute, amount).Check();

    /// <summary>Builds the mesh for bodies of this radius ahead of their first walk. It changes no result.</summary>
    public void PreparePaths(Num radius) => Native.lockcast_world_prepare_paths(Handle, radius).Check();

    /// <summary>Takes a position for each entity from the game's own physics.</summary>
    public void SetPositions(ReadOnlySpan<Entity> entities, ReadOnlySpan<Point> positions)
    {
        if (entities.Length != positions.Length)
        {
            throw new ArgumentException("There must be one position for each entity.", nameof(positions));
        }
        fixed (Entity* firstEntity = entities)
        fixed (Point* firstPosition = positions)
        {
            Native.lockcast_world_set_positions(Handle, firstEntity, firstPosition, (nuint)entities.Length).Check();
        }
    }

    /// <summary>Replaces all the walls. They block sight, walking and projectiles.</summary>
    public void SetWalls(ReadOnlySpan<Wall> walls)
    {
        fixed (Wall* pointer = walls)
        {
            Native.lockcast_world_set_walls(Handle, pointer, (nuint)walls.Length).Check();
        }
    }

    /// <summary>Frees it. It does nothing to the world that <see cref="Game.BeforeTick"/> is given.</summary>
    public void Dispose()
    {
        if (!isLent)
        {
            Close();
        }
    }

    internal static WorldHandle Adopt(Status status, WorldHandle made, GameBridge? bridge)
    {
        made.Callbacks = bridge;
        return status.AfterCallbacks().Then(made);
    }

    private static WorldHandle Make(Rules rules, ulong seed, Game? game)
    {
        var bridge = GameBridge.Of(game, out var table);
        return Adopt(Native.lockcast_world_new(rules.Handle, seed, &table, out var made), made, bridge);
    }
}
