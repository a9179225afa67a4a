using static Lockcast.Tests.Assertions;

namespace Lockcast.Tests;

internal static class Reads
{
    public static void ACastShowsInEveryRead()
    {
        using var duel = new Duel();
        var (world, rules) = (duel.World, duel.World.Rules);
        True(world.Preview(Order.Activate(duel.Hero, duel.Fireball).At(duel.Rival)).IsReady);
        duel.Cast(duel.Fireball);

        var hit = world.Events().ToArray().Single(it => it.Kind == EventKind.Damaged);
        Equal((duel.Rival, duel.Hero, 20, duel.Fireball, null), (hit.Entity, hit.Other, hit.Amount, hit.Ability, hit.Request));
        True(world.Events()[0].Name == duel.Fireball);
        Equal("100 80", string.Join(' ', world.Currents(duel.Health).ToArray()));
        var status = world.Statuses()[1];
        Equal((duel.Rival, new(10, 0), 2, 1, true), (status.Entity, status.Position, status.Team, status.Player, status.IsAlive));

        Equal((duel.Fireball, null), (world.LastReleased(duel.Hero)?.Ability, world.LastReleased(duel.Rival)));

        var burn = world.Effects(duel.Rival)[0];
        Equal((rules.Effect("Burn"), duel.Hero, 60, null), (burn.Effect, burn.Source, burn.Timer?.TotalTicks, burn.Shield));
        var modifiers = world.Explain(duel.Rival, rules.Speed!.Value, out var speed);
        Equal((4, Operation.Multiply, 2, null), (speed.Base, modifiers[0].Operation, speed.Current, speed.Maximum));

        var slot = world.ActionBar(duel.Hero, out var costs)[1];
        Equal<(AbilityId, uint?, Num)>((duel.Fireball, 30, 30), (slot.Ability, slot.Cooldown?.TotalTicks, costs[(int)slot.FirstCost].Value));
        Equal(("CoolingDown, Insufficient", "Not ready yet"), (slot.Verdict.Reasons.ToString(), rules.Message(slot.Verdict)));
        Equal(30u, world.Cooldown(duel.Hero, duel.Fireball)?.LeftTicks);
        Equal(null, world.Cast(duel.Hero));
    }

    public static void TheGroundAnswers()
    {
        using var duel = new Duel();
        duel.World.SetWalls([new(new(5, -2), new(5, 2))]);
        True(duel.World.RayCast(new(0, 0), new(10, 0), Blocks.Sight)?.Point.X.Round() == 5);
        Equal(null, duel.World.RayCast(new(0, 0), new(4, 0), Blocks.Sight));
        var points = duel.World.Path(new(0, 0), new(10, 0), 1, out var route);
        True(route.Reaches && route.Length > 10 && points[^1] == new Point(10, 0));
        True(duel.World.Within(new(9, 0), 20).SequenceEqual([duel.Rival, duel.Hero]));
    }

    public static void MotionGlidesBetweenTicks()
    {
        using var duel = new Duel();
        using var motion = new Motion();
        motion.Record(duel.World);
        duel.World.Submit(Order.MoveTo(duel.Hero, new(0, 9)));
        duel.World.Step();
        motion.Record(duel.World);
        motion.Update(TimeSpan.FromMilliseconds(25), 0.5);
        True(Math.Abs(motion.Entities(duel.World)[0].Y - 0.1) < 1e-6);
        Equal(10, motion.Entity(duel.Rival)?.X);
    }

    public static void WhatIsStaleOrDisposedThrows()
    {
        var duel = new Duel();
        using var before = duel.World.Clone();
        duel.World.Submit(Action.Despawn().To(duel.Rival));
        duel.World.Step();
        True(!duel.World.Exists(duel.Rival) && duel.World.Diff(before).Length > 0);
        Fails(Status.NoSuchEntity, () => duel.World.Current(duel.Rival, duel.Health));
        Fails(Status.BadArgument, () => duel.World.Current(duel.Hero, default));
        Fails(Status.NoSuchEntity, () => duel.World.Submit(default(Order)));
        Fails(Status.Snapshot, () => duel.World.Load([]));
        duel.Dispose();
        duel.Dispose();
        Throws<ObjectDisposedException>(duel.World.Step);
        Equal(100, before.Current(duel.Rival, duel.Health));
    }

    public static void ASaveOpensAloneAndUnderChangedRules()
    {
        using var duel = new Duel();
        duel.Cast(duel.Fireball);
        using var opened = World.Open(duel.World.SnapshotWithRules());
        Equal(duel.World.Checksum(), opened.Checksum());

        using var changed = Rules.FromToml(File.ReadAllText(Duel.RulesPath).Replace("Burn", "Blaze"));
        Fails(Status.OtherRules, () => World.FromSnapshot(changed, opened.Snapshot()));
        using var migrated = World.Migrate(changed, opened.Snapshot(), out var changes, new Archery());
        True(changes.Any(it => it.Contains("Burn")) && migrated.Effects(duel.Rival).IsEmpty);
    }

    public static void ASteadyFrameMakesNoGarbage()
    {
        using var duel = new Duel();
        using var cues = new CueFeed();
        using var motion = new Motion();
        var (world, waypoints, start) = (duel.World, new Point[] { new(0, 1), new(0, 2) }, duel.World.Checkpoint());
        long Play()
        {
            var (before, seen) = (GC.GetAllocatedBytesForCurrentThread(), 0);
            Span<char> text = stackalloc char[16];
            world.Restore(start);
            for (var frame = 0; frame < 40; frame++)
            {
                world.Submit(Order.MoveAlong(duel.Hero, waypoints));
                world.Submit(Action.Heal(11).To(duel.Rival));
                duel.Cast(frame == 0 ? duel.Fireball : duel.Shoot);
                world.Checkpoint();
                cues.Record(world);
                motion.Record(world);
                cues.Update(TimeSpan.FromMilliseconds(50));
                motion.Update(TimeSpan.FromMilliseconds(50), 1);
                foreach (ref readonly var happened in world.Events())
                {
                    seen += world.Rules.Name(happened.Name)?.Length ?? 0;
                }
                foreach (ref readonly var slot in world.ActionBar(duel.Hero))
                {
                    seen += world.Rules.Message(slot.Verdict)?.Length ?? 0;
                }
                seen += cues.Drain().Length + motion.Entities(world).Length + world.Statuses().Length + world.Effects(duel.Rival).Length;
                world.Currents(duel.Health)[1].TryFormat(text, out _);
                world.Preview(Order.Activate(duel.Hero, duel.Shoot).At(duel.Rival));
                world.Position(duel.Hero);
            }
            var garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            True(seen > 0 && duel.Game.Shots > 0);
            return garbage;
        }
        True(Play() > 0);
        Equal(0, Play());
    }
}
