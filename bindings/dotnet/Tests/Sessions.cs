using System.Diagnostics;
using static Lockcast.Tests.Assertions;

namespace Lockcast.Tests;

internal static class Sessions
{
    public static void TwoPeersRollBackTheirGamesAndRecordTheMatch()
    {
        using Duel first = new(), second = new();
        Queue<byte[]> toFirst = new(), toSecond = new();
        Settings For(ushort player) => new(player, 2) { InputDelay = 0, LastTick = 20, ConfirmedEvents = new[] { EventKind.Damaged } };
        using var host = new Session(first.World, new Pipe(1, toSecond, toFirst), For(0));
        using var guest = new Session(second.World, new Pipe(0, toFirst, toSecond), For(1));
        var recorder = new Recorder(host.World);
        recorder.Note("Ada"u8);
        Collect();

        var (observed, hits, sent) = (0, 0, 0);
        for (var (round, isOver) = (0, false); !isOver; round++)
        {
            True(round < 1000);
            var now = TimeSpan.FromMilliseconds(round * 50);
            var progress = host.Advance(now, world => observed += world.Tick > 0 ? 1 : 0);
            // The host has already run this tick, so each of these makes it roll back.
            if (progress == Progress.Advanced && sent++ < 3)
            {
                guest.Send(Order.Activate(second.Rival, second.Shoot).At(second.Hero));
                guest.SendMessage([5]);
            }
            isOver = guest.Advance(now) == Progress.Finished && progress == Progress.Finished;
            foreach (var happened in host.TakeEvents())
            {
                hits += happened.Events.ToArray().Count(it => it.Entity == first.Hero);
            }
        }
        True(host.Statistics().Rollbacks > 0 && observed > 20);
        Equal(host.World.Checksum(), guest.World.Checksum());
        Equal((3, 3, 15, 5ul), (hits, first.Game.Shots, first.Game.MessageTotal, host.World.UserData(first.Rival)));
        Equal(Presence.Present, host.Seats()[1].Presence);

        var watcher = new Archery();
        using var replay = Replay.FromBytes([.. recorder.TakeBytes(), .. recorder.Finish()]);
        using var playback = replay.Play(watcher);
        playback.Seek(replay.LastTick);
        Equal((host.World.Checksum(), 3, true), (playback.World.Checksum(), watcher.Shots, replay.IsComplete));
        True(replay.Notes().Single().Bytes.AsSpan().SequenceEqual("Ada"u8));
        guest.Leave();
        Throws<ObjectDisposedException>(() => guest.World.Checksum());
    }

    public static void TwoPeersFinishThroughARustRelay()
    {
        using var relay = Process.Start(new ProcessStartInfo(Program.FixturesProgram, "--relay") { RedirectStandardOutput = true })!;
        try
        {
            using Duel first = new(), second = new();
            Session Join(Duel duel)
            {
                var settings = Settings.Relay(relay.StandardOutput.ReadLine()!);
                settings.LastTick = 40;
                using var socket = UdpTransport.Bind("127.0.0.1:0");
                return new(duel.World, socket, settings);
            }
            using Session host = Join(first), guest = Join(second);
            guest.Send(Order.Activate(second.Rival, second.Shoot).At(second.Hero));
            var clock = Stopwatch.StartNew();
            while (host.Advance(clock.Elapsed) != Progress.Finished | guest.Advance(clock.Elapsed) != Progress.Finished)
            {
                True(clock.Elapsed.TotalSeconds < 60);
                Thread.Sleep(50);
            }
            Equal((1, host.World.Checksum()), (guest.Player, guest.World.Checksum()));
            Equal(Num.Parse("89.5"), host.World.Current(first.Hero, first.Health));
        }
        finally
        {
            relay.Kill();
        }
    }

    public static void ABadInviteOrAddressSaysSo()
    {
        using var duel = new Duel();
        using var socket = UdpTransport.Bind("127.0.0.1:0");
        Fails(Status.Invite, () => _ = new Session(duel.World, socket, Settings.Relay("nonsense")));
        Fails(Status.Misuse, () => _ = new Session(duel.World, socket, new Settings(2, 2)));
        Fails(Status.Io, () => socket.SetAddress(1, "127.0.0.1"));
        Fails(Status.Io, () => UdpTransport.Bind($"127.0.0.1:{socket.Port}"));
    }
}
