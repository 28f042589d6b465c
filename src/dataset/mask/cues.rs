//! Turns of phrase that tell what a sentence of a reasoning is doing.

use std::ops::Range;

use super::reasoning::Sentence;
use crate::text::regex;

/// Whether a sentence is about a provision, named or not: `Przepis ten …`, `ustawodawca …`.
pub fn speaks_of_rule(sentence: &str) -> bool {
    let words_for_a_rule =
        regex!(r"[Pp]rzepis(?:u|em|ie)?\s|[Uu]stawodawc|[Uu]stawa\s|[Rr]egulacj|[Nn]orm[aąy]\s|[Aa]rtykuł");
    words_for_a_rule.is_match(sentence)
}

/// Whether a sentence is about this case: its parties, courts, sums or dates.
pub fn speaks_of_case(sentence: &str) -> bool {
    regex!(
        r"(?x) niniejsz | przedmiotow | rozpoznawan | [Ss]koro\s | Sąd\s(?:Rej|Okr|I\s)
        | \.\.\.\) | [\s(]\p{Lu}\.\s?\p{Lu}\. | [0-9]\s?zł | [0-9]{4}\s?r
        | [Pp]ow[oó]d(?:a|owi|em|owie|ów|k\w+)?\s | [Pp]ozwan | [Ww]nioskodaw | [Oo]dwołując | [Ss]karżąc"
    )
    .is_match(sentence)
}

/// Whether a sentence says which of a provision's wordings it applies: `w brzmieniu sprzed …`, `stanowił, że`.
pub fn dates_the_wording(sentence: &str) -> bool {
    regex!(
        r"brzmieni\w*\s+(?:\S+\s+){0,2}(?:obowiązując|sprzed|przed|pierwotn|wówczas|z\s+d)|(?:poprzedni|pierwotn|dawn|ówczesn)\w+\s+(?:\S+\s+)?brzmieni|stanowił,?\s+(?:że|iż)"
    )
    .is_match(sentence)
}

/// Where the cited provision's words start in `text`, if the sentence announces them: `Zgodnie z art. …`,
/// `art. … stanowi, że`.
pub fn announcement_end(text: &str, sentence: &Sentence, citation: &Range<usize>) -> Option<usize> {
    let cue_before =
        regex!(r"(?i)(?:zgodnie|stosownie|w myśl|po myśli|według|wedle|jak stanowi|jak wynika)(?:\s+\S+){0,5}\s*$");
    // This always matches: it takes a bracket and punctuation, and then the cue if there is one.
    let up_to_the_words = regex!(
        r"(?x) ^(?:\s*\([^)]*\))? [\s,–-]* (?<cue> (?:któr\w+\s+)? (?:stanowi|przewiduj|wynika|wskazuj)\w* [\s,:]* (?:(?:że|iż)\b)?
          | (?:zgodnie\s+z|w\s+myśl|według|wedle|stosownie\s+do) \s+ któr\w+ )?"
    );
    let after_citation = text.get(citation.end..sentence.span.end)?;
    let skipped = up_to_the_words.captures(after_citation)?;
    let has_cue_after = skipped.name("cue").is_some();
    if has_cue_after || cue_before.is_match(&text[sentence.span.start..citation.start]) {
        Some(citation.end + skipped[0].len())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a sentence announces as the words of `art. 1 k.c.`.
    fn announced_in(text: &str) -> Option<&str> {
        let start = text.find("art. 1 k.c.").unwrap();
        let citation = start..start + "art. 1 k.c.".len();
        let end = announcement_end(text, &Sentence::whole(text), &citation)?;
        Some(text[end..].trim_start())
    }

    #[test]
    fn a_cue_may_stand_before_or_after_the_citation() {
        assert_eq!(announced_in("Zgodnie z art. 1 k.c., kot śpi."), Some("kot śpi."));
        assert_eq!(announced_in("Przepis art. 1 k.c. stanowi, że kot śpi."), Some("kot śpi."));
        assert_eq!(announced_in("Zarzut naruszenia art. 1 k.c. jest chybiony."), None);
    }

    #[test]
    fn parties_and_sums_mark_a_sentence_about_the_case() {
        assert!(speaks_of_case("Pozwany nie zapłacił."));
        assert!(speaks_of_case("Szkoda wyniosła 300 zł."));
        assert!(!speaks_of_case("Dłużnik odpowiada za szkodę."));
    }
}
