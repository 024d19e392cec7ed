//! Charts of awkward tables. The page as a whole is tested through the command, in `tests/cli`.

use std::fmt;

use super::table;
use crate::report::block::{Axis, Column, Entry, Picture, Table};

fn html(picture: Picture, rows: Vec<Vec<Entry>>) -> String {
    let series = (1..rows[0].len()).map(|number| Column::figure(format!("Series <{number}>")).on(Axis::Y));
    let mut table = Table::new("", "", [Column::words("Key").on(Axis::X)].into_iter().chain(series).collect());
    (table.rows, table.picture) = (rows, Some(picture));
    fmt::from_fn(|out| table::write(out, &table)).to_string()
}

#[test]
fn every_chart_is_drawn_at_any_scale() {
    let pairs =
        [(0.0, 0.0), (5.0, 5.0), (1e-30, 3e-30), (-1e308, 1e308), (1e30, 1.000_000_000_000_001e30), (-3.0, -1.0)];
    for (low, high) in pairs {
        let kinds = [(Picture::Bars(2), "<rect"), (Picture::Histogram, "<rect"), (Picture::Line, "<circle")];
        for (picture, mark) in kinds.into_iter().chain([Picture::Curve, Picture::Scatter].map(|kind| (kind, "<circle")))
        {
            let page = html(picture, vec![vec![low.into(), low.into()], vec![high.into(), high.into()]]);
            // Two rows, at two widths.
            assert_eq!(page.matches(mark).count(), 4, "{low} to {high}: {page}");
            assert!(!page.contains("NaN"), "{page}");
        }
    }
}

#[test]
fn a_row_without_an_answer_breaks_the_line() {
    let rows = [Some(1.0), Some(2.0), None, Some(4.0), Some(3.0)].map(|target| vec!["x".into(), target.into()]);
    let page = html(Picture::Line, rows.into());
    assert_eq!(page.matches(r#"stroke-width="2""#).count(), 4);
}

#[test]
fn a_table_without_numbers_gets_no_chart() {
    assert!(!html(Picture::Line, vec![vec![1.0.into(), "infeasible".into()]]).contains("<svg"));
}

#[test]
fn several_series_get_a_key_and_all_names_stay_text() {
    let page = html(Picture::Bars(1), vec![vec!["<b>&\u{1b}".into(), Entry::share(0.5), Entry::share(0.1)]]);
    assert!(page.contains("Series &lt;2&gt;</span>"), "{page}");
    assert_eq!(page.matches(r"&lt;b&gt;&amp;\u{1b}").count(), 3, "{page}");
}

#[test]
fn a_grid_is_shaded_from_worst_to_best() {
    let page = html(Picture::Heat { worst: 8.0, best: 4.0 }, vec![vec![6.0.into(), 4.0.into(), 7.0.into()]]);
    assert!(page.contains(r#"--heat:1.00">4<"#) && page.contains(r#"--heat:0.25">7<"#) && !page.contains("0.50"));
}
