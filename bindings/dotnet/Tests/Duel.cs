using System.Buffers;

namespace Lockcast.Tests;

/// <summary>The game of the small rules: <c>Wind</c> adds a half, and <c>Loose</c> deals its amount.</summary>
internal sealed class Archery : Networked
{
    public byte Shots { get; private set; }

    public int MessageTotal { get; private set; }

    public System.Action<View>? InHook { get; set; }

    public Exception? CalcFailure { get; set; }

    public override bool Supplies(Name calc) => calc == "Wind";

    public override Num Calc(Calc call, View world) => CalcFailure is null ? call.Arguments[0] + Num.Ratio(1, 2) : throw CalcFailure;

    public override void Hook(Hook hook, View world, Outbox outbox)
    {
        if (hook.Name == "Loose")
        {
            outbox.Submit(Action.Damage(hook.Amount).To(hook.Recipient).By(hook.Situation.Source));
            InHook?.Invoke(world);
            Shots++;
        }
    }

    public override void BeforeTick(Input input, World world)
    {
        foreach (var message in input.Messages)
        {
            MessageTotal += message.Bytes[0];
            world.SetUserData(world.Entities()[message.Player], message.Bytes[0]);
        }
    }

    public override void Save(IBufferWriter<byte> writer) => writer.Write([Shots, (byte)MessageTotal]);

    public override void LoadSaved(ReadOnlySpan<byte> saved) => (Shots, MessageTotal) = (saved[0], saved[1]);
}

/// <summary>Two mages of the small rules, one for each of two players.</summary>
internal sealed class Duel : IDisposable
{
    public const string RulesPath = "bindings/c/tests/rules.toml";

    public Duel()
    {
        using var rules = Rules.Load(RulesPath);
        World = new(rules, 7, Game);
        (Health, Fireball, Shoot) = (rules.Life!.Value, rules.Ability("Fireball"), rules.Ability("Shoot"));
        Hero = World.Spawn(Spawn.Unit(rules.Unit("Mage")).Team(1).Player(0).At(new(0, 0)));
        Rival = World.Spawn(Spawn.Unit(rules.Unit("Mage")).Team(2).Player(1).At(new(10, 0)));
    }

    public Archery Game { get; } = new();

    public World World { get; }

    public Entity Hero { get; }

    public Entity Rival { get; }

    public AttributeId Health { get; }

    public AbilityId Fireball { get; }

    public AbilityId Shoot { get; }

    public void Cast(AbilityId ability)
    {
        World.Submit(Order.Activate(Hero, ability).At(Rival));
        World.Step();
    }

    public void Dispose() => World.Dispose();
}

/// <summary>One end of a perfect link between two peers.</summary>
internal sealed class Pipe(ushort other, Queue<byte[]> outgoing, Queue<byte[]> incoming) : ITransport
{
    public void Send(ushort peer, ReadOnlySpan<byte> datagram)
    {
        outgoing.Enqueue(peer == other ? datagram.ToArray() : throw new ArgumentOutOfRangeException(nameof(peer)));
    }

    public int Receive(out ushort peer, Span<byte> buffer)
    {
        peer = other;
        var datagram = incoming.TryDequeue(out var next) ? next : [];
        datagram.CopyTo(buffer);
        return datagram.Length;
    }
}
