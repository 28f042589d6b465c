//! Charts as SVG. They hold numbers only: a page, or the template `chart.svg`, gives them their titles.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::present::boards::board::Figure;
use crate::text::display::dollars;

// A file keeps these colours. Within a page `style.css` finds them, and puts those of the light or dark scheme.
const INK: RGBColor = RGBColor(0x55, 0x5d, 0x68);
const GRID: RGBColor = RGBColor(0xde, 0xdb, 0xd3);
const MARK: RGBColor = RGBColor(0x1d, 0x5a, 0x96);
const FONT: (&str, u32) = ("sans-serif", 15);

pub const YEAR_CHART_PIXELS: (u32, u32) = (300, 180);
pub const COST_CHART_PIXELS: (u32, u32) = (560, 320);
const MOST_YEAR_LABELS: usize = 6;
/// The axis of cost reaches this many times beyond the cheapest point and the dearest.
const COST_AXIS_MARGIN: f64 = 3.5;

type SvgArea<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub struct YearPoint {
    pub year: i32,
    pub figure: Figure,
}

pub struct CostPoint {
    /// The label that the point has in the chart and in the board beside it.
    pub number: usize,
    /// In US dollars. It must be above zero, as the axis is logarithmic.
    pub cost: f64,
    pub figure: Figure,
}

/// Draws one run's figure in each year, with its interval, on a scale from 0 to `top`.
pub fn by_year(points: &[YearPoint], years: Range<i32>, top: u32) -> Result<String> {
    let mut svg = String::new();
    draw_years(SVGBackend::with_string(&mut svg, YEAR_CHART_PIXELS).into_drawing_area(), points, years, top)?;
    Ok(svg)
}

/// Draws each run's figure against its cost, with its interval, on a scale from 0 to `top`.
pub fn against_cost(points: &[CostPoint], top: u32) -> Result<String> {
    let mut svg = String::new();
    draw_costs(SVGBackend::with_string(&mut svg, COST_CHART_PIXELS).into_drawing_area(), points, top)?;
    Ok(svg)
}

fn draw_years(area: SvgArea, points: &[YearPoint], years: Range<i32>, top: u32) -> Result<()> {
    // Each year stands in the middle of its share of the axis.
    let year_axis = f64::from(years.start) - 0.5..f64::from(years.end) - 0.5;
    let mut chart = ChartBuilder::on(&area)
        .margin(10)
        .x_label_area_size(22)
        .y_label_area_size(28)
        .build_cartesian_2d(year_axis, 0.0..f64::from(top))?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .x_labels(0)
        .y_labels(3)
        .y_max_light_lines(0)
        .y_label_formatter(&whole_number)
        .bold_line_style(GRID)
        .axis_style(GRID)
        .label_style(label_style())
        .draw()?;

    let years_per_label = years.len().div_ceil(MOST_YEAR_LABELS).max(1);
    chart.draw_series(
        years.step_by(years_per_label).map(|year| {
            EmptyElement::at((f64::from(year), 0.0)) + Text::new(year.to_string(), (-14, 8), label_style())
        }),
    )?;
    let place_of = |point: &YearPoint| (f64::from(point.year), point.figure.value);
    chart.draw_series(LineSeries::new(points.iter().map(place_of), MARK.mix(0.4)))?;
    chart.draw_series(points.iter().filter_map(|point| interval_line(f64::from(point.year), point.figure)))?;
    chart.draw_series(points.iter().map(|point| Circle::new(place_of(point), 4, MARK.filled())))?;
    Ok(())
}

fn draw_costs(area: SvgArea, points: &[CostPoint], top: u32) -> Result<()> {
    let lowest_cost = points.iter().map(|point| point.cost).fold(f64::INFINITY, f64::min);
    let highest_cost = points.iter().map(|point| point.cost).fold(0.0, f64::max);
    let cost_axis = lowest_cost / COST_AXIS_MARGIN..highest_cost * COST_AXIS_MARGIN;
    let mut chart = ChartBuilder::on(&area)
        .margin(14)
        .margin_right(30)
        .x_label_area_size(46)
        .y_label_area_size(50)
        .build_cartesian_2d(cost_axis.log_scale(), 0.0..f64::from(top))?;
    chart
        .configure_mesh()
        .x_labels(5)
        .y_labels(6)
        .max_light_lines(0)
        .x_label_formatter(&price_without_trailing_zeros)
        .y_label_formatter(&whole_number)
        .x_desc("cost of a reply, on a logarithmic axis")
        .y_desc(format!("out of {top}"))
        .bold_line_style(GRID)
        .axis_style(GRID)
        .label_style(label_style())
        .draw()?;

    chart.draw_series(points.iter().filter_map(|point| interval_line(point.cost, point.figure)))?;
    chart.draw_series(points.iter().map(|point| {
        let label = Text::new(point.number.to_string(), (8, -14), label_style());
        EmptyElement::at((point.cost, point.figure.value)) + Circle::new((0, 0), 5, MARK.filled()) + label
    }))?;
    Ok(())
}

/// An upright line at `x` that spans the figure's interval.
fn interval_line(x: f64, figure: Figure) -> Option<PathElement<(f64, f64)>> {
    let [low, high] = figure.interval?;
    Some(PathElement::new([(x, low), (x, high)], MARK.stroke_width(2)))
}

fn label_style() -> TextStyle<'static> {
    FONT.into_font().color(&INK)
}

fn whole_number(value: &f64) -> String {
    format!("{value:.0}")
}

fn price_without_trailing_zeros(cost: &f64) -> String {
    dollars(*cost).trim_end_matches('0').trim_end_matches('.').to_owned()
}
