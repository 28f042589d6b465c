//! The tables that `build` writes.

use arrow_schema::DataType;
use chrono::NaiveDate;

use super::declare::{record, stored_as, table};
use crate::law::act::{ActId, ActName, ActRef, Area};
use crate::law::citation::CitedProvision;
use crate::law::exam::{ExamId, ExamType, Letter};
use crate::law::print::{Print, PrintLayout, Provision, ProvisionStatus};
use crate::law::replay::Replay;
use crate::law::statutes::Certainty;
use crate::law::unit::Unit;
use crate::text::keywords::keywords;

keywords! {
    /// What a document's content shows it to be.
    pub enum DocumentKind {
        ExamSheet = "exam_sheet",
        ExamKey = "exam_key",
        Statute = "statute",
        ActRecord = "act_record",
        ListNotice = "list_notice",
        Ruling = "ruling",
        /// Files of another benchmark.
        Benchmark = "benchmark",
        OwnQuestions = "own_questions",
    }
}

impl DocumentKind {
    /// Other benchmarks have licences of their own, and a team's own questions are its secret.
    pub fn may_be_released(self) -> bool {
        !matches!(self, Self::Benchmark | Self::OwnQuestions)
    }
}

keywords! {
    /// Whether a document's content is in the tables, and if not, why.
    pub enum DocumentStatus {
        Used = "used",
        /// Another document is used in its place.
        Superseded = "superseded",
        Unpaired = "unpaired",
        Unknown = "unknown",
        Unreadable = "unreadable",
        Withdrawn = "withdrawn",
    }
}

keywords! {
    /// The part of the items to tune on, and the part to report.
    pub enum Split {
        Dev = "dev",
        Test = "test",
    }
}

stored_as!(keywords: Area, Certainty, DocumentKind, DocumentStatus, ExamType, PrintLayout, Letter, Split, ProvisionStatus);
stored_as!(ActId => DataType::Utf8, ExamId => DataType::Utf8, Unit => DataType::Utf8);

table! {
    "documents" keyed by sha256;
    /// One row for each file in `raw/`.
    pub struct DocumentRow {
        /// The SHA-256 of the file's bytes.
        pub sha256: String,
        /// The file's name when it was first added.
        pub name: String,
        /// What its content shows it to be; null if that could not be told.
        pub kind: Option<DocumentKind>,
        /// Where it was downloaded from; null for a file added from disk.
        pub url: Option<String>,
        /// Whether its content is in the tables. `problems` says why not.
        pub status: DocumentStatus,
        /// The file's size.
        pub bytes: u64,
        /// Whether it is a sheet or key that a maintainer typed as CSV or XLSX.
        pub supplied: bool,
    }
}

table! {
    "exams" keyed by id;
    /// One row for each entrance exam that has both a question sheet and a key.
    pub struct ExamRow {
        /// Such as `2025-adwokacka-radcowska`.
        pub id: ExamId,
        /// The training that it admits to.
        pub exam_type: ExamType,
        /// The year of `exam_date`.
        pub year: i32,
        /// The day of the exam.
        pub exam_date: NaiveDate,
        /// The day on which the list of acts was announced, from `pipelines/exams.toml` or else the Ministry's notice.
        pub list_date: Option<NaiveDate>,
        /// The points needed to pass.
        pub pass_mark: u32,
        /// The number of questions that the cover states.
        pub question_count: u32,
        /// The `sha256` of the question sheet.
        pub sheet: String,
        /// The `sha256` of the key.
        pub key: String,
        /// Whether the sheet or the key was typed as CSV or XLSX.
        pub supplied: bool,
    }
}

record! {
    /// One provision that a legal basis names.
    pub struct CitedUnit {
        /// The ELI id of the base act; null if unknown.
        pub act: Option<ActId>,
        /// Such as `art. 385^1 § 2 pkt 3`.
        pub unit: Unit,
    }
}

record! {
    /// A cited provision with its wording on the `law_date`.
    pub struct CitedText {
        /// As in `citations`.
        pub act: Option<ActId>,
        /// As in `citations`.
        pub unit: Unit,
        /// The 2 of `zd. 2`.
        pub sentence: Option<u32>,
        /// The title in the key, for an act with no known id.
        pub act_title: Option<String>,
        /// The date in the key, for an act with no known id.
        pub act_date: Option<NaiveDate>,
        /// The provision's `full_text`.
        pub text: Option<String>,
        /// The other wording, where `wording` is `changed` and both sides have one.
        pub other_text: Option<String>,
        /// How sure `text` is for that day.
        pub wording: Certainty,
        /// The print that `text` comes from, or from which it is replayed.
        pub version_id: Option<String>,
        /// Its page in that print; null for a replayed text.
        pub page: Option<u32>,
    }
}

impl CitedText {
    pub fn without_text(cited: &CitedProvision) -> Self {
        let mut provision = Self {
            act: cited.act.id().cloned(),
            unit: cited.unit.clone(),
            sentence: cited.sentence,
            act_title: None,
            act_date: None,
            text: None,
            other_text: None,
            wording: Certainty::Missing,
            version_id: None,
            page: None,
        };
        if let ActRef::Unlisted(name) = &cited.act {
            provision.act_title = Some(name.title.clone());
            provision.act_date = name.date;
        }
        provision
    }

    pub fn citation(&self) -> CitedProvision {
        let act = act_ref(&self.act, self.act_date, self.act_title.as_deref());
        CitedProvision { act, unit: self.unit.clone(), sentence: self.sentence }
    }
}

table! {
    "questions" keyed by id;
    /// One row for each question of each exam.
    pub struct QuestionRow {
        /// Such as `2025-adwokacka-radcowska-001`.
        pub id: String,
        /// The `id` in `exams`.
        pub exam_id: ExamId,
        /// The number on the sheet.
        pub number: u32,
        /// The stem; null if the sheet's question could not be read.
        pub question: Option<String>,
        /// Option A.
        pub choice_a: Option<String>,
        /// Option B.
        pub choice_b: Option<String>,
        /// Option C.
        pub choice_c: Option<String>,
        /// The letter in the key; null if the key's row could not be read.
        pub answer: Option<Letter>,
        /// The legal basis as the key prints it, with `^` before a raised index.
        pub legal_basis: Option<String>,
        /// The provisions that `corrected_basis`, or else `legal_basis`, names, in order.
        pub citations: Vec<CitedUnit>,
        /// The area of the first citation's act.
        pub area: Option<Area>,
        /// The day whose law applies.
        pub law_date: Option<NaiveDate>,
        /// The first cited provision on `law_date`, with its parts and without its own label.
        pub provision_text: Option<String>,
        /// How sure `provision_text` is for that day; `missing` exactly when it is null.
        pub wording: Certainty,
        /// The other wording, where `wording` is `changed`. Either earns the marks.
        pub other_provision_text: Option<String>,
        /// Each entry of `citations`, with its text and source.
        pub provisions: Vec<CitedText>,
        /// The `id` of the earliest of this question and its near-duplicates.
        pub duplicate_group: String,
        /// The earliest year of the `duplicate_group`, among the exams in the workspace.
        pub first_seen: i32,
        /// Whether the errata annul the question. It is then neither asked nor scored.
        pub annulled: bool,
        /// Letters that the errata accept beside `answer`.
        pub also_accepted: Vec<Letter>,
        /// The basis that the errata put in place of `legal_basis`.
        pub corrected_basis: Option<String>,
        /// The errata's reasons.
        pub erratum: Option<String>,
        /// As in `exams`.
        pub supplied: bool,
        /// Near-duplicates share it, and it stays the same as exams are added.
        pub split: Option<Split>,
        /// Whether a cited provision has changed since `law_date`, by the latest law held; null if that is not known.
        pub changed_since: Option<bool>,
    }
}

impl QuestionRow {
    pub fn choice(&self, letter: Letter) -> Option<&str> {
        [&self.choice_a, &self.choice_b, &self.choice_c][letter as usize].as_deref()
    }
}

table! {
    "act_versions" keyed by id;
    /// One row for each print of a statute.
    pub struct ActVersionRow {
        /// The act, the day of printing and the start of the document's hash: `DU/1964/93@2026-03-09-1a2b3c4d`.
        pub id: String,
        /// The ELI id of the base act; null if neither the registry nor a title page gives it.
        pub act: Option<ActId>,
        /// The title on the title page, without `Ustawa z dnia …`.
        pub title: String,
        /// The date in the act's title.
        pub enacted: Option<NaiveDate>,
        /// The `sha256` in `documents`.
        pub document: String,
        /// Tekst ujednolicony, tekst jednolity, or the act as first published.
        pub layout: PrintLayout,
        /// The date at the foot of a unified text, or the day of publication in the Journal of Laws.
        pub printed: NaiveDate,
        /// The day whose law it states: a consolidated text's cut-off, else `printed`.
        pub as_of: NaiveDate,
        /// The number of pages.
        pub pages: u32,
        /// The first day from which, by ISAP's record of the act, no amendment took effect until `as_of`.
        pub unamended_from: Option<NaiveDate>,
        /// The last day through which, by that record, none took effect after `as_of`.
        pub unamended_through: Option<NaiveDate>,
        /// For an act as first published, the day from which all of it applies.
        pub wholly_in_force: Option<NaiveDate>,
    }
}

impl ActVersionRow {
    pub fn act_ref(&self) -> ActRef {
        act_ref(&self.act, self.enacted, Some(&self.title))
    }

    pub fn name(&self) -> ActName {
        ActName { date: self.enacted, title: self.title.clone() }
    }

    /// The print that this row describes, with these provisions.
    pub fn print(&self, provisions: Vec<Provision>) -> Print {
        let unamended = match (self.unamended_from, self.unamended_through) {
            (Some(first), Some(last)) => Some(first..=last),
            _ => None,
        };
        Print {
            id: self.id.clone(),
            act: self.act_ref(),
            name: self.name(),
            as_of: self.as_of,
            unamended,
            layout: self.layout,
            wholly_in_force: self.wholly_in_force,
            provisions,
            replay: Replay::default(),
        }
    }
}

fn act_ref(id: &Option<ActId>, date: Option<NaiveDate>, title: Option<&str>) -> ActRef {
    match (id, title) {
        (Some(id), _) => ActRef::Known(id.clone()),
        (None, Some(title)) => ActRef::Unlisted(ActName { date, title: title.to_owned() }),
        (None, None) => ActRef::Unnamed,
    }
}

table! {
    "provisions" keyed by version_id, position;
    /// One row for each unit of each print, and one more each time that the print dates a change in it.
    pub struct ProvisionRow {
        /// The `id` in `act_versions`.
        pub version_id: String,
        /// The ELI id of the base act.
        pub act: Option<ActId>,
        /// Such as `art. 385^1 § 2 pkt 3 lit. a tiret 2`.
        pub unit: Unit,
        /// The article's number alone: `385^1`.
        pub article: String,
        /// The row's place in the print, from 0.
        pub position: u32,
        /// The unit's own words, `closing` included, without its label or its parts.
        pub text: Option<String>,
        /// The unit's words with its parts, each labelled and on its own line.
        pub full_text: Option<String>,
        /// `pending`: enacted with no date given. `not_printed`: it read otherwise then, and the print does not say how.
        pub status: ProvisionStatus,
        /// The first day of this wording, where the print gives it.
        pub valid_from: Option<NaiveDate>,
        /// The first day on which it no longer applies, where the print gives it.
        pub valid_to: Option<NaiveDate>,
        /// The words after the unit's list.
        pub closing: Option<String>,
        /// The headings above it, outermost first, joined by ` / `.
        pub place: Option<String>,
        /// The page on which it starts.
        pub page: u32,
    }
}

impl ProvisionRow {
    /// A row for each of the print's provisions, in their order.
    pub fn of(print: &Print) -> impl Iterator<Item = Self> {
        (0..).zip(print.provisions.iter().cloned()).map(move |(position, provision)| {
            let Provision { unit, page, place, text, closing, full_text, status, valid_from, valid_to } = provision;
            Self {
                version_id: print.id.clone(),
                act: print.act.id().cloned(),
                article: unit.article().to_string(),
                unit,
                position,
                text,
                full_text,
                status,
                valid_from,
                valid_to,
                closing,
                place,
                page,
            }
        })
    }

    pub fn into_provision(self) -> Provision {
        let Self { unit, page, place, text, closing, full_text, status, valid_from, valid_to, .. } = self;
        Provision { unit, page, place, text, closing, full_text, status, valid_from, valid_to }
    }
}
