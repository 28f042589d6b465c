//! Collects the glyphs of one page, apart for each direction in which its text runs.

use std::collections::BTreeMap;

use pdf_extract::{MediaBox, OutputDev, OutputError, Transform};
use unicode_normalization::UnicodeNormalization;

use super::bounds::Bounds;
use super::overprint::{self, PrintedPlaces};
use crate::read::document::glyphs::{self, Glyph};
use crate::read::document::{DocumentLine, DocumentPage};

/// Text within this many degrees of a page's edge runs along it, as on a scan that is askew.
const MOST_SKEW_DEGREES: f64 = 10.0;

pub struct PageDrawing {
    pub bounds: Bounds,
    /// How many glyphs have no known meaning. The first of a line is not counted, as it may be a bullet.
    pub unknown_characters: usize,
    /// By their angle in degrees, anticlockwise.
    directions: BTreeMap<i32, Direction>,
    /// Where each known glyph starts.
    origins: Vec<(f64, f64)>,
    last_baseline: f32,
}

/// The glyphs that run one way, as they stand when the page is turned to make them upright.
struct Direction {
    sine: f64,
    cosine: f64,
    /// The turned page's left and top edges.
    corner: (f64, f64),
    height: f32,
    glyphs: Vec<Glyph>,
    printed: PrintedPlaces,
}

impl Direction {
    fn new(degrees: i32, page: &Bounds) -> Self {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        let corners = page.corners().map(|point| turned(point, sine, cosine));
        let left = corners.iter().map(|(x, _)| *x).fold(f64::MAX, f64::min);
        let top = corners.iter().map(|(_, y)| *y).fold(f64::MIN, f64::max);
        let bottom = corners.iter().map(|(_, y)| *y).fold(f64::MAX, f64::min);
        let height = (top - bottom) as f32;
        Self { sine, cosine, corner: (left, top), height, glyphs: Vec::new(), printed: PrintedPlaces::default() }
    }

    /// How far a point is from the left and from the top of the turned page.
    fn locate(&self, point: (f64, f64)) -> (f32, f32) {
        let (x, y) = turned(point, self.sine, self.cosine);
        ((x - self.corner.0) as f32, (self.corner.1 - y) as f32)
    }

    fn into_lines(self) -> Vec<DocumentLine> {
        glyphs::into_lines(&overprint::with_accents_joined(self.glyphs))
    }
}

fn turned((x, y): (f64, f64), sine: f64, cosine: f64) -> (f64, f64) {
    (x * cosine + y * sine, y * cosine - x * sine)
}

fn angle_of(transform: &Transform, font_size: f64) -> i32 {
    let degrees = (transform.m12 * font_size).atan2(transform.m11 * font_size).to_degrees();
    let edge = (degrees / 90.0).round() * 90.0;
    let angle = if (degrees - edge).abs() <= MOST_SKEW_DEGREES { edge } else { degrees.round() };
    (angle as i32).rem_euclid(360)
}

fn is_unknown(character: char) -> bool {
    let is_private = ('\u{e000}'..='\u{f8ff}').contains(&character);
    (character.is_control() && !character.is_whitespace()) || is_private || character == char::REPLACEMENT_CHARACTER
}

impl PageDrawing {
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, unknown_characters: 0, directions: BTreeMap::new(), origins: Vec::new(), last_baseline: 0.0 }
    }

    pub fn characters_within(&self, bounds: &Bounds) -> usize {
        self.origins.iter().filter(|&&origin| bounds.contains(origin)).count()
    }

    /// The page as it is turned for most of its text, and the text of each other direction.
    pub fn into_page(self, number: u32) -> (DocumentPage, Vec<String>) {
        let mut directions: Vec<Direction> = self.directions.into_values().collect();
        directions.sort_by_key(|direction| direction.glyphs.len());
        let main = directions.pop().unwrap_or_else(|| Direction::new(0, &self.bounds));
        let text_of =
            |direction: Direction| direction.into_lines().iter().map(DocumentLine::text).collect::<Vec<_>>().join("\n");
        let side_texts = directions.into_iter().map(text_of).filter(|text| !text.is_empty()).collect();
        (DocumentPage { number, height: main.height, lines: main.into_lines() }, side_texts)
    }
}

impl OutputDev for PageDrawing {
    fn output_character(
        &mut self,
        transform: &Transform,
        width: f64,
        spacing: f64,
        font_size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let angle = angle_of(transform, font_size);
        let direction = self.directions.entry(angle).or_insert_with(|| Direction::new(angle, &self.bounds));
        let origin = (transform.m31, transform.m32);
        let (left, baseline) = direction.locate(origin);
        let (right, _) = direction.locate(transform.transform_point((width * font_size + spacing, 0.0).into()).into());
        let size = (font_size * transform.m21.hypot(transform.m22)).abs() as f32;
        let starts_line = (baseline - std::mem::replace(&mut self.last_baseline, baseline)).abs() > size / 2.0;
        let Some(character) = text.chars().next().filter(|_| !text.contains(is_unknown)) else {
            self.unknown_characters += usize::from(!starts_line);
            return Ok(());
        };
        let glyph = Glyph { character, left, right, baseline, size };
        if direction.printed.is_new(&glyph) {
            let is_ligature = ('\u{fb00}'..='\u{fb06}').contains(&character);
            let letters: Vec<char> = if is_ligature { text.nfkc().collect() } else { text.chars().collect() };
            direction.glyphs.extend(letters.into_iter().map(|character| Glyph { character, ..glyph }));
            self.origins.push(origin);
        }
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}
