//! The command `metrics`: the text metrics on their own, from JSON Lines to JSON Lines.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::tables::results::Profile;
use crate::task::quotation::{self, QuotationMetrics};
use crate::text::decode;
use crate::text::idf::Idf;
use crate::text::lines::{Line, LineReader};

const LINES_AT_ONCE: usize = 4096;
/// So many batches of lines may wait to be scored.
const BATCHES_AHEAD: usize = 8;
/// The longest articles have about 40 KiB.
const MAX_TEXT_KIB: usize = 256;
/// Room for two such texts with every character escaped.
const MAX_LINE_MIB: usize = 4;
/// ROUGE-W compares each word of one text with each of the other. The longest articles have about 6,000.
const MAX_MILLIONS_OF_WORD_PAIRS: usize = 400;
/// The longest code has about 2 MiB.
const MAX_CORPUS_MIB: u64 = 16;
/// With `.json`, this is the longest name that a file can have.
const MAX_CORPUS_NAME_BYTES: usize = 250;

/// One line of the input.
#[derive(Deserialize)]
struct Pair {
    /// Null counts as an empty reply, but the field must be there.
    #[serde(deserialize_with = "Option::deserialize")]
    prediction: Option<String>,
    reference: String,
    /// The name of the corpus that gives words their weight.
    corpus: Option<String>,
}

/// The weights of words in each corpus that was named, or why it cannot be read.
type WeightsByCorpus = HashMap<String, Result<Idf>>;

/// Writes a line for each line that is not blank, and gives the number that could not be scored.
pub fn stream(
    input: impl Read + Send + 'static,
    output: &mut impl Write,
    corpora: Option<&Path>,
    profile: Profile,
) -> Result<usize> {
    let batches = read_ahead(input);
    let mut weights = WeightsByCorpus::new();
    let mut failures = 0;
    while let Ok(first) = batches.recv() {
        let mut lines = first?;
        // The lines before a failed read are still answered.
        let reading = batches.try_iter().take(BATCHES_AHEAD).try_for_each(|batch| batch.map(|more| lines.extend(more)));
        let pairs: Vec<(usize, Result<Pair>)> =
            lines.into_par_iter().filter_map(|line| Some((line.number, read_pair(&line).transpose()?))).collect();
        if let Some(folder) = corpora {
            let names = pairs.iter().filter_map(|(_, pair)| pair.as_ref().ok()?.corpus.as_ref());
            let unread: HashSet<&String> = names.filter(|name| !weights.contains_key(*name)).collect();
            weights.par_extend(unread.into_par_iter().map(|name| (name.clone(), read_corpus(folder, name, profile))));
        }
        let as_json = |pair: Pair| Ok(serde_json::to_string(&score(&pair, &weights, profile)?)?);
        let scores: Vec<(usize, Result<String>)> =
            pairs.into_par_iter().map(|(line_number, pair)| (line_number, pair.and_then(as_json))).collect();
        let mut printed = String::new();
        for (line_number, scored) in scores {
            printed += &scored.unwrap_or_else(|error| {
                let error = format!("{error:#}");
                tracing::error!("line {line_number}: {error}");
                failures += 1;
                null_metrics(&error).to_string()
            });
            printed.push('\n');
        }
        output.write_all(printed.as_bytes())?;
        output.flush()?;
        reading?;
        // Failures are forgotten, as the input may name any number of files that do not exist.
        weights.retain(|_, weights| weights.is_ok());
    }
    Ok(failures)
}

/// Reads on a thread of its own, so that a pipe's writer need not wait while lines are scored.
/// The thread is not joined, as it may be waiting for input when the output closes.
fn read_ahead(input: impl Read + Send + 'static) -> Receiver<io::Result<Vec<Line>>> {
    let (sender, receiver) = sync_channel(BATCHES_AHEAD);
    std::thread::spawn(move || {
        let mut lines = LineReader::new(input, MAX_LINE_MIB);
        while let Some(batch) = read_batch(&mut lines).transpose() {
            let has_failed = batch.is_err();
            if sender.send(batch).is_err() || has_failed {
                break;
            }
        }
    });
    receiver
}

fn null_metrics(error: &str) -> serde_json::Value {
    json!({"exact_match": null, "rouge_n": null, "rouge_n_tfidf": null, "rouge_w": null, "error": error})
}

/// The next line and those that came with it, which together fit the reader's buffer. `None` at the end of the input.
fn read_batch(lines: &mut LineReader<impl Read>) -> io::Result<Option<Vec<Line>>> {
    let mut batch = Vec::new();
    while let Some(line) = lines.read()? {
        batch.push(line);
        if batch.len() == LINES_AT_ONCE || !lines.has_line_at_hand() {
            break;
        }
    }
    Ok(if batch.is_empty() { None } else { Some(batch) })
}

/// `None` for a blank line.
fn read_pair(line: &Line) -> Result<Option<Pair>> {
    let Some(pair) = line.json::<Pair>("an object with `prediction` and `reference`")? else { return Ok(None) };
    let name_bytes = pair.corpus.as_ref().map_or(0, String::len);
    ensure!(name_bytes <= MAX_CORPUS_NAME_BYTES, "`corpus` is too long to be the name of a file");
    Ok(Some(pair))
}

fn score(pair: &Pair, weights: &WeightsByCorpus, profile: Profile) -> Result<QuotationMetrics> {
    let idf = match pair.corpus.as_ref().and_then(|name| weights.get(name)) {
        Some(Ok(idf)) => Some(idf),
        Some(Err(error)) => bail!("{error:#}"),
        None => None,
    };
    of_texts(pair.prediction.as_deref().unwrap_or_default(), &pair.reference, idf, profile)
}

/// The metrics of two texts. It is an error if they are past a limit.
pub fn of_texts(prediction: &str, reference: &str, idf: Option<&Idf>, profile: Profile) -> Result<QuotationMetrics> {
    let longest = reference.len().max(prediction.len());
    ensure!(longest <= MAX_TEXT_KIB << 10, "a text is longer than the limit of {MAX_TEXT_KIB} KiB");
    let prediction = quotation::words(prediction, profile);
    let reference = quotation::words(reference, profile);
    let fit = |first: usize, second: usize| first.saturating_mul(second) <= MAX_MILLIONS_OF_WORD_PAIRS * 1_000_000;
    // Where even their bytes are few enough, the words need not be counted.
    if !fit(prediction.byte_count(), reference.byte_count()) {
        let [predicted_words, reference_words] = [&prediction, &reference].map(|words| words.iter().count());
        ensure!(
            fit(predicted_words, reference_words),
            "{predicted_words} words against {reference_words} make more than the limit of {MAX_MILLIONS_OF_WORD_PAIRS} million pairs"
        );
    }
    Ok(QuotationMetrics::of_words(&prediction, &reference, idf, profile))
}

/// The weights of the words in the folder's `NAME.json`.
fn read_corpus(folder: &Path, name: &str, profile: Profile) -> Result<Idf> {
    ensure!(Path::new(name).file_name().is_some_and(|file| file == name), "the corpus `{name}` is a path, not a name");
    let path = folder.join(format!("{name}.json"));
    let articles = read_articles(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(quotation::idf(articles.values().map(String::as_str), profile))
}

/// Reads a JSON object from article number to text.
fn read_articles(path: &Path) -> Result<HashMap<String, String>> {
    let max_bytes = MAX_CORPUS_MIB << 20;
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= max_bytes, "it is larger than the limit of {MAX_CORPUS_MIB} MiB");
    Ok(serde_json::from_str(&decode(&bytes)?)?)
}
