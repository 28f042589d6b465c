//! Charts as inline SVG. They hold numbers only, and the style sheet colours them for a light or a dark page.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

use crate::present::boards::board::Figure;
use crate::text::display::dollars;

/// `style.css` replaces these.
const INK: RGBColor = RGBColor(1, 1, 1);
const GRID: RGBColor = RGBColor(2, 2, 2);
const MARK: RGBColor = RGBColor(3, 3, 3);
const FONT: (&str, u32) = ("sans-serif", 15);

/// One model's figure in each year, with its interval.
pub fn by_year(points: &[(i32, Figure)], years: Range<i32>, top: u32) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (300, 180)).into_drawing_area();
        let span = f64::from(years.start) - 0.5..f64::from(years.end) - 0.5;
        let ticks: Vec<f64> = years.clone().step_by(years.len().div_ceil(6).max(1)).map(f64::from).collect();
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .x_label_area_size(22)
            .y_label_area_size(28)
            .build_cartesian_2d(span, 0.0..f64::from(top))?;
        let whole = |value: &f64| format!("{value:.0}");
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().x_labels(0).y_labels(3).y_max_light_lines(0).y_label_formatter(&whole);
        mesh.bold_line_style(GRID).axis_style(GRID).label_style(FONT.into_font().color(&INK)).draw()?;
        let label = |year: &f64| {
            EmptyElement::at((*year, 0.0)) + Text::new(whole(year), (-14, 8), FONT.into_font().color(&INK))
        };
        chart.draw_series(ticks.iter().map(label))?;
        let places = || points.iter().map(|(year, figure)| (f64::from(*year), *figure));
        chart.draw_series(LineSeries::new(places().map(|(year, figure)| (year, figure.value)), MARK.mix(0.4)))?;
        chart.draw_series(places().filter_map(whisker))?;
        chart.draw_series(places().map(|(year, figure)| Circle::new((year, figure.value), 4, MARK.filled())))?;
    }
    Ok(svg)
}

/// Each point has its number, its cost in dollars, which is above zero, and its quality.
pub fn against_cost(points: &[(usize, f64, Figure)], top: u32) -> Result<String> {
    let costs = || points.iter().map(|(_, cost, _)| *cost);
    let span = costs().fold(f64::INFINITY, f64::min) / 3.5..costs().fold(0.0, f64::max) * 3.5;
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (560, 320)).into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        builder.margin(14).margin_right(30).x_label_area_size(46).y_label_area_size(50);
        let mut chart = builder.build_cartesian_2d(span.log_scale(), 0.0..f64::from(top))?;
        let (whole, price) = (
            |value: &f64| format!("{value:.0}"),
            |cost: &f64| dollars(*cost).trim_end_matches('0').trim_end_matches('.').to_owned(),
        );
        let mut mesh = chart.configure_mesh();
        mesh.x_labels(5).y_labels(6).max_light_lines(0).x_label_formatter(&price).y_label_formatter(&whole);
        mesh.x_desc("cost of a reply, on a logarithmic axis").y_desc(format!("out of {top}"));
        mesh.bold_line_style(GRID).axis_style(GRID).label_style(FONT.into_font().color(&INK)).draw()?;
        chart.draw_series(points.iter().filter_map(|&(_, cost, figure)| whisker((cost, figure))))?;
        chart.draw_series(points.iter().map(|&(number, cost, figure)| {
            let label = Text::new(number.to_string(), (8, -14), FONT.into_font().color(&INK));
            EmptyElement::at((cost, figure.value)) + Circle::new((0, 0), 5, MARK.filled()) + label
        }))?;
    }
    Ok(svg)
}

fn whisker((x, figure): (f64, Figure)) -> Option<PathElement<(f64, f64)>> {
    figure.interval.map(|[low, high]| PathElement::new([(x, low), (x, high)], MARK.stroke_width(2)))
}
