//! A set-up on one task: what a model is given besides the task's own prompt.
//!
//! `statute_book` finds provisions, `hits_file` reads someone else's, and `examples` chooses solved items.
//! `variables` puts them into the set-up's templates. With tools, a [`Conversation`] answers the model's calls
//! from the `toolbox`.

pub mod arguments;
mod conversation;
mod examples;
pub mod hits_file;
mod query;
mod statute_book;
mod toolbox;
mod variables;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub use self::conversation::{Conversation, TurnSizes};
use self::examples::Examples;
use self::hits_file::HitsFile;
use self::statute_book::{Passage, StatuteBook};
use self::toolbox::Toolbox;
use self::variables::SetupTemplates;
use crate::config::setups::{Setup, SetupKind, ToolCaps};
use crate::model::{Message, RequestParts};
use crate::store::replies::conversations::ToolTurn;
use crate::store::replies::{SetupRecord, StoredSetup};
use crate::tables::publish::Tables;
use crate::tables::results::RetrievedProvision;
use crate::task::{Askable, Input, Item, Task};
use crate::text::display::counted;
use crate::text::sha256;
use crate::workspace::Workspace;

/// How much of the hash of a set-up's settings stands among a reply's own.
const HASH_DIGITS: usize = 12;

/// What a model is first sent about one item.
pub struct Briefing {
    /// The system prompt and the examples.
    pub preamble: Vec<Message>,
    pub prompt: String,
    /// The provisions in `prompt`, or `None` if the set-up gives none.
    pub retrieved: Option<Vec<RetrievedProvision>>,
}

/// Where the law comes from.
enum LawSource {
    Nowhere,
    Key(Arc<StatuteBook>),
    Search(Arc<StatuteBook>),
    File(Arc<StatuteBook>, HitsFile),
    Tools(Arc<StatuteBook>),
}

/// A set-up, ready for the items of one task. Threads may share it.
pub struct TaskSetup<'a> {
    declared: Setup,
    task: &'a dyn Task,
    /// The task itself, or a judge's work on it, which is always closed.
    asked: &'a dyn Askable,
    templates: SetupTemplates,
    source: LawSource,
    examples: Option<Examples<'a>>,
    /// What is kept with each reply.
    pub stored: StoredSetup,
}

impl<'a> TaskSetup<'a> {
    pub fn load(
        workspace: &Workspace,
        tables: &Tables,
        declared: Setup,
        task: &'a dyn Task,
        asked: &'a dyn Askable,
    ) -> Result<Self> {
        let templates = SetupTemplates::load(workspace, &declared, asked)?;
        let needs_statutes = declared.kind != SetupKind::Closed || declared.examples > 0;
        let book = needs_statutes.then(|| StatuteBook::open(workspace, tables)).transpose()?.map(Arc::new);
        let examples = match &book {
            Some(book) if declared.examples > 0 => Some(Examples::of(task, declared.examples, Arc::clone(book))?),
            _ => None,
        };
        let source = match (book, declared.kind, &declared.hits_file) {
            (None, ..) | (_, SetupKind::Closed, _) => LawSource::Nowhere,
            (Some(book), SetupKind::Oracle, _) => LawSource::Key(book),
            (Some(book), SetupKind::Retrieval, None) => LawSource::Search(book.ready_to_search()?),
            (Some(book), SetupKind::Retrieval, Some(path)) => {
                let file = HitsFile::read(&workspace.root().join(path), task, &book, declared.hits)?;
                LawSource::File(book, file)
            }
            (Some(book), SetupKind::Tools, _) => LawSource::Tools(book.ready_to_search()?),
        };
        let settings = settings_of(&declared, &templates, &source, examples.as_ref());
        let record = SetupRecord { name: declared.name.clone(), task_template: asked.template().to_owned(), settings };
        Ok(Self { declared, task, asked, templates, source, examples, stored: StoredSetup(Arc::new(record)) })
    }

    /// The name with a hash of all that it adds, for the keys of its replies. `closed` adds nothing to them.
    pub fn fingerprint(&self) -> Option<String> {
        let SetupRecord { name, settings, .. } = self.stored.0.as_ref();
        (!self.is_closed()).then(|| format!("{name}+{:.HASH_DIGITS$}", sha256(settings.to_string())))
    }

    /// The task's own template, or nothing if the set-up's template sends none of it.
    pub fn sent_task_template(&self) -> &str {
        if self.templates.has_task_prompt { self.asked.template() } else { "" }
    }

    pub fn is_closed(&self) -> bool {
        self.declared.is_closed()
    }

    /// `None` if the model has no tools.
    pub fn tool_caps(&self) -> Option<ToolCaps> {
        matches!(self.source, LawSource::Tools(_)).then_some(self.declared.caps)
    }

    pub fn request_parts(&self) -> RequestParts {
        RequestParts { has_system_prompt: self.declared.system.is_some(), has_tools: self.tool_caps().is_some() }
    }

    /// Those of `items` that can be asked in this set-up. It is an error if there are some and none can.
    pub fn askable<'i>(&self, mut items: Vec<&'i Item>) -> Result<Vec<&'i Item>> {
        let count = items.len();
        let lack = match &self.source {
            LawSource::Nowhere => return Ok(items),
            LawSource::Key(_) => {
                items.retain(|item| self.task.key_view(item).is_some_and(|key| key.provision_text.is_some()));
                "no text of the key's provision"
            }
            LawSource::File(_, file) => {
                items.retain(|item| file.has(item));
                "no entry in the file of hits"
            }
            LawSource::Search(_) | LawSource::Tools(_) => {
                items.retain(|item| item.input.law_date.is_some());
                "no day whose law applies"
            }
        };
        let (name, task) = (&self.declared.name, self.asked.name());
        ensure!(count == 0 || !items.is_empty(), "the set-up `{name}` cannot ask `{task}`: its items have {lack}");
        if let left_out @ 1.. = count - items.len() {
            tracing::info!("the set-up `{name}` does not ask {} with {lack}", counted(left_out, "item"));
        }
        Ok(items)
    }

    /// `input` is the item's, with its options in the order in which they are shown.
    pub fn brief(&self, item: &Item, input: &Input) -> Result<Briefing> {
        let passages = self.passages_for(item).with_context(|| format!("the item `{}`", item.id))?;
        let given = passages.as_deref().unwrap_or_default();
        let mut preamble = Vec::from_iter(self.templates.system_prompt(self.asked, input, given)?.map(Message::system));
        if let Some(examples) = &self.examples {
            for example in examples.for_item(item)? {
                let own_passages = if passages.is_some() { example.passages } else { Vec::new() };
                preamble.push(Message::user(self.templates.prompt(self.asked, example.input, &own_passages)?));
                preamble.push(Message::assistant(example.answer));
            }
        }
        Ok(Briefing {
            preamble,
            prompt: self.templates.prompt(self.asked, input, given)?,
            retrieved: passages.map(|passages| Passage::provisions_in(&passages)),
        })
    }

    /// The item's conversation with tools, which goes on from `turns`. It is `None` if the model has no tools.
    pub fn conversation(&self, item: &Item, turns: Vec<ToolTurn>) -> Option<Conversation<'_>> {
        let LawSource::Tools(book) = &self.source else { return None };
        let toolbox = Toolbox { book, day: item.input.law_date?, hits: self.declared.hits };
        Some(Conversation::new(toolbox, self.declared.caps, turns))
    }

    /// The sizes of the requests of one conversation, for its cost. Without tools there is one request.
    pub fn turn_sizes(&self) -> TurnSizes {
        TurnSizes::under(self.tool_caps())
    }

    fn passages_for(&self, item: &Item) -> Result<Option<Vec<Passage>>> {
        Ok(Some(match &self.source {
            LawSource::Nowhere | LawSource::Tools(_) => return Ok(None),
            LawSource::Key(book) => book.passages_of_key(&self.task.key_view(item).unwrap_or_default(), item)?,
            LawSource::File(book, file) => file.passages_for(item, book)?,
            LawSource::Search(book) => {
                let day = item.input.law_date.context("it has no day whose law applies")?;
                book.search(&query::for_input(&item.input), day, self.declared.hits)?
            }
        }))
    }
}

/// All that a set-up adds to a task's prompt. It is hashed, so a change to any of it starts a run apart.
fn settings_of(declared: &Setup, templates: &SetupTemplates, source: &LawSource, examples: Option<&Examples>) -> Value {
    if declared.is_closed() {
        return Value::Null;
    }
    let mut settings = json!({"kind": declared.kind, "has_task_prompt": templates.has_task_prompt});
    if let Some(system) = &declared.system {
        settings["system"] = json!(system);
    }
    if let Some(template) = templates.text() {
        settings["template"] = json!(template);
    }
    if let Some(examples) = examples {
        settings["examples"] = json!(examples.usual_ids());
    }
    match source {
        LawSource::Nowhere | LawSource::Key(_) => return settings,
        LawSource::Search(_) => {}
        LawSource::File(_, file) => settings["hits_file_sha256"] = json!(file.hash),
        LawSource::Tools(_) => {
            settings["caps"] = json!(declared.caps);
            settings["tools_sha256"] = json!(sha256(json!(toolbox::definitions()).to_string()));
        }
    }
    settings["hits"] = json!(declared.hits);
    settings
}
