//! The tables that `score` writes.

use chrono::{DateTime, NaiveDate, Utc};

use super::declare::{record, stored_as, table};
use super::marks::Marks;
use crate::law::citation::CitedProvision;
use crate::law::exam::ExamId;
pub use crate::law::verify::causes::Cause;
use crate::text::keywords::keywords;

keywords! {
    /// How a request ended, as far as its score is concerned.
    pub enum ReplyOutcome {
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
        /// `score --common` left it out.
        NotCommon = "not_common",
        /// It is a judge's, and `verdicts` has what it says.
        Verdict = "verdict",
        /// Its `extra_body` replaced the messages, so the model never saw the item.
        NotAsked = "not_asked",
        /// `aplikant set-aside` took its run out of the scores.
        SetAside = "set_aside",
    }
}

keywords! {
    /// Where a reply that missed went wrong, if it is known what its model was shown.
    pub enum MissKind {
        /// The key's provision was not among the retrieved ones.
        NotFound = "not_found",
        /// It was among them.
        Misread = "misread",
    }
}

keywords! {
    /// The test of a gap between two figures on different items.
    pub enum GapTest {
        Fisher = "fisher",
        Welch = "welch",
    }
}

stored_as!(keywords: Cause, GapTest, LeftOut, MissKind, ReplyOutcome, Profile);

record! {
    /// A provision that was retrieved for an item.
    pub struct RetrievedProvision {
        /// The ELI id of the base act; null if unknown.
        pub act: Option<String>,
        /// Such as `art. 385^1 § 2`; empty for a hit that names no provision.
        pub unit: String,
    }
}

impl RetrievedProvision {
    pub fn of(cited: &CitedProvision) -> Self {
        Self { act: cited.act.id().map(ToString::to_string), unit: cited.unit.to_string() }
    }

    /// A hit that names no provision, and so may be any.
    pub fn unidentified() -> Self {
        Self { act: None, unit: String::new() }
    }

    pub fn is_unidentified(&self) -> bool {
        self.unit.is_empty()
    }
}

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
        pub outcome: Option<ReplyOutcome>,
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
        /// The server's reason why the reply was cut short or refused, or why the request failed. It also names any other unusual finish reason, and a reply whose only text is in the reasoning field.
        pub detail: Option<String>,
        /// The settings that it was asked with, as JSON; null for an imported reply.
        pub settings: Option<String>,
        /// The sheet's options in the order in which they were shown, such as `CAB`; null unless shuffled.
        pub choice_order: Option<String>,
        /// For a router, the model that answered.
        pub routed_to: Option<String>,
        /// The provisions that the model was shown, or that a program or an import says it retrieved, in that order; null if it had no way to any, or does not say.
        pub retrieved: Option<Vec<RetrievedProvision>>,
        /// The set-up that it was asked in, such as `closed` or `tools`; null where that is unknown, as for an import or a program.
        pub setup: Option<String>,
        /// How many calls of tools the model made; null if it had no tools.
        pub tool_calls: Option<u32>,
        /// How long a program took over it, or what it or an imported file says of that; null for any other reply.
        pub latency_seconds: Option<f64>,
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
        pub outcome: ReplyOutcome,
        /// What the reply answers: a letter as the sheet has it, or in other tasks `tak` or `nie`, a label or verdicts. Null if none or more than one.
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
        /// Answer and basis are right, and `exact_match` is 1. For `rubric`, every pass-or-fail criterion is met.
        pub all_pass: Option<bool>,
        /// The main cause of a miss; null if every mark is earned.
        pub diagnosis: Option<Cause>,
        /// The provisions that the reply was read to name.
        pub cited: Vec<String>,
        /// How the text metrics were computed.
        pub profile: Profile,
        /// Why `basis_correct` is false.
        pub basis_diagnosis: Option<Cause>,
        /// Why `exact_match` is 0.
        pub quotation_diagnosis: Option<Cause>,
        /// The provision that the quotation belongs to, if it is another.
        pub quotation_source: Option<String>,
        /// It cites a provision that does not exist, or its quotation is altered or invented; null if it has nothing to check.
        pub invented_law: Option<bool>,
        /// It cites a repealed provision, or quotes an earlier wording; null if it has nothing to check.
        pub outdated_law: Option<bool>,
        /// For `rubric`: the five criteria, out of 50; null without a readable verdict.
        pub points: Option<f64>,
        /// For its research tasks: the weighted rubric, out of 100.
        pub research_score: Option<f64>,
        /// For `rubric`: the share of the pass-or-fail criteria that are met.
        pub checks_met: Option<f64>,
        /// The judges whose verdicts count, parted by commas.
        pub judges: Option<String>,
        /// Why a criterion was capped, or what was left out of a reply that is too long.
        pub remark: Option<String>,
        /// For `verifier`: how sure the reply says it is, from 0 to 1.
        pub confidence: Option<f64>,
        /// For LegalBench: the right label, normalised.
        pub gold_label: Option<String>,
        /// Where F1 is the measure: the right spans or names that it has.
        pub true_positives: Option<u32>,
        /// Those that it has and should not.
        pub false_positives: Option<u32>,
        /// Those that it lacks.
        pub false_negatives: Option<u32>,
        /// The version of the data set that it was scored on, such as `2026.1+1a2b3c4d`.
        pub release: Option<String>,
        /// As in `responses`.
        pub setup: Option<String>,
        /// Whether `retrieved` in `responses` has the key's first provision, a part of it or a unit around it; null without either, or if a hit with no act or unit may be it.
        pub gold_found: Option<bool>,
        /// For a reply that misses the task's first mark, whether that provision was found; null where `gold_found` is.
        pub miss_kind: Option<MissKind>,
        /// The words that the reply was read to give as the provision's, cut after 10,000 characters; null if it gives none, or its task asks for none. `gold` has the right ones.
        pub quotation: Option<String>,
        not stored {
            /// The marks that have no column. `Tables::scores_of` reads them from the table `marks`.
            pub other_marks: Marks,
        }
    }
}

table! {
    "marks" keyed by model, run, task, item_id, repeat, name;
    /// One row for each mark of a scored reply that has no column in `scores`.
    pub struct MarkRow {
        /// As in `scores`.
        pub model: String,
        /// As in `scores`.
        pub run: String,
        /// As in `scores`.
        pub task: String,
        /// As in `scores`.
        pub item_id: String,
        /// As in `scores`.
        pub repeat: u32,
        /// The task's name for the mark, such as `trap_correct`.
        pub name: String,
        /// Its value if that is a number; 1 for a pass, and 0 for a fail.
        pub value: Option<f64>,
        /// Its value if that is words; a list of them is written as JSON.
        pub text: Option<String>,
    }
}

table! {
    "gold" keyed by task, item_id;
    /// One row for each item of a task that has scores: the right answer that they were marked against.
    pub struct GoldRow {
        /// As in `scores`.
        pub task: String,
        /// As in `scores`.
        pub item_id: String,
        /// The options that count as right, the official one first; empty if the item has no options.
        pub gold_letters: Vec<String>,
        /// The words of those options.
        pub gold_options: Vec<String>,
        /// The right answer where it is words, such as a label.
        pub gold_words: Vec<String>,
        /// The provisions that a reply may name, the main one first, written as in `cited`.
        pub gold_basis: Vec<String>,
        /// The main provision's text; null if it is not at hand.
        pub gold_text: Option<String>,
        /// Every text that counts as the right quotation. A reply is marked against the closest.
        pub gold_quotations: Vec<String>,
    }
}

table! {
    "cutoff_gaps" keyed by model, run, task, metric;
    /// One row for each metric of a run whose model has a `training_cutoff`, on a task whose items have dates.
    pub struct CutoffGapRow {
        /// As in `scores`.
        pub model: String,
        /// As in `scores`.
        pub run: String,
        /// As in `scores`.
        pub task: String,
        /// As in `summary`.
        pub metric: String,
        /// The last day that the model's training data may cover.
        pub cutoff: NaiveDate,
        /// The top of the scale of this row's figures, which is that of the boards.
        pub out_of: u32,
        /// The figure on the items that first appeared up to that day; null if there are none.
        pub before: Option<f64>,
        /// The replies behind it.
        pub n_before: u32,
        /// The figure on the later items; null if there are none.
        pub after: Option<f64>,
        /// The replies behind it.
        pub n_after: u32,
        /// `before` less `after`.
        pub gap: Option<f64>,
        /// The lower end of its 95% interval; null where `test` is.
        pub ci_low: Option<f64>,
        /// The upper end.
        pub ci_high: Option<f64>,
        /// Two-sided.
        pub p_value: Option<f64>,
        /// Fisher's for a rate, and Welch's for a mean; null if the items are too few or too alike for it.
        pub test: Option<GapTest>,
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
        /// As in `scores`, or a suite's name.
        pub task: String,
        /// `all`, or such as `year=2024`, `exam_type=notarialna`, `area=civil`, `wording=confirmed`, `cutoff=after`. In a suite: `overall`, `GROUP` or `GROUP/BENCHMARK`.
        pub slice: String,
        /// The column of `scores` that was averaged, or a figure of the task's own; in a suite, `score`.
        pub metric: String,
        /// The top of the scale that `value` is on.
        pub scale: u32,
        /// The mean over the replies for which the metric is not null; null if there are none.
        pub value: Option<f64>,
        /// The lower end of a 95% interval; null where `value` is.
        pub ci_low: Option<f64>,
        /// The upper end of a 95% interval; null where `value` is.
        pub ci_high: Option<f64>,
        /// The number of replies behind `value`; for a suite's average, of cells.
        pub n: u32,
        /// `value` with each failed request marked as an empty reply; null if none of them bears on the figure.
        pub value_with_failed: Option<f64>,
        /// As `n`, for `value_with_failed`.
        pub n_with_failed: Option<u32>,
        /// As in `scores`. No figure rests on more than one set-up.
        pub setup: Option<String>,
    }
}

table! {
    "runs" keyed by model, run, task;
    /// One row for each run of a model on a task.
    pub struct RunRow {
        /// As in `responses`.
        pub model: String,
        /// As in `responses`.
        pub run: String,
        /// As in `responses`.
        pub task: String,
        /// The items that have a scored reply.
        pub items: u32,
        /// A hash of their ids, and of any judges. Only runs with the same one are comparable.
        pub item_set: String,
        /// Its rows in `scores`.
        pub requests: u32,
        /// Those with this `outcome`.
        pub unreadable: u32,
        /// Those with this `outcome`.
        pub truncated: u32,
        /// Those with this `outcome`.
        pub refused: u32,
        /// Those with this `outcome`.
        pub too_long: u32,
        /// Those with this `outcome`.
        pub failed: u32,
        /// Whether the replies were imported, so that their prompt is unknown.
        pub imported: bool,
        /// Each version that the server reported.
        pub model_versions: Vec<String>,
        /// As in `responses`.
        pub settings: Option<String>,
        /// When the first reply arrived.
        pub started_at: Option<DateTime<Utc>>,
        /// When the last one did.
        pub ended_at: Option<DateTime<Utc>>,
        /// What the scored replies cost, in US dollars; null if that of any is unknown.
        pub cost_usd: Option<f64>,
        /// As in `responses`.
        pub setup: Option<String>,
        /// The task's prompt as it was when the run was asked; null if unknown.
        pub template: Option<String>,
        /// What the set-up added then, as JSON: its kind, system prompt, template, examples, hits and caps; null if nothing.
        pub setup_settings: Option<String>,
        /// The tokens that the scored replies spent on hidden reasoning; null if none of them tells.
        pub reasoning_tokens: Option<u64>,
        /// The mean `latency_seconds` of the scored replies that have one.
        pub mean_latency_seconds: Option<f64>,
        /// As `item_set`, of the items that its task leads with, such as the strict masked rulings; null if it answered none.
        pub leading_item_set: Option<String>,
    }
}

table! {
    "exam_results" keyed by model, run, exam_id, repeat;
    /// One row each time that a run answered every question of an exam.
    pub struct ExamResultRow {
        /// As in `responses`.
        pub model: String,
        /// As in `responses`.
        pub run: String,
        /// The `id` in `exams`.
        pub exam_id: ExamId,
        /// As in `responses`.
        pub repeat: u32,
        /// One for each right letter, and one for each annulled question.
        pub points: u32,
        /// The questions that the errata annul.
        pub annulled: u32,
        /// The exam's questions.
        pub out_of: u32,
        /// As in `exams`.
        pub pass_mark: u32,
        /// Whether `points` reach it.
        pub passed: bool,
    }
}

table! {
    "verdicts" keyed by model, run, task, item_id, repeat, form, position, by_person, judge;
    /// One row for what one judge or person said of one criterion of one scored reply.
    pub struct VerdictRow {
        /// As in `scores`.
        pub model: String,
        /// As in `scores`.
        pub run: String,
        /// As in `scores`.
        pub task: String,
        /// As in `scores`.
        pub item_id: String,
        /// As in `scores`.
        pub repeat: u32,
        /// `points`, `checks` or `research`: one request to a judge.
        pub form: String,
        /// The criterion's place in the form, from 0.
        pub position: u32,
        /// Its id, such as `grounding` or `check_2`.
        pub criterion: String,
        /// Whether the grade was imported as a person's.
        pub by_person: bool,
        /// The model, or the person as the file names them.
        pub judge: String,
        /// The grade, before any cap; null where the verdict is unreadable.
        pub value: Option<f64>,
        /// 10, or 1 for pass or fail.
        pub out_of: u32,
        /// The reason given.
        pub reason: Option<String>,
    }
}

record! {
    /// Where a router sent some of its requests.
    pub struct RouteCount {
        /// As `routed_to` in `responses`.
        pub model: String,
        /// How many.
        pub requests: u32,
    }
}

table! {
    "routing" keyed by router, router_run, task, model, run;
    /// One row for a router on a task, and one for each fixed model that answered all of its items.
    pub struct RoutingRow {
        /// Such as `router/by-length`.
        pub router: String,
        /// Its run.
        pub router_run: String,
        /// As in `scores`.
        pub task: String,
        /// The router itself, or a fixed model.
        pub model: String,
        /// Its run.
        pub run: String,
        /// The router's items, on which every figure of the row rests.
        pub items: u32,
        /// The task's first metric.
        pub metric: String,
        /// The top of the scale of `quality`.
        pub out_of: u32,
        /// The metric's value.
        pub quality: Option<f64>,
        /// The mean cost of one item; null if any is unknown.
        pub cost_usd: Option<f64>,
        /// `quality` divided by `cost_usd`.
        pub quality_per_dollar: Option<f64>,
        /// The router's quality less this model's.
        pub difference: Option<f64>,
        /// The lower end of its 95% interval.
        pub ci_low: Option<f64>,
        /// The upper end.
        pub ci_high: Option<f64>,
        /// Of the paired test.
        pub p_value: Option<f64>,
        /// In the router's own row.
        pub routes: Vec<RouteCount>,
    }
}

table! {
    "setups" keyed by model, task, run;
    /// One row for each run of a model that answered a task in several set-ups, or with retrieved provisions.
    pub struct SetupRow {
        /// As in `scores`.
        pub model: String,
        /// As in `scores`.
        pub task: String,
        /// As in `scores`.
        pub run: String,
        /// As in `scores`.
        pub setup: Option<String>,
        /// The task's first metric.
        pub metric: String,
        /// The run that the model's others are tested against: its closed one if it has any, or else its first.
        pub reference_run: String,
        /// The items that both this run and the reference answered; null in the reference's own row.
        pub shared_items: Option<u32>,
        /// This run's figure less the reference's on those items, on the boards' scale.
        pub difference: Option<f64>,
        /// The lower end of its 95% interval.
        pub ci_low: Option<f64>,
        /// The upper end.
        pub ci_high: Option<f64>,
        /// Of the paired test.
        pub p_value: Option<f64>,
        /// The replies whose `gold_found` is not null.
        pub checked: u32,
        /// Those whose `gold_found` is true.
        pub found: u32,
        /// Those whose `gold_found` is false, and whose key's provision has no text in the workspace.
        pub not_held: u32,
        /// The misses with this `miss_kind`.
        pub not_found: u32,
        /// The misses with this `miss_kind`.
        pub misread: u32,
        /// The mean number of calls of tools for a reply; null without tools.
        pub tool_calls: Option<f64>,
    }
}
