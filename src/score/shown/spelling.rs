//! Matches the names of marks and dimensions as people type them.

/// Whether two names differ only in letter case, spaces and punctuation, as `all_pass` and `All-pass` do.
pub fn is_alike(first: &str, second: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(first).eq(letters(second))
}
