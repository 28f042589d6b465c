//! The `rulings` task: name the article that is hidden in a court's reasoning, and quote it.

use anyhow::Result;
use chrono::Datelike;
use minijinja::context;

use super::marking::{self, ARTICLE, BASIS, Marker};
use super::reply::{self, Understood};
use super::{Gold, Grade, Input, Item, Measure, Task};
use crate::config::Source;
use crate::law::citation::Citation;
use crate::law::exam::Letter;
use crate::tables::items::MaskedRulingRow;
use crate::tables::publish::Tables;
use crate::tables::results::ScoreRow;
use crate::workspace::Workspace;

pub const NAME: &str = "rulings";

pub struct Rulings {
    items: Vec<Item>,
    template: Source,
}

impl Rulings {
    pub fn load(workspace: &Workspace, tables: &Tables) -> Result<Self> {
        let items = tables.read::<MaskedRulingRow>()?.into_iter().map(item).collect();
        Ok(Self { items, template: Source::read(workspace, "prompts/rulings.txt")? })
    }
}

fn item(row: MaskedRulingRow) -> Item {
    let whole = row.hidden().citation();
    let mut citations: Vec<Citation> = row.units.into_iter().map(|unit| Citation { unit, ..whole.clone() }).collect();
    citations.extend(citations.is_empty().then(|| whole.clone()));
    let quotations = [row.provision_text, row.cited_text, row.other_text, row.other_cited_text];
    let slices = [
        Some(format!("year={}", row.law_date.year())),
        Some(format!("wording={}", row.wording)),
        row.area.map(|area| format!("area={area}")),
        row.court_level.map(|level| format!("court_level={level}")),
    ];
    Item {
        id: row.id,
        input: Input { text: row.masked_text, choices: Vec::new(), law_date: Some(row.law_date) },
        gold: Some(Gold {
            answers: Vec::new(),
            citations,
            quotations: quotations.into_iter().flatten().collect(),
            version_id: row.version_id,
        }),
        cluster: whole.to_string(),
        slices: slices.into_iter().flatten().collect(),
    }
}

impl Task for Rulings {
    fn name(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        super::render(&self.template, context! { text => input.text.as_str(), law_date => input.polish_date() })
    }

    fn grade(&self, marker: &Marker, gold: &Gold, _: &Input, reply: &str, _: &[Letter]) -> Grade {
        let Understood { basis, quotation, is_cut_short, .. } = reply::understand(reply, &[]);
        let cited = marker.citations(&basis);
        let names_only = |is_same: fn(&Citation, &Citation) -> bool| {
            !cited.is_empty() && cited.iter().all(|named| gold.citations.iter().any(|right| is_same(named, right)))
        };
        let basis_correct = names_only(Citation::is_same_provision);
        let quotation = marker.quotation(gold, &quotation);
        Grade {
            outcome: marking::outcome(is_cut_short, !cited.is_empty()),
            answer: None,
            answer_correct: None,
            basis_correct: Some(basis_correct),
            article_correct: Some(names_only(Citation::is_same_article)),
            quotation,
            all_pass: quotation.map(|metrics| basis_correct && metrics.exact_match == 1.0),
            cited: cited.iter().map(Citation::to_string).collect(),
        }
    }

    fn aggregate(&self, scores: &[&ScoreRow]) -> Vec<Measure> {
        marking::means(&[ARTICLE, BASIS], scores)
    }
}
