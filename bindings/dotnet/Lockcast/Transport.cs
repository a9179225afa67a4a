using System;
using System.Runtime.InteropServices;

namespace Lockcast;

/// <summary>
/// The game's own way to carry datagrams, such as a platform's relay. They may be lost, repeated or reordered. A
/// peer is a player's number, or 65,535 for a lockcast relay. On a mesh, it must be sure of who sent what.
/// </summary>
public interface ITransport
{
    /// <summary>Sends a datagram of up to 1,400 bytes without blocking, or drops it.</summary>
    void Send(ushort peer, ReadOnlySpan<byte> datagram);

    /// <summary>Writes the next datagram that has arrived, and gives its length, or 0 for none.</summary>
    int Receive(out ushort peer, Span<byte> buffer);
}

/// <summary>A UDP socket, for one session.</summary>
public sealed class UdpTransport : IDisposable
{
    private UdpTransport(TransportHandle handle) => Handle = handle;

    /// <summary>The port that it is bound to. Ask before a session takes it.</summary>
    public ushort Port => Native.lockcast_transport_port(Handle, out var value).Then(value);

    internal TransportHandle Handle { get; }

    /// <summary>Binds an address, such as "0.0.0.0:7000". With port 0 the system chooses.</summary>
    public static UdpTransport Bind(string address) =>
        new(Native.lockcast_transport_udp(Native.Whole(address), out var made).Then(made));

    /// <summary>Says where a player is, as "HOST:PORT". Looking up a name may block.</summary>
    public void SetAddress(ushort peer, string address) =>
        Native.lockcast_transport_set_address(Handle, peer, Native.Whole(address)).Check();

    /// <summary>Closes the socket, unless a session has taken it.</summary>
    public void Dispose() => Handle.Dispose();
}

internal sealed unsafe class TransportBridge(ITransport transport) : CallbackTarget
{
    private static readonly SendCallback SendEntry = Send;
    private static readonly ReceiveCallback ReceiveEntry = Receive;

    private readonly ITransport transport = transport ?? throw new ArgumentNullException(nameof(transport));

    public static SessionHandle Start(WorldView world, ITransport transport, Settings settings)
    {
        var bridge = new TransportBridge(transport);
        var send = Marshal.GetFunctionPointerForDelegate(SendEntry);
        var receive = Marshal.GetFunctionPointerForDelegate(ReceiveEntry);
        using var handle = Native.lockcast_transport_new(bridge.User, send, receive, out var made).Then(made);
        handle.Callbacks = bridge;
        return settings.Start(world, handle);
    }

    [MonoPInvokeCallback(typeof(SendCallback))]
    private static void Send(IntPtr user, ushort peer, byte* bytes, nuint count)
    {
        try
        {
            Find<TransportBridge>(user).transport.Send(peer, new(bytes, (int)count));
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
        }
    }

    [MonoPInvokeCallback(typeof(ReceiveCallback))]
    private static nuint Receive(IntPtr user, ushort* peer, byte* bytes, nuint capacity)
    {
        try
        {
            return checked((nuint)Find<TransportBridge>(user).transport.Receive(out *peer, new(bytes, (int)capacity)));
        }
        catch (Exception exception)
        {
            Native.Defer(exception);
            return 0;
        }
    }
}
