//! Whether the published scores still belong with the workspace.

use anyhow::{Context, Result, ensure};

use crate::store::replies;
use crate::tables::publish::{Scoring, Set, Tables};
use crate::tables::results::Profile;
use crate::workspace::Workspace;

/// What scores made now would be made from, beside the data set.
pub fn scoring(workspace: &Workspace, profile: Profile, is_common: bool) -> Result<Scoring> {
    let (replies, pipelines) = (replies::fingerprint(workspace)?, crate::config::fingerprint(workspace)?);
    Ok(Scoring { program: env!("SOURCE_HASH").into(), replies, pipelines, profile, is_common })
}

/// What the published scores were made from. Refuses those that do not belong with the data set and `pipelines/` as they are.
pub fn current_scoring(workspace: &Workspace, tables: &Tables) -> Result<Scoring> {
    let listing = tables.listing(Set::Results).context("there are no scores; run `aplikant score` first")?;
    let again = "run `aplikant score` again";
    let is_of_dataset = tables.listing(Set::Dataset).is_some_and(|dataset| dataset.id() == listing.made_from);
    ensure!(is_of_dataset, "the scores are stale, as the data set has changed; {again}");
    ensure!(tables.altered(&listing).is_empty(), "the scores' files are not those that were published; {again}");
    let made = listing.scoring.filter(|made| made.program == env!("SOURCE_HASH"));
    let made =
        made.with_context(|| format!("the scores are stale, as another version of aplikant made them; {again}"))?;
    let now = scoring(workspace, made.profile, made.is_common)?;
    ensure!(now.pipelines == made.pipelines, "the scores are stale, as pipelines/ has changed; {again}");
    if now.replies != made.replies {
        tracing::warn!("some replies came after the scores; to take them in, {again}");
    }
    Ok(made)
}
