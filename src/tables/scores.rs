//! Where a score's marks are stored: in the column of `scores` that has the mark's name, or else in the table `marks`.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

use super::declare::Table;
use super::marks::{Mark, MarkType, MarkValue, Marks};
use super::parquet::{self, Filter};
use super::publish::{TableSet, Tables};
use super::results::{Cause, MarkRow, Profile, ReplyOutcome, ResponseRow, ScoreRow, VerdictRow};

/// What identifies a scored reply, in every table that has rows about one. It sorts as those tables do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScoreKey<'a> {
    pub model: &'a str,
    pub run: &'a str,
    pub task: &'a str,
    pub item_id: &'a str,
    pub repeat: u32,
}

impl<'a> ScoreKey<'a> {
    /// The model, the run and the task: the key of a row of `runs`.
    pub fn run_on_task(self) -> (&'a str, &'a str, &'a str) {
        (self.model, self.run, self.task)
    }
}

macro_rules! with_score_key {
    ($($row:ty),+) => {
        $(impl $row {
            pub fn score_key(&self) -> ScoreKey<'_> {
                let Self { model, run, task, item_id, repeat, .. } = self;
                ScoreKey { model, run, task, item_id, repeat: *repeat }
            }
        })+
    };
}

with_score_key!(MarkRow, ResponseRow, ScoreRow, VerdictRow);

impl MarkType for Cause {
    fn into_value(self) -> MarkValue {
        MarkValue::Text(self.to_string())
    }

    fn from_value(value: MarkValue) -> Option<Self> {
        String::from_value(value)?.parse().ok()
    }
}

/// Declares the marks that have a column of `scores`, and the way into and out of each column.
macro_rules! marks_with_columns {
    ($($constant:ident: $type:ty = $column:ident,)+) => {
        $(pub const $constant: Mark<$type> = Mark::named(stringify!($column));)+

        impl ScoreRow {
            /// The score of a reply before it has any mark.
            pub fn unmarked(key: ScoreKey, outcome: ReplyOutcome, profile: Profile) -> Self {
                Self {
                    model: key.model.to_owned(),
                    run: key.run.to_owned(),
                    task: key.task.to_owned(),
                    item_id: key.item_id.to_owned(),
                    repeat: key.repeat,
                    outcome,
                    profile,
                    answer: None,
                    diagnosis: None,
                    judges: None,
                    remark: None,
                    release: None,
                    setup: None,
                    gold_found: None,
                    miss_kind: None,
                    other_marks: Marks::default(),
                    $($column: Default::default(),)+
                }
            }

            fn add_mark(&mut self, name: Cow<'static, str>, value: MarkValue) -> Result<()> {
                let other_type = || format!("the mark `{name}` is not of the type of that column of `scores`");
                match name.as_ref() {
                    $(stringify!($column) => self.$column = <$type>::from_value(value).with_context(other_type)?.into(),)+
                    _ => return self.add_other_mark(name, value),
                }
                Ok(())
            }

            /// The value of a mark, wherever it is stored; `None` if the reply lacks it.
            pub fn mark<T: MarkType>(&self, mark: Mark<T>) -> Option<T> {
                let value = match mark.name {
                    $(stringify!($column) => Option::<$type>::from(self.$column.clone())?.into_value(),)+
                    name => self.other_marks.value_of(name)?.clone(),
                };
                T::from_value(value)
            }
        }
    };
}

marks_with_columns! {
    ANSWER_CORRECT: bool = answer_correct,
    BASIS_CORRECT: bool = basis_correct,
    ARTICLE_CORRECT: bool = article_correct,
    EXACT_MATCH: f64 = exact_match,
    ROUGE_N: f64 = rouge_n,
    ROUGE_N_TFIDF: f64 = rouge_n_tfidf,
    ROUGE_W: f64 = rouge_w,
    ALL_PASS: bool = all_pass,
    CITED: Vec<String> = cited,
    BASIS_DIAGNOSIS: Cause = basis_diagnosis,
    QUOTATION_DIAGNOSIS: Cause = quotation_diagnosis,
    QUOTATION_SOURCE: String = quotation_source,
    INVENTED_LAW: bool = invented_law,
    OUTDATED_LAW: bool = outdated_law,
    POINTS: f64 = points,
    RESEARCH_SCORE: f64 = research_score,
    CHECKS_MET: f64 = checks_met,
    CONFIDENCE: f64 = confidence,
    GOLD_LABEL: String = gold_label,
    TRUE_POSITIVES: u32 = true_positives,
    FALSE_POSITIVES: u32 = false_positives,
    FALSE_NEGATIVES: u32 = false_negatives,
    QUOTATION: String = quotation,
}

impl ScoreRow {
    /// Puts each mark in the column of its name, or in `other_marks` if there is none.
    pub fn add_marks(&mut self, marks: Marks) -> Result<()> {
        for (name, value) in marks.into_entries() {
            self.add_mark(name, value)?;
        }
        Ok(())
    }

    fn add_other_mark(&mut self, name: Cow<'static, str>, value: MarkValue) -> Result<()> {
        if let MarkValue::Number(number) = value {
            ensure!(number.is_finite(), "the mark `{name}` is {number}, which no mean can be taken of");
        }
        self.other_marks.insert(name, value);
        Ok(())
    }

    /// Its rows of the table `marks`.
    pub fn mark_rows(&self) -> impl Iterator<Item = MarkRow> {
        self.other_marks.iter().map(|(name, value)| {
            let (number, text) = match value {
                MarkValue::Number(number) => (Some(*number), None),
                MarkValue::Text(text) => (None, Some(text.clone())),
                MarkValue::List(texts) => (None, Some(serde_json::json!(texts).to_string())),
            };
            MarkRow {
                model: self.model.clone(),
                run: self.run.clone(),
                task: self.task.clone(),
                item_id: self.item_id.clone(),
                repeat: self.repeat,
                name: name.to_owned(),
                value: number,
                text,
            }
        })
    }
}

/// Each reading goes through a table's whole column of models, so the rows of this many are read together.
pub const MODELS_AT_ONCE: usize = 10;

/// Whether scores are read with their column `quotation`, which is as large as all the others together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quotations {
    With,
    Without,
}

impl Tables {
    /// The rows of `scores` of these models, or of all, each with its rows of `marks`. A metric needs both.
    pub fn scores_of(&self, models: Option<&[String]>, quotations: Quotations) -> Result<Vec<ScoreRow>> {
        let mut scores = self.rows_of(models, (quotations == Quotations::Without).then_some(QUOTATION.name))?;
        if self.has_marks() {
            attach_marks(&mut scores, self.rows_of(models, None)?)?;
        }
        Ok(scores)
    }

    /// The rows of `responses` of these models, with no `reply`.
    pub fn responses_without_texts(&self, models: &[String]) -> Result<Vec<ResponseRow>> {
        self.rows_of(Some(models), Some("reply"))
    }

    /// The column `unread` must be nullable, and is null in every row.
    fn rows_of<T: Table>(&self, models: Option<&[String]>, unread: Option<&str>) -> Result<Vec<T>> {
        let filter = models.map(|models| Filter { column: "model", values: models.iter().cloned().collect() });
        let columns = T::members();
        let names = columns.iter().map(|column| column.field.name().as_str()).filter(|name| Some(*name) != unread);
        parquet::read_columns(&self.sound_path(T::NAME)?, Vec::from_iter(filter), names)
    }

    /// The rows of `marks`. Results that were published without that table have none.
    pub fn marks(&self) -> Result<Vec<MarkRow>> {
        if self.has_marks() { self.read() } else { Ok(Vec::new()) }
    }

    fn has_marks(&self) -> bool {
        self.listing(TableSet::Results).is_some_and(|listing| listing.tables.contains_key(MarkRow::NAME))
    }
}

/// `scores` are in the order of their keys.
fn attach_marks(scores: &mut [ScoreRow], marks: Vec<MarkRow>) -> Result<()> {
    for mark in marks {
        let Ok(index) = scores.binary_search_by(|score| score.score_key().cmp(&mark.score_key())) else {
            bail!("the row {} of `marks` has no row in `scores`; run `aplikant score` again", mark.key_text());
        };
        let value = match mark.value {
            Some(number) => MarkValue::Number(number),
            None => MarkValue::Text(mark.text.unwrap_or_default()),
        };
        scores[index].other_marks.insert(mark.name.into(), value);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const IS_BRIEF: Mark<bool> = Mark::named("is_brief");
    const WORDS: Mark<u32> = Mark::named("words");
    const TOPICS: Mark<Vec<String>> = Mark::named("topics");

    fn unmarked(item_id: &str) -> ScoreRow {
        let key = ScoreKey { model: "m", run: "default", task: "made-up", item_id, repeat: 0 };
        ScoreRow::unmarked(key, ReplyOutcome::Answered, Profile::Default)
    }

    fn marked(item_id: &str) -> ScoreRow {
        let mut marks = Marks::default();
        marks.set(ANSWER_CORRECT, true);
        marks.set(IS_BRIEF, false);
        marks.set(WORDS, None);
        marks.set(TOPICS, vec!["najem".to_owned()]);
        let mut score = unmarked(item_id);
        score.add_marks(marks).unwrap();
        score
    }

    #[test]
    fn a_mark_goes_to_the_column_of_its_name_or_else_to_the_long_table() {
        let score = marked("1");
        assert_eq!(score.answer_correct, Some(true));
        assert_eq!(score.mark(ANSWER_CORRECT), Some(true));
        assert_eq!(score.mark(IS_BRIEF), Some(false));
        assert_eq!(score.mark(WORDS), None);
        let rows: Vec<_> = score.mark_rows().map(|row| (row.name, row.value, row.text)).collect();
        assert_eq!(rows, [("is_brief".into(), Some(0.0), None), ("topics".into(), None, Some(r#"["najem"]"#.into()))]);
    }

    #[test]
    fn stored_marks_find_their_score_by_its_key() {
        let mut scores = [unmarked("1"), unmarked("2")];
        attach_marks(&mut scores, marked("2").mark_rows().collect()).unwrap();
        assert_eq!(scores[0].mark(IS_BRIEF), None);
        assert_eq!(scores[1].mark(IS_BRIEF), Some(false));
        assert_eq!(scores[1].mark(TOPICS), Some(vec!["najem".to_owned()]));
        assert!(attach_marks(&mut scores, marked("3").mark_rows().collect()).is_err());
    }

    #[test]
    fn a_mark_that_cannot_be_stored_is_refused() {
        let refusal = |name, number: f64| {
            let mut marks = Marks::default();
            marks.set(Mark::<f64>::named(name), number);
            unmarked("1").add_marks(marks).unwrap_err().to_string()
        };
        assert_eq!(refusal("all_pass", 0.5), "the mark `all_pass` is not of the type of that column of `scores`");
        assert_eq!(refusal("density", f64::NAN), "the mark `density` is NaN, which no mean can be taken of");
    }
}
