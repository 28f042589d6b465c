//! The questions and options of a question sheet.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::cover::Cover;
use super::lines::{self, TextLine};
use crate::law::date::first_date;
use crate::law::exam::Letter;
use crate::read::document::Page;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// What the statutes prescribe, for a cover that gives no number.
pub const USUAL_COUNT: u32 = 150;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub cover: Cover,
    pub question_count: u32,
    /// The day whose law the instructions say applies.
    pub law_date: NaiveDate,
    pub questions: BTreeMap<u32, Question>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub stem: String,
    pub choices: [Option<String>; 3],
}

pub fn read(pages: &[Page], cover: Cover, problems: &mut Vec<Problem>) -> Sheet {
    let lines = lines::body(pages);
    // The instructions are numbered too. The questions start at the last "1." before any option.
    let first_option = lines.iter().position(|line| option(&line.text).is_some()).unwrap_or(0);
    let start =
        lines[..first_option].iter().rposition(|line| numbered(&line.text).is_some_and(|(number, _)| number == 1));
    let (front, rest) = lines.split_at(start.unwrap_or(lines.len()));

    let front = front.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
    let stated_count =
        regex!(r"składa się ze? (\d{1,3}) pytań").captures(&front).and_then(|found| found[1].parse().ok());
    let law_date =
        regex!(r"stanu prawnego (?:\w+ ){1,3}?(\d.{7,24})").captures(&front).and_then(|found| first_date(&found[1]));
    if let Some(day) = law_date.filter(|&day| day != cover.date) {
        let message = format!("the instructions say that the law of {day} applies, not that of the exam day");
        problems.push(Problem::warning(Code::LawDateUnknown, message).about(cover.id()));
    }
    let question_count = stated_count.unwrap_or(USUAL_COUNT);
    let questions = questions(rest, cover, question_count, problems);
    Sheet { cover, question_count, law_date: law_date.unwrap_or(cover.date), questions }
}

fn questions(lines: &[TextLine], cover: Cover, count: u32, problems: &mut Vec<Problem>) -> BTreeMap<u32, Question> {
    let joiner = lines::joiner(lines);
    let mut read: Vec<(u32, Option<u32>, Question)> = Vec::new();
    let mut afterword = None;
    let mut report = |number: u32, page: Option<u32>, message: String| {
        problems
            .push(Problem { page, ..Problem::error(Code::BadQuestion, message).about(cover.id().question_id(number)) });
    };
    for (index, line) in lines.iter().enumerate() {
        let previous = read.last().map_or(0, |(number, ..)| *number);
        let is_complete = read.last().is_none_or(|(.., question)| question.choices[2].is_some());
        let is_after_stop = index == 0 || lines[index - 1].text.ends_with('.');
        let starts_question = |&(number, stem): &(u32, &str)| {
            let is_next =
                number == previous + 1 && is_complete && is_after_stop && !stem.starts_with(char::is_lowercase);
            is_next || regex!("^(?:Zgodnie|Według) ").is_match(stem)
        };
        if let Some((number, stem)) = numbered(&line.text).filter(starts_question) {
            read.push((number, line.page, Question { stem: stem.to_owned(), ..Question::default() }));
            continue;
        }
        let Some((number, _, question)) = read.last_mut() else { continue };
        let last_option = question.choices.iter().rposition(Option::is_some);
        // The stop after an option's letter is sometimes left out.
        let is_after_part = index > 0 && lines[index - 1].text.ends_with([':', ',', ';']);
        let next_letter = Letter::ALL.get(last_option.map_or(0, |last| last + 1)).filter(|_| is_after_part);
        let unstopped =
            || next_letter.and_then(|&letter| Some((letter, line.text.strip_prefix(&format!("{letter} "))?)));
        match option(&line.text)
            .or_else(|| unstopped().filter(|&(letter, _)| !is_labelled_below(letter, &lines[index + 1..])))
        {
            Some((letter, text)) if Some(letter as usize) > last_option => {
                question.choices[letter as usize] = Some(text.to_owned())
            }
            None if *number == count && is_complete && is_after_stop && !line.text.starts_with(char::is_lowercase) => {
                // KONIEC, in capitals, needs no reader.
                afterword = lines[index..].iter().find(|line| line.text.contains(char::is_lowercase));
                break;
            }
            repeated => {
                if let Some((letter, _)) = repeated {
                    report(*number, line.page, format!("option {letter} comes twice or out of order"));
                }
                let text = question.choices.iter_mut().flatten().last().unwrap_or(&mut question.stem);
                joiner.join(text, &line.text);
            }
        }
    }

    let mut questions = BTreeMap::new();
    for (number, page, mut question) in read {
        for letter in Letter::ALL {
            let choice = &mut question.choices[letter as usize];
            choice.take_if(|text| text.is_empty());
            if choice.is_none() {
                report(number, page, format!("option {letter} is missing"));
            }
        }
        if questions.contains_key(&number) {
            report(number, page, format!("a second question has this number: `{}`", question.stem));
            continue;
        }
        if !(1..=count).contains(&number) {
            report(number, page, format!("the cover says that there are {count} questions"));
        }
        questions.insert(number, question);
    }
    for number in (1..=count).filter(|number| !questions.contains_key(number) && !questions.is_empty()) {
        report(number, None, "the sheet has no question with this number".into());
    }
    problems.extend(afterword.map(TextLine::left_over));
    questions
}

/// Whether the next option in `lines` has this letter.
fn is_labelled_below(letter: Letter, lines: &[TextLine]) -> bool {
    lines.iter().find_map(|line| option(&line.text)).is_some_and(|(next, _)| next == letter)
}

fn numbered(line: &str) -> Option<(u32, &str)> {
    let found = regex!(r"^(\d{1,3}) ?[.)] ?(\D.*|$)").captures(line)?;
    Some((found[1].parse().ok()?, found.get(2)?.as_str()))
}

fn option(line: &str) -> Option<(Letter, &str)> {
    let found = regex!(r"^([ABC]) ?[.)] ?(.*)").captures(line)?;
    Some((found[1].parse().ok()?, found.get(2)?.as_str()))
}
