//! What people call the acts, provisions and items that the tables know by ids.

use std::collections::HashMap;

use anyhow::Result;

use crate::law::act::{ActId, ActRef};
use crate::law::citation::CitedProvision;
use crate::law::exam::ExamId;
use crate::law::verify::Corpus;
use crate::present::score_tables::AnsweredTask;
use crate::present::wording::{exam_name, with_journal_places, with_raised_indexes};
use crate::tables::items::MaskedItemId;
use crate::tables::publish::Tables;
use crate::task::{Dimension, Item, KeyView, Task, TaskRole};

pub struct Names<'a> {
    law: &'a Corpus,
    /// The rulings behind the answered tasks' items, by id.
    rulings: HashMap<String, NamedRuling>,
}

struct NamedRuling {
    name: String,
    url: Option<String>,
}

impl<'a> Names<'a> {
    pub fn read(tables: &Tables, law: &'a Corpus, answered_tasks: &[AnsweredTask]) -> Result<Self> {
        let items = answered_tasks.iter().flat_map(|answered| answered.task.items());
        let ids = items.filter_map(|item| Some(MaskedItemId::parts_of(&item.id)?.0.to_owned())).collect();
        let mut rulings = HashMap::new();
        for ruling in tables.ruling_headings(ids)? {
            let signature = ruling.signature.unwrap_or_else(|| "A ruling with no signature".to_owned());
            let name = ruling.court.map_or_else(|| signature.clone(), |court| format!("{signature}, {court}"));
            rulings.insert(ruling.id, NamedRuling { name, url: ruling.url });
        }
        Ok(Self { law, rulings })
    }

    /// The act's title, such as `Kodeks cywilny` or `ustawa o własności lokali`.
    pub fn act_title(&self, act: &ActRef) -> String {
        let title = match act {
            ActRef::Known(id) => self.title_of(id),
            ActRef::Unlisted(name) => Some(name.title.as_str()),
            ActRef::Unnamed => None,
        };
        match title {
            Some(title) if title.starts_with(char::is_lowercase) && !act.id().is_some_and(ActId::is_european) => {
                format!("ustawa {title}")
            }
            Some(title) if title.starts_with(char::is_lowercase) => format!("{} ({title})", self.act_in_brief(act)),
            Some(title) => title.to_owned(),
            None if act.id().is_some_and(ActId::is_european) => self.act_in_brief(act),
            None => with_journal_places(&act.to_string()),
        }
    }

    /// The act's abbreviation, such as `k.c.`, or else its title.
    pub fn act_in_brief(&self, act: &ActRef) -> String {
        match (self.abbreviation(act), act.id()) {
            (Some(abbreviation), _) => abbreviation.to_owned(),
            (None, Some(id)) if id.is_european() => id.to_string().replacen("EU/", "UE ", 1),
            (None, _) => self.act_title(act),
        }
    }

    fn abbreviation(&self, act: &ActRef) -> Option<&str> {
        Some(self.law.registry.get(act.id()?)?.abbreviations.first()?)
    }

    fn title_of(&self, id: &ActId) -> Option<&str> {
        if let Some(listed) = self.law.registry.get(id) {
            return Some(&listed.name.title);
        }
        let print = self.law.statutes.all_prints().find(|print| print.act.id() == Some(id))?;
        Some(&print.name.title)
    }

    /// The provision as a lawyer writes it: `art. 385¹ § 1 k.c.`.
    pub fn provision(&self, citation: &CitedProvision) -> String {
        let unit = with_raised_indexes(&citation.unit.to_string());
        let act = self.act_in_brief(&citation.act);
        match act.strip_prefix("ustawa ") {
            Some(title) => format!("{unit} ustawy {title}"),
            None if self.abbreviation(&citation.act).is_some() || citation.act == ActRef::Unnamed => {
                format!("{unit} {act}")
            }
            None => format!("{unit}, {act}"),
        }
    }

    /// As `provision`, of a citation that a table holds only as text.
    pub fn stored_provision(&self, stored: &str) -> String {
        match self.law.citations(stored).first() {
            Some(citation) if citation.act.id().is_some() => self.provision(citation),
            _ => with_raised_indexes(stored),
        }
    }

    /// Such as `Notaries’ exam 2024, question 17`.
    pub fn item(&self, task: &dyn Task, item: &Item, key: &KeyView) -> String {
        if let Some(name) = question_name(&item.id).or_else(|| self.masked_ruling_name(&item.id)) {
            return name;
        }
        let about = task.about();
        let kind =
            item.slice(Dimension::KIND).filter(|_| matches!(about.role, TaskRole::Adversarial | TaskRole::Verifier));
        let Some(kind) = kind else {
            return format!("{}, item {}", about.title, item.id.rsplit('/').next().unwrap_or_default());
        };
        let kind = kind.replace('_', " ");
        let mut parts = vec![match item.slice(Dimension::CASE) {
            Some("trap") => format!("{kind}, trap"),
            // The kind is that of its trap, and is not true of the twin.
            Some(_) => "honest twin".to_owned(),
            None => kind,
        }];
        parts.extend(self.provisions_of(task, item, key).first().map(|citation| self.provision(citation)));
        format!("{}: {}", about.title, parts.join(", "))
    }

    /// The provisions that an item is about: its key's, or for a case of the verifier those that its text cites.
    pub fn provisions_of(&self, task: &dyn Task, item: &Item, key: &KeyView) -> Vec<CitedProvision> {
        if key.citations.is_empty() && task.about().role == TaskRole::Verifier {
            return self.law.citations(&item.input.text);
        }
        key.citations.to_vec()
    }

    fn masked_ruling_name(&self, item_id: &str) -> Option<String> {
        let (ruling_id, article) = MaskedItemId::parts_of(item_id)?;
        Some(format!("{}: {} hidden", self.rulings.get(ruling_id)?.name, self.provision(&article.citation())))
    }

    /// The page of the ruling that a masked item was made from.
    pub fn ruling_url(&self, item_id: &str) -> Option<&str> {
        let url = self.rulings.get(MaskedItemId::ruling_in(item_id)?)?.url.as_deref()?;
        url.starts_with("https://").then_some(url)
    }
}

/// Such as `Dz.U. 1964 poz. 93`. An act of the European Union has none, and is known by its name.
pub fn journal_place(id: &ActId) -> Option<String> {
    (!id.is_european()).then(|| with_journal_places(&id.to_string()))
}

/// The name of an entrance exam's question, or `None` for any other id.
fn question_name(item_id: &str) -> Option<String> {
    let (exam, number) = item_id.rsplit_once('-')?;
    let exam: ExamId = exam.parse().ok()?;
    Some(format!("{} {}, question {}", exam_name(exam.exam_type), exam.year, number.parse::<u32>().ok()?))
}
