//! Model APIs on loopback: the bodies that the providers document, and a workspace that asks them.

use std::process::Command;

use serde_json::{Value, json};

use super::server::{Reply, Request, Server};
use super::{Run, Workspace, finish};

pub const KEY: &str = "sk-made-up-0123456789";
pub const COMPLETIONS: &str = "/v1/chat/completions";
pub const PRICES: &str = "prices = { input = 1000, cache_read = 100, cache_write = 2000, output = 10000 }";

/// 400 tokens in and 10 out, which cost $0.50 at `PRICES`.
pub fn completion(text: &str) -> Value {
    json!({
        "model": "m-2099",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}],
        "usage": {"prompt_tokens": 400, "completion_tokens": 10, "total_tokens": 410},
    })
}

pub fn message(text: &str) -> Value {
    json!({
        "model": "m-2099",
        "content": [{"type": "thinking", "thinking": "A?"}, {"type": "text", "text": text}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 400, "output_tokens": 10},
    })
}

pub fn says(text: &str) -> Reply {
    Reply::json(200, &completion(text))
}

pub fn error(status: u16, error: Value) -> Reply {
    Reply::json(status, &json!({ "error": error }))
}

pub fn prompt(request: &Request) -> String {
    request.json()["messages"][0]["content"].as_str().unwrap().to_owned()
}

pub struct Chat {
    pub workspace: Workspace,
    pub server: Server,
}

impl Chat {
    /// The made-up exam, retries with no pause, and prices for the model `m` of three providers.
    pub fn new() -> Self {
        Self::on(Workspace::with_exam())
    }

    pub fn on(workspace: Workspace) -> Self {
        let chat = Self { workspace, server: Server::start() };
        chat.configure("");
        let models = ["openai", "anthropic", "gemini"].map(|name| format!("[models.'{name}/m']\n{PRICES}\n"));
        chat.workspace.write("pipelines/models.toml", models.concat());
        chat
    }

    /// `more` goes on from the `[requests]` table.
    pub fn configure(&self, more: &str) {
        let requests = "[requests]\nfirst_retry_seconds = 0.001\nattempts = 4\nbatch_poll_seconds = 0.01";
        self.workspace.write("pipelines/providers.toml", format!("{requests}\n{more}"));
    }

    /// `args` are parted by spaces.
    pub fn command(&self, model: &str, args: &str) -> Command {
        let mut command = self.workspace.command(&["eval", "--model", model, "--base-url", &self.server.url]);
        command.args(args.split_whitespace());
        command.envs(["OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER"].map(|name| (format!("{name}_API_KEY"), KEY)));
        command
    }

    pub fn eval(&self, model: &str, args: &str) -> Run {
        finish(&mut self.command(model, args))
    }

    /// Scores, and gives the replies that count.
    pub fn responses(&self) -> Vec<Value> {
        self.workspace.ok(&["score"]);
        self.workspace.table("responses").into_iter().filter(|row| row["left_out"].is_null()).collect()
    }

    pub fn stored_text(&self) -> String {
        let files = walkdir::WalkDir::new(self.workspace.path("")).into_iter().flatten();
        files.filter_map(|file| Some(String::from_utf8_lossy(&std::fs::read(file.path()).ok()?).into_owned())).collect()
    }
}
