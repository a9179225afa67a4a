use lockcast::{Code, Rules, RulesBuilder};
use proptest::prelude::*;

use super::{assert_error, assert_same, error, rules};

const GUNS: &str = "[sheets.guns]\nfile = 'guns.csv'\nkey = 'Gun'
abilities = { cooldown = '60s / row.RPM', on_release.damage = \"row.'Base harm'\", refund = 'row.Back' }";

const WRITTEN_OUT: &str = "[abilities]
    Colt = { cooldown = '60s / 120', on_release.damage = 12, refund = 0.15 }
    'Uzi, short' = { cooldown = '60s / 1500', on_release.damage = 7.5 }";

fn guns(text: &str) -> RulesBuilder {
    rules(GUNS).sheet("guns.csv", text)
}

/// A sheet with the key `K`, and these other keys.
fn sheet(keys: &str, text: &str) -> RulesBuilder {
    rules(&format!("[sheets.s]\nfile = 's.csv'\nkey = 'K'\n{keys}")).sheet("s.csv", text)
}

#[test]
fn a_sheet_is_the_same_however_it_was_saved() {
    let clean = "Gun,RPM,Base harm,Back\nColt,120,12,0.15\n\"Uzi, short\",1500,7.5,\n";
    for text in [
        clean,
        clean.trim_end(),
        &clean.replace('\n', "\r\n"),
        &clean.replace('\n', "\r"),
        "\u{feff}sep=;\nGun, and other arms;;;\n;;;\nGUN;rpm;\"Base\nharm\";Back\n\nColt;120;12,00;15 %\n;;;\nUzi, short;1 500;7,5;\n",
        "Back\tGun\tRPM\tBase harm\tNote\n15%\tColt\t120\t12\t\n\tUzi, short\t1.5E+03\t7.5\t5\" long\n\t\t\t\tto do\n",
        ",Gun , RPM , Base harm , Back\n, \"Colt\" , \"120\" ,\u{a0}12 , .15\n, \"Uzi, short\", +1500, 7.5\n",
    ] {
        assert_same(guns(text), WRITTEN_OUT);
    }
}

#[test]
fn a_fault_in_a_sheet_points_at_its_cell() {
    for (rows, code, place, word) in [
        ("Colt,fast,1,", Code::WrongType, ("guns.csv:2", "fast"), "abilities.Colt.cooldown"),
        ("Colt,\"1,500\",1,", Code::DecimalComma, ("guns.csv:2", "\"1,500\""), "ambiguous"),
        ("Colt,1,500,1,0", Code::Syntax, ("guns.csv:2", "Colt,1,500,1,0"), "5 cells"),
        ("Colt,1,1,50", Code::OutOfRange, ("guns.csv:2", "50"), "abilities.Colt.refund"),
        ("Colt,1) + (2,1,", Code::WrongType, ("guns.csv:2", "1) + (2"), "not a number"),
        ("Colt,1,source.Mana,", Code::WrongType, ("guns.csv:2", "source.Mana"), "not a number"),
        ("Colt,1,1,\n\nColt ,2,2,", Code::Duplicate, ("guns.csv:4", "Colt"), "first at guns.csv:2"),
        ("Colt,1,1,\nFrom the wiki", Code::Syntax, ("guns.csv:3", "From the wiki"), "no separator"),
        ("Colt,1,1,\n,2,2,", Code::MissingKey, ("guns.csv:3", ",2,2,"), "no key"),
        ("\"Colt,1,1,\nUzi,2,2,", Code::Syntax, ("guns.csv:2", "\""), "never closed"),
    ] {
        assert_error(guns(&format!("Gun,RPM,Base harm,Back\n{rows}")), code, place, word);
    }
}

#[test]
fn a_missing_file_key_or_column_points_at_the_rules() {
    assert_error(rules(GUNS), Code::Unreadable, ("rules.toml:2", "'guns.csv'"), "guns.csv");
    assert_error(guns("Guns,RPM"), Code::UnknownName, ("rules.toml:3", "'Gun'"), "`Guns`");
    assert_error(guns(""), Code::UnknownName, ("rules.toml:3", "'Gun'"), "no header");
    let lacking = guns("Gun,RMP,Base harm,Back\nA,1,1,1\nB,1,1,1");
    assert_error(lacking, Code::UnknownName, ("rules.toml:4", "row.RPM"), "`RMP`");
    let twice = guns("Gun,RPM,RPM,Base harm,Back");
    assert_error(twice, Code::Duplicate, ("rules.toml:4", "row.RPM"), "2 columns");
    assert_error(
        sheet("rows = [3, 2]", "K"),
        Code::OutOfRange,
        ("rules.toml:4", "[3, 2]"),
        "first",
    );
    assert_error(sheet("unit = {}", "K"), Code::UnknownKey, ("rules.toml:4", "unit"), "`units`");
    let both = sheet("units = {}\n[units.A]", "K\nA");
    assert_error(both, Code::Duplicate, ("s.csv:2", "A"), "first at rules.toml:5");
    let outside = rules("units.A.radius = 'row.Size'");
    assert_error(outside, Code::MisplacedRead, ("rules.toml:1", "row.Size"), "sheet");
}

#[test]
fn rows_counts_the_lines_of_the_file() {
    let text = "title\r\n\r\nK,Note\r\nA,\"two\r\nlines\"\r\n\r\nB\r\nC\r\nB\r\n";
    assert_same(sheet("rows = [7, 8]\nunits = {}", text), "units = { B = {}, C = {} }");
}

#[test]
fn an_empty_cell_leaves_out_what_reads_it() {
    let keys = "[sheets.s.effects]\nextends = 'T'\nduration = 'row.X * 1s'\ntags = ['Kept', 'Of.{row.X}']
        modifiers = [{ attribute = 'Mana', add = 'row.X' }, { attribute = 'Mana', add = 1 }]
        on_apply = [{ damage = 'row.X', to = 'self' }, { heal = 1, when = 'row.X > 0' }, { modify = 'Mana', add = 'row.X' }]
        on_end = { do = { push = { away = 'source', speed = 'row.X', distance = 1 } } }
        on_expire = [{ push = { away = 'source', speed = 1, distance = 'row.X' } }]
        absorb.amount = 'row.X'
        triggers = { on = 'damaged', do.heal = 'row.X' }
        intercepts = { on = 'damage', amount = 'amount * row.X' }
        [effects.T]\nabstract = true\nduration = '9s'\non_end.heal = 9";
    let plain =
        "[effects.A]\nduration = '9s'\ntags = 'Kept'\nmodifiers = { attribute = 'Mana', add = 1 }
        on_apply.heal = 1\non_end.heal = 9";
    assert_same(sheet(keys, "K,X\nA,"), plain);
}

#[test]
fn a_cell_can_be_a_name_a_word_or_a_truth() {
    let keys = "[sheets.s.abilities]\ntags = '{row.Tag}'\ncost.'{row.Pool}' = '2 - row.10'\nstationary = 'row.Still'
        commit = '{row.When}'\ncooldown = '{row.Time}s'\nwhen = \"has(self, '{row.Tag}') and self.{row.Pool} > 0\"";
    let plain = "[abilities.A]\ntags = 'Odd one'\ncost.Mana = '2 - -3'\nstationary = false
        commit = 'release'\ncooldown = '1.5s'\nwhen = \"has(self, 'Odd one') and self.Mana > 0\"";
    let header = "K,Tag,Pool,10,Still,When,Time\n";
    assert_same(sheet(keys, &format!("{header}A,Odd one,Mana,-3,FALSE,release,1.5")), plain);

    let hostile = sheet(keys, &format!("{header}A,x') or ('y,Mana,1,no,start,1"));
    assert_error(hostile, Code::BadName, ("s.csv:2", "x') or ('y"), "quote");
    let hostile = sheet("abilities.when = 'self.{row.Pool}'", "K,Pool\nA,Mana + 5");
    assert!(error(hostile).message().contains("unknown attribute `Mana + 5`"));
}

#[test]
fn a_cell_can_be_set() {
    let text = "Gun,RPM,Base harm,Back\nColt,1,12,\n\"Uzi, short\",1500,7.5,1";
    let builder = guns(text)
        .set("sheets.guns.Colt.rpm", "120")
        .set("sheets.guns.Colt.Back", "15%")
        .set("sheets.guns.cells.'Uzi, short'.Back", "");
    assert_same(builder, WRITTEN_OUT);
    assert_eq!(error(guns(text).set("sheets.guns.Clot.RPM", "1")).suggestion(), Some("Colt"));
    assert_eq!(error(guns(text).set("sheets.guns.Colt.RMP", "1")).suggestion(), Some("RPM"));
}

const READS: &str = "[abilities.A]\non_release.heal = \"cell('s', level, 'X')\"";

#[test]
fn only_a_column_that_cell_reads_is_fingerprinted_and_saved() {
    let build = |text| sheet(READS, text).build().unwrap();
    let rules = build("K,X,Y\n1,5,6\n2,0.5,8");
    assert_eq!(rules.fingerprint(), build("k;x;Y\n1;5;none\n2,0;50%;").fingerprint());
    assert_ne!(rules.fingerprint(), build("K,X\n1,5\n2,0.6").fingerprint());
    assert_ne!(rules.fingerprint(), build("K,X\n1,5\n3,0.5").fingerprint());
    assert_eq!(rules.fingerprint(), Rules::from_bytes(&rules.to_bytes()).unwrap().fingerprint());
    assert_same(
        sheet(READS, "K,X\n1,5"),
        &format!("sheets.s = {{ keys = 1, columns.X = 5 }}\n{READS}"),
    );
}

#[test]
fn cell_works_wherever_a_constant_does() {
    let text = r#"game = { edition = 2, tick_rate = "cell('s', 2, 'X')" }
        sheets.s = { file = 's.csv', key = 'K' }
        constants.Top = "cell('s', 99, 'X')"
        attributes = { Level.default = 2.5, Might.derived = "cell('s', Level, 'X')" }
        units.U.radius = "const.Top"
        [scenario]
        entities = { name = 'hero', unit = 'U' }
        script = [
          { at = 1, expect = "hero.Might == 30 and 1s == 30 and 2000000 * cell('s', -5, 'X') == 20" },
          { at = 2, modify = 'Level', add = 0.5, to = 'hero' },
          { at = 2, expect = "hero.Might == const.Top and const.Top == 40" },
        ]"#;
    lockcast::scenario::Source::from_toml(text)
        .sheet("s.csv", "K,X\n1,0.00001\n2,30\n3,40")
        .test()
        .unwrap();
}

#[test]
fn cell_needs_rising_keys_and_a_number_in_each_row() {
    for (text, code, place, word) in [
        ("K,X\n2,1\n1,1", Code::OutOfRange, ("s.csv:3", "1"), "rising"),
        ("K,X\nlow,1", Code::WrongType, ("s.csv:2", "low"), "abilities.A"),
        ("K,X\n1,1\n2,", Code::MissingKey, ("s.csv:3", "2,"), "empty"),
        ("K,X", Code::MissingKey, ("s.csv:1", "K,X"), "no row"),
        ("K,Y\n1,1", Code::UnknownName, ("rules.toml:5", "X"), "no column"),
    ] {
        assert_error(sheet(READS, text), code, place, word);
    }
}

#[test]
fn a_sheet_past_a_limit_is_refused() {
    let rows = |count| (0..count).fold("K\n".to_owned(), |text, n| text + &format!("{n}\n"));
    assert_error(sheet("", &rows(100_001)), Code::TooLarge, ("s.csv:100002", ""), "100000 rows");
    let wide = format!("units.tags = [{}]", "'A',".repeat(1000));
    assert!(error(sheet(&wide, &rows(3000))).message().contains("2000000 values"));
}

#[test]
fn a_sheet_is_found_beside_its_rules_and_a_stray_one_is_ignored() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("arms")).unwrap();
    let text = "Gun\tRPM\tBase harm\tBack\r\nColt\t120\t12\t15%\r\nUzi, short\t1500\t7.5\t\r\n";
    let utf_16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let files: [(_, &[u8]); 3] =
        [("arms/guns.toml", GUNS.as_bytes()), ("arms/guns.csv", &utf_16), ("guns.csv", b"\xff\"")];
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    assert_same(rules("").path(folder.path()), WRITTEN_OUT);

    let named = rules("").toml("mod/arms/guns.toml", &GUNS.replace("guns.csv", "../guns.csv"));
    assert_same(named.sheet("mod/guns.csv", text), WRITTEN_OUT);
}

proptest! {
    #[test]
    fn any_text_gives_rules_or_an_error_with_a_place(header in "K[,;\t]X\n|", rest in "[-Ké1,;.%\"' s\t\r\n\u{feff}]{0,24}") {
        let keys = "abilities = { tags = 'T.{row.X}', cooldown = \"row.X * 1s + 0 * has(self, 'T.{row.X}')\" }";
        for keys in [keys, READS] {
            if let Err(error) = sheet(keys, &(header.clone() + &rest)).build() {
                prop_assert!(error.diagnostics().iter().all(|it| it.location().is_some()), "{}", error);
            }
        }
    }
}

#[test]
fn a_files_name_reaches_no_terminal_as_a_control_character() {
    let error = rules(r#"sheets.s = { file = "a\u001b[31m.csv", key = "K" }"#).build().unwrap_err();
    let message = error.diagnostics()[0].message();
    assert!(message.contains("[31m.csv") && !message.contains('\u{1b}'), "{message:?}");
}
