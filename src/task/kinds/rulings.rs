//! The `rulings` task: name the article that is hidden in a court's reasoning, and quote it.

use anyhow::Result;
use chrono::Datelike;
use minijinja::context;

use crate::config::Source;
use crate::law::citation::CitedProvision;
use crate::tables::items::MaskedRulingRow;
use crate::task::marking::{ARTICLE, BASIS, Marker, WITH_TEXT};
use crate::task::metric::Metric;
use crate::task::{About, Attempt, Gold, Grade, Input, Item, Loader, Role, Task};

pub const NAME: &str = "rulings";

struct Rulings {
    items: Vec<Item>,
    template: Source,
}

pub fn load(loader: &Loader) -> Result<Vec<Box<dyn Task>>> {
    let items = loader.tables.read::<MaskedRulingRow>()?.into_iter().map(item).collect();
    Ok(vec![Box::new(Rulings { items, template: Source::read(loader.workspace, "prompts/rulings.txt")? })])
}

/// Any of the units that the court cites, and no other.
fn names_the_basis(
    cited: &[CitedProvision],
    right: &[CitedProvision],
    is_same: fn(&CitedProvision, &CitedProvision) -> bool,
) -> Option<bool> {
    Some(!cited.is_empty() && cited.iter().all(|named| right.iter().any(|right| is_same(named, right))))
}

fn item(row: MaskedRulingRow) -> Item {
    let whole = row.hidden().citation();
    let mut citations: Vec<CitedProvision> =
        row.units.into_iter().map(|unit| CitedProvision { unit, ..whole.clone() }).collect();
    citations.extend(citations.is_empty().then(|| whole.clone()));
    let quotations = [row.provision_text.clone(), row.cited_text, row.other_text, row.other_cited_text];
    let slices = [
        Some(format!("year={}", row.law_date.year())),
        Some(format!("act={}", row.act)),
        Some(format!("wording={}", row.wording)),
        row.area.map(|area| format!("area={area}")),
        row.split.map(|split| format!("split={split}")),
        row.court_level.map(|level| format!("court_level={level}")),
    ];
    Item {
        id: row.id,
        input: Input { text: row.masked_text, law_date: Some(row.law_date), ..Input::default() },
        gold: Some(Gold {
            citations,
            quotations: quotations.into_iter().flatten().collect(),
            text: row.provision_text,

            version_id: row.version_id,
            ..Gold::default()
        }),
        cluster: row.ruling_id,
        topic: Some(whole.to_string()),
        judges: None,
        first_seen: Some(row.law_date),
        slices: slices.into_iter().flatten().collect(),
    }
}

impl Task for Rulings {
    fn name(&self) -> &str {
        NAME
    }

    fn about(&self) -> About {
        let description = "A common court's reasoning with one article hidden: its citations, and the passages that restate it. \
            A model names the article and quotes it.";
        About::new("Masked rulings", description, Role::Benchmark).not_comparable()
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        crate::task::render(&self.template, context! { text => input.text.as_str(), law_date => input.polish_date() })
    }

    fn grade(&self, marker: &Marker, gold: &Gold, attempt: &Attempt) -> Grade {
        marker.grade(gold, &attempt.item.input, &attempt.understood(), names_the_basis)
    }

    fn metrics(&self) -> Vec<Metric> {
        [ARTICLE, BASIS].into_iter().chain(WITH_TEXT).collect()
    }
}
