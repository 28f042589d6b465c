//! What a task is given to mark a reply, and what it gives back.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::item::Item;
use super::quotation;
use super::reply::{self, ParsedReply, ReplyPart};
use super::review::CriterionGrade;
use crate::law::unit::UnitLevel;
use crate::law::verify::Corpus;
use crate::tables::marks::Marks;
use crate::tables::results::Profile;
use crate::text::idf::Idf;
use crate::text::option_letter::OptionLetter;

/// What the grading of all replies shares: the statutes, and how text metrics are computed.
pub struct GradingContext {
    pub law: Arc<Corpus>,
    pub profile: Profile,
    /// The weights of words, by the id of a print. Each is made when it is first needed.
    word_weights: HashMap<String, OnceLock<Idf>>,
}

impl GradingContext {
    pub fn new(law: Arc<Corpus>, profile: Profile) -> Self {
        let word_weights = law.statutes.all_prints().map(|print| (print.id.clone(), OnceLock::new())).collect();
        Self { law, profile, word_weights }
    }

    /// The weights of words over the articles of one print; `None` if there is no such print.
    pub(super) fn word_weights_in(&self, print_id: &str) -> Option<&Idf> {
        let print = self.law.statutes.all_prints().find(|print| print.id == print_id)?;
        let weights = self.word_weights[print_id].get_or_init(|| {
            let articles = print.provisions.iter().filter(|provision| provision.unit.level() == UnitLevel::Article);
            let in_force = articles.filter(|article| article.covers(print.as_of));
            quotation::idf(in_force.filter_map(|article| article.full_text.as_deref()), self.profile)
        });
        Some(weights)
    }
}

/// A model's reply to an item, with all that is needed to read it.
pub struct ReplyToGrade<'a> {
    pub item: &'a Item,
    pub text: &'a str,
    /// What the judges said of it.
    pub criterion_grades: &'a [CriterionGrade],
    /// The item's options in the order in which the model saw them; `None` if that is the item's own order.
    pub choice_order: Option<&'a [OptionLetter]>,
}

impl ReplyToGrade<'_> {
    /// What the reply says. Its letter is the item's own for that option, however the options were shuffled.
    pub(super) fn parsed(&self) -> ParsedReply {
        let input = &self.item.input;
        let shown: Vec<(OptionLetter, &String)> = match self.choice_order {
            Some(order) => order.iter().filter_map(|&own| Some((own, input.choices.get(own.index())?))).collect(),
            None => input.lettered_choices().collect(),
        };
        let choices: Vec<&str> = shown.iter().map(|(_, choice)| choice.as_str()).collect();
        let parsed = reply::understand(self.text, &choices);
        let chosen = parsed.letter.and_then(|letter| shown.get(letter.index()));
        ParsedReply { letter: chosen.map(|(own, _)| *own), ..parsed }
    }
}

/// What a task makes of one reply.
#[derive(Debug, Clone, Default)]
pub struct Grade {
    /// Whether an answer could be found in the reply.
    pub is_readable: bool,
    /// Whether the reply breaks off, or was read only in part.
    pub is_cut_short: bool,
    /// The answer that was found, in a few words.
    pub answer: Option<String>,
    /// What a reader needs to understand the marks.
    pub remark: Option<String>,
    pub marks: Marks,
    /// The parts for which the reply has a field.
    pub named_parts: Vec<ReplyPart>,
    /// The parts that the task marks beside the answer, and the reply does not give.
    pub omitted_parts: Vec<ReplyPart>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::Input;

    fn chosen(text: &str, order: Option<&str>) -> Option<String> {
        let choices = ["dzień", "tydzień", "miesiąc", "kwartał", "rok"].map(String::from).into();
        let item = Item::new("1".into(), Input { choices, ..Input::default() });
        let order: Option<Vec<OptionLetter>> =
            order.map(|order| order.split(' ').map(|letter| letter.parse().unwrap()).collect());
        let reply = ReplyToGrade { item: &item, text, criterion_grades: &[], choice_order: order.as_deref() };
        reply.parsed().letter.map(|letter| letter.to_string())
    }

    #[test]
    fn a_letter_among_five_is_turned_back_into_the_items_own() {
        assert_eq!(chosen("E", None).as_deref(), Some("E"));
        assert_eq!(chosen("E", Some("C D E A B")).as_deref(), Some("B"));
        assert_eq!(chosen("rok", Some("C D E A B")).as_deref(), Some("E"));
        assert_eq!(chosen("F", None), None);
    }
}
