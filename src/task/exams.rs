//! The `exams` task: answer a question, name its legal basis and quote the provision.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use minijinja::{Environment, UndefinedBehavior, context};

use super::quotation::{self, Metrics};
use super::reply::{self, Understood};
use super::{Gold, Grade, Input, Item, Measure, Scale, Task};
use crate::config::{Config, Source};
use crate::law::citation::{self, Citation};
use crate::law::exam::Letter;
use crate::law::labels;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::law::unit::Level;
use crate::tables::dataset::{CitedText, QuestionRow};
use crate::tables::publish::Tables;
use crate::tables::results::{Outcome, Profile, ScoreRow};
use crate::text::idf::Idf;
use crate::workspace::Workspace;

pub struct Exams {
    items: Vec<Item>,
    template: Source,
    registry: Registry,
    statutes: Statutes,
    profile: Profile,
    /// By print, each made when first needed.
    idfs: HashMap<String, OnceLock<Idf>>,
}

impl Exams {
    pub fn load(workspace: &Workspace, tables: &Tables, profile: Profile) -> Result<Self> {
        let statutes = tables.statutes()?;
        Ok(Self {
            items: tables.read::<QuestionRow>()?.iter().map(item).collect(),
            template: Source::read(workspace, "prompts/exams.txt")?,
            registry: Config::load(workspace)?.registry,
            idfs: statutes.prints().map(|print| (print.id.clone(), OnceLock::new())).collect(),
            statutes,
            profile,
        })
    }

    fn quotation_metrics(&self, gold: &Gold, quoted: &str) -> Option<Metrics> {
        let print = self.statutes.prints().find(|print| Some(&print.id) == gold.version_id.as_ref())?;
        let idf = self.idfs[&print.id].get_or_init(|| {
            let articles =
                print.provisions.iter().filter(|it| it.unit.level() == Level::Article && it.covers(print.as_of));
            quotation::idf(articles.filter_map(|article| article.full_text.as_deref()), self.profile)
        });
        let metrics = gold.quotations.iter().map(|right| Metrics::of(quoted, right, Some(idf), self.profile));
        metrics.max_by(|a, b| a.total().total_cmp(&b.total()))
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
        "exams"
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        let choice = |letter: Letter| input.choices.get(letter as usize).map_or("", String::as_str);
        let values = context! {
            question => input.text.as_str(),
            choice_a => choice(Letter::A),
            choice_b => choice(Letter::B),
            choice_c => choice(Letter::C),
            law_date => input.law_date.map(|day| day.format("%d.%m.%Y").to_string()),
        };
        environment.render_str(&self.template.text, values).with_context(|| self.template.path.display().to_string())
    }

    fn grade(&self, gold: &Gold, input: &Input, reply: &str, shown: &[Letter]) -> Grade {
        let choices: Vec<&str> =
            shown.iter().filter_map(|&letter| Some(input.choices.get(letter as usize)?.as_str())).collect();
        let Understood { letter, basis, quotation, is_cut_short } = reply::understand(reply, &choices);
        let answer = letter.and_then(|letter| shown.get(letter as usize).copied());
        let cited: Vec<Citation> =
            citation::parse(&basis, &self.registry).into_iter().map(|it| self.statutes.resolve(it)).collect();
        let names_basis = |is_same: fn(&Citation, &Citation) -> bool| {
            let first = gold.citations.first()?;
            let is_in_key = |named: &Citation| gold.citations.iter().any(|right| is_same(named, right));
            Some(cited.iter().any(|named| is_same(named, first)) && cited.iter().all(is_in_key))
        };
        let answer_correct = answer.is_some_and(|letter| gold.answers.contains(&letter));
        let basis_correct = names_basis(Citation::is_same_provision);
        let quotation = self.quotation_metrics(gold, &quotation);
        Grade {
            outcome: match (is_cut_short, answer) {
                (true, _) => Outcome::Truncated,
                (false, Some(_)) => Outcome::Answered,
                (false, None) => Outcome::Unreadable,
            },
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
        let mean = |metric, value: fn(&ScoreRow) -> Option<f64>| {
            Measure::mean(metric, Scale::Share, scores.iter().filter_map(|row| value(row)))
        };
        vec![
            mean("answer_correct", |row| row.answer_correct.map(f64::from)),
            mean("basis_correct", |row| row.basis_correct.map(f64::from)),
            mean("article_correct", |row| row.article_correct.map(f64::from)),
            mean("all_pass", |row| row.all_pass.map(f64::from)),
            mean("exact_match", |row| row.exact_match),
            mean("rouge_n", |row| row.rouge_n),
            mean("rouge_n_tfidf", |row| row.rouge_n_tfidf),
            mean("rouge_w", |row| row.rouge_w),
        ]
    }
}
