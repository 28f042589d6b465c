//! Tests through the binary and its tables. They share one executable, which saves linking time.

mod bad_input;
mod batches;
mod citations;
mod errata;
mod exams;
mod fetch_acts;
mod fetch_exams;
mod fetch_rulings;
mod imports;
mod masks;
mod metrics;
mod opt_in;
mod providers;
mod real_data;
mod real_masks;
mod replies;
mod rulings;
mod runs;
mod sample;
mod show;
mod statute_structure;
mod statute_time;
mod store;
mod support;
mod typed_papers;
