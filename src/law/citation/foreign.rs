//! The words that make an act another country's: `francuskiego kodeksu cywilnego`, `Kodeksu karnego Ukrainy`, `BGB`.
//!
//! The patterns are slow to compile, so each reader first asks whether the text could match at all.

use super::scanner::Scanner;
use crate::text::regex;

/// The adjectives of countries, up to their endings.
const NATIONAL: &str = r"(?: (?: albań | amerykań | angiel | armeń | austriac | belgij | białoru | brazylij | brytyj | bułgar | chiń
    | chorwac | cypryj | cze | czechosłowac | duń | estoń | fiń | francu | grec | gruziń | hiszpań | holender | indyj | irlandz | islandz
    | izrael | japoń | kanadyj | kazach | litew | luksembur | łotew | maltań | mołdaw | niderlandz | niemiec | norwe | portugal | pru
    | radziec | rosyj | rumuń | serb | słowac | słoweń | sowiec | szwajcar | szwedz | turec | ukraiń | ukrain | węgier | wietnam | wło
    | algier | argentyń | australij | azerbejdżań | bośniac | chilij | czarnogór | egip | filipiń | indonezyj | irań | kalifornij | kataloń
    | kirgi | kolumbij | koreań | kubań | luizjań | macedoń | marokań | meksykań | napoleoń | ormiań | peruwiań | szkoc | tunezyj | uzbec ) s?k )";
/// Countries in the genitive, and the words that their full names start with.
const COUNTRY: &str = r"(?: Albanii | Anglii | Armenii | Austrii | Belgii | Białorusi | Brazylii | Bułgarii | Chin | ChRL | Chorwacji
    | Cypru | Czech | Danii | Estonii | Finlandii | Francji | Grecji | Gruzji | Hiszpanii | Holandii | Indii | Irlandii | Islandii | Izraela
    | Japonii | Kanady | Kazachstanu | Litwy | Luizjany | Luksemburga | Łotwy | Malty | Mołdawii | Napoleona | Niderlandów | Niemiec | Norwegii
    | NRD | Portugalii | Quebecu | RFN | Rosji | Rumunii | Serbii | Słowacji | Słowenii | Szwajcarii | Szwecji | Turcji | Ukrainy | USA | Węgier
    | Wietnamu | Włoch | ZSRR | FR | Wielkiej\x20Brytanii
    | Algierii | Argentyny | Australii | Azerbejdżanu | Bośni | Chile | Czarnogóry | Egiptu | Filipin | Indonezji | Iranu | Kalifornii | Katalonii
    | Kirgistanu | Kolumbii | Korei | Kuby | Liechtensteinu | Macedonii | Maroka | Meksyku | Monako | Peru | Szkocji | Tunezji | Uzbekistanu
    | (?: Republiki | Federacji | Konfederacji | Królestwa | Księstwa | Stanów | [Ss]tanu ) (?:\x20\p{Lu}\p{Ll}+){1,3} )";
/// The neighbours and the most cited countries, in the nominative and the locative.
const OTHER_CASES: &str = r"(?: Austria | Francja | Hiszpania | Niemcy | Rosja | Szwajcaria | Ukraina | Włochy | Czechy | Litwa
    | Niemczech | Ukrainie | Włoszech | Czechach | Litwie | Węgrzech )";
/// Adjectives that are cut short, as in `k.c. fr.`
const SHORTENED: &str =
    r"(?: (?: fr | franc | niem | ukr | wł | włos | austr | szwajc | ros | hiszp | hol | belg | węg ) \. )";
/// Foreign acts under their own names.
const OWN_NAME: &str = r"(?: A?BGB | EGBGB | StGB | StPO | ZPO | HGB | ZGB | GmbHG | AktG | InsO | Grundgesetz
    | [Cc]ode\x20(?:[Cc]ivil|[Pp][ée]nal|de\x20\p{L}+|du\x20\p{L}+) | [Cc]odice\x20\p{L}+ | C[óo]digo\x20\p{L}+ )";
/// A country's law as a whole.
const LAW: &str = r"(?: praw | ustawodawstw ) (?: ie | a | em )";
/// No adjective of a country is longer than this.
const ADJECTIVE_BYTES: usize = 30;
/// The words that set a citation in another country's law are sought within this many bytes before it.
const SETTING_BYTES: usize = 120;

/// Reads the adjective before an act's name: the `niemieckiego` of `niemieckiego k.c.`
pub fn read_country_before<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    let near = &scanner.rest()[..scanner.rest().floor_char_boundary(ADJECTIVE_BYTES)];
    near.split_whitespace().next().filter(|word| may_be_adjective(word))?;
    let found = scanner.take(regex!(format!(r"(?xi) ^( {NATIONAL} (?:iego|iej|im|i|a) | {SHORTENED} ) \s+")))?;
    Some(found.get(1)?.as_str())
}

/// Reads the country or its adjective after an act's `name`.
pub fn read_country_after<'a>(scanner: &mut Scanner<'a>, name: &str) -> Option<&'a str> {
    if !scanner.rest().trim_start_matches([' ', '(']).starts_with(char::is_alphabetic) {
        return None;
    }
    if let Some(found) = scanner.take(regex!(format!(r"(?x) ^\x20? ({SHORTENED})"))) {
        return Some(found.get(1)?.as_str());
    }
    let country = regex!(format!(
        r"(?x) ^\x20? \(? (?<in_force> obowiązując\p{{Ll}}+ \x20 (?:we?|na) \x20 )?
          (?<word> (?<adjective> (?i:{NATIONAL}) (?: iego | iej | im | (?<nominative>i|a) ) ) | {COUNTRY}
            | (?<other_case> {OTHER_CASES} ) | {OWN_NAME} )
          (?-u:\b) \)?"
    ));
    let found = scanner.take(country)?;
    let word = found.name("word")?.as_str();
    // In `art. 5 k.c. niemiecki przewoźnik` the adjective is the next noun's, and with a capital it starts a sentence.
    let is_next_nouns = found.name("nominative").is_some() && !name.ends_with(['y', 'i', 'a']);
    let starts_sentence =
        found.name("adjective").is_some() && word.starts_with(char::is_uppercase) && name.ends_with('.');
    // In `art. 415 k.c. Ukraina odpowiada` the country is the subject.
    let is_subject = found.name("other_case").is_some() && found.name("in_force").is_none();
    let is_in_brackets = found[0].contains('(');
    (is_in_brackets || !(is_next_nouns || starts_sentence || is_subject)).then_some(word)
}

/// The country in whose law the end of `before` sets a citation: `W prawie francuskim`, `Według prawa Ukrainy (`.
pub fn country_of_setting(before: &str) -> Option<&str> {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(SETTING_BYTES))..];
    if !regex!(r"(?i:praw(?:ie|a|em|o)|ustawodawstw(?:ie|a|em|o))\s|(?:We?|Na) \p{Lu}").is_match(near) {
        return None;
    }
    let setting = regex!(format!(
        r"(?x) (?:^|[\s(])
          (?: (?i: w | według | wedle | zgodnie\s+z | gruncie | świetle | myśl ) \s+
              (?: {LAW} \s+ ( {NATIONAL} (?:iego|im) | {COUNTRY} ) | ( {NATIONAL} (?:iego|im) ) \s+ {LAW} )
              ,? (?:\s+[^\s.,;()]+){{0,5}}
            | (?:We?|Na) \s ( {COUNTRY} | {OTHER_CASES} ) ) [\s:(–]+ $"
    ));
    let found = setting.captures(near)?;
    // A comparison speaks of our law: `inaczej niż w prawie francuskim`, `w prawie francuskim odpowiednikiem`.
    let is_compared = regex!(r"(?:jak|niż)(?: i)?$").is_match(&near[..found.get_match().start()])
        || regex!(r"polsk|nasz|odpowiednik|podobn|wzor|brak|\s(?:jak|niż|nie|a)\s").is_match(&found[0]);
    let country = found.iter().skip(1).flatten().next()?;
    (!is_compared).then_some(country.as_str())
}

/// Reads a name such as `BGB` or `Code civil`.
pub fn read_own_name<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    if !scanner.rest().starts_with(|first: char| first.is_uppercase() || first == 'c') {
        return None;
    }
    Some(scanner.take(regex!(format!(r"(?x) ^{OWN_NAME} (?-u:\b)")))?.get_match().as_str())
}

/// Where the adjective of a country starts, if it is the last word before the byte `place`.
pub fn adjective_before(text: &str, place: usize) -> Option<usize> {
    let from = text.ceil_char_boundary(place.saturating_sub(ADJECTIVE_BYTES));
    text[from..place].split_whitespace().next_back().filter(|word| may_be_adjective(word))?;
    let found = regex!(format!(r"(?xi) {NATIONAL} (?:iego|iej|im|i|a) \x20$")).find(&text[from..place])?;
    Some(from + found.start())
}

fn may_be_adjective(word: &str) -> bool {
    let word = word.to_lowercase();
    word.contains("sk") || word.contains("ck") || regex!(format!("(?x)^{SHORTENED}$")).is_match(&word)
}

/// Whether the title of an unlisted act starts with a country, or is a foreign act's own name.
pub fn is_foreign_title(title: &str) -> bool {
    regex!(format!(r"(?x) ^(?: (?i:{NATIONAL}) | {SHORTENED} | {COUNTRY} | {OTHER_CASES} | {OWN_NAME} )"))
        .is_match(title)
}
