//! Finds the option that a reply chooses.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use regex::Regex;

use crate::text::option_letter::OptionLetter;
use crate::text::regex;
use crate::text::words::Words;

/// The patterns that depend on which letters are options.
struct LetterPatterns {
    /// A text that opens with a letter, and the rest of it.
    opening_letter: Regex,
    /// In that rest, a second option.
    another_option: Regex,
    /// A sentence that gives the answer, such as `Prawidłowa odpowiedź to B`.
    verdict: Regex,
    /// After a verdict, a second letter, as in `lub C`.
    alternative: Regex,
}

impl LetterPatterns {
    /// A, B and C are always looked for, so that a choice of C between two options is read as no answer.
    /// A later letter is looked for only if it is an option, as it may be a word or an initial.
    fn for_options(count: usize) -> &'static Self {
        static BY_LAST_LETTER: [OnceLock<LetterPatterns>; OptionLetter::COUNT] =
            [const { OnceLock::new() }; OptionLetter::COUNT];
        let last_option = OptionLetter::all().take(count).next_back().unwrap_or(OptionLetter::C);
        let last = last_option.max(OptionLetter::C);
        BY_LAST_LETTER[last.index()].get_or_init(|| Self::up_to(last))
    }

    fn up_to(last: OptionLetter) -> Self {
        let capitals = format!("[A-{last}]");
        let compile = |pattern: &str| {
            let pattern = pattern.replace("CAPITAL", &capitals).replace("SMALL", &capitals.to_lowercase());
            Regex::new(&pattern).expect("the pattern is valid with any range of letters")
        };
        Self {
            opening_letter: compile(
                r#"(?is)^[\W_]*(?:(?:odpowiedź|opcja|wariant|answer|option)\W+)?(?<letter>SMALL)\b[*_"'”]*(?<rest>.*)"#,
            ),
            another_option: compile(
                r"^[.)\s*]*(?:[,;/]|lub|albo|i|oraz|czy|or|and)[\s*(]*(?:CAPITAL\b|SMALL(?:$|[.),/]))|\sCAPITAL\)|\n[\s*-]*(?i:odpowiedź |opcja )?CAPITAL\b[\s*]*[-–—.):]",
            ),
            verdict: compile(
                r#"(?x) (?i: \b(?:prawidłow|poprawn|właściw)[aą] (?:\s+(?:odpowied\w+|opcj\w+|jest|to|brzmi|będzie|na|pytanie|zatem|więc))*
                   | \bwybieram (?:\s+(?:odpowiedź|opcję))? | \b(?:odpowiedź|answer) [\s*]* (?::|\sto\b|\sbrzmi|\sis\b|\n) | \bodp\. )
                [\s*_:"'„(–—-]+ (?<stated>CAPITAL\b|SMALL\)) (?<after>[^\n]{0,40})
              | \b(?<judged>CAPITAL) [\s*)"”]* (?:\sjest|\sis|[:–—-]) [\s*]+ (?i:prawidłow|poprawn|prawda|correct)
              | (?:\\boxed\{(?:\\text\{)? | <answer>\s* | (?m:^)[\s*]*(?i:odpowiedź)\s) (?<alone>CAPITAL) (?:\} | \s*</answer> | [.*]*(?m:$))"#,
            ),
            alternative: compile(r"^[.)\s*]*(?:[,/]|lub|albo|i|oraz|czy|or|and)[\s*(]*(?<letter>CAPITAL)\b"),
        }
    }
}

/// `None` unless there is exactly one.
pub fn only_letter(letters: &BTreeSet<OptionLetter>) -> Option<OptionLetter> {
    if letters.len() == 1 { letters.first().copied() } else { None }
}

/// The letter in a text that is nothing but an answer: `B`, `b)`, `Odpowiedź B`, `B. treść`, or an option's words.
pub fn bare_answer(answer: &str, choices: &[&str]) -> Option<OptionLetter> {
    let patterns = LetterPatterns::for_options(choices.len());
    let Some(found) = patterns.opening_letter.captures(answer) else {
        return option_with_words(answer, choices);
    };
    let letter: OptionLetter = found["letter"].parse().ok()?;
    let rest = &found["rest"];
    // Without punctuation or the option's words after it, `A` may be the Polish word.
    let is_label =
        regex!(r"^[ \t\r]*(?:$|[-–—.,:;()\]\n])").is_match(rest) || option_with_words(rest, choices) == Some(letter);
    let names_another = patterns.another_option.is_match(rest);
    let is_rejected = regex!(r"^\W*(?:błędn|nieprawidłow|niepoprawn|fałsz)\w*\.?(?:\n|$)").is_match(rest);
    if is_label && !names_another && !is_rejected { Some(letter) } else { option_with_words(answer, choices) }
}

/// The one option that has exactly the words of `text`.
fn option_with_words(text: &str, choices: &[&str]) -> Option<OptionLetter> {
    let words = Words::of(text);
    let matching = OptionLetter::all().zip(choices).filter(|(_, choice)| Words::of(choice) == words);
    only_letter(&matching.map(|(letter, _)| letter).collect())
}

/// The one letter that the prose calls right. If it calls none so, it may still be a bare answer.
pub fn answer_in_prose(text: &str, choices: &[&str]) -> Option<OptionLetter> {
    let patterns = LetterPatterns::for_options(choices.len());
    let denial = regex!(r"^[\s*):–—-]*(?:nie |(?:jest )?(?:błędn|nieprawidłow|niepoprawn|fałsz))");
    let mut letters = BTreeSet::new();
    for verdict in patterns.verdict.captures_iter(text) {
        let before = &text[..verdict.get(0)?.start()];
        let after = verdict.name("after").map_or("", |after| after.as_str());
        if before.trim_end().ends_with("nie jest") || denial.is_match(after) {
            continue;
        }
        let alternative = patterns.alternative.captures(after).and_then(|found| found.name("letter"));
        let named = [verdict.name("stated"), verdict.name("judged"), verdict.name("alone"), alternative];
        for letter in named.into_iter().flatten() {
            letters.insert(letter.as_str().trim_end_matches(')').parse().ok()?);
        }
    }
    if letters.is_empty() { bare_answer(text, choices) } else { only_letter(&letters) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_option_can_be_chosen_however_many_there_are() {
        for last in OptionLetter::all() {
            let choices = vec!["taka sama treść"; last.index() + 1];
            assert_eq!(bare_answer(&format!("{last})"), &choices), Some(last));
            assert_eq!(answer_in_prose(&format!("Po namyśle wybieram opcję {last}."), &choices), Some(last));
        }
    }

    #[test]
    fn a_letter_that_is_called_wrong_is_no_answer() {
        assert_eq!(answer_in_prose("Odpowiedź: A jest błędna.\nPrawidłowa jest C.", &[]), Some(OptionLetter::C));
        assert_eq!(bare_answer("A zatem nie wiem", &[]), None);
    }
}
