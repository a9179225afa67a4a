using System;

namespace Lockcast;

/// <summary>
/// A world between ticks that can only be read, such as a session's. It can also be asked about the next tick.
/// </summary>
public unsafe partial class WorldView : View
{
    private readonly Scratch<AbilityStatus> slots = new();
    private readonly Scratch<AttributeValue> slotCosts = new();
    private readonly Scratch<byte> botOrder = new();

    internal WorldView(WorldHandle handle) : base(handle)
    {
    }

    /// <summary>A hash of all that the future depends on, queued commands included. It costs next to nothing.</summary>
    public ulong Checksum() => Native.lockcast_world_checksum(Handle, out var value).Then(value);

    /// <summary>The whole state, as bytes that load on any platform, from any language and in every later version.</summary>
    public byte[] Snapshot() => Native.lockcast_world_snapshot(Handle, out var bytes).ThenBytes(ref bytes);

    /// <summary>A snapshot that carries the rules too, for <see cref="World.Open"/>.</summary>
    public byte[] SnapshotWithRules() =>
        Native.lockcast_world_snapshot_with_rules(Handle, out var bytes).ThenBytes(ref bytes);

    /// <summary>A copy that is yours to change and to dispose, with the same game.</summary>
    public World Clone()
    {
        Native.lockcast_world_clone(Handle, out var made).Check();
        made.Callbacks = Handle.Callbacks;
        return new(made);
    }

    /// <summary>A line for each row in which this world differs from another.</summary>
    public string[] Diff(WorldView other)
    {
        var text = Scratch.Bytes;
        while (text.Grew(Native.lockcast_world_diff(Handle, other.Handle, ref text.First, text.Capacity, out text.Count))) { }
        return text.ToLines();
    }

    /// <summary>What the next tick would make of an order, were it the last one taken.</summary>
    public Verdict Preview(in Order order)
    {
        using var pins = order.Pin(out var raw);
        return Native.lockcast_world_preview(Handle, &raw, out var value).AfterCallbacks().Then(value);
    }

    /// <summary>What an action bar draws for each ability that a unit holds, by name.</summary>
    public ReadOnlySpan<AbilityStatus> ActionBar(Entity unit) => ActionBar(unit, out _);

    /// <summary>
    /// The same, with the costs of every slot, which each finds by its <c>FirstCost</c> and <c>CostCount</c>.
    /// </summary>
    public ReadOnlySpan<AbilityStatus> ActionBar(Entity unit, out ReadOnlySpan<AttributeValue> costs)
    {
        Status status;
        do
        {
            status = Native.lockcast_world_action_bar(
                Handle, unit, ref slots.First, slots.Capacity, out slots.Count,
                ref slotCosts.First, slotCosts.Capacity, out slotCosts.Count).AfterCallbacks();
        }
        while (slots.Grew(status) | slotCosts.Grew(status));
        costs = slotCosts.Span;
        return slots.Span;
    }

    /// <summary>Whether a target passes <c>game.visible_when</c> for a looker.</summary>
    public bool IsVisible(Entity looker, Entity target) =>
        Native.lockcast_world_is_visible(Handle, looker, target, out var value).AfterCallbacks().Then(value);

    /// <summary>
    /// The order that a unit's <c>bot</c> would give now, whether or not it is driving. Each has a new array.
    /// </summary>
    public Order? BotOrder(Entity unit)
    {
        while (botOrder.Grew(Native.lockcast_world_bot_order(
            Handle, unit, ref botOrder.First, botOrder.Capacity, out botOrder.Count).AfterCallbacks())) { }
        return botOrder.Found ? Order.FromBytes(botOrder.Span.ToArray()) : null;
    }
}
