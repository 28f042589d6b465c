//! Replaces words `w różnej liczbie i przypadku`: each occurrence gets the new words in its own form.
//!
//! An occurrence is changed only if its form can be carried over without doubt. If one cannot, none is.

use super::operation::WordEdit;
use super::splice::Splice;
use crate::text::regex;

/// The endings of one pattern of declension: nominative, genitive, dative, accusative, instrumental and locative,
/// in the singular and then in the plural. `?` is a form that the pattern does not settle.
struct Declension {
    endings: [&'static str; 12],
    gender: Gender,
}

#[derive(Clone, Copy, PartialEq)]
enum Gender {
    Masculine,
    Feminine,
    Neuter,
}

const fn noun(gender: Gender, endings: [&'static str; 12]) -> Declension {
    Declension { endings, gender }
}

/// The first whose nominative ends a word is taken, so longer endings come first.
#[rustfmt::skip]
const NOUNS: [Declension; 19] = [
    noun(Gender::Neuter, ["ie", "ia", "iu", "ie", "iem", "iu", "ia", "?", "iom", "ia", "iami", "iach"]),
    noun(Gender::Neuter, ["wo", "wa", "wu", "wo", "wem", "wie", "wa", "w", "wom", "wa", "wami", "wach"]),
    noun(Gender::Feminine, ["ja", "ji", "ji", "ję", "ją", "ji", "je", "ji", "jom", "je", "jami", "jach"]),
    noun(Gender::Feminine, ["ść", "ści", "ści", "ść", "ścią", "ści", "ści", "ści", "ściom", "ści", "ściami", "ściach"]),
    noun(Gender::Feminine, ["ka", "ki", "ce", "kę", "ką", "ce", "ki", "ek", "kom", "ki", "kami", "kach"]),
    noun(Gender::Feminine, ["wa", "wy", "wie", "wę", "wą", "wie", "wy", "w", "wom", "wy", "wami", "wach"]),
    noun(Gender::Feminine, ["ta", "ty", "cie", "tę", "tą", "cie", "ty", "t", "tom", "ty", "tami", "tach"]),
    noun(Gender::Feminine, ["ra", "ry", "rze", "rę", "rą", "rze", "ry", "r", "rom", "ry", "rami", "rach"]),
    noun(Gender::Feminine, ["ba", "by", "bie", "bę", "bą", "bie", "by", "?", "bom", "by", "bami", "bach"]),
    noun(Gender::Masculine, ["ca", "cy", "cy", "cę", "cą", "cy", "cy", "ców", "com", "ców", "cami", "cach"]),
    noun(Gender::Masculine, ["ister", "istra", "istrowi", "istra", "istrem", "istrze", "istrowie", "istrów", "istrom", "istrów", "istrami", "istrach"]),
    noun(Gender::Masculine, ["nik", "nika", "nikowi", "nika", "nikiem", "niku", "nicy", "ników", "nikom", "ników", "nikami", "nikach"]),
    noun(Gender::Masculine, ["tor", "tora", "torowi", "tora", "torem", "torze", "torzy", "torów", "torom", "torów", "torami", "torach"]),
    noun(Gender::Masculine, ["ezes", "ezesa", "ezesowi", "ezesa", "ezesem", "ezesie", "ezesi", "ezesów", "ezesom", "ezesów", "ezesami", "ezesach"]),
    noun(Gender::Masculine, ["rząd", "rzędu", "rzędowi", "rząd", "rzędem", "rzędzie", "rzędy", "rzędów", "rzędom", "rzędy", "rzędami", "rzędach"]),
    noun(Gender::Masculine, ["d", "du", "dowi", "d", "dem", "dzie", "dy", "dów", "dom", "dy", "dami", "dach"]),
    noun(Gender::Masculine, ["n", "nu", "nowi", "n", "nem", "nie", "ny", "nów", "nom", "ny", "nami", "nach"]),
    noun(Gender::Masculine, ["ot", "otu", "otowi", "ot", "otem", "ocie", "oty", "otów", "otom", "oty", "otami", "otach"]),
    noun(Gender::Masculine, ["str", "stru", "strowi", "str", "strem", "strze", "stry", "strów", "strom", "stry", "strami", "strach"]),
];
const ACCUSATIVES: [usize; 2] = [3, 9];

/// The splices that give each form of the old words the same form of the new.
pub fn splices(text: &str, edit: &WordEdit) -> Result<Vec<Splice>, String> {
    let is_insertion = edit.old.is_empty();
    let sought: Vec<&str> = if is_insertion { &edit.before } else { &edit.old }.split(' ').collect();
    let words: Vec<regex::Match> = regex!(r"[^\s,.;:()]+").find_iter(text).collect();
    let mut splices: Vec<Splice> = Vec::new();
    for run in words.windows(sought.len()) {
        let place = run[0].start()..run[sought.len() - 1].end();
        let found: Vec<&str> = text[place.clone()].split(' ').collect();
        let is_form =
            found.len() == sought.len() && found.iter().zip(&sought).all(|(word, base)| is_form_of(word, base));
        if !is_form || splices.last().is_some_and(|last| last.place.end > place.start) {
            continue;
        }
        let unknown = || format!("the form of the new words for `{}` is not known", &text[place.clone()]);
        splices.push(match is_insertion {
            true if found == sought => Splice { place: place.end..place.end, words: edit.new.clone() },
            true => return Err(unknown()),
            false => Splice { words: carried_over(&sought, &found, &edit.new).ok_or_else(unknown)?, place },
        });
    }
    Ok(splices)
}

/// Whether two words differ at most in an ending, or as a known declension has it.
fn is_form_of(word: &str, base: &str) -> bool {
    let (word, base) = (word.to_lowercase(), base.to_lowercase());
    let base = base.trim_end_matches([',', '.']);
    crate::text::stem::stem(word.trim_end_matches([',', '.'])) == crate::text::stem::stem(base)
        || noun_forms(base).is_some_and(|(forms, _)| forms.contains(&Some(word)))
}

/// The `new` words in the form that `found` has of `old`.
fn carried_over(old: &[&str], found: &[&str], new: &str) -> Option<String> {
    if new.is_empty() {
        return Some(String::new());
    }
    let new: Vec<&str> = new.split(' ').collect();
    let mut phrase = by_declension(old, found, &new).or_else(|| by_shared_words(old, found, &new))?;
    if found[0].starts_with(char::is_uppercase) && !old[0].starts_with(char::is_uppercase) {
        let first = phrase.ceil_char_boundary(1);
        phrase.replace_range(..first, &phrase[..first].to_uppercase());
    }
    Some(phrase)
}

/// Finds which cases `found` can be, and takes the new words' form if it is the same in all of them.
fn by_declension(old: &[&str], found: &[&str], new: &[&str]) -> Option<String> {
    let found = found.join(" ").to_lowercase();
    let is_found = |case: &usize| declined(old, *case).is_some_and(|form| form.to_lowercase() == found);
    let mut forms: Vec<Option<String>> = (0..12).filter(is_found).map(|case| declined(new, case)).collect();
    forms.dedup();
    if let [form] = forms.as_slice() { form.clone() } else { None }
}

/// Where both phrases start with one word, a new word takes the ending of the old one in its place, or keeps its own.
fn by_shared_words(old: &[&str], found: &[&str], new: &[&str]) -> Option<String> {
    if !old[0].eq_ignore_ascii_case(new[0]) {
        return None;
    }
    let mut words = vec![found[0].to_owned()];
    let mut agrees = true;
    for (position, word) in new.iter().enumerate().skip(1) {
        agrees &= is_adjective(word) && found[0].to_lowercase() != old[0].to_lowercase();
        if !agrees {
            words.push((*word).to_owned());
            continue;
        }
        let model = position.min(old.len() - 1);
        let ending = &old[model][old[model].floor_char_boundary(old[model].len() - 1)..];
        let new_ending = found[model].strip_prefix(old[model].strip_suffix(ending)?).filter(|_| model > 0)?;
        words.push(format!("{}{new_ending}", word.strip_suffix(ending)?));
    }
    Some(words.join(" "))
}

/// A phrase in one case. Its noun and the adjectives around it are declined, and what follows them stays.
fn declined(phrase: &[&str], case: usize) -> Option<String> {
    let head = phrase.iter().position(|word| !is_adjective(word))?;
    let (forms, gender) = noun_forms(phrase[head])?;
    // An adjective's accusative is its genitive wherever the noun's is.
    let is_as_genitive = ACCUSATIVES.contains(&case) && gender == Gender::Masculine && forms[case] != forms[case - 3];
    let is_personal = gender == Gender::Masculine && forms[3] != forms[0];
    let agreeing = phrase[head + 1..].iter().take_while(|word| agrees_with(word, gender)).count();
    let mut words = Vec::new();
    for (position, word) in phrase.iter().enumerate() {
        words.push(match position {
            _ if position == head => forms[case].clone()?,
            _ if position > head + agreeing => (*word).to_owned(),
            _ if is_personal && case == 6 => return None,
            _ => adjective_form(word, gender, if is_as_genitive { case - 2 } else { case })?,
        });
    }
    Some(words.join(" "))
}

fn noun_forms(word: &str) -> Option<([Option<String>; 12], Gender)> {
    let declension = NOUNS.iter().find(|declension| word.ends_with(declension.endings[0]))?;
    let stem = word.strip_suffix(declension.endings[0])?;
    Some((declension.endings.map(|ending| (ending != "?").then(|| format!("{stem}{ending}"))), declension.gender))
}

fn is_adjective(word: &str) -> bool {
    regex!(r"^\w{3,}(?:(?:ow|[^aieo]n|[aeo]n|cz|iw|ąc)[yae]|[sc]k(?:i|a|ie))$").is_match(word)
        && !word.ends_with("umowa")
}

fn agrees_with(word: &str, gender: Gender) -> bool {
    let endings: &[char] = match gender {
        Gender::Masculine => &['y', 'i'],
        Gender::Feminine => &['a'],
        Gender::Neuter => &['e'],
    };
    is_adjective(word) && word.ends_with(endings)
}

fn adjective_form(word: &str, gender: Gender, case: usize) -> Option<String> {
    let singular = match gender {
        Gender::Masculine => ["y", "ego", "emu", "y", "ym", "ym"],
        Gender::Feminine => ["a", "ej", "ej", "ą", "ą", "ej"],
        Gender::Neuter => ["e", "ego", "emu", "e", "ym", "ym"],
    };
    let ending = if case < 6 { singular[case] } else { ["e", "ych", "ym", "e", "ymi", "ych"][case - 6] };
    let stem = word.strip_suffix(['y', 'i', 'a', 'e'])?.trim_end_matches('i');
    Some(match ending.strip_prefix('y') {
        Some(rest) if stem.ends_with('k') => format!("{stem}i{rest}"),
        None if stem.ends_with('k') && ending.starts_with('e') => format!("{stem}i{ending}"),
        _ => format!("{stem}{ending}"),
    })
}
