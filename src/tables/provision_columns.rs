//! Takes provisions straight from the columns of `provisions`.
//!
//! Reading them as `ProvisionRow`s would check every text for UTF-8 again, and copy columns that nothing needs.
//! That takes longer than all else that `verify` or `search` does.

use anyhow::{Context, Result};
use arrow_array::{Array, Date32Array, Int32Array, RecordBatch, StringArray};

use crate::law::print::Provision;

/// Some rows of `provisions`.
pub struct ProvisionColumns<'a> {
    version_id: &'a StringArray,
    unit: &'a StringArray,
    page: &'a Int32Array,
    place: &'a StringArray,
    text: &'a StringArray,
    closing: &'a StringArray,
    full_text: &'a StringArray,
    status: &'a StringArray,
    valid_from: &'a Date32Array,
    valid_to: &'a Date32Array,
}

impl<'a> ProvisionColumns<'a> {
    pub const NAMES: [&'static str; 10] =
        ["version_id", "unit", "page", "place", "text", "closing", "full_text", "status", "valid_from", "valid_to"];

    pub fn of(batch: &'a RecordBatch) -> Result<Self> {
        Ok(Self {
            version_id: column(batch, "version_id")?,
            unit: column(batch, "unit")?,
            page: column(batch, "page")?,
            place: column(batch, "place")?,
            text: column(batch, "text")?,
            closing: column(batch, "closing")?,
            full_text: column(batch, "full_text")?,
            status: column(batch, "status")?,
            valid_from: column(batch, "valid_from")?,
            valid_to: column(batch, "valid_to")?,
        })
    }

    pub fn version_id(&self, row: usize) -> &str {
        self.version_id.value(row)
    }

    /// Whether the row is of a whole article, whose unit is one marker and one number.
    pub fn is_article(&self, row: usize) -> bool {
        self.unit.value(row).bytes().filter(|&byte| byte == b' ').count() == 1
    }

    pub fn provision(&self, row: usize) -> Result<Provision> {
        let text_in = |column: &StringArray| column.is_valid(row).then(|| column.value(row).to_owned());
        let day_in = |column: &Date32Array| column.is_valid(row).then(|| column.value_as_date(row)).flatten();
        Ok(Provision {
            unit: self.unit.value(row).parse()?,
            page: self.page.value(row).try_into()?,
            place: text_in(self.place),
            text: text_in(self.text),
            closing: text_in(self.closing),
            full_text: text_in(self.full_text),
            status: self.status.value(row).parse()?,
            valid_from: day_in(self.valid_from),
            valid_to: day_in(self.valid_to),
        })
    }
}

fn column<'a, T: 'static>(batch: &'a RecordBatch, name: &str) -> Result<&'a T> {
    let column = batch.column_by_name(name).and_then(|column| column.as_any().downcast_ref());
    column.with_context(|| format!("the column `{name}` is missing or of another type"))
}
