//! Numbers that identify a person or their property, which a court sometimes leaves in a ruling.

use regex::Captures;

use crate::text::regex;

/// `text` with an `X` for each letter and digit of a PESEL, a land-register number or an account number.
/// It keeps its length in code points, so offsets into it still hold.
pub fn blanked(text: &str) -> String {
    let identifier = regex!(
        r"(?x)
          (?: PL\s? )? (?: [0-9]{2} (?: [\s-]? [0-9]{4} ){6} | [0-9]{2} [\s-] [0-9]{8} [\s-] [0-9]{16} | [0-9]{8} - [0-9]{4,} (?: - [0-9]+ ){2,} )
        | \b [A-Z]{2} [0-9]{2} (?: \x20? [0-9]{4} ){3,7} (?: \x20? [0-9]{1,3} )? \b
        | \p{L}{2} \x20? [0-9] \x20? \p{L} (?: \x20? [/\\] \x20? [0-9]{4,8} (?: \x20? [/\\] \x20? [0-9] )? | [\x20-] [0-9]{8} (?: [\x20/-] [0-9] \b )? )
        | [0-9]{11,}
        | (?<label> (?i: PESEL | \bKW | ksi[ęą]g\w* \s wieczyst\w* | rachun\w+ (?: \s bankow\w+ )? ) [\s:.]* (?i: o \s )? (?i: nr | numer\w* )? [\s:.]* )
          [0-9] (?: [\x20-]? [0-9] ){3,} (?<signature> / [0-9]{2} \b )?"
    );
    let blank = |found: &Captures| match (found.name("label"), found.name("signature")) {
        // `Kw 1234/13` is the signature of a case.
        (_, Some(_)) => found[0].to_owned(),
        (label, None) => {
            let (label, number) = found[0].split_at(label.map_or(0, |label| label.len()));
            label.to_owned() + &number.replace(char::is_alphanumeric, "X")
        }
    };
    identifier.replace_all(text, blank).into()
}
