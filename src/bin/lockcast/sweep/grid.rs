//! What a sweep varies: seeds, and keys with their values.

use std::ops::RangeInclusive;

use crate::scenario::assignment;

/// Each is compiled before the first run, which should not be long in coming.
const MAX_COMBINATIONS: usize = 10_000;

/// One value for each key, in the order given.
pub type Settings<'a> = Vec<(&'a str, &'a str)>;

/// A key, and the values to try.
#[derive(Clone, Debug)]
pub struct Axis {
    key: String,
    values: Vec<String>,
}

impl Axis {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (key, values) = assignment(text)?;
        let values: Vec<String> = split(&values).map(|value| value.trim().into()).collect();
        if values.iter().any(String::is_empty) {
            return Err("a value is empty; write it as KEY=A,B");
        }
        Ok(Self { key, values })
    }
}

/// Splits at the commas that are outside brackets and quotes, so `roll(1, 6)` is one value.
fn split(values: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote) = (0_usize, None);
    values.split(move |letter| {
        match (quote, letter) {
            (Some(open), _) if letter == open => quote = None,
            (None, '"' | '\'') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, ',') => return depth == 0,
            _ => {}
        }
        false
    })
}

/// Every combination, made on demand, with the last key changing fastest. With no keys there is
/// one, which sets nothing.
pub fn combinations(
    axes: &[Axis],
) -> Result<impl ExactSizeIterator<Item = Settings<'_>> + Clone, String> {
    let mut count = 1_usize;
    for (position, Axis { key, values }) in axes.iter().enumerate() {
        if axes[..position].iter().any(|earlier| earlier.key == *key) {
            return Err(format!("`{key}` is set twice; list its values once, as in {key}=A,B"));
        }
        count = count.saturating_mul(values.len());
        if count > MAX_COMBINATIONS {
            return Err(format!("a sweep takes {MAX_COMBINATIONS} combinations at most"));
        }
    }
    Ok((0..count).map(move |number| {
        let mut stride = count;
        let settings = axes.iter().map(|Axis { key, values }| {
            stride /= values.len();
            (key.as_str(), values[number / stride % values.len()].as_str())
        });
        settings.collect()
    }))
}

/// Reads `A..B` or `A..=B`, which must hold a seed.
pub fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    const FORM: &str = "write it as FROM..TO with whole numbers, as in 0..1000";
    let number = |text: &str| text.trim().parse::<u64>().or(Err(FORM));
    let (first, end) = text.split_once("..").ok_or(FORM)?;
    let last = match end.strip_prefix('=') {
        Some(last) => Some(number(last)?),
        None => number(end)?.checked_sub(1),
    };
    let first = number(first)?;
    last.map(|last| first..=last).filter(|seeds| !seeds.is_empty()).ok_or("it holds no seed")
}
