//! Asks a model and waits for its turn.

use std::sync::Arc;

use anyhow::Result;

use super::cancellation::Cancellation;
use super::connection::Connection;
use super::error::ModelErrorKind;
use super::message::Message;
use super::prompt_cut::prompt_cut;
use super::settings::ModelSettings;
use super::tools::ToolOffer;
use super::turn::{FailedTurn, Turn};
use crate::http::api::Payload;
use crate::store::replies::{Call, Finish};

/// One model, ready to be asked. Threads may share it.
pub struct ModelClient {
    settings: ModelSettings,
    connection: Connection,
    most_billed_failures: usize,
}

impl ModelClient {
    /// Checks the address and the key. Nothing is sent.
    ///
    /// A turn is given up once `most_billed_failures` of its attempts have failed and been billed.
    pub fn connect(
        settings: &ModelSettings,
        most_billed_failures: usize,
        cancellation: Arc<dyn Cancellation>,
    ) -> Result<Self> {
        let connection = Connection::open(settings, cancellation)?;
        Ok(Self { settings: settings.clone(), connection, most_billed_failures })
    }

    /// Asks for the turn that follows `messages`, and tries again after errors that may pass.
    /// `is_still_wanted` is asked right before each attempt.
    ///
    /// If the cap does not fit the context beside the prompt, it asks once more with the room that there is.
    pub fn complete(
        &self,
        messages: &[Message],
        tools: Option<&ToolOffer>,
        is_still_wanted: impl Fn() -> bool,
    ) -> Result<Turn, FailedTurn> {
        let failure = match self.complete_with(&self.settings, messages, tools, &is_still_wanted) {
            Ok(turn) => return Ok(turn),
            Err(failure) => failure,
        };
        let ModelErrorKind::LittleRoom { tokens_left } = failure.error.kind else { return Err(failure) };
        let lowered = self.settings.with_lower_cap(tokens_left).filter(|_| failure.billed_calls.is_empty());
        let mut turn = self.complete_with(&lowered.ok_or(failure)?, messages, tools, &is_still_wanted)?;
        let remark = format!("the cap was lowered to the {tokens_left} tokens that the context had room for");
        turn.detail = Some(match turn.detail {
            Some(detail) => format!("{detail}; {remark}"),
            None => remark,
        });
        Ok(turn)
    }

    /// `settings` are those that shape the request.
    fn complete_with(
        &self,
        settings: &ModelSettings,
        messages: &[Message],
        tools: Option<&ToolOffer>,
        is_still_wanted: impl Fn() -> bool,
    ) -> Result<Turn, FailedTurn> {
        let adapter = self.settings.adapter();
        let route = adapter.route(&self.settings.parameters.served_as);
        let body = settings.request_body(messages, tools).to_string();
        let model = self.settings.name.to_string();

        let read_turn = if tools.is_some() { Turn::read_with_tools } else { Turn::read };

        let mut billed_calls = Vec::new();
        let result = self.connection.retry(|| {
            let attempt = match self.connection.send_if(&is_still_wanted, &route, &Payload::Json(&body)) {
                Ok(response) => read_turn(response, adapter, &model, self.settings.pricing),
                Err(error) if error.kind == ModelErrorKind::TimedOut => {
                    Err(FailedTurn { error, billed_calls: vec![self.unanswered_call()] })
                }
                Err(error) => return Err(error),
            };
            let mut failure = match attempt {
                Ok(turn) => return Ok(turn),
                Err(failure) => failure,
            };
            billed_calls.append(&mut failure.billed_calls);
            if billed_calls.len() >= self.most_billed_failures && failure.error.kind != ModelErrorKind::Fatal {
                failure.error.kind = ModelErrorKind::Failed;
            }
            Err(failure.error)
        });
        let mut turn = match result {
            Ok(turn) => turn,
            Err(error) => return Err(FailedTurn { error, billed_calls }),
        };
        if let Some(reason) = prompt_cut(&self.settings.provider, messages, tools, &turn) {
            turn.finish = Finish::TooLong;
            turn.detail = Some(reason);
        }
        billed_calls.append(&mut turn.calls);
        Ok(Turn { calls: billed_calls, ..turn })
    }

    /// The record of an attempt that got no response. It may be billed all the same, so its cost is unknown.
    fn unanswered_call(&self) -> Call {
        Call { model: self.settings.name.to_string(), ..Call::default() }
    }
}
