using System;
using System.Collections.Generic;

namespace Lockcast;

public partial class View
{
    private readonly Scratch<Event> events = new();
    private readonly Scratch<Entity> entities = new();
    private readonly Scratch<EntityStatus> statuses = new();
    private readonly Scratch<Point> positions = new();
    private readonly Scratch<TagId> tags = new();
    private readonly Scratch<ActiveEffect> effects = new();
    private readonly Scratch<AbilityLevel> abilities = new();
    private readonly Scratch<ProjectileStatus> projectiles = new();
    private readonly Scratch<ActiveCue> activeCues = new();
    private readonly Scratch<Wall> walls = new();
    private readonly Scratch<Entity> within = new();
    private readonly Scratch<Point> points = new();
    private readonly Scratch<HeldModifier> modifiers = new();
    private readonly Dictionary<AttributeId, Scratch<Num>> currents = [], bases = [];

    /// <summary>What happened on the last tick and in spawns since, in order.</summary>
    public ReadOnlySpan<Event> Events()
    {
        while (events.Grew(Native.lockcast_world_events(Handle, ref events.First, events.Capacity, out events.Count))) { }
        return events.Span;
    }

    /// <summary>Every entity, living or dead, in entity order.</summary>
    public ReadOnlySpan<Entity> Entities()
    {
        while (entities.Grew(
            Native.lockcast_world_entities(Handle, ref entities.First, entities.Capacity, out entities.Count))) { }
        return entities.Span;
    }

    /// <summary>The position, team and so on of every entity, in entity order.</summary>
    public ReadOnlySpan<EntityStatus> Statuses()
    {
        while (statuses.Grew(
            Native.lockcast_world_statuses(Handle, ref statuses.First, statuses.Capacity, out statuses.Count))) { }
        return statuses.Span;
    }

    /// <summary>Every entity's position, in entity order. One that has none gets (0, 0).</summary>
    public ReadOnlySpan<Point> Positions()
    {
        while (positions.Grew(
            Native.lockcast_world_positions(Handle, ref positions.First, positions.Capacity, out positions.Count))) { }
        return positions.Span;
    }

    /// <summary>An entity's tags, loose or granted, by name.</summary>
    public ReadOnlySpan<TagId> Tags(Entity entity)
    {
        while (tags.Grew(Native.lockcast_world_tags(Handle, entity, ref tags.First, tags.Capacity, out tags.Count))) { }
        return tags.Span;
    }

    /// <summary>An entity's instances of effects, oldest first.</summary>
    public ReadOnlySpan<ActiveEffect> Effects(Entity entity)
    {
        while (effects.Grew(
            Native.lockcast_world_effects(Handle, entity, ref effects.First, effects.Capacity, out effects.Count))) { }
        return effects.Span;
    }

    /// <summary>The abilities that an entity holds, by name.</summary>
    public ReadOnlySpan<AbilityLevel> Abilities(Entity entity)
    {
        while (abilities.Grew(
            Native.lockcast_world_abilities(Handle, entity, ref abilities.First, abilities.Capacity, out abilities.Count))) { }
        return abilities.Span;
    }

    /// <summary>The projectiles in flight, oldest first.</summary>
    public ReadOnlySpan<ProjectileStatus> Projectiles()
    {
        while (projectiles.Grew(
            Native.lockcast_world_projectiles(Handle, ref projectiles.First, projectiles.Capacity, out projectiles.Count))) { }
        return projectiles.Span;
    }

    /// <summary>The <c>active</c> cues that should be showing.</summary>
    public ReadOnlySpan<ActiveCue> ActiveCues()
    {
        while (activeCues.Grew(
            Native.lockcast_world_active_cues(Handle, ref activeCues.First, activeCues.Capacity, out activeCues.Count))) { }
        return activeCues.Span;
    }

    /// <summary>The walls.</summary>
    public ReadOnlySpan<Wall> Walls()
    {
        while (walls.Grew(Native.lockcast_world_walls(Handle, ref walls.First, walls.Capacity, out walls.Count))) { }
        return walls.Span;
    }

    /// <summary>The living whom a selector with this centre and radius would find, nearest first.</summary>
    public ReadOnlySpan<Entity> Within(Point centre, Num radius)
    {
        while (within.Grew(
            Native.lockcast_world_within(Handle, centre, radius, ref within.First, within.Capacity, out within.Count))) { }
        return within.Span;
    }

    /// <summary>Every entity's attribute after held modifiers, in entity order. Each attribute has its own array.</summary>
    public ReadOnlySpan<Num> Currents(AttributeId attribute)
    {
        var values = ScratchFor(currents, attribute);
        while (values.Grew(
            Native.lockcast_world_currents(Handle, attribute, ref values.First, values.Capacity, out values.Count))) { }
        return values.Span;
    }

    /// <summary>Every entity's attribute before held modifiers, in entity order. Each attribute has its own array.</summary>
    public ReadOnlySpan<Num> Bases(AttributeId attribute)
    {
        var values = ScratchFor(bases, attribute);
        while (values.Grew(
            Native.lockcast_world_bases(Handle, attribute, ref values.First, values.Capacity, out values.Count))) { }
        return values.Span;
    }

    /// <summary>A shortest way that keeps a radius clear of the walls: where it turns, and last where it ends.</summary>
    public ReadOnlySpan<Point> Path(Point from, Point to, Num radius, out FoundPath found)
    {
        while (points.Grew(Native.lockcast_world_path(
            Handle, from, to, radius, out found, ref points.First, points.Capacity, out points.Count))) { }
        return points.Span;
    }

    /// <summary>
    /// How an attribute comes to its current value: its modifiers in order, and the base and clamp around them.
    /// </summary>
    public ReadOnlySpan<HeldModifier> Explain(Entity entity, AttributeId attribute, out Explanation explanation)
    {
        while (modifiers.Grew(Native.lockcast_world_explain(
            Handle, entity, attribute, out explanation, ref modifiers.First, modifiers.Capacity, out modifiers.Count))) { }
        return modifiers.Span;
    }

    private static Scratch<Num> ScratchFor(Dictionary<AttributeId, Scratch<Num>> all, AttributeId attribute) =>
        all.TryGetValue(attribute, out var values) ? values : all[attribute] = new();
}
