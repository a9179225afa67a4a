//! `--report`. `.ci/web` tests the page itself, in a browser.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::ZlibDecoder;
use serde_json::{Value, json};

use super::{DUEL, RULES, Sandbox};

/// The summary and the details that a page holds.
pub(super) fn data(sandbox: &Sandbox, page: &str) -> (Value, Value) {
    let page = fs::read_to_string(sandbox.path(page)).unwrap();
    assert_eq!(page.matches("</script").count(), 3);
    let element = |id: &str| {
        let (_, rest) = page.split_once(&format!("<script id=\"{id}\"")).unwrap();
        rest.split(['>', '<']).nth(1).unwrap_or_default().to_owned()
    };
    let packed = BASE64_STANDARD.decode(element("details")).unwrap();
    let details = serde_json::from_reader(ZlibDecoder::new(&packed[..])).unwrap();
    (serde_json::from_str(&element("summary")).unwrap(), details)
}

#[test]
fn a_report_holds_the_match_and_changes_nothing_that_is_printed() {
    let sandbox = Sandbox::with(&[RULES, DUEL]);
    let ran = sandbox.run_line("run scenarios/duel.toml --report duel.html");
    assert_eq!(ran.stdout, sandbox.run_line("run scenarios/duel.toml").stdout);
    let (summary, details) = data(&sandbox, "duel.html");
    assert_eq!(
        ran.last_line(),
        format!("tick 3 checksum {}", summary["checksum"].as_str().unwrap())
    );
    let (course, damage) = (&details[0], &details[1][0]);
    assert_eq!(course["units"][0]["casts"], json!([{ "id": 0, "from": 2, "to": 2 }]));
    assert_eq!(course["units"][1]["values"], json!([[0, 1_000_000, 1, 0, 1, -100_000]]));
    assert_eq!(course["log"]["texts"][1], "hero hits rat with Jab for 10");
    assert_eq!(json!([damage["source"], damage["ability"], damage["amount"]]), json!([0, 0, 10.0]));
}

#[test]
fn a_replay_gives_the_same_report_as_the_run_that_it_records() {
    let sandbox = Sandbox::with(&[RULES, DUEL]);
    sandbox
        .run_line("run scenarios/duel.toml --record duel.replay --report run.html")
        .assert(0, &[]);
    sandbox.run_line("replay duel.replay --report replay.html").assert(0, &[]);
    assert_eq!(data(&sandbox, "replay.html"), data(&sandbox, "run.html"));
    sandbox.run_line("replay duel.replay --to 1 --report part.html").assert(0, &[]);
    assert_eq!(data(&sandbox, "part.html").0["last_tick"], 1);
}

#[test]
fn a_name_cannot_close_the_element_that_holds_it() {
    const NAME: &str = "</script <!-- style --";
    let scenario = format!("attributes.\"{NAME}\".default = 1\n[scenario]");
    let sandbox = Sandbox::with(&[("odd.toml", &scenario)]);
    sandbox.run_line("run odd.toml --report odd.html").assert(0, &[]);
    assert_eq!(data(&sandbox, "odd.html").0["attributes"], json!([NAME]));
}

#[test]
fn a_report_overwrites_nothing_but_a_page() {
    let sandbox = Sandbox::with(&[RULES, DUEL, ("old.HTML", "old")]);
    let report_to = |path| sandbox.run(&["run", DUEL.0, "--report", path]);
    report_to(DUEL.0).assert(2, &["only an .html file"]);
    assert_eq!(fs::read_to_string(sandbox.path(DUEL.0)).unwrap(), DUEL.1);
    report_to("rules").assert(2, &["this is a folder"]);
    report_to("absent/duel.html").assert(2, &["no such folder"]);
    report_to("old.HTML").assert(0, &[]);
    assert_eq!(data(&sandbox, "old.HTML").0["title"], "duel");
}
