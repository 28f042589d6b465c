//! The rows of `exams` and `questions`, with the errata applied.

use std::collections::BTreeSet;

use chrono::NaiveDate;

use super::basis::Linker;
use super::pairing::Exam;
use super::repeats;
use crate::config::Config;
use crate::config::errata::QuestionErratum;
use crate::config::exams::LawDate;
use crate::dataset::ledger::Ledger;
use crate::law::registry::Registry;
use crate::law::statutes::{Certainty, Statutes};
use crate::sites::ministry::Notice;
use crate::tables::dataset::{ExamRow, QuestionRow};
use crate::tables::problems::{Code, Problem};

pub fn rows(
    exams: &[Exam],
    notices: &[Notice],
    statutes: &Statutes,
    registry: &Registry,
    config: &Config,
    ledger: &mut Ledger,
) -> (Vec<ExamRow>, Vec<QuestionRow>) {
    let mut linker = Linker::new(statutes, registry);
    let (mut exam_rows, mut questions) = (Vec::new(), Vec::new());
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
        let (sheet, key) = (&exam.sheet.paper, &exam.key.paper);
        let numbers: BTreeSet<u32> = (1..=sheet.question_count).chain(sheet.questions.keys().copied()).collect();
        let mut report = |problem: Problem| ledger.report_in(exam.key.entry, problem);
        for &number in key.rows.keys().filter(|number| !numbers.contains(number)) {
            report(
                Problem::error(Code::BadKeyRow, "the sheet has no question for this row")
                    .about(row.id.question_id(number)),
            );
        }
        for number in numbers {
            let mut question = printed_question(exam, number, law_date);
            let errata = config.errata.questions.iter().filter(|erratum| is_about(erratum, &question.id));
            errata.collect::<Vec<_>>().into_iter().for_each(|erratum| correct(&mut question, erratum));
            let mut problems = linker.link(&mut question);
            if !key.rows.contains_key(&number) {
                problems = vec![Problem::error(Code::BadKeyRow, "the key has no row with this number")];
            }
            problems.into_iter().for_each(|problem| report(problem.about(&question.id)));
            questions.push(question);
        }
        exam_rows.push(row);
    }
    linker.acts_not_held().for_each(|problem| ledger.report(problem));
    for erratum in &config.errata.questions {
        let fault = if !questions.iter().any(|question| is_about(erratum, &question.id)) {
            "errata.toml names a question that is not in the workspace"
        } else if !erratum.annul && erratum.accept.is_empty() && erratum.basis.is_none() {
            "the entry in errata.toml changes nothing; it needs `annul`, `accept` or `basis`"
        } else {
            continue;
        };
        ledger.report(Problem::error(Code::StaleErratum, fault).about(&erratum.id));
    }
    repeats::group(&mut questions);
    (exam_rows, questions)
}

fn exam_row(Exam { sheet, key }: &Exam, notices: &[Notice], config: &Config) -> ExamRow {
    let id = sheet.paper.cover.id();
    ExamRow {
        id,
        exam_type: id.exam_type,
        year: id.year,
        exam_date: sheet.paper.cover.date,
        list_date: config
            .exams
            .list_date(id)
            .or_else(|| notices.iter().filter(|it| it.exams.contains(&id)).map(|it| it.date).min()),
        pass_mark: id.pass_mark(),
        question_count: sheet.paper.question_count,
        sheet: sheet.entry.sha256.clone(),
        key: key.entry.sha256.clone(),
        supplied: sheet.is_supplied || key.is_supplied,
    }
}

fn printed_question(Exam { sheet, key }: &Exam, number: u32, law_date: Option<NaiveDate>) -> QuestionRow {
    let exam_id = sheet.paper.cover.id();
    let question = sheet.paper.questions.get(&number).cloned().unwrap_or_default();
    let key_row = key.paper.rows.get(&number).cloned().unwrap_or_default();
    let [choice_a, choice_b, choice_c] = question.choices;
    QuestionRow {
        id: exam_id.question_id(number),
        exam_id,
        number,
        question: Some(question.stem).filter(|stem| !stem.is_empty()),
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
        duplicate_group: exam_id.question_id(number),
        first_seen: exam_id.year,
        annulled: false,
        also_accepted: Vec::new(),
        corrected_basis: None,
        erratum: None,
        supplied: sheet.is_supplied || key.is_supplied,
    }
}

/// People leave out the number's leading zeros.
fn is_about(erratum: &QuestionErratum, question_id: &str) -> bool {
    let parts =
        |id: &str| id.trim().rsplit_once('-').map(|(exam, number)| (exam.to_lowercase(), number.parse::<u32>().ok()));
    parts(&erratum.id) == parts(question_id)
}

fn correct(question: &mut QuestionRow, erratum: &QuestionErratum) {
    question.annulled |= erratum.annul;
    question.also_accepted.extend(erratum.accept.iter().filter(|&&letter| Some(letter) != question.answer));
    question.also_accepted.sort();
    question.also_accepted.dedup();
    question.corrected_basis = erratum.basis.clone().or(question.corrected_basis.take());
    let reasons: Vec<&str> = question.erratum.as_deref().into_iter().chain([erratum.reason.0.as_str()]).collect();
    question.erratum = Some(reasons.join("\n"));
}
