//! JSON as models write it.
//!
//! `jsonc-parser` reads comments, names without quotation marks, and commas that are missing or spare. It cannot tell
//! where a value ends in a longer text, or where a string with stray quotation marks does, so that is settled first.

use jsonc_parser::ParseOptions;
use serde_json::Value;

use crate::text::regex;

/// No reply needs more levels of brackets, and each level takes room on the parser's stack.
const DEEPEST_NESTING: usize = 32;
/// The search for objects gives up once it has read a text this many times over.
const MOST_PASSES: usize = 16;
/// How much of what follows a quotation mark decides whether it ends a string.
const LOOK_AHEAD_BYTES: usize = 256;

const GAP: &str = r"(?:\s|(?://|\#)[^\n]*|/\*[^*]*\*/)*";
const QUOTED_NAME: &str = r#"["'„“”][^"'„“”\n]{1,40}["'“”]\s*:"#;
const BARE_NAME: &str =
    r#"(?:[A-Za-z]+_[A-Za-z_0-9]+\s*:|\w+\s*:\s*(?:["'\[{]|(?:[0-9.]+|[A-Z]|true|false|null)\s*[,}]))"#;

/// A value at the start of a text.
pub struct LooseValue {
    /// `None` if it is beyond repair.
    pub value: Option<Value>,
    pub bytes_read: usize,
    pub ending: Ending,
}

/// How the text of a value ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Closed,
    /// All within it is closed, and only its own last bracket is missing.
    LastBracketMissing,
    CutShort,
}

/// Reads the value that `text` starts with, in time that is linear in the bytes read.
pub fn value_at(text: &str) -> LooseValue {
    let mut mender = Mender { rest: text, mended: String::new(), open_brackets: Vec::new(), is_at_name: false };
    let ending = mender.mend_value();
    let value = ending.and_then(|_| jsonc_parser::parse_to_serde_value(&mender.mended, &ParseOptions::default()).ok());
    LooseValue { value, bytes_read: text.len() - mender.rest.len(), ending: ending.unwrap_or(Ending::Closed) }
}

/// The outermost objects that stand whole in a text, whatever is around them.
/// There are none if the search gives up, as an object that it has not reached may overrule the others.
pub fn json_objects(text: &str) -> Vec<Value> {
    let opening = regex!(format!(r"\{{{GAP}(?:\}}|{QUOTED_NAME}|\w+\s*:)"));
    let mut objects = Vec::new();
    let mut bytes_left = MOST_PASSES * text.len();
    let mut read_to = 0;
    while let Some(offset) = text[read_to..].find('{') {
        let rest = &text[read_to + offset..];
        read_to += offset + 1;
        if opening.find(look_ahead(rest)).is_none_or(|found| found.start() > 0) {
            continue;
        }
        let found = value_at(rest);
        let Some(fewer_bytes) = bytes_left.checked_sub(found.bytes_read) else { return Vec::new() };
        bytes_left = fewer_bytes;
        if let Some(object) = found.value
            && found.ending != Ending::CutShort
        {
            objects.push(object);
            read_to += found.bytes_read - 1;
        }
    }
    objects
}

fn look_ahead(text: &str) -> &str {
    &text[..text.floor_char_boundary(LOOK_AHEAD_BYTES)]
}

/// Copies one value, with each string and bare word written as JSON has it.
struct Mender<'a> {
    rest: &'a str,
    mended: String,
    /// What closes each bracket that is open, the innermost last.
    open_brackets: Vec<char>,
    /// Whether the next string or word is a field's name.
    is_at_name: bool,
}

impl<'a> Mender<'a> {
    /// `None` if the brackets do not match or go too deep.
    fn mend_value(&mut self) -> Option<Ending> {
        loop {
            self.rest = self.rest.trim_start();
            let Some(next) = self.rest.chars().next().filter(|&next| next != '`') else {
                return Some(self.close_brackets());
            };
            match next {
                '{' | '[' if self.open_brackets.len() == DEEPEST_NESTING => return None,
                '{' | '[' => {
                    self.open_brackets.push(if next == '{' { '}' } else { ']' });
                    self.copy(1);
                    self.is_at_name = self.is_in_object();
                }
                '}' | ']' => {
                    self.open_brackets.pop().filter(|&closing| closing == next)?;
                    self.copy(1);
                    self.is_at_name = self.is_in_object();
                }
                ',' | ':' => {
                    self.copy(1);
                    self.is_at_name = next == ',' && self.is_in_object();
                }
                '"' | '\'' | '„' | '“' | '”' => {
                    if self.mend_string(next) == Ending::CutShort {
                        self.close_brackets();
                        return Some(Ending::CutShort);
                    }
                }
                _ => self.mend_comment_or_word(),
            }
            if self.open_brackets.is_empty() {
                return Some(Ending::Closed);
            }
        }
    }

    fn is_in_object(&self) -> bool {
        self.open_brackets.last() == Some(&'}')
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn copy(&mut self, bytes: usize) {
        let taken = self.take(bytes);
        self.mended += taken;
    }

    /// Writes a name or a plain value. A value in an object is followed by a name, even without a comma.
    fn write(&mut self, value: Value) {
        self.mended += &format!("{value} ");
        self.is_at_name = !self.is_at_name && self.is_in_object();
    }

    fn close_brackets(&mut self) -> Ending {
        let lacks_only_last = self.open_brackets.len() == 1 && self.mended.ends_with(['}', ']']);
        self.mended.extend(self.open_brackets.drain(..).rev());
        if lacks_only_last { Ending::LastBracketMissing } else { Ending::CutShort }
    }

    fn mend_comment_or_word(&mut self) {
        if let Some(comment) = regex!(r"^(?:(?://|#)[^\n]*|(?s:/\*.*?(?:\*/|$)))").find(self.rest) {
            self.take(comment.end());
            return;
        }
        let word = if self.is_at_name {
            regex!(r"^.[^:,{}\[\]\n]*")
        } else {
            // A decimal comma is part of its number, or `7,5` would be read as 7.
            regex!(r#"^(?:[0-9]+,[0-9]+\s*[,}\n]|.[^,{}\[\]"\n]*)"#)
        };
        let found = word.find(self.rest).map_or(self.rest, |found| found.as_str());
        let before_comment = regex!(r"\s(?://|/\*|#)").find(found).map_or(found, |comment| &found[..comment.start()]);
        let word = self.take(before_comment.trim_end_matches([',', '}']).len()).trim();
        let value = match word {
            _ if self.is_at_name => word.into(),
            "True" => true.into(),
            "False" => false.into(),
            "None" => Value::Null,
            _ => serde_json::from_str(word).unwrap_or_else(|_| word.into()),
        };
        self.write(value);
    }

    fn mend_string(&mut self, opening: char) -> Ending {
        self.take(opening.len_utf8());
        let closing = self.closing_mark(opening);
        let content = self.take(closing.unwrap_or(self.rest.len()));
        self.take(self.rest.ceil_char_boundary(1));
        self.write(unescaped(content).into());
        if closing.is_some() { Ending::Closed } else { Ending::CutShort }
    }

    /// The place of the first quotation mark after which the JSON can go on.
    fn closing_mark(&self, opening: char) -> Option<usize> {
        let marks: &[char] = match opening {
            '"' => &['"'],
            '\'' => &['\''],
            _ => &['"', '”', '“'],
        };
        // An object that is pasted into the string, as when a judge quotes the answer, does not end it.
        let mut pasted_objects = 0_usize;
        let mut characters = self.rest.char_indices();
        while let Some((place, character)) = characters.next() {
            let after = look_ahead(&self.rest[place + character.len_utf8()..]);
            match character {
                '\\' => drop(characters.next()),
                '{' if regex!(r#"^\s*"\w+"\s*:"#).is_match(after) => pasted_objects += 1,
                '}' => pasted_objects = pasted_objects.saturating_sub(1),
                _ if pasted_objects > 0 => {}
                _ if marks.contains(&character) && self.may_follow_string(after) => return Some(place),
                // A model that ends on a Polish quotation may let its mark close the string too.
                '”' if regex!(format!(r"^(?:,\s*\n\s*{QUOTED_NAME}|\s*\}}\s*(?:$|`))")).is_match(after) => {
                    return Some(place);
                }
                _ => {}
            }
        }
        None
    }

    fn may_follow_string(&self, after: &str) -> bool {
        let in_list = regex!(format!(r#"^{GAP}(?:$|\]|,{GAP}(?:$|["'„“\[\]{{0-9-]|true|false|null))|^\s*\n\s*""#));
        let in_object = regex!(format!(
            r#"^{GAP}(?:$|[}}\]`]|{QUOTED_NAME}|,{GAP}(?:$|[}}`]|{QUOTED_NAME}|{BARE_NAME}|["'][^"'\n]*["']?\s*$))"#
        ));
        match self.open_brackets.last() {
            _ if self.is_at_name => true,
            Some(']') => in_list.is_match(after),
            _ => in_object.is_match(after),
        }
    }
}

/// Resolves JSON's escapes. Markdown's, such as `\_`, give their character, and one that is cut off gives nothing.
pub fn unescaped(content: &str) -> String {
    let escape = regex!(r"(?s)(?:\\u[0-9a-fA-F]{4})+|\\u[0-9a-fA-F]*$|\\(?<character>.)|\\$");
    let resolved = escape.replace_all(content, |found: &regex::Captures| {
        let as_json = serde_json::from_str::<String>(&format!("\"{}\"", &found[0]));
        as_json.unwrap_or_else(|_| found.name("character").map_or("", |character| character.as_str()).to_owned())
    });
    resolved.into_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn objects_are_found_among_prose_and_stray_braces() {
        assert_eq!(json_objects(r#"{ a {"b": {"c": 1}} i {} {"#), [json!({"b": {"c": 1}}), json!({})]);
    }

    #[test]
    fn each_usual_fault_is_mended() {
        let texts = [
            "{\"a_b\": \"smok\", // uwaga\n \"n\": 8, /* \"n\": 9 */ \"ok\": true,}",
            "{'a_b': 'smok', 'n': 8, 'ok': True}",
            "{a_b: smok, n: 8 # uwaga\n, ok: true}",
            "{\"a\\_b\": \"smok\"\n\"n\": 8\n\"ok\": true}",
            "{„a_b”: „smok”, “n”: 8, „ok”: true}",
        ];
        for text in texts {
            assert_eq!(json_objects(text), [json!({"a_b": "smok", "n": 8, "ok": true})], "{text}");
        }
    }

    #[test]
    fn a_string_keeps_its_stray_marks_and_line_breaks() {
        for reason in
            ["Zwrot „smok\" razi.", "Słowa \"a\", \"b\" i \"c\"", "„a\", zatem: b\nc", r#"Ma {"r": "x", "n": 10}"#]
        {
            assert_eq!(json_objects(&format!(r#"{{"r": "{reason}", "n": 2}}"#)), [json!({"r": reason, "n": 2})]);
        }
    }

    #[test]
    fn a_number_is_never_read_in_part() {
        assert_eq!(json_objects(r#"{"a": 7,5, "b": 7/10}"#), [json!({"a": "7,5", "b": "7/10"})]);
        assert_eq!(json_objects(r#"{"a": 1"#), [] as [Value; 0]);
        assert_eq!(json_objects("{\"a\": {\"b\": 1}\n```"), [json!({"a": {"b": 1}})]);
    }

    #[test]
    fn a_text_that_only_opens_things_is_given_up() {
        for piece in [r#"{"a":"#, r#"{"a":["#, r#"{"a":"x"#, "{a:/*", r#"{"a":"//"#, "{"] {
            assert_eq!(json_objects(&piece.repeat(20_000)), [] as [Value; 0], "{piece}");
        }
    }
}
