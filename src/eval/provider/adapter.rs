//! What differs between the protocols: the address, the key's header, and the shapes of a request and a reply.

use serde_json::Value;

use super::price;
use super::trouble::{Kind, Trouble};
use crate::config::providers::CapField;
use crate::eval::responder::Response;
use crate::http::api::Answer;
use crate::store::replies::{Call, Finish, PerTokenKind};
use crate::text::json::BoundedValue;
use crate::text::regex;

/// Several responses are read at once, so each gets a small share of the memory.
const MOST_VALUES_IN_A_RESPONSE: usize = 1_000_000;

pub struct Parameters {
    pub served_as: String,
    pub cap_field: CapField,
    pub max_tokens: Option<u32>,
    pub temperature: Option<f64>,
}

/// What a model said, and how it ended.
pub struct Said {
    pub finish: Finish,
    pub text: Option<String>,
    /// The server's own word for the ending.
    pub reason: Option<String>,
}

pub trait Adapter: Sync {
    /// The version segment to add to a base address with this path, if it lacks one.
    fn missing_version(&self, path: &str) -> Option<&'static str>;

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)>;

    /// Path segments, from the base address.
    fn route(&self, served_as: &str) -> Vec<String>;

    /// Null fields are left out of what is sent.
    fn request(&self, parameters: &Parameters, prompt: &str) -> Value;

    fn said(&self, body: &Value) -> Result<Said, Trouble>;

    fn tokens(&self, body: &Value) -> PerTokenKind<u64>;
}

/// Reads one answer of a server. The call is given even with a trouble, as it may have been billed.
pub fn understand(
    adapter: &dyn Adapter,
    answer: Answer,
    model: &str,
    usd_per_million: PerTokenKind<f64>,
) -> Result<Response, (Trouble, Option<Box<Call>>)> {
    let body = json_in(&answer.body);
    let tokens = adapter.tokens(&body);
    let said = Trouble::of(&answer, &body).map_or_else(|| adapter.said(&body), Err).and_then(|said| {
        // A model that chooses to say nothing still spends a token on it.
        let is_void =
            said.text.as_ref().is_none_or(String::is_empty) && tokens.output.max(tokens.reasoning).unwrap_or(0) == 0;
        if is_void && said.finish == Finish::Complete {
            Err(Trouble::malformed("text and no output tokens"))
        } else {
            Ok(said)
        }
    });
    // A request that is turned away has no usage, and costs nothing.
    let is_metered = tokens.input.is_some() || said.is_err();
    let cost_usd = price::stated_cost(&body).or(price::cost(tokens, usd_per_million).filter(|_| is_metered));
    let call = Call { model: model.to_owned(), body: Some(answer.body), tokens, usd_per_million, cost_usd };
    let Said { finish, text, reason } = match said {
        Ok(said) => said,
        Err(Trouble { kind: Kind::Refused, message, .. }) => {
            Said { finish: Finish::Refused, text: None, reason: Some(message) }
        }
        Err(Trouble { kind: Kind::TooLong, message, .. }) => {
            Said { finish: Finish::TooLong, text: None, reason: Some(message) }
        }
        Err(trouble) => return Err((trouble, tokens.input.map(|_| Box::new(call)))),
    };
    let model_version = body["model"].as_str().or(body["modelVersion"].as_str()).map(Into::into);
    Ok(Response {
        finish,
        text,
        detail: reason.filter(|_| finish != Finish::Complete),
        model_version,
        calls: vec![call],
    })
}

/// Null if it is not JSON. Half a surrogate pair, which a reply cut within a letter may end in, becomes U+FFFD.
pub fn json_in(text: &str) -> Value {
    let escapes = regex!(r"(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\.");
    let mended = |found: &regex::Captures| found.get(1).map_or(found[0].to_owned(), |_| "\u{fffd}".into());
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&escapes.replace_all(text, mended)))
        .map_or(Value::Null, |BoundedValue::<MOST_VALUES_IN_A_RESPONSE>(value)| value)
}

/// The `text` of those of a list's parts that are wanted, joined; `None` if there are none.
pub fn joined_text(parts: &Value, is_wanted: impl Fn(&Value) -> bool) -> Option<String> {
    let texts = parts.as_array()?.iter().filter(|part| is_wanted(part)).filter_map(|part| part["text"].as_str());
    texts.map(String::from).reduce(|joined, text| joined + &text)
}

/// A total without the parts that are counted apart.
pub fn without(total: &Value, parts: &[Option<u64>]) -> Option<u64> {
    Some(parts.iter().flatten().fold(total.as_u64()?, |rest, &part| rest.saturating_sub(part)))
}
