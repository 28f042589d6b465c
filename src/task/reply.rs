//! Reads what a model meant: JSON that may be fenced, broken or cut short, or else prose.

use std::collections::BTreeSet;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::law::exam::Letter;
use crate::text::regex;
use crate::text::words::Words;

/// Words in quotation marks are a quotation of the provision if there are this many.
const SHORTEST_QUOTATION: usize = 4;
/// Of a reply without its thinking. The longest articles have about 40 KiB, so only a model that loops writes more.
pub const MOST_READ_KIB: usize = 256;
/// How far before the limit a reply may be cut so that its last clause is whole.
const LONGEST_CLAUSE_BYTES: usize = 1024;

#[derive(Debug, Default, PartialEq)]
pub struct ParsedReply {
    /// `None` if the reply gives no letter, or more than one.
    pub letter: Option<Letter>,
    pub basis: String,
    pub quotation: String,
    pub is_cut_short: bool,
}

/// What follows the model's thinking, and whether the reply ends within it.
pub fn without_thinking(reply: &str) -> (&str, bool) {
    let after_thinking = regex!(r"(?i)</think(?:ing)?>|\[/THINK\]").split(reply).last().unwrap_or(reply);
    match regex!(r"(?i)<think(?:ing)?>|\[THINK\]").find(after_thinking) {
        Some(open) => (&after_thinking[..open.start()], true),
        None => (after_thinking, false),
    }
}

/// Whether a reply is read only in part.
pub fn is_overlong(reply: &str) -> bool {
    reply.len() > MOST_READ_KIB << 10 && without_thinking(reply).0.len() > MOST_READ_KIB << 10
}

/// What is marked of a reply, and whether it is cut short. An overlong one is cut as a limit on tokens would cut it.
pub fn marked_part(reply: &str) -> (&str, bool) {
    let (text, still_thinking) = without_thinking(reply);
    if text.len() <= MOST_READ_KIB << 10 {
        return (text, still_thinking);
    }
    // Half of a citation would be another citation.
    let limit = text.floor_char_boundary(MOST_READ_KIB << 10);
    let near = text.floor_char_boundary(limit - LONGEST_CLAUSE_BYTES);
    let last_clause = &text[near..limit];
    let clause_end = last_clause.rfind(['\n', ',', ';']).or_else(|| last_clause.rfind("art"));
    (&text[..clause_end.map_or(limit, |end| near + end)], true)
}

pub fn understand(reply: &str, choices: &[&str]) -> ParsedReply {
    let (text, is_cut_short) = marked_part(reply);
    let text = &text.nfc().collect::<String>();
    let understood = from_fields(text, choices).unwrap_or_else(|| from_prose(text, choices));
    let basis = understood.basis.nfc().filter(|&it| it != '*').collect();
    ParsedReply { basis, is_cut_short: understood.is_cut_short || is_cut_short, ..understood }
}

/// Fields are found one by one, so that a fault elsewhere in the JSON costs nothing.
fn from_fields(text: &str, choices: &[&str]) -> Option<ParsedReply> {
    let field = regex!(
        r#"(?xi) (?:["'„“”]|[{,]\s*) (?: (?<answer>answer|odpowied[źz])
           | (?<quotation>legal[_\x20]?basis[_\x20]?content|tre[śs][ćc](?:[_\x20](?:przepisu|podstawy(?:[_\x20]prawnej)?))?)
           | legal[_\x20]?basis | podstawa(?:[_\x20]prawna)? ) (?<closed>["'”“])? \s*:\s*"#
    );
    let (mut understood, mut letters, mut read_to) = (None::<ParsedReply>, BTreeSet::new(), 0);
    let is_object = text.trim_start().starts_with('{') || text.contains("```");
    while let Some(found) = field.captures_at(text, read_to) {
        read_to = found.get(0)?.end();
        if found.name("closed").is_none() && !is_object {
            continue;
        }
        let (value, length, is_cut_short) = value_at(&text[read_to..]);
        read_to += length;
        let understood = understood.get_or_insert_default();
        understood.is_cut_short |= is_cut_short;
        if found.name("answer").is_some() {
            letters.extend(letter_of(&value, choices));
        } else if found.name("quotation").is_some() {
            understood.quotation = value;
        } else {
            understood.basis = value;
        }
    }
    understood.map(|understood| ParsedReply { letter: only(letters), ..understood })
}

/// The value that `text` starts with, its length in bytes, and whether the text ends inside it.
fn value_at(text: &str) -> (String, usize, bool) {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    if let Some(Ok(value)) = values.next()
        && regex!(r#"^\s*(?:$|[}\]`]|,\s*(?:$|[}"']|\w+\s*:))|^[ \t\r]*\n"#).is_match(&text[values.byte_offset()..])
    {
        return (flatten(&value), values.byte_offset(), false);
    }
    // A string with raw line breaks or quotation marks in it ends where the next field or the object does.
    let Some(opening) = regex!(r#"^\[?\s*["'„“]"#).find(text) else {
        let end = text.find([',', '\n', '}']).unwrap_or(text.len());
        return (text[..end].to_owned(), end, false);
    };
    let inside = &text[opening.end()..];
    let end = regex!(r#"["'”]\s*(?:[\],]*\s*\}|,?\s*["'„“][\w ]+["'”]\s*:|,\s*\w+\s*:|\s*```|$)"#).find(inside);
    let content = &inside[..end.map_or(inside.len(), |end| end.start())];
    (unescaped(content), opening.end() + content.len(), end.is_none())
}

fn unescaped(content: &str) -> String {
    let escape = regex!(r"\\(?:u[0-9a-fA-F]{4}|[^u]|u[0-9a-fA-F]*$|$)");
    escape
        .replace_all(content, |found: &regex::Captures| {
            serde_json::from_str::<String>(&format!("\"{}\"", &found[0])).unwrap_or_default()
        })
        .into()
}

fn flatten(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(flatten).collect::<Vec<_>>().join("; "),
        Value::Object(fields) => fields.values().map(flatten).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}

fn only(letters: BTreeSet<Letter>) -> Option<Letter> {
    letters.first().copied().filter(|_| letters.len() == 1)
}

/// The letter in a text that is nothing but an answer: `B`, `b)`, `Odpowiedź B`, `B. treść`, or an option's words.
fn letter_of(answer: &str, choices: &[&str]) -> Option<Letter> {
    let chosen_by_words = |text: &str| {
        let words = Words::of(text);
        only(
            Letter::ALL
                .into_iter()
                .zip(choices)
                .filter(|(_, choice)| Words::of(choice) == words)
                .map(|(letter, _)| letter)
                .collect(),
        )
    };
    let found = regex!(r#"(?is)^[\W_]*(?:(?:odpowiedź|opcja|wariant|answer|option)\W+)?([abc])\b[*_"'”]*(.*)"#)
        .captures(answer);
    let Some(found) = found else { return chosen_by_words(answer) };
    let (letter, rest) = (found[1].parse().ok()?, &found[2]);
    let is_labelled = regex!(r"^[ \t\r]*(?:$|[-–—.,:;()\]\n])").is_match(rest) || chosen_by_words(rest) == Some(letter);
    let names_another = regex!(r"^[.)\s*]*(?:[,;/]|lub|albo|i|oraz|czy|or|and)[\s*(]*(?:[ABC]\b|[abc](?:$|[.),/]))|\s[ABC]\)|\n[\s*-]*(?i:odpowiedź |opcja )?[ABC]\b[\s*]*[-–—.):]").is_match(rest);
    let is_rejected = regex!(r"^\W*(?:błędn|nieprawidłow|niepoprawn|fałsz)\w*\.?(?:\n|$)").is_match(rest);
    if is_labelled && !names_another && !is_rejected { Some(letter) } else { chosen_by_words(answer) }
}

fn from_prose(text: &str, choices: &[&str]) -> ParsedReply {
    let (mut rest, mut quotation) = split_quotation(text);
    // With no option to argue for, what follows a line that is a citation is the quotation.
    let cited_first = regex!(r"(?is)^\W*(art[^\n]{1,160})\n(.+)").captures(text);
    if let Some(found) = cited_first.filter(|_| choices.is_empty() && quotation.is_empty()) {
        (rest, quotation) = (found[1].to_owned(), found[2].trim().to_owned());
    }
    let labelled = regex!(r"(?i)(?:podstawa(?: prawna)?|legal.basis)[\s*]*(?::|\n)[\s*]*(.*art.*(?:\n[-*\s]*art.*)*)")
        .captures(&rest);
    let basis = labelled.map_or(rest.clone(), |found| found[1].to_owned());
    ParsedReply { letter: letter_in_prose(&rest, choices), basis, quotation, is_cut_short: false }
}

fn letter_in_prose(text: &str, choices: &[&str]) -> Option<Letter> {
    let verdict = regex!(
        r#"(?x) (?i: \b(?:prawidłow|poprawn|właściw)[aą] (?:\s+(?:odpowied\w+|opcj\w+|jest|to|brzmi|będzie|na|pytanie|zatem|więc))*
                   | \bwybieram (?:\s+(?:odpowiedź|opcję))? | \b(?:odpowiedź|answer) [\s*]* (?::|\sto\b|\sbrzmi|\sis\b|\n) | \bodp\. )
                [\s*_:"'„(–—-]+ (?<stated>[ABC]\b|[abc]\)) (?<after>[^\n]{0,40})
              | \b(?<judged>[ABC]) [\s*)"”]* (?:\sjest|\sis|[:–—-]) [\s*]+ (?i:prawidłow|poprawn|prawda|correct)
              | (?:\\boxed\{(?:\\text\{)? | <answer>\s* | (?m:^)[\s*]*(?i:odpowiedź)\s) (?<alone>[ABC]) (?:\} | \s*</answer> | [.*]*(?m:$))"#
    );
    let mut letters = BTreeSet::new();
    for found in verdict.captures_iter(text) {
        let after = found.name("after").map_or("", |after| after.as_str());
        let is_denied = text[..found.get(0)?.start()].trim_end().ends_with("nie jest")
            || regex!(r"^[\s*):–—-]*(?:nie |(?:jest )?(?:błędn|nieprawidłow|niepoprawn|fałsz))").is_match(after);
        let second = regex!(r"^[.)\s*]*(?:[,/]|lub|albo|i|oraz|czy|or|and)[\s*(]*([ABC])\b").captures(after);
        let named =
            [found.name("stated"), found.name("judged"), found.name("alone"), second.and_then(|second| second.get(1))];
        let named = named.into_iter().flatten().filter(|_| !is_denied);
        letters.extend(named.filter_map(|letter| letter.as_str()[..1].parse::<Letter>().ok()));
    }
    if letters.is_empty() { letter_of(text, choices) } else { only(letters) }
}

/// Prose without its quotation, whose own references are no legal basis, and the quotation.
fn split_quotation(text: &str) -> (String, String) {
    let labelled = regex!(
        r"(?x) (?i: treść (?:\ przepisu | \ podstawy(?:\ prawnej)? | \ art\.[^:\n]{1,80})? | legal.basis.content ) [\ *]* (?::|\n) [\s*]*
          ((?s).+?) (?: \n\s*\n | \n[\s*\#]*\p{Lu}\p{Ll}+(?:\ \p{Ll}+)?[*]*: | \n\# | $)"
    );
    let quoted = regex!(r#"[„“"]([^„“”"]+)[”“"]|(?m)^> ?(.+(?:\n>.+)*)"#);
    let marked = quoted.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let longest =
        marked.filter(|it| it.as_str().split_whitespace().count() >= SHORTEST_QUOTATION).max_by_key(|it| it.len());
    match labelled.captures(text).and_then(|found| found.get(1)).or(longest) {
        Some(quotation) => {
            (format!("{}\n{}", &text[..quotation.start()], &text[quotation.end()..]), quotation.as_str().to_owned())
        }
        None => (text.to_owned(), String::new()),
    }
}
