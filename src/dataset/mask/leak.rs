//! The last look at a finished item. It shares nothing with the code that made the masks.

use rustc_hash::FxHashSet;

use crate::law::unit::Number;
use crate::text::regex;

/// This many of the article's words in a row give it away.
const TELLING_RUN_WORDS: usize = 8;
/// A higher number before a code's name is no §, whatever stands before it.
const HIGHEST_PARAGRAPH_NUMBER: u32 = 30;
const SOFT_HYPHEN: char = '\u{ad}';

/// The words of `masked_text` that give the article away: `art. N` of any act, `N k.c.`, or a run from one of
/// its `wordings`.
pub fn find(masked_text: &str, number: &Number, wordings: &[&str]) -> Option<String> {
    number_after_art(masked_text, number)
        .or_else(|| number_before_code(masked_text, number))
        .or_else(|| run_of_words(masked_text, wordings))
}

/// Finds `art. 415` or `artykułu 415`.
fn number_after_art(text: &str, number: &Number) -> Option<String> {
    let citation = regex!(r"(?i)(?:^|\PL)(art\pL*[.,]?\s*([0-9]+[a-zł]*(?:\^[0-9]+[a-z]*)?))");
    let found = citation.captures_iter(text).find(|found| is_same_number(&found[2], number))?;
    Some(found[1].to_owned())
}

/// Finds `415 k.c.` or `415 § 1 kodeksu`.
fn number_before_code(text: &str, number: &Number) -> Option<String> {
    if number.base() <= HIGHEST_PARAGRAPH_NUMBER {
        return None;
    }
    let citation = regex!(r"(?i)([0-9]{2,}[a-z]?(?:\^[0-9]+)?)\s*(?:§\s*[0-9]+\s*)?(?:k\.\s?[a-z]|k[cpkw]|kodeksu)");
    let found = citation.captures_iter(text).find(|found| is_same_number(&found[1], number))?;
    Some(found[0].to_owned())
}

/// A superscript may have been lost, so `3851` is `385^1` too.
fn is_same_number(cited: &str, number: &Number) -> bool {
    let cited = cited.to_lowercase();
    cited == number.as_str() || cited == number.flattened()
}

fn run_of_words(text: &str, wordings: &[&str]) -> Option<String> {
    let wordings: Vec<Vec<String>> = wordings.iter().map(|wording| lower_case_words(wording)).collect();
    let telling_runs: FxHashSet<&[String]> =
        wordings.iter().flat_map(|words| words.windows(TELLING_RUN_WORDS)).collect();
    let words = lower_case_words(text);
    let run = words.windows(TELLING_RUN_WORDS).find(|run| telling_runs.contains(run))?;
    Some(run.join(" "))
}

fn lower_case_words(text: &str) -> Vec<String> {
    text.split(|character: char| !character.is_alphanumeric() && character != SOFT_HYPHEN)
        .filter(|word| !word.is_empty())
        .map(|word| word.to_lowercase().replace(SOFT_HYPHEN, ""))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leak_of(number: &str, text: &str) -> Option<String> {
        find(text, &Number::new(number), &["Raz, dwa, trzy, cztery, pięć, sześć, siedem, osiem."])
    }

    #[test]
    fn the_number_leaks_after_art_with_or_without_its_superscript() {
        assert_eq!(leak_of("385^1", "Zob. art. 385 i artykuł 3851.").as_deref(), Some("artykuł 3851"));
        assert_eq!(leak_of("385", "Zob. art. 385^1 i karta 385."), None);
    }

    #[test]
    fn only_a_high_number_leaks_before_a_code() {
        assert_eq!(leak_of("415", "oraz 415 kodeksu").as_deref(), Some("415 kodeksu"));
        assert_eq!(leak_of("12", "art. 5 § 12 kodeksu"), None);
    }

    #[test]
    fn eight_words_in_a_row_leak() {
        assert!(leak_of("1", "raz dwa TRZY czte\u{ad}ry pięć sześć siedem osiem").is_some());
        assert_eq!(leak_of("1", "raz dwa trzy cztery pięć sześć siedem"), None);
    }
}
