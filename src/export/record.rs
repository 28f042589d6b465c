//! What is remembered of a release: enough to say what is new since, and no ruling's or statute's text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::CARD_FILE;
use super::content::blanked_except_ids;
use crate::config::ConfigFile;
use crate::config::errata::Errata;
use crate::law::exam::{ExamId, Letter};
use crate::law::identifiers::blanked;
use crate::law::statutes::Certainty;
use crate::library::{RELEASE_LISTING, RELEASE_TABLES, table_hashes};
use crate::tables::dataset::{ActVersionRow, QuestionRow};
use crate::tables::items::{MaskedRulingRow, Tier};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::Tables;
use crate::text::{regex, sha256};
use crate::workspace::Workspace;

const FINGERPRINT_DIGITS: usize = 16;

/// The start of a hash, which stands for something that is only ever compared.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    fn of(value: Value) -> Self {
        Self(sha256(value.to_string())[..FINGERPRINT_DIGITS].to_owned())
    }

    /// A problem is the same in a corrected copy of its file, and an act that more questions lack is no news.
    fn of_problem(problem: &Problem) -> Self {
        let Problem { severity, code, document_name, record, page, message, .. } = problem;
        let message = if *code == Code::ActNotHeld { String::new() } else { blanked_except_ids(message) };
        let message = regex!(r"^(?:line [0-9]+|`[^`]*`, row [0-9]+): ").replace(&message, "");
        let subject = record.as_ref().or(document_name.as_ref());
        Self::of(json!([severity, code, subject, page, message]))
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ReleaseRecord {
    /// In full, such as `2026.1.0+1a2b3c4d`.
    pub version: String,
    pub questions: BTreeMap<String, QuestionRecord>,
    /// By the act's id, or its name if it has none.
    pub acts: BTreeMap<String, ActRecord>,
    /// By a fingerprint of the item's id, so that no trace of a withdrawn ruling stays here.
    pub masked_items: BTreeMap<Fingerprint, MaskedItemRecord>,
    /// The errata that choose a paper or acknowledge a problem.
    pub other_errata: BTreeSet<OtherErratum>,
    open_problems: BTreeSet<Fingerprint>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct QuestionRecord {
    pub exam: ExamId,
    pub number: u32,
    /// All that a model is shown.
    pub input: Fingerprint,
    pub key: QuestionKey,
    pub erratum: Option<String>,
    pub provision_texts: Fingerprint,
    /// Whether its text is known to be that of the exam day.
    pub is_confirmed: bool,
}

/// What decides a reply's marks for its answer and its basis.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuestionKey {
    pub answer: Option<Letter>,
    pub also_accepted: Vec<Letter>,
    pub is_annulled: bool,
    pub basis: Option<String>,
}

impl QuestionKey {
    /// As the key prints it, with no erratum.
    pub fn printed(question: &QuestionRow) -> Self {
        Self {
            answer: question.answer,
            also_accepted: Vec::new(),
            is_annulled: false,
            basis: question.legal_basis.clone(),
        }
    }

    fn corrected(question: &QuestionRow) -> Self {
        Self {
            answer: question.answer,
            also_accepted: question.also_accepted.clone(),
            is_annulled: question.annulled,
            basis: question.corrected_basis.clone().or(question.legal_basis.clone()),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ActRecord {
    pub title: String,
    /// The `id` in `act_versions` of each print.
    pub prints: BTreeSet<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MaskedItemRecord {
    pub input: Fingerprint,
    pub gold: Fingerprint,
    pub tier: Tier,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OtherErratum {
    /// What it does, as a sentence without its stop.
    pub effect: String,
    pub reason: String,
    /// The exam whose key it chooses, if it does that.
    pub key_of: Option<ExamId>,
}

impl ReleaseRecord {
    /// A release keeps its configuration where a workspace does, so `workspace` may be either.
    pub fn of(workspace: &Workspace, tables: &Tables, version: String) -> Result<Self> {
        let mut record = Self { version, ..Self::default() };
        for question in tables.read::<QuestionRow>()? {
            record.questions.insert(question.id.clone(), question_record(&question));
        }
        for print in tables.read::<ActVersionRow>()? {
            let act = record.acts.entry(print.act_ref().to_string());
            act.or_insert(ActRecord { title: print.title, prints: BTreeSet::new() }).prints.insert(print.id);
        }
        for item in tables.read::<MaskedRulingRow>()? {
            record.masked_items.insert(Fingerprint::of(json!(item.id)), masked_item_record(&item));
        }
        for problem in tables.read::<Problem>()?.iter().filter(|problem| problem.acknowledged.is_none()) {
            record.open_problems.insert(Fingerprint::of_problem(problem));
        }
        record.other_errata = other_errata(ConfigFile::read(workspace, "errata.toml")?.parse()?);
        Ok(record)
    }

    /// Reads a release in Parquet.
    pub fn of_folder(folder: &Path, version: String) -> Result<Self> {
        let listing = folder.join(RELEASE_LISTING);
        let checksums = std::fs::read(&listing).with_context(|| format!("cannot read {}", listing.display()))?;
        let hashes = table_hashes(&String::from_utf8_lossy(&checksums));
        ensure!(
            hashes.contains_key("rulings"),
            "{} was neither exported from this workspace nor made with --format hf",
            folder.display()
        );
        Self::of(&Workspace::at(folder), &Tables::of_release(folder.join(RELEASE_TABLES), hashes), version)
    }

    /// Whether the release had this problem, and no erratum acknowledged it.
    pub fn has_problem(&self, problem: &Problem) -> bool {
        self.open_problems.contains(&Fingerprint::of_problem(problem))
    }
}

/// The full version in the heading of a release's README; `None` if the folder holds no release.
pub fn version_in(folder: &Path) -> Option<String> {
    let card = std::fs::read_to_string(folder.join(CARD_FILE)).ok()?;
    let heading = regex!(r"(?m)^# .* (\S+\+[0-9a-f]{8})\b").captures(&card)?;
    Some(heading[1].to_owned())
}

fn question_record(question: &QuestionRow) -> QuestionRecord {
    let QuestionRow { choice_a, choice_b, choice_c, law_date, .. } = question;
    let texts: Vec<_> = question.provisions.iter().map(|cited| [&cited.text, &cited.other_text]).collect();
    QuestionRecord {
        exam: question.exam_id,
        number: question.number,
        input: Fingerprint::of(json!([question.question, choice_a, choice_b, choice_c, law_date])),
        key: QuestionKey::corrected(question),
        erratum: question.erratum.clone(),
        provision_texts: Fingerprint::of(json!(texts)),
        is_confirmed: question.wording == Certainty::Confirmed,
    }
}

fn masked_item_record(item: &MaskedRulingRow) -> MaskedItemRecord {
    MaskedItemRecord {
        // A release's text is blanked, and a workspace's must not differ from it by that alone.
        input: Fingerprint::of(json!([blanked(&item.masked_text), item.law_date])),
        gold: Fingerprint::of(json!([item.units, item.provision_text, item.other_text])),
        tier: item.tier.unwrap_or(Tier::Loose),
    }
}

fn other_errata(errata: Errata) -> BTreeSet<OtherErratum> {
    let erratum = |effect: String, reason: &str, key_of| OtherErratum {
        effect: blanked_except_ids(&effect),
        reason: blanked_except_ids(reason),
        key_of,
    };
    let mut all = BTreeSet::new();
    for choice in &errata.keys {
        let effect = format!("The key of {} is {}", choice.exam, choice.document);
        all.insert(erratum(effect, &choice.reason.0, Some(choice.exam)));
    }
    for choice in &errata.sheets {
        all.insert(erratum(format!("The sheet of {} is {}", choice.exam, choice.document), &choice.reason.0, None));
    }
    for accepted in &errata.problems {
        let places: String = accepted.document.iter().chain(&accepted.record).map(|it| format!(" in {it}")).collect();
        let effect = format!("The problem {}{places} is acknowledged, which changes no score", accepted.code);
        all.insert(erratum(effect, &accepted.reason.0, None));
    }
    all
}
