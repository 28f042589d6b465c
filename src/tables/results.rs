//! The tables that `score` writes.

use chrono::{DateTime, Utc};

use super::declare::{stored_as, table};
use crate::law::keywords;

keywords! {
    pub enum Outcome {
        Answered = "answered",
        Unreadable = "unreadable",
        Truncated = "truncated",
        Refused = "refused",
        TooLong = "too_long",
        /// The transport's doing. It has null scores and is asked again.
        Failed = "failed",
    }
}

keywords! {
    /// How the text metrics are computed.
    pub enum Profile {
        Default = "default",
        /// As PolishLawLLM-Benchmark computes them, faults included.
        Reference = "reference",
    }
}

keywords! {
    /// Why a stored reply has no row in `scores`.
    pub enum LeftOut {
        ItemAnnulled = "item_annulled",
        ItemGone = "item_gone",
        ItemChanged = "item_changed",
        Replaced = "replaced",
    }
}

stored_as!(keywords: LeftOut, Outcome, Profile);

table! {
    "responses" keyed by model, run, task, item_id, repeat, attempt;
    /// One row for each reply in `raw/`, scored or not.
    pub struct ResponseRow {
        /// `PROVIDER/NAME`, or the name in an imported file.
        pub model: String,
        /// The run's name. Replies made with an earlier prompt or settings stand apart as `NAME~HASH`.
        pub run: String,
        /// Which sample of the item this is, from 0.
        pub repeat: u32,
        /// Of the rendered prompt and the settings; null for an imported reply.
        pub prompt_hash: Option<String>,
        /// The version that the server reported.
        pub model_version: Option<String>,
        /// When the reply arrived; null for an imported reply.
        pub run_at: Option<DateTime<Utc>>,
        /// Such as `exams`.
        pub task: String,
        /// For `exams`, the `id` in `questions`.
        pub item_id: String,
        /// As in `scores`; null for a reply that is left out, unless it failed.
        pub outcome: Option<Outcome>,
        /// The model's text, whole.
        pub reply: Option<String>,
        /// Prompt tokens that were not cached.
        pub input_tokens: Option<u64>,
        /// Prompt tokens read from a cache.
        pub cache_read_tokens: Option<u64>,
        /// Prompt tokens written to a cache.
        pub cache_write_tokens: Option<u64>,
        /// Tokens of the visible reply.
        pub output_tokens: Option<u64>,
        /// Tokens of hidden reasoning.
        pub reasoning_tokens: Option<u64>,
        /// What the reply cost, in US dollars.
        pub cost_usd: Option<f64>,
        /// Counts the replies to one item and repeat, from 0, oldest first.
        pub attempt: u32,
        /// Why it has no row in `scores`; null if it has one.
        pub left_out: Option<LeftOut>,
        /// The server's reason why the reply was cut short or refused, or why the request failed.
        pub detail: Option<String>,
        /// The settings that it was asked with, as JSON; null for an imported reply.
        pub settings: Option<String>,
    }
}

table! {
    "scores" keyed by model, run, task, item_id, repeat;
    /// One row for each scored reply.
    pub struct ScoreRow {
        /// As in `responses`.
        pub model: String,
        /// As in `responses`.
        pub run: String,
        /// As in `responses`.
        pub repeat: u32,
        /// As in `responses`.
        pub task: String,
        /// As in `responses`.
        pub item_id: String,
        /// All but `failed` are the model's doing and are scored.
        pub outcome: Outcome,
        /// The letter that the reply gives, as the sheet has it; null if none or more than one.
        pub answer: Option<String>,
        /// The letter is the key's, or one that the errata accept.
        pub answer_correct: Option<bool>,
        /// It names the key's first provision, and none outside the key.
        pub basis_correct: Option<bool>,
        /// The same, comparing act and article only.
        pub article_correct: Option<bool>,
        /// 1 if the quotation has the provision's words, else 0. The text metrics are null without a `provision_text`.
        pub exact_match: Option<f64>,
        /// The mean F1 of shared n-grams, for n from 1 to 3.
        pub rouge_n: Option<f64>,
        /// ROUGE-N with each word weighted by TF in the provision and IDF over the articles of its act.
        pub rouge_n_tfidf: Option<f64>,
        /// The F1 of the weighted longest common subsequence.
        pub rouge_w: Option<f64>,
        /// Answer and basis are right, and `exact_match` is 1.
        pub all_pass: Option<bool>,
        /// The cause of a miss. This version leaves it null.
        pub diagnosis: Option<String>,
        /// The provisions that the reply was read to name.
        pub cited: Vec<String>,
        /// How the text metrics were computed.
        pub profile: Profile,
    }
}

table! {
    "summary" keyed by model, run, task, slice, metric;
    /// One row for each figure: a metric over one slice of one run.
    pub struct SummaryRow {
        /// As in `scores`.
        pub model: String,
        /// As in `scores`.
        pub run: String,
        /// As in `scores`.
        pub task: String,
        /// `all`, or such as `year=2024`, `exam_type=notarialna`, `area=civil`, `wording=confirmed`.
        pub slice: String,
        /// The column of `scores` that was averaged.
        pub metric: String,
        /// The top of the scale that `value` is on.
        pub scale: u32,
        /// The mean over the replies for which the metric is not null; null if there are none.
        pub value: Option<f64>,
        /// The lower end of a 95% interval. This version leaves it null.
        pub ci_low: Option<f64>,
        /// The upper end of a 95% interval. This version leaves it null.
        pub ci_high: Option<f64>,
        /// The number of replies behind `value`.
        pub n: u32,
    }
}
