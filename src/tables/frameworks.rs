//! The items of other benchmarks, from files that the user added.

use chrono::NaiveDate;

use super::declare::table;

table! {
    "framework_items" keyed by id;
    /// One row for each item of LegalBench, CUAD or PolishLawLLM-Benchmark.
    pub struct FrameworkItemRow {
        /// Such as `legalbench/hearsay/0`, `cuad/QUESTION_ID` or `polishlawllm/exams/2016/komorniczy/5`.
        pub id: String,
        /// Such as `legalbench/hearsay`.
        pub task: String,
        /// The question or masked ruling; for LegalBench, the whole prompt.
        pub text: String,
        /// The options, from A.
        pub choices: Vec<String>,
        /// The right letter or label; for CUAD, each right span.
        pub answers: Vec<String>,
        /// As that benchmark gives it.
        pub legal_basis: Option<String>,
        /// That benchmark's gold text.
        pub provision_text: Option<String>,
        /// The date of a masked ruling.
        pub date: Option<NaiveDate>,
        /// Such as `year=2016`, `category=Parties` or `split=train`.
        pub slices: Vec<String>,
        /// The `id` in `framework_texts` of the contract that it asks about.
        pub contract: Option<String>,
        /// The `sha256` in `documents`.
        pub document: String,
    }
}

table! {
    "framework_texts" keyed by id;
    /// One row for each long text that such items share.
    pub struct FrameworkTextRow {
        /// `cuad/HASH` for a contract; `polishlawllm/YEAR/CODE` for a corpus.
        pub id: String,
        /// The contract; or the corpus, as JSON from article number to text.
        pub text: String,
    }
}
