//! The templates that turn an item into a prompt.

use anyhow::{Context, Result};
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::item::Input;
use crate::config::ConfigFile;

/// A Jinja template. Using a variable that it is not given is an error.
pub struct PromptTemplate {
    origin: String,
    text: String,
}

impl PromptTemplate {
    /// `origin` names the template in an error: its file, or the task in whose code it is written.
    pub fn new(origin: impl Into<String>, text: impl Into<String>) -> Self {
        Self { origin: origin.into(), text: text.into() }
    }

    pub fn from_file(source: ConfigFile) -> Self {
        Self::new(source.path.display().to_string(), source.text)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Renders it with the usual variables: `text`, `law_date`, and `options`, each of which has a `letter` and a `text`.
    pub fn render_input(&self, input: &Input) -> Result<String> {
        let options: Vec<Value> = input
            .lettered_choices()
            .map(|(letter, text)| context! { letter => letter.to_string(), text => text.as_str() })
            .collect();
        self.render(context! { text => input.text.as_str(), law_date => input.polish_date(), options })
    }

    pub fn render(&self, variables: Value) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.render_str(&self.text, variables).with_context(|| self.origin.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_is_shown_with_its_letter() {
        let text = "{{ text }}{% for option in options %} {{ option.letter }}={{ option.text }}{% endfor %}";
        let choices = ["1", "2", "3", "4", "5"].map(String::from).into();
        let input = Input { text: "Ile?".into(), choices, ..Input::default() };
        let prompt = PromptTemplate::new("made-up", text).render_input(&input).unwrap();
        assert_eq!(prompt, "Ile? A=1 B=2 C=3 D=4 E=5");
    }
}
