//! Whether a quotation that follows a provision's words states another rule than the provision does.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::RegexSet;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::law::labels::without_labels;
use crate::text::quantities::quantities;
use crate::text::regex;
use crate::text::spans::{Token, tokens};

/// Terms of which one takes another's place only in another rule. Each is a pattern for a whole word.
const RIVAL_TERMS: [&str; 16] = [
    r"sąd(?:u|owi|em|zie|y|ów)? prokurator\w* komorni[kc]\w* notariusz\w* referendarz\w* przewodnicząc\w+ prezes\w* policj\w+ minist(?:er|r\w+) wojewod\w{1,3} staro[sś]\w+ wójt\w*",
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

/// The first change that `quotation` makes to `provision`, which is a part of `article`. To leave words out is none.
pub fn rule_change(quotation: &str, provision: &str, article: &str) -> Option<RuleChange> {
    let (quoted, rule) = (Statement::of(quotation), Statement::of(provision));
    let alignment = Alignment::of(&quoted, &rule);
    if quoted.has_other_quantity(&rule) {
        Some(RuleChange::Quantity)
    } else if quoted.prefers_rival_term(&rule) || alignment.swaps_terms() {
        Some(RuleChange::Term)
    } else if alignment.turns_negation() {
        Some(RuleChange::Negation)
    } else if quoted.words.iter().any(|word| word == "chyba") && !rule.has_exception() {
        Some(RuleChange::Exception)
    } else if quoted.has_foreign_clause(&[provision, article]) {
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
        patterns.matches(word).iter().next().map(|index| terms[index])
    }

    fn is_rival_of(self, other: Self) -> bool {
        self.group == other.group && self.member != other.member
    }
}

/// A quotation or a provision, without its labels. The three lists have an entry for each word.
struct Statement {
    text: String,
    tokens: Vec<Token>,
    words: Vec<String>,
    terms: Vec<Option<Term>>,
}

impl Statement {
    fn of(text: &str) -> Self {
        let text = normalised(text);
        let tokens = tokens(&text);
        let words: Vec<String> = tokens.iter().map(|token| text[token.span.clone()].to_owned()).collect();
        let terms = words.iter().map(|word| Term::of(word)).collect();
        Self { text, tokens, words, terms }
    }

    fn has_exception(&self) -> bool {
        regex!(r"\b(?:chyba|wyjątk|jednak|zastrzeż|nie dotyczy|(?:jeżeli|jeśli|o ile)\b[^,.]*\bnie\b)")
            .is_match(&self.text)
    }

    fn has_other_quantity(&self, rule: &Self) -> bool {
        let true_ones = quantities(&rule.text);
        // Where the provision has nothing of the kind, the quantity may be a true one from elsewhere.
        quantities(&self.text).iter().any(|stated| {
            true_ones.iter().any(|true_one| true_one.measure.is_like(stated.measure))
                && !true_ones.iter().any(|true_one| true_one.is_same(stated))
        })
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

    fn has_foreign_clause(&self, true_texts: &[&str]) -> bool {
        let known: FxHashSet<u64> = true_texts.iter().flat_map(|text| roots(&normalised(text))).collect();
        let foreign_count = |text: &str| roots(text).difference(&known).count();
        let is_foreign = |condition: &str| {
            let count = foreign_count(condition);
            count >= FEWEST_FOREIGN_WORDS_OF_CONDITION && 2 * count > roots(condition).len()
        };
        let mut conditions = regex!(r"(?:^| )(?:jeżeli|jeśli|gdy|o ile|chyba że) ([^,;.]+)").captures_iter(&self.text);
        foreign_count(&self.text) >= FEWEST_FOREIGN_WORDS || conditions.any(|found| is_foreign(&found[1]))
    }

    /// Whether a `nie` governs the word: just before it, or before the like of `może być`.
    fn is_denied(&self, at: usize) -> bool {
        let auxiliary = regex!(r"^(?:jest|są|być|będzie|będą|może|mogą|można|wolno|ma|mają|się|zosta\w+|powin\w+)$");
        let before = self.words[..at].iter().rev().take(DENIAL_REACH);
        before.take_while(|word| *word == "nie" || auxiliary.is_match(word)).filter(|word| *word == "nie").count() % 2
            == 1
    }

    /// What the forms of each word have in common.
    fn keys(&self) -> Vec<u64> {
        self.tokens.iter().take(MOST_ALIGNED_WORDS).map(|token| token.root.unwrap_or(token.word)).collect()
    }
}

/// A text in lower case and without labels, with `nieważna` as `nie ważna` and `niepóźniej` as `nie później`.
fn normalised(text: &str) -> String {
    let joined_denial =
        regex!(r"(^|\W)nie(ważn|dopuszczaln|zbywaln|odpłatn|skuteczn|możliw|umyśln|jawn|później|przekr)");
    joined_denial.replace_all(&without_labels(text).to_lowercase(), "${1}nie $2").into_owned()
}

/// The roots of a text's meaningful words.
pub fn roots(text: &str) -> FxHashSet<u64> {
    let words = tokens(text).into_iter().filter(|token| !text[token.span.clone()].starts_with(char::is_numeric));
    words.filter_map(|token| token.root).collect()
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

    const RULE: &str = "Na wniosek wierzyciela sąd może w ciągu dwóch tygodni odebrać smoka dłużnikowi. \
        Smok nie podlega sprzedaży, a jego zbycie jest nieważne.";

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
