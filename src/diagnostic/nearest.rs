//! Guessing what a misspelt name meant.

use alloc::vec::Vec;

/// Longer words are no slip of the hand, and would be slow to compare.
const LONGEST: usize = 256;

/// The candidate that is closest to `word`, if any is close. Ties go to the first.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > LONGEST {
        return None;
    }
    let word: Vec<char> = folded(word).collect();
    let most = word.len().div_ceil(3).min(4);
    let mut letters = Vec::new();
    let mut best = None;
    for candidate in candidates {
        letters.clear();
        letters.extend(folded(candidate));
        let to_beat = best.map_or(usize::MAX, |(score, _)| score);
        let may_be_near = word.len().abs_diff(letters.len()) < to_beat.min(most + 1);
        let score = match may_be_near.then(|| edits(&word, &letters)) {
            Some(edits) if edits <= most && edits < word.len() => edits,
            _ if is_part(&word, &letters) => most + 1,
            _ => continue,
        };
        if score < to_beat {
            best = Some((score, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

/// `Stun` for `State.Stun`, or `multi` for `multiply`.
fn is_part(word: &[char], whole: &[char]) -> bool {
    word.len() >= 3 && (whole.starts_with(word) || whole.ends_with(word))
}

/// Insertions, deletions, substitutions and swaps of neighbours. The crates for this need `std`.
fn edits(a: &[char], b: &[char]) -> usize {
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
    fn slips_find_their_word_and_strangers_find_none() {
        let words = ["duration", "period", "State.Stun", "x"];
        assert_eq!(nearest("duratoin", words), Some("duration"));
        assert_eq!(nearest("PERIOD", words), Some("period"));
        assert_eq!(nearest("Stun", words), Some("State.Stun"));
        assert_eq!(nearest("cooldown", words), None);
        assert_eq!(nearest("y", words), None);
    }
}
