//! Rectangles in a PDF's own coordinates, in which y grows upwards.

/// This share of a page's height, at the top and at the foot, is left to a letterhead.
const MARGIN_SHARE: f64 = 0.17;
/// This share of its width, on either side, is left to stamps.
const SIDE_MARGIN_SHARE: f64 = 0.08;

#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    left: f64,
    bottom: f64,
    right: f64,
    top: f64,
}

impl Bounds {
    pub const A4: Self = Self { left: 0.0, bottom: 0.0, right: 595.0, top: 842.0 };

    pub fn of_point((x, y): (f64, f64)) -> Self {
        Self { left: x, bottom: y, right: x, top: y }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            bottom: self.bottom.min(other.bottom),
            right: self.right.max(other.right),
            top: self.top.max(other.top),
        }
    }

    pub fn corners(&self) -> [(f64, f64); 4] {
        [(self.left, self.bottom), (self.right, self.bottom), (self.left, self.top), (self.right, self.top)]
    }

    pub fn area(&self) -> f64 {
        (self.right - self.left) * (self.top - self.bottom)
    }

    pub fn contains(&self, (x, y): (f64, f64)) -> bool {
        (self.left..=self.right).contains(&x) && (self.bottom..=self.top).contains(&y)
    }

    /// The part of it that is not in the margins of `page`. If there is none, the result contains no point.
    pub fn without_margins_of(self, page: &Self) -> Self {
        let margin = MARGIN_SHARE * (page.top - page.bottom);
        let side_margin = SIDE_MARGIN_SHARE * (page.right - page.left);
        Self {
            left: self.left.max(page.left + side_margin),
            bottom: self.bottom.max(page.bottom + margin),
            right: self.right.min(page.right - side_margin),
            top: self.top.min(page.top - margin),
        }
    }

    pub fn is_in_margin_of(&self, page: &Self) -> bool {
        let margin = MARGIN_SHARE * (page.top - page.bottom);
        self.bottom >= page.top - margin || self.top <= page.bottom + margin
    }
}
