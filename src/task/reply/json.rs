//! Reads a reply that is JSON, or was meant to be.

use std::collections::BTreeSet;

use serde_json::Value;

use super::ParsedReply;
use super::letters::{bare_answer, only_letter};
use crate::text::regex;

/// `None` if the text has none of the three fields.
/// They are found one by one, so that a fault elsewhere in the JSON costs nothing.
pub fn read_fields(text: &str, choices: &[&str]) -> Option<ParsedReply> {
    let field_name = regex!(
        r#"(?xi) (?:["'„“”]|[{,]\s*) (?: (?<answer>answer|odpowied[źz])
           | (?<quotation>legal[_\x20]?basis[_\x20]?content|tre[śs][ćc](?:[_\x20](?:przepisu|podstawy(?:[_\x20]prawnej)?))?)
           | legal[_\x20]?basis | podstawa(?:[_\x20]prawna)? ) (?<closed>["'”“])? \s*:\s*"#
    );
    let is_object = text.trim_start().starts_with('{') || text.contains("```");
    let mut parsed: Option<ParsedReply> = None;
    let mut letters = BTreeSet::new();
    let mut read_to = 0;
    while let Some(name) = field_name.captures_at(text, read_to) {
        read_to = name.get(0)?.end();
        // In prose, a name without quotation marks is only a word.
        if name.name("closed").is_none() && !is_object {
            continue;
        }
        let value = value_at(&text[read_to..]);
        read_to += value.bytes_read;
        let parsed = parsed.get_or_insert_default();
        parsed.is_cut_short |= value.is_cut_short;
        if name.name("answer").is_some() {
            if let Some(letter) = bare_answer(&value.text, choices) {
                letters.insert(letter);
            }
        } else if name.name("quotation").is_some() {
            parsed.quotation = value.text;
        } else {
            parsed.basis = value.text;
        }
    }
    Some(ParsedReply { letter: only_letter(&letters), ..parsed? })
}

struct FieldValue {
    text: String,
    bytes_read: usize,
    /// Whether the reply ends inside the value.
    is_cut_short: bool,
}

/// The value that `text` starts with.
fn value_at(text: &str) -> FieldValue {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let after_a_value = regex!(r#"^\s*(?:$|[}\]`]|,\s*(?:$|[}"']|\w+\s*:))|^[ \t\r]*\n"#);
    if let Some(Ok(value)) = values.next()
        && after_a_value.is_match(&text[values.byte_offset()..])
    {
        return FieldValue { text: flattened(&value), bytes_read: values.byte_offset(), is_cut_short: false };
    }
    let Some(opening) = regex!(r#"^\[?\s*["'„“]"#).find(text) else {
        let end = text.find([',', '\n', '}']).unwrap_or(text.len());
        return FieldValue { text: text[..end].to_owned(), bytes_read: end, is_cut_short: false };
    };
    // A string with raw line breaks or quotation marks in it ends where the next field or the object does.
    let inside = &text[opening.end()..];
    let closing = regex!(r#"["'”]\s*(?:[\],]*\s*\}|,?\s*["'„“][\w ]+["'”]\s*:|,\s*\w+\s*:|\s*```|$)"#).find(inside);
    let content = match closing {
        Some(closing) => &inside[..closing.start()],
        None => inside,
    };
    FieldValue { text: unescaped(content), bytes_read: opening.end() + content.len(), is_cut_short: closing.is_none() }
}

/// Resolves JSON's escapes, and drops those that are invalid or cut off.
fn unescaped(content: &str) -> String {
    let escape = regex!(r"\\(?:u[0-9a-fA-F]{4}|[^u]|u[0-9a-fA-F]*$|$)");
    let resolved = escape.replace_all(content, |found: &regex::Captures| {
        serde_json::from_str::<String>(&format!("\"{}\"", &found[0])).unwrap_or_default()
    });
    resolved.into_owned()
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

/// The outermost JSON objects that stand in a text, whatever is around them.
pub fn json_objects(text: &str) -> impl Iterator<Item = Value> {
    // Objects that a looping model only opens would each be read to the end of the text.
    let after_last_brace = text.rfind('}').map_or(0, |last| last + 1);
    let mut rest = &text[..after_last_brace];
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find('{')?..];
            let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            if let Ok(object) = stream.next()? {
                rest = &rest[stream.byte_offset()..];
                return Some(object);
            }
            rest = &rest[1..];
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_field_costs_only_itself() {
        let parsed =
            read_fields(r#"{"legal_basis": "art. "1" k.c.", "legal_basis_content": "Kodeks\nnin"#, &[]).unwrap();
        assert_eq!(parsed.basis, r#"art. "1" k.c."#);
        assert_eq!(parsed.quotation, "Kodeks\nnin");
        assert!(parsed.is_cut_short);
    }

    #[test]
    fn objects_are_found_among_prose_and_stray_braces() {
        let objects: Vec<String> = json_objects(r#"{ a {"b": {"c": 1}} i {} {"#).map(|it| it.to_string()).collect();
        assert_eq!(objects, [r#"{"b":{"c":1}}"#, "{}"]);
    }
}
