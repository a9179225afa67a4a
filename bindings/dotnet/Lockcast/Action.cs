using System;
using System.Buffers;
using System.Runtime.InteropServices;

namespace Lockcast;

/// <summary>
/// Something that the host does to the world, with none of an order's checks. Each method gives a changed copy.
/// Beside <c>using System</c>, write <c>using Action = Lockcast.Action</c>.
/// </summary>
public unsafe struct Action
{
    private RawAction raw;
    private ReadOnlyMemory<Param> parameters;
    private CompiledActionHandle? compiled;

    /// <summary>
    /// Compiles any action from the TOML of its keys, such as <c>damage = "target.Health / 2"</c>. It can name each of
    /// <paramref name="entities"/> as a role. Compile it once, and keep it.
    /// </summary>
    public static Action Compile(Rules rules, string toml, params (string Name, Entity Entity)[] entities)
    {
        var named = new RawNamedEntity[entities.Length];
        try
        {
            for (var at = 0; at < named.Length; at++)
            {
                var name = Marshal.StringToCoTaskMemUTF8(Native.Whole(entities[at].Name));
                named[at] = new() { name = (byte*)name, entity = entities[at].Entity };
            }
            fixed (RawNamedEntity* first = named)
            {
                Native.lockcast_action_compile(rules.Handle, Native.Whole(toml), first, (nuint)named.Length, out var compiled).Check();
                return new() { raw = { kind = ActionKind.Compiled }, compiled = compiled };
            }
        }
        finally
        {
            Array.ForEach(named, it => Marshal.FreeCoTaskMem((IntPtr)it.name));
        }
    }

    /// <summary>Applies one stack of an effect.</summary>
    public static Action Apply(EffectId effect) => new() { raw = { kind = ActionKind.Apply, effect = effect } };

    /// <summary>Applies several stacks of an effect at once.</summary>
    public static Action ApplyStacks(EffectId effect, ushort stacks) =>
        new() { raw = { kind = ActionKind.Apply, effect = effect, hasCount = true, count = stacks } };

    /// <summary>Applies an effect for this long, in place of its own duration.</summary>
    public static Action ApplyFor(EffectId effect, uint durationTicks) =>
        new() { raw = { kind = ActionKind.ApplyFor, effect = effect, durationTicks = durationTicks } };

    /// <summary>Ends every instance of an effect.</summary>
    public static Action Remove(EffectId effect) => new() { raw = { kind = ActionKind.Remove, effect = effect } };

    /// <summary>Takes stacks of an effect, oldest first.</summary>
    public static Action RemoveStacks(EffectId effect, uint stacks) =>
        new() { raw = { kind = ActionKind.Remove, effect = effect, hasCount = true, count = stacks } };

    /// <summary>Ends the instances that have or grant a tag: all of them, or so many of the oldest.</summary>
    public static Action Dispel(TagId tag, uint? count = null) =>
        new() { raw = { kind = ActionKind.Dispel, tag = tag, hasCount = count.HasValue, count = count ?? 0 } };

    /// <summary>Changes an attribute's base at once.</summary>
    public static Action Modify(AttributeId attribute, Operation operation, Num magnitude) =>
        new() { raw = { kind = ActionKind.Modify, attribute = attribute, operation = operation, amount = magnitude } };

    /// <summary>Deals unmitigated damage to <c>game.life</c>.</summary>
    public static Action Damage(Num amount) => new() { raw = { kind = ActionKind.Damage, amount = amount } };

    /// <summary>Deals damage of a type.</summary>
    public static Action TypedDamage(DamageId kind, Num amount) =>
        new() { raw = { kind = ActionKind.Damage, damageType = kind, amount = amount } };

    /// <summary>Heals <c>game.life</c>.</summary>
    public static Action Heal(Num amount) => new() { raw = { kind = ActionKind.Heal, amount = amount } };

    /// <summary>Adds a loose tag.</summary>
    public static Action AddTag(TagId tag) => new() { raw = { kind = ActionKind.AddTag, tag = tag } };

    /// <summary>Removes a loose tag.</summary>
    public static Action RemoveTag(TagId tag) => new() { raw = { kind = ActionKind.RemoveTag, tag = tag } };

    /// <summary>Grants an ability, under a key such as an item's name or else the default one.</summary>
    public static Action GrantAbility(AbilityId ability, Name key = default) =>
        new() { raw = { kind = ActionKind.GrantAbility, ability = ability, name = key } };

    /// <summary>Takes back one grant of a key's.</summary>
    public static Action RevokeAbility(AbilityId ability, Name key = default) =>
        new() { raw = { kind = ActionKind.RevokeAbility, ability = ability, name = key } };

    /// <summary>Takes back every grant of a key's.</summary>
    public static Action RevokeAll(Name key) => new() { raw = { kind = ActionKind.RevokeAll, name = key } };

    /// <summary>Changes the ticks left on an ability's charge, or on a shared key.</summary>
    public static Action ModifyCooldown(CooldownId cooldown, Operation operation, Num magnitude) =>
        new() { raw = { kind = ActionKind.ModifyCooldown, cooldown = cooldown, operation = operation, amount = magnitude } };

    /// <summary>Interrupts the recipient's cast.</summary>
    public static Action Interrupt() => new() { raw = { kind = ActionKind.Interrupt } };

    /// <summary>Brings a dead unit back with this much life.</summary>
    public static Action Revive(Num life) => new() { raw = { kind = ActionKind.Revive, amount = life } };

    /// <summary>Takes the recipient out of the world.</summary>
    public static Action Despawn() => new() { raw = { kind = ActionKind.Despawn } };

    /// <summary>Moves the recipient to a team.</summary>
    public static Action Team(ushort team) => new() { raw = { kind = ActionKind.Team, team = team } };

    /// <summary>Gives the recipient to a player, or to nobody.</summary>
    public static Action HandOver(ushort? player) =>
        new() { raw = { kind = ActionKind.HandOver, hasPlayer = player.HasValue, player = player ?? 0 } };

    /// <summary>Sets how much of an attribute is held back under a key.</summary>
    public static Action Reserve(Name key, AttributeId attribute, Num amount) =>
        new() { raw = { kind = ActionKind.Reserve, name = key, attribute = attribute, amount = amount } };

    /// <summary>Launches a projectile from the source toward the recipient.</summary>
    public static Action Launch(ProjectileId projectile) =>
        new() { raw = { kind = ActionKind.Launch, projectile = projectile } };

    /// <summary>Spawns a unit at a point, as a summon of the source's if there is one.</summary>
    public static Action Spawn(UnitId unit, Point at) =>
        new() { raw = { kind = ActionKind.Spawn, unit = unit, point = at } };

    /// <summary>Puts the recipient at a point.</summary>
    public static Action Teleport(Point to) => new() { raw = { kind = ActionKind.Teleport, point = to } };

    /// <summary>Dispatches a cue to presentation.</summary>
    public static Action Cue(Name name, Num amount = default) =>
        new() { raw = { kind = ActionKind.Cue, name = name, amount = amount } };

    /// <summary>Raises a hook to the game.</summary>
    public static Action Hook(Name name, Num amount = default) =>
        new() { raw = { kind = ActionKind.Hook, name = name, amount = amount } };

    /// <summary>Sends a signal to the recipient's triggers.</summary>
    public static Action Signal(Name name, Num amount = default) =>
        new() { raw = { kind = ActionKind.Signal, name = name, amount = amount } };

    /// <summary>Sets the recipient, who is also <c>target</c> in formulas.</summary>
    public readonly Action To(Entity recipient)
    {
        var copy = this;
        copy.raw.to = recipient;
        return copy;
    }

    /// <summary>Sets who gets the credit, and is <c>source</c> in formulas.</summary>
    public readonly Action By(Entity source)
    {
        var copy = this;
        copy.raw.by = source;
        return copy;
    }

    /// <summary>Sets the <c>level</c> of the action and of all that it causes.</summary>
    public readonly Action WithLevel(Num level)
    {
        var copy = this;
        copy.raw.hasLevel = true;
        copy.raw.level = level;
        return copy;
    }

    /// <summary>Adds a <c>param</c>, in a new array. Only the host can give one.</summary>
    public readonly Action WithParam(Name name, Num value) => WithParams((Param[])[.. parameters.Span, new(name, value)]);

    /// <summary>Sets all of its params, with no garbage.</summary>
    public readonly Action WithParams(ReadOnlyMemory<Param> parameters)
    {
        var copy = this;
        copy.parameters = parameters;
        return copy;
    }

    /// <summary>Sets a number that every event which descends from it echoes.</summary>
    public readonly Action WithRequest(uint request)
    {
        var copy = this;
        copy.raw.hasRequest = true;
        copy.raw.request = request;
        return copy;
    }

    /// <summary>Runs it this many ticks later than it otherwise would.</summary>
    public readonly Action After(uint delayTicks)
    {
        var copy = this;
        copy.raw.after = delayTicks;
        return copy;
    }

    internal readonly Pins Pin(out RawAction pinned)
    {
        var memory = parameters.Pin();
        pinned = raw;
        pinned.@params = (Param*)memory.Pointer;
        pinned.paramCount = (nuint)parameters.Length;
        pinned.compiled = compiled?.DangerousGetHandle() ?? IntPtr.Zero;
        return new(memory, compiled);
    }

    // Only a finalizer frees a compiled action, so keeping it reachable is enough.
    internal struct Pins(MemoryHandle parameters, Handle? compiled) : IDisposable
    {
        public void Dispose()
        {
            parameters.Dispose();
            GC.KeepAlive(compiled);
        }
    }
}
