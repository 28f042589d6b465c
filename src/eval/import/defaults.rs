//! What the command line says for all the records of an import.

/// The run and the model of the records that name none.
#[derive(Debug)]
pub struct ImportDefaults {
    pub run: String,
    pub model: Option<String>,
}
