//! Loading rules: what is accepted, what is refused and how, and what the fingerprint sees.

mod bytes;
mod errors;
mod files;
mod fingerprint;
mod many;
mod size;
mod sources;
mod warnings;

use lockcast::{Diagnostic, Rules};

/// What the one-line cases build on.
const BASE: &str = r#"
[game]
life = "Health"
tags = "State.Stun"
[attributes]
Health = { default = 100, min = 0, max = 100 }
Mana = { default = 50, min = 0, max = 50 }
Might = { derived = "2 * Mana" }
[effects.Burn]
duration = "3s"
[effects.Zap]
[abilities.Jab]
"#;

/// Rules that use most keys. It is pinned by its fingerprint, so it never changes.
const BROAD: &str = include_str!("broad.toml");

fn load(text: &str) -> Result<Rules, lockcast::LoadError> {
    Rules::builder().toml("base", BASE).toml("case", text).build()
}

fn errors(text: &str) -> Vec<Diagnostic> {
    load(text).expect_err(text).diagnostics().to_vec()
}

fn underlined(diagnostic: &Diagnostic) -> &str {
    diagnostic.location().map_or("", |at| &at.text()[at.span()])
}
