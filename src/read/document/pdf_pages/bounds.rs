//! Rectangles in a PDF's own coordinates, in which y grows upwards.

/// This share of a page's height, at the top and at the foot, is left to a letterhead.
const MARGIN_SHARE: f64 = 0.17;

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

    pub fn is_in_margin_of(&self, page: &Self) -> bool {
        let margin = MARGIN_SHARE * (page.top - page.bottom);
        self.bottom >= page.top - margin || self.top <= page.bottom + margin
    }
}
