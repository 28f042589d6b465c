//! PolishLawLLM-Benchmark's own questions and masked rulings, with its gold texts and its scoring.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use anyhow::Result;
use minijinja::context;

use super::exams;
use crate::config::{Config, Source};
use crate::law::exam::{ExamId, ExamType};
use crate::tables::frameworks::FrameworkItemRow;
use crate::tables::results::Profile;
use crate::task::marking::{ANSWER, WITH_TEXT};
use crate::task::metric::{Group, Metric};
use crate::task::quotation::{self, Metrics};
use crate::task::{About, Attempt, Gold, Grade, Input, Item, Loader, Marker, Role, Task};
use crate::text::idf::Idf;
use crate::text::regex;
use crate::text::words::Words;

pub const NAME: &str = "polishlawllm";
/// Its scorer weighs a ruling's words by the codes of this year.
const YEAR_OF_RULINGS: &str = "2025";

struct Reference {
    name: String,
    has_options: bool,
    items: Vec<Item>,
    template: Source,
    /// By `YEAR/CODE`: its JSON, and its weights once they are needed.
    corpora: HashMap<String, (String, OnceLock<Idf>)>,
}

pub fn load(loader: &Loader) -> Result<Vec<Box<dyn Task>>> {
    let (mut tasks, dates) = (BTreeMap::<String, Vec<Item>>::new(), Config::load(loader.workspace)?.exams);
    for FrameworkItemRow { id, task, text, choices, answers, legal_basis, provision_text, date, slices, .. } in
        loader.tables.framework_items(NAME)?
    {
        let answers = answers.iter().filter_map(|letter| letter.parse().ok()).collect();
        let quotations = provision_text.iter().cloned().collect();
        let gold = Some(Gold {
            answers,
            labels: legal_basis.into_iter().collect(),
            quotations,
            text: provision_text,
            ..Gold::default()
        });
        let mut item = Item {
            cluster: id.clone(),
            id,
            input: Input { text, choices, ..Input::default() },
            gold,
            slices,
            ..Item::default()
        };
        let exam = || {
            Some(ExamId {
                year: item.slice("year")?.parse().ok()?,
                exam_type: ExamType::named_in(item.slice("exam_type")?).next()?,
            })
        };
        item.input.law_date = date.or_else(|| dates.list_date(exam()?));
        tasks.entry(task).or_default().push(item);
    }
    let task = |(name, items): (String, Vec<Item>)| {
        let has_options = items.iter().any(|item| !item.input.choices.is_empty());
        let template =
            Source::read(loader.workspace, if has_options { "prompts/exams.txt" } else { "prompts/rulings.txt" })?;
        let corpora = loader
            .tables
            .framework_texts(NAME)?
            .into_iter()
            .map(|it| (it.id[NAME.len() + 1..].to_owned(), (it.text, OnceLock::new())));
        Ok(Box::new(Reference { name, has_options, items, template, corpora: corpora.collect() }) as _)
    };
    tasks.into_iter().map(task).collect()
}

impl Reference {
    /// The corpus of the code that the basis ends in: that year's, or one that was added with no year.
    fn idf(&self, item: &Item, basis: &str) -> Option<&Idf> {
        let code = regex!(r"(?i)(?:k\. ?r\. i o\.|[a-z.]+)$")
            .find(basis.trim())?
            .as_str()
            .replace(['.', ' '], "")
            .to_lowercase();
        let is_undated = |name: &str| {
            name.split_once('/').is_some_and(|(folder, own)| own == code && folder.parse::<u16>().is_err())
        };
        let of_year = self.corpora.get(&format!("{}/{code}", item.slice("year").unwrap_or(YEAR_OF_RULINGS)));
        let (json, idf) =
            of_year.or_else(|| self.corpora.get(self.corpora.keys().filter(|name| is_undated(name)).max()?))?;
        Some(idf.get_or_init(|| {
            let articles: BTreeMap<String, String> = serde_json::from_str(json).unwrap_or_default();
            quotation::idf(articles.values().map(String::as_str), Profile::Reference)
        }))
    }
}

impl Task for Reference {
    fn name(&self) -> &str {
        &self.name
    }

    fn about(&self) -> About {
        let (what, published) = if self.has_options { ("questions", 1994) } else { ("masked rulings", 50) };
        let description = "Its own items and gold texts, scored by its own rules: the basis must be spelt as its key spells it. The prompt and the reading of replies are ours.";
        let caveat = format!(
            "Its published figures rest on {published} {what}, and the files added here hold {}.",
            self.items.len()
        );
        About {
            caveat: Some(caveat),
            ..About::new(&format!("PolishLawLLM-Benchmark: {what}"), description, Role::Benchmark)
        }
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        match self.has_options {
            true => exams::prompt(&self.template, input),
            false => crate::task::render(
                &self.template,
                context! { text => input.text.as_str(), law_date => input.polish_date() },
            ),
        }
    }

    fn grade(&self, _: &Marker, gold: &Gold, attempt: &Attempt) -> Grade {
        let (said, basis) = (attempt.understood(), gold.labels.concat());
        Grade {
            is_readable: if self.has_options { said.letter.is_some() } else { !said.basis.trim().is_empty() },
            is_cut_short: said.is_cut_short,
            answer: said.letter.map(|letter| letter.to_string()),
            answer_correct: self.has_options.then(|| said.letter.is_some_and(|letter| gold.answers.contains(&letter))),
            basis_correct: Some(Words::as_reference(&said.basis) == Words::as_reference(&basis)),
            quotation: gold
                .text
                .as_ref()
                .map(|right| Metrics::of(&said.quotation, right, self.idf(attempt.item, &basis), Profile::Reference)),
            ..Grade::default()
        }
    }

    fn profile(&self) -> Option<Profile> {
        Some(Profile::Reference)
    }

    fn metrics(&self) -> Vec<Metric> {
        let basis = Metric::rate(
            "basis_correct",
            "basis",
            "The basis is spelt as the key's, but for ASCII punctuation and letter case.",
            |row| row.basis_correct,
        );
        let quotation = WITH_TEXT.into_iter().filter(|metric| metric.group == Group::Quotation);
        self.has_options.then_some(ANSWER).into_iter().chain([basis]).chain(quotation).collect()
    }
}
