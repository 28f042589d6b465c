//! Whether the published scores still belong with the workspace.

use anyhow::{Context, Result, bail, ensure};

use crate::config::{BUILD_FILES, ConfigFile};
use crate::store::replies;
use crate::store::set_aside::SetAsideParts;
use crate::tables::publish::{Scoring, TableSet, Tables};
use crate::tables::results::Profile;
use crate::workspace::Workspace;
use crate::workspace::read_log::{PipelineReads, ReadLog};

const REMEDY: &str = "run `aplikant score` again";

/// What scores made now would be made from, beside the data set and the files that the tasks read.
pub(super) fn scoring(
    workspace: &Workspace,
    profile: Profile,
    is_common: bool,
    set_aside: &SetAsideParts,
) -> Result<Scoring> {
    Ok(Scoring {
        program: env!("SOURCE_HASH").into(),
        replies: replies::fingerprint(workspace)?,
        pipelines: crate::config::fingerprint(workspace)?,
        read_by_tasks: PipelineReads::default(),
        profile,
        is_common,
        set_aside: set_aside.fingerprint(),
        set_aside_notice: super::set_aside::notice(set_aside),
    })
}

/// What the tasks read while they were loaded. The data set's own files are left out, as they are its concern.
pub(super) fn read_by_tasks(log: &ReadLog) -> PipelineReads {
    let mut reads = log.reads();
    reads.files.retain(|name, _| !BUILD_FILES.contains(&name.as_str()));
    reads
}

/// Whether reading the same files and folders now gives the same.
fn are_unchanged(workspace: &Workspace, earlier: &PipelineReads) -> bool {
    let log = ReadLog::default();
    let logged = workspace.with_read_log(Some(log.clone()));
    // The log notes a failure too, so the results are not needed.
    for name in earlier.files.keys() {
        let _ = ConfigFile::read(&logged, name);
    }
    for name in earlier.folders.keys() {
        let _ = ConfigFile::read_folder(&logged, name);
    }
    log.reads() == *earlier
}

/// What the published scores were made from. Refuses those that do not belong with the data set and `pipelines/` as they are.
pub fn current_scoring(workspace: &Workspace, tables: &Tables) -> Result<Scoring> {
    let listing = tables.listing(TableSet::Results).context("there are no scores; run `aplikant score` first")?;
    let is_of_dataset = tables.listing(TableSet::Dataset).is_some_and(|dataset| dataset.id() == listing.made_from);
    ensure!(is_of_dataset, "the scores are stale, as the data set has changed; {REMEDY}");
    ensure!(tables.altered(&listing).is_empty(), "the scores' files are not those that were published; {REMEDY}");
    let published = match listing.scoring {
        Some(published) if published.program == env!("SOURCE_HASH") => published,
        _ => bail!("the scores are stale, as another version of aplikant made them; {REMEDY}"),
    };
    let current = scoring(workspace, published.profile, published.is_common, &SetAsideParts::read(workspace)?)?;
    let is_of_pipelines =
        current.pipelines == published.pipelines && are_unchanged(workspace, &published.read_by_tasks);
    ensure!(is_of_pipelines, "the scores are stale, as pipelines/ has changed; {REMEDY}");
    // Scores that came without their replies have no notes to be held against, and could not be made again.
    let is_of_notes = current.set_aside == published.set_aside || !replies::folder(workspace).is_dir();
    ensure!(is_of_notes, "the scores are stale, as a run has been set aside or brought back; {REMEDY}");
    super::set_aside::warn(published.set_aside_notice.as_deref());
    if current.replies != published.replies {
        tracing::warn!("some replies came after the scores; to take them in, {REMEDY}");
    }
    if published.is_common {
        tracing::warn!(
            "the scores are of the shared items alone; for all items, run `aplikant score` without --common"
        );
    }
    Ok(published)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_file_that_a_task_reads_or_looks_for_is_watched() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::at(folder.path());
        std::fs::create_dir(workspace.pipelines()).unwrap();
        let write = |name: &str, text: &str| std::fs::write(workspace.pipelines().join(name), text).unwrap();
        write("made-up.toml", "limit = 1");

        let log = ReadLog::default();
        let logged = workspace.with_read_log(Some(log.clone()));
        ConfigFile::read(&logged, "made-up.toml").unwrap();
        ConfigFile::read(&logged, "optional.toml").unwrap_err();
        let reads = read_by_tasks(&log);

        write("unread.toml", "");
        assert!(are_unchanged(&workspace, &reads));
        write("made-up.toml", "limit = 2");
        assert!(!are_unchanged(&workspace, &reads));
        write("made-up.toml", "limit = 1");
        assert!(are_unchanged(&workspace, &reads));
        write("optional.toml", "");
        assert!(!are_unchanged(&workspace, &reads));
    }
}
