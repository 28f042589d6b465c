//! The rows of `exams` and `questions`, with the errata applied.

use std::collections::BTreeSet;

use chrono::NaiveDate;

use super::basis::BasisLinker;
use super::pairing::PairedExam;
use super::{errata, repeats};
use crate::config::BuildConfig;
use crate::config::exams::LawDate;
use crate::dataset::ledger::Ledger;
use crate::law::registry::Registry;
use crate::law::statutes::{Certainty, Statutes};
use crate::sites::ministry::ListNotice;
use crate::tables::dataset::{ExamRow, QuestionRow};
use crate::tables::problems::{Code, Problem};

/// A row for each exam, and one for each of its questions. The questions are sorted by id and have no split yet.
pub fn rows(
    exams: &[PairedExam],
    notices: &[ListNotice],
    statutes: &Statutes,
    registry: &Registry,
    config: &BuildConfig,
    ledger: &mut Ledger,
) -> (Vec<ExamRow>, Vec<QuestionRow>) {
    let mut linker = BasisLinker::new(statutes, registry);
    let mut exam_rows = Vec::new();
    let mut questions = Vec::new();
    for exam in exams {
        let row = exam_row(exam, notices, config);
        let law_date = match config.exams.law_date {
            Some(LawDate::ListDay) => row.list_date,
            _ => Some(exam.sheet.paper.law_date),
        };
        if law_date.is_none() {
            let message = format!(
                "exams.toml and the notices give no list date for {}, so the questions have no law_date and no provision",
                row.year
            );
            ledger.report(Problem::error(Code::LawDateUnknown, message).about(row.id));
        }
        questions.extend(questions_of(exam, law_date, config, &mut linker, ledger));
        exam_rows.push(row);
    }
    for problem in linker.acts_not_held() {
        ledger.report(problem);
    }
    errata::report_stale(&config.errata.questions, &questions, ledger);
    repeats::group(&mut questions);
    (exam_rows, questions)
}

fn exam_row(exam: &PairedExam, notices: &[ListNotice], config: &BuildConfig) -> ExamRow {
    let sheet = &exam.sheet.paper;
    let id = sheet.cover.id();
    let own_notices = notices.iter().filter(|notice| notice.exams.contains(&id));
    let first_notice_date = own_notices.map(|notice| notice.date).min();
    ExamRow {
        id,
        exam_type: id.exam_type,
        year: id.year,
        exam_date: sheet.cover.date,
        list_date: config.exams.list_date(id).or(first_notice_date),
        pass_mark: id.pass_mark(),
        question_count: sheet.question_count,
        sheet: exam.sheet.entry.sha256.clone(),
        key: exam.key.entry.sha256.clone(),
        supplied: exam.is_supplied(),
    }
}

/// An exam's questions, corrected and linked. Each number that the sheet has or should have gets a row.
fn questions_of(
    exam: &PairedExam,
    law_date: Option<NaiveDate>,
    config: &BuildConfig,
    linker: &mut BasisLinker,
    ledger: &mut Ledger,
) -> Vec<QuestionRow> {
    let sheet = &exam.sheet.paper;
    let key = &exam.key.paper;
    let mut numbers: BTreeSet<u32> = (1..=sheet.question_count).collect();
    numbers.extend(sheet.questions.keys());
    for &number in key.rows.keys().filter(|number| !numbers.contains(number)) {
        let problem = Problem::error(Code::BadKeyRow, "the sheet has no question for this row");
        ledger.report_in(exam.key.entry, problem.about(sheet.cover.id().question_id(number)));
    }

    let mut questions = Vec::new();
    for number in numbers {
        let mut question = printed_question(exam, number, law_date);
        errata::apply(&config.errata.questions, &mut question);
        let mut problems = linker.link(&mut question);
        // A row that is missing explains whatever is wrong with the basis.
        if !key.rows.contains_key(&number) {
            problems = vec![Problem::error(Code::BadKeyRow, "the key has no row with this number")];
        }
        for problem in problems {
            ledger.report_in(exam.key.entry, problem.about(&question.id));
        }
        questions.push(question);
    }
    questions
}

/// A question as the sheet and the key print it, before it is corrected, linked or grouped.
fn printed_question(exam: &PairedExam, number: u32, law_date: Option<NaiveDate>) -> QuestionRow {
    let exam_id = exam.sheet.paper.cover.id();
    let question = exam.sheet.paper.questions.get(&number).cloned().unwrap_or_default();
    let key_row = exam.key.paper.rows.get(&number).cloned().unwrap_or_default();
    let [choice_a, choice_b, choice_c] = question.choices;
    QuestionRow {
        id: exam_id.question_id(number),
        exam_id,
        number,
        question: if question.stem.is_empty() { None } else { Some(question.stem) },
        choice_a,
        choice_b,
        choice_c,
        answer: key_row.answer,
        legal_basis: key_row.basis,
        citations: Vec::new(),
        area: None,
        law_date,
        provision_text: None,
        wording: Certainty::Missing,
        other_provision_text: None,
        provisions: Vec::new(),
        split: None,
        changed_since: None,
        duplicate_group: exam_id.question_id(number),
        first_seen: exam_id.year,
        annulled: false,
        also_accepted: Vec::new(),
        corrected_basis: None,
        erratum: None,
        supplied: exam.is_supplied(),
    }
}
