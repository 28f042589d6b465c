//! The copy of `pipelines/` that is built into the program.

use std::path::PathBuf;

use anyhow::Result;
use include_dir::{Dir, File, include_dir};

use crate::workspace::{Workspace, write_whole};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/pipelines");
/// The folders whose files a user may edit, and which `init` writes besides the top level.
const EDITABLE_FOLDERS: [&str; 2] = ["prompts", "rubric"];

/// Writes each built-in file that the workspace lacks, and gives their paths.
pub fn init(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let in_folders = EDITABLE_FOLDERS.into_iter().flat_map(built_in_files);
    let mut written = Vec::new();
    for file in BUILT_IN.files().chain(in_folders) {
        let path = workspace.pipelines().join(file.path());
        if !path.exists() {
            write_whole(&path, file.contents())?;
            written.push(path);
        }
    }
    Ok(written)
}

/// The name and the bytes of each of the sample's files that has this extension.
pub fn sample_files(extension: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    built_in_files("sample")
        .filter(move |file| file.path().extension().is_some_and(|own| own == extension))
        .filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents())))
}

/// The built-in file at this path within `pipelines/`.
pub(super) fn built_in_file(name: &str) -> Option<&'static File<'static>> {
    BUILT_IN.get_file(name)
}

/// The built-in files of one folder, which are none if there is no such folder.
pub(super) fn built_in_files(folder: &str) -> impl Iterator<Item = &'static File<'static>> + use<> {
    BUILT_IN.get_dir(folder).into_iter().flat_map(Dir::files)
}

/// The text of a built-in file, which is empty if there is no such file.
pub(super) fn built_in_text(name: &str) -> &'static str {
    built_in_file(name).and_then(File::contents_utf8).unwrap_or_default()
}
