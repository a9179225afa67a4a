using static Lockcast.Tests.Assertions;

namespace Lockcast.Tests;

/// <summary>The skirmish, against what the Rust crate made of it.</summary>
internal static class Skirmish
{
    private const string Path = "definitions/scenarios/skirmish.toml";

    private static string Native => File.ReadAllText(Program.Fixture("skirmish.checksum"));

    public static void EndsOnTheNativeChecksumAfterARollback()
    {
        using var scenario = Scenario.Load(Path);
        using var world = scenario.World(scenario.Seed);
        Run(scenario, world, 100);
        var checkpoint = world.Checkpoint();
        world.Submit(Action.Despawn().To(scenario.Entity("red_mage")));
        Run(scenario, world, 8);
        True(!world.Exists(scenario.Entity("red_mage")));
        world.Restore(checkpoint);
        world.ForgetCheckpoints();
        Run(scenario, world);
        Equal(Native, $"{world.Checksum():x16}");
        Console.WriteLine($"The skirmish ends on tick {scenario.Outcome(world)?.Tick} with the native checksum, {Native}");
    }

    public static void ResumesFromASnapshotThatRustWrote()
    {
        using var scenario = Scenario.Load(Path);
        using var world = World.FromSnapshot(scenario.Rules, File.ReadAllBytes(Program.Fixture("skirmish.snapshot")));
        Equal(100, (int)world.Tick);
        Run(scenario, world);
        Equal(Native, $"{world.Checksum():x16}");
    }

    public static void PlaysAReplayThatRustWrote()
    {
        using var replay = Replay.FromBytes(File.ReadAllBytes(Program.Fixture("skirmish.replay")));
        using var playback = replay.Play();
        while (playback.Step()) { }
        Equal(Native, $"{playback.World.Checksum():x16}");
    }

    private static void Run(Scenario scenario, World world, int ticks = int.MaxValue)
    {
        while (ticks-- > 0 && scenario.Outcome(world) is null)
        {
            scenario.Submit(world);
            world.Step();
            Equal("", string.Join('\n', scenario.Check(world)));
        }
    }
}
