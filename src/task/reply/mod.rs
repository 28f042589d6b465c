//! Reads what a model meant: JSON that may be fenced, broken or cut short, or else prose.

mod fields;
mod letters;
mod loose_json;
mod prose;
mod stance;
mod thinking;
mod tokens;

pub use self::loose_json::json_objects;
use self::thinking::without_special_tokens;
pub use self::thinking::{AnswerText, without_thinking};
use crate::text::option_letter::OptionLetter;
use crate::text::words::composed;
use crate::text::{regex, shortened};

/// How much of a reply is read, not counting its thinking.
/// The longest articles have about 40 KiB, so only a model that loops writes more.
pub const MOST_READ_KIB: usize = 256;
const MOST_READ_BYTES: usize = MOST_READ_KIB << 10;
/// How far before the limit a reply may be cut so that its last clause is whole.
const LONGEST_CLAUSE_BYTES: usize = 1024;
/// A model's scores are all in memory at once, so the quotations of one that loops are not kept whole.
const MOST_QUOTED_CHARACTERS_STORED: usize = 10_000;

/// What a reply may be asked for beside its answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplyPart {
    Basis,
    Quotation,
}

impl ReplyPart {
    /// Whether a prompt has the name of its field.
    pub fn is_named_in(self, prompt: &str) -> bool {
        match self {
            Self::Basis => regex!(r"legal_basis(?:[^_]|$)").is_match(prompt),
            Self::Quotation => prompt.contains("legal_basis_content"),
        }
    }
}

/// The three things that a reply is asked for. One that it does not give is empty.
#[derive(Debug, Default, PartialEq)]
pub struct ParsedReply {
    /// `None` if the reply gives no letter, or more than one.
    pub letter: Option<OptionLetter>,
    pub basis: String,
    pub quotation: String,
    /// The parts that have a field of JSON, even an empty one.
    pub named_parts: Vec<ReplyPart>,
    pub is_cut_short: bool,
}

impl ParsedReply {
    /// The parts that it does not give beside its letter.
    pub(super) fn omitted_parts(&self) -> Vec<ReplyPart> {
        let parts = [
            (ReplyPart::Basis, regex!(r"(?i)art\S*\s*[0-9]|§").is_match(&self.basis)),
            (ReplyPart::Quotation, !self.quotation.trim().is_empty()),
        ];
        parts.into_iter().filter(|(_, is_given)| !is_given).map(|(part, _)| part).collect()
    }

    /// The quotation as `scores` keeps it; `None` if there is none.
    pub(super) fn stored_quotation(&self) -> Option<String> {
        let quotation = self.quotation.trim();
        (!quotation.is_empty()).then(|| shortened(quotation, MOST_QUOTED_CHARACTERS_STORED))
    }

    pub(super) fn chooses_one_of(&self, letters: &[OptionLetter]) -> bool {
        self.letter.is_some_and(|letter| letters.contains(&letter))
    }
}

/// Whether a reply is read only in part.
pub fn is_overlong(reply: &str) -> bool {
    reply.len() > MOST_READ_BYTES && without_thinking(reply).text.len() > MOST_READ_BYTES
}

/// What is marked of a reply. An overlong one is cut as a limit on tokens would cut it.
pub fn marked_part(reply: &str) -> AnswerText<'_> {
    let mut answer = without_thinking(reply);
    answer.text = without_special_tokens(answer.text);
    if answer.text.len() <= MOST_READ_BYTES {
        return answer;
    }
    // The cut comes at the end of a clause, as half of a citation would be another citation.
    let text = &answer.text;
    let limit = text.floor_char_boundary(MOST_READ_BYTES);
    let tail_start = text.floor_char_boundary(limit - LONGEST_CLAUSE_BYTES);
    let tail = &text[tail_start..limit];
    let end = match tail.rfind(['\n', ',', ';']).or_else(|| tail.rfind("art")) {
        Some(clause_end) => tail_start + clause_end,
        None => limit,
    };
    AnswerText { text: text[..end].to_owned().into(), is_cut_short: true }
}

/// Reads a reply to an item that showed these options, in this order.
pub fn understand(reply: &str, choices: &[&str]) -> ParsedReply {
    let answer = marked_part(reply);
    let text = composed(&answer.text);
    let mut parsed = fields::read(&text, choices).unwrap_or_else(|| prose::read(&text, choices));
    // Markdown's emphasis may stand in the middle of a citation.
    parsed.basis = composed(&parsed.basis).replace('*', "");
    parsed.is_cut_short |= answer.is_cut_short;
    parsed
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIVE: [&str; 5] = ["dzień", "tydzień", "miesiąc", "kwartał", "rok"];

    fn letter(reply: &str, options: usize) -> Option<String> {
        understand(reply, &FIVE[..options]).letter.map(|letter| letter.to_string())
    }

    #[test]
    fn the_fifth_option_is_read_in_every_form_and_only_where_there_is_one() {
        let replies = [
            r#"{"answer": "E"}"#,
            "e)",
            "E. rok",
            "rok",
            "Prawidłowa odpowiedź to E, bo tak stanowi ustawa.",
            "Sądzę, że E jest poprawna.",
            r"Zatem \boxed{E}",
        ];
        for reply in replies {
            assert_eq!(letter(reply, 5).as_deref(), Some("E"), "{reply}");
            assert_eq!(letter(reply, 3), None, "{reply}");
        }
    }

    #[test]
    fn a_second_letter_spoils_an_answer_only_if_it_is_an_option() {
        for reply in ["A, D", "Odpowiedź: A lub D"] {
            assert_eq!(letter(reply, 5), None, "{reply}");
            assert_eq!(letter(reply, 3).as_deref(), Some("A"), "{reply}");
        }
    }

    #[test]
    fn thinking_is_not_the_answer() {
        assert_eq!(letter("<think>Odpowiedź: A</think>B", 3).as_deref(), Some("B"));
        assert_eq!(understand("<think>Odpowiedź: A", &FIVE), ParsedReply { is_cut_short: true, ..Default::default() });
    }
}
