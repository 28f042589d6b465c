//! The `rubric` task: lawyers' work, graded by a judge.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use minijinja::context;
use minijinja::value::Serde;
use regex::Regex;

use crate::config::Source;
use crate::config::rubrics::{Assignment, CRITERION_POINTS, Criterion, Kind, Rubrics};
use crate::law::verify::limits::Limits;
use crate::stats::mean;
use crate::task::metric::{Formula, Group, Metric, Scale};
use crate::task::reply::{marked_part, without_thinking};
use crate::task::review::{Mark, Review};
use crate::task::{About, Attempt, Gold, Grade, Input, Item, Loader, Marker, Role, Task};
use crate::text::{sha256, shortened};

pub const NAME: &str = "rubric";
/// In characters, as a remark lists them.
const LONGEST_FAULTS: usize = 5_000;

struct Rubric {
    items: Vec<Item>,
    /// By item.
    assignments: BTreeMap<String, Assignment>,
    rubrics: Rubrics,
    hidden_names: Option<Regex>,
    template: Source,
    judge_template: Source,
}

pub fn load(loader: &Loader) -> Result<Vec<Box<dyn Task>>> {
    let rubrics = Rubrics::load(loader.workspace)?;
    let assignments: BTreeMap<_, _> =
        rubrics.assignments(loader.workspace)?.into_iter().map(|(name, it)| (format!("{NAME}/{name}"), it)).collect();
    let names = rubrics.hidden_names.iter().map(|name| regex::escape(name)).collect::<Vec<_>>().join("|");
    Ok(vec![Box::new(Rubric {
        items: assignments.iter().map(item).collect(),
        hidden_names: (!names.is_empty())
            .then(|| Regex::new(&format!(r"(?i)\b(?:{names})(?:[- ]?[0-9][\w.-]*\b|\b)")))
            .transpose()?,
        template: Source::read(loader.workspace, "prompts/rubric.txt")?,
        judge_template: Source::read(loader.workspace, "prompts/judge.txt")?,
        assignments,
        rubrics,
    })])
}

fn item((id, assignment): (&String, &Assignment)) -> Item {
    let Assignment { written_by, title, kind, area, law_date, instruction, provisions, checks, .. } = assignment;
    let checks = (1..).zip(checks).map(|(number, check)| format!("{number}. {check}"));
    let note = [title.clone(), provisions.join("; ")].into_iter().chain(checks).collect::<Vec<_>>().join("\n");
    let slices = [
        Some(format!("kind={kind}")),
        area.map(|area| format!("area={area}")),
        written_by.as_ref().map(|by| format!("written_by={by}")),
    ];
    Item {
        id: id.clone(),
        input: Input { text: instruction.trim().into(), law_date: Some(law_date.0), ..Input::default() },
        gold: Some(Gold { note: Some(note), ..Gold::default() }),
        cluster: id.clone(),
        slices: slices.into_iter().flatten().collect(),
        ..Item::default()
    }
}

fn checks(assignment: &Assignment) -> Vec<Criterion> {
    let check = |(number, text): (u32, &String)| Criterion {
        id: format!("check_{number}"),
        title: text.clone(),
        ..Criterion::default()
    };
    (1..).zip(&assignment.checks).map(check).collect()
}

impl Rubric {
    fn research(&self, assignment: &Assignment) -> &[Criterion] {
        if assignment.kind == Kind::Research { &self.rubrics.research } else { &[] }
    }

    /// The most that grounding can earn, and the citations that are at fault.
    fn cap(&self, marker: &Marker, assignment: &Assignment, answer: &str) -> (f64, Option<String>) {
        let findings = match marker.law.verify(answer, assignment.law_date.0, Limits::OF_REPLY) {
            Ok(findings) => findings,
            // Else an answer could escape the caps by citing more.
            Err(past_limit) => {
                let cap = self.rubrics.caps.values().map(|cap| cap.0).fold(CRITERION_POINTS.into(), f64::min);
                let remark = format!("Grounding earns at most {cap}, as the answer cannot be verified: {past_limit}.");
                return (cap, Some(remark));
            }
        };
        let capped =
            findings.iter().filter_map(|finding| Some((finding, self.rubrics.caps.get(&finding.evidence.verdict)?.0)));
        let cap = capped.clone().map(|(_, cap)| cap).fold(CRITERION_POINTS.into(), f64::min);
        let faults: BTreeSet<String> = capped
            .map(|(it, _)| format!("{} ({})", marker.law.short_name(&it.citation), it.evidence.verdict))
            .collect();
        (
            cap,
            (!faults.is_empty()).then(|| {
                let faults = shortened(&Vec::from_iter(faults).join("; "), LONGEST_FAULTS);
                format!("Grounding earns at most {cap}, as the verifier found: {faults}.")
            }),
        )
    }
}

impl Task for Rubric {
    fn name(&self) -> &str {
        NAME
    }

    fn about(&self) -> About {
        let description = "Drafting, research and explaining the law to a client. A model judge grades each answer without knowing whose it is. \
            The built-in tasks are model-written.";
        About {
            judge_template: Some(self.judge_template.text.clone()),
            ..About::new("Lawyers' tasks", description, Role::Benchmark)
        }
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        crate::task::render(&self.template, context! { text => input.text.as_str(), law_date => input.polish_date() })
    }

    fn reviews(&self, item: &Item, reply: &str) -> Result<Vec<Review>> {
        let (assignment, answer) = (&self.assignments[&item.id], without_thinking(reply).0.trim());
        let blind = self.hidden_names.as_ref().map_or(answer.into(), |names| names.replace_all(answer, "[model]"));
        // As a JSON string it is one line, which nothing within it can end.
        let quoted = serde_json::to_string(&blind)?;
        let judges = sha256(reply);
        let review = |(form, criteria, top): (&str, Vec<Criterion>, u32)| {
            let values = context! {
                text => item.input.text.as_str(),
                law_date => item.input.polish_date(),
                provisions => assignment.provisions.join("; "),
                checks => Serde(&assignment.checks),
                answer => quoted.as_str(),
                criteria => Serde(&criteria),
                is_pass_or_fail => top == 1,
            };
            let input = Input { text: crate::task::render(&self.judge_template, values)?, ..Input::default() };
            Ok(Review { id: format!("{}#{form}", item.id), judges: judges.clone(), input, criteria, top })
        };
        let forms = [
            ("points", self.rubrics.points.clone(), CRITERION_POINTS),
            ("checks", checks(assignment), 1),
            ("research", self.research(assignment).to_vec(), CRITERION_POINTS),
        ];
        forms.into_iter().filter(|(_, criteria, _)| !criteria.is_empty() && !answer.is_empty()).map(review).collect()
    }

    fn grade(&self, marker: &Marker, _: &Gold, attempt: &Attempt) -> Grade {
        let (assignment, (answer, is_cut_short)) = (&self.assignments[&attempt.item.id], marked_part(attempt.reply));
        let (is_readable, (cap, remark)) = (!answer.trim().is_empty(), self.cap(marker, assignment, answer));
        let earned = |criterion: &Criterion| {
            let most = if criterion.is_grounding { cap } else { f64::INFINITY };
            let given =
                attempt.marks.iter().filter(|mark| mark.criterion == criterion.id).filter_map(|mark| mark.value);
            // No answer needs no judge.
            if is_readable { mean(given.map(|value| value.min(most))) } else { Some(0.0) }
        };
        let met: Option<Vec<bool>> = checks(assignment).iter().map(|check| Some(earned(check)? > 0.5)).collect();
        let weighted = self
            .research(assignment)
            .iter()
            .map(|it| Some(earned(it)? * f64::from(it.weight) / f64::from(CRITERION_POINTS)));
        let judges: BTreeSet<&str> =
            attempt.marks.iter().filter(|mark| mark.value.is_some()).map(|Mark { judge, .. }| judge.as_str()).collect();
        Grade {
            is_readable,
            is_cut_short,
            points: self.rubrics.points.iter().map(earned).sum(),
            research_score: weighted.reduce(|a, b| Some(a? + b?)).flatten(),
            all_pass: met.as_ref().map(|met| !met.contains(&false)),
            checks_met: met.and_then(|met| mean(met.into_iter().map(f64::from))),
            judges: (!judges.is_empty()).then(|| Vec::from_iter(judges).join(", ")),
            remark,
            ..Grade::default()
        }
    }

    fn metrics(&self) -> Vec<Metric> {
        let all_pass =
            Metric::rate("all_pass", "all-pass", "Every one of the task's pass-or-fail criteria is met.", |row| {
                row.all_pass
            });
        let mean = |name, label, meaning, scale, value| Metric {
            name,
            label,
            meaning,
            scale,
            formula: Formula::Mean(value),
            ..all_pass
        };
        let points = "Five criteria of 10: correctness, completeness, grounding, clarity and readiness for a partner. A false citation caps grounding.";
        let research = "Our own rubric for the research tasks, with VLAIR's weights: accuracy 50, authoritativeness 40, appropriateness 10. It is not VLAIR.";
        vec![
            mean("points", "rubric points", points, Scale::Fifty, |row| row.points),
            all_pass,
            mean("research_score", "research rubric", research, Scale::HUNDRED, |row| row.research_score),
            Metric {
                group: Group::Diagnostic,
                ..mean(
                    "checks_met",
                    "criteria met",
                    "The share of the pass-or-fail criteria that are met.",
                    Scale::SHARE,
                    |row| row.checks_met,
                )
            },
        ]
    }
}
