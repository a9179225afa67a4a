using Lockcast;
using Lockcast.Tests;

// A match with a rollback runs all ten callbacks: the game's seven, the transport's two and the observer.
using Duel first = new(), second = new();
Queue<byte[]> toFirst = new(), toSecond = new();
using var host = new Session(first.World, new Pipe(1, toSecond, toFirst), new(0, 2) { InputDelay = 0, LastTick = 20 });
using var guest = new Session(second.World, new Pipe(0, toFirst, toSecond), new(1, 2) { InputDelay = 0, LastTick = 20 });
var (observed, sent, progress) = (0, 0, Progress.Connecting);
for (var round = 0; round < 1000 && progress != Progress.Finished; round++)
{
    var now = TimeSpan.FromMilliseconds(round * 50);
    progress = host.Advance(now, world => observed += world.Events().Length + world.Currents(first.Health).Length);
    if (progress == Progress.Advanced && sent++ < 3)
    {
        guest.Send(Order.Activate(second.Rival, second.Shoot).At(second.Hero));
    }
    guest.Advance(now);
    host.TakeEvents();
}
var (health, rollbacks) = (host.World.Current(first.Hero, first.Health), host.Statistics().Rollbacks);
var tooltip = host.World.Describe(first.Hero, first.Fireball);
var slot = host.World.Rules.Name(host.World.ActionBar(first.Hero)[1].Ability);
Console.WriteLine($"{health} health after {first.Game.Shots} shots and {rollbacks} rollbacks. {slot}: {tooltip.Text}");
var isRight = health == Num.Parse("68.5") && first.Game.Shots == 3 && tooltip.Title == "Feuerkugel ☄";
return isRight && rollbacks > 0 && observed > 0 ? 0 : 1;
