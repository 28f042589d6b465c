//! Where results go.

use std::io::Write;
use std::path::Path;

use crate::text::display::one_line;

/// Stdout, with errors that say that it was stdout which could not be written.
pub struct NamedStdout;

impl NamedStdout {
    fn named(error: std::io::Error) -> std::io::Error {
        std::io::Error::new(error.kind(), format!("cannot write to stdout: {error}"))
    }
}

impl Write for NamedStdout {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        std::io::stdout().write(bytes).map_err(Self::named)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        std::io::stdout().flush().map_err(Self::named)
    }
}
/// Prints a path on one line, even if its name has a line break.
pub fn print_path(path: &Path, out: &mut impl Write) -> std::io::Result<()> {
    writeln!(out, "{}", one_line(&path.display().to_string()))
}
