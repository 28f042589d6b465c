//! Marks the stored replies against a task that is not the workspace's own, such as one with an earlier key.

use anyhow::Result;

use super::grading::Grader;
use super::verdicts::Verdicts;
use super::{selection, set_aside};
use crate::progress::Progress;
use crate::store::replies::ReplyIndex;
use crate::store::set_aside::SetAsideParts;
use crate::tables::results::ScoreRow;
use crate::task::{GradingContext, Task};
use crate::workspace::Workspace;

pub struct StoredReplies {
    index: ReplyIndex,
    verdicts: Verdicts,
    set_aside: SetAsideParts,
}

impl StoredReplies {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let index = ReplyIndex::read(workspace)?;
        let set_aside = SetAsideParts::read(workspace)?;
        set_aside::warn(set_aside::notice(&set_aside).as_deref());
        Ok(Self { verdicts: Verdicts::read(workspace, &index)?, index, set_aside })
    }

    pub fn is_empty(&self) -> bool {
        self.index.count() == 0
    }

    /// The scores that `score` would give the replies to this task. Nothing is published.
    pub fn grade(&self, task: Box<dyn Task>, context: &GradingContext) -> Result<Vec<ScoreRow>> {
        let tasks = [task];
        let grader = Grader { tasks: &tasks, context, verdicts: &self.verdicts, long_texts: &self.index.long_texts };
        let mut scores = Vec::new();
        for part in self.index.in_parts() {
            let mut selected = selection::select(part?, &tasks, &self.set_aside);
            selected.retain(|reply| reply.left_out.is_none());
            let progress = Progress::new("scoring", selected.len());
            scores.extend(grader.grade_all(selected, &progress, |_| Ok(()))?.scores);
        }
        Ok(scores)
    }
}
