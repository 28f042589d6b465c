//! The `exams` task: answer a question, name its legal basis and quote the provision.

use anyhow::Result;
use minijinja::context;

use super::marking::{self, ANSWER, ARTICLE, BASIS, Marker};
use super::reply::{self, Understood};
use super::{Gold, Grade, Input, Item, Measure, Task};
use crate::config::Source;
use crate::law::citation::Citation;
use crate::law::exam::Letter;
use crate::law::labels;
use crate::tables::dataset::{CitedText, QuestionRow};
use crate::tables::publish::Tables;
use crate::tables::results::ScoreRow;
use crate::workspace::Workspace;

pub const NAME: &str = "exams";

pub struct Exams {
    items: Vec<Item>,
    template: Source,
}

impl Exams {
    pub fn load(workspace: &Workspace, tables: &Tables) -> Result<Self> {
        let items = tables.read::<QuestionRow>()?.iter().map(item).collect();
        Ok(Self { items, template: Source::read(workspace, "prompts/exams.txt")? })
    }
}

fn item(question: &QuestionRow) -> Item {
    let choices: Vec<String> =
        Letter::ALL.into_iter().filter_map(|letter| question.choice(letter)).map(Into::into).collect();
    let answers: Vec<Letter> = question.answer.into_iter().chain(question.also_accepted.iter().copied()).collect();
    let is_whole = question.question.is_some() && choices.len() == Letter::ALL.len() && !answers.is_empty();
    let gold = (is_whole && !question.annulled).then(|| Gold {
        answers,
        citations: question.provisions.iter().map(CitedText::citation).collect(),
        quotations: right_quotations(&question.provisions),
        version_id: question.provisions.first().and_then(|first| first.version_id.clone()),
    });
    let exam = question.exam_id;
    let slices = [
        format!("year={}", exam.year),
        format!("exam_type={}", exam.exam_type),
        format!("wording={}", question.wording),
    ];
    Item {
        id: question.id.clone(),
        input: Input { text: question.question.clone().unwrap_or_default(), choices, law_date: question.law_date },
        gold,
        cluster: question.duplicate_group.clone(),
        slices: slices.into_iter().chain(question.area.map(|area| format!("area={area}"))).collect(),
    }
}

/// The first provision or all of them, whole or cut to the cited sentence, in either wording.
fn right_quotations(provisions: &[CitedText]) -> Vec<String> {
    let mut quotations = Vec::new();
    for (is_other_wording, is_sentence) in [(false, false), (false, true), (true, false), (true, true)] {
        let text_of = |cited: &CitedText| {
            let text = cited.other_text.as_deref().filter(|_| is_other_wording).or(cited.text.as_deref())?;
            let sentence = cited.sentence.filter(|_| is_sentence).and_then(|number| labels::sentence(text, number));
            Some(sentence.unwrap_or(text).to_owned())
        };
        if let Some(first) = provisions.first().and_then(text_of) {
            quotations.extend([first, provisions.iter().filter_map(text_of).collect::<Vec<_>>().join("\n")]);
        }
    }
    quotations.sort();
    quotations.dedup();
    quotations
}

impl Task for Exams {
    fn name(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        let choice = |letter: Letter| input.choices.get(letter as usize).map_or("", String::as_str);
        let values = context! {
            question => input.text.as_str(),
            choice_a => choice(Letter::A),
            choice_b => choice(Letter::B),
            choice_c => choice(Letter::C),
            law_date => input.polish_date(),
        };
        super::render(&self.template, values)
    }

    fn grade(&self, marker: &Marker, gold: &Gold, input: &Input, reply: &str, shown: &[Letter]) -> Grade {
        let choices: Vec<&str> =
            shown.iter().filter_map(|&letter| Some(input.choices.get(letter as usize)?.as_str())).collect();
        let Understood { letter, basis, quotation, is_cut_short } = reply::understand(reply, &choices);
        let answer = letter.and_then(|letter| shown.get(letter as usize).copied());
        let cited = marker.citations(&basis);
        let names_basis = |is_same: fn(&Citation, &Citation) -> bool| {
            let first = gold.citations.first()?;
            let is_in_key = |named: &Citation| gold.citations.iter().any(|right| is_same(named, right));
            Some(cited.iter().any(|named| is_same(named, first)) && cited.iter().all(is_in_key))
        };
        let answer_correct = answer.is_some_and(|letter| gold.answers.contains(&letter));
        let basis_correct = names_basis(Citation::is_same_provision);
        let quotation = marker.quotation(gold, &quotation);
        Grade {
            outcome: marking::outcome(is_cut_short, answer.is_some()),
            answer: answer.map(|letter| letter.to_string()),
            answer_correct: Some(answer_correct),
            basis_correct,
            article_correct: names_basis(Citation::is_same_article),
            quotation,
            all_pass: quotation
                .map(|metrics| answer_correct && basis_correct == Some(true) && metrics.exact_match == 1.0),
            cited: cited.iter().map(Citation::to_string).collect(),
        }
    }

    fn aggregate(&self, scores: &[&ScoreRow]) -> Vec<Measure> {
        marking::means(&[ANSWER, BASIS, ARTICLE], scores)
    }
}
