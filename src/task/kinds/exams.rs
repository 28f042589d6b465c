//! The `exams` task: answer a question, name its legal basis and quote the provision.

use anyhow::Result;
use minijinja::context;

use crate::config::Source;
use crate::law::citation::CitedProvision;
use crate::law::exam::Letter;
use crate::law::labels;
use crate::tables::dataset::{CitedText, ExamRow, QuestionRow};
use crate::task::marking::{ANSWER, ARTICLE, BASIS, Marker, WITH_TEXT};
use crate::task::metric::Metric;
use crate::task::{About, Attempt, Gold, Grade, Input, Item, Loader, Paper, Role, Task};

pub const NAME: &str = "exams";

struct Exams {
    items: Vec<Item>,
    papers: Vec<Paper>,
    template: Source,
}

pub fn load(loader: &Loader) -> Result<Vec<Box<dyn Task>>> {
    let (exams, questions): (Vec<ExamRow>, Vec<QuestionRow>) = (loader.tables.read()?, loader.tables.read()?);
    let paper = |exam: &ExamRow| {
        let (annulled, asked): (Vec<_>, Vec<_>) =
            questions.iter().filter(|it| it.exam_id == exam.id).partition(|it| it.annulled);
        let item_ids = asked.into_iter().map(|question| question.id.clone()).collect();
        Paper { id: exam.id, item_ids, annulled: annulled.len() as u32, pass_mark: exam.pass_mark }
    };
    let items = questions.iter().map(|question| item(question, &exams)).collect();
    let template = Source::read(loader.workspace, "prompts/exams.txt")?;
    Ok(vec![Box::new(Exams { items, papers: exams.iter().map(paper).collect(), template })])
}

/// The key's first provision, and none outside the key.
fn names_the_basis(
    cited: &[CitedProvision],
    right: &[CitedProvision],
    is_same: fn(&CitedProvision, &CitedProvision) -> bool,
) -> Option<bool> {
    let first = right.first()?;
    let is_in_key = |named: &CitedProvision| right.iter().any(|right| is_same(named, right));
    Some(cited.iter().any(|named| is_same(named, first)) && cited.iter().all(is_in_key))
}

fn item(question: &QuestionRow, exams: &[ExamRow]) -> Item {
    let choices: Vec<String> =
        Letter::ALL.into_iter().filter_map(|letter| question.choice(letter)).map(Into::into).collect();
    let answers: Vec<Letter> = question.answer.into_iter().chain(question.also_accepted.iter().copied()).collect();
    let is_whole = question.question.is_some() && choices.len() == Letter::ALL.len() && !answers.is_empty();
    let gold = (is_whole && !question.annulled).then(|| Gold {
        answers,
        labels: Vec::new(),
        citations: question.provisions.iter().map(CitedText::citation).collect(),
        quotations: right_quotations(&question.provisions),
        text: question.provision_text.clone(),
        note: question.erratum.as_ref().map(|reason| format!("Erratum: {reason}")),
        version_id: question.provisions.first().and_then(|first| first.version_id.clone()),
    });
    let exam = question.exam_id;
    let slices = [
        format!("year={}", exam.year),
        format!("exam_type={}", exam.exam_type),
        format!("wording={}", question.wording),
    ];
    let act = question.citations.first().and_then(|first| first.act.as_ref()).map(|act| format!("act={act}"));
    Item {
        id: question.id.clone(),
        input: Input {
            text: question.question.clone().unwrap_or_default(),
            choices,
            law_date: question.law_date,
            attachment: None,
        },
        gold,
        cluster: question.duplicate_group.clone(),
        slices: slices
            .into_iter()
            .chain(question.area.map(|area| format!("area={area}")))
            .chain(act)
            .chain(question.split.map(|split| format!("split={split}")))
            .collect(),
        topic: None,
        judges: None,
        first_seen: exams.iter().filter(|exam| exam.year == question.first_seen).map(|exam| exam.exam_date).min(),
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

pub fn prompt(template: &Source, input: &Input) -> Result<String> {
    let choice = |letter: Letter| input.choices.get(letter as usize).map_or("", String::as_str);
    let values = context! {
        question => input.text.as_str(),
        choice_a => choice(Letter::A),
        choice_b => choice(Letter::B),
        choice_c => choice(Letter::C),
        law_date => input.polish_date(),
    };
    crate::task::render(template, values)
}

impl Task for Exams {
    fn name(&self) -> &str {
        NAME
    }

    fn about(&self) -> About {
        let description = "Questions from the Ministry of Justice's entrance exams for legal training. \
            A model picks one of three answers, names the legal basis and quotes the provision.";
        About::new("Entrance exams", description, Role::Benchmark).not_comparable()
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        prompt(&self.template, input)
    }

    fn grade(&self, marker: &Marker, gold: &Gold, attempt: &Attempt) -> Grade {
        marker.grade(gold, &attempt.item.input, &attempt.understood(), names_the_basis)
    }

    fn metrics(&self) -> Vec<Metric> {
        [ANSWER, BASIS, ARTICLE].into_iter().chain(WITH_TEXT).collect()
    }

    fn papers(&self) -> &[Paper] {
        &self.papers
    }
}
