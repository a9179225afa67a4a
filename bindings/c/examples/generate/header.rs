//! The C header.

use cbindgen::Bindings;
use cbindgen::ir::Type;

/// Every handle is a shared reference in Rust, so cbindgen makes each `const`. This takes that off
/// the one that a function is annotated as changing.
pub fn file(bindings: &mut Bindings) -> String {
    for function in &mut bindings.functions {
        let Some(changed) = function.annotations.atom("changes") else { continue };
        match function.args.iter_mut().find(|it| it.name == changed).map(|it| &mut it.ty) {
            Some(Type::Ptr { is_const, .. }) => *is_const = false,
            _ => panic!("{} has no pointer named {changed:?}", function.path),
        }
    }
    let mut header = Vec::new();
    bindings.write(&mut header);
    String::from_utf8_lossy(&header).into()
}
