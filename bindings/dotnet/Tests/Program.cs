using System.Reflection;
using System.Runtime.CompilerServices;

namespace Lockcast.Tests;

/// <summary>
/// Runs every public method of the test classes. Run it from the project's root, with the folder that the
/// <c>fixtures</c> example wrote and the path of that example.
/// </summary>
internal static class Program
{
    private static string[] arguments = [];

    public static string FixturesProgram => arguments[1];

    public static string Fixture(string name) => Path.Combine(arguments[0], name);

    private static int Main(string[] given)
    {
        arguments = given;
        Type[] classes = [typeof(Values), typeof(Reads), typeof(Commands), typeof(Callbacks), typeof(Sessions), typeof(Skirmish)];
        var tests = classes.SelectMany(it => it.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
        var failures = 0;
        foreach (var test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"{test.Name}: {failure.InnerException}");
                failures++;
            }
        }
        Console.WriteLine($"{tests.Count - failures} of {tests.Count} tests passed");
        return failures == 0 ? 0 : 1;
    }
}

internal static class Assertions
{
    public static void True(bool holds, [CallerArgumentExpression(nameof(holds))] string text = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"not so: {text}");
        }
    }

    public static void Equal<T>(T expected, T actual, [CallerArgumentExpression(nameof(actual))] string text = "") =>
        True(EqualityComparer<T>.Default.Equals(expected, actual), $"{text} is {actual}, and should be {expected}");

    public static T Throws<T>(System.Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    public static void Fails(Status status, System.Action call) => Equal(status, Throws<LockcastException>(call).Status);

    public static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}
