//! Grades that people gave to models' answers.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::segments::{self, SegmentWriter};
use crate::workspace::Workspace;

/// A line of `raw/grades`: one person's grade of one answer on one criterion.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredGrade {
    pub item_id: String,
    /// The hash of the reply.
    pub judges: String,
    pub grader: String,
    pub criterion: String,
    pub value: f64,
    pub reason: Option<String>,
    pub stored_at: DateTime<Utc>,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("grades")
}

/// Every grade, oldest first. A later grade by the same person corrects an earlier one.
pub fn read(workspace: &Workspace) -> Result<Vec<StoredGrade>> {
    let mut grades: Vec<StoredGrade> = segments::read(&folder(workspace))?;
    grades.sort_by_key(|grade| grade.stored_at);
    Ok(grades)
}

pub fn writer(workspace: &Workspace) -> SegmentWriter<StoredGrade> {
    SegmentWriter::new(folder(workspace))
}
