//! Polish numerals, in any grammatical case.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

/// Each value with its nominative, its genitive, and any forms that do not follow from those two.
const CARDINALS: [(u32, &str); 37] = [
    (1, "jeden jednego jedna jedno jednej jednym jednemu jedną"),
    (2, "dwa dwu dwie dwóch dwoma dwóm dwom dwiema"),
    (3, "trzy trzech trzema trzem trój"),
    (4, "cztery czterech czterema czterem cztero"),
    (5, "pięć pięciu"),
    (6, "sześć sześciu"),
    (7, "siedem siedmiu"),
    (8, "osiem ośmiu"),
    (9, "dziewięć dziewięciu"),
    (10, "dziesięć dziesięciu"),
    (11, "jedenaście jedenastu"),
    (12, "dwanaście dwunastu"),
    (13, "trzynaście trzynastu"),
    (14, "czternaście czternastu"),
    (15, "piętnaście piętnastu"),
    (16, "szesnaście szesnastu"),
    (17, "siedemnaście siedemnastu"),
    (18, "osiemnaście osiemnastu"),
    (19, "dziewiętnaście dziewiętnastu"),
    (20, "dwadzieścia dwudziestu"),
    (30, "trzydzieści trzydziestu"),
    (40, "czterdzieści czterdziestu"),
    (50, "pięćdziesiąt pięćdziesięciu"),
    (60, "sześćdziesiąt sześćdziesięciu"),
    (70, "siedemdziesiąt siedemdziesięciu"),
    (80, "osiemdziesiąt osiemdziesięciu"),
    (90, "dziewięćdziesiąt dziewięćdziesięciu"),
    (100, "sto stu"),
    (200, "dwieście dwustu"),
    (300, "trzysta trzystu"),
    (400, "czterysta czterystu"),
    (500, "pięćset pięciuset"),
    (600, "sześćset sześciuset"),
    (700, "siedemset siedmiuset"),
    (800, "osiemset ośmiuset"),
    (900, "dziewięćset dziewięciuset"),
    (0, "zero zera"),
];

/// The stems of the ordinals from 1 to 20.
#[rustfmt::skip]
const ORDINALS: [&str; 20] = [
    "pierwsz", "drug", "trzec", "czwart", "piąt", "szóst", "siódm", "ósm", "dziewiąt", "dziesiąt", "jedenast", "dwunast",
    "trzynast", "czternast", "piętnast", "szesnast", "siedemnast", "osiemnast", "dziewiętnast", "dwudziest",
];

static FORMS: LazyLock<FxHashMap<String, u32>> = LazyLock::new(|| {
    let mut values = FxHashMap::default();
    for (value, forms) in CARDINALS {
        for form in forms.split(' ') {
            values.insert(form.to_owned(), value);
            // `pięciu` gives `pięcioma`, and the `pięcio` of `pięcioletni`.
            if let Some(stem) = form.strip_suffix('u').filter(|_| value >= 5) {
                values.extend([(format!("{stem}o"), value), (format!("{stem}oma"), value)]);
            }
        }
    }
    values
});

/// The first three bytes of each of `FORMS`. None is shorter.
static OPENINGS: LazyLock<FxHashSet<[u8; 3]>> =
    LazyLock::new(|| FORMS.keys().filter_map(|form| form.as_bytes().first_chunk().copied()).collect());

/// The value of a lower-case cardinal below a thousand, such as `czternastu`.
pub fn cardinal(word: &str) -> Option<u32> {
    FORMS.get(word).copied()
}

/// The value of a lower-case ordinal up to the twentieth, such as `trzeciej`.
pub fn ordinal(word: &str) -> Option<u32> {
    let is_ending =
        |rest: &str| ["", "a", "ą", "e", "ej", "ego", "m", "ch"].contains(&rest.trim_start_matches(['i', 'y']));
    let position = ORDINALS.iter().position(|stem| word.strip_prefix(stem).is_some_and(is_ending))?;
    Some(position as u32 + 1)
}

/// What `tysięcy` or `mln` multiplies by.
pub fn multiplier(word: &str) -> Option<u32> {
    if word == "tys" || word.starts_with("tysi") {
        Some(1000)
    } else if word == "mln" || word.starts_with("milion") {
        Some(1_000_000)
    } else {
        None
    }
}

/// The number that a compound starts with, and the rest of it: 25 and `letni` for `dwudziestopięcioletni`.
pub fn leading_cardinal(word: &str) -> Option<(u32, &str)> {
    const LONGEST_FORM_BYTES: usize = 24;
    // Few words even start as a number does, and trying each of their beginnings takes time.
    if !word.as_bytes().first_chunk().is_some_and(|opening| OPENINGS.contains(opening)) {
        return None;
    }
    let longest = |word: &str| {
        let mut ends = (1..word.len().min(LONGEST_FORM_BYTES)).rev();
        ends.find_map(|end| Some((cardinal(word.get(..end)?)?, end)))
    };
    let (first, end) = longest(word)?;
    let rest = &word[end..];
    match longest(rest) {
        Some((second, end)) if second < first => Some((first + second, &rest[end..])),
        _ => Some((first, rest)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_are_read_in_any_case_and_in_compounds() {
        assert_eq!(["czternaście", "czternastu", "czternastoma"].map(cardinal), [Some(14); 3]);
        assert_eq!(["trzeciej", "piętnasty", "piątek"].map(ordinal), [Some(3), Some(15), None]);
        assert_eq!(leading_cardinal("dwudziestopięcioletni"), Some((25, "letni")));
        assert_eq!(leading_cardinal("smok"), None);
        assert!(FORMS.keys().all(|form| leading_cardinal(&format!("{form}x")).is_some()));
    }
}
