//! The internal half: imports, callbacks, safe handles and the structs that C# fills in.

use cbindgen::ir::{Function, ItemContainer, PrimitiveType, Struct, Type};

use crate::csharp::{PREAMBLE, Types, identifier, summary};

/// C's `bool` is one byte, and the marshaller's default is four.
const ONE_BYTE: &str = "MarshalAs(UnmanagedType.U1)";

pub fn file(types: &Types, version: &str) -> String {
    let mut file = format!(
        "{PREAMBLE}\ninternal static unsafe partial class Native\n{{\n    public const string Version = \"{version}\";\n"
    );
    file.extend(types.bindings.functions.iter().map(|function| import(types, function)));
    file += "}\n";
    for item in &types.bindings.items {
        file += &match item {
            ItemContainer::OpaqueItem(it) => handle(types, it.path.name()),
            ItemContainer::Typedef(it) => callback(types, it.path.name(), &it.aliased),
            _ => continue,
        };
    }
    file.extend(
        types.structs().filter(|it| Types::is_raw(it.path.name())).map(|it| raw(types, it)),
    );
    file
}

/// The attribute that the result needs, and its type.
fn result(types: &Types, ty: &Type, indent: &str) -> (String, String) {
    match ty {
        Type::Primitive(PrimitiveType::Bool) => {
            (format!("{indent}[return: {ONE_BYTE}]\n"), "bool".into())
        }
        _ => (String::new(), types.blittable(ty)),
    }
}

fn import(types: &Types, function: &Function) -> String {
    let name = function.path.name();
    let names: Vec<&str> =
        function.args.iter().map(|it| it.name.as_deref().unwrap_or("")).collect();
    let parameters = function.args.iter().enumerate().map(|(at, argument)| {
        let is_in_place = names.get(at + 1).is_some_and(|next| next.ends_with("capacity"))
            || name.ends_with("_free");
        format!("{} {}", parameter(types, &argument.ty, is_in_place), identifier(names[at]))
    });
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    let (attribute, result) = result(types, &function.ret, "    ");
    format!(
        "\n{}    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]\n\
         {attribute}    public static extern {result} {name}({parameters});\n",
        summary(&function.documentation, "    "),
    )
}

/// The runtime keeps a safe handle alive during a call, and refuses one that is disposed.
fn safe_handle(types: &Types, ty: &Type) -> Option<String> {
    let Type::Path(path) = ty else { return None };
    let is_owned = types.is_opaque(ty) && types.destructor(path.name()).is_some();
    is_owned.then(|| format!("{}Handle", path.name()))
}

fn parameter(types: &Types, ty: &Type, is_in_place: bool) -> String {
    let plain = types.blittable(ty);
    match ty {
        Type::Primitive(PrimitiveType::Bool) => format!("[{ONE_BYTE}] bool"),
        Type::Path(path) if path.name() == "Text" => {
            "[MarshalAs(UnmanagedType.LPUTF8Str)] string".into()
        }
        Type::Ptr { ty, is_const: true, .. } => safe_handle(types, ty).unwrap_or(plain),
        Type::Ptr { .. } if plain == "IntPtr" => plain,
        Type::Ptr { ty, .. } if is_in_place => format!("ref {}", types.blittable(ty)),
        Type::Ptr { ty, .. } => match &**ty {
            Type::Primitive(PrimitiveType::Bool) => format!("[{ONE_BYTE}] out bool"),
            Type::Ptr { ty, is_const: false, .. } => {
                format!("out {}", safe_handle(types, ty).expect("what is made can be freed"))
            }
            answer => format!("out {}", types.blittable(answer)),
        },
        _ => plain,
    }
}

fn handle(types: &Types, name: &str) -> String {
    types.destructor(name).map_or_else(String::new, |free| {
        format!(
            "\ninternal sealed class {name}Handle : Handle\n{{\n    \
             protected override void Free(IntPtr pointer) => Native.{free}(pointer);\n}}\n"
        )
    })
}

fn callback(types: &Types, name: &str, ty: &Type) -> String {
    let Type::FuncPtr { ret, args, .. } = ty else { return String::new() };
    let parameters = args.iter().map(|(name, ty)| {
        format!("{} {}", types.blittable(ty), identifier(name.as_deref().unwrap_or("")))
    });
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    let (attribute, result) = result(types, ret, "");
    format!(
        "\n[UnmanagedFunctionPointer(CallingConvention.Cdecl)]\n\
         {attribute}internal unsafe delegate {result} {name}({parameters});\n"
    )
}

fn raw(types: &Types, it: &Struct) -> String {
    let fields = it.fields.iter().map(|field| {
        format!("    public {} {};\n", types.blittable(&field.ty), identifier(&field.name))
    });
    format!(
        "\n[StructLayout(LayoutKind.Sequential)]\ninternal unsafe struct Raw{}\n{{\n{}}}\n",
        it.path.name(),
        fields.collect::<String>(),
    )
}
