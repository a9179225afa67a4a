//! The binary, end to end.

mod authoring;
mod check;
mod explain;
mod migrate;
mod new;
mod peer;
mod profile;
mod relay;
mod replay;
mod report;
mod run;
mod schema;
mod sweep;
#[cfg(target_os = "linux")]
mod sweep_memory;
mod test;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// A temporary folder to run the binary in.
pub struct Sandbox(TempDir);

/// What a run of the binary gave.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// With these files, each a relative path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = sandbox.path(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lockcast"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    /// Runs arguments that have no spaces of their own.
    pub fn run_line(&self, line: &str) -> Ran {
        self.run(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    pub fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or_default()
    }

    /// Asserts the exit status, and that each of `parts` was printed on either stream.
    #[track_caller]
    pub fn assert(&self, status: i32, parts: &[&str]) {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{all}");
        parts.iter().for_each(|part| assert!(all.contains(part), "no `{part}` in:\n{all}"));
    }
}

const RULES: (&str, &str) = (
    "rules/game.toml",
    r#"game.life = "Health"
attributes.Health.default = 100
abilities.Jab = { target = { kind = "entity" }, on_release = { damage = "roll(10, 10)" } }
"#,
);

const DUEL: (&str, &str) = (
    "scenarios/duel.toml",
    r#"[scenario]
rules = "../rules"
entities = [{ name = "hero", abilities = "Jab" }, { name = "rat" }]
script = [
  { at = 2, activate = "Jab", by = "hero", target = "rat" },
  { at = 3, expect = "rat.Health == 90" },
]
"#,
);

#[test]
fn every_command_has_help_with_an_example() {
    let sandbox = Sandbox::with(&[]);
    let help = sandbox.run(&["--help"]).stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"run"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        sandbox.run(&[command, "--help"]).assert(0, &["Example", &format!("  lockcast {command}")]);
    }
}
