using System;
using System.Runtime.InteropServices;

namespace Lockcast;

/// <summary>One of the library's handles. Disposing it during a call takes effect when the call ends.</summary>
internal abstract class Handle : SafeHandle
{
    private Handle? lender;

    protected Handle() : base(IntPtr.Zero, ownsHandle: true) => Native.CheckVersion();

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>What its callbacks call, which has to live as long as it does.</summary>
    public object? Callbacks { get; set; }

    /// <summary>What to do with the pointer at the end, in place of freeing it.</summary>
    public Action<IntPtr>? Ending { get; set; }

    /// <summary>Points into another handle, which is not freed before this one is.</summary>
    public void Borrow(Handle owner, IntPtr pointer)
    {
        var isHeld = false;
        owner.DangerousAddRef(ref isHeld);
        (lender, Callbacks) = (owner, owner.Callbacks);
        SetHandle(pointer);
    }

    /// <summary>Points to a callback's argument until the loan is disposed.</summary>
    public Loan Lend(IntPtr pointer)
    {
        var loan = new Loan(this, handle);
        SetHandle(pointer);
        return loan;
    }

    protected abstract void Free(IntPtr pointer);

    protected override bool ReleaseHandle()
    {
        if (lender is not null)
        {
            lender.DangerousRelease();
        }
        else if (Ending is not null)
        {
            Ending(handle);
        }
        else
        {
            Free(handle);
        }
        return true;
    }

    internal readonly struct Loan(Handle borrower, IntPtr previous) : IDisposable
    {
        public void Dispose() => borrower.SetHandle(previous);
    }
}

/// <summary>
/// An object that callbacks find by their <c>user</c> pointer. The pointer does not keep it alive, or a game that
/// refers to its own world could never be collected. The handle that makes the calls does.
/// </summary>
internal abstract class CallbackTarget
{
    private GCHandle self;

    protected CallbackTarget() => self = GCHandle.Alloc(this, GCHandleType.Weak);

    ~CallbackTarget() => self.Free();

    public IntPtr User => GCHandle.ToIntPtr(self);

    protected static T Find<T>(IntPtr user) where T : CallbackTarget => (T)GCHandle.FromIntPtr(user).Target;
}

/// <summary>Mono and IL2CPP know this by its name, and compile the method's native entry ahead of time.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
{
    public Type Type { get; } = type;
}
