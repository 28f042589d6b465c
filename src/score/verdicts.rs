//! Joins what judges and people said to the replies that they said it of.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use crate::store::grades::{self, Graded};
use crate::store::replies::{Finish, Index, Origin, StoredReply};
use crate::tables::results::VerdictRow;
use crate::task::review::{Mark, Review, verdict_part};
use crate::task::{self, Task};
use crate::workspace::Workspace;

pub struct Verdicts {
    /// By the judged reply and the hash of what was asked: each judge's latest text.
    judged: HashMap<(String, String), BTreeMap<String, String>>,
    /// By item and reply, and then by criterion and grader: the latest.
    graded: HashMap<(String, String), BTreeMap<(String, String), Graded>>,
}

impl Verdicts {
    pub fn read(workspace: &Workspace, index: &Index) -> Result<Self> {
        let mut verdicts = Self { judged: HashMap::new(), graded: HashMap::new() };
        for mut reply in index.verdicts.iter().filter(|reply| reply.finish != Finish::Failed).cloned() {
            index.long_texts.restore(&mut reply)?;
            if let (Some(judged), Origin::Asked { input_hash, .. }) = (reply.key.judges, reply.origin) {
                let of_reply = verdicts.judged.entry((judged, input_hash)).or_default();
                of_reply.insert(reply.key.model, verdict_part(reply.text.as_deref().unwrap_or_default()).to_owned());
            }
        }
        for grade in grades::read(workspace)? {
            let of_reply = verdicts.graded.entry((grade.item_id.clone(), grade.judges.clone())).or_default();
            of_reply.insert((grade.criterion.clone(), grade.grader.clone()), grade);
        }
        Ok(verdicts)
    }

    /// The judges' marks.
    pub fn marks(&self, review: &Review) -> Vec<Mark> {
        let texts = self.judged.get(&(review.judges.clone(), review.input.hash())).into_iter().flatten();
        texts.flat_map(|(judge, text)| review.read(judge, text)).collect()
    }

    /// Whether a reply has a readable verdict for its task's first metric, or needs none.
    pub fn are_in(&self, tasks: &[Box<dyn Task>], StoredReply { key, text, .. }: &StoredReply) -> bool {
        let task = task::named(tasks, &key.task).ok();
        let review =
            task.and_then(|task| task.reviews(task.item(&key.item_id)?, text.as_deref()?).ok()?.into_iter().next());
        review.is_none_or(|review| self.marks(&review).iter().any(|mark| mark.value.is_some()))
    }

    /// The judges' marks and people's.
    pub fn rows(&self, review: &Review, reply: &StoredReply, run: &str) -> Vec<VerdictRow> {
        let graded =
            self.graded.get(&(reply.key.item_id.clone(), review.judges.clone())).into_iter().flat_map(BTreeMap::values);
        let by_people =
            graded.filter(|it| review.criteria.iter().any(|criterion| criterion.id == it.criterion)).map(|it| {
                (
                    true,
                    Mark {
                        judge: it.grader.clone(),
                        criterion: it.criterion.clone(),
                        value: Some(it.value),
                        reason: it.reason.clone(),
                    },
                )
            });
        let row = |(by_person, Mark { judge, criterion, value, reason })| VerdictRow {
            model: reply.key.model.clone(),
            run: run.to_owned(),
            task: reply.key.task.clone(),
            item_id: reply.key.item_id.clone(),
            repeat: reply.key.repeat,
            position: review.criteria.iter().position(|own| own.id == criterion).unwrap_or(0) as u32,
            form: review.id.rsplit('#').next().unwrap_or_default().to_owned(),
            criterion,
            by_person,
            judge,
            value,
            out_of: review.top,
            reason,
        };
        self.marks(review).into_iter().map(|mark| (false, mark)).chain(by_people).map(row).collect()
    }
}
