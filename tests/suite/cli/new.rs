use std::fs;

use super::Sandbox;

#[test]
fn the_commands_that_it_suggests_work_in_what_it_writes() {
    let sandbox = Sandbox::with(&[]);
    let ran = sandbox.run(&["new", "deep/my game"]);
    ran.assert(0, &["mage.toml", "Next, in deep/my game"]);

    let suggested = ran.stdout.lines().filter_map(|line| line.strip_prefix("  lockcast "));
    let printed = suggested.map(|line| {
        let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
        let output = command.current_dir(sandbox.path("deep/my game")).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    });
    let [test, run] = &printed.collect::<Vec<_>>()[..] else { panic!("{}", ran.stdout) };
    assert!(test.ends_with("2 passed, 0 failed\n"), "{test}");
    assert!(run.contains("Fireball"), "{run}");
    sandbox.run(&["check", "--deny-warnings", "deep"]).assert(0, &[]);
}

#[test]
fn it_writes_beside_other_files() {
    let sandbox = Sandbox::with(&[("rules/notes.txt", "mine")]);
    sandbox.run(&["new", "."]).assert(0, &[]);
    assert!(sandbox.path("rules/game.toml").exists());
    assert_eq!(fs::read_to_string(sandbox.path("rules/notes.txt")).unwrap(), "mine");
}

#[test]
fn it_writes_nothing_if_anything_is_in_the_way() {
    for obstacle in ["game/scenarios/fireball.toml", "game/scenarios", "game"] {
        let sandbox = Sandbox::with(&[(obstacle, "mine")]);
        sandbox.run(&["new", "game"]).assert(2, &["already exists, so nothing was written"]);
        assert_eq!(fs::read_to_string(sandbox.path(obstacle)).unwrap(), "mine");
        assert!(!sandbox.path("game/rules").exists());
    }
}

#[test]
fn each_file_links_the_schema_that_it_writes() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run(&["new", "."]).assert(0, &[]);
    let schema = sandbox.run(&["schema"]).stdout;
    for file in lockcast::def::source_files(sandbox.path(".")).unwrap() {
        let text = fs::read_to_string(&file).unwrap();
        let link = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        assert_eq!(fs::read_to_string(file.with_file_name(link)).unwrap(), schema);
    }
}
