//! Cuts a command into tokens. A quotation is one token, and words that change nothing are dropped.

use std::borrow::Cow;

use super::operation::{Occurrence, Portion};
use crate::law::division::Division;
use crate::law::unit::{Number, UnitLevel};
use crate::text::numerals::ordinal;
use crate::text::regex;

/// Words between two quotations that are longer than this, in bytes, have a verb or announce the next one.
const LONGEST_JOINER: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub enum Token<'a> {
    /// `w` or `we`.
    In,
    After,
    Before,
    /// A comma or a conjunction.
    And,
    Dash,
    Level(UnitLevel),
    Number(Number),
    Ordinal(u32),
    Last,
    Sentence,
    Portion(Portion),
    Division(Division),
    /// `tytuł`, where it is the title of what follows.
    TitleOf,
    /// The amended act as a whole: `w ustawie`.
    Act,
    Quotation(&'a str),
    /// `wyrazy`, `kwotę` and the like, which announce a short quotation.
    Words,
    /// A punctuation mark that is named: `kropkę`.
    Mark(&'static str),
    Occurrence(Occurrence),
    /// `dotychczasową treść`.
    Content,
    /// `oznaczenie`.
    Label,
    Verb(Verb),
    Unknown(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    /// `otrzymuje brzmienie`.
    Reads,
    Add,
    Repeal,
    Substitute,
    /// `oznacza się jako`.
    Designate,
}

/// Puts back the spaces that copies lose around short words, as in `wart. 5` and `wbrzmieniu`.
pub fn with_spaces_mended(text: &str) -> Cow<'_, str> {
    regex!(r"(?:^|\x20)(?:w|W|i|po|z)(?:art\.|ust\.|pkt|lit\.|§|brzmieniu|zdaniu|ustawie|życie|dniem|dnia|[0-9])")
        .replace_all(text, |found: &regex::Captures| {
            let word = &found[0];
            let prefix = word.len() - word.trim_start().len() + if word.trim_start().starts_with("po") { 2 } else { 1 };
            format!("{} {}", &word[..prefix], &word[prefix..])
        })
}

/// Mends the slips of a command's own words, which come before any that it quotes.
pub fn with_command_mended(text: &str) -> String {
    let own_length = regex!("„|brzmieni[eu]:").find(text).map_or(text.len(), |found| found.end());
    let (own_words, rest) = text.split_at(own_length);
    let own_words = regex!(r"([0-9][a-z]?)wbrzmieniu").replace_all(own_words, "$1 w brzmieniu");
    let own_words = with_spaces_mended(&own_words);
    // The first place that a command names may have its letter set apart, which would read as a conjunction.
    let own_words = regex!(r"^((?:w |po )?art\. [0-9][0-9^]*) ([a-hj-np-v]) ").replace(&own_words, "$1$2 ");
    // OCR takes the figure 1 and the letter l for each other, and l for I.
    let own_words = regex!(r"(art\.|ust\.|pkt|§) l([0-9]*[a-h]?)\b").replace_all(&own_words, "$1 1$2");
    own_words.replace("lit. I ", "lit. l ") + rest
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (token, length) = next_token(rest, &tokens);
        tokens.extend(token);
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The token with which `text` starts, if those words count, and their length.
fn next_token<'a>(text: &'a str, earlier: &[Token]) -> (Option<Token<'a>>, usize) {
    if text.starts_with('„') {
        let (quotation, length) = quotation(text);
        return (Some(quotation), length);
    }
    if let Some(wording) = unmarked_wording(text, earlier) {
        return (Some(Token::Quotation(wording)), text.len());
    }
    if let Some(found) = idiom(text) {
        return found;
    }
    let word = first_word(text);
    if let Some(rank) = Division::rank_of(word) {
        return division(text, word, rank);
    }
    let is_letter =
        word.chars().count() <= 2 && word.chars().all(char::is_lowercase) && expects_letter(word, text, earlier);
    if is_letter || regex!("^[0-9]{1,6}(?:[^0-9]|$)").is_match(word) {
        return (Some(Token::Number(Number::new(word))), word.len());
    }
    (word_token(word), word.len())
}

/// A run of letters and digits with any index, or else one character.
fn first_word(text: &str) -> &str {
    let length = text.find(|it: char| !it.is_alphanumeric() && it != '^').unwrap_or(text.len());
    &text[..if length == 0 { text.ceil_char_boundary(1) } else { length }]
}

/// The new wording that follows a colon with no quotation mark, as copies have it within another quotation.
/// It runs to the command's end, so it is none if it holds another command.
fn unmarked_wording<'a>(text: &'a str, earlier: &[Token]) -> Option<&'a str> {
    let wording = text.strip_prefix(": ")?;
    let is_announced = earlier.last() == Some(&Token::Verb(Verb::Reads)) || earlier.contains(&Token::Verb(Verb::Add));
    let starts_with_label = regex!(r"^(?:Art\. |§ [0-9]|[0-9][0-9a-z^]*[.)] |[a-z]\) )").is_match(wording);
    let has_command =
        || regex!("brzmieni[eu]:|(?:uchyla|skreśla|dodaje) się (?:art|ust|pkt|§)|wyrazy? „").is_match(wording);
    if !is_announced || !starts_with_label || has_command() {
        return None;
    }
    let closing = regex!(r"”[.,;]?$|[.,;]([.,;])$").captures(wording).and_then(|marks| marks.get(1).or(marks.get(0)));
    Some(&wording[..closing.map_or(wording.len(), |marks| marks.start())])
}

/// A quotation ends where its marks balance. Stray closing marks after that belong to it.
fn quotation(text: &str) -> (Token<'_>, usize) {
    let start = '„'.len_utf8();
    let mut depth = 0;
    let mut end = None;
    for (position, mark) in text.match_indices(['„', '”']) {
        if mark == "„" && depth == 0 && end.is_some_and(|end| may_be_between_quotations(&text[end..position])) {
            break;
        }
        depth = if mark == "„" { depth + 1 } else { usize::saturating_sub(depth, 1) };
        if mark == "”" {
            end = Some(position);
        }
    }
    // One last mark may close two quotations, unless the first has swallowed a later command.
    let is_closed = |end: &usize| {
        let has_command = || regex!("brzmieni[eu]: „|zastępuje się wyraz").is_match(&text[..*end]);
        depth == 0 || (text[*end..].chars().all(|it| "”.,; ".contains(it)) && !has_command())
    };
    match end.filter(is_closed) {
        Some(end) => (Token::Quotation(text[start..end].trim()), end + '”'.len_utf8()),
        None => (Token::Unknown("„"), text.len()),
    }
}

/// Whether the words may be a command's own, rather than quoted ones that follow a stray mark.
fn may_be_between_quotations(words: &str) -> bool {
    words.len() <= LONGEST_JOINER
        || regex!("brzmieni|wyraz|kwot|(?:zastępuje|dodaje|skreśla|uchyla) się").is_match(words)
}

/// Phrases of several words that count as one token, or as none.
fn idiom(text: &str) -> Option<(Option<Token<'static>>, usize)> {
    let found = regex!(
        r"(?x) ^(?:
            (?<reads> otrzymuj\x20?[eą] \x20? (?:now\w+\x20|następujące\x20)? brzmieni[ea] )
          | (?<designate> (?:oznacza|oznacza\x20się) \x20 (?:odpowiednio\x20)? jako | otrzymuj[eą] \x20 (?:odpowiednio\x20)? oznaczeni[ea] )
          | (?<form> (?:w|we) \x20 (?: (?:różn|odpowiedni|t[aey]|sam)\w*,?\x20 | (?:przypadk|liczb|rodzaj|form)\w+,?\x20 | (?:i|oraz|w)\x20 )*
                (?:różn|odpowiedni|sam)\w* \x20 (?:przypadk|liczb|rodzaj|form)\w+
                (?: ,?\x20 (?:(?:i|oraz)\x20)? (?:w\x20)? (?:(?:różn|odpowiedni)\w+\x20)? (?:przypadk|liczb|rodzaj)\w+ )* ,? )
          | (?<opening> (?:(?:wprowadzeni\w+ | wstęp\w* | zdani\w+ \x20 wprowadzając\w+) \x20 do \x20 wyliczenia | (?:zdani\w+|częś\w+) \x20 wstępn\w+) )
          | (?<closing> (?:częś\w+ \x20 (?:wspóln|końcow)\w+ | zdani\w+ \x20 końcow\w+)
                (?: \x20 (?:wyliczenia | punktów | liter\b | kończąc\w+ \x20 wyliczenie) )? )
          | (?<lapses> trac[ią] \x20 moc\b )
          | (?<end> na \x20 końcu (?:\x20 zdania (?:\x20|$) )? | po \x20 kropce )
          | (?<content> dotychczasow\w+ \x20 (?:treść|brzmienie|tekst|przepis) )
          | (?<double> podwójn\w+ \x20 tiret )
          | (?<outside> (?:załącznik|odnośnik|preambu|przypis) \w* )
          | (?<title> (?:ogóln\w+ \x20)? określeni\w+ \x20 przedmiotu \x20 ustawy )
          | (?:w \x20)? (?:następującym \x20)? brzmieniu | wprowadza \x20 się \x20 (?:następując\w+ \x20)? zmian\w* | o \x20 treści
          | w \x20 (?: przepisie \x20 tym | tym \x20 (?:przepisie | artykule | paragrafie | ustępie) )
        )"
    )
    .captures(text)?;
    let tokens = [
        ("reads", Token::Verb(Verb::Reads)),
        ("designate", Token::Verb(Verb::Designate)),
        ("form", Token::Occurrence(Occurrence::EveryForm)),
        ("opening", Token::Portion(Portion::Opening)),
        ("closing", Token::Portion(Portion::Closing)),
        ("lapses", Token::Verb(Verb::Repeal)),
        ("end", Token::Occurrence(Occurrence::AtEnd)),
        ("content", Token::Content),
        ("double", Token::Level(UnitLevel::DoubleTiret)),
        ("outside", Token::Portion(Portion::Outside)),
        ("title", Token::TitleOf),
    ];
    let token = tokens.into_iter().find(|(group, _)| found.name(group).is_some()).map(|(_, token)| token);
    Some((token, found[0].len()))
}

/// `word` names a kind of division. `tytuł` with no number is the title of what follows.
fn division<'a>(text: &'a str, word: &'a str, rank: usize) -> (Option<Token<'a>>, usize) {
    let after = text[word.len()..].trim_start();
    let number_word = first_word(after);
    match Division::number_of(number_word) {
        Some(number) => {
            // A division may be named with its title.
            let title = regex!("^(?: „[^„”]{1,200}”)?").find(&after[number_word.len()..]);
            let length = text.len() - after.len() + number_word.len() + title.map_or(0, |title| title.len());
            (Some(Token::Division(Division { rank, number })), length)
        }
        None if word.starts_with("tytu") => (Some(Token::TitleOf), word.len()),
        None => (Some(Token::Unknown(word)), word.len()),
    }
}

/// Whether a short word is the letter of a unit, as in `lit. a, c i d`.
fn expects_letter(word: &str, text: &str, earlier: &[Token]) -> bool {
    match earlier {
        [.., Token::Level(UnitLevel::Letter)] => true,
        [.., Token::Number(previous), Token::And | Token::Dash] if previous.base() == 0 => {
            let may_be_a_word = matches!(word, "a" | "i" | "w" | "we" | "po" | "na" | "o");
            let is_followed_by_reference =
                regex!(r"^\w+ (?:[a-z]\b|art|ust|pkt|lit|§|wyraz|zdani|wprowadz|częś|końcu|dotych)").is_match(text);
            Number::new(word) > *previous && !(may_be_a_word && is_followed_by_reference)
        }
        _ => false,
    }
}

fn word_token(word: &str) -> Option<Token<'_>> {
    let starts = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
    Some(match word {
        "w" | "we" | "W" | "do" => Token::In,
        "po" => Token::After,
        "przed" => Token::Before,
        "," | "i" | "oraz" | "a" | "natomiast" | "zaś" => Token::And,
        "-" | "–" | "−" | "‒" | "‑" => Token::Dash,
        "art" | "Art" => Token::Level(UnitLevel::Article),
        "§" => Token::Level(UnitLevel::Paragraph),
        "ust" => Token::Level(UnitLevel::Section),
        "pkt" | "punkt" | "punkcie" | "punkty" => Token::Level(UnitLevel::Point),
        "lit" | "literę" | "litera" | "literze" => Token::Level(UnitLevel::Letter),
        "tiret" => Token::Level(UnitLevel::Tiret),
        "dodaje" | "stawia" | "wstawia" | "dopisuje" => Token::Verb(Verb::Add),
        "uchyla" | "skreśla" => Token::Verb(Verb::Repeal),
        "zastępuje" | "zastępuję" => Token::Verb(Verb::Substitute),
        "ustawie" | "ustawy" | "kodeksie" | "kodeksu" | "Kodeksie" => Token::Act,
        "oznaczenie" | "oznaczenia" => Token::Label,
        "nazwa" | "nazwie" => Token::TitleOf,
        "." | ":" | ";" | ")" | "się" | "odpowiednio" | "treści" | "całej" | "nowy" | "nowe" | "nową" | "znak" => {
            return None;
        }
        _ if starts(&["dotychczasow", "przepis"]) => return None,
        _ if starts(&["wyraz", "kwot", "liczb", "liczebnik", "cyfr", "słow", "zwrot"]) => Token::Words,
        _ if starts(&["kropk", "kropc"]) => Token::Mark("."),
        _ if starts(&["przecin"]) => Token::Mark(","),
        _ if starts(&["średnik"]) => Token::Mark(";"),
        _ if starts(&["dwukrop"]) => Token::Mark(":"),
        _ if starts(&["użyt", "występując"]) || word.ends_with("krotnie") => Token::Occurrence(Occurrence::Every),
        _ if starts(&["zdani"]) => Token::Sentence,
        _ if starts(&["ostatni"]) => Token::Last,
        _ => ordinal(word).map_or(Token::Unknown(word), Token::Ordinal),
    })
}
