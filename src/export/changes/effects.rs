//! What changed keys do to scores: the stored replies are marked under the earlier keys and under today's.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::as_text;
use crate::export::record::QuestionKey;
use crate::law::citation;
use crate::law::verify::Corpus;
use crate::score::regrading::StoredReplies;
use crate::score::run_name::RunName;
use crate::tables::dataset::{CitedText, QuestionRow};
use crate::tables::publish::Tables;
use crate::tables::results::{Profile, ScoreRow};
use crate::task::{GradingContext, Loader};
use crate::text::display::counted;
use crate::workspace::Workspace;

pub struct ChangedKey {
    pub question_id: String,
    pub before: QuestionKey,
    pub after: QuestionKey,
    pub reason: String,
}

/// A mark that a key decides.
struct KeyMark {
    name: &'static str,
    of: fn(&ScoreRow) -> Option<bool>,
}

const MARKS: [KeyMark; 2] = [
    KeyMark { name: "answer", of: |score| score.answer_correct },
    KeyMark { name: "basis", of: |score| score.basis_correct },
];

/// One reply's scores. It has none under a key that annuls its question.
#[derive(Default)]
struct ScorePair {
    before: Option<ScoreRow>,
    after: Option<ScoreRow>,
}

/// The scores of every stored reply to the exams, by its question, run and repeat. It is empty if no key changed.
#[derive(Default)]
pub struct ScoreEffects {
    by_question: BTreeMap<String, BTreeMap<(RunName, u32), ScorePair>>,
}

/// A run's share of right replies in one mark, out of 100.
#[derive(Clone, Copy)]
struct Move {
    before: f64,
    after: f64,
}

impl ScoreEffects {
    pub fn measure(
        workspace: &Workspace,
        tables: &Tables,
        questions: &[QuestionRow],
        changes: &[ChangedKey],
    ) -> Result<Self> {
        let mut effects = Self::default();
        if changes.is_empty() {
            return Ok(effects);
        }
        let replies = StoredReplies::read(workspace)?;
        if replies.is_empty() {
            return Ok(effects);
        }
        let loader = Loader::new(workspace, tables);
        let context = GradingContext::new(loader.law()?, Profile::Default);
        let earlier_keys: HashMap<&str, &QuestionKey> =
            changes.iter().map(|change| (change.question_id.as_str(), &change.before)).collect();
        let mut as_before = questions.to_vec();
        for question in &mut as_before {
            if let Some(key) = earlier_keys.get(question.id.as_str()) {
                put_key(question, key, &context.law);
            }
        }
        for score in replies.grade(loader.exams_with(&as_before)?, &context)? {
            effects.pair_of(&score).before.replace(score);
        }
        for score in replies.grade(loader.exams_with(questions)?, &context)? {
            effects.pair_of(&score).after.replace(score);
        }
        Ok(effects)
    }

    fn pair_of(&mut self, score: &ScoreRow) -> &mut ScorePair {
        let of_question = self.by_question.entry(score.item_id.clone()).or_default();
        of_question.entry((RunName::new(&score.model, &score.run), score.repeat)).or_default()
    }

    /// A sentence on what becomes of the replies to one question.
    pub fn of_question(&self, question_id: &str) -> String {
        let is_marked = |score: &Option<ScoreRow>| score.as_ref().is_some_and(|score| score.answer_correct.is_some());
        let pairs = self.by_question.get(question_id).into_iter().flat_map(BTreeMap::values);
        let pairs: Vec<&ScorePair> = pairs.filter(|pair| is_marked(&pair.before) || is_marked(&pair.after)).collect();
        if pairs.is_empty() {
            return "Not measured, as no stored reply to it can be marked.".to_owned();
        }
        let replies = counted(pairs.len(), "stored reply");
        let count = |holds: &dyn Fn(&ScorePair) -> bool| pairs.iter().filter(|pair| holds(pair)).count();
        let answer = &MARKS[0];
        if pairs.iter().all(|pair| pair.after.is_none()) {
            let right = count(&|pair| answer.is_earned(&pair.before));
            return format!("The scores lose {replies}, {right} of them with the right answer.");
        }
        if pairs.iter().all(|pair| pair.before.is_none()) {
            let right = count(&|pair| answer.is_earned(&pair.after));
            return format!("The scores gain {replies}, {right} of them with the right answer.");
        }
        let mut moves = Vec::new();
        for mark in &MARKS {
            let gained = count(&|pair| !mark.is_earned(&pair.before) && mark.is_earned(&pair.after));
            let lost = count(&|pair| mark.is_earned(&pair.before) && !mark.is_earned(&pair.after));
            if gained + lost > 0 {
                moves.push(format!("the {} becomes right in {gained} and wrong in {lost}", mark.name));
            }
        }
        if moves.is_empty() {
            return format!("Of {replies}, none has another mark for its answer or basis.");
        }
        format!("Of {replies}, {}.", moves.join(", and "))
    }

    /// How each run's scores on the exams move: as a table, or without names as a range. It is empty if there is no run.
    pub fn summary(&self, may_name_models: bool) -> String {
        let moves = self.moves_by_run();
        if moves.is_empty() {
            return String::new();
        }
        let mut text = format!(
            "The stored replies of {} were marked on this release's questions, under the earlier keys and under these.\n\
             Scores are out of 100. A changed basis also changes the text that a quotation is compared with.\n\n",
            counted(moves.len(), "run")
        );
        if may_name_models {
            text += "| run | answer | basis |\n|---|---|---|\n";
            for (run, of_run) in &moves {
                let [answer, basis] = of_run.map(|moved| moved.map_or("–".to_owned(), Move::shown));
                text += &format!("| {} | {answer} | {basis} |\n", as_text(&run.to_string()));
            }
            return text;
        }
        for (position, mark) in MARKS.iter().enumerate() {
            let of_mark = moves.values().filter_map(|of_run| of_run[position]);
            let mut steps: Vec<f64> = of_mark.map(Move::step).collect();
            steps.sort_by(f64::total_cmp);
            let range = match (steps.first(), steps.last()) {
                (Some(0.0), Some(0.0)) => "moves in no run".to_owned(),
                (Some(least), Some(most)) if least == most => format!("moves by {most:+.2}"),
                (Some(least), Some(most)) => format!("moves by between {least:+.2} and {most:+.2}"),
                _ => continue,
            };
            text += &format!("- The score for the {} {range}.\n", mark.name);
        }
        text + "\nA release that is exported `--with-replies` names each run here.\n"
    }

    fn moves_by_run(&self) -> BTreeMap<&RunName, [Option<Move>; 2]> {
        let mut pairs_by_run = BTreeMap::<&RunName, Vec<&ScorePair>>::new();
        for ((run, _), pair) in self.by_question.values().flatten() {
            pairs_by_run.entry(run).or_default().push(pair);
        }
        pairs_by_run.into_iter().map(|(run, pairs)| (run, MARKS.each_ref().map(|mark| mark.move_in(&pairs)))).collect()
    }
}

impl KeyMark {
    fn is_earned(&self, score: &Option<ScoreRow>) -> bool {
        score.as_ref().and_then(self.of) == Some(true)
    }

    /// `None` unless some reply has the mark on each side.
    fn move_in(&self, pairs: &[&ScorePair]) -> Option<Move> {
        let share = |side: fn(&ScorePair) -> Option<&ScoreRow>| {
            let marks: Vec<bool> = pairs.iter().filter_map(|pair| side(pair).and_then(self.of)).collect();
            let right = marks.iter().filter(|&&is_right| is_right).count();
            (!marks.is_empty()).then(|| 100.0 * right as f64 / marks.len() as f64)
        };
        Some(Move { before: share(|pair| pair.before.as_ref())?, after: share(|pair| pair.after.as_ref())? })
    }
}

impl Move {
    fn step(self) -> f64 {
        self.after - self.before
    }

    fn shown(self) -> String {
        format!("{:.2} → {:.2} ({:+.2})", self.before, self.after, self.step())
    }
}

/// Gives a question an earlier key. An earlier basis gets no texts, as quotations are not compared here.
fn put_key(question: &mut QuestionRow, key: &QuestionKey, law: &Corpus) {
    question.answer = key.answer;
    question.also_accepted = key.also_accepted.clone();
    question.annulled = key.is_annulled;
    if key.basis.as_ref() != question.corrected_basis.as_ref().or(question.legal_basis.as_ref()) {
        let citations = citation::parse(key.basis.as_deref().unwrap_or_default(), &law.registry);
        let resolved = citations.into_iter().map(|cited| law.statutes.resolve(cited));
        question.provisions = resolved.map(|cited| CitedText::without_text(&cited)).collect();
        // A build reads no provision from a basis that does not name the act of each.
        if question.provisions.iter().any(|cited| cited.act.is_none() && cited.act_title.is_none()) {
            question.provisions.clear();
        }
    }
}
