using System.Runtime.CompilerServices;
using static Lockcast.Tests.Assertions;

namespace Lockcast.Tests;

internal static class Callbacks
{
    public static void AHookAndACalcRunAfterACollection()
    {
        using var duel = new Duel();
        Collect();
        duel.Game.InHook = world => Equal(100, world.Current(duel.Rival, duel.Health));
        duel.World.Submit(Order.Activate(duel.Hero, duel.Shoot).At(duel.Rival).WithParam("Extra", 1));
        duel.World.Step();
        duel.World.Step();
        Equal((1, Num.Parse("88.5")), (duel.Game.Shots, duel.World.Current(duel.Rival, duel.Health)));
    }

    public static void AnExceptionComesOutOfTheStepAndTheWorldGoesOn()
    {
        using var duel = new Duel();
        duel.Game.InHook = _ => throw new TimeoutException();
        True(Throws<TimeoutException>(() => duel.Cast(duel.Shoot)).StackTrace!.Contains(nameof(Archery)));
        duel.World.Step();
        Equal<(uint, Num)>((2, 100), (duel.World.Tick, duel.World.Current(duel.Rival, duel.Health)));

        (duel.Game.InHook, duel.Game.CalcFailure) = (null, new FormatException());
        Throws<FormatException>(() => duel.Cast(duel.Shoot));
        duel.World.Step();
    }

    public static void AHookCannotMisuseItsWorlds()
    {
        var duel = new Duel();
        View? kept = null;
        duel.Game.InHook = world => kept = world;
        duel.Cast(duel.Shoot);
        Fails(Status.NullPointer, () => kept!.Exists(duel.Hero));

        duel.Game.InHook = _ => duel.World.Step();
        Fails(Status.Busy, () => duel.Cast(duel.Shoot));

        duel.Game.InHook = world =>
        {
            duel.Dispose();
            True(world.Exists(duel.Hero));
        };
        duel.Cast(duel.Shoot);
        Throws<ObjectDisposedException>(duel.World.Step);
    }

    public static void AGameThatRefersToItsWorldIsCollected()
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static WeakReference Abandon()
        {
            var duel = new Duel();
            duel.Game.InHook = _ => GC.KeepAlive(duel);
            duel.Cast(duel.Shoot);
            return new(duel.Game);
        }
        var game = Abandon();
        Collect();
        True(!game.IsAlive);
    }

    public static void EveryCallbackCanBeCompiledAheadOfTime()
    {
        const System.Reflection.BindingFlags Statics = System.Reflection.BindingFlags.Static | System.Reflection.BindingFlags.NonPublic;
        var types = typeof(World).Assembly.GetTypes();
        var kinds = types.Where(it => it.IsSubclassOf(typeof(Delegate)) && it.Name.EndsWith("Callback", StringComparison.Ordinal)).ToList();
        var entries = types.SelectMany(it => it.GetFields(Statics)).Where(it => kinds.Contains(it.FieldType)).ToList();
        Equal(10, entries.Count);
        foreach (var entry in entries.Select(it => (Delegate)it.GetValue(null)!))
        {
            var mark = entry.Method.CustomAttributes.Single(it => it.AttributeType.Name == "MonoPInvokeCallbackAttribute");
            True(entry.Method.IsStatic && entry.GetType().Equals(mark.ConstructorArguments[0].Value));
        }
    }
}
