//! Guessing what a misspelt name meant.

use alloc::vec::Vec;

/// A longer word is not a mistyped name, and would be slow to compare.
const MAX_WORD_BYTES: usize = 256;

/// The candidate that is closest to `word`, if any is close. Ties go to the first.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let word: Vec<char> = lowercase(word).collect();
    let max_edits = word.len().div_ceil(3).min(4);
    let mut letters = Vec::new();
    let mut best = None;
    for candidate in candidates {
        letters.clear();
        letters.extend(lowercase(candidate));
        let to_beat = best.map_or(usize::MAX, |(score, _)| score);
        let may_be_near = word.len().abs_diff(letters.len()) < to_beat.min(max_edits + 1);
        let score = match may_be_near.then(|| edit_distance(&word, &letters)) {
            Some(edits) if edits <= max_edits && edits < word.len() => edits,
            _ if is_prefix_or_suffix(&word, &letters) => max_edits + 1,
            _ => continue,
        };
        if score < to_beat {
            best = Some((score, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

fn lowercase(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

/// `Stun` for `State.Stun`, or `multi` for `multiply`.
fn is_prefix_or_suffix(word: &[char], whole: &[char]) -> bool {
    word.len() >= 3 && (whole.starts_with(word) || whole.ends_with(word))
}

/// Insertions, deletions, substitutions and swaps of neighbours. The crates for this need `std`.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    let mut last: Vec<usize> = (0..=b.len()).collect();
    let (mut older, mut row) = (last.clone(), last.clone());
    for i in 0..a.len() {
        row[0] = i + 1;
        for j in 0..b.len() {
            let mut best = (last[j] + usize::from(a[i] != b[j])).min(last[j + 1].min(row[j]) + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                best = best.min(older[j - 1] + 1);
            }
            row[j + 1] = best;
        }
        (older, last, row) = (last, row, older);
    }
    last[b.len()]
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn a_typo_finds_its_word_and_an_unrelated_word_finds_none() {
        let words = ["duration", "period", "State.Stun", "x"];
        assert_eq!(nearest("duratoin", words), Some("duration"));
        assert_eq!(nearest("PERIOD", words), Some("period"));
        assert_eq!(nearest("Stun", words), Some("State.Stun"));
        assert_eq!(nearest("cooldown", words), None);
        assert_eq!(nearest("y", words), None);
    }
}
