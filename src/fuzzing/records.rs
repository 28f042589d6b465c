//! What models and other programs write.

use std::path::Path;
use std::sync::LazyLock;

use chrono::NaiveDate;
use serde_json::Value;
use url::Url;

use crate::config::built_in_registry;
use crate::config::providers::Protocol;
use crate::eval::arguments::QUERY;
use crate::eval::import::harness::HarnessLog;
use crate::eval::import::{ReportReader, records};
use crate::eval::setup::hits_file;
use crate::http::Secrets;
use crate::mcp::calls::{Call, CallOption};
use crate::model::json::without_lone_surrogates;
use crate::model::{adapter, parse_body};
use crate::tables::results::Profile;
use crate::task::quotation::QuotationMetrics;

/// A model's reply, a file of them, a harness's log, a file of hits, a server's response, or a tool's arguments.
pub fn replies(text: &str) {
    let said = crate::task::reply::understand(text, &["tak", "nie", "może"]);
    assert!((0.0..=1.0).contains(&QuotationMetrics::of(&said.quotation, text, None, Profile::Default).rouge_w));
    import(text);
    read_hits(text);
    read_message(text);
}

fn import(text: &str) {
    static REPORTS: LazyLock<ReportReader> = LazyLock::new(|| {
        let address = Url::parse("http://server.invalid").unwrap();
        ReportReader::new(built_in_registry(), Secrets::new(&[], &address).unwrap())
    });
    let text = records::without_nan(text);
    let log = HarnessLog::at(Path::new("log.json"), None);
    let Ok(found) = records::read(std::path::Path::new(""), &text) else { return };
    for record in log.unwrap_all(found) {
        assert!(record.line <= text.len() + 1);
        let Ok(fields) = record.fields else { continue };
        let turn = REPORTS.turn_in(&fields, "model", &record.line);
        assert!(turn.latency_seconds.is_none_or(|seconds| seconds.is_finite() && seconds >= 0.0));
    }
}

fn read_hits(text: &str) {
    for hit in hits_file::entries_in(text).into_iter().flatten().flat_map(|entry| entry.hits) {
        assert!(hit.citation().len() <= hit.label.len());
    }
}

/// Reads JSON as a server's response, and as the arguments of a call through MCP.
fn read_message(text: &str) {
    if let Ok(sound) = serde_json::from_str::<Value>(text) {
        let mended = serde_json::from_str::<Value>(&without_lone_surrogates(text));
        assert_eq!(mended.ok(), Some(sound));
    }
    let message = parse_body(text);
    for protocol in [Protocol::OpenAi, Protocol::OpenAiResponses, Protocol::Anthropic, Protocol::Gemini] {
        let adapter = adapter::for_protocol(protocol);
        let _ = (adapter.completion(&message), adapter.tool_use(&message), adapter.tokens(&message));
    }
    if let Some(arguments) = message.as_object()
        && let Ok(call) = Call::read(arguments, &QUERY, &[CallOption::Day, CallOption::Limit], NaiveDate::default())
    {
        assert!(call.limit > 0 && !call.words.trim().is_empty());
    }
}
