using System;
using System.Buffers;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Lockcast;

/// <summary>
/// A <see cref="Game"/> as the library's callbacks. Each is a static method with a delegate that is never collected,
/// which is what ahead-of-time compilation needs. They take turns, since they share the worlds that they lend.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "Its worlds are only lent.")]
internal sealed unsafe class GameBridge : CallbackTarget
{
    private static readonly SuppliesCallback SuppliesEntry = Supplies;
    private static readonly CalcCallback CalcEntry = Calc;
    private static readonly HookCallback HookEntry = Hook;
    private static readonly BeforeTickCallback BeforeTickEntry = BeforeTick;
    private static readonly IsOverCallback IsOverEntry = IsOver;
    private static readonly SaveCallback SaveEntry = Save;
    private static readonly LoadSavedCallback LoadSavedEntry = LoadSaved;

    private readonly Game game;
    private readonly View view = new(new WorldHandle());
    private readonly World editable = new(new WorldHandle(), isLent: true);
    private readonly ArrayBufferWriter<byte> saved = new();

    private GameBridge(Game game) => this.game = game;

    private Networked Networked => (Networked)game;

    public static GameBridge? Of(Game? game, out RawGame table)
    {
        table = default;
        if (game is null)
        {
            return null;
        }
        var bridge = new GameBridge(game);
        table.user = bridge.User;
        table.ownsMovement = game.OwnsMovement;
        table.supplies = Marshal.GetFunctionPointerForDelegate(SuppliesEntry);
        table.calc = Marshal.GetFunctionPointerForDelegate(CalcEntry);
        table.hook = Marshal.GetFunctionPointerForDelegate(HookEntry);
        table.beforeTick = Marshal.GetFunctionPointerForDelegate(BeforeTickEntry);
        table.isOver = Marshal.GetFunctionPointerForDelegate(IsOverEntry);
        if (game is Networked)
        {
            table.save = Marshal.GetFunctionPointerForDelegate(SaveEntry);
            table.loadSaved = Marshal.GetFunctionPointerForDelegate(LoadSavedEntry);
        }
        return bridge;
    }

    [MonoPInvokeCallback(typeof(SuppliesCallback))]
    private static bool Supplies(IntPtr user, Name name)
    {
        try
        {
            var bridge = Find<GameBridge>(user);
            lock (bridge)
            {
                return bridge.game.Supplies(name);
            }
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
            return false;
        }
    }

    [MonoPInvokeCallback(typeof(CalcCallback))]
    private static Num Calc(IntPtr user, Calc* call, IntPtr world)
    {
        try
        {
            var bridge = Find<GameBridge>(user);
            lock (bridge)
            {
                using var loan = bridge.view.Handle.Lend(world);
                return bridge.game.Calc(*call, bridge.view);
            }
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
            return default;
        }
    }

    [MonoPInvokeCallback(typeof(HookCallback))]
    private static bool Hook(IntPtr user, Hook* hook, IntPtr world, IntPtr outbox)
    {
        try
        {
            var bridge = Find<GameBridge>(user);
            lock (bridge)
            {
                using var loan = bridge.view.Handle.Lend(world);
                bridge.game.Hook(*hook, bridge.view, new Outbox(outbox));
                return true;
            }
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
            return false;
        }
    }

    [MonoPInvokeCallback(typeof(BeforeTickCallback))]
    private static bool BeforeTick(IntPtr user, Input* input, IntPtr world)
    {
        try
        {
            var bridge = Find<GameBridge>(user);
            lock (bridge)
            {
                using var loan = bridge.editable.Handle.Lend(world);
                bridge.game.BeforeTick(*input, bridge.editable);
                return true;
            }
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
            return false;
        }
    }

    [MonoPInvokeCallback(typeof(IsOverCallback))]
    private static bool IsOver(IntPtr user, IntPtr world)
    {
        try
        {
            var bridge = Find<GameBridge>(user);
            lock (bridge)
            {
                using var loan = bridge.view.Handle.Lend(world);
                return bridge.game.IsOver(bridge.view);
            }
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
            return false;
        }
    }

    [MonoPInvokeCallback(typeof(SaveCallback))]
    private static void Save(IntPtr user, IntPtr writer)
    {
        try
        {
            var bridge = Find<GameBridge>(user);
            lock (bridge)
            {
                bridge.saved.Clear();
                bridge.Networked.Save(bridge.saved);
                fixed (byte* bytes = bridge.saved.WrittenSpan)
                {
                    Native.lockcast_writer_write(writer, bytes, (nuint)bridge.saved.WrittenCount).Check();
                }
            }
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
        }
    }

    [MonoPInvokeCallback(typeof(LoadSavedCallback))]
    private static bool LoadSaved(IntPtr user, byte* bytes, nuint count)
    {
        try
        {
            var bridge = Find<GameBridge>(user);
            lock (bridge)
            {
                bridge.Networked.LoadSaved(new ReadOnlySpan<byte>(bytes, checked((int)count)));
                return true;
            }
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
            return false;
        }
    }
}
