//! The words with which an article names the act that it amends.

use crate::law::act::ActName;
use crate::text::regex;

/// The act in `W ustawie z dnia … – Kodeks cywilny (Dz. U. …) …`, and the words after its name.
pub fn opening(words: &str) -> Option<(ActName, &str)> {
    let kind = regex!(r"^[Ww] ?(?:(?:ustawie|ustawy|dekrecie|rozporządzeniu Prezydenta Rzeczypospolitej),? ?(?<name>z ?dnia|[-–] |o )|(?<code>Kodeksie) )").captures(words)?;
    let start = kind.name("name").or(kind.name("code"))?.start();
    let after_name = regex!(
        r"(?x) \(\x20?Dz\b | \(tekst | : | ,?\x20(?: wprowadza\x20się | (?:w\x20?|po\x20?)?art\.\x20?[0-9] | (?:uchyla|skreśla|dodaje)\x20się | użyt[eya]\x20
          | (?:w|po)\x20(?:dziale|rozdziale|tytule|księdze|załączniku) )"
    );
    let end = after_name.find_at(words, start)?.start();
    let title = words[start..end].trim().replacen("zdnia", "z dnia", 1);
    let title = match title.strip_prefix("Kodeksie") {
        Some(rest) => format!("Kodeks{rest}"),
        None => title,
    };
    Some((ActName::from_full_title(&title), after_journal_reference(&words[end..])))
}

/// Passes over `(Dz. U. …)` with its footnote mark, and over a short name given to the act.
fn after_journal_reference(words: &str) -> &str {
    let reference = regex!(r"^\((?:[^()]|\([^()]*\))*\)(?: ?[0-9]{0,3}\))*(?:,? zwan\w+ dalej „[^”]*”)?,?");
    let end = reference.find(words).map_or(0, |found| found.end());
    words[end..].trim_start_matches([',', ' '])
}
