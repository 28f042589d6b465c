//! A text as its reader sees it: without the marks of Markdown, HTML and LaTeX, and without invisible characters.

use std::borrow::Cow;
use std::ops::Range;

use regex::Match;
use unicode_normalization::UnicodeNormalization;

use super::regex;

/// The words of a Markdown link are no longer than this.
const LINK_BYTES: usize = 300;

/// The tags between the texts of two cells are no longer than this.
const CELL_GAP_BYTES: usize = 300;

/// The `[12a` of `[12a][3]`, which is no link, is no longer than this.
const LABEL_BYTES: usize = 8;

/// A text without its markup, which can say where each of its parts stood.
pub struct PlainText {
    pub text: String,
    /// In the order of the text.
    replacements: Vec<Replacement>,
}

/// Where one mark stood, and where that which stands for it is. Both are in bytes.
struct Replacement {
    original: Range<usize>,
    plain: Range<usize>,
}

impl PlainText {
    /// An index is written after `^`, and a run of spaces of any width becomes one space.
    pub fn of(original: &str) -> Self {
        let marks = regex!(
            r"(?x) [\u{ad}\u{34f}\u{200b}-\u{200f}\u{202a}-\u{202e}\u{2060}-\u{2069}\u{fe00}-\u{fe0f}\u{feff}]+
              | \x1b\[[0-9;]*m | \x20{2,} | \x20?[\t\u{a0}\u{2000}-\u{200a}\u{202f}\u{205f}\u{3000}]\x20*
              | [a-zA-Z][\u{301}\u{307}\u{328}] | [\u{2024}\u{ff01}-\u{ff5e}] | [\u{2012}\u{2212}] | -{2,3}
              | &(?:[a-zA-Z][a-zA-Z0-9]{1,7}|\#[0-9]{1,6}|\#[xX][0-9a-fA-F]{1,5}); | </?[a-zA-Z][a-zA-Z0-9]{0,9}(?:\s[^<>]*)?/?> | <!--[^<>]*-->
              | \$?(?:\^|\\textsuperscript)\{\x20*[0-9a-z]{1,6}\x20*\}\$? | \^[0-9]{1,3}[a-z]?\^
              | \\(?:foot|end)note(?:text)?(?:\[[0-9]+\])?\{ | \\(?:href|textcolor|color|label)\{[^{}\s]*\} | \\[a-zA-Z]+ | \\[[:punct:]\x20] | [{}$] | ~+
              | \[\^[0-9a-z]{1,9}\] | \[ | \]\((?:https?:|www\.|[\#/])[^()\s]*\) | \]\[[0-9a-z]{1,9}\] | == | \*+ | _+ | `+ | \n\x20*>[>\x20]*"
        );
        let mut plain = Self { text: String::with_capacity(original.len()), replacements: Vec::new() };
        let mut copied_to = 0;
        let mut groups = LatexGroups::default();
        for mark in marks.find_iter(original) {
            let bracket = groups.bracket_for(mark.as_str()).map(Cow::from);
            let Some(mut meaning) = bracket.or_else(|| meaning_of(mark, original)) else { continue };
            plain.text.push_str(&original[copied_to..mark.start()]);
            if meaning == " " && parts_numbers(mark, &plain.text, original) {
                meaning = " | ".into();
            }
            let start = plain.text.len();
            let is_second_space = plain.text.ends_with(' ') && meaning == " ";
            if !is_second_space {
                plain.text.push_str(&meaning);
            }
            // The space after a mark goes with it, if there is one before it too.
            let takes_space =
                plain.text.ends_with(' ') && regex!(r"^ (?-u:[[:graph:]])|^ §").is_match(&original[mark.end()..]);
            copied_to = mark.end() + usize::from(takes_space);
            plain.replacements.push(Replacement { original: mark.start()..copied_to, plain: start..plain.text.len() });
        }
        plain.text.push_str(&original[copied_to..]);
        plain
    }

    /// Where a part of `text` stood in the original. Marks that only touch it are left out.
    pub fn original_span(&self, span: &Range<usize>) -> Range<usize> {
        let before_start = self.replacements.partition_point(|it| it.plain.end <= span.start);
        let start = match self.replacements.get(before_start) {
            Some(around) if around.plain.start < span.start => around.original.start,
            _ => self.after_replacements(before_start, span.start),
        };
        let before_end = self.replacements.partition_point(|it| it.plain.start < span.end);
        start..self.after_replacements(before_end, span.end).max(start)
    }

    /// The original place of a `byte` of `text` that has `count` replacements before it.
    fn after_replacements(&self, count: usize, byte: usize) -> usize {
        match self.replacements[..count].last() {
            Some(last) => last.original.end + byte.saturating_sub(last.plain.end),
            None => byte,
        }
    }
}

/// For each brace that is open, whether it is a footnote's.
#[derive(Default)]
struct LatexGroups(Vec<bool>);

impl LatexGroups {
    /// The bracket that stands for `sign`, if that opens or closes a footnote.
    fn bracket_for(&mut self, sign: &str) -> Option<&'static str> {
        if sign == "}" {
            return self.0.pop()?.then_some(")");
        }
        let opens_note = sign.ends_with('{') && sign.contains("note");
        if opens_note || sign == "{" {
            self.0.push(opens_note);
        }
        opens_note.then_some(" (")
    }
}

/// Whether `mark` is a tag between two numbers, such as a cell's. After a mere space, the second would be an index.
fn parts_numbers(mark: Match, plain_before: &str, text: &str) -> bool {
    let after = &text[mark.end()..text.floor_char_boundary(mark.end() + CELL_GAP_BYTES)];
    mark.as_str().starts_with('<')
        && last_bytes(plain_before).trim_end().ends_with(|it: char| it.is_ascii_digit())
        && regex!(r"^(?:\s|<[^<>]*>)*[0-9]").is_match(after)
}

/// What a reader sees of a mark, or `None` if it proves to be no mark.
fn meaning_of(mark: Match, text: &str) -> Option<Cow<'static, str>> {
    let sign = mark.as_str();
    let is_between =
        |is_kind: fn(char) -> bool| text[..mark.start()].ends_with(is_kind) && text[mark.end()..].starts_with(is_kind);
    let meaning = match sign.chars().next()? {
        '\\' if sign.ends_with('}') && !sign.starts_with(r"\textsuperscript") => "",
        '$' | '^' | '\\' if sign.len() > 2 && sign.contains(['^', '{']) => {
            let index = sign.trim_start_matches(['$', '\\']).trim_start_matches("textsuperscript");
            return Some(format!("^{}", index.trim_matches(['^', '{', '}', '$', ' '])).into());
        }
        '\\' => return Some(latex_command(&sign[1..])),
        '&' => return entity(&sign[1..sign.len() - 1]),
        'a'..='z' | 'A'..='Z' => return Some(sign.nfc().collect::<String>().into()),
        '\u{2024}' | '\u{ff01}'..='\u{ff5e}' => return Some(sign.nfkc().collect::<String>().into()),
        '<' if sign.starts_with("<!") => "",
        '<' => tag(sign)?,
        ']' if sign.starts_with("][") && regex!(r"\[[0-9a-z]+$").is_match(last_bytes(&text[..mark.start()])) => {
            return None;
        }
        '[' if sign.len() == 1 && !opens_link(&text[mark.end()..]) => return None,
        '*' if sign.len() == 1 && is_between(|it| it.is_ascii_digit()) => return None,
        '_' if is_between(char::is_alphanumeric) => return None,
        '-' | '\u{2012}' | '\u{2212}' => "–",
        '\n' => "\n",
        '~' if sign.len() == 1 => " ",
        first if first.is_whitespace() => " ",
        _ => "",
    };
    Some(meaning.into())
}

/// The end of a text, as long as an index or a note's number in brackets may be.
fn last_bytes(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(LABEL_BYTES))..]
}

/// Whether the text after a `[` is the words of a link, and then its address.
fn opens_link(after: &str) -> bool {
    let near = &after[..after.floor_char_boundary(LINK_BYTES)];
    regex!(r"^[^\[\]\n]*(?:\]\((?:https?:|www\.|[#/])|[ .][^\[\]\n]*\]\[[0-9a-z]{1,9}\])").is_match(near)
}

/// What a backslash and `name` give, in LaTeX or as Markdown's escape.
fn latex_command(name: &str) -> Cow<'static, str> {
    match name {
        "S" | "textsection" => "§".into(),
        "textsuperscript" => "^".into(),
        " " | "," | ";" | ":" | "\\" | "quad" | "qquad" | "nobreakspace" => " ".into(),
        "(" | ")" | "!" | "*" | "_" | "emph" | "underline" | "mbox" | "bf" | "it" | "em" | "boxed" => "".into(),
        _ if name.starts_with("text") || name.starts_with("math") => "".into(),
        _ if name.starts_with(char::is_alphabetic) => format!("\\{name}").into(),
        _ => name.to_owned().into(),
    }
}

fn entity(name: &str) -> Option<Cow<'static, str>> {
    if let Some(number) = name.strip_prefix('#') {
        let code = match number.strip_prefix(['x', 'X']) {
            Some(hexadecimal) => u32::from_str_radix(hexadecimal, 16).ok()?,
            None => number.parse().ok()?,
        };
        return Some(PlainText::of(char::from_u32(code)?.encode_utf8(&mut [0; 4])).text.into());
    }
    let meaning = match name {
        "nbsp" | "ensp" | "emsp" | "thinsp" => " ",
        "shy" | "zwj" | "zwnj" | "lrm" | "rlm" => "",
        "sect" => "§",
        "ndash" | "mdash" => "–",
        "oacute" => "ó",
        "Oacute" => "Ó",
        "sup1" => "¹",
        "sup2" => "²",
        "sup3" => "³",
        "quot" => "\"",
        "bdquo" => "„",
        "rdquo" => "”",
        "amp" => "&",
        _ => return None,
    };
    Some(meaning.into())
}

fn tag(tag: &str) -> Option<&'static str> {
    let name = tag.trim_start_matches(['<', '/']).split([' ', '\n', '\r', '\t', '/', '>']).next()?.to_ascii_lowercase();
    match name.as_str() {
        "sup" if tag.starts_with("</") => Some("</sup>"),
        "sup" => Some("<sup>"),
        "a" | "abbr" | "b" | "cite" | "code" | "em" | "font" | "i" | "ins" | "mark" | "nobr" | "small" | "span"
        | "strong" | "u" | "wbr" => Some(""),
        "br" | "td" | "th" => Some(" "),
        "blockquote" | "div" | "h1" | "h2" | "h3" | "h4" | "li" | "p" | "tr" => Some("\n"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_dropped_and_what_only_looks_like_one_is_kept() {
        for (marked, plain) in [
            ("**Smok** _lata_ `nisko`", "Smok lata nisko"),
            ("<b>smok</b>&nbsp;&#167;\u{a0} 1", "smok § 1"),
            (r"\textbf{smok}~\S\,5$^{1}$", "smok § 5^1"),
            ("[smok](https://example.org/a) [1] 2*3 a_b <c>", "smok [1] 2*3 a_b <c>"),
            (r"smok\footnote{Zob. \emph{kot}.} lata", "smok (Zob. kot.) lata"),
            ("<td>5</td><td>1</td><td>smok</td>", " 5 | 1 smok "),
            ("\u{1b}[1;31msmok\u{1b}[0m", "smok"),
            ("z\u{307}u\u{ad}k ** ma", "żuk ma"),
        ] {
            assert_eq!(PlainText::of(marked).text, plain);
        }
    }

    #[test]
    fn a_span_goes_back_to_its_words_without_the_marks_around_them() {
        let marked = "**Smok**  <i>nr&nbsp;5</i>$^{1}$.";
        let plain = PlainText::of(marked);
        assert_eq!(plain.text, "Smok nr 5^1.");
        let words = [0..4, 5..9, 9..11].map(|span| &marked[plain.original_span(&span)]);
        assert_eq!(words, ["Smok", "nr&nbsp;5", "$^{1}$"]);
    }
}
