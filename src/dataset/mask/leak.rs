//! The last look at a finished item. It shares nothing with the code that made the masks.

use std::collections::HashSet;

use crate::law::unit::Number;
use crate::text::regex;

const LONGEST_RUN: usize = 8;

/// The words of `masked_text` that give the article away: `art. N` of any act, or a run from one of its `wordings`.
pub fn find(masked_text: &str, number: &Number, wordings: &[&str]) -> Option<String> {
    let cited = regex!(r"(?i)(?:^|\PL)(art\pL*[.,]?\s*([0-9]+[a-zł]*(?:\^[0-9]+[a-z]*)?))").captures_iter(masked_text);
    let is_hidden = |cited: &str| [number.as_str(), &number.flattened()].contains(&cited.to_lowercase().as_str());
    if let Some(found) = cited.into_iter().find(|found| is_hidden(&found[2])) {
        return Some(found[1].to_owned());
    }
    // A number this high before a code's name is no §, whatever stands before it.
    let unmarked = regex!(r"(?i)([0-9]{2,}[a-z]?(?:\^[0-9]+)?)\s*(?:§\s*[0-9]+\s*)?(?:k\.\s?[a-z]|k[cpkw]|kodeksu)");
    if let Some(found) = unmarked.captures_iter(masked_text).find(|found| number.base() > 30 && is_hidden(&found[1])) {
        return Some(found[0].to_owned());
    }
    let words = |text: &str| -> Vec<String> {
        let parts = text.split(|it: char| !it.is_alphanumeric() && it != '\u{ad}');
        parts.filter(|word| !word.is_empty()).map(|word| word.to_lowercase().replace('\u{ad}', "")).collect()
    };
    let wordings: Vec<Vec<String>> = wordings.iter().map(|wording| words(wording)).collect();
    let runs: HashSet<&[String]> = wordings.iter().flat_map(|wording| wording.windows(LONGEST_RUN)).collect();
    words(masked_text).windows(LONGEST_RUN).find(|run| runs.contains(run)).map(|run| run.join(" "))
}
