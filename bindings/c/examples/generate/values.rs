//! The public half: enums, and read-only structs that have C's layout and C#'s manners.

use cbindgen::ir::{Enum, Field, ItemContainer, Struct, Type};
use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use crate::csharp::{PREAMBLE, Types, identifier, summary};

/// Only the structs that C# fills in have these.
const INTERNAL: &[&str] = &["ActionKind", "OrderKind"];

pub fn file(types: &Types) -> String {
    let mut file = String::from(PREAMBLE);
    for item in &types.bindings.items {
        if let ItemContainer::Enum(it) = item {
            file += &enumeration(it);
        }
    }
    for it in types.structs().filter(|it| !Types::is_raw(it.path.name())) {
        file += &match &it.fields[..] {
            [bits] if bits.name == "bits" => wrapper(types, it, bits),
            _ => record(types, it),
        };
    }
    file
}

fn enumeration(it: &Enum) -> String {
    let name = it.path.name();
    let access = if INTERNAL.contains(&name) { "internal" } else { "public" };
    let prefix = format!("{}_", it.export_name.to_shouty_snake_case());
    let variants = it.variants.iter().map(|it| {
        let name = it.export_name.trim_start_matches(&prefix).to_upper_camel_case();
        format!(
            "{}    {name},
",
            summary(&it.documentation, "    ")
        )
    });
    format!(
        "\n{}{access} enum {name}\n{{\n{}}}\n",
        summary(&it.documentation, ""),
        variants.collect::<String>()
    )
}

/// A number with a type of its own, and equality.
fn wrapper(types: &Types, it: &Struct, bits: &Field) -> String {
    let (name, ty) = (it.path.name(), types.blittable(&bits.ty));
    let (about, about_bits) =
        (summary(&it.documentation, ""), summary(&bits.documentation, "    "));
    let is_none = match name {
        "Num" | "Reasons" => "",
        _ => {
            "    /// <summary>Whether it is the default, which names nothing.</summary>\n    public bool IsNone => Bits == 0;\n"
        }
    };
    format!(
        "
{about}[StructLayout(LayoutKind.Sequential)]
public readonly partial struct {name} : IEquatable<{name}>
{{
    private {name}({ty} bits) => Bits = bits;
{about_bits}    public {ty} Bits {{ get; }}
{is_none}    /// <summary>The one that gave these bits.</summary>
    public static {name} FromBits({ty} bits) => new(bits);
    /// <inheritdoc/>
    public bool Equals({name} other) => Bits == other.Bits;
    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is {name} other && Equals(other);
    /// <inheritdoc/>
    public override int GetHashCode() => Bits.GetHashCode();
    /// <summary>Whether they have the same bits.</summary>
    public static bool operator ==({name} left, {name} right) => left.Bits == right.Bits;
    /// <summary>Whether their bits differ.</summary>
    public static bool operator !=({name} left, {name} right) => left.Bits != right.Bits;
}}
"
    )
}

/// One that points into the library's memory is a `ref struct`, which cannot outlive its callback.
fn borrows(types: &Types, it: &Struct) -> bool {
    it.fields.iter().any(|field| match &field.ty {
        Type::Path(path) => types.structs().any(|it| it.path == *path.path() && borrows(types, it)),
        ty => ty.is_ptr(),
    })
}

fn record(types: &Types, it: &Struct) -> String {
    let kind = if borrows(types, it) { "unsafe ref" } else { "" };
    let fields = it.fields.iter().map(|field| {
        format!(
            "    private readonly {} {};\n",
            types.blittable(&field.ty),
            identifier(&field.name)
        )
    });
    let properties = (0..it.fields.len()).filter_map(|at| property(types, &it.fields, at));
    format!(
        "\n{}[StructLayout(LayoutKind.Sequential)]\n{}\n{{\n{}\n{}}}\n",
        summary(&it.documentation, ""),
        format!("public readonly {kind} partial struct {}", it.path.name()).replace("  ", " "),
        fields.collect::<String>(),
        properties.collect::<String>(),
    )
}

/// A field with a `has_` is nullable, and a pointer and the count after it are one span.
fn property(types: &Types, fields: &[Field], at: usize) -> Option<String> {
    let Field { name, ty, documentation, .. } = &fields[at];
    if name.starts_with("has_") || (at > 0 && fields[at - 1].ty.is_ptr()) {
        return None;
    }
    let (field, has) = (identifier(name), format!("has_{name}"));
    let (ty, value) = match (ty, types.blittable(ty)) {
        // No span can hold a struct that borrows, so a list of those is written by hand.
        (_, ty) if ty.starts_with("Raw") => return None,
        (Type::Ptr { ty, .. }, _) => (
            format!("ReadOnlySpan<{}>", types.blittable(ty)),
            format!("new({field}, (int){})", identifier(&fields[at + 1].name)),
        ),
        (_, ty) if ty == "Flag" => ("bool".into(), field),
        (_, ty) if fields.iter().any(|it| it.name == has) => {
            (format!("{ty}?"), format!("{} ? {field} : null", identifier(&has)))
        }
        (_, ty) => (ty, field),
    };
    let (about, name) = (summary(documentation, "    "), name.to_upper_camel_case());
    Some(format!("{about}    public {ty} {name} => {value};\n"))
}
