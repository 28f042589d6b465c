//! Dates an act's operations from its own last provisions: a general day, and exceptions by article and point.

use chrono::NaiveDate;

use super::compile::UndatedCommand;
use super::operation::{Change, Operation, Target};
use super::period::{Origins, day_starting};
use super::phrases::References;
use super::timing::Timing;
use super::tokens::{Token, tokens, with_spaces_mended};
use crate::law::running_text::HeadedUnit;
use crate::law::tree::{ActTree, UnitNode};
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::text::regex;

/// The provision on taking effect is among this many last articles.
const LAST_ARTICLES: usize = 4;

/// When the parts of one act take effect.
pub struct Commencement {
    /// The article that says so.
    pub article: Option<Number>,
    general: Timing,
    exceptions: Vec<Exception>,
}

/// Provisions with a day of their own.
struct Exception {
    /// The act's own units, or `None` for any of them.
    own: Option<Target>,
    /// The units of the amended act that the exception is limited to: `w zakresie art. 12`.
    amended: Option<Target>,
    /// Whether words that are not understood may limit it further.
    is_limited: bool,
    timing: Timing,
}

impl Commencement {
    /// `earliest` is the act's publication, or its own date where `published` is not known.
    pub fn read(act: &ActTree, commands: &[UndatedCommand], published: Option<NaiveDate>, earliest: NaiveDate) -> Self {
        let unknown = Timing::unknown_from(earliest);
        let mut commencement = Self { article: None, general: unknown, exceptions: Vec::new() };
        for (number, article) in act.iter().rev().take(LAST_ARTICLES) {
            let words = running_words(&article.node);
            let unquoted = &words[..words.find('„').unwrap_or(words.len())];
            let Some(rule) = regex!(r"\b(?:[Uu]stawa|Kodeks)(?: niniejsz\w)? wchodzi w życie,? ").find(unquoted)
            else {
                continue;
            };
            commencement.article = Some(number.clone());
            let mut origins = Origins { published, general: None };
            let (general, rest) = timing_starting(&words[rule.end()..], origins, earliest);
            commencement.general = general;
            origins.general = general.complete;
            commencement.read_exceptions(rest, origins, earliest, commands);
            if article.node.any(&UnitNode::is_cut) {
                commencement.general = unknown;
            }
            break;
        }
        commencement
    }

    /// Each exception is a list of provisions, then `wchodzą w życie`, then their day.
    fn read_exceptions(&mut self, mut words: &str, origins: Origins, earliest: NaiveDate, commands: &[UndatedCommand]) {
        let mut list = ExceptionList { commands, last_own: Target::default() };
        let mut is_excepting = false;
        while let Some(verb) = regex!(r"(?:któr[yea] )?wchodz[ią] w życie,? ?").find(words) {
            let (timing, rest) = timing_starting(&words[verb.end()..], origins, earliest);
            is_excepting |= words[..verb.start()].contains("wyjątk");
            self.exceptions.extend(list.read(&words[..verb.start()], timing));
            words = rest;
        }
        // Provisions that are excepted and given no day that can be read have none.
        let is_list_open =
            words.contains("z wyjątkiem") || (is_excepting && regex!(r"^[;,] (?:przepis\w* )?art\.").is_match(words));
        if is_list_open {
            self.exceptions.extend(list.read(words, Timing::unknown_from(earliest)));
        }
    }

    /// When one operation of the command at `source` takes effect.
    pub fn timing(&self, source: &Unit, operation: &Operation) -> Timing {
        let mut whole = None;
        let mut partial: Option<Timing> = None;
        for exception in &self.exceptions {
            let timings = match exception.cover(source, operation) {
                Cover::Nothing => continue,
                Cover::Whole => &mut whole,
                Cover::Part => &mut partial,
            };
            *timings = Some(timings.map_or(exception.timing, |timing| timing.spanning(exception.timing)));
        }
        let timing = whole.unwrap_or(self.general);
        partial.map_or(timing, |partial| timing.spanning(partial))
    }

    /// The last day on which any part of the act is known to take effect, if the general day is known.
    pub fn last_day(&self) -> Option<NaiveDate> {
        let later = self.exceptions.iter().filter_map(|exception| exception.timing.complete);
        Some(later.fold(self.general.complete?, NaiveDate::max))
    }
}

/// How much of an operation an exception is about.
enum Cover {
    Nothing,
    Part,
    Whole,
}

impl Exception {
    fn cover(&self, source: &Unit, operation: &Operation) -> Cover {
        let mut is_whole = !self.is_limited;
        if let Some(own) = &self.own {
            // What a cut has lost lies anywhere in the rest of the article.
            let source = if operation.change == Change::Cut { &source.whole_article() } else { source };
            if !own.overlaps(source) {
                return Cover::Nothing;
            }
            is_whole &= own.contains(source) && own.is_whole();
        }
        match (&self.amended, &operation.target.unit) {
            (Some(amended), Some(unit)) if operation.change != Change::Cut => {
                let is_in_range = amended.unit.as_ref().is_some_and(|first| operation.target.contains(first));
                if !amended.overlaps(unit) && !is_in_range {
                    return Cover::Nothing;
                }
                let has_last = operation.target.last_unit().is_none_or(|last| amended.contains(&last));
                is_whole &= amended.contains(unit) && has_last && amended.is_whole();
            }
            (Some(_), _) => is_whole = false,
            (None, _) => {}
        }
        if is_whole { Cover::Whole } else { Cover::Part }
    }
}

/// Reads lists of excepted provisions. A later one may go on within the article that an earlier one named.
struct ExceptionList<'a> {
    commands: &'a [UndatedCommand],
    last_own: Target,
}

impl ExceptionList<'_> {
    fn read(&mut self, words: &str, timing: Timing) -> Vec<Exception> {
        let mut exceptions = Vec::new();
        let words = without_filler(words);
        // The words up to `ustawy zmienianej w art. 3` name units of the act that art. 3 amends.
        let of_amended_act =
            regex!(r"ustawy,? (?:zmienianej|wymienionej|o której mowa) w art\. ([0-9]+[a-z]?)|Kodeksu(?: \p{Ll}{5,})*");
        for item in words.split(';') {
            let mut start = 0;
            for found in of_amended_act.captures_iter(item) {
                let own = found.get(1).map(|number| Target::of_unit(Unit::of_article(Number::new(number.as_str()))));
                let place = found.get_match();
                self.read_item(&item[start..place.start()], Some(own), timing, &mut exceptions);
                start = place.end();
            }
            self.read_item(&item[start..], None, timing, &mut exceptions);
        }
        exceptions
    }

    /// `named_act` is set where the item ends by naming an amended act, with the own article that amends it.
    fn read_item(
        &mut self,
        words: &str,
        named_act: Option<Option<Target>>,
        timing: Timing,
        exceptions: &mut Vec<Exception>,
    ) {
        let limits: Vec<&str> = regex!(r"\bw (?:zakresie|części|odniesieniu do)\b").split(words).collect();
        let is_of_amended_act = limits.len() == 1 && named_act.is_some();
        let amending_article = named_act.flatten();
        for (position, stretch) in limits.into_iter().enumerate() {
            let (paths, has_other_words) = reference_paths(stretch);
            let limited = if position > 0 { exceptions.pop() } else { None };
            let limited_own = limited.as_ref().and_then(|exception| exception.own.clone());
            let mut last_amended: Option<Target> = None;
            let mut is_limit_read = false;
            for path in paths {
                let as_amended = within(&path, last_amended.as_ref().unwrap_or(&Target::default()));
                let is_limit = limited.is_some()
                    && (last_amended.is_some() || !is_limit_read)
                    && as_amended.as_ref().is_some_and(|target| self.is_touched(limited_own.as_ref(), target));
                let (own, amended) = if is_limit {
                    is_limit_read = true;
                    (limited_own.clone(), as_amended)
                } else if is_of_amended_act
                    && as_amended.as_ref().is_some_and(|target| self.is_touched(amending_article.as_ref(), target))
                {
                    (amending_article.clone(), as_amended)
                } else {
                    (within(&path, &self.last_own), None)
                };
                last_amended = amended.clone();
                if amended.is_none()
                    && let Some(own) = &own
                {
                    self.last_own = own.clone();
                }
                let is_unread = own.as_ref().or(amended.as_ref()).is_none_or(|target| target.unit.is_none());
                let own = own.filter(|target| target.unit.is_some());
                exceptions.push(Exception { own, amended, is_limited: is_unread || has_other_words, timing });
            }
            if let Some(limited) = limited.filter(|_| !is_limit_read) {
                exceptions.push(Exception { is_limited: true, ..limited });
            }
        }
    }

    /// Whether a command within `own` changes or quotes the amended act's `target`.
    fn is_touched(&self, own: Option<&Target>, target: &Target) -> bool {
        let Some(unit) = &target.unit else { return false };
        let commands = self.commands.iter().filter(|command| own.is_none_or(|own| own.overlaps(&command.source)));
        commands.flat_map(|command| &command.operations).any(|operation| touches(operation, unit))
    }
}

fn touches(operation: &Operation, unit: &Unit) -> bool {
    if !operation.target.overlaps(unit) {
        return false;
    }
    let (Change::Replace(node) | Change::Add(HeadedUnit { node, .. }), Some(own)) =
        (&operation.change, &operation.target.unit)
    else {
        return true;
    };
    let mut steps = unit.steps().skip(own.steps().count());
    steps
        .try_fold(node, |node, (level, number)| node.parts.iter().find(|part| part.is_labelled(level, number)))
        .is_some()
}

fn within(path: &References, scope: &Target) -> Option<Target> {
    path.within(std::slice::from_ref(scope))?.pop()
}

/// Each reference of a list by itself, and whether the list has other words too.
fn reference_paths(words: &str) -> (Vec<References>, bool) {
    let tokens = tokens(words);
    let mut paths = Vec::new();
    let mut has_other_words = false;
    let mut rest = tokens.as_slice();
    while let [token, after @ ..] = rest {
        match References::starting(rest).filter(|_| *token != Token::Act) {
            Some((references, after)) => {
                paths.extend(references.split());
                rest = after;
            }
            None => {
                has_other_words |= !matches!(token, Token::And | Token::Dash | Token::Act | Token::In);
                rest = after;
            }
        }
    }
    (paths, has_other_words)
}

/// Drops the words of an exception that neither name a provision nor limit one.
fn without_filler(words: &str) -> String {
    let filler = regex!(
        r"(?x) z\x20mocą\x20(?:obowiązującą\x20)?od\x20dnia\x20[0-9]+\x20\w+\x20[0-9]{4}\x20?r\. | z\x20wyjątkiem | z\x20tym,?\x20że
          | z\x20zastrzeżeniem\x20ust\.\x20[0-9]+(?:(?:[-–]|,\x20|\x20i\x20)[0-9]+)* | \b[Pp]rzepis\w*
          | w\x20brzmieniu\x20(?:nadanym|ustalonym)\x20niniejszą\x20ustawą | niniejszej\x20ustawy | a\x20także
          | \b(?:dotycząc\w+|dodawan\w+|dodan\w+|dodania|zmienian(?:ego|ych)|uchylan\w+|uchyleni\w+|zmian[y]?)\b | ,\x20w\x20którym\x20dotyczy"
    );
    filler.replace_all(words, " ").into_owned()
}

fn timing_starting(words: &str, origins: Origins, earliest: NaiveDate) -> (Timing, &str) {
    match day_starting(words, origins) {
        Some((day, rest)) => (Timing::on(day), rest),
        None => {
            // The words for an unknown day may cite articles, which are no exceptions.
            let end = regex!(r";|,? z wyjątkiem|, z tym|, (?:i|oraz) art\.")
                .find(words)
                .map_or(words.len(), |found| found.start());
            (Timing::unknown_from(earliest), &words[end..])
        }
    }
}

/// An article's words without its labels. A semicolon stands between its parts.
fn running_words(node: &UnitNode) -> String {
    let mut words = with_spaces_mended(&node.opening).into_owned();
    for (position, part) in node.parts.iter().enumerate().filter(|(_, part)| !part.is_repealed()) {
        let is_parted = position > 0 || part.level.rank() == UnitLevel::Paragraph;
        words.truncate(words.trim_end_matches([';', ',']).len());
        words += if is_parted { "; " } else { " " };
        words += &running_words(part);
    }
    format!("{words} {}", node.closing).trim_end().to_owned()
}
