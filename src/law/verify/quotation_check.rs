//! Whether a quotation is the true words of a citation that it is attributed to.

use super::attribution::Attribution;
use super::passage::{Excerpt, PAIR, Passage};

/// A quotation with this share of its word pairs in a provision is meant as that provision's, whatever the text says.
const RESEMBLANCE: f64 = 0.5;
/// So few words within the writer's own sentence are inflected to fit it, and resemblance shows nothing.
const LONGEST_PHRASE: usize = 12;

/// A citation in force that a quotation may be the words of.
pub struct QuotedCandidate {
    /// Its index among the text's mentions.
    pub mention: usize,
    /// Each wording that may be quoted. There is at least one.
    pub wordings: Vec<String>,
}

/// What a quotation proves to be. The numbers are indexes among the text's mentions.
#[derive(Debug, PartialEq, Eq)]
pub enum QuotationCheck {
    /// It is the words of one citation, or of several that are quoted together.
    TrueOf(Vec<usize>),
    /// It is given as the words of this citation, and is not.
    FalseOf(usize),
    /// It is given as a statute's, but may be of a provision whose words are not at hand.
    Unchecked,
    /// Nothing shows it to be a statute's: it may be a court's or a party's.
    NotOfStatute,
}

/// `candidates` are those of the attribution's citations that are in force, in its order.
pub fn check_quotation(
    quotation: &str,
    attribution: &Attribution,
    mut candidates: Vec<QuotedCandidate>,
) -> QuotationCheck {
    let excerpt = Excerpt::of(quotation);
    let is_excerpt_of = |text: &String| Passage::of(text).has_excerpt(&excerpt);
    if let Some(owner) = candidates.iter().find(|candidate| candidate.wordings.iter().any(is_excerpt_of)) {
        return QuotationCheck::TrueOf(vec![owner.mention]);
    }
    let quoted = Passage::of(quotation);
    let closest = closest_candidate(&quoted, &candidates);

    // One quotation may run through several provisions, in the order in which they are cited.
    candidates.sort_by_key(|candidate| candidate.mention);
    let first_wordings: Vec<&str> = candidates.iter().map(|candidate| candidate.wordings[0].as_str()).collect();
    if is_excerpt_of(&first_wordings.join("\n")) {
        return QuotationCheck::TrueOf(candidates.iter().map(|candidate| candidate.mention).collect());
    }

    if let Some(closest) = closest {
        let can_be_no_others = attribution.is_stated && candidates.len() == attribution.mentions.len();
        let is_phrase = quoted.word_count() <= LONGEST_PHRASE && quotation.starts_with(char::is_lowercase);
        let resembles = closest.share >= RESEMBLANCE && (attribution.is_stated || !is_phrase);
        if can_be_no_others || resembles {
            return QuotationCheck::FalseOf(closest.mention);
        }
    }
    if attribution.is_stated { QuotationCheck::Unchecked } else { QuotationCheck::NotOfStatute }
}

struct ClosestCandidate {
    mention: usize,
    /// The share of the quotation's word pairs that it has.
    share: f64,
}

/// The candidate with the most of the quotation's word pairs. Of equals it takes the first, which is the likeliest.
fn closest_candidate(quoted: &Passage, candidates: &[QuotedCandidate]) -> Option<ClosestCandidate> {
    let pairs = quoted.counted_runs(PAIR);
    let mut closest: Option<ClosestCandidate> = None;
    for candidate in candidates {
        let shares = candidate.wordings.iter().map(|wording| pairs.share_in(&Passage::of(wording)));
        let share = shares.fold(0.0, f64::max);
        if closest.as_ref().is_none_or(|closest| share > closest.share) {
            closest = Some(ClosestCandidate { mention: candidate.mention, share });
        }
    }
    closest
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDINGS: [&str; 2] = ["Smoka trzyma się w suchej pieczarze.", "Karmi się go węglem kamiennym."];

    fn check(quotation: &str, cited_count: usize, is_stated: bool) -> QuotationCheck {
        let attribution = Attribution { words: 0..quotation.len(), mentions: (0..cited_count).collect(), is_stated };
        let candidate = |mention: usize| QuotedCandidate { mention, wordings: vec![WORDINGS[mention].to_owned()] };
        check_quotation(quotation, &attribution, vec![candidate(0), candidate(1)])
    }

    #[test]
    fn true_words_belong_to_the_provisions_that_have_them() {
        assert_eq!(check("Karmi się go węglem", 2, true), QuotationCheck::TrueOf(vec![1]));
        assert_eq!(check("w suchej pieczarze. Karmi się go", 2, true), QuotationCheck::TrueOf(vec![0, 1]));
    }

    #[test]
    fn foreign_words_are_false_only_if_they_can_be_of_nothing_else() {
        let foreign = "Powód zapłacił całą cenę";
        assert_eq!(check(foreign, 2, true), QuotationCheck::FalseOf(0));
        assert_eq!(check(foreign, 3, true), QuotationCheck::Unchecked);
        assert_eq!(check(foreign, 2, false), QuotationCheck::NotOfStatute);
    }

    #[test]
    fn resemblance_blames_a_sentence_but_not_a_phrase() {
        assert_eq!(check("Karmi się go węglem drzewnym", 2, false), QuotationCheck::FalseOf(1));
        assert_eq!(check("karmi się go węglem drzewnym", 2, false), QuotationCheck::NotOfStatute);
    }
}
