//! Summarises each model's graded replies, and writes them into the tables of results.

use anyhow::Result;

use super::grading::GradedReplies;
use super::routing::{self, PricedScore};
use super::setups::RunSetups;
use super::suite::{self, SuiteGrid};
use super::{cutoff, gold, runs, side_by_side, summary};
use crate::config::models::Models;
use crate::store::replies::ReplyIndex;
use crate::tables::parquet::ParquetWriter;
use crate::tables::publish::Publication;
use crate::tables::results::{
    CutoffGapRow, ExamResultRow, MarkRow, ResponseRow, RoutingRow, RunRow, ScoreRow, SetupRow, SummaryRow, VerdictRow,
};
use crate::task::Task;

/// Each row of `marks` repeats the key of its score, so only those of this many scores are held at once.
const SCORES_PER_BATCH_OF_MARKS: usize = 4096;

/// The small tables of results.
#[derive(Default)]
pub struct SmallResultTables {
    pub runs: Vec<RunRow>,
    pub papers: Vec<ExamResultRow>,
    pub verdicts: Vec<VerdictRow>,
    pub routing: Vec<RoutingRow>,
    pub setups: Vec<SetupRow>,
    pub cutoff_gaps: Vec<CutoffGapRow>,
}

impl SmallResultTables {
    /// Adds the rows that follow from each run's scores alone.
    pub(super) fn add_runs(
        &mut self,
        runs: &[RunRow],
        scores: &[ScoreRow],
        tasks: &[Box<dyn Task>],
        models: &Models,
    ) -> Result<()> {
        self.runs.extend_from_slice(runs);
        self.papers.extend(runs::papers(scores, tasks)?);
        self.cutoff_gaps.extend(cutoff::gaps(scores, tasks, models)?);
        Ok(())
    }
}

/// Some whole runs of one model.
pub struct GradedRuns {
    pub replies: GradedReplies,
    pub setups: RunSetups,
}

/// What is held of a model's runs until its last has come, so that its set-ups can be tested against each other.
#[derive(Default)]
struct OpenModel {
    name: String,
    runs: Vec<RunRow>,
    /// Without their quotations. There are none if the model has no set-ups to test.
    scores: Vec<ScoreRow>,
    /// Only the responses that were given provisions or tools.
    aided_responses: Vec<ResponseRow>,
}

/// What every model's figures are made with.
pub struct SummarySettings<'a> {
    pub tasks: &'a [Box<dyn Task>],
    pub grids: &'a [SuiteGrid<'a>],
    pub models: &'a Models,
    /// The version of the data set.
    pub release: String,
    /// A router is compared with every other model, so their scores must then be kept.
    pub has_router: bool,
    /// It tells which models have set-ups to be tested against each other.
    pub index: &'a ReplyIndex,
}

/// Takes the models and their runs in the order of their names.
pub struct ResultWriter<'a> {
    settings: SummarySettings<'a>,
    scores: ParquetWriter<ScoreRow>,
    marks: ParquetWriter<MarkRow>,
    summary: ParquetWriter<SummaryRow>,
    rows: SmallResultTables,
    main_figures: Vec<SummaryRow>,
    priced_scores: Vec<PricedScore>,
    open_model: OpenModel,
}

impl<'a> ResultWriter<'a> {
    pub fn new(publication: &Publication, settings: SummarySettings<'a>) -> Result<Self> {
        Ok(Self {
            settings,
            scores: publication.writer()?,
            marks: publication.writer()?,
            summary: publication.writer()?,
            rows: SmallResultTables::default(),
            main_figures: Vec::new(),
            priced_scores: Vec::new(),
            open_model: OpenModel::default(),
        })
    }

    pub fn add(&mut self, part: GradedRuns) -> Result<()> {
        let Some(ResponseRow { model, .. }) = part.replies.responses.first() else { return Ok(()) };
        if *model != self.open_model.name {
            self.close_model();
            self.open_model.name.clone_from(model);
        }
        self.add_figures(&part.replies)?;
        self.add_runs(&part)?;
        let GradedReplies { responses, scores, verdicts, .. } = part.replies;
        if !self.settings.index.has_one_plain_setup(&self.open_model.name) {
            let is_aided = |response: &ResponseRow| response.retrieved.is_some() || response.tool_calls.is_some();
            self.open_model.aided_responses.extend(responses.into_iter().filter(is_aided));
            self.open_model.scores.extend(scores.iter().map(|score| ScoreRow { quotation: None, ..score.clone() }));
        }
        self.rows.verdicts.extend(verdicts);
        self.add_scores(scores)
    }

    fn close_model(&mut self) {
        let OpenModel { runs, scores, aided_responses, .. } = std::mem::take(&mut self.open_model);
        self.rows.setups.extend(side_by_side::setup_rows(&runs, &scores, &aided_responses, self.settings.tasks));
    }

    /// Stages the tables. Gives the figures of the whole tasks, their leading slices and the suites, and the small tables.
    pub fn finish(mut self, publication: &mut Publication) -> Result<(Vec<SummaryRow>, SmallResultTables)> {
        self.close_model();
        let tasks = self.settings.tasks;
        self.rows.routing = routing::routing(&self.priced_scores, tasks)?;
        publication.stage_written(self.scores)?;
        publication.stage_written(self.marks)?;
        publication.stage_written(self.summary)?;
        publication.stage(self.rows.runs.clone())?;
        publication.stage(self.rows.papers.clone())?;
        publication.stage(self.rows.verdicts.clone())?;
        publication.stage(self.rows.routing.clone())?;
        publication.stage(self.rows.setups.clone())?;
        publication.stage(self.rows.cutoff_gaps.clone())?;
        publication.stage(gold::gold_rows(tasks, &self.rows.runs))?;
        Ok((self.main_figures, self.rows))
    }

    fn add_figures(&mut self, graded: &GradedReplies) -> Result<()> {
        let SummarySettings { tasks, grids, models, .. } = self.settings;
        let mut figures = summary::summarise(&graded.scores, tasks, grids, models)?;
        if let Some(scores) = graded.scores_with_failed_as_misses() {
            figures.add_values_with_failed(summary::summarise(&scores, tasks, grids, models)?);
        }
        self.main_figures.extend_from_slice(&figures.main);
        figures.by_slice.append(&mut figures.main);
        self.summary.append(figures.by_slice)
    }

    fn add_runs(&mut self, part: &GradedRuns) -> Result<()> {
        let SummarySettings { tasks, grids, models, has_router, .. } = self.settings;
        let GradedReplies { responses, scores, .. } = &part.replies;
        let mut runs = runs::runs(responses, scores, tasks)?;
        for run in &mut runs {
            part.setups.describe(run, tasks);
        }
        suite::warn_of_mixed_setups(&runs, grids);
        self.rows.add_runs(&runs, scores, tasks, models)?;
        self.open_model.runs.extend(runs);
        if has_router {
            self.priced_scores.extend(routing::priced_scores(scores, responses));
        }
        Ok(())
    }

    fn add_scores(&mut self, mut scores: Vec<ScoreRow>) -> Result<()> {
        for score in &mut scores {
            score.release = Some(self.settings.release.clone());
        }
        for batch in scores.chunks(SCORES_PER_BATCH_OF_MARKS) {
            self.marks.append(batch.iter().flat_map(ScoreRow::mark_rows).collect())?;
        }
        self.scores.append(scores)
    }
}
