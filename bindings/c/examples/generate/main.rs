//! Writes the C header and the raw half of the .NET package, from one reading of this crate.
//! With `--check` it writes nothing, and fails if anything is out of date.

mod calls;
mod csharp;
mod header;
mod null_calls;
mod values;

use std::error::Error;
use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml"))?;
    let version = env!("CARGO_PKG_VERSION");
    config.after_includes = Some(format!("\n#define LOCKCAST_VERSION \"{version}\""));
    let source = cbindgen::Builder::new().with_src(root.join("src/lib.rs"));
    let mut bindings = source.with_config(config).generate()?;

    let types = csharp::Types::of(&bindings);
    let files = [
        ("../dotnet/Lockcast/Generated/Native.g.cs", calls::file(&types, version)),
        ("../dotnet/Lockcast/Generated/Values.g.cs", values::file(&types)),
        ("tests/null_calls.inc", null_calls::file(&types)),
        ("include/lockcast.h", header::file(&mut bindings)),
    ];
    let is_check = std::env::args().any(|argument| argument == "--check");
    for (name, text) in files {
        if fs::read_to_string(root.join(name)).is_ok_and(|old| old == text) {
            continue;
        } else if is_check {
            Err(format!(
                "{name} is out of date: run `cargo run -p lockcast-c --example generate`"
            ))?;
        }
        fs::write(root.join(name), text)?;
    }
    Ok(())
}
