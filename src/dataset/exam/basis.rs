//! Links a question's legal basis to the statutes, and doubts the link where the texts have little in common.

use std::collections::{BTreeMap, HashSet};

use crate::law::act::ActRef;
use crate::law::citation::{self, CitedProvision};
use crate::law::exam::Letter;
use crate::law::registry::Registry;
use crate::law::statutes::{Certainty, Statutes};
use crate::tables::dataset::{CitedText, CitedUnit, QuestionRow};
use crate::tables::problems::{Code, Problem};
use crate::text::display::counted;
use crate::text::stem::search_terms;

/// A key names a few provisions for a question, and the text of each is stored with it.
const MOST_IN_A_BASIS: usize = 200;

/// A right option with a smaller share of its words in the cited provisions is flagged.
const WEAK_SHARE: f64 = 0.34;
/// An option with at least this share repeats the provision.
const ECHOED_SHARE: f64 = 0.66;

pub struct Linker<'a> {
    statutes: &'a Statutes,
    registry: &'a Registry,
    /// How many questions rest on each act that has no print.
    not_held: BTreeMap<String, (String, usize)>,
}

impl<'a> Linker<'a> {
    pub fn new(statutes: &'a Statutes, registry: &'a Registry) -> Self {
        Self { statutes, registry, not_held: BTreeMap::new() }
    }

    /// Fills in the question's citations, area and texts.
    pub fn link(&mut self, question: &mut QuestionRow) -> Vec<Problem> {
        let basis = question.corrected_basis.as_ref().or(question.legal_basis.as_ref()).cloned().unwrap_or_default();
        let citations: Vec<CitedProvision> = match citation::scan(&basis, self.registry, MOST_IN_A_BASIS).whole() {
            Ok(mentions) => mentions.into_iter().map(|mention| self.statutes.resolve(mention.citation)).collect(),
            Err(excess) => {
                return vec![Problem::error(Code::BasisUnread, format!("the basis is not read, as {excess}"))];
            }
        };
        let mut problems = Vec::new();
        let Some(first) = citations.first().filter(|_| citations.iter().all(|cited| cited.act != ActRef::Unnamed))
        else {
            let message = format!("the basis `{basis}` names no provision of a recognisable act");
            question.citations =
                citations.into_iter().map(|it| CitedUnit { act: it.act.id().cloned(), unit: it.unit }).collect();
            return vec![Problem::error(Code::BasisUnread, message)];
        };
        let listed = first.act.id().and_then(|id| self.registry.get(id));
        question.area = first.act.id().and_then(|id| self.registry.area_of(id));
        if question.area.is_none() {
            problems.push(Problem::warning(
                Code::ActUnlisted,
                format!("the question has no area until acts.toml gives one to {}", first.act),
            ));
        }
        if !self.statutes.holds(&first.act) {
            let title = listed.map_or_else(|| first.act.to_string(), |act| act.name.title.clone());
            self.not_held.entry(first.act.to_string()).or_insert((title, 0)).1 += 1;
        }

        for cited in &citations {
            let text = self.text_of(cited, question);
            if let Some(day) = question.law_date.filter(|_| text.text.is_none() && self.statutes.holds(&cited.act)) {
                let message = match self.statutes.knows(&cited.act, &cited.unit) {
                    true => format!("no print has {cited} in force on {day}; add a print of that time"),
                    false => format!("no print has {cited}; add a print of {day} or correct the basis"),
                };
                problems.push(Problem::warning(Code::ProvisionMissing, message));
            }
            question.citations.push(CitedUnit { act: text.act.clone(), unit: text.unit.clone() });
            question.provisions.push(text);
        }
        let first = &question.provisions[0];
        (question.provision_text, question.other_provision_text) = (first.text.clone(), first.other_text.clone());
        question.wording = first.wording;
        problems.extend(self.doubt(question, &basis));
        problems
    }

    fn text_of(&self, cited: &CitedProvision, question: &QuestionRow) -> CitedText {
        let wording = question.law_date.map(|day| self.statutes.wording(&cited.act, &cited.unit, day));
        let wording = wording.filter(|wording| wording.text().is_some());
        let reading = wording.and_then(|wording| wording.reading);
        let name = if let ActRef::Unlisted(name) = &cited.act { Some(name) } else { None };
        CitedText {
            act: cited.act.id().cloned(),
            unit: cited.unit.clone(),
            sentence: cited.sentence,
            act_title: name.map(|name| name.title.clone()),
            act_date: name.and_then(|name| name.date),
            text: wording.and_then(|wording| wording.text()).map(Into::into),
            other_text: wording.and_then(|wording| wording.other_text()).map(Into::into),
            wording: wording.map_or(Certainty::Missing, |wording| wording.certainty),
            version_id: reading.map(|reading| reading.print.id.clone()),
            page: reading.and_then(|reading| Some(reading.provision?.page)),
        }
    }

    /// A point of a list is read with the words that lead up to it.
    fn doubt(&self, question: &QuestionRow, basis: &str) -> Option<Problem> {
        question.provision_text.as_ref()?;
        let mut cited_terms = HashSet::new();
        for cited in &question.provisions {
            let CitedProvision { act, unit, .. } = cited.citation();
            let outer_units = std::iter::successors(unit.parent(), |unit| unit.parent());
            let lead_ins = outer_units.filter_map(|outer| {
                self.statutes.wording(&act, &outer, question.law_date?).reading?.provision?.text.as_ref()
            });
            cited_terms
                .extend(cited.text.iter().chain(&cited.other_text).chain(lead_ins).flat_map(|text| search_terms(text)));
        }
        let share_cited = |text: &str| {
            let terms: Vec<String> = search_terms(text).into_iter().filter(|term| term.chars().count() > 3).collect();
            terms.iter().filter(|term| cited_terms.contains(*term)).count() as f64 / terms.len() as f64
        };
        let answer = question.answer?;
        let option = question.choice(answer)?;
        // Where both other options are in the provision, the question asks which one is not.
        let mut others =
            Letter::ALL.into_iter().filter(|&letter| letter != answer).filter_map(|letter| question.choice(letter));
        let asks_for_odd_one = others.all(|other| share_cited(other) >= ECHOED_SHARE);
        let share = share_cited(option);
        (share < WEAK_SHARE && !asks_for_odd_one).then(|| {
            let message =
                format!("only {:.0}% of the words of the right option, `{option}`, are in {basis}", 100.0 * share);
            Problem::warning(Code::WeakLink, message)
        })
    }

    pub fn acts_not_held(self) -> impl Iterator<Item = Problem> {
        self.not_held.into_iter().map(|(act, (title, count))| {
            let message = format!(
                "no print of `{title}` is in the workspace: no provision_text for {}",
                counted(count, "question")
            );
            Problem::warning(Code::ActNotHeld, message).about(act)
        })
    }
}
