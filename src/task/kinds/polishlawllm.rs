//! PolishLawLLM-Benchmark's own questions and masked rulings, with its gold texts and its scoring.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::exams::three_option_prompt;
use crate::config::BuildConfig;
use crate::config::exams::ExamSettings;
use crate::law::exam::{ExamId, ExamType};
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::tables::marks::Marks;
use crate::tables::results::Profile;
use crate::tables::scores::{ANSWER_CORRECT, BASIS_CORRECT, QUOTATION};
use crate::task::item::ItemsWithGold;
use crate::task::kind::TaskKind;
use crate::task::metric::{ANSWER, Metric};
use crate::task::prompt::PromptTemplate;
use crate::task::provisions::QUOTATION_METRICS;
use crate::task::quotation::{self, QuotationMetrics};
use crate::task::sources::TaskSources;
use crate::task::{
    Askable, Dimension, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Slice, Task, TaskDescription,
    TaskRole,
};
use crate::text::idf::Idf;
use crate::text::option_letter::OptionLetter;
use crate::text::regex;
use crate::text::words::Words;

const NAME: &str = "polishlawllm";
pub const KIND: TaskKind = TaskKind::of_added_files(NAME, "polishlawllm[/exams|/rulings]", load);

/// Its scorer weighs a ruling's words by the codes of this year.
const YEAR_OF_RULINGS: &str = "2025";
/// The numbers of items that its published figures rest on.
const PUBLISHED_QUESTIONS: usize = 1994;
const PUBLISHED_RULINGS: usize = 50;

struct PolishLawLlmTask {
    name: String,
    /// Whether it is the task of exam questions, and not that of masked rulings.
    has_options: bool,
    items: ItemsWithGold<PublishedGold>,
    template: PromptTemplate,
    /// In the order of their ids.
    corpora: Arc<[CodeCorpus]>,
}

/// The right answer as that benchmark gives it.
struct PublishedGold {
    letters: Vec<OptionLetter>,
    basis: Option<String>,
    provision_text: Option<String>,
}

/// The articles of one code, which give words their weight.
struct CodeCorpus {
    /// The folder that it was added from, which is usually a year.
    folder: String,
    /// Such as `kpc`.
    code: String,
    /// An object from article number to text.
    json: String,
    weights: OnceLock<Idf>,
}

impl CodeCorpus {
    /// `None` unless the row's id is `polishlawllm/FOLDER/CODE`.
    fn of(row: FrameworkTextRow) -> Option<Self> {
        let (folder, code) = row.id.strip_prefix(NAME)?.strip_prefix('/')?.split_once('/')?;
        Some(Self { folder: folder.to_owned(), code: code.to_owned(), json: row.text, weights: OnceLock::new() })
    }

    fn has_year(&self) -> bool {
        self.folder.parse::<u16>().is_ok()
    }

    fn weights(&self) -> &Idf {
        self.weights.get_or_init(|| {
            let articles: BTreeMap<String, String> = serde_json::from_str(&self.json).unwrap_or_default();
            quotation::idf(articles.values().map(String::as_str), Profile::Reference)
        })
    }
}

fn load(sources: &TaskSources) -> Result<Vec<Box<dyn Task>>> {
    let exam_settings = BuildConfig::load(sources.workspace)?.exams;
    let mut items_by_task = BTreeMap::<String, Vec<_>>::new();
    for row in sources.tables.framework_items(NAME)? {
        items_by_task.entry(row.task.clone()).or_default().push(item_with_gold(row, &exam_settings)?);
    }
    if items_by_task.is_empty() {
        return Ok(Vec::new());
    }
    let corpora: Arc<[CodeCorpus]> =
        sources.tables.framework_texts(NAME)?.into_iter().filter_map(CodeCorpus::of).collect();
    let mut tasks: Vec<Box<dyn Task>> = Vec::new();
    for (name, items) in items_by_task {
        let has_options = items.iter().any(|(item, _)| !item.input.choices.is_empty());
        tasks.push(Box::new(PolishLawLlmTask {
            name,
            has_options,
            items: ItemsWithGold::new(items),
            template: sources.prompt_template(if has_options { "exams" } else { "rulings" })?,
            corpora: Arc::clone(&corpora),
        }));
    }
    Ok(tasks)
}

fn item_with_gold(row: FrameworkItemRow, exam_settings: &ExamSettings) -> Result<(Item, PublishedGold)> {
    let slices = Slice::read_stored(&row.id, &row.slices, &[Dimension::YEAR, Dimension::EXAM_TYPE])?;
    let input = Input { text: row.text, choices: row.choices, ..Input::default() };
    let mut item = Item { slices, ..Item::new(row.id, input) };
    item.input.law_date = row.date.or_else(|| exam_settings.list_date(exam_of(&item)?));
    let gold = PublishedGold {
        letters: row.answers.iter().filter_map(|letter| letter.parse().ok()).collect(),
        basis: row.legal_basis,
        provision_text: row.provision_text,
    };
    Ok((item, gold))
}

/// The exam that a question is from; `None` for a masked ruling.
fn exam_of(item: &Item) -> Option<ExamId> {
    let year = item.slice(Dimension::YEAR)?.parse().ok()?;
    let exam_type = ExamType::named_in(item.slice(Dimension::EXAM_TYPE)?).next()?;
    Some(ExamId { year, exam_type })
}

/// The abbreviation that a basis ends in, as a corpus is named: the `kpc` of `art. 5 k.p.c.`.
fn code_of(basis: &str) -> Option<String> {
    let abbreviation = regex!(r"(?i)(?:k\. ?r\. i o\.|[a-z.]+)$").find(basis.trim())?;
    Some(abbreviation.as_str().replace(['.', ' '], "").to_lowercase())
}

impl PolishLawLlmTask {
    /// From the corpus of the code that the basis ends in: that of the item's year, or one that was added with no year.
    fn word_weights(&self, item: &Item, basis: &str) -> Option<&Idf> {
        let code = code_of(basis)?;
        let year = item.slice(Dimension::YEAR).unwrap_or(YEAR_OF_RULINGS);
        let of_code = || self.corpora.iter().filter(|corpus| corpus.code == code);
        let of_year = of_code().find(|corpus| corpus.folder == year);
        let corpus = of_year.or_else(|| of_code().rfind(|corpus| !corpus.has_year()))?;
        Some(corpus.weights())
    }
}

impl Askable for PolishLawLlmTask {
    fn name(&self) -> &str {
        &self.name
    }

    fn kind(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        self.items.items()
    }

    fn template(&self) -> &str {
        self.template.text()
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        if self.has_options { three_option_prompt(&self.template, input) } else { self.template.render_input(input) }
    }
}

impl Task for PolishLawLlmTask {
    fn about(&self) -> TaskDescription {
        let (what, published) =
            if self.has_options { ("questions", PUBLISHED_QUESTIONS) } else { ("masked rulings", PUBLISHED_RULINGS) };
        let description = "Its own items and gold texts, scored by its own rules: the basis must be spelt as its key spells it. \
            The prompt and the reading of replies are ours.";
        let held = self.items().len();
        let caveat = format!("Its published figures rest on {published} {what}, and the files added here hold {held}.");
        TaskDescription::new(&format!("PolishLawLLM-Benchmark: {what}"), description, TaskRole::Benchmark)
            .with_caveat(caveat)
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        let gold = self.items.gold(item)?;
        Some(KeyView {
            letters: &gold.letters,
            words: gold.basis.as_slice().to_vec(),
            quotations: gold.provision_text.as_slice(),
            provision_text: gold.provision_text.as_deref(),
            ..KeyView::default()
        })
    }

    fn grade(&self, _: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        let gold = self.items.required_gold(reply.item)?;
        let right_basis = gold.basis.as_deref().unwrap_or_default();
        let parsed = reply.parsed();
        let mut marks = Marks::default();
        marks.set(QUOTATION, parsed.stored_quotation());
        if self.has_options {
            marks.set(ANSWER_CORRECT, parsed.chooses_one_of(&gold.letters));
        }
        marks.set(BASIS_CORRECT, Words::as_reference(&parsed.basis) == Words::as_reference(right_basis));
        if let Some(right_text) = &gold.provision_text {
            let weights = self.word_weights(reply.item, right_basis);
            QuotationMetrics::of(&parsed.quotation, right_text, weights, Profile::Reference).add_to(&mut marks);
        }
        Ok(Grade {
            is_readable: if self.has_options { parsed.letter.is_some() } else { !parsed.basis.trim().is_empty() },
            is_cut_short: parsed.is_cut_short,
            answer: parsed.letter.map(|letter| letter.to_string()),
            remark: None,
            marks,
            omitted_parts: parsed.omitted_parts(),
            named_parts: parsed.named_parts,
        })
    }

    fn profile(&self) -> Option<Profile> {
        Some(Profile::Reference)
    }

    fn metrics(&self) -> Vec<Metric> {
        let mut metrics = Vec::new();
        if self.has_options {
            metrics.push(ANSWER);
        }
        let meaning = "The basis is spelt as the key's, but for ASCII punctuation and letter case.";
        metrics.push(Metric::rate("basis_correct", "basis", meaning, |score| score.basis_correct));
        metrics.extend(QUOTATION_METRICS);
        metrics
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_basis_names_its_corpus_by_its_last_word() {
        assert_eq!(code_of("art. 5 § 1 K.p.c. ").as_deref(), Some("kpc"));
        assert_eq!(code_of("art. 5 k.r. i o.").as_deref(), Some("krio"));
        assert_eq!(code_of("art. 5"), None);
    }
}
