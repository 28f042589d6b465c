//! `search`: the law with its index, which a workspace keeps from one query to the next.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::verifying::{law_in, law_to_show, tables_to_show};
use crate::law::search::{IndexedArticles, SearchIndex};
use crate::library::Law;
use crate::store::cache;
use crate::tables::publish::TableSet;
use crate::workspace::Workspace;

#[derive(Serialize, Deserialize)]
struct KeptIndex<Articles> {
    /// The hashes of the program and of the tables that it was made from.
    made_from: String,
    articles: Articles,
}

/// The statutes are read and indexed at once, so that a fault in a table is not reported as one in a query.
pub fn law_to_search_often(workspace: &Workspace) -> Result<Law> {
    let law = law_to_show(workspace)?;
    law.search_index()?;
    Ok(law)
}

/// Takes the index that an earlier search kept, and then reads only the prints that the hits are from.
pub fn law_to_search_once(workspace: &Workspace) -> Result<Law> {
    if workspace.is_file() {
        return law_to_search_often(workspace);
    }
    let tables = tables_to_show(workspace)?;
    let law = law_in(workspace, &tables)?;
    let Some(listing) = tables.listing(TableSet::Dataset) else { return Ok(law) };
    let made_from = format!("{} {}", env!("SOURCE_HASH"), listing.id());
    let path = cache::search_index(workspace);
    let kept: Option<KeptIndex<IndexedArticles>> = cache::read(&path);
    if let Some(kept) = kept.filter(|kept| kept.made_from == made_from) {
        return Ok(law.with_indexed_articles(kept.articles)?);
    }
    // A workspace that cannot be written to is searched all the same, only more slowly.
    let _ = keep(law.search_index()?, made_from, &path);
    Ok(law)
}

fn keep(index: &SearchIndex, made_from: String, path: &Path) -> Result<()> {
    let kept = KeptIndex { made_from, articles: index.articles() };
    cache::write(path, &postcard::to_stdvec(&kept)?)
}
