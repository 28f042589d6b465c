//! What a script or a program reports of one request: the reply, its cost, tokens and latency, and what was retrieved.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::fields::{
    CACHE_READ_TOKENS, CACHE_WRITE_TOKENS, COST, ERROR, FINISH, INPUT_TOKENS, LATENCY, LATENCY_MS, LATENCY_SECONDS,
    OUTPUT_TOKENS, REASONING_TOKENS, REPLY, RETRIEVED, RecordFields, USAGE,
};
use crate::config::providers::Protocol;
use crate::config::values::Amount;
use crate::eval::written_hit::WrittenHit;
use crate::http::Secrets;
use crate::law::citation;
use crate::law::registry::Registry;
use crate::model::adapter::{self, Adapter, OpenAi};
use crate::model::{Turn, stated_cost};
use crate::store::replies::{Call, Finish, PerTokenKind, checked_name};
use crate::tables::results::RetrievedProvision;
use crate::text::sheet::plain_name;
use crate::text::{regex, shortened};

/// An error is cut to this many characters, and a value in a warning to fewer.
const LONGEST_ERROR: usize = 400;
const LONGEST_SHOWN_VALUE: usize = 60;
/// Further provisions are not kept. No prompt holds as many.
const MOST_RETRIEVED: usize = 1000;
const MILLISECONDS_IN_A_SECOND: f64 = 1000.0;

/// Makes turns of records. A value that cannot be read is left null with a warning, and never costs the reply.
pub struct ReportReader {
    registry: Registry,
    pub secrets: Secrets,
    /// One warning is enough for a field, as its other values are likely alike.
    fields_warned_of: Mutex<BTreeSet<&'static str>>,
}

/// One record's values that are not null, by their plain names.
struct Report<'a> {
    values: BTreeMap<String, &'a Value>,
    /// Where the record stands, for a warning.
    place: &'a dyn Display,
    reader: &'a ReportReader,
}

impl ReportReader {
    pub fn new(registry: Registry, secrets: Secrets) -> Self {
        Self { registry, secrets, fields_warned_of: Mutex::default() }
    }

    /// The turn that a record tells of. It has failed if the record has an error, or no reply.
    pub fn turn_in(&self, fields: &RecordFields, model: &str, place: &dyn Display) -> Turn {
        let given = fields.iter().filter(|(_, value)| !value.is_null());
        let values = given.map(|(name, value)| (plain_name(name), value)).collect();
        Report { values, place, reader: self }.turn(model)
    }
}

impl Report<'_> {
    fn turn(&self, model: &str) -> Turn {
        let error = self.value(ERROR).map(as_text).filter(|error| !means_no_error(error));
        let stated_finish = self.read(FINISH, |finish| Ok(as_text(finish).parse::<Finish>()?));
        let stated_finish = stated_finish.filter(|finish| *finish != Finish::Complete);
        // Beside an error, the text is the model's only if `finish` tells how it ended.
        let is_of_model = |text: &String| {
            error.is_none() || (!text.is_empty() && stated_finish.is_some_and(|finish| finish != Finish::Failed))
        };
        let text = self.value(REPLY).and_then(reply_text).filter(is_of_model);
        let usual_finish = if text.is_some() { Finish::Complete } else { Finish::Failed };
        Turn {
            finish: stated_finish.unwrap_or(usual_finish),
            text,
            detail: error.map(|error| shortened(&self.reader.secrets.hidden_in_error(&error), LONGEST_ERROR)),
            model_version: self.read(&["model version"], |version| Ok(checked_name(&as_text(version))?)),
            calls: Vec::from_iter(self.call(model)),
            latency_seconds: self.latency_seconds(),
            retrieved: self.retrieved(),
            ..Turn::with_text(String::new())
        }
    }

    fn value(&self, names: &[&str]) -> Option<&Value> {
        names.iter().find_map(|name| self.values.get(*name).copied())
    }

    /// Parses the first of these fields that has a value.
    fn read<T>(&self, names: &[&'static str], parse: impl FnOnce(&Value) -> Result<T>) -> Option<T> {
        let name = names.iter().find(|name| self.values.contains_key(**name))?;
        let value = self.values[*name];
        if value.as_str().is_some_and(|text| text.trim().is_empty()) {
            return None;
        }
        parse(value).inspect_err(|error| self.warn(name, error)).ok()
    }

    fn warn(&self, name: &'static str, why: &dyn Display) {
        if self.reader.fields_warned_of.lock().unwrap_or_else(PoisonError::into_inner).insert(name) {
            let why = shortened(&why.to_string(), LONGEST_ERROR);
            tracing::warn!("{}: `{}`: {why}. Such values are left out", self.place, name.replace(' ', "_"));
        }
    }

    /// `None` if the record tells neither a cost nor tokens.
    fn call(&self, model: &str) -> Option<Call> {
        let usage_in_reply = self.value(REPLY).and_then(|reply| reply.get("usage"));
        let usage = json!({"usage": self.value(USAGE).or(usage_in_reply)});
        let in_usage = self.read(USAGE, tokens_in).or_else(|| tokens_in(usage_in_reply?).ok()).unwrap_or_default();
        let tokens = PerTokenKind {
            input: self.read(INPUT_TOKENS, count).or(in_usage.input),
            cache_read: self.read(CACHE_READ_TOKENS, count).or(in_usage.cache_read),
            cache_write: self.read(CACHE_WRITE_TOKENS, count).or(in_usage.cache_write),
            output: self.read(OUTPUT_TOKENS, count).or(in_usage.output),
            reasoning: self.read(REASONING_TOKENS, count).or(in_usage.reasoning),
        };
        let cost_usd = self.read(COST, amount).or_else(|| stated_cost(&usage));
        let is_metered = cost_usd.is_some() || tokens.into_array().iter().any(Option::is_some);
        is_metered.then(|| Call { model: model.to_owned(), tokens, cost_usd, ..Call::default() })
    }

    fn latency_seconds(&self) -> Option<f64> {
        self.read(LATENCY_SECONDS, amount)
            .or_else(|| Some(self.read(LATENCY_MS, amount)? / MILLISECONDS_IN_A_SECOND))
            .or_else(|| self.read(LATENCY, seconds_with_unit))
    }

    fn retrieved(&self) -> Option<Vec<RetrievedProvision>> {
        let mut provisions = Vec::new();
        for hit in WrittenHit::all_in(self.value(RETRIEVED)?) {
            if provisions.len() >= MOST_RETRIEVED {
                break;
            }
            let cited = citation::parse(&hit.citation(), &self.reader.registry);
            if cited.is_empty() {
                let unread = shortened(hit.text.as_ref().unwrap_or(&hit.label), LONGEST_SHOWN_VALUE);
                let why = format!("`{unread}` is neither a citation such as `art. 415 k.c.` nor {{act, unit}}");
                self.warn(RETRIEVED[0], &why);
                provisions.push(RetrievedProvision::unidentified());
            }
            provisions.extend(cited.iter().map(RetrievedProvision::of));
        }
        provisions.truncate(MOST_RETRIEVED);
        let tells_nothing = !provisions.is_empty() && provisions.iter().all(RetrievedProvision::is_unidentified);
        if tells_nothing { None } else { Some(provisions) }
    }
}

/// Whether this is what a script or a spreadsheet puts in the field `error` of a request that went well.
fn means_no_error(error: &str) -> bool {
    regex!(r"(?i)^(?:|false|fałsz|nie|brak|none|null|nan|n/?a|no|ok|0|0\.0|-|\[\]|\{\})$").is_match(error.trim())
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn amount(value: &Value) -> Result<f64> {
    let digits = as_text(value).replace(char::is_whitespace, "");
    Ok(shortened(&digits, LONGEST_SHOWN_VALUE).parse::<Amount>()?.0)
}

/// A count is whole, so `1,400` and `1.400` can only be in thousands.
fn count(value: &Value) -> Result<u64> {
    let number = match value.as_str().map(str::trim) {
        Some(text) if regex!(r"^[1-9][0-9]{0,2}([,.][0-9]{3})+$").is_match(text) => {
            text.replace([',', '.'], "").parse()?
        }
        _ => amount(value)?,
    };
    ensure!(number.fract() == 0.0 && number <= f64::from(u32::MAX), "{number} is not a number of tokens");
    Ok(number as u64)
}

/// Reads `1.5 s` or `350 ms`. A bare number could be either.
fn seconds_with_unit(value: &Value) -> Result<f64> {
    let text = as_text(value);
    let found = regex!(r"^(.*?)(ms|s)$").captures(text.trim());
    let found = found.context("it has no unit; name the field `latency_seconds` or `latency_ms`")?;
    let number = amount(&found[1].into())?;
    Ok(if &found[2] == "ms" { number / MILLISECONDS_IN_A_SECOND } else { number })
}

/// Reads OpenAI's or Anthropic's `usage`, or an object of counts by their kinds, such as `{"input": 400, "output": 9}`.
fn tokens_in(usage: &Value) -> Result<PerTokenKind<u64>> {
    let body = json!({"usage": usage});
    let readings = [
        OpenAi.tokens(&body),
        adapter::for_protocol(Protocol::Anthropic).tokens(&body),
        serde_json::from_value(usage.clone()).unwrap_or_default(),
    ];
    match readings.into_iter().find(|tokens| tokens.input.is_some() || tokens.output.is_some()) {
        Some(tokens) => Ok(tokens),
        None => bail!("it does not tell input from output; give `input_tokens` and `output_tokens`"),
    }
}

/// The model's text in a record's `reply`, which may be an API's whole response. It is `None` if the request failed.
fn reply_text(reply: &Value) -> Option<String> {
    match reply {
        Value::String(text) => Some(text.clone()),
        _ if reply["choices"].is_array() => Some(OpenAi.completion(reply).ok()?.text.unwrap_or_default()),
        _ if !reply["error"].is_null() && reply.get("answer").is_none() => None,
        _ => Some(reply.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_may_be_in_thousands_and_is_never_a_fraction() {
        for text in ["1400", "1,400", "1.400", "1 400", "1400.0"] {
            assert_eq!(count(&text.into()).unwrap(), 1400, "{text}");
        }
        assert!(count(&json!(1.4)).is_err());
    }

    #[test]
    fn a_reply_may_be_an_answer_a_whole_response_or_an_error() {
        assert_eq!(reply_text(&json!({"answer": "B"})).as_deref(), Some(r#"{"answer":"B"}"#));
        assert_eq!(reply_text(&json!({"choices": [{"message": {"content": "B"}}]})).as_deref(), Some("B"));
        assert_eq!(reply_text(&json!({"error": "timed out"})), None);
    }
}
