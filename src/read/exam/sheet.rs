//! The questions and options of a question sheet.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::cover::ExamCover;
use super::lines::{self, ExamLine};
use crate::law::date::first_date;
use crate::law::exam::Letter;
use crate::read::document::DocumentPage;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// The number of questions that the statutes prescribe, which is assumed where a cover gives none.
pub const USUAL_COUNT: u32 = 150;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct QuestionSheet {
    pub cover: ExamCover,
    pub question_count: u32,
    /// The day whose law the instructions say applies.
    pub law_date: NaiveDate,
    /// By number.
    pub questions: BTreeMap<u32, SheetQuestion>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SheetQuestion {
    pub stem: String,
    /// The options A, B and C. One that the sheet lacks is `None`.
    pub choices: [Option<String>; 3],
}

impl SheetQuestion {
    fn has_last_option(&self) -> bool {
        self.choices[Letter::C as usize].is_some()
    }

    /// The index of the first option that may still come.
    fn next_option_index(&self) -> usize {
        self.choices.iter().rposition(Option::is_some).map_or(0, |last| last + 1)
    }

    /// The stem or option that a further line goes on with.
    fn latest_part(&mut self) -> &mut String {
        self.choices.iter_mut().flatten().last().unwrap_or(&mut self.stem)
    }
}

pub fn read(pages: &[DocumentPage], cover: ExamCover, problems: &mut Vec<Problem>) -> QuestionSheet {
    let lines = lines::without_running_heads(pages);
    let (instruction_lines, question_lines) = lines.split_at(first_question_line(&lines));
    let instructions = instruction_lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");

    let question_count = stated_count(&instructions).unwrap_or(USUAL_COUNT);
    let law_date = stated_law_date(&instructions).unwrap_or(cover.date);
    if law_date != cover.date {
        let message = format!("the instructions say that the law of {law_date} applies, not that of the exam day");
        problems.push(Problem::warning(Code::LawDateUnknown, message).about(cover.id()));
    }

    let mut reader = QuestionReader { cover, question_count, problems };
    let (printed, questions_end) = reader.read_printed(question_lines);
    let questions = reader.by_number(printed);
    // KONIEC, in capitals, needs no reader.
    if let Some(afterword) = question_lines[questions_end..].iter().find(|line| line.text.contains(char::is_lowercase))
    {
        problems.push(afterword.left_over_problem());
    }
    QuestionSheet { cover, question_count, law_date, questions }
}

/// The instructions are numbered too, so the questions start at the last "1." before any option.
fn first_question_line(lines: &[ExamLine]) -> usize {
    let first_option = lines.iter().position(|line| labelled_option(&line.text).is_some()).unwrap_or(0);
    let has_number_one = |line: &ExamLine| matches!(numbered(&line.text), Some((1, _)));
    lines[..first_option].iter().rposition(has_number_one).unwrap_or(lines.len())
}

fn stated_count(instructions: &str) -> Option<u32> {
    let found = regex!(r"składa się ze? (\d{1,3}) pytań").captures(instructions)?;
    found[1].parse().ok()
}

fn stated_law_date(instructions: &str) -> Option<NaiveDate> {
    let found = regex!(r"stanu prawnego (?:\w+ ){1,3}?(\d.{7,24})").captures(instructions)?;
    first_date(&found[1])
}

/// A question as the sheet has it, before its number and options are checked.
struct PrintedQuestion {
    number: u32,
    page: Option<u32>,
    question: SheetQuestion,
}

struct QuestionReader<'a> {
    cover: ExamCover,
    question_count: u32,
    problems: &'a mut Vec<Problem>,
}

impl QuestionReader<'_> {
    /// Gives the questions in the order of printing, and the index of the first line after them.
    fn read_printed(&mut self, lines: &[ExamLine]) -> (Vec<PrintedQuestion>, usize) {
        let joiner = lines::joiner(lines);
        let mut printed: Vec<PrintedQuestion> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let next_number = printed.last().map_or(1, |previous| previous.number + 1);
            let has_all_options = printed.last().is_none_or(|previous| previous.question.has_last_option());
            let is_after_stop = index == 0 || lines[index - 1].text.ends_with('.');
            let is_after_whole_question = has_all_options && is_after_stop;
            if let Some((number, stem)) = numbered(&line.text) {
                let is_due = number == next_number && is_after_whole_question && !stem.starts_with(char::is_lowercase);
                if is_due || regex!("^(?:Zgodnie|Według) ").is_match(stem) {
                    let question = SheetQuestion { stem: stem.to_owned(), ..SheetQuestion::default() };
                    printed.push(PrintedQuestion { number, page: line.page, question });
                    continue;
                }
            }

            let Some(PrintedQuestion { number, question, .. }) = printed.last_mut() else { continue };
            let next_option = question.next_option_index();
            match labelled_option(&line.text).or_else(|| option_without_stop(lines, index, next_option)) {
                Some((letter, text)) if letter as usize >= next_option => {
                    question.choices[letter as usize] = Some(text.to_owned());
                }
                Some((letter, _)) => {
                    self.report(*number, line.page, format!("option {letter} comes twice or out of order"));
                    joiner.join(question.latest_part(), &line.text);
                }
                None => {
                    let is_after_last_question = *number == self.question_count && is_after_whole_question;
                    if is_after_last_question && !line.text.starts_with(char::is_lowercase) {
                        return (printed, index);
                    }
                    joiner.join(question.latest_part(), &line.text);
                }
            }
        }
        (printed, lines.len())
    }

    /// Keeps the first question of each number, and reports what is missing or out of place.
    fn by_number(&mut self, printed: Vec<PrintedQuestion>) -> BTreeMap<u32, SheetQuestion> {
        let count = self.question_count;
        let mut questions = BTreeMap::new();
        for PrintedQuestion { number, page, mut question } in printed {
            for letter in Letter::ALL {
                let choice = &mut question.choices[letter as usize];
                if choice.as_ref().is_none_or(String::is_empty) {
                    *choice = None;
                    self.report(number, page, format!("option {letter} is missing"));
                }
            }
            if questions.contains_key(&number) {
                self.report(number, page, format!("a second question has this number: `{}`", question.stem));
                continue;
            }
            if !(1..=count).contains(&number) {
                self.report(number, page, format!("the cover says that there are {count} questions"));
            }
            questions.insert(number, question);
        }
        // A sheet with no question at all is rejected whole.
        if !questions.is_empty() {
            for number in (1..=count).filter(|number| !questions.contains_key(number)) {
                self.report(number, None, "the sheet has no question with this number".into());
            }
        }
        questions
    }

    fn report(&mut self, number: u32, page: Option<u32>, message: String) {
        let problem = Problem::error(Code::BadQuestion, message).about(self.cover.id().question_id(number));
        self.problems.push(Problem { page, ..problem });
    }
}

/// The number and words of a line such as `12. Zgodnie z Kodeksem`.
fn numbered(line: &str) -> Option<(u32, &str)> {
    let found = regex!(r"^(\d{1,3}) ?[.)] ?(\D.*|$)").captures(line)?;
    Some((found[1].parse().ok()?, found.get(2)?.as_str()))
}

/// The letter and words of a line such as `B. trzy lata,`.
fn labelled_option(line: &str) -> Option<(Letter, &str)> {
    let found = regex!(r"^([ABC]) ?[.)] ?(.*)").captures(line)?;
    Some((found[1].parse().ok()?, found.get(2)?.as_str()))
}

/// The stop after an option's letter is sometimes left out. Such a line must follow the end of a stem or option,
/// and have the letter that is due, which the next labelled option must not have.
fn option_without_stop(lines: &[ExamLine], index: usize, next_option: usize) -> Option<(Letter, &str)> {
    let is_after_part = index > 0 && lines[index - 1].text.ends_with([':', ',', ';']);
    if !is_after_part {
        return None;
    }
    let letter = *Letter::ALL.get(next_option)?;
    let words = lines[index].text.strip_prefix(&format!("{letter} "))?;
    match lines[index + 1..].iter().find_map(|line| labelled_option(&line.text)) {
        Some((labelled_below, _)) if labelled_below == letter => None,
        _ => Some((letter, words)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(texts: &[&str]) -> Vec<ExamLine> {
        texts.iter().map(|text| ExamLine { text: (*text).to_owned(), page: None, left: 0.0, baseline: 0.0 }).collect()
    }

    #[test]
    fn a_letter_without_a_stop_is_an_option_unless_that_option_comes_later() {
        let unstopped = lines_of(&["1. Umowę zawiera:", "A sprzedawca,", "B. kupujący,"]);
        assert_eq!(option_without_stop(&unstopped, 1, 0), Some((Letter::A, "sprzedawca,")));

        let party_named_a = lines_of(&["1. Umowę zawarli X, Y,", "A i B. Wówczas:", "A. jest ważna,"]);
        assert_eq!(option_without_stop(&party_named_a, 1, 0), None);
    }

    #[test]
    fn numbered_instructions_are_not_questions() {
        let lines = lines_of(&["1. Test trwa godzinę.", "2. Nie wolno rozmawiać.", "1. Umowę zawiera:", "A. każdy,"]);
        assert_eq!(first_question_line(&lines), 2);
    }
}
