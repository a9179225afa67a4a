//! Rules from several sources.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::Rules;
use crate::boundary::{Lock, Result, Status, Text, create, free, given, guard};

/// Merges files and text into one set of rules. What is wrong with them is reported by the build.
pub struct RulesBuilder(Lock<lc::RulesBuilder>);

fn add<const N: usize>(
    builder: Option<&RulesBuilder>,
    arguments: [Result<&str>; N],
    call: impl FnOnce(lc::RulesBuilder, [&str; N]) -> lc::RulesBuilder,
) -> Status {
    guard(|| {
        let mut texts = [""; N];
        for (text, argument) in texts.iter_mut().zip(arguments) {
            *text = argument?;
        }
        let mut builder = given(builder, "builder")?.0.write()?;
        *builder = call(std::mem::take(&mut builder), texts);
        Ok(())
    })
}

/// A builder with no sources yet.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_new(
    out: Option<&mut MaybeUninit<*mut RulesBuilder>>,
) -> Status {
    create(out, || Ok(RulesBuilder(Lock::new(lc::Rules::builder()))))
}

/// Frees it, unless it is in use. Null is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_builder_free(builder: *mut RulesBuilder) -> Status {
    // SAFETY: the caller gives null, or a live handle that it has finished with.
    unsafe { free(builder, |it| it.0.check_idle()) }
}

/// Adds a file or a folder tree.
/// cbindgen:changes=builder
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_path(
    builder: Option<&RulesBuilder>,
    path: Text,
) -> Status {
    add(builder, [path.get("path")], |it, [path]| it.path(path))
}

/// Adds TOML text. Errors give `name` as its file.
/// cbindgen:changes=builder
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_toml(
    builder: Option<&RulesBuilder>,
    name: Text,
    text: Text,
) -> Status {
    add(builder, [name.get("name"), text.get("text")], |it, [name, text]| it.toml(name, text))
}

/// Adds JSON text. Errors give `name` as its file.
/// cbindgen:changes=builder
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_json(
    builder: Option<&RulesBuilder>,
    name: Text,
    text: Text,
) -> Status {
    add(builder, [name.get("name"), text.get("text")], |it, [name, text]| it.json(name, text))
}

/// Hands over the text of a sheet, in place of a file. `name` is its `file`, as the rules write it.
/// cbindgen:changes=builder
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_sheet(
    builder: Option<&RulesBuilder>,
    name: Text,
    text: Text,
) -> Status {
    add(builder, [name.get("name"), text.get("text")], |it, [name, text]| it.sheet(name, text))
}

/// Lays a file, or each file of a folder, over the rules and the earlier patches.
/// cbindgen:changes=builder
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_patch(
    builder: Option<&RulesBuilder>,
    path: Text,
) -> Status {
    add(builder, [path.get("path")], |it, [path]| it.patch(path))
}

/// Lays TOML text over the rules and the earlier patches.
/// cbindgen:changes=builder
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_patch_toml(
    builder: Option<&RulesBuilder>,
    name: Text,
    text: Text,
) -> Status {
    add(builder, [name.get("name"), text.get("text")], |it, [name, text]| it.patch_toml(name, text))
}

/// Lays JSON text over the rules and the earlier patches.
/// cbindgen:changes=builder
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_patch_json(
    builder: Option<&RulesBuilder>,
    name: Text,
    text: Text,
) -> Status {
    add(builder, [name.get("name"), text.get("text")], |it, [name, text]| it.patch_json(name, text))
}

/// Overrides one key once all else is merged, such as "abilities.Nova.cooldown" with "2s".
/// cbindgen:changes=builder
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_set(
    builder: Option<&RulesBuilder>,
    path: Text,
    value: Text,
) -> Status {
    add(builder, [path.get("path"), value.get("value")], |it, [path, value]| it.set(path, value))
}

/// Checks and compiles what was added. The builder is left as it is.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_builder_build(
    builder: Option<&RulesBuilder>,
    out: Option<&mut MaybeUninit<*mut Rules>>,
) -> Status {
    create(out, || Ok(Rules(given(builder, "builder")?.0.read()?.clone().build()?)))
}
