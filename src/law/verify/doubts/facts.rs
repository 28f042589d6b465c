//! Tells what a sentence says of the case from what it says of the law.
//!
//! A rule is in the present tense and about nobody. A fact has a past verb, a date, a contract, or a court or a party
//! that decides or demands. A word that the provision has too shows nothing.

use std::ops::Range;

use super::ClaimComparison;
use super::worded::key;
use crate::law::date::first_date;
use crate::law::verify::claims::CITED;
use crate::text::regex;

impl ClaimComparison<'_> {
    /// Whether the claim's words at the byte `place` tell of the case.
    pub(super) fn is_fact_at(&self, place: usize) -> bool {
        let text = &self.claim.text;
        let own = clause_at(text, place);
        let is_premise = regex!(r"(?i)\b(?:więc|zatem|dlatego|toteż|wobec czego)\b").is_match(&text[own.end..])
            && !regex!(r"(?i)\btermin|przedawn").is_match(&text[own.clone()]);
        // What follows `zgodnie z ¤` is the law, whatever the sentence has told before.
        let cited_at = text[..place].find(CITED).filter(|_| self.is_stated).unwrap_or(0);
        let tells_of_case = |clause: &Range<usize>| {
            let words = &text[clause.clone()];
            let is_relative = *clause != own && regex!(r"^\W*(?:\p{L}+\s+)?(?:któr\p{L}+|jak)\b").is_match(words);
            !is_condition(words) && !is_relative && self.tells_of_case(&(clause.start.max(cited_at)..clause.end))
        };
        if is_premise || tells_of_case(&own) {
            return true;
        }
        // The verb may stand in an earlier clause, but not before a `że`.
        let mut clause = own.clone();
        while clause.start > cited_at && !regex!(r"^\W*(?:że|iż)\b|^[:;]").is_match(&text[clause.clone()]) {
            clause = clause_at(text, text.floor_char_boundary(clause.start - 1));
            if tells_of_case(&clause) {
                return true;
            }
        }
        false
    }

    fn tells_of_case(&self, clause: &Range<usize>) -> bool {
        let is_statutes = |at: usize| {
            let key = key(&self.claim.tokens[at]);
            self.cited.iter().any(|rule| rule.own.places_of(key).iter().any(|&its| is_of_case(&rule.own.word(its))))
        };
        // Where the text gives its words as the provision's, a mere subject such as `kara umowna` shows no case.
        let is_subject = |word: &str| self.is_stated && regex!(r"^(?:umown|faktur)|^już$").is_match(word);
        let shows_case = |word: &str| is_of_case(word) && !is_subject(word);
        let text = &self.claim.text[clause.clone()];
        first_date(text).is_some()
            || regex!(r"(?i)niniejsz|przedmiotow\p{L}+ spraw|\bskoro\b|\bnp\.|przykład|\(\.\.\.\) ?\p{Lu}")
                .is_match(text)
            || self.claim.within(clause).any(|at| shows_case(&self.claim.word(at)) && !is_statutes(at))
    }
}

/// The clause that the byte `place` lies in, with the sign that opens it.
pub fn clause_at(text: &str, place: usize) -> Range<usize> {
    let mut clause = 0..text.len();
    for sign in regex!(r"[,;:]\s").find_iter(text) {
        if sign.start() > place {
            clause.end = sign.start();
            break;
        }
        clause.start = sign.start();
    }
    clause
}

/// Whether the clause sets a condition, in which a rule too has past verbs: `kto ukończył`, `jeżeli nie wniesiono`.
pub fn is_condition(clause: &str) -> bool {
    regex!(r"(?i)^\W*(?:\p{L}+\s+)?(?:kto|je[żś]e?li|gdy|o ile|chyba|choćby|chociażby)\b").is_match(clause)
}

fn is_of_case(word: &str) -> bool {
    let acts = regex!(
        r"(?x) ^(?: wymierz[ay]\p{L}* | skazuje | zasądz\p{L}+ | zawiesza | orzeka | orzeczon\p{L}+ | zalicza | ustala\p{L}* | wyznacza
          | przyznaje | mieści | jeszcze | już
          | wnoszę | wnosimy | wzywam\p{L}* | żądam\p{L}* | domaga\p{L}* | wyznaczam\p{L}* | wypowiadam\p{L}*
          | umown\p{L}+ | regulamin\p{L}* | owu | aneks\p{L}* | faktur\p{L}* )$"
    );
    acts.is_match(word) || is_past_verb(word)
}

fn is_past_verb(word: &str) -> bool {
    let past = regex!(r"^\p{L}+(?:[aiyąóędgkrs]ł(?:[aoy]|[ae]m)?|[aiyęr]li(?:śmy)?|[ao]no|[ęy]to)$");
    let look_alikes = regex!(
        r"(?x) (?: dział[aoy]? | działem | kapitał\p{L}* | materiał\p{L}* | trybunał\p{L}* | oryginał\p{L}* | uchwał[ay] | trwał[ay] | ^ciał[ao] | ^sił[ay]
          | ^(?:mał|cał|stał|pozostał|przyszł|zwykł|ścisł|ciągł|nagł|biegł|zmarł|zaległ|ogół|pół|zespół|protokół|źródł)[aoy]?
          | chwili | czyli | lokali | skali | zarówno | dawno | rano | mano | grono | ponadto )$"
    );
    past.is_match(word) && !look_alikes.is_match(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_noun_that_ends_as_a_past_verb_does_is_none() {
        assert!(["zapłacił", "wniosła", "upłynęły", "zawarli", "doręczono"].into_iter().all(is_past_verb));
        assert!(!["udział", "uchwała", "chwili", "jeżeli", "tytuł", "biegły"].into_iter().any(is_past_verb));
    }
}
