//! A sweep's results as a table, CSV or JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Combination;
use super::measures::{Row, Unit};
use crate::exit::Fault;
use crate::output::Output;
use crate::table;

/// How to print the results. With neither flag, it is a table.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(multiple = false)]
pub struct Format {
    /// Print CSV, with a column for each key that is set
    #[arg(long)]
    csv: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Format {
    /// Prints one combination's part of the whole, at once.
    pub(super) fn print(
        self,
        combination: &Combination<'_>,
        out: &mut Output,
    ) -> Result<(), Fault> {
        if self.csv {
            let bytes = csv(combination).map_err(Fault::bad_input)?;
            out.line(String::from_utf8_lossy(&bytes).trim_end_matches('\n'));
        } else if self.json {
            out.line(json(combination).map_err(Fault::bad_input)?);
        } else {
            if !combination.is_first {
                out.line("");
            }
            print_table(combination, out);
        }
        out.flush();
        Ok(())
    }
}

fn print_table(combination: &Combination<'_>, out: &mut Output) {
    let settings = combination.settings.iter().map(|(key, value)| format!(", {key}={value}"));
    let noun = if combination.runs == 1 { "run" } else { "runs" };
    out.line(format_args!("{} {noun}{}", combination.runs, settings.collect::<String>()));
    let header = ["measure", "team", "ability", "value", "95% interval", "runs"].map(String::from);
    let rows: Vec<_> = [header].into_iter().chain(combination.rows.iter().map(table_row)).collect();
    table::print(&rows, &[1, 3, 4, 5], out);
}

fn table_row(row: &Row) -> [String; 6] {
    let show = |value: f64| match row.unit {
        Unit::Share => format!("{:.1}%", value * 100.0),
        Unit::Seconds => format!("{value:.2}s"),
        Unit::PerRun => format!("{value:.1}"),
    };
    let interval =
        row.estimate.interval.map(|(low, high)| format!("{} to {}", show(low), show(high)));
    let unnamed = if row.unit == Unit::PerRun { "(no ability)" } else { "" };
    [
        row.measure.replace('_', " "),
        row.team.map(|team| team.to_string()).unwrap_or_default(),
        row.ability.as_deref().unwrap_or(unnamed).into(),
        show(row.estimate.value),
        interval.unwrap_or_default(),
        row.estimate.samples.to_string(),
    ]
}

/// A row as programs read it.
#[derive(Serialize)]
struct Record<'a> {
    measure: &'a str,
    team: Option<lockcast::Team>,
    ability: Option<String>,
    value: f64,
    low: Option<f64>,
    high: Option<f64>,
    runs: u64,
}

impl<'a> Record<'a> {
    const COLUMNS: [&'static str; 7] =
        ["measure", "team", "ability", "value", "low", "high", "runs"];

    fn of(row: &'a Row) -> Self {
        let rounded = |value: f64| (value * 1e6).round() / 1e6;
        let (low, high) = row.estimate.interval.unzip();
        Self {
            measure: row.measure,
            team: row.team,
            ability: row.ability.clone(),
            value: rounded(row.estimate.value),
            low: low.map(rounded),
            high: high.map(rounded),
            runs: row.estimate.samples,
        }
    }
}

/// An item of the list, with the bracket or comma that goes with it.
fn json(combination: &Combination<'_>) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Entry<'a> {
        settings: BTreeMap<&'a str, &'a str>,
        runs: u64,
        results: Vec<Record<'a>>,
    }
    let entry = Entry {
        settings: combination.settings.iter().copied().collect(),
        runs: combination.runs,
        results: combination.rows.iter().map(Record::of).collect(),
    };
    let item = serde_json::to_string_pretty(&entry)?.replace('\n', "\n  ");
    let before = if combination.is_first { "[\n" } else { "" };
    let after = if combination.is_last { "\n]" } else { "," };
    Ok(format!("{before}  {item}{after}"))
}

fn csv(combination: &Combination<'_>) -> csv::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    if combination.is_first {
        let keys = combination.settings.iter().map(|&(key, _)| key);
        writer.write_record(keys.chain(Record::COLUMNS).map(escape_formulas))?;
    }
    let values: Vec<String> =
        combination.settings.iter().map(|(_, value)| escape_formulas(value)).collect();
    for row in &combination.rows {
        let ability = row.ability.as_deref().map(escape_formulas);
        writer.serialize((&values, Record { ability, ..Record::of(row) }))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// Text that no spreadsheet takes for a formula. A plain number stays one.
///
/// Where the list separator is `;`, spreadsheets split a cell there, so each such part is guarded.
fn escape_formulas(text: &str) -> String {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if text.parse::<f64>().is_ok_and(f64::is_finite) {
        return text.into();
    }
    let guarded = |part: &str| {
        let bare = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        if bare.starts_with(SIGNS) { format!("'{part}") } else { part.into() }
    };
    text.split_inclusive([';', '\t', '\r', '\n']).map(guarded).collect()
}
