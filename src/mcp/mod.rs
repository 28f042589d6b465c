//! `aplikant mcp`: the law's front door, served to an assistant by the Model Context Protocol.
//!
//! `rmcp` speaks the protocol in all its revisions. `tools` declares what can be called, `calls` reads a call's
//! arguments, and `answers` asks the [`Law`] and lays its results out for a model, within a `room`.

mod answers;
pub mod calls;
mod input;
mod room;
mod tools;

use std::sync::Arc;

use anyhow::{Context, Result};
use chrono::NaiveDate;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Semaphore;

use self::calls::{Call, CallError};
use self::tools::{LawTool, TOOLS};
use crate::eval::arguments::quoted;
use crate::library::Law;

/// Further calls wait, so that a burst of them does not take the memory of all at once.
const MOST_CALLS_AT_ONCE: usize = 4;

const INSTRUCTIONS: &str = "These tools give the text of Polish statutes as it read on a day, from official prints \
and amending acts. Do not quote or cite Polish law from memory: find provisions with `search`, read them with `show`, \
and check your draft with `verify`. Give `on` whenever the facts are not of today. Only some acts are held, so what is \
`unchecked` or not held may still be right. Tell the user what the `note` says when a `wording` is not `confirmed`, and pass on any `warning`.";

/// The law that is served.
pub struct ServedLaw {
    pub law: Law,
    /// It goes into every result, as an assistant's user does not see stderr.
    pub warning: Option<String>,
    /// The day of a call that names none. It is asked each time, as a server may run for days.
    pub today: fn() -> NaiveDate,
}

/// Answers on stdout until stdin is closed.
pub fn serve(served: ServedLaw) -> Result<()> {
    let server = Server { served: Arc::new(served), turns: Semaphore::new(MOST_CALLS_AT_ONCE) };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        let (requests, responses) = rmcp::transport::stdio();
        match rmcp::serve_server(server, (input::mended(requests), responses)).await {
            Ok(running) => running.waiting().await.map(drop).context("the server failed"),
            // A client may leave before its first call, as one that only asks what is served does.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("the client did not start as an MCP client does"),
        }
    });
    // Nobody is left to read the answer to a call that is still running.
    runtime.shutdown_background();
    outcome
}

struct Server {
    served: Arc<ServedLaw>,
    turns: Semaphore,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("aplikant", env!("CARGO_PKG_VERSION")).with_title("Polish statutes"))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(LawTool::declaration).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == request.name) else {
            let names: Vec<&str> = TOOLS.iter().map(|tool| tool.name).collect();
            let message = format!("there is no tool `{}`; the tools are {}", quoted(&request.name), names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let _turn = self.turns.acquire().await;
        let served = Arc::clone(&self.served);
        let arguments = request.arguments.unwrap_or_default();
        // On a thread of its own, a slow call holds up no other, and a panic ends only that call.
        let result = tokio::task::spawn_blocking(move || served.answer(tool, &arguments)).await;
        Ok(result.unwrap_or_else(|_| failure("aplikant failed on this call; the server's log says where.")).into())
    }
}

impl ServedLaw {
    fn answer(&self, tool: &LawTool, arguments: &JsonObject) -> CallToolResult {
        let call = Call::read(arguments, &tool.argument, tool.options, (self.today)());
        match call.and_then(|call| (tool.answer)(&self.law, &call)) {
            Ok(mut answer) => {
                if let Some(warning) = &self.warning {
                    answer["warning"] = warning.as_str().into();
                }
                CallToolResult::structured(answer)
            }
            Err(CallError::Mistake(mistake)) => failure(&format!("{mistake}. {}", tool.argument.usage(tool.name))),
            Err(CallError::Fault(error)) => {
                tracing::error!("{error:#}");
                failure(&format!("{error:#}. Nothing was looked up or checked."))
            }
        }
    }
}

/// A result that the model reads, where an error of the protocol might be kept from it.
fn failure(message: &str) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(format!("Error: {message}"))])
}
