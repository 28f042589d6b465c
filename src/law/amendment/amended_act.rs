//! The words with which an article names the act that it amends.

use crate::law::act::ActName;
use crate::text::regex;

/// The act in `W ustawie z dnia … – Kodeks cywilny (Dz. U. …) …`, and the words after its name.
pub fn opening(words: &str) -> Option<(ActName, &str)> {
    let kind = regex!(r"^[Ww] ?(?:(?:ustawie|ustawy|dekrecie|rozporządzeniu Prezydenta Rzeczypospolitej),? ?(?<name>z ?dnia|[-–] |o )|(?<code>Kodeksie) )").captures(words)?;
    let start = kind.name("name").or(kind.name("code"))?.start();
    name_starting(&words[start..])
}

/// The act that a command names further on, as `W art. 4 Kodeksu cywilnego …` and `Traci moc ustawa z dnia …` do,
/// and the command's words without that name.
pub fn named_within(words: &str) -> Option<(ActName, String)> {
    let found = regex!(
        r"(?x) ^(?<lead> (?:Z\x20dniem\x20[^„:]{1,80}?\x20)? (?: [Tt]rac[ią]\x20moc | [Uu]chyla\x20się | [Ss]kreśla\x20się | [Ww] )
            (?: \x20(?:art\.|§|ust\.|pkt|lit\.|w|i|oraz|przepisy?|[0-9][\w^–-]*|[a-z]\)?),? )* )
        \x20(?: (?:ustaw|dekre)\w+ (?:\x20\p{Ll}+){0,3}? \x20(?<name>z\x20dnia\x20) | (?<code>Kodeks\w*|Prawie)\x20 )"
    )
    .captures(words)?;
    let start = found.name("name").or(found.name("code"))?.start();
    let (name, rest) = name_starting(&words[start..])?;
    let lead = found["lead"].to_lowercase();
    Some((name, format!("{} {rest}", lead.strip_suffix('w').unwrap_or(&lead))))
}

/// The name with which `words` start, and the words after it.
fn name_starting(words: &str) -> Option<(ActName, &str)> {
    let after_name = regex!(
        r"(?x) \(\x20?Dz\b | \(tekst | : | [.,;]$ | ,?\x20(?: wprowadza\x20się | (?:w\x20?|po\x20?)?art\.\x20?[0-9]
          | (?:uchyla|skreśla|dodaje)\x20się | użyt[eya]\x20 | wyrazy?\x20„ | (?:w|po)\x20(?:dziale|rozdziale|tytule|księdze|załączniku) )"
    );
    let end = after_name.find(words)?.start();
    let title = words[..end].trim().replacen("zdnia", "z dnia", 1);
    let title = regex!("^Kodeks(?:ie|u)").replace(&title, "Kodeks");
    let title = regex!("^Prawie").replace(&title, "Prawo");
    Some((ActName::from_full_title(&title), after_journal_reference(&words[end..])))
}

/// Passes over `(Dz. U. …)` with its footnote mark, and over a short name given to the act.
fn after_journal_reference(words: &str) -> &str {
    let reference = regex!(r"^\((?:[^()]|\([^()]*\))*\)(?: ?[0-9]{0,3}\))*(?:,? zwan\w+ dalej „[^”]*”)?,?");
    let end = reference.find(words).map_or(0, |found| found.end());
    words[end..].trim_start_matches([',', ' '])
}
