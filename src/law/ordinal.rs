//! Numbers that statutes write as words.

/// How the ordinals from the first to the twentieth start.
const ORDINAL_STEMS: [&str; 20] = [
    "pierwsz",
    "drug",
    "trzec",
    "czwart",
    "piąt",
    "szóst",
    "siódm",
    "ósm",
    "dziewiąt",
    "dziesiąt",
    "jedenast",
    "dwunast",
    "trzynast",
    "czternast",
    "piętnast",
    "szesnast",
    "siedemnast",
    "osiemnast",
    "dziewiętnast",
    "dwudziest",
];
const ADJECTIVE_ENDINGS: [&str; 14] =
    ["a", "ą", "e", "y", "i", "ia", "ią", "ie", "ej", "iej", "ym", "im", "ego", "iego"];
/// The counts that periods are given in, as they read after `po upływie`.
const GENITIVE_COUNTS: [(&str, u32); 14] = [
    ("jednego", 1),
    ("dwóch", 2),
    ("dwu", 2),
    ("trzech", 3),
    ("czterech", 4),
    ("pięciu", 5),
    ("sześciu", 6),
    ("siedmiu", 7),
    ("dziewięciu", 9),
    ("dwunastu", 12),
    ("czternastu", 14),
    ("osiemnastu", 18),
    ("trzydziestu", 30),
    ("sześćdziesięciu", 60),
];

/// The value of a lower-case ordinal in any case and gender: 2 for `drugim`.
pub fn ordinal(word: &str) -> Option<u32> {
    let is_form_of = |stem: &&str| word.strip_prefix(stem).is_some_and(|ending| ADJECTIVE_ENDINGS.contains(&ending));
    Some(ORDINAL_STEMS.iter().position(is_form_of)? as u32 + 1)
}

/// The value of `14` or `czternastu`.
pub fn count(word: &str) -> Option<u32> {
    let spelled = GENITIVE_COUNTS.iter().find(|(spelling, _)| *spelling == word);
    spelled.map(|&(_, value)| value).or(word.parse().ok())
}
