//! The README and the pages under `docs`. Their Rust runs as doctests, from `src/pages.rs`.

use std::fs;
use std::path::{Path, PathBuf};

use lockcast::Rules;
use lockcast::scenario::Source;

use crate::cases::path;

struct Page {
    /// From the project's root, with forward slashes.
    name: String,
    /// The lines outside its code blocks.
    prose: Vec<String>,
    blocks: Vec<Block>,
}

struct Block {
    line: usize,
    language: String,
    text: String,
}

impl Page {
    fn read(name: &str) -> Self {
        let text = fs::read_to_string(path(name)).unwrap();
        let mut page = Self { name: name.into(), prose: Vec::new(), blocks: Vec::new() };
        let mut lines = (1..).zip(text.lines());
        while let Some((line, start)) = lines.next() {
            let Some(language) = start.trim().strip_prefix("```") else {
                page.prose.push(start.into());
                continue;
            };
            let body = lines.by_ref().map(|(_, text)| text).take_while(|text| text.trim() != "```");
            let text = body.collect::<Vec<_>>().join("\n");
            page.blocks.push(Block { line, language: language.into(), text });
        }
        page
    }

    /// Each relative link's file, and its anchor or else "".
    fn links(&self) -> impl Iterator<Item = (PathBuf, &str)> {
        let targets = self.prose.iter().flat_map(|line| line.split("](").skip(1));
        let targets = targets.filter_map(|rest| rest.split(')').next());
        targets.filter(|target| !target.contains("://")).map(|target| {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let own = path(&self.name);
            (if file.is_empty() { own } else { own.with_file_name(file) }, anchor)
        })
    }

    fn has_anchor(&self, anchor: &str) -> bool {
        let headings = self.prose.iter().filter(|line| line.starts_with('#'));
        headings.map(|line| line.trim_start_matches('#').trim().to_lowercase()).any(|heading| {
            let dashed = heading.replace(' ', "-");
            dashed.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "") == anchor
        })
    }

    fn is_at(&self, file: &Path) -> bool {
        file.canonicalize().ok() == path(&self.name).canonicalize().ok()
    }
}

/// The README comes first.
fn pages() -> Vec<Page> {
    let (mut pages, mut folders) = (vec![Page::read("README.md")], vec!["docs".to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(path(&folder)).unwrap() {
            let name = format!("{folder}/{}", entry.unwrap().file_name().display());
            if path(&name).is_dir() {
                folders.push(name);
            } else if name.ends_with(".md") {
                pages.push(Page::read(&name));
            }
        }
    }
    pages
}

/// Their code is tested by their own packages, so only their links are checked here.
fn other_pages() -> impl Iterator<Item = Page> {
    let guides = ["bevy", "c", "dotnet", "ggrs", "js"].map(|it| format!("bindings/{it}/README.md"));
    guides.into_iter().chain(["CHANGELOG.md".into()]).map(|name| Page::read(&name))
}

/// What is wrong with a block. Any other mark than these would let code go untested.
fn fault(block: &Block) -> Option<String> {
    match block.language.as_str() {
        "toml" => match Source::from_toml(&block.text) {
            source if source.is_scenario() => source.test().err().map(|error| error.to_string()),
            _ => Rules::from_toml(&block.text).err().map(|error| error.to_string()),
        },
        "rust" | "toml,fragment" | "json" | "csv" | "sh" | "console" | "text" => None,
        // `.ci/web` type-checks these.
        "ts" => None,
        other => Some(format!("a block is marked `{other}`")),
    }
}

#[track_caller]
fn assert_none(faults: impl Iterator<Item = String>) {
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_toml_block_loads_as_rules_or_passes_as_a_scenario() {
    let pages = pages();
    let blocks = || pages.iter().flat_map(|page| page.blocks.iter().map(move |it| (page, it)));
    assert!(blocks().filter(|(_, block)| block.language == "toml").count() > 10);
    assert_none(
        blocks()
            .filter_map(|(page, it)| Some(format!("{}:{}: {}", page.name, it.line, fault(it)?))),
    );
}

#[test]
fn a_wrong_block_is_found() {
    let is_wrong = |language: &str, text: &str| {
        fault(&Block { line: 1, language: language.into(), text: text.into() }).is_some()
    };
    assert!(is_wrong("toml", "effects.Burn.duratoin = '1s'"));
    assert!(is_wrong("toml", "scenario.script = { at = 1, expect = '1 > 2' }"));
    assert!(is_wrong("rust,ignore", ""));
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let listed = fs::read_to_string(path("src/pages.rs")).unwrap();
    let has_rust = |page: &Page| page.blocks.iter().any(|block| block.language == "rust");
    let missing = pages().into_iter().filter(|page| has_rust(page) && !listed.contains(&page.name));
    assert_none(missing.map(|page| format!("src/pages.rs lacks {}", page.name)));
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    let pages: Vec<_> = pages().into_iter().chain(other_pages()).collect();
    let resolves = |file: &Path, anchor: &str| match anchor {
        "" => file.exists(),
        _ => pages.iter().any(|page| page.is_at(file) && page.has_anchor(anchor)),
    };
    assert_none(pages.iter().flat_map(|page| {
        let broken = page.links().filter(|(file, anchor)| !resolves(file, anchor));
        broken.map(|(file, anchor)| format!("{}: {}#{anchor}", page.name, file.display()))
    }));
}

#[test]
fn every_page_can_be_reached_from_the_readme() {
    let mut unreached = pages();
    let mut reached = vec![unreached.remove(0)];
    while let Some(page) = reached.pop() {
        for (file, _) in page.links() {
            reached.extend(unreached.extract_if(.., |other| other.is_at(&file)));
        }
    }
    assert_none(unreached.into_iter().map(|page| page.name));
}

/// Its commands must print what it shows, where `...` is a gap.
#[cfg(feature = "cli")]
#[test]
fn the_tutorial_can_be_followed() {
    let tutorial = Page::read("docs/tutorial.md");
    let toml = tutorial.blocks.iter().filter(|block| block.language.starts_with("toml"));
    let [ward, unit, scenario] = toml.collect::<Vec<_>>()[..] else { panic!("not three blocks") };

    let sandbox = crate::cli::Sandbox::with(&[]);
    sandbox.run(&["new", "."]).assert(0, &[]);
    let transcripts = tutorial.blocks.iter().filter(|block| block.language == "console");
    let [first, second, third] = transcripts.collect::<Vec<_>>()[..] else { panic!("not three") };
    let follow = |transcript: &Block| {
        for command in transcript.text.split("$ lockcast ").skip(1) {
            let (line, shown) = command.split_once('\n').unwrap();
            let parts: Vec<_> = shown.split("...\n").map(str::trim).collect();
            sandbox.run_line(line).assert(0, &parts);
        }
    };
    let save = |name, text: &str| fs::write(sandbox.path(name), text).unwrap();
    follow(first);

    let mage = fs::read_to_string(sandbox.path("rules/mage.toml")).unwrap();
    let (rest, deleted) = mage.split_once("[units.Mage]\n").unwrap();
    assert_eq!(deleted.lines().count(), 3, "the page says how many lines to delete");
    save("rules/ward.toml", &ward.text);
    save("rules/mage.toml", &format!("{rest}{}", unit.text));
    follow(second);

    save("scenarios/ward.toml", &scenario.text);
    follow(third);
}
