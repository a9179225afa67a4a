using static Lockcast.Tests.Assertions;

namespace Lockcast.Tests;

/// <summary>The twin of <c>bindings/c/examples/fixtures/commands.rs</c>.</summary>
internal static class Commands
{
    public static void EveryKindGivesTheChecksumThatItDoesInRust()
    {
        using var rules = Rules.Load(Duel.RulesPath);
        var (fireball, jab, draw) = (rules.Ability("Fireball"), rules.Ability("Jab"), rules.Ability("Draw"));
        var (mage, mana, burn) = (rules.Unit("Mage"), rules.Attribute("Mana"), rules.Effect("Burn"));
        var (marked, fire, bolt) = (rules.Tag("Marked"), rules.DamageType("Fire"), rules.Projectile("Bolt"));

        using var world = new World(rules, 5, new Archery());
        var hero = world.Spawn(Spawn.Unit(mage).Team(1).Player(0).At(new(0, 1)).Facing(90));
        var ally = world.Spawn(Spawn.Unit(mage).Team(1).At(new(0, 2)).UserData(77));
        var rat = world.Spawn(new Spawn().Team(2).Attribute(mana, 7).Tag(marked).AbilityAt(jab, 2).Effect(burn));
        world.SetWalls([new(new(9, -1), new(9, 1))]);
        world.SetPosition(rat, new(3, 0));
        world.SetPositions([ally], [new(1, 3)]);
        world.SetFacing(rat, 45);
        world.SetPlayer(ally, 0);
        world.SetUserData(hero, ulong.MaxValue);
        world.SetLink(hero, "Friend", ally);
        world.Reserve(hero, "Ring", mana, 2);

        object[] commands =
        [
            Order.Activate(hero, fireball).At(rat).WithRequest(7),
            Order.Activate(hero, jab).AtEach(new[] { rat, ally }).Keep(),
            Order.Activate(hero, draw).AtPoint(new(1, 2)).WithParam("Extra", 3),
            Order.Release(hero).AtPoint(new(2, 1)),
            Order.Cancel(hero).SentBy(1),
            Order.MoveTo(hero, new(5, 6)).Group(new[] { ally }),
            Order.MoveAlong(hero, new Point[] { new(1, 1), new(3, 1) }).Engage(jab).WithSight(9).Looped().Queue(),
            Order.Steer(hero, new(0, 1)),
            Order.Chase(hero, rat, 2),
            Order.Stop(hero),
            Order.FromBytes(Order.MoveTo(ally, new(7, 7)).ToBytes(rules)).SentBy(0),
            Action.Apply(burn).To(rat).By(hero),
            Action.ApplyStacks(burn, 3).To(rat).WithLevel(2),
            Action.ApplyFor(burn, 11).To(ally).WithRequest(4),
            Action.RemoveStacks(burn, 2).To(rat),
            Action.Remove(burn).To(rat).After(3),
            Action.Dispel(marked).To(rat),
            Action.Dispel(marked, 2).To(rat),
            Action.Modify(mana, Operation.AtLeast, 60).To(hero),
            Action.Damage(3).To(rat).WithParam("Extra", 1),
            Action.TypedDamage(fire, 4).To(rat),
            Action.Heal(Num.Ratio(5, 2)).To(rat),
            Action.AddTag(marked).To(hero),
            Action.RemoveTag(marked).To(hero),
            Action.GrantAbility(jab).To(rat),
            Action.RevokeAbility(jab, "Ring").To(rat),
            Action.RevokeAll("Ring").To(rat),
            Action.ModifyCooldown(fireball, Operation.Add, -5).To(hero),
            Action.Interrupt().To(hero),
            Action.Revive(9).To(rat),
            Action.Team(3).To(ally),
            Action.HandOver(2).To(ally),
            Action.HandOver(null).To(ally),
            Action.Reserve("Aura", mana, 8).To(hero),
            Action.Launch(bolt).To(rat).By(hero),
            Action.Spawn(mage, new(4, 4)).By(hero),
            Action.Teleport(new(8, 9)).To(rat),
            Action.Cue("Cue.Boom", 2),
            Action.Hook("Other", 3),
            Action.Signal("Ping", 4).To(rat),
            Action.Compile(rules, "damage = 'hero.Health / 2'", ("hero", hero)).To(rat),
            Action.Despawn().To(ally),
        ];
        var expected = File.ReadAllLines(Program.Fixture("commands.checksums"));
        Equal(commands.Length + 1, expected.Length);
        Equal(expected[0], $"{world.Checksum():x16}");
        for (var at = 0; at < commands.Length; at++)
        {
            if (commands[at] is Order order)
            {
                world.Submit(order);
            }
            else
            {
                world.Submit((Action)commands[at]);
            }
            Equal($"{at}: {expected[at + 1]}", $"{at}: {world.Checksum():x16}");
            world.Step();
        }
    }
}
