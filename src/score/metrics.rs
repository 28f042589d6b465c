//! The text metrics on their own, from JSON Lines to JSON Lines.

use std::collections::HashMap;
use std::io::{BufRead, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::progress;
use crate::tables::results::Profile;
use crate::task::quotation::{self, Metrics};
use crate::text::decode;
use crate::text::idf::Idf;

const LINES_AT_ONCE: usize = 4096;
/// ROUGE-W takes time by the product of the two lengths. The longest articles have about 40 KiB.
const MAX_TEXT_KIB: usize = 256;

#[derive(Deserialize)]
struct Pair {
    /// Null counts as an empty reply, but the field must be there.
    #[serde(deserialize_with = "Option::deserialize")]
    prediction: Option<String>,
    reference: String,
    corpus: Option<String>,
}

/// Writes a line for each line that is not blank, and gives the number that could not be scored.
pub fn stream(input: impl BufRead, output: &mut impl Write, corpora: Option<&Path>, profile: Profile) -> Result<usize> {
    let (mut idfs, mut failures) = (HashMap::<String, Result<Idf>>::new(), 0);
    let mut lines = (1..).zip(input.split(b'\n')).peekable();
    while lines.peek().is_some() {
        let batch = lines
            .by_ref()
            .take(LINES_AT_ONCE)
            .map(|(number, line)| Ok((number, line?)))
            .collect::<Result<Vec<(usize, _)>>>()?;
        let pairs: Vec<_> =
            batch.par_iter().filter_map(|(number, line)| Some((*number, read_pair(line).transpose()?))).collect();
        let names = pairs.iter().filter_map(|(_, pair)| pair.as_ref().ok()?.corpus.as_ref());
        for (name, folder) in names.zip(corpora.into_iter().cycle()) {
            idfs.entry(name.clone()).or_insert_with(|| read_corpus(folder, name, profile));
        }
        let score = |pair: &Result<Pair>| {
            let pair = pair.as_ref().map_err(|error| format!("{error:#}"))?;
            let idf = pair.corpus.as_ref().and_then(|name| idfs.get(name)).map(Result::as_ref).transpose();
            let idf = idf.map_err(|error| format!("{error:#}"))?;
            Ok(Metrics::of(pair.prediction.as_deref().unwrap_or_default(), &pair.reference, idf, profile))
        };
        for (number, scored) in
            pairs.par_iter().map(|(number, pair)| (number, score(pair))).collect::<Vec<(_, Result<_, String>)>>()
        {
            let line = match scored {
                Ok(metrics) => serde_json::to_string(&metrics)?,
                Err(error) => {
                    progress::error(format_args!("line {number}: {error}"));
                    failures += 1;
                    json!({"exact_match": null, "rouge_n": null, "rouge_n_tfidf": null, "rouge_w": null, "error": error}).to_string()
                }
            };
            writeln!(output, "{line}")?;
        }
    }
    Ok(failures)
}

/// `None` for a blank line.
fn read_pair(line: &[u8]) -> Result<Option<Pair>> {
    let line = decode(line)?;
    if line.trim().is_empty() {
        return Ok(None);
    }
    let pair: Pair = serde_json::from_str(&line).context("not an object with `prediction` and `reference`")?;
    let longest = pair.reference.len().max(pair.prediction.as_ref().map_or(0, String::len));
    ensure!(longest <= MAX_TEXT_KIB << 10, "a text is longer than the limit of {MAX_TEXT_KIB} KiB");
    Ok(Some(pair))
}

/// `NAME.json` is an object from article number to text.
fn read_corpus(folder: &Path, name: &str, profile: Profile) -> Result<Idf> {
    ensure!(Path::new(name).file_name().is_some_and(|file| file == name), "the corpus `{name}` is a path, not a name");
    let path = folder.join(format!("{name}.json"));
    let read = || -> Result<HashMap<String, String>> { Ok(serde_json::from_str(&decode(&std::fs::read(&path)?)?)?) };
    let articles = read().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(quotation::idf(articles.values().map(String::as_str), profile))
}
