//! Large rules load, and what is past a limit is refused before it can exhaust the stack.

use lockcast::{Code, Rules};

use super::{errors, load};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// Runs on the stack that a main thread has on Windows.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn long_chains_of_attributes_passives_and_auras_need_no_stack() {
    const LENGTH: usize = 3000;
    let chains = |last: usize| {
        lines(LENGTH, |n| {
            let next = if n + 1 == LENGTH { last } else { n + 1 };
            format!(
                "attributes.A{n}.max = 'A{next}'\nabilities.B{n}.passive = 'E{next}'\n\
                 effects.E{n} = {{ duration = 'infinite', grants_abilities = 'B{n}', aura = {{ effect = 'E{next}', relation = 'any' }} }}"
            )
        }) + &format!("attributes.A{LENGTH} = {{}}\neffects.E{LENGTH}.duration = 'infinite'")
    };
    let (open, closed) = (chains(LENGTH), chains(0));
    on_a_small_stack(move || {
        assert_eq!(Rules::from_toml(&open).unwrap().effects().len(), LENGTH + 1);
        let error = Rules::from_toml(&closed).unwrap_err();
        let codes: Vec<Code> = error.diagnostics().iter().map(|it| it.code()).collect();
        assert_eq!(codes, [Code::Cycle, Code::Cycle]);
    });
}

#[test]
fn the_deepest_formula_in_the_deepest_action_loads() {
    let formula = format!("{}level{}", "abs(".repeat(127), ")".repeat(127));
    let text = format!("abilities.A.on_start.{}heal = '{formula}'", "do.".repeat(60));
    on_a_small_stack(move || {
        let rules = load(&text).unwrap();
        assert_eq!(
            Rules::from_bytes(&rules.to_bytes()).unwrap().fingerprint(),
            rules.fingerprint()
        );
    });
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let heal = |formula: String| format!("abilities.A.on_start.heal = '{formula}'");
    for text in [
        heal(format!("{}1{}", "(".repeat(1000), ")".repeat(1000))),
        heal("-".repeat(1000) + "1"),
        heal("level + ".repeat(128) + "1"),
        heal(format!("max({}1)", "1, ".repeat(100_000))),
        format!("abilities.A.on_start.{}heal = 1", "do.".repeat(61)),
        format!("abilities.A.tags = {}{}", "[".repeat(10_000), "]".repeat(10_000)),
        format!(
            "abilities.A.on_start.move = [{}]",
            "'self',".repeat(lockcast::Order::MAX_ITEMS + 1)
        ),
        format!("[effects.{}]", "A".repeat(257)),
    ] {
        assert_eq!(errors(&text)[0].code(), Code::TooLarge, "{}", &text[..60]);
    }
    let json = format!("{}1{}", "{\"a\":".repeat(10_000), "}".repeat(10_000));
    assert_eq!(Rules::from_json(&json).unwrap_err().diagnostics()[0].code(), Code::TooLarge);
}

#[test]
fn a_flood_of_errors_is_cut_short_and_says_so() {
    let errors = errors(&lines(600, |n| format!("abilities.A{n}.cooldown = 8")));
    assert_eq!(errors.len(), 501);
    assert!(errors[500].message().contains("not listed"));
}
