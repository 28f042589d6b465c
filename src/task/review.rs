//! What a judge is asked about a reply, and the reading of what it says.

use serde_json::Value;

use super::Input;
use super::reply::{is_overlong, without_thinking};
use crate::config::rubrics::Criterion;
use crate::text::sheet::plain_name;
use crate::text::shortened;

/// In characters, as the `verdicts` table keeps it. A judge is asked for a sentence or two.
const LONGEST_REASON: usize = 5_000;

/// One request to a judge.
#[derive(Debug, Clone)]
pub struct Review {
    /// The item's id, `#` and the form's name.
    pub id: String,
    /// The hash of the reply that is judged.
    pub judges: String,
    /// Its text is the whole prompt, so a verdict stands only as long as all of that is unchanged.
    pub input: Input,
    pub criteria: Vec<Criterion>,
    /// The most that a criterion earns: 1 for pass or fail.
    pub top: u32,
}

/// One grader's word on one criterion.
#[derive(Debug, Clone)]
pub struct Mark {
    pub judge: String,
    pub criterion: String,
    /// `None` where the verdict is unreadable.
    pub value: Option<f64>,
    pub reason: Option<String>,
}

impl Review {
    /// A mark for each criterion. They are all blank unless the text holds exactly one whole verdict,
    /// as a judge may repeat one that the answer planted.
    pub fn read(&self, judge: &str, text: &str) -> Vec<Mark> {
        let mut verdicts: Vec<_> =
            json_objects(verdict_part(text)).filter_map(|object| self.verdict(&object)).collect();
        verdicts.dedup();
        let verdict = verdicts.pop().filter(|_| verdicts.is_empty());
        let mark = |(at, criterion): (usize, &Criterion)| {
            let (value, reason) = verdict.as_ref().map(|verdict| verdict[at].clone()).unzip();
            Mark { judge: judge.to_owned(), criterion: criterion.id.clone(), value, reason: reason.flatten() }
        };
        self.criteria.iter().enumerate().map(mark).collect()
    }

    fn verdict(&self, object: &Value) -> Option<Vec<(f64, Option<String>)>> {
        let fields = object.as_object()?;
        let entry = |criterion: &Criterion| {
            let (_, entry) = fields.iter().find(|(name, _)| plain_name(name) == plain_name(&criterion.id))?;
            let given = ["points", "pass", "score"].iter().find_map(|name| entry.get(name)).unwrap_or(entry);
            let value = self.value_of(&given.as_str().map_or_else(|| given.to_string(), Into::into))?;
            Some((value, entry["reason"].as_str().map(|reason| shortened(reason, LONGEST_REASON))))
        };
        let whole = self.criteria.iter().map(entry).collect::<Option<Vec<_>>>();
        whole.or_else(|| fields.values().filter(|_| fields.len() == 1).find_map(|inner| self.verdict(inner)))
    }

    /// A grade as a judge or a person writes it; `None` if it is off the scale.
    pub fn value_of(&self, text: &str) -> Option<f64> {
        let text = text.trim().to_lowercase();
        match text.as_str() {
            "true" | "pass" | "yes" | "tak" | "prawda" if self.top == 1 => Some(1.0),
            "false" | "fail" | "no" | "nie" | "fałsz" if self.top == 1 => Some(0.0),
            _ => {
                let number = text
                    .strip_suffix(&format!("/{}", self.top))
                    .unwrap_or(&text)
                    .trim()
                    .replace(',', ".")
                    .parse::<f64>()
                    .ok();
                number.filter(|value| (0.0..=self.top.into()).contains(value) && (self.top > 1 || value.fract() == 0.0))
            }
        }
    }
}

/// What is read of a judge's text. Of an overlong one that is nothing, as its end may hold a second verdict.
pub fn verdict_part(text: &str) -> &str {
    if is_overlong(text) { "" } else { without_thinking(text).0 }
}

/// The outermost JSON objects that stand in a text, whatever is around them.
pub fn json_objects(text: &str) -> impl Iterator<Item = Value> {
    // Objects that a looping model only opens would each be read to the end of the text.
    let mut rest = &text[..text.rfind('}').map_or(0, |last| last + 1)];
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find('{')?..];
            let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            let object = stream.next()?.ok();
            rest = &rest[if object.is_some() { stream.byte_offset() } else { 1 }..];
            if object.is_some() {
                return object;
            }
        }
    })
}
