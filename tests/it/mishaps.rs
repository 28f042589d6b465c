//! Commands that meet, stores that are damaged, and secrets that are echoed.
