using System;
using System.Text;

namespace Lockcast;

public readonly partial struct Num : IComparable<Num>
{
    /// <summary>0.</summary>
    public static readonly Num Zero;

    /// <summary>1.</summary>
    public static readonly Num One = 1;

    /// <summary>The largest number, just under 2,147,483,648.</summary>
    public static readonly Num MaxValue = new(long.MaxValue);

    /// <summary>The smallest number, -2,147,483,648.</summary>
    public static readonly Num MinValue = new(long.MinValue);

    private const double BitsInOne = 1L << 32;
    private const int MaxChars = 16;

    /// <summary>The number nearest to <c>numerator / denominator</c>, or 0 if <c>denominator</c> is 0.</summary>
    public static Num Ratio(int numerator, int denominator) => Native.lockcast_num_ratio(numerator, denominator);

    /// <summary>
    /// The nearest number, or 0 for NaN. It is for what one peer decides and then sends, such as a click: floats that
    /// each peer works out for itself may differ.
    /// </summary>
    public static Num FromDouble(double value) => Native.lockcast_num_from_double(value);

    /// <summary>Reads a decimal, such as "1.15", to the nearest number and in no culture.</summary>
    public static Num Parse(string text) => Native.lockcast_num_parse(Native.Whole(text), out var value).Then(value);

    /// <summary>The nearest double, for presentation.</summary>
    public double ToDouble() => Bits / BitsInOne;

    /// <summary>The nearest float, for presentation.</summary>
    public float ToSingle() => (float)ToDouble();

    /// <summary>Settled, then rounded down.</summary>
    public int ToInt() => Native.lockcast_num_to_int(this);

    /// <summary>Rounded to the nearest 0.0001. Compare settled numbers, to ignore binary dust.</summary>
    public Num Settled() => Native.lockcast_num_settled(this);

    /// <summary>Settled, then rounded down.</summary>
    public Num Floor() => Native.lockcast_num_floor(this);

    /// <summary>Settled, then rounded up.</summary>
    public Num Ceil() => Native.lockcast_num_ceil(this);

    /// <summary>Settled, then rounded to the nearest whole number, with ties away from zero.</summary>
    public Num Round() => Native.lockcast_num_round(this);

    /// <summary>The square root, rounded down. That of a negative is 0.</summary>
    public Num Sqrt() => Native.lockcast_num_sqrt(this);

    /// <summary>Its size, without the sign.</summary>
    public Num Abs() => Bits < 0 ? -this : this;

    /// <summary>Raised to a power, as <c>pow</c> in a formula.</summary>
    public Num Pow(Num exponent) => Native.lockcast_num_pow(this, exponent);

    /// <summary>The smaller of two.</summary>
    public static Num Min(Num left, Num right) => left < right ? left : right;

    /// <summary>The larger of two.</summary>
    public static Num Max(Num left, Num right) => left > right ? left : right;

    /// <inheritdoc/>
    public int CompareTo(Num other) => Bits.CompareTo(other.Bits);

    /// <summary>Writes what <see cref="ToString"/> gives, with no garbage. 16 characters always hold it.</summary>
    public bool TryFormat(Span<char> destination, out int charsWritten)
    {
        Span<byte> text = stackalloc byte[MaxChars + 1];
        Native.lockcast_num_to_text(this, ref text[0], (nuint)text.Length, out var length).Check();
        var fits = (int)length <= destination.Length;
        charsWritten = fits ? Encoding.UTF8.GetChars(text[..(int)length], destination) : 0;
        return fits;
    }

    /// <summary>As a decimal, settled and with no trailing zeros.</summary>
    public override string ToString()
    {
        Span<char> text = stackalloc char[MaxChars];
        TryFormat(text, out var length);
        return new(text[..length]);
    }

    /// <summary>A whole number. There is no such conversion from a float, which could desync.</summary>
    public static implicit operator Num(int whole) => new((long)whole << 32);

    /// <summary>The nearest double.</summary>
    public static explicit operator double(Num number) => number.ToDouble();

    /// <summary>The nearest float.</summary>
    public static explicit operator float(Num number) => number.ToSingle();

    /// <summary>The sum.</summary>
    public static Num operator +(Num left, Num right) => Native.lockcast_num_add(left, right);

    /// <summary>The difference.</summary>
    public static Num operator -(Num left, Num right) => Native.lockcast_num_sub(left, right);

    /// <summary>The product, rounded down.</summary>
    public static Num operator *(Num left, Num right) => Native.lockcast_num_mul(left, right);

    /// <summary>The quotient, rounded toward zero. It is 0 if the divisor is.</summary>
    public static Num operator /(Num left, Num right) => Native.lockcast_num_div(left, right);

    /// <summary>The remainder, with the sign of the divisor.</summary>
    public static Num operator %(Num left, Num right) => Native.lockcast_num_modulo(left, right);

    /// <summary>The opposite.</summary>
    public static Num operator -(Num number) => Zero - number;

    /// <summary>Whether the left is less, to the last bit.</summary>
    public static bool operator <(Num left, Num right) => left.Bits < right.Bits;

    /// <summary>Whether the left is more, to the last bit.</summary>
    public static bool operator >(Num left, Num right) => left.Bits > right.Bits;

    /// <summary>Whether the left is no more, to the last bit.</summary>
    public static bool operator <=(Num left, Num right) => left.Bits <= right.Bits;

    /// <summary>Whether the left is no less, to the last bit.</summary>
    public static bool operator >=(Num left, Num right) => left.Bits >= right.Bits;
}

public readonly partial struct Point : IEquatable<Point>
{
    /// <summary>The point with these coordinates.</summary>
    public Point(Num x, Num y) => (this.x, this.y) = (x, y);

    /// <summary>The straight distance to another.</summary>
    public Num Distance(Point other) => Native.lockcast_point_distance(this, other);

    /// <summary>Its coordinates.</summary>
    public void Deconstruct(out Num x, out Num y) => (x, y) = (X, Y);

    /// <inheritdoc/>
    public bool Equals(Point other) => X == other.X && Y == other.Y;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Point other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => HashCode.Combine(X, Y);

    /// <inheritdoc/>
    public override string ToString() => $"({X}, {Y})";

    /// <summary>Whether they are the same place.</summary>
    public static bool operator ==(Point left, Point right) => left.Equals(right);

    /// <summary>Whether they are different places.</summary>
    public static bool operator !=(Point left, Point right) => !left.Equals(right);
}
