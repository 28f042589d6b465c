//! The words that make an act another country's: `francuskiego kodeksu cywilnego`, `Kodeksu karnego Ukrainy`, `BGB`.

use super::scanner::Scanner;
use crate::text::regex;

/// The adjectives of countries, up to their endings.
const NATIONAL: &str = r"(?: (?: albań | amerykań | angiel | armeń | austriac | belgij | białoru | brazylij | brytyj | bułgar | chiń
    | chorwac | cypryj | cze | czechosłowac | duń | estoń | fiń | francu | grec | gruziń | hiszpań | holender | indyj | irlandz | islandz
    | izrael | japoń | kanadyj | kazach | litew | luksembur | łotew | maltań | mołdaw | niderlandz | niemiec | norwe | portugal | pru
    | radziec | rosyj | rumuń | serb | słowac | słoweń | sowiec | szwajcar | szwedz | turec | ukraiń | ukrain | węgier | wietnam | wło ) s?k )";
/// Countries in the genitive, and the words that their full names start with.
const COUNTRY: &str = r"(?: Albanii | Anglii | Armenii | Austrii | Belgii | Białorusi | Brazylii | Bułgarii | Chin | ChRL | Chorwacji
    | Cypru | Czech | Danii | Estonii | Finlandii | Francji | Grecji | Gruzji | Hiszpanii | Holandii | Indii | Irlandii | Islandii | Izraela
    | Japonii | Kanady | Kazachstanu | Litwy | Luizjany | Luksemburga | Łotwy | Malty | Mołdawii | Napoleona | Niderlandów | Niemiec | Norwegii
    | NRD | Portugalii | Quebecu | RFN | Rosji | Rumunii | Serbii | Słowacji | Słowenii | Szwajcarii | Szwecji | Turcji | Ukrainy | USA | Węgier
    | Wietnamu | Włoch | ZSRR | FR | Wielkiej\x20Brytanii
    | (?: Republiki | Federacji | Konfederacji | Królestwa | Księstwa | Stanów | [Ss]tanu ) (?:\x20\p{Lu}\p{Ll}+){1,3} )";
/// Foreign acts under their own names.
const OWN_NAME: &str = r"(?: A?BGB | EGBGB | StGB | StPO | ZPO | HGB | ZGB | GmbHG | AktG | InsO | Grundgesetz
    | [Cc]ode\x20(?:[Cc]ivil|[Pp][ée]nal|de\x20\p{L}+|du\x20\p{L}+) | [Cc]odice\x20\p{L}+ | C[óo]digo\x20\p{L}+ )";
/// No adjective of a country is longer than this.
const ADJECTIVE_BYTES: usize = 30;

/// Reads the adjective before an act's name: the `niemieckiego` of `niemieckiego k.c.`
pub fn read_country_before<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    let found = scanner.take(regex!(format!(r"(?xi) ^( {NATIONAL} (?:iego|iej|im|i|a) | franc\. | niem\. ) \s+")))?;
    Some(found.get(1)?.as_str())
}

/// Reads the country or its adjective after an act's name. An adjective with a capital starts the next sentence.
pub fn read_country_after<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    let country =
        regex!(format!(r"(?x) ^\x20? \(? ( {NATIONAL} (?:iego|iej|im|i|a) | {COUNTRY} | {OWN_NAME} ) (?-u:\b) \)?"));
    Some(scanner.take(country)?.get(1)?.as_str())
}

/// Reads a name such as `BGB` or `Code civil`.
pub fn read_own_name<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    Some(scanner.take(regex!(format!(r"(?x) ^{OWN_NAME} (?-u:\b)")))?.get_match().as_str())
}

/// Where the adjective of a country starts, if it is the last word before the byte `place`.
pub fn adjective_before(text: &str, place: usize) -> Option<usize> {
    let from = text.ceil_char_boundary(place.saturating_sub(ADJECTIVE_BYTES));
    let found = regex!(format!(r"(?xi) {NATIONAL} (?:iego|iej|im|i|a) \x20$")).find(&text[from..place])?;
    Some(from + found.start())
}

/// Whether the title of an unlisted act starts with a country, or is a foreign act's own name.
pub fn is_foreign_title(title: &str) -> bool {
    regex!(format!(r"(?x) ^(?: (?i:{NATIONAL}) | franc\. | niem\. | {COUNTRY} | {OWN_NAME} )")).is_match(title)
}
