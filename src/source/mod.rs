//! The shapes in which the sites publish their data, which `fetch` and `build` both read.

pub mod courts;
pub mod eli;
pub mod gov_pl;
pub mod html;
pub mod saos;
