//! The `rubric` task: lawyers' work, graded by a judge.

use std::collections::BTreeSet;

use anyhow::Result;
use chrono::NaiveDate;
use minijinja::context;
use minijinja::value::Serde;
use regex::Regex;

use crate::config::ConfigFile;
use crate::config::rubrics::{Assignment, AssignmentKind, CRITERION_POINTS, Criterion, Rubrics};
use crate::law::verify::Corpus;
use crate::law::verify::limits::VerifierLimits;
use crate::stats::mean;
use crate::tables::marks::Marks;
use crate::tables::results::{ReplyOutcome, ScoreRow};
use crate::tables::scores::{ALL_PASS, CHECKS_MET, POINTS, RESEARCH_SCORE};
use crate::task::item::ItemsWithGold;
use crate::task::kind::TaskKind;
use crate::task::metric::{Metric, MetricGroup, Scale};
use crate::task::prompt::PromptTemplate;
use crate::task::reply::{marked_part, without_thinking};
use crate::task::review::{CriterionGrade, PASS_OR_FAIL, Review};
use crate::task::sources::TaskSources;
use crate::task::{
    Askable, Dimension, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Task, TaskDescription, TaskRole,
};
use crate::text::{sha256, shortened};

const NAME: &str = "rubric";
pub const KIND: TaskKind = TaskKind::new(NAME, load);

const WRITTEN_BY: Dimension = Dimension::new("written_by", "author");
/// In characters, as a remark lists them.
const LONGEST_FAULTS: usize = 5_000;
/// A check is met if more than this share of the judges pass it.
const MAJORITY: f64 = 0.5;

struct RubricTask {
    items: ItemsWithGold<Assignment>,
    rubrics: Rubrics,
    /// Matches the names of models, which a judge must not see.
    model_names: Option<Regex>,
    template: PromptTemplate,
    judge_template: PromptTemplate,
}

fn load(sources: &TaskSources) -> Result<Vec<Box<dyn Task>>> {
    let rubrics = Rubrics::load(sources.workspace)?;
    let assignments = rubrics.assignments(sources.workspace)?.into_iter();
    Ok(vec![Box::new(RubricTask {
        items: ItemsWithGold::new(assignments.map(|(name, assignment)| (item(&name, &assignment), assignment))),
        model_names: pattern_of_names(&rubrics.hidden_names)?,
        template: sources.prompt_template(NAME)?,
        // Scores depend on this prompt, as a verdict stands only as long as its prompt is unchanged.
        judge_template: PromptTemplate::from_file(ConfigFile::read(sources.workspace, "prompts/judge.txt")?),
        rubrics,
    })])
}

/// Matches each name with any version after it, as in `Name-4.1`; `None` if there are no names.
fn pattern_of_names(names: &[String]) -> Result<Option<Regex>> {
    let alternatives = names.iter().map(|name| regex::escape(name)).collect::<Vec<_>>().join("|");
    if alternatives.is_empty() {
        return Ok(None);
    }
    Ok(Some(Regex::new(&format!(r"(?i)\b(?:{alternatives})(?:[- ]?[0-9][\w.-]*\b|\b)"))?))
}

fn item(name: &str, assignment: &Assignment) -> Item {
    let text = assignment.instruction.trim().to_owned();
    let input = Input { text, law_date: Some(assignment.law_date.0), ..Input::default() };
    let slices = [
        Some(Dimension::KIND.slice(assignment.kind)),
        assignment.area.map(|area| Dimension::AREA.slice(area)),
        assignment.written_by.as_ref().map(|author| WRITTEN_BY.slice(author)),
    ];
    Item { slices: slices.into_iter().flatten().collect(), ..Item::new(format!("{NAME}/{name}"), input) }
}

/// An assignment's own pass-or-fail criteria.
fn checks(assignment: &Assignment) -> Vec<Criterion> {
    let mut criteria = Vec::new();
    for (number, text) in (1..).zip(&assignment.checks) {
        criteria.push(Criterion { id: format!("check_{number}"), title: text.clone(), ..Criterion::default() });
    }
    criteria
}

/// The most that a criterion of grounding can earn, given what the verifier finds in the answer.
struct GroundingCap {
    points: f64,
    /// Why it is capped, if it is.
    remark: Option<String>,
}

/// The judges' grades of one answer, as they count.
struct JudgedAnswer<'a> {
    grades: &'a [CriterionGrade],
    grounding_cap: f64,
    is_empty: bool,
}

impl JudgedAnswer<'_> {
    /// The mean over the judges; `None` if none has a readable verdict on it. An empty answer needs no judge.
    fn earned(&self, criterion: &Criterion) -> Option<f64> {
        if self.is_empty {
            return Some(0.0);
        }
        let most = if criterion.is_grounding { self.grounding_cap } else { f64::INFINITY };
        let values = self.grades.iter().filter(|grade| grade.criterion == criterion.id).filter_map(|grade| grade.value);
        mean(values.map(|value| value.min(most)))
    }

    /// The sum of the criteria at their weights, out of 100; `None` if there are none, or one has no grade.
    fn weighted_score(&self, criteria: &[Criterion]) -> Option<f64> {
        if criteria.is_empty() {
            return None;
        }
        let mut score = 0.0;
        for criterion in criteria {
            score += self.earned(criterion)? * f64::from(criterion.weight) / f64::from(CRITERION_POINTS);
        }
        Some(score)
    }

    /// Whether each check is met; `None` if one has no grade.
    fn checks_met(&self, checks: &[Criterion]) -> Option<Vec<bool>> {
        checks.iter().map(|check| Some(self.earned(check)? > MAJORITY)).collect()
    }
}

impl RubricTask {
    fn research_criteria(&self, assignment: &Assignment) -> &[Criterion] {
        if assignment.kind == AssignmentKind::Research { &self.rubrics.research } else { &[] }
    }

    fn grounding_cap(&self, law: &Corpus, answer: &str, law_date: NaiveDate) -> GroundingCap {
        let mut points = f64::from(CRITERION_POINTS);
        let findings = match law.verify(answer, law_date, VerifierLimits::OF_REPLY) {
            Ok(findings) => findings,
            // It gets the lowest cap, or else an answer could escape the caps by citing more.
            Err(past_limit) => {
                let points = self.rubrics.caps.values().map(|cap| cap.0).fold(points, f64::min);
                let remark =
                    format!("Grounding earns at most {points}, as the answer cannot be verified: {past_limit}.");
                return GroundingCap { points, remark: Some(remark) };
            }
        };
        let mut faults = BTreeSet::new();
        for finding in &findings {
            let verdict = finding.evidence.verdict;
            if let Some(cap) = self.rubrics.caps.get(&verdict) {
                points = points.min(cap.0);
                faults.insert(format!("{} ({verdict})", law.short_name(&finding.citation)));
            }
        }
        if faults.is_empty() {
            return GroundingCap { points, remark: None };
        }
        let faults = shortened(&Vec::from_iter(faults).join("; "), LONGEST_FAULTS);
        let remark = format!("Grounding earns at most {points}, as the verifier found: {faults}.");
        GroundingCap { points, remark: Some(remark) }
    }

    /// The answer without the names of models, as a JSON string: one line, which nothing within it can end.
    fn quoted_for_judge(&self, answer: &str) -> Result<String> {
        let anonymous = match &self.model_names {
            Some(names) => names.replace_all(answer, "[model]"),
            None => answer.into(),
        };
        Ok(serde_json::to_string(&anonymous)?)
    }
}

impl Askable for RubricTask {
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

impl Task for RubricTask {
    fn about(&self) -> TaskDescription {
        let description = "Drafting, research and explaining the law to a client. A model judge grades each answer without knowing whose it is. \
            The built-in tasks are model-written.";
        let judge_template = Some(self.judge_template.text().to_owned());
        TaskDescription { judge_template, ..TaskDescription::new("Lawyers' tasks", description, TaskRole::Benchmark) }
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        let assignment = self.items.gold(item)?;
        let mut lines = vec![assignment.title.clone(), assignment.provisions.join("; ")];
        lines.extend((1..).zip(&assignment.checks).map(|(number, check)| format!("{number}. {check}")));
        Some(KeyView { note: Some(lines.join("\n")), ..KeyView::default() })
    }

    fn reviews(&self, item: &Item, reply: &str) -> Result<Vec<Review>> {
        let answer = without_thinking(reply).text;
        let answer = answer.trim();
        if answer.is_empty() {
            return Ok(Vec::new());
        }
        let assignment = self.items.required_gold(item)?;
        let quoted_answer = self.quoted_for_judge(answer)?;
        let reply_hash = sha256(reply);
        let forms = [
            ("points", self.rubrics.points.clone(), CRITERION_POINTS),
            ("checks", checks(assignment), PASS_OR_FAIL),
            ("research", self.research_criteria(assignment).to_vec(), CRITERION_POINTS),
        ];
        let mut reviews = Vec::new();
        for (form, criteria, top) in forms {
            if criteria.is_empty() {
                continue;
            }
            let prompt = self.judge_template.render(context! {
                text => item.input.text.as_str(),
                law_date => item.input.polish_date(),
                provisions => assignment.provisions.join("; "),
                checks => Serde(&assignment.checks),
                answer => quoted_answer.as_str(),
                criteria => Serde(&criteria),
                is_pass_or_fail => top == PASS_OR_FAIL,
            })?;
            let input = Input { text: prompt, ..Input::default() };
            let judged_reply_hash = reply_hash.clone();
            reviews.push(Review { item_id: item.id.clone(), form, judged_reply_hash, input, criteria, top });
        }
        Ok(reviews)
    }

    fn grade(&self, context: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        let assignment = self.items.required_gold(reply.item)?;
        let answer = marked_part(reply.text);
        let is_empty = answer.text.trim().is_empty();
        let cap = self.grounding_cap(&context.law, &answer.text, assignment.law_date.0);
        let judged = JudgedAnswer { grades: reply.criterion_grades, grounding_cap: cap.points, is_empty };

        let mut marks = Marks::default();
        let points: Option<f64> = self.rubrics.points.iter().map(|criterion| judged.earned(criterion)).sum();
        marks.set(POINTS, points);
        marks.set(RESEARCH_SCORE, judged.weighted_score(self.research_criteria(assignment)));
        if let Some(met) = judged.checks_met(&checks(assignment)) {
            marks.set(ALL_PASS, !met.contains(&false));
            marks.set(CHECKS_MET, mean(met.into_iter().map(f64::from)));
        }
        Ok(Grade {
            is_readable: !is_empty,
            is_cut_short: answer.is_cut_short,
            remark: cap.remark,
            marks,
            ..Grade::default()
        })
    }

    fn lacks_verdict(&self, score: &ScoreRow) -> bool {
        score.points.is_none()
    }

    /// An empty answer earns its 0 without a judge, but alone that would be the score of a run that no judge has read.
    fn finish_run(&self, scores: &mut [ScoreRow]) {
        let awaits_judge =
            scores.iter().any(|score| score.outcome != ReplyOutcome::Failed && self.lacks_verdict(score));
        let has_judge = scores.iter().any(|score| score.judges.is_some());
        if !awaits_judge || has_judge {
            return;
        }
        for score in scores.iter_mut().filter(|score| score.points.is_some()) {
            score.points = None;
            score.research_score = None;
            score.all_pass = None;
            score.checks_met = None;
        }
    }

    fn metrics(&self) -> Vec<Metric> {
        let points = "Five criteria of 10: correctness, completeness, grounding, clarity and readiness for a partner. A false citation caps grounding.";
        let all_pass = "Every one of the task's pass-or-fail criteria is met.";
        let research = "Our own rubric for the research tasks, with VLAIR's weights: accuracy 50, authoritativeness 40, appropriateness 10. It is not VLAIR.";
        let checks_met = "The share of the pass-or-fail criteria that are met.";
        vec![
            Metric::mean("points", "rubric points", points, |score| score.points).on_scale(Scale::Fifty),
            Metric::rate("all_pass", "all-pass", all_pass, |score| score.all_pass),
            Metric::mean("research_score", "research rubric", research, |score| score.research_score)
                .on_scale(Scale::HUNDRED),
            Metric::mean("checks_met", "criteria met", checks_met, |score| score.checks_met)
                .in_group(MetricGroup::Diagnostic),
        ]
    }
}
