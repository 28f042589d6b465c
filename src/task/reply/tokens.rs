//! Cuts prose into words, signs and the letters of options, with its markup gone.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::option_letter::OptionLetter;
use crate::text::regex;

/// The text of a token that is an option's letter.
const LETTER: &str = "@";
/// The text of a token that is one or more line breaks.
pub const LINE_BREAK: &str = "¶";
/// These letters are also words of Polish or English.
const ONE_LETTER_WORDS: &str = "aiouwz";
/// Before one of these, such a letter is an option's.
const WORDS_AFTER_A_LETTER: &str =
    "albo and art badz because bo gdyz i is jest lub odpada or oraz poniewaz seems since wydaje zgodnie";

pub struct Token {
    /// In lower case and without diacritics.
    pub text: String,
    pub letter: Option<OptionLetter>,
    /// Whether it is a letter with a bracket after it, as in `b)`.
    pub is_bracketed: bool,
    /// Whether it is a letter with a bracket before it, as in `(b)`.
    pub follows_bracket: bool,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }
}

/// Lower case without diacritics, which models often leave out.
pub fn folded(text: &str) -> String {
    let plain = text.nfd().filter(|&character| !is_combining_mark(character));
    plain.flat_map(char::to_lowercase).map(|character| if character == 'ł' { 'l' } else { character }).collect()
}

/// A, B and C are always looked for, so that a choice of C between two options is read as no answer.
/// A later letter is looked for only if it is an option, as it may be a word or an initial.
pub fn tokens(prose: &str, choices: &[&str]) -> Vec<Token> {
    let text = without_markup(prose);
    let pieces = regex!(r"[\p{L}\p{N}]+(?:['’]t)?|\n\s*|[.,:;?!/()=–—-]");
    let mut tokens: Vec<Token> = Vec::new();
    let mut skipped_to = 0;
    for piece in pieces.find_iter(&text) {
        if piece.start() < skipped_to {
            continue;
        }
        let before = &text[..piece.start()];
        let after = &text[piece.end()..];
        if let Some(letter) = option_letter(before, piece.as_str(), after, choices) {
            let follows_bracket = tokens.pop_if(|last| last.text == "(").is_some();
            let is_bracketed = after.starts_with([')', ']']);
            skipped_to = piece.end() + usize::from(is_bracketed);
            tokens.push(Token { text: LETTER.into(), letter: Some(letter), is_bracketed, follows_bracket });
            continue;
        }
        let text = match piece.as_str() {
            "." if tokens.last().is_some_and(|last| last.text == "odp") => continue,
            "–" | "—" | "=" => "-".into(),
            breaks if breaks.starts_with('\n') => LINE_BREAK.into(),
            word => folded(word).replace('’', "'"),
        };
        if text != LINE_BREAK || tokens.last().is_some_and(|last| last.text != LINE_BREAK) {
            tokens.push(Token { text, letter: None, is_bracketed: false, follows_bracket: false });
        }
    }
    tokens
}

/// A box or a tag that marks the answer becomes a label, and an arrow or a tick a word.
/// What is struck out is dropped, and so is other Markdown, LaTeX and HTML.
fn without_markup(prose: &str) -> String {
    let text: String = prose.nfkc().collect();
    let struck_out = regex!(r"~~[^~\n]+~~|<(?:del|strike)>.*?</(?:del|strike)>|\\(?:sout|cancel)\{[^{}]*\}");
    let text = struck_out.replace_all(&text, " ");
    let text = regex!(r"\\(?:text|math)[a-z]*\s*\{([^{}]*)\}").replace_all(&text, "$1");
    let marked_answer = regex!(r"(?i)\\boxed\s*\{([^{}]*)\}|<(?:final_)?(?:answer|odpowied[źz])>\s*([^<]*)");
    let text = marked_answer.replace_all(&text, "\nanswer: $1$2\n");
    let text = regex!(r"[-=]+>|[→⇒]").replace_all(&text, " czyli ");
    let text = regex!(r"(?i)<br ?/?>|</(?:p|li|div)>").replace_all(&text, "\n");
    with_ticks_as_words(&regex!(r"</?[a-zA-Z_]+>|\\[()\[\]]|[*_`$\p{Cf}]").replace_all(&text, ""))
}

/// A tick or a cross on a line that a letter heads is a verdict on that letter.
fn with_ticks_as_words(text: &str) -> String {
    let headed_line = regex!(
        r"(?m)^[^\p{L}\p{N}\n]*(?:(?i:odpowiedź|opcja|wariant|option|answer) )?([A-Za-z])(?:\)|[.:] |[ :–-]*[✅✔✓☑❌✗✘✖])(.*)"
    );
    let with_verdict = |found: &regex::Captures| {
        let (line, [letter, rest]) = found.extract();
        match (line.contains(['✅', '✔', '✓', '☑']), line.contains(['❌', '✗', '✘', '✖'])) {
            (true, false) => format!("{letter}) - poprawna; {rest}"),
            (false, true) => format!("{letter}) - błędna; {rest}"),
            _ => line.to_owned(),
        }
    };
    headed_line.replace_all(text, with_verdict).into_owned()
}

/// The option that `piece` names, unless it is a word or part of an abbreviation or a citation.
fn option_letter(before: &str, piece: &str, after: &str, choices: &[&str]) -> Option<OptionLetter> {
    let letter: OptionLetter = piece.parse().ok()?;
    if letter > OptionLetter::C && letter.index() >= choices.len() {
        return None;
    }
    let is_small = piece.starts_with(char::is_lowercase);
    let previous = before.trim_end_matches(' ');
    let is_abbreviated = is_small && (before.ends_with('.') || regex!(r"^[.-]\p{Ll}").is_match(after));
    if is_abbreviated || previous.ends_with("lit.") {
        return None;
    }
    let next_word = regex!(r#"^ +["„“]?([\p{L}\p{N}]+)"#).captures(after).map(|found| folded(&found[1]));
    let Some(next_word) = next_word.filter(|_| ONE_LETTER_WORDS.contains(&piece.to_lowercase())) else {
        return Some(letter);
    };
    let has_telling_word = WORDS_AFTER_A_LETTER.split(' ').any(|word| word == next_word);
    let is_letter = if is_small {
        has_telling_word && [":", "dź", "to", "opcja", "wariant"].iter().any(|label| previous.ends_with(label))
    } else {
        // In the middle of a sentence, a word would not be a capital.
        has_telling_word || (letter == OptionLetter::A && previous.ends_with(char::is_alphabetic))
    };
    let has_option_words = choices.get(letter.index()).is_some_and(|choice| opens_with(after, choice));
    if is_letter || has_option_words { Some(letter) } else { None }
}

pub fn words_of(text: &str) -> impl Iterator<Item = String> {
    regex!(r"[\p{L}\p{N}]+").find_iter(text).map(|word| folded(word.as_str()))
}

fn opens_with(text: &str, choice: &str) -> bool {
    let mut words = words_of(text);
    words_of(choice).next().is_some() && words_of(choice).all(|word| words.next() == Some(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(prose: &str) -> String {
        tokens(prose, &[]).into_iter().map(|token| token.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_letter_is_told_from_a_word_and_from_a_citation() {
        assert_eq!(cut("**Odpowiedź:** (b)\n\nA więc a) i C."), "odpowiedz : @ ¶ a wiec @ i @ .");
        assert_eq!(cut("lit. a) k.c."), "lit . a ) k . c .");
    }
}
