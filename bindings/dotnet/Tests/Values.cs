using System.Globalization;
using static Lockcast.Tests.Assertions;

namespace Lockcast.Tests;

internal static class Values
{
    public static void NumbersAreTheSimulationsOwn()
    {
        var damage = 100 * Num.Ratio(115, 100);
        True(damage < 115 && damage.Settled() == 115 && damage.ToInt() == 115);
        Equal(Num.MaxValue, Num.MaxValue + 1);
        Equal(Num.Zero, Num.One / 0);
        Equal(2, -7 % (Num)3);
        Equal(Num.Ratio(-5, 4), Num.FromDouble(-1.25));
        Equal(Num.Zero, Num.FromDouble(double.NaN));
        Equal(5, new Point(0, 0).Distance(new(3, 4)));
        Equal("-2147483647.9999", Num.Parse("-2147483647.9999").ToString());
        True(!Num.Parse("1.25").TryFormat(new char[3], out _));
        Fails(Status.BadArgument, () => Num.Parse(1.5.ToString(new NumberFormatInfo { NumberDecimalSeparator = "," })));
    }

    public static void RulesThatDoNotLoadSayWhere()
    {
        var failure = Throws<LockcastException>(() => Rules.Builder().Toml("flämme.toml", "[effects.Burn]\nduratoin = '1s'").Build());
        var found = failure.Diagnostics.Single();
        Equal((Status.Load, "unknown_key", "duration"), (failure.Status, found.Code, found.Suggestion));
        Equal(("flämme.toml", 2, 1, 9), (found.File, found.Line, found.Column, found.EndColumn));
        Equal(failure.Message, found.ToString());
        Throws<ArgumentException>(() => Rules.FromToml("attributes.A = {}\0junk"));
        Fails(Status.NullPointer, () => Rules.FromToml(null!));
    }

    public static void RulesComeFromTextAsAnEditorSavesIt()
    {
        var text = File.ReadAllText(Duel.RulesPath);
        using var loaded = Rules.Load(Duel.RulesPath);
        Equal(loaded.Fingerprint, Rules.FromToml('\uFEFF' + text.Replace("\n", "\r\n")).Fingerprint);
        Equal(loaded.Fingerprint, Rules.FromBytes(loaded.ToBytes()).Fingerprint);

        using var modded = Rules.Builder().Toml("rules", text)
            .Toml("guns", "[sheets.guns]\nfile = 'guns.csv'\nkey = 'Rank'\n[abilities.Rifle]\ncooldown = \"cell('guns', 1, 'Reload')\"")
            .Sheet("guns.csv", "Rank,Reload\n1,2s\n")
            .PatchToml("mod", "abilities.Fireball.cooldown = '4s'").Set("abilities.Jab.cooldown", "3s").Build();
        double Cooldown(string name) => modded.AbilityFacts(modded.Ability(name)).Cooldown.Value;
        Equal((4, 3, 2), (Cooldown("Fireball"), Cooldown("Jab"), Cooldown("Rifle")));
    }

    public static void DefinitionsDescribeThemselves()
    {
        using var duel = new Duel();
        var (rules, burn) = (duel.World.Rules, duel.World.Rules.Effect("Burn"));
        Equal("Draw Fireball Jab Shoot", string.Join(' ', rules.Abilities().Select(it => rules.Name(it))));
        Equal("Wind", rules.Calcs().Single());
        Equal(("fire.png", 3), (rules.MetaText(duel.Fireball, "icon"), rules.MetaNum(duel.Fireball, "order")));
        Equal("""{"text":"Burns for {duration}."}""", rules.Meta(burn));
        Equal(null, rules.Meta(duel.Shoot));

        var facts = rules.AbilityFacts(duel.Fireball);
        Equal((TargetKind.Entity, Relation.Enemy, 25, FactKind.None), (facts.Target, facts.Relation, facts.Range.Value, facts.Windup.Kind));
        Equal(30, rules.AbilityCosts(duel.Fireball).Single().Amount.Value);
        Equal(null, duel.World.Wall(duel.Hero));
        Equal<Num?>(0, duel.World.Minimum(duel.Hero, duel.Health));
        Equal(null, duel.World.Maximum(duel.Hero, duel.Health));
        Equal(5, rules.EffectFacts(burn).Stacking?.Max.Value);
        Equal("Harmful", rules.Name(rules.TagsOf(burn).Single()));

        var tooltip = duel.World.Describe(duel.Hero, duel.Fireball, Level.At(3));
        Equal(("Feuerkugel ☄", "Deals 60 damage.", 1.5), (tooltip.Title, tooltip.Text, tooltip.Numbers["cooldown"].Low));
        Equal("60 Schaden", tooltip.Fill("{damage} Schaden"));
        duel.Cast(duel.Fireball);
        Equal("Burns for 3s.", duel.World.DescribeEffects(duel.Rival).Single().Text);
    }
}
