//! Reads a reply that has none of the fields that were asked for.

use std::ops::Range;

use super::ParsedReply;
use super::letters::chosen_letter;
use crate::text::regex;

/// Words in quotation marks are a quotation of the provision if there are this many.
const FEWEST_QUOTED_WORDS: usize = 4;

pub fn read(text: &str, choices: &[&str]) -> ParsedReply {
    // The quotation is set apart, as its own references are no legal basis.
    let (mut rest, mut quotation) = match find_quotation(text) {
        Some(span) => (format!("{}\n{}", &text[..span.start], &text[span.end..]), &text[span]),
        None => (text.to_owned(), ""),
    };
    // With no option to argue for, what follows a line that is a citation is the quotation.
    if choices.is_empty()
        && quotation.is_empty()
        && let Some(found) = regex!(r"(?is)^\W*(art[^\n]{1,160})\n(.+)").captures(text)
    {
        let (_, [citation, following]) = found.extract();
        rest = citation.to_owned();
        quotation = following.trim();
    }
    let labelled_basis =
        regex!(r"(?i)(?:podstawa(?: prawna)?|legal.basis)[\s*]*(?::|\n)[\s*]*(.*art.*(?:\n[-*\s]*art.*)*)");
    let basis = match labelled_basis.captures(&rest) {
        Some(found) => found[1].to_owned(),
        None => rest.clone(),
    };
    let letter = chosen_letter(text, choices);
    ParsedReply { letter, basis, quotation: quotation.to_owned(), ..ParsedReply::default() }
}

/// The bytes of what follows a label such as `Treść przepisu:`, or else of the longest passage that is quoted.
fn find_quotation(text: &str) -> Option<Range<usize>> {
    let labelled = regex!(
        r"(?x) (?i: treść (?:\ przepisu | \ podstawy(?:\ prawnej)? | \ art\.[^:\n]{1,80})? | legal.basis.content ) [\ *]* (?::|\n) [\s*]*
          ((?s).+?) (?: \n\s*\n | \n[\s*\#]*\p{Lu}\p{Ll}+(?:\ \p{Ll}+)?[*]*: | \n\# | $)"
    );
    if let Some(found) = labelled.captures(text) {
        return Some(found.get(1)?.range());
    }
    let in_marks_or_block = regex!(r#"[„“"]([^„“”"]+)[”“"]|(?m)^> ?(.+(?:\n>.+)*)"#);
    let passages = in_marks_or_block.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let long_enough = passages.filter(|passage| passage.as_str().split_whitespace().count() >= FEWEST_QUOTED_WORDS);
    Some(long_enough.max_by_key(|passage| passage.len())?.range())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_within_the_quotation_is_no_basis() {
        let parsed = read("Według art. 7 k.c. „przepis art. 5 stosuje się odpowiednio”.", &[]);
        assert_eq!(parsed.quotation, "przepis art. 5 stosuje się odpowiednio");
        assert!(parsed.basis.contains("art. 7") && !parsed.basis.contains("art. 5"));
    }

    #[test]
    fn without_options_the_lines_after_a_citation_are_its_text() {
        let parsed = read("Art. 7 k.c.\n Domniemywa się dobrą wiarę. ", &[]);
        assert_eq!(parsed.basis, "Art. 7 k.c.");
        assert_eq!(parsed.quotation, "Domniemywa się dobrą wiarę.");
    }
}
