//! For the C tests: a call of every function that has a status, with nothing but zeros.

use cbindgen::ir::{Function, Type};

use crate::csharp::Types;

pub fn file(types: &Types) -> String {
    let has_status =
        |it: &&Function| matches!(&it.ret, Type::Path(path) if path.name() == "Status");
    let calls = types.bindings.functions.iter().filter(has_status).map(|function| {
        let name = function.path.name();
        let (mut zeros, mut arguments) = (String::new(), Vec::new());
        for (at, argument) in function.args.iter().enumerate() {
            arguments.push(match &argument.ty {
                Type::Path(path) => {
                    zeros += &format!("ZEROED({}, a{at}); ", path.export_name());
                    format!("a{at}")
                }
                _ => "0".into(),
            });
        }
        let status = match name {
            "lockcast_num_to_text" => "SHORT_BUFFER",
            _ if name.ends_with("_free") => "OK",
            _ => "NULL_POINTER",
        };
        format!("{{ {zeros}GIVES({status}, {name}({})); calls++; }}\n", arguments.join(", "))
    });
    format!(
        "// Written by `cargo run -p lockcast-c --example generate`. Do not edit.\n{}",
        calls.collect::<String>()
    )
}
