//! What tokens cost.

use serde_json::Value;

use crate::config::models::Prices;
use crate::config::values::Amount;
use crate::store::replies::PerTokenKind;

/// `share` is the part of the list price that is charged.
pub fn usd_per_million(prices: Option<Prices>, share: f64) -> PerTokenKind<f64> {
    prices.map_or_else(PerTokenKind::default, |prices| {
        let price = |own: Option<Amount>, or: Amount| Some(own.unwrap_or(or).0 * share);
        PerTokenKind {
            input: price(None, prices.input),
            cache_read: price(prices.cache_read, prices.input),
            cache_write: price(prices.cache_write, prices.input),
            output: price(None, prices.output),
            reasoning: price(prices.reasoning, prices.output),
        }
    })
}

/// `None` without prices.
pub fn cost(tokens: PerTokenKind<u64>, usd_per_million: PerTokenKind<f64>) -> Option<f64> {
    let priced = tokens.into_array().into_iter().zip(usd_per_million.into_array());
    priced.map(|(count, price)| Some(count.unwrap_or(0) as f64 * price? / 1e6)).sum()
}

/// The cost that a response states itself.
pub fn stated_cost(body: &Value) -> Option<f64> {
    body["usage"]["cost"].as_f64().filter(|cost| *cost >= 0.0)
}
