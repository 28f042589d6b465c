//! A spreadsheet's number, with what its format adds to it.

use super::regex;

/// Excel's fractions have up to three digits below the line.
const MOST_DENOMINATOR_DIGITS: usize = 3;
/// A number whose format sets no decimal places is shown with at most this many.
const MOST_PLACES: usize = 9;

/// How a worksheet's numbers and dates are written out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NumberStyle {
    /// As a Polish Excel shows them, which is how a question's author meant them: `2,5` and `07.08.2025`.
    AsShown,
    /// As a script writes them, and never rounded: `2.456` and `2025-08-07`.
    Plain,
}

/// Excel keeps a typed `50%`, `1 1/2`, `500 zł` or `3 dni` as a bare number, and the rest in its format.
pub fn formatted(number: f64, format: &str, style: NumberStyle) -> String {
    let Some(layout) = NumberLayout::of(section_for(number, format)) else { return decimal(number, None, style) };
    let hides_digits = layout.scaling_commas() > 0 || layout.placeholders.contains('/');
    if style == NumberStyle::Plain && hides_digits {
        return decimal(number, None, style);
    }
    let number = if layout.is_percentage { 100.0 * number } else { number };
    let number = number / 1000_f64.powi(layout.scaling_commas());
    let digits = fraction(number, &layout.placeholders).unwrap_or_else(|| decimal(number, layout.places(), style));
    format!("{}{digits}{}", layout.before, layout.after).trim().to_owned()
}

/// One section of a format, in its parts.
#[derive(Default)]
struct NumberLayout {
    before: String,
    /// What stands for the digits, such as `#,##0.00` or `# ?/?`, with a space for anything that parts them.
    placeholders: String,
    after: String,
    is_percentage: bool,
}

impl NumberLayout {
    /// `None` if the section has no place for digits.
    fn of(section: &str) -> Option<Self> {
        let token = regex!(
            r#"(?<digits>(?i:general)|@|[0#?]+/[0-9#?]+|\.?[0#?][0#?.,]*(?:[Ee][+-][0#]+)?)|"(?<a>[^"]*)"|\\(?<b>.)|\[\$(?<c>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(?<d>.)"#
        );
        let mut layout = Self::default();
        for found in token.captures_iter(section) {
            if let Some(digits) = found.name("digits") {
                let words = std::mem::take(&mut layout.after);
                if layout.placeholders.is_empty() {
                    layout.before = words;
                } else {
                    // What stands between digits only groups them.
                    layout.placeholders.push(' ');
                }
                layout.placeholders.push_str(digits.as_str());
            }
            // In quotes or after a backslash, the sign is only a word.
            layout.is_percentage |= &found[0] == "%";
            let words = ["a", "b", "c", "d"].iter().filter_map(|name| found.name(name));
            layout.after.extend(words.map(|word| word.as_str()));
        }
        (!layout.placeholders.is_empty()).then_some(layout)
    }

    /// Each comma after the last digit divides by a thousand, as in `0," tys."`.
    fn scaling_commas(&self) -> i32 {
        self.placeholders.chars().rev().take_while(|&sign| sign == ',').count() as i32
    }

    /// The decimal places to which Excel rounds, or `None` if the format sets none.
    fn places(&self) -> Option<usize> {
        let found = regex!(r"^[0#?, ]*(?:\.([0#?, ]*))?$").captures(&self.placeholders)?;
        Some(found.get(1).map_or(0, |places| places.as_str().matches(['0', '#', '?']).count()))
    }
}

/// The first of the format's sections whose condition holds, as in `[=1]0" rok";0" lata"`, or that has none.
fn section_for(number: f64, format: &str) -> &str {
    let holds = |section: &&str| {
        let Some(condition) = regex!(r"\[([<>=]+)(-?[0-9.]+)\]").captures(section) else { return true };
        let Ok(bound) = condition[2].parse::<f64>() else { return true };
        condition[1].contains(match number.total_cmp(&bound) {
            std::cmp::Ordering::Less => '<',
            std::cmp::Ordering::Equal => '=',
            std::cmp::Ordering::Greater => '>',
        })
    };
    let sections = regex!(r#"(?:"[^"]*"|\\.|[^;])+"#).find_iter(format);
    sections.map(|section| section.as_str()).find(holds).unwrap_or_default()
}

/// Zeros at the end are left out, as they do not change the number.
fn decimal(number: f64, places: Option<usize>, style: NumberStyle) -> String {
    match style {
        NumberStyle::Plain => as_excel_holds(number).to_string(),
        NumberStyle::AsShown => {
            let scale = 10_f64.powi(places.unwrap_or(MOST_PLACES).min(MOST_PLACES) as i32);
            let rounded = as_excel_holds(number * scale).round() / scale;
            as_excel_holds(rounded).to_string().replace('.', ",")
        }
    }
}

/// Excel keeps 15 significant digits, which hides the noise of binary arithmetic, and has no negative zero.
fn as_excel_holds(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number) + 0.0
}

/// The nearest fraction that placeholders such as `# ?/?` or `?/8` allow, or `None` if they are no fraction's.
fn fraction(number: f64, placeholders: &str) -> Option<String> {
    let (above, below) = placeholders.split_once('/')?;
    let size = number.abs();
    let denominator = match below.parse::<u32>() {
        Ok(fixed) if fixed > 0 => f64::from(fixed),
        _ => best_denominator(size, below.len().min(MOST_DENOMINATOR_DIGITS))?,
    };
    let numerator = (size * denominator).round();
    let (whole, rest) = ((numerator / denominator).floor(), numerator % denominator);
    let has_place_for_whole = above.contains(' ');
    let sign = if number < 0.0 { "-" } else { "" };
    Some(if rest == 0.0 {
        format!("{sign}{whole}")
    } else if has_place_for_whole && whole > 0.0 {
        format!("{sign}{whole} {rest}/{denominator}")
    } else {
        format!("{sign}{numerator}/{denominator}")
    })
}

/// Of the denominators with up to so many digits that come nearest to `size`, the smallest.
fn best_denominator(size: f64, digits: usize) -> Option<f64> {
    let error = |denominator: &f64| ((size * denominator).round() / denominator - size).abs();
    (1..10_u32.pow(digits as u32)).map(f64::from).min_by(|first, second| error(first).total_cmp(&error(second)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_what_its_format_adds() {
        let cases = [
            (100.0, "General", "100"),
            (0.0, "", "0"),
            (2.5, "0.00", "2,5"),
            (0.07, "0%", "7%"),
            (2.0 / 3.0, "# ?/?", "2/3"),
            (500.0, "#,##0\\ \"zł\"", "500 zł"),
        ];
        for (number, format, shown) in cases {
            assert_eq!(formatted(number, format, NumberStyle::AsShown), shown);
        }
    }

    #[test]
    fn a_number_is_rounded_and_scaled_as_it_is_shown() {
        let cases = [
            (2.0 / 3.0, "0%", "67%"),
            (2.456, "0.0", "2,5"),
            (1.005, "#\\ ##0.00", "1,01"),
            (-0.001, ".00", "0"),
            (0.1 + 0.2, "General", "0,3"),
            (0.00012, "0.00E+00", "0,00012"),
            (5000.0, "0,\" tys.\"", "5 tys."),
            (1.5, "# ?/?", "1 1/2"),
            (-1.5, "?/?", "-3/2"),
            (0.7, "#\\ ??/??", "7/10"),
            (0.5, "# ?/8", "4/8"),
            (2.0, "# ?/?", "2"),
        ];
        for (number, format, shown) in cases {
            assert_eq!(formatted(number, format, NumberStyle::AsShown), shown, "{format}");
        }
    }

    #[test]
    fn a_plain_number_keeps_its_digits_and_its_unit() {
        let cases = [(4.1, "General", "4.1"), (0.00125, "\"$\"0.00", "$0.00125"), (1.25, "0\" s\"", "1.25 s")];
        let shortened = [(0.35, "# ?/?", "0.35"), (5000.0, "0,\" tys.\"", "5000")];
        for (number, format, plain) in cases.into_iter().chain(shortened) {
            assert_eq!(formatted(number, format, NumberStyle::Plain), plain);
        }
    }
}
