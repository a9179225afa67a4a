//! Constants, templates, sheets, patches and notes.

mod constants;
mod describe;
mod lints;
mod notes;
mod patches;
mod sheets;
mod templates;

use lockcast::{Code, Diagnostic, Rules, RulesBuilder};

const GAME: &str =
    "game = { edition = 2, life = 'Health' }\nattributes = { Health.default = 100, Mana = {} }";

/// `text`, as the file `rules.toml`, in a game that has `Health` and `Mana`.
fn rules(text: &str) -> RulesBuilder {
    Rules::builder().toml("game.toml", GAME).toml("rules.toml", text)
}

/// Asserts that it is the same as some rules that are written out.
#[track_caller]
fn assert_same(builder: RulesBuilder, written_out: &str) {
    let expanded = builder.clone().expand().unwrap().rules;
    let [built, plain] = [builder, rules(written_out)].map(|it| it.build().unwrap().fingerprint());
    assert_eq!(built, plain, "it expands to {}", serde_json::json!(expanded));
}

/// Its only error.
#[track_caller]
fn error(builder: RulesBuilder) -> Diagnostic {
    let error = builder.build().unwrap_err();
    assert_eq!(error.diagnostics().len(), 1, "{error}");
    error.diagnostics()[0].clone()
}

/// Asserts that its only error has this code, underlines `text` at `place`, which is a file and a
/// line, and mentions `word`.
#[track_caller]
fn assert_error(builder: RulesBuilder, code: Code, (place, text): (&str, &str), word: &str) {
    let error = error(builder);
    let at = error.location().unwrap_or_else(|| panic!("{error}"));
    let found = (error.code(), format!("{}:{}", at.file(), at.line()), &at.text()[at.span()]);
    assert_eq!(found, (code, place.into(), text), "{error}");
    assert!(error.to_string().contains(word), "{error}");
}
