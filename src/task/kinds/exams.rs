//! The `exams` task: answer a question, name its legal basis and quote the provision.

use std::collections::BTreeSet;

use anyhow::Result;
use minijinja::context;

use crate::law::exam::Letter;
use crate::law::labels;
use crate::tables::dataset::{CitedText, ExamRow, QuestionRow};
use crate::task::item::ItemsWithGold;
use crate::task::kind::TaskKind;
use crate::task::metric::{ANSWER, Metric};
use crate::task::prompt::PromptTemplate;
use crate::task::provisions::{
    ARTICLE, BASIS, BasisRule, EVERY_MARK, FAULT_METRICS, NOT_COMPARABLE, ProvisionGold, QUOTATION_METRICS,
};
use crate::task::sources::TaskSources;
use crate::task::{
    Askable, Dimension, ExamPaper, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Slice, Task,
    TaskDescription, TaskRole,
};
use crate::text::option_letter::OptionLetter;

const NAME: &str = "exams";
pub const KIND: TaskKind = TaskKind::new(NAME, load);

struct ExamsTask {
    items: ItemsWithGold<QuestionGold>,
    papers: Vec<ExamPaper>,
    template: PromptTemplate,
}

struct QuestionGold {
    /// The key's letter, and then those that the errata accept.
    letters: Vec<OptionLetter>,
    provisions: ProvisionGold,
    /// Why the errata change the key.
    erratum: Option<String>,
}

fn load(sources: &TaskSources) -> Result<Vec<Box<dyn Task>>> {
    Ok(vec![with_questions(sources, &sources.tables.read()?)?])
}

pub fn with_questions(sources: &TaskSources, questions: &[QuestionRow]) -> Result<Box<dyn Task>> {
    let exams: Vec<ExamRow> = sources.tables.read()?;
    Ok(Box::new(ExamsTask {
        items: ItemsWithGold::with_void(questions.iter().map(|question| (item(question, &exams), gold(question)))),
        papers: exams.iter().map(|exam| paper(exam, questions)).collect(),
        template: sources.prompt_template(NAME)?,
    }))
}

fn paper(exam: &ExamRow, questions: &[QuestionRow]) -> ExamPaper {
    let mut paper = ExamPaper { id: exam.id, item_ids: Vec::new(), annulled: 0, pass_mark: exam.pass_mark };
    for question in questions.iter().filter(|question| question.exam_id == exam.id) {
        if question.annulled {
            paper.annulled += 1;
        } else {
            paper.item_ids.push(question.id.clone());
        }
    }
    paper
}

fn item(question: &QuestionRow, exams: &[ExamRow]) -> Item {
    let input = Input {
        text: question.question.clone().unwrap_or_default(),
        choices: Letter::ALL.into_iter().filter_map(|letter| question.choice(letter)).map(String::from).collect(),
        law_date: question.law_date,
        ..Input::default()
    };
    let exams_of_first_year = exams.iter().filter(|exam| exam.year == question.first_seen);
    Item {
        cluster: question.duplicate_group.clone(),
        slices: slices(question),
        first_seen: exams_of_first_year.map(|exam| exam.exam_date).min(),
        ..Item::new(question.id.clone(), input)
    }
}

/// Whether the question's provision has changed since the exam, so that its key may no longer hold.
const CHANGED_SINCE: Dimension = Dimension::new("changed_since", "provision changed since");

fn slices(question: &QuestionRow) -> Vec<Slice> {
    let first_act = question.citations.first().and_then(|first| first.act.as_ref());
    let slices = [
        Some(Dimension::YEAR.slice(question.exam_id.year)),
        Some(Dimension::EXAM_TYPE.slice(question.exam_id.exam_type)),
        Some(Dimension::WORDING.slice(question.wording)),
        question.area.map(|area| Dimension::AREA.slice(area)),
        first_act.map(|act| Dimension::ACT.slice(act)),
        question.split.map(|split| Dimension::SPLIT.slice(split)),
        question.changed_since.map(|has_changed| CHANGED_SINCE.slice(has_changed)),
    ];
    slices.into_iter().flatten().collect()
}

/// `None` for a question that is annulled, or that lacks its text, an option or its answer.
fn gold(question: &QuestionRow) -> Option<QuestionGold> {
    let accepted = question.answer.iter().chain(&question.also_accepted);
    let letters: Vec<OptionLetter> = accepted.map(|&letter| letter.into()).collect();
    let has_every_option = Letter::ALL.into_iter().all(|letter| question.choice(letter).is_some());
    if question.annulled || question.question.is_none() || !has_every_option || letters.is_empty() {
        return None;
    }
    Some(QuestionGold { letters, provisions: gold_of_basis(&question.provisions), erratum: question.erratum.clone() })
}

/// What a reply must name and quote, for a key that cites these provisions.
pub(super) fn gold_of_basis(provisions: &[CitedText]) -> ProvisionGold {
    ProvisionGold {
        citations: provisions.iter().map(CitedText::citation).collect(),
        basis_rule: BasisRule::TheFirst,
        quotations: right_quotations(provisions),
        text: provisions.first().and_then(|first| first.text.clone()),
        print_id: provisions.first().and_then(|first| first.version_id.clone()),
    }
}

/// The first provision or all of them, whole or cut to the cited sentence, in either wording.
fn right_quotations(provisions: &[CitedText]) -> Vec<String> {
    let mut quotations = BTreeSet::new();
    for wording in [main_wording, other_wording] {
        for extent in [whole_text, cited_sentence] {
            let texts: Vec<Option<&str>> =
                provisions.iter().map(|cited| wording(cited).map(|text| extent(cited, text))).collect();
            if let Some(&Some(first)) = texts.first() {
                quotations.insert(first.to_owned());
                quotations.insert(texts.into_iter().flatten().collect::<Vec<_>>().join("\n"));
            }
        }
    }
    quotations.into_iter().collect()
}

fn main_wording(cited: &CitedText) -> Option<&str> {
    cited.text.as_deref()
}

/// The second wording of a provision that changed, or the only one of any other.
fn other_wording(cited: &CitedText) -> Option<&str> {
    cited.other_text.as_deref().or(cited.text.as_deref())
}

fn whole_text<'a>(_: &CitedText, text: &'a str) -> &'a str {
    text
}

/// The sentence that the key cites, or the whole text if it cites none that can be found.
fn cited_sentence<'a>(cited: &CitedText, text: &'a str) -> &'a str {
    cited.sentence.and_then(|number| labels::sentence(text, number)).unwrap_or(text)
}

/// The prompt of a question with the options A, B and C.
pub(super) fn three_option_prompt(template: &PromptTemplate, input: &Input) -> Result<String> {
    let choice = |letter: OptionLetter| input.choices.get(letter.index()).map_or("", String::as_str);
    template.render(context! {
        question => input.text.as_str(),
        choice_a => choice(OptionLetter::A),
        choice_b => choice(OptionLetter::B),
        choice_c => choice(OptionLetter::C),
        law_date => input.polish_date(),
    })
}

impl Askable for ExamsTask {
    fn name(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        self.items.items()
    }

    fn template(&self) -> &str {
        self.template.text()
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        three_option_prompt(&self.template, input)
    }
}

impl Task for ExamsTask {
    fn about(&self) -> TaskDescription {
        let description = "Questions from the Ministry of Justice's entrance exams for legal training. \
            A model picks one of three answers, names the legal basis and quotes the provision.";
        TaskDescription::new("Entrance exams", description, TaskRole::Benchmark).with_caveat(NOT_COMPARABLE)
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        let gold = self.items.gold(item)?;
        let note = gold.erratum.as_ref().map(|reason| format!("Erratum: {reason}"));
        Some(KeyView { letters: &gold.letters, note, ..gold.provisions.key_view() })
    }

    fn grade(&self, context: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        let gold = self.items.required_gold(reply.item)?;
        Ok(gold.provisions.grade(context, reply, Some(&gold.letters)))
    }

    fn metrics(&self) -> Vec<Metric> {
        [ANSWER, BASIS, ARTICLE, EVERY_MARK].into_iter().chain(QUOTATION_METRICS).chain(FAULT_METRICS).collect()
    }

    fn papers(&self) -> &[ExamPaper] {
        &self.papers
    }
}
