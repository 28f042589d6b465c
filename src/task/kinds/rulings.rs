//! The `rulings` task: name the article that is hidden in a court's reasoning, and quote it.

use anyhow::Result;
use chrono::Datelike;

use crate::law::citation::CitedProvision;
use crate::tables::items::{MaskedRulingRow, Tier};
use crate::task::item::ItemsWithGold;
use crate::task::kind::TaskKind;
use crate::task::metric::Metric;
use crate::task::prompt::PromptTemplate;
use crate::task::provisions::{
    ARTICLE, BASIS, BasisRule, EVERY_MARK, FAULT_METRICS, NOT_COMPARABLE, ProvisionGold, QUOTATION_METRICS,
};
use crate::task::sources::TaskSources;
use crate::task::{
    Askable, Dimension, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Slice, Task, TaskDescription,
    TaskRole,
};

const NAME: &str = "rulings";
pub const KIND: TaskKind = TaskKind::new(NAME, load);

struct RulingsTask {
    items: ItemsWithGold<ProvisionGold>,
    template: PromptTemplate,
}

fn load(sources: &TaskSources) -> Result<Vec<Box<dyn Task>>> {
    let rows: Vec<MaskedRulingRow> = sources.tables.read()?;
    let items = ItemsWithGold::new(rows.into_iter().map(item_with_gold));
    Ok(vec![Box::new(RulingsTask { items, template: sources.prompt_template(NAME)? })])
}

fn item_with_gold(row: MaskedRulingRow) -> (Item, ProvisionGold) {
    let slices = slices(&row);
    let has_marked_quotation = row.has_marked_quotation();
    let article = row.hidden().citation();
    let mut citations: Vec<CitedProvision> =
        row.units.into_iter().map(|unit| CitedProvision { unit, ..article.clone() }).collect();
    if citations.is_empty() {
        citations.push(article.clone());
    }
    let texts = [row.provision_text.clone(), row.cited_text, row.other_text, row.other_cited_text];
    let quotations = if has_marked_quotation { texts.into_iter().flatten().collect() } else { Vec::new() };
    let gold = ProvisionGold {
        citations,
        basis_rule: BasisRule::AnyOne,
        quotations,
        text: row.provision_text,
        print_id: row.version_id,
    };
    let input = Input { text: row.masked_text, law_date: Some(row.law_date), ..Input::default() };
    let item = Item {
        cluster: row.ruling_id,
        topic: Some(article.to_string()),
        first_seen: Some(row.law_date),
        slices,
        ..Item::new(row.id, input)
    };
    (item, gold)
}

fn slices(row: &MaskedRulingRow) -> Vec<Slice> {
    let slices = [
        Some(Dimension::YEAR.slice(row.law_date.year())),
        Some(Dimension::ACT.slice(&row.act)),
        Some(Dimension::WORDING.slice(row.wording)),
        row.area.map(|area| Dimension::AREA.slice(area)),
        row.split.map(|split| Dimension::SPLIT.slice(split)),
        row.court_level.map(|level| Dimension::COURT_LEVEL.slice(level)),
        row.tier.map(|tier| Dimension::TIER.slice(tier)),
    ];
    slices.into_iter().flatten().collect()
}

impl Askable for RulingsTask {
    fn name(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        self.items.items()
    }

    fn template(&self) -> &str {
        self.template.text()
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        self.template.render_input(input)
    }
}

impl Task for RulingsTask {
    fn about(&self) -> TaskDescription {
        let description = "A court's reasoning with one article hidden: its citations, and the passages that restate it. \
            A model names the article and quotes it. An item is strict if no automatic check suspects \
            that the rule can still be read, that a fact is hidden, or that there are two answers.";
        TaskDescription::new("Masked rulings", description, TaskRole::Benchmark).with_caveat(NOT_COMPARABLE)
    }

    fn leading_slice(&self) -> Option<Slice> {
        Some(Dimension::TIER.slice(Tier::Strict))
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        Some(self.items.gold(item)?.key_view())
    }

    fn grade(&self, context: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        Ok(self.items.required_gold(reply.item)?.grade(context, reply, None))
    }

    fn metrics(&self) -> Vec<Metric> {
        [ARTICLE, BASIS, EVERY_MARK].into_iter().chain(QUOTATION_METRICS).chain(FAULT_METRICS).collect()
    }
}
