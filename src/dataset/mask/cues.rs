//! Turns of phrase that tell what a sentence of a reasoning is doing.

use std::ops::Range;

use super::reasoning::Sentence;
use crate::text::regex;

/// Whether it is about a provision, named or not.
pub fn speaks_of_rule(text: &str) -> bool {
    regex!(r"[Pp]rzepis(?:u|em|ie)?\s|[Uu]stawodawc|[Uu]stawa\s|[Rr]egulacj|[Nn]orm[aąy]\s|[Aa]rtykuł").is_match(text)
}

/// Whether it is about this case: its parties, courts, sums or dates.
pub fn speaks_of_case(text: &str) -> bool {
    regex!(
        r"(?x) niniejsz | przedmiotow | rozpoznawan | [Ss]koro\s | Sąd\s(?:Rej|Okr|I\s)
        | \.\.\.\) | [\s(]\p{Lu}\.\s?\p{Lu}\. | [0-9]\s?zł | [0-9]{4}\s?r
        | [Pp]ow[oó]d(?:a|owi|em|owie|ów|k\w+)?\s | [Pp]ozwan | [Ww]nioskodaw | [Oo]dwołując | [Ss]karżąc"
    )
    .is_match(text)
}

/// Where the article's words start, if the sentence announces them: `Zgodnie z art. …`, `art. … stanowi, że`.
pub fn announcement_end(text: &str, sentence: &Sentence, citation: &Range<usize>) -> Option<usize> {
    let before =
        regex!(r"(?i)(?:zgodnie|stosownie|w myśl|po myśli|według|wedle|jak stanowi|jak wynika)(?:\s+\S+){0,5}\s*$");
    let after = regex!(
        r"(?x) ^(?:\s*\([^)]*\))? [\s,–-]* (?<cue> (?:któr\w+\s+)? (?:stanowi|przewiduj|wynika|wskazuj)\w* [\s,:]* (?:(?:że|iż)\b)?
          | (?:zgodnie\s+z|w\s+myśl|według|wedle|stosownie\s+do) \s+ któr\w+ )?"
    );
    let found = after.captures(text.get(citation.end..sentence.span.end)?)?;
    let is_announced = found.name("cue").is_some() || before.is_match(&text[sentence.span.start..citation.start]);
    is_announced.then(|| citation.end + found[0].len())
}
