//! Another benchmark's files as one document, so that it is known by its content like any other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::text::decode;
use crate::text::keywords::keywords;

pub const FORMAT: u32 = 1;
pub const PROMPT: &str = "base_prompt.txt";
pub const TEST: &str = "test.tsv";
pub const TRAIN: &str = "train.tsv";

keywords! {
    pub enum Framework {
        PolishLawLlm = "polishlawllm",
        LegalBench = "legalbench",
        Cuad = "cuad",
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Bundle {
    #[serde(rename = "aplikant_bundle")]
    pub format: u32,
    pub framework: Framework,
    /// A LegalBench task's folder, or else a file with the folder that it is in.
    pub name: String,
    /// Each file's text, whole.
    pub files: BTreeMap<String, String>,
}

/// The bundles in `files`, each with the path to name it by. Files of other kinds, such as READMEs, are passed over.
pub fn gather(
    framework: Framework,
    files: &[PathBuf],
    read: impl Fn(&Path) -> Result<Vec<u8>>,
) -> Vec<(PathBuf, Result<Bundle>)> {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let folder_of =
        |path: &Path| std::path::absolute(path).ok().and_then(|path| path.parent().map(name_of)).unwrap_or_default();
    let text =
        |path: &PathBuf| read(path).and_then(|bytes| Ok(decode(&bytes)?.into_owned())).with_context(|| name_of(path));
    let bundle = |name: String, files| Bundle { format: FORMAT, framework, name, files };
    if framework != Framework::LegalBench {
        let is_json = |path: &&PathBuf| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json") || it.eq_ignore_ascii_case("jsonl"))
        };
        let one = |path: &PathBuf| {
            Ok(bundle(format!("{}/{}", folder_of(path), name_of(path)), [(name_of(path), text(path)?)].into()))
        };
        return files.iter().filter(is_json).map(|path| (path.clone(), one(path))).collect();
    }
    // The prompts and the test rows come from two sites, so folders of one name are one task.
    let mut tasks = BTreeMap::<String, BTreeMap<String, &PathBuf>>::new();
    for path in files.iter().filter(|path| [PROMPT, TEST, TRAIN].contains(&name_of(path).to_lowercase().as_str())) {
        tasks.entry(folder_of(path)).or_default().insert(name_of(path).to_lowercase(), path);
    }
    let task = |(name, paths): (String, BTreeMap<String, &PathBuf>)| {
        let folder = paths.values().next().and_then(|path| path.parent()).unwrap_or(Path::new("")).to_owned();
        let rows = if paths.contains_key(TEST) { TEST } else { TRAIN };
        let gather = || {
            ensure!(
                paths.contains_key(PROMPT),
                "it has no {PROMPT}; give the task's folder from LegalBench's repository too"
            );
            ensure!(paths.contains_key(rows), "it has neither {TEST} nor {TRAIN}");
            if rows == TRAIN {
                tracing::warn!(
                    "{name}: there is no {TEST}, so {TRAIN} is used, whose rows are mostly the prompt's own examples"
                );
            }
            Ok(bundle(
                name.clone(),
                [PROMPT, rows]
                    .into_iter()
                    .map(|file| Ok((file.to_owned(), text(paths[file])?)))
                    .collect::<Result<_>>()?,
            ))
        };
        (folder, gather())
    };
    tasks.into_iter().map(task).collect()
}
