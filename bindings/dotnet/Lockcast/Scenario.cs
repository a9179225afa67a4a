using System;

namespace Lockcast;

/// <summary>
/// A starting world, a script and what is expected of them. To play it, take its world, and until there is an
/// outcome, submit and step.
/// </summary>
public sealed unsafe class Scenario : IDisposable
{
    private Rules? rules;

    private Scenario(ScenarioHandle handle) => Handle = handle;

    /// <summary>Its rules. They need no disposing.</summary>
    public Rules Rules => rules is { Handle.IsClosed: false }
        ? rules
        : rules = new(Native.lockcast_scenario_rules(Handle, out var made).Then(made));

    /// <summary>The seed that it states, or 0.</summary>
    public ulong Seed => Native.lockcast_scenario_seed(Handle, out var value).Then(value);

    /// <summary>The last tick, unless its <c>until</c> ends it sooner.</summary>
    public uint Ticks => Native.lockcast_scenario_ticks(Handle, out var value).Then(value);

    private ScenarioHandle Handle { get; }

    /// <summary>Loads a file, and the rules that it names.</summary>
    public static Scenario Load(string path) =>
        new(Native.lockcast_scenario_load(Native.Whole(path), out var made).Then(made));

    /// <summary>Compiles TOML text. Any <c>rules</c> that it names are relative to the working directory.</summary>
    public static Scenario FromToml(string text) =>
        new(Native.lockcast_scenario_from_toml(Native.Whole(text), out var made).Then(made));

    /// <summary>Compiles JSON text. Any <c>rules</c> that it names are relative to the working directory.</summary>
    public static Scenario FromJson(string text) =>
        new(Native.lockcast_scenario_from_json(Native.Whole(text), out var made).Then(made));

    /// <summary>The starting entity with this name. Its handle is the same whatever the seed.</summary>
    public Entity Entity(string name) =>
        Native.lockcast_scenario_entity(Handle, Native.Whole(name), out var value).Then(value);

    /// <summary>The name of a starting entity.</summary>
    public string? Name(Entity entity)
    {
        var text = Scratch.Bytes;
        while (text.Grew(Native.lockcast_scenario_name(Handle, entity, ref text.First, text.Capacity, out text.Count))) { }
        return text.ToText();
    }

    /// <summary>Its world at tick 0.</summary>
    public World World(ulong seed, Game? game = null)
    {
        var bridge = GameBridge.Of(game, out var table);
        return new(Lockcast.World.Adopt(Native.lockcast_scenario_world(Handle, seed, &table, out var made), made, bridge));
    }

    /// <summary>Submits what its script has for the world's next tick.</summary>
    public void Submit(World world) => Native.lockcast_scenario_submit(Handle, world.Handle).Check();

    /// <summary>How the run ended, if it ends on the tick that the world has just run.</summary>
    public Outcome? Outcome(View world) =>
        Native.lockcast_scenario_outcome(Handle, world.Handle, out var value).AfterCallbacks().OrNull(value);

    /// <summary>The expectations that fail on the tick that the world has just run, as lines of text.</summary>
    public string[] Check(View world)
    {
        var text = Scratch.Bytes;
        while (text.Grew(Native.lockcast_scenario_check(
            Handle, world.Handle, ref text.First, text.Capacity, out text.Count).AfterCallbacks())) { }
        return text.ToLines();
    }

    /// <inheritdoc/>
    public void Dispose()
    {
        rules?.Dispose();
        Handle.Dispose();
    }
}
