//! Which items and replies stand behind a figure.

use url::form_urlencoded::Serializer;

use crate::tables::results::RunRow;

/// Conditions by the names that the item browser's address has for them. The default takes every item.
#[derive(Debug, Clone, Default)]
pub struct ItemFilter(Vec<(String, String)>);

impl ItemFilter {
    pub fn of_task(task: &str) -> Self {
        Self::default().with("task", task)
    }

    pub fn of_run(run: &RunRow) -> Self {
        Self::of_task(&run.task).with("model", run.run_name())
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.push((name.to_owned(), value.to_string()));
        self
    }

    /// Narrows it to a slice as `summary` writes it, such as `year=2024` or `all`.
    pub fn in_slice(self, slice: &str) -> Self {
        match slice.split_once('=') {
            Some((dimension, value)) => self.with(dimension, value),
            None => self,
        }
    }

    pub fn and(mut self, other: &Self) -> Self {
        for condition in &other.0 {
            if !self.0.contains(condition) {
                self.0.push(condition.clone());
            }
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The item browser's address, from the report's folder.
    pub fn address(&self) -> String {
        format!("items.html#{}", Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_break_out_of_the_address() {
        let filter = ItemFilter::of_task("exams").with("model", "a&b=#c d").in_slice("year=2099").in_slice("all");
        assert_eq!(filter.address(), "items.html#task=exams&model=a%26b%3D%23c+d&year=2099");
    }
}
