using System;
using System.Collections.Generic;

namespace Lockcast;

/// <summary>Merges files and text into one set of rules. Their order matters only among patches.</summary>
public sealed class RulesBuilder
{
    private readonly List<Func<RulesBuilderHandle, Status>> steps = [];

    internal RulesBuilder()
    {
    }

    /// <summary>Adds a file or a folder tree.</summary>
    public RulesBuilder Path(string path) =>
        Add(builder => Native.lockcast_rules_builder_path(builder, Native.Whole(path)));

    /// <summary>Adds TOML text. Errors give the name as its file.</summary>
    public RulesBuilder Toml(string name, string text) =>
        Add(builder => Native.lockcast_rules_builder_toml(builder, Native.Whole(name), Native.Whole(text)));

    /// <summary>Adds JSON text. Errors give the name as its file.</summary>
    public RulesBuilder Json(string name, string text) =>
        Add(builder => Native.lockcast_rules_builder_json(builder, Native.Whole(name), Native.Whole(text)));

    /// <summary>
    /// Hands over the text of a sheet, in place of a file. The name is its <c>file</c>, as the rules write it.
    /// </summary>
    public RulesBuilder Sheet(string name, string text) =>
        Add(builder => Native.lockcast_rules_builder_sheet(builder, Native.Whole(name), Native.Whole(text)));

    /// <summary>Lays a file, or each file of a folder, over the rules and the earlier patches.</summary>
    public RulesBuilder Patch(string path) =>
        Add(builder => Native.lockcast_rules_builder_patch(builder, Native.Whole(path)));

    /// <summary>Lays TOML text over the rules and the earlier patches.</summary>
    public RulesBuilder PatchToml(string name, string text) =>
        Add(builder => Native.lockcast_rules_builder_patch_toml(builder, Native.Whole(name), Native.Whole(text)));

    /// <summary>Lays JSON text over the rules and the earlier patches.</summary>
    public RulesBuilder PatchJson(string name, string text) =>
        Add(builder => Native.lockcast_rules_builder_patch_json(builder, Native.Whole(name), Native.Whole(text)));

    /// <summary>Overrides one key once all else is merged, such as "abilities.Nova.cooldown" with "2s".</summary>
    public RulesBuilder Set(string path, string value) =>
        Add(builder => Native.lockcast_rules_builder_set(builder, Native.Whole(path), Native.Whole(value)));

    /// <summary>Checks and compiles what was added. Its exception has every error in every source.</summary>
    public Rules Build()
    {
        using var builder = Native.lockcast_rules_builder_new(out var started).Then(started);
        steps.ForEach(step => step(builder).Check());
        return new(Native.lockcast_rules_builder_build(builder, out var made).Then(made));
    }

    private RulesBuilder Add(Func<RulesBuilderHandle, Status> step)
    {
        steps.Add(step);
        return this;
    }
}
