//! What a run of text shows: whether it is hidden or raised, its symbols and its pictures.

use super::styles::{ALIGNMENT, POSITION};
use super::xml::XmlElement;
use crate::text::regex;

/// A run that is lifted by fewer points than this is only set level with its neighbours.
const LEAST_LIFT_POINTS: f32 = 1.5;
/// A lifted run with more characters than this is no index.
const LONGEST_INDEX: usize = 5;
/// A picture of fewer square points is taken for a logo, a stamp or a signature. It is a twentieth of an A4 page.
const LEAST_PICTURE_AREA: f64 = 25_000.0;
/// DrawingML measures in these units.
const EMUS_PER_POINT: f64 = 12_700.0;
/// Word moves the codes of a symbol font here, into Unicode's private area.
const SYMBOL_AREA: u32 = 0xF000;

pub fn is_hidden(run: &XmlElement) -> bool {
    let Some(vanish) = run.descendant(&["rPr", "vanish"]) else { return false };
    !matches!(vanish.attribute("val"), Some("0" | "false" | "off"))
}

/// Whether it is a superscript, or a few characters that are lifted by hand.
pub fn is_raised(run: &XmlElement, styles: &XmlElement) -> bool {
    let lift = POSITION.of(run, styles).and_then(|position| match position.strip_suffix("pt") {
        Some(points) => points.parse::<f32>().ok(),
        None => position.parse().ok().map(|half_points: f32| half_points / 2.0),
    });
    let is_short = || run.child("t").is_some_and(|text| text.text.trim().chars().nth(LONGEST_INDEX).is_none());
    ALIGNMENT.of(run, styles) == Some("superscript") || (lift.is_some_and(|it| it >= LEAST_LIFT_POINTS) && is_short())
}

/// The character of a `sym`, which Insert Symbol writes. A font of signs has none but its digits and punctuation.
pub fn symbol(element: &XmlElement) -> Option<char> {
    let code = u32::from_str_radix(element.attribute("char")?, 16).ok()?;
    let is_of_font = (SYMBOL_AREA..SYMBOL_AREA + 0x100).contains(&code);
    let character = char::from_u32(if is_of_font { code - SYMBOL_AREA } else { code })?;
    match element.attribute("font").unwrap_or_default() {
        "Symbol" if character == '¼' => Some('…'),
        "Symbol" if (' '..='?').contains(&character) => Some(character),
        font if regex!("^Symbol$|dings").is_match(font) => Some('•'),
        _ => Some(character),
    }
}

/// Whether a drawing (`inline`, `anchor`) or an older `shape` is a picture that is large enough to be a scan.
pub fn is_large_picture(element: &XmlElement) -> bool {
    let area = || match element.child("extent") {
        Some(extent) => {
            element.descendant(&["graphic", "graphicData", "pic"])?;
            let side = |name| extent.attribute(name)?.parse().ok().map(|emus: f64| emus / EMUS_PER_POINT);
            Some(side("cx")? * side("cy")?)
        }
        None => {
            element.child("imagedata")?;
            let size = regex!(r"width:([0-9.]+)pt;\s*height:([0-9.]+)pt").captures(element.attribute("style")?)?;
            Some(size[1].parse::<f64>().ok()? * size[2].parse::<f64>().ok()?)
        }
    };
    area().is_some_and(|area| area >= LEAST_PICTURE_AREA)
}
