//! Numbers that identify a person or their property, which a court sometimes leaves in a ruling.

use regex::Captures;

use crate::text::regex;

/// `text` with an `X` for each letter and digit of a PESEL, or a land-register, account or telephone number.
/// It keeps its length in code points, so offsets into it still hold.
pub fn blanked(text: &str) -> String {
    // The alternatives are a Polish account, an IBAN, a land-register number, any very long number, and a number
    // that a label or its nine digits give away.
    let identifier = regex!(
        r"(?x)
          (?: PL\s? )? (?: [0-9]{2} (?: [\s-]? [0-9]{4} ){6} | [0-9]{2} [\s-] [0-9]{8} [\s-] [0-9]{16} | [0-9]{8} - [0-9]{4,} (?: - [0-9]+ ){2,} )
        | \b [A-Z]{2} [0-9]{2} (?: \x20? [0-9]{4} ){3,7} (?: \x20? [0-9]{1,3} )? \b
        | \p{L}{2} \x20? [0-9] \x20? \p{L} (?: \x20? [/\\] \x20? [0-9]{4,8} (?: \x20? [/\\] \x20? [0-9] )? | [\x20-] [0-9]{8} (?: [\x20/-] [0-9] \b )? )
        | [0-9]{11,}
        | (?: (?<label> (?i: PESEL | \bKW | ksi[ęą](?:g|dz)\w* \s wieczyst\w* | \b (?: rachun\w+ | kon(?:t[oau]|cie) ) (?: \s bankow\w+ )? )
                [\s:.–—-]* (?i: o \s )? (?i: nr | numer\w* )? [\s:.]* )
              [0-9] (?: [\x20-]? [0-9] ){3,} (?: (?: , | \x20 i | \x20 oraz ) \x20 [0-9]{5,} )*
            | \b [0-9]{9} \b )
          (?<harmless> / [0-9]{2} \b | (?: ,[0-9]{2} )? \s? (?: zł | r\. | roku ) )?"
    );
    identifier.replace_all(text, blanked_match).into()
}

fn blanked_match(found: &Captures) -> String {
    let matched = &found[0];
    if found.name("harmless").is_some() {
        // It is the signature `Kw 1234/13`, the quarter `II kw. 2004 r.`, or a sum.
        matched.to_owned()
    } else if found.name("label").is_some() {
        matched.replace(|it: char| it.is_ascii_digit(), "X")
    } else {
        matched.replace(char::is_alphanumeric, "X")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_blanked_and_their_labels_kept() {
        assert_eq!(blanked("PESEL 00000000000, księga AB1C/00000001/2"), "PESEL XXXXXXXXXXX, księga XXXX/XXXXXXXX/X");
    }

    #[test]
    fn signatures_and_sums_are_kept() {
        let text = "sygn. II Kw 1234/13, kwota 100000000 zł";
        assert_eq!(blanked(text), text);
    }
}
