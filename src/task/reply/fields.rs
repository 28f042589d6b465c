//! Reads the fields of a reply that is JSON, or was meant to be.

use std::collections::BTreeSet;

use serde_json::Value;

use super::letters::{chosen_letter, only_letter};
use super::loose_json::{self, Ending};
use super::{ParsedReply, ReplyPart, prose};
use crate::text::option_letter::OptionLetter;
use crate::text::regex;

/// What a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FieldKind {
    Answer,
    /// A name such as `option`, which counts only if no field is called the answer.
    Letter,
    Part(ReplyPart),
}

/// How much of a value is there, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wholeness {
    Empty,
    Broken,
    Whole,
}

struct Field {
    kind: FieldKind,
    text: String,
    /// Whether the reply ends inside the value.
    is_cut_short: bool,
}

impl Field {
    fn wholeness(&self) -> Wholeness {
        let is_abridged_or_run_on = regex!(r#"(?:\.\.\.|…)[\s\])]*$|"\w+"\s*:"#).is_match(&self.text);
        if !self.text.contains(char::is_alphanumeric) {
            Wholeness::Empty
        } else if self.is_cut_short || is_abridged_or_run_on {
            Wholeness::Broken
        } else {
            Wholeness::Whole
        }
    }
}

/// `None` if the text has none of the three fields. One that it lacks is looked for in the prose around the JSON.
pub fn read(text: &str, choices: &[&str]) -> Option<ParsedReply> {
    let mut fields = fields_in(text);
    if fields.is_empty() && text.contains(r#"\":"#) {
        // The JSON was written as the content of a string.
        fields = fields_in(&loose_json::unescaped(text));
    }
    if fields.is_empty() {
        return None;
    }
    let of_kind = |kind| fields.iter().filter(|field| field.kind == kind).collect::<Vec<_>>();
    let (before, after) = around_json(text);
    let mut parsed = prose::read(&format!("{before}\n{after}").replace("```json", ""), choices);
    parsed.is_cut_short = fields.iter().any(|field| field.is_cut_short);

    let answers = [FieldKind::Answer, FieldKind::Letter].map(of_kind).into_iter().find(|answers| !answers.is_empty());
    if let Some(answers) = answers {
        parsed.letter = letter_of(&answers, choices).and_then(|letter| as_corrected(letter, after, choices));
    }
    for (part, text) in [(ReplyPart::Basis, &mut parsed.basis), (ReplyPart::Quotation, &mut parsed.quotation)] {
        // Of the copies that are most whole, this gives the last. Unlike `max_by_key`, it does not weigh a lone copy.
        if let Some(field) = of_kind(FieldKind::Part(part)).into_iter().max_by(|a, b| a.wholeness().cmp(&b.wholeness()))
        {
            text.clone_from(&field.text);
            parsed.named_parts.push(part);
        }
    }
    Some(parsed)
}

/// The one letter that the answers give. One that is cut short counts only if it stands alone.
fn letter_of(answers: &[&Field], choices: &[&str]) -> Option<OptionLetter> {
    let whole_answers = answers.iter().filter(|answer| !answer.is_cut_short || answers.len() == 1);
    let texts: BTreeSet<&str> = whole_answers.map(|answer| answer.text.as_str()).collect();
    only_letter(texts.into_iter().filter_map(|text| chosen_letter(text, choices)))
}

/// The letter that stands once the prose after the JSON has had its say.
fn as_corrected(letter: OptionLetter, prose: &str, choices: &[&str]) -> Option<OptionLetter> {
    if !prose.contains(char::is_alphabetic) {
        return Some(letter);
    }
    // The line between them keeps the letter from heading a list of options in the prose.
    chosen_letter(&format!("Answer: {letter}.\n;\n{prose}"), choices)
}

/// What stands before the first brace and after the last.
fn around_json(text: &str) -> (&str, &str) {
    let Some((before, rest)) = text.split_once('{') else { return ("", "") };
    let after = rest.rsplit_once('}').map_or("", |(_, after)| after);
    let after = if after.contains("\":") { "" } else { after };
    (before, after)
}

/// The fields are found one by one, so that a fault elsewhere in the JSON costs nothing.
fn fields_in(text: &str) -> Vec<Field> {
    let field_name = regex!(
        r#"(?xi) (?:["'„“”]|[{,]\s*) \**
           (?: (?: (?:(?:correct|final|right|selected|chosen|poprawna|prawid[łl]owa|ostateczna|wybrana) ~)?
                          (?:answer|odpowied[źz]) (?:~ (?:letter|choice|option))? )
             | (?: (?:(?:correct|selected|chosen) ~)? (?:option|choice|letter) | litera | opcja | wariant )
             | (?: legal ~ basis ~ (?:content|text) | tre[śs][ćc] (?:~ (?:przepisu|podstawy (?:~ prawnej)?))? )
             | legal ~ basis | podstawa (?:~ prawna)? )
           \** ["'”“]? \s*:\s*"#
            .replace('~', r"(?:\\?_|[\x20-])?")
    );
    let is_object = text.trim_start().starts_with('{') || text.contains("```");
    let mut fields = Vec::new();
    let mut read_to = 0;
    while let Some(name) = field_name.find_at(text, read_to) {
        read_to = name.end();
        // In prose, a name without quotation marks is only a word.
        if !is_object && !regex!(r#"["'”“]\s*:\s*$"#).is_match(name.as_str()) {
            continue;
        }
        let kind = kind_named(name.as_str());
        let (field, bytes_read) = field_at(&text[read_to..], kind);
        read_to += bytes_read;
        fields.push(field);
    }
    fields
}

/// What a field with this name holds. Groups in the pattern of names would tell it, but make the search much slower.
fn kind_named(name: &str) -> FieldKind {
    if regex!(r"(?i)answer|odpowied").is_match(name) {
        FieldKind::Answer
    } else if regex!(r"(?i)content|text|tre[śs][ćc]").is_match(name) {
        FieldKind::Part(ReplyPart::Quotation)
    } else if regex!(r"(?i)basis|podstawa").is_match(name) {
        FieldKind::Part(ReplyPart::Basis)
    } else {
        debug_assert!(regex!(r"(?i)option|choice|letter|litera|opcja|wariant").is_match(name), "{name} has no kind");
        FieldKind::Letter
    }
}

/// The field whose value `text` starts with, and the bytes that it takes.
fn field_at(text: &str, kind: FieldKind) -> (Field, usize) {
    // A sound string that ends its line is whole, even if no brace or field follows.
    // The content is cut out by hand, as a group in the pattern would make the search many times slower.
    if let Some(line) = regex!(r#"^"(?:[^"\\\n]|\\.)*",?[ \t\r]*\n"#).find(text)
        && let Some((content, _)) = line.as_str()[1..].rsplit_once('"')
    {
        let field = Field { kind, text: loose_json::unescaped(content), is_cut_short: false };
        return (field, content.len() + 2);
    }
    if text.starts_with([',', '}']) {
        return (Field { kind, text: String::new(), is_cut_short: false }, 0);
    }
    let found = loose_json::value_at(text);
    let written = &text[..found.bytes_read];
    let text = found.value.as_ref().map_or_else(|| written.to_owned(), flattened);
    (Field { kind, text, is_cut_short: found.ending != Ending::Closed }, found.bytes_read)
}

/// All the text in a value, with the members of a list or an object parted by semicolons.
fn flattened(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(flattened).collect::<Vec<_>>().join("; "),
        Value::Object(fields) => fields.values().map(flattened).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: &str = r#"{"answer": "B", "legal_basis": "art. 1 k.c.", "legal_basis_content": "Smok śpi."}"#;

    fn assert_whole(reply: &str) {
        let parsed = read(reply, &[]).unwrap();
        assert_eq!(parsed.letter, Some(OptionLetter::B), "{reply}");
        assert_eq!([parsed.basis, parsed.quotation], ["art. 1 k.c.", "Smok śpi."], "{reply}");
    }

    #[test]
    fn a_broken_field_costs_only_itself() {
        let parsed = read(r#"{"legal_basis": "art. "1" k.c.", "legal_basis_content": "Kodeks\nnin"#, &[]).unwrap();
        assert_eq!(parsed.basis, r#"art. "1" k.c."#);
        assert_eq!(parsed.quotation, "Kodeks\nnin");
        assert!(parsed.is_cut_short);
    }

    #[test]
    fn a_later_broken_copy_replaces_nothing() {
        let copies = [
            r#"{"answer": "B", "legal_basis": "art. 2"#,
            r#"{"answer": "A"#,
            r#"{"answer": "", "legal_basis": null, "legal_basis_content": "..."}"#,
            r#"{"legal_basis_content": "Smok…"}"#,
            r#"{"legal_basis": "#,
        ];
        for copy in copies {
            assert_whole(&format!("{WHOLE}\n{copy}"));
        }
        assert_whole(&format!(r#"{{"legal_basis": "art. 2 k.c."}} Poprawiam: {WHOLE}"#));
    }

    #[test]
    fn the_fields_are_read_however_they_are_written() {
        assert_whole(&WHOLE.replace('_', r"\_"));
        assert_whole(&WHOLE.replace(", ", ", // uwaga\n"));
        assert_whole(&WHOLE.replace(", ", " /* uwaga */, "));
        assert_whole(&WHOLE.replace('"', "'"));
        assert_whole(&WHOLE.replace("answer", "correctAnswer"));
        assert_whole(&WHOLE.replace("answer", "poprawna_odpowiedz"));
        assert_whole(&WHOLE.replace("answer", "option"));
        assert_whole(&WHOLE.replace(r#""B""#, r#""Prawidłowa jest odpowiedź B.""#));
        assert_whole(&WHOLE.replace("śpi.\"", "śpi.”"));
        assert_whole(&serde_json::to_string(WHOLE).unwrap());
    }

    #[test]
    fn prose_after_the_json_may_correct_or_contradict_its_letter() {
        let letter = |prose: &str| read(&format!("{WHOLE}\n{prose}"), &[]).unwrap().letter;
        assert_eq!(letter("Przepraszam, prawidłowa odpowiedź to C."), Some(OptionLetter::C));
        assert_eq!(letter("Moja odpowiedź: C"), None);
        assert_eq!(letter("A) dotyczy snu.\nC) dotyczy lotu."), Some(OptionLetter::B));
    }

    #[test]
    fn a_missing_field_is_looked_for_around_the_json() {
        assert_whole(&format!("Odpowiedź: B\n```json\n{}\n```", WHOLE.replace(r#""answer": "B", "#, "")));
        assert_whole("{\"answer\": \"B\"}\nPodstawa prawna: art. 1 k.c.\nTreść przepisu: Smok śpi.");
        assert_eq!(read(r#"Odpowiedź: B {"answer": "A lub B"}"#, &[]).unwrap().letter, None);
    }
}
