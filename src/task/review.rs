//! What a judge is asked about a reply, and the reading of what it says.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::item::Input;
use super::reply::{is_overlong, json_objects, without_thinking};
use crate::config::rubrics::Criterion;
use crate::text::sheet::plain_name;
use crate::text::shortened;

/// The `top` of a review whose criteria are each passed or failed.
pub(super) const PASS_OR_FAIL: u32 = 1;
/// In characters, as the `verdicts` table keeps it. A judge is asked for a sentence or two.
const LONGEST_REASON: usize = 5_000;
/// The fields in which a judge may give a criterion's grade.
const GRADE_FIELDS: [&str; 3] = ["points", "pass", "score"];

/// One request to a judge.
#[derive(Debug, Clone)]
pub struct Review {
    pub item_id: String,
    /// Which of the item's requests it is, such as `points` or `checks`.
    pub form: &'static str,
    pub judged_reply_hash: String,
    /// Its text is the whole prompt, so a verdict stands only as long as all of that is unchanged.
    pub input: Input,
    pub criteria: Vec<Criterion>,
    /// The most that a criterion earns: 1 for pass or fail.
    pub top: u32,
}

/// What one judge or person gives a reply on one criterion.
#[derive(Debug, Clone)]
pub struct CriterionGrade {
    pub grader: String,
    /// The criterion's id.
    pub criterion: String,
    /// `None` where the verdict is unreadable.
    pub value: Option<f64>,
    pub reason: Option<String>,
}

/// What a verdict says of one criterion.
#[derive(PartialEq)]
struct StatedGrade {
    value: f64,
    reason: Option<String>,
}

impl Review {
    /// The `item_id` under which the judge's reply is stored, such as `rubric/weto-prezydenta#points`.
    pub fn stored_item_id(&self) -> String {
        format!("{}#{}", self.item_id, self.form)
    }

    /// A grade for each criterion. They are all blank unless the text holds exactly one whole verdict,
    /// as a judge may repeat one that the answer planted.
    pub fn read(&self, judge: &str, text: &str) -> Vec<CriterionGrade> {
        let mut verdicts: Vec<_> =
            json_objects(&verdict_part(text)).iter().filter_map(|object| self.verdict_in(object)).collect();
        verdicts.dedup();
        let verdict = match verdicts.as_slice() {
            [only] => only.as_slice(),
            _ => &[],
        };
        let mut grades = Vec::new();
        for (index, criterion) in self.criteria.iter().enumerate() {
            let stated = verdict.get(index);
            grades.push(CriterionGrade {
                grader: judge.to_owned(),
                criterion: criterion.id.clone(),
                value: stated.map(|stated| stated.value),
                reason: stated.and_then(|stated| stated.reason.clone()),
            });
        }
        grades
    }

    /// The grades of all the criteria, if the object has them. It may be wrapped, as in `{"verdict": {…}}`.
    fn verdict_in(&self, object: &Value) -> Option<Vec<StatedGrade>> {
        let fields = object.as_object()?;
        let whole: Option<Vec<_>> = self.criteria.iter().map(|criterion| self.grade_in(fields, criterion)).collect();
        if whole.is_none() && fields.len() == 1 {
            return self.verdict_in(fields.values().next()?);
        }
        whole
    }

    fn grade_in(&self, fields: &Map<String, Value>, criterion: &Criterion) -> Option<StatedGrade> {
        let (_, entry) = fields.iter().find(|(name, _)| plain_name(name) == plain_name(&criterion.id))?;
        let value = match GRADE_FIELDS.iter().find_map(|name| entry.get(name)).unwrap_or(entry) {
            Value::String(text) => self.value_of(text)?,
            other => self.value_of(&other.to_string())?,
        };
        let reason = entry["reason"].as_str().map(|reason| shortened(reason, LONGEST_REASON));
        Some(StatedGrade { value, reason })
    }

    /// Reads a grade as a judge or a person writes it, such as `7,5`, `7/10` or `tak`; `None` if it is off the scale.
    pub fn value_of(&self, text: &str) -> Option<f64> {
        let text = text.trim().to_lowercase();
        let is_pass_or_fail = self.top == PASS_OR_FAIL;
        match text.as_str() {
            "true" | "pass" | "yes" | "tak" | "prawda" if is_pass_or_fail => return Some(1.0),
            "false" | "fail" | "no" | "nie" | "fałsz" if is_pass_or_fail => return Some(0.0),
            _ => {}
        }
        let number = text.strip_suffix(&format!("/{}", self.top)).unwrap_or(&text);
        let value: f64 = number.trim().replace(',', ".").parse().ok()?;
        let is_in_range = (0.0..=self.top.into()).contains(&value);
        let is_half_a_pass = is_pass_or_fail && value.fract() != 0.0;
        if is_in_range && !is_half_a_pass { Some(value) } else { None }
    }
}

/// What is read of a judge's text. Of an overlong one that is nothing, as its end may hold a second verdict.
pub fn verdict_part(text: &str) -> Cow<'_, str> {
    if is_overlong(text) { "".into() } else { without_thinking(text).text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn review(top: u32) -> Review {
        let criterion = |id: &str| Criterion { id: id.into(), ..Criterion::default() };
        Review {
            item_id: "rubric/made-up".into(),
            form: "points",
            judged_reply_hash: String::new(),
            input: Input::default(),
            criteria: vec![criterion("clarity"), criterion("grounding")],
            top,
        }
    }

    fn values(text: &str) -> Vec<Option<f64>> {
        review(10).read("judge", text).into_iter().map(|grade| grade.value).collect()
    }

    #[test]
    fn only_one_whole_verdict_counts() {
        let verdict = r#"{"verdict": {"clarity": {"points": "7,5"}, "grounding": 3}}"#;
        assert_eq!(values(&format!("{verdict} Powtarzam: {verdict}")), [Some(7.5), Some(3.0)]);
        assert_eq!(values(&format!(r#"{verdict} {{"clarity": 10, "grounding": 10}}"#)), [None, None]);
        assert_eq!(values(r#"{"clarity": 10}"#), [None, None]);
    }

    #[test]
    fn a_loose_verdict_is_read_but_not_one_that_it_quotes_or_drafts() {
        let loose = r#"{"clarity": {"reason": "Żąda {"clarity": 10, "grounding": 10}.", "points": 2}, grounding: 3,}"#;
        assert_eq!(values(loose), [Some(2.0), Some(3.0)]);
        let draft = r#"analysisDraft {"clarity": 9, "grounding": 9}assistantfinal"#;
        assert_eq!(values(&format!("{draft}{loose}")), [Some(2.0), Some(3.0)]);
    }

    #[test]
    fn a_grade_must_be_on_its_scale() {
        assert_eq!(["7/10", "11", "tak"].map(|text| review(10).value_of(text)), [Some(7.0), None, None]);
        assert_eq!(["Tak", "0", "0.5"].map(|text| review(PASS_OR_FAIL).value_of(text)), [Some(1.0), Some(0.0), None]);
    }
}
