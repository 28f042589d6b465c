//! Whether a quotation that follows a provision's words states another rule than the provision does.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::RegexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::law::labels::without_labels;
use crate::text::numerals::cardinal;
use crate::text::quantities::{Quantity, quantities};
use crate::text::regex;
use crate::text::spans::{Token, tokens};
use crate::text::words::lower_case;

/// Terms of which one takes another's place only in another rule. Each is a pattern for a whole word.
const RIVAL_TERMS: [&str; 16] = [
    r"sąd(?:u|owi|em|zie|y|ów)? prokurator\w* komorni[kc]\w* notariusz\w* referendarz\w* przewodnicząc\w+ prezes\w* policj\w+ minist(?:er|r\w+) wojewod\w{1,3} staro[sś]\w+ wójt\w* burmistrz\w* prezyden\w+ marszał\w+",
    r"pierwszej drugiej",
    r"rejonow\w+ okręgow\w+ apelacyjn\w+ najwyższ\w+",
    r"zarząd(?:u|owi|em|zie)? rad(?:a|y|zie|ę|ą) zgromadzeni\w+ likwidator\w* prokuren\w+",
    r"pow[oó]d(?:a|owi|em) pozwan\w+ interwenien\w+",
    r"oskarżon\w+|podejrzan\w+ pokrzywdzon\w+ oskarżyciel\w* obrońc\w+ świad(?:ek|k\w+) biegł(?:y|ego|emu|ym)",
    r"wierzyciel\w* dłużni[kc]\w* poręczyciel\w*",
    r"pracodawc\w+ pracowni[kc]\w* sprzedawc\w+ kupując\w+ wynajmując\w+ najemc\w+ darczyńc\w+ obdarowan\w+ komisan\w+ komiten\w+ mocodawc\w+ pełnomocni(?:k\w*|cy) spadkodawc\w+ spadkobierc\w+ zamawiając\w+ wykonawc[aęyąo]\w*",
    r"wyrok\w* postanowieni\w+ decyzj\w+ zarządzeni\w+ uchwa[łl][aąeęy]",
    r"apelacj\w+ zażaleni\w+ sprzeciw(?:u|em|ie)? skar(?:g\w*|dze) kasacj\w+ odwołani\w+",
    r"pisemn\w+|piśmie notarialn\w+ dokumentow\w+ ustn\w+",
    r"grzywn\w+ areszt\w* ograniczenia pozbawienia nagan\w+",
    r"zbrodni\w* występ(?:ek|k\w+) wykrocze\w+",
    r"doręczeni\w+ ogłoszeni\w+ otwarci\w+ uprawomocnieni\w+",
    r"urzędu wniosek|żądanie",
    r"może|mogą|można musi|muszą|powin\w+|obowiązan\w+",
];
/// The groups of `RIVAL_TERMS` whose members are people or bodies.
const GROUPS_OF_ACTORS: [usize; 6] = [0, 3, 4, 5, 6, 7];
/// An actor is named in no more words than this.
const MOST_WORDS_OF_ACTOR: usize = 2;
/// A `nie` or a `tylko` this near to a preposition or a conjunction may make up for a change in it.
const RESTRICTION_REACH: usize = 8;
/// A quotation with this many meaningful words that the article lacks has a clause of its own making.
const FEWEST_FOREIGN_WORDS: usize = 5;
/// A condition needs only this many, if they are most of its words.
const FEWEST_FOREIGN_WORDS_OF_CONDITION: usize = 2;
/// A `nie` governs a word from no further than this.
const DENIAL_REACH: usize = 4;
/// Only this many words of each text are aligned, as the time for it grows with their square.
const MOST_ALIGNED_WORDS: usize = 2000;

/// How a quotation departs from the rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleChange {
    /// It has a period, sum or share other than the provision's.
    Quantity,
    /// It has another actor, act or modality in place of the provision's.
    Term,
    Negation,
    /// It makes an exception where the provision has none.
    Exception,
    /// It has a condition or a longer clause in words that the article never uses.
    Clause,
}

/// The first change that a quotation makes to a provision's rule. To leave words out is none.
///
/// `is_known` tells whether the provision's article has a root, once it is [`normalised`].
pub fn rule_change(quoted: &Statement, rule: &Statement, is_known: &dyn Fn(&u64) -> bool) -> Option<RuleChange> {
    let alignment = Alignment::of(quoted, rule);
    if quoted.has_other_quantity(rule) || quoted.counts_time_otherwise(rule) || alignment.swaps_numbers() {
        Some(RuleChange::Quantity)
    } else if quoted.prefers_rival_term(rule) || alignment.swaps_terms() || alignment.swaps_actors() {
        Some(RuleChange::Term)
    } else if alignment.turns_negation() || alignment.turns_preposition() || alignment.turns_exception() {
        Some(RuleChange::Negation)
    } else if quoted.words.iter().any(|word| word == "chyba") && !rule.has_exception() {
        Some(RuleChange::Exception)
    } else if quoted.has_foreign_clause(is_known) {
        Some(RuleChange::Clause)
    } else {
        None
    }
}

/// A word's place in `RIVAL_TERMS`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    group: usize,
    member: usize,
}

impl Term {
    fn of(word: &str) -> Option<Self> {
        static TERMS: LazyLock<(RegexSet, Vec<Term>)> = LazyLock::new(|| {
            let mut patterns = Vec::new();
            let mut terms = Vec::new();
            for (group, members) in RIVAL_TERMS.iter().enumerate() {
                for (member, pattern) in members.split(' ').enumerate() {
                    patterns.push(format!("^(?:{})$", pattern.replace(r"\w", "[a-ząćęłńóśźż]")));
                    terms.push(Term { group, member });
                }
            }
            (RegexSet::new(patterns).expect("the patterns are constants"), terms)
        });
        let (patterns, terms) = &*TERMS;
        // Few words are terms, and it is quicker to tell whether one is than which.
        if !patterns.is_match(word) {
            return None;
        }
        patterns.matches(word).iter().next().map(|index| terms[index])
    }

    fn is_rival_of(self, other: Self) -> bool {
        self.group == other.group && self.member != other.member
    }
}

/// A quotation or a provision, without its labels. The first three lists have an entry for each word.
pub struct Statement {
    text: String,
    tokens: Vec<Token>,
    words: Vec<String>,
    terms: Vec<Option<Term>>,
    /// Most quotations state no quantity, and then the provision's are not needed.
    quantities: OnceLock<Vec<Quantity>>,
}

impl Statement {
    pub fn of(text: &str) -> Self {
        let text = normalised(text);
        let tokens = tokens(&text);
        let words: Vec<String> = tokens.iter().map(|token| text[token.span.clone()].to_owned()).collect();
        let terms = words.iter().map(|word| Term::of(word)).collect();
        Self { text, tokens, words, terms, quantities: OnceLock::new() }
    }

    fn quantities(&self) -> &[Quantity] {
        self.quantities.get_or_init(|| quantities(&self.text))
    }

    fn has_exception(&self) -> bool {
        regex!(r"\b(?:chyba|wyjątk|jednak|zastrzeż|nie dotyczy|(?:jeżeli|jeśli|o ile)\b[^,.]*\bnie\b)")
            .is_match(&self.text)
    }

    fn has_other_quantity(&self, rule: &Self) -> bool {
        // Where the provision has nothing of the kind, the quantity may be a true one from elsewhere.
        self.quantities().iter().any(|stated| {
            let true_ones = rule.quantities();
            true_ones.iter().any(|true_one| true_one.measure.is_like(stated.measure))
                && !true_ones.iter().any(|true_one| true_one.is_same(stated))
        })
    }

    /// Whether one has `niezwłocznie` for the other's period, or working days for its days.
    fn counts_time_otherwise(&self, rule: &Self) -> bool {
        let stated_ones = self.periods();
        if stated_ones.is_empty() && !self.is_immediate() {
            return false;
        }
        let true_ones = rule.periods();
        let has_more = |these: &[&Quantity], those: &[&Quantity]| {
            these.iter().any(|this| !those.iter().any(|that| that.is_same(this)))
        };
        let drops_or_adds_period = match (self.is_immediate(), rule.is_immediate()) {
            (true, false) => has_more(&true_ones, &stated_ones),
            (false, true) => has_more(&stated_ones, &true_ones),
            _ => false,
        };
        drops_or_adds_period
            || stated_ones.iter().any(|stated| {
                let mut alike = true_ones.iter().filter(|true_one| true_one.is_same(stated)).peekable();
                alike.peek().is_some()
                    && alike.all(|true_one| rule.is_in_working_days(true_one) != self.is_in_working_days(stated))
            })
    }

    fn periods(&self) -> Vec<&Quantity> {
        self.quantities().iter().filter(|quantity| quantity.measure.is_period()).collect()
    }

    fn is_immediate(&self) -> bool {
        regex!(r"niezwłoczn|bezzwłoczn|natychmiast|bez (?:\w+ )?zwłoki").is_match(&self.text)
    }

    fn is_in_working_days(&self, period: &Quantity) -> bool {
        self.text[period.span.end..].trim_start().starts_with("robocz")
    }

    /// The word's value, if it is a number that counts something and is no part of a reference.
    fn count_at(&self, at: usize) -> Option<u32> {
        let value = cardinal(&self.words[at]).or_else(|| self.words[at].parse().ok())?;
        let before = self.text[..self.tokens[at].span.start].trim_end();
        let follows_label = before.ends_with(|last: char| !last.is_alphabetic())
            || matches!(self.word_before(at), "pkt" | "nr" | "i" | "oraz" | "lub");
        (!follows_label).then_some(value)
    }

    fn word_before(&self, at: usize) -> &str {
        self.words.get(at.wrapping_sub(1)).map_or("", String::as_str)
    }

    /// The place of the word that names a person or a body, if these words are few enough to be just that name.
    fn actor_in(&self, mut words: Range<usize>) -> Option<usize> {
        let actor = regex!(
            r"^(?:\w{2,}[wń]c(?:a|y|ę|ą|om|ów)|\w+ciel(?:a|owi|em|e|i|om)?|(?:poszkodowan|ubezpieczon|ubezpieczając)(?:y|ego|emu|ym)|posiadacz\w*|użytkowni[kc]\w*|skarb(?:u|owi|em)?|gmin(?:a|y|ie|ę|ą))$"
        );
        let is_actor = |&at: &usize| {
            actor.is_match(&self.words[at]) || self.terms[at].is_some_and(|term| GROUPS_OF_ACTORS.contains(&term.group))
        };
        if words.len() <= MOST_WORDS_OF_ACTOR { words.find(is_actor) } else { None }
    }

    fn restrictions_near(&self, at: usize) -> usize {
        let near = self.words.iter().take(at + RESTRICTION_REACH + 1).skip(at.saturating_sub(RESTRICTION_REACH));
        near.filter(|word| matches!(word.as_str(), "nie" | "tylko" | "jedynie" | "wyłącznie")).count()
    }

    /// Whether it has a term more often than the rule has, and a rival of that term less often.
    fn prefers_rival_term(&self, rule: &Self) -> bool {
        let mut surpluses = BTreeMap::<Term, isize>::new();
        for (statement, step) in [(self, 1), (rule, -1)] {
            for term in statement.terms.iter().flatten() {
                *surpluses.entry(*term).or_default() += step;
            }
        }
        let is_dropped_for =
            |added: Term| surpluses.iter().any(|(term, surplus)| *surplus < 0 && term.is_rival_of(added));
        surpluses.iter().any(|(term, surplus)| *surplus > 0 && is_dropped_for(*term))
    }

    fn has_foreign_clause(&self, is_known: &dyn Fn(&u64) -> bool) -> bool {
        let foreign_count = |roots: &FxHashSet<u64>| roots.iter().filter(|root| !is_known(root)).count();
        let is_foreign = |condition: &str| {
            let roots = roots(condition);
            let count = foreign_count(&roots);
            count >= FEWEST_FOREIGN_WORDS_OF_CONDITION && 2 * count > roots.len()
        };
        let mut conditions = regex!(r"(?:^| )(?:jeżeli|jeśli|gdy|o ile|chyba że) ([^,;.]+)").captures_iter(&self.text);
        let in_all = foreign_count(&roots_among(&self.tokens, &self.text));
        in_all >= FEWEST_FOREIGN_WORDS
            || (in_all >= FEWEST_FOREIGN_WORDS_OF_CONDITION && conditions.any(|found| is_foreign(&found[1])))
    }

    /// Whether a `nie` governs the word: just before it, or before the like of `może być`.
    fn is_denied(&self, at: usize) -> bool {
        let auxiliary = regex!(r"^(?:jest|są|być|będzie|będą|może|mogą|można|wolno|ma|mają|się|zosta\w+|powin\w+)$");
        let before = self.words[..at].iter().rev().take(DENIAL_REACH);
        let is_denial = |word: &&String| *word == "nie";
        before.clone().any(|word| is_denial(&word))
            && before.take_while(|word| is_denial(word) || auxiliary.is_match(word)).filter(is_denial).count() % 2 == 1
    }

    /// What the forms of each word have in common.
    fn keys(&self) -> Vec<u64> {
        self.tokens.iter().take(MOST_ALIGNED_WORDS).map(|token| token.root.unwrap_or(token.word)).collect()
    }
}

/// A text in lower case and without labels, with `nieważna` as `nie ważna` and `niepóźniej` as `nie później`.
/// What is permitted is `dozwolone`, and what is forbidden `nie dozwolone`.
pub fn normalised(text: &str) -> String {
    let joined_denial =
        regex!(r"(^|\W)nie(ważn|dozwolon|dopuszczaln|zbywaln|odpłatn|skuteczn|możliw|umyśln|jawn|później|przekr)");
    let text = joined_denial.replace_all(&lower_case(&without_labels(text)), "${1}nie $2").into_owned();
    let text = regex!(r"zabronion|zakazan").replace_all(&text, "nie dozwolon");
    text.replace("dopuszczaln", "dozwolon")
}

/// The roots of a text's meaningful words.
pub fn roots(text: &str) -> FxHashSet<u64> {
    roots_among(&tokens(text), text)
}

fn roots_among(tokens: &[Token], text: &str) -> FxHashSet<u64> {
    let words = tokens.iter().filter(|token| !text[token.span.clone()].starts_with(char::is_numeric));
    let mut roots = FxHashSet::with_capacity_and_hasher(tokens.len(), FxBuildHasher);
    roots.extend(words.filter_map(|token| token.root));
    roots
}

/// A quotation laid beside the rule, word for word.
struct Alignment<'a> {
    quoted: &'a Statement,
    rule: &'a Statement,
    /// What became of each stretch of the rule's words, and the stretch of the quotation's that answers to it.
    stretches: Vec<(DiffTag, Range<usize>, Range<usize>)>,
}

impl<'a> Alignment<'a> {
    fn of(quoted: &'a Statement, rule: &'a Statement) -> Self {
        let operations = capture_diff_slices(Algorithm::Myers, &rule.keys(), &quoted.keys());
        Self { quoted, rule, stretches: operations.iter().map(|operation| operation.as_tag_tuple()).collect() }
    }

    /// Whether a term stands in the very place of its rival, as when two parties change places.
    fn swaps_terms(&self) -> bool {
        self.stretches.iter().any(|(tag, true_words, stated_words)| {
            match (tag, &self.rule.terms[true_words.clone()], &self.quoted.terms[stated_words.clone()]) {
                (DiffTag::Replace, [Some(true_one)], [Some(stated)]) => stated.is_rival_of(*true_one),
                _ => false,
            }
        })
    }

    /// The stretches of the rule's words that the quotation has others for, each with those others.
    fn replacements(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let replaced = self.stretches.iter().filter(|(tag, ..)| *tag == DiffTag::Replace);
        replaced.map(|(_, true_words, stated_words)| (true_words.clone(), stated_words.clone()))
    }

    /// The places of the words that answer one to one, the rule's first.
    fn counterparts(&self) -> impl Iterator<Item = (usize, usize)> {
        let even = self.stretches.iter().filter(|(_, true_words, stated_words)| true_words.len() == stated_words.len());
        even.flat_map(|(_, true_words, stated_words)| true_words.clone().zip(stated_words.clone()))
    }

    /// Whether the rule's word and the quotation's are forms of one meaningful word.
    fn has_same_root(&self, true_one: usize, stated: usize) -> bool {
        let root = |statement: &Statement, at: usize| statement.tokens.get(at).and_then(|token| token.root);
        root(self.rule, true_one).is_some() && root(self.rule, true_one) == root(self.quoted, stated)
    }

    /// Whether the same thing is counted by another number, whatever its unit.
    fn swaps_numbers(&self) -> bool {
        self.counterparts().any(|(true_one, stated)| {
            let counts = self.rule.count_at(true_one).zip(self.quoted.count_at(stated));
            counts.is_some_and(|(true_count, count)| true_count != count)
                && self.has_same_root(true_one + 1, stated + 1)
        })
    }

    /// Whether one person or body stands in the very place of another.
    fn swaps_actors(&self) -> bool {
        self.replacements().any(|(true_words, stated_words)| {
            let actors = self.rule.actor_in(true_words).zip(self.quoted.actor_in(stated_words));
            actors.is_some_and(|(true_one, stated)| {
                self.rule.terms[true_one].is_none() || self.rule.terms[true_one] != self.quoted.terms[stated]
            })
        })
    }

    /// Whether one has `bez zgody` where the other has `za zgodą`.
    fn turns_preposition(&self) -> bool {
        self.counterparts().any(|(true_one, stated)| {
            let prepositions = [self.rule.word_before(true_one), self.quoted.word_before(stated)];
            prepositions.contains(&"bez")
                && prepositions.iter().any(|word| matches!(*word, "w" | "we" | "z" | "ze" | "za" | "po" | "przy"))
                && self.has_same_root(true_one, stated)
                && self.is_restricted_alike(true_one, stated)
        })
    }

    /// Whether what is an exception in one is a condition or a concession in the other.
    fn turns_exception(&self) -> bool {
        let conjunction = regex!(r"^(?:choćby|chociażby|nawet|jeżeli|jeśli|gdy|ile)$");
        let is_turned = |exception: &[String], other: &[String]| {
            exception == ["chyba", "że"] && other.iter().any(|word| conjunction.is_match(word))
        };
        self.replacements().any(|(true_words, stated_words)| {
            let is_alike = self.is_restricted_alike(true_words.start, stated_words.start);
            let (true_words, stated_words) = (&self.rule.words[true_words], &self.quoted.words[stated_words]);
            is_alike && (is_turned(true_words, stated_words) || is_turned(stated_words, true_words))
        })
    }

    fn is_restricted_alike(&self, true_one: usize, stated: usize) -> bool {
        self.rule.restrictions_near(true_one) == self.quoted.restrictions_near(stated)
    }

    /// Whether a word that both have is denied in only one, with nothing to make up for it.
    fn turns_negation(&self) -> bool {
        let kept = self.stretches.iter().filter(|(tag, ..)| *tag == DiffTag::Equal);
        let mut pairs = kept.flat_map(|(_, true_words, stated_words)| true_words.clone().zip(stated_words.clone()));
        pairs.any(|(true_one, stated)| {
            let is_denied = self.quoted.is_denied(stated);
            let affirming = if is_denied { (self.rule, true_one) } else { (self.quoted, stated) };
            let denying = if is_denied { (self.quoted, stated) } else { (self.rule, true_one) };
            self.quoted.tokens[stated].root.is_some()
                && is_denied != self.rule.is_denied(true_one)
                && !is_offset(affirming, denying)
        })
    }
}

/// Whether the affirming text says the same by another word, as `może tylko` does for `nie może, chyba że`.
/// Each text comes with the place of the word.
fn is_offset(affirming: (&Statement, usize), denying: (&Statement, usize)) -> bool {
    let count_near = |(statement, at): (&Statement, usize)| {
        let near = &statement.words[at.saturating_sub(DENIAL_REACH)..statement.words.len().min(at + DENIAL_REACH + 1)];
        let offsets =
            regex!(r"^(?:nie|tylko|jedynie|wyłącznie|chyba|bez|ani|brak\w*|zakaz\w*|zabr[oa]n\w+|wyłącz\w+)$");
        near.iter().filter(|word| offsets.is_match(word)).count()
    };
    count_near(affirming) >= count_near(denying)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::verify::studied::StudiedText;

    const RULE: &str = "Na wniosek wierzyciela sąd może w ciągu dwóch tygodni odebrać smoka dłużnikowi. \
        Smok nie podlega sprzedaży, a jego zbycie jest nieważne.";

    fn rule_change(quotation: &str, provision: &str, article: &str) -> Option<RuleChange> {
        StudiedText::of(quotation).change_to(&StudiedText::of(provision), &StudiedText::of(article))
    }

    fn change(true_words: &str, stated: &str) -> Option<RuleChange> {
        assert!(RULE.contains(true_words), "{true_words}");
        rule_change(&RULE.replace(true_words, stated), RULE, RULE)
    }

    #[test]
    fn another_period_actor_negation_or_exception_is_another_rule() {
        let cases = [
            ("dwóch tygodni", "21 dni", RuleChange::Quantity),
            ("sąd", "komornik", RuleChange::Term),
            ("może", "musi", RuleChange::Term),
            ("Na wniosek wierzyciela", "Z urzędu", RuleChange::Term),
            ("nie podlega", "podlega", RuleChange::Negation),
            ("może", "nie może", RuleChange::Negation),
            ("nieważne", "ważne", RuleChange::Negation),
            ("sprzedaży", "sprzedaży, chyba że śpi", RuleChange::Exception),
            ("dłużnikowi", "dłużnikowi, gdy gad ziewa", RuleChange::Clause),
            ("dłużnikowi", "dłużnikowi oraz spalić stodołę, oborę i cały dobytek", RuleChange::Clause),
        ];
        for (true_words, stated, expected) in cases {
            assert_eq!(change(true_words, stated), Some(expected), "{stated}");
        }
        let swapped = RULE.replace("wierzyciela", "dłużnika").replace("dłużnikowi", "wierzycielowi");
        assert_eq!(rule_change(&swapped, RULE, RULE), Some(RuleChange::Term));
    }

    #[test]
    fn a_change_is_told_from_a_rewording_in_its_place() {
        use RuleChange::{Negation, Quantity, Term};
        let notice = "Hodowlę zgłasza się staroście w terminie czternastu dni od wyklucia.";
        let harm = "Za szkodę odpowiada hodowca, chyba że poszkodowany pociągnął smoka za ogon.";
        let flight = "Loty w kagańcu są dozwolone wyłącznie nocą.";
        let fine = "Kto narusza § 2 regulaminu, podlega grzywnie do stu dukatów.";
        let cases = [
            (notice, "staroście", "burmistrzowi", Some(Term)),
            (notice, "w terminie czternastu dni", "niezwłocznie", Some(Quantity)),
            (notice, "dni", "dni roboczych", Some(Quantity)),
            (notice, "dni", "dni kalendarzowych", None),
            (harm, "hodowca", "Skarb Państwa", Some(Term)),
            (harm, "hodowca, chyba że poszkodowany", "poszkodowany, chyba że hodowca", Some(Term)),
            (harm, "hodowca", "ta osoba", None),
            (harm, "chyba że", "choćby", Some(Negation)),
            (harm, "chyba że", "jeżeli", Some(Negation)),
            (flight, "dozwolone", "zabronione", Some(Negation)),
            (flight, "dozwolone", "dopuszczalne", None),
            (flight, "w kagańcu", "bez kagańca", Some(Negation)),
            ("Loty nocą nie są dozwolone.", "nie są dozwolone", "są zabronione", None),
            (fine, "stu", "dwustu", Some(Quantity)),
            (fine, "stu", "100", None),
            (fine, "§ 2", "§ 3", None),
        ];
        for (rule, true_words, stated, expected) in cases {
            assert_eq!(rule_change(&rule.replace(true_words, stated), rule, rule), expected, "{stated}");
        }
    }

    #[test]
    fn the_same_rule_in_other_words_is_no_change() {
        let cases = [
            ("dwóch tygodni", "14 dni"),
            ("Na wniosek wierzyciela sąd może", "Sąd na żądanie wierzyciela może"),
            ("jest nieważne", "nie jest ważne"),
            ("nie podlega", "nie może podlegać"),
            ("Smok nie podlega sprzedaży, a jego zbycie jest nieważne.", ""),
            ("Na wniosek", "§ 2. Na pisemny wniosek"),
        ];
        for (true_words, stated) in cases {
            assert_eq!(change(true_words, stated), None, "{stated}");
        }
    }
}
