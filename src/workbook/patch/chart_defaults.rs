//! Spelling out what rust_xlsxwriter leaves unsaid in a chart.
//!
//! It leaves out each setting that Excel 2007 takes to be off. In a workbook saved by any later program the same
//! silence means on: lines are smoothed, labels grow names, and axes can vanish.

/// Each mark, and what comes before and after it.
const SETTINGS: [(&str, &str, &str); 6] = [
    (r#"<c:roundedCorners val="0"/>"#, "<c:chart>", ""),
    (
        r#"<c:showLegendKey val="0"/>"#,
        r#"<c:showVal val="1"/>"#,
        r#"<c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>"#,
    ),
    ("", "</c:scaling>", r#"<c:delete val="0"/>"#),
    (r#"<c:majorTickMark val="out"/><c:minorTickMark val="none"/>"#, "<c:tickLblPos ", ""),
    ("", "</c:tx><c:layout/>", r#"<c:overlay val="0"/>"#),
    ("", r#"<c:plotVisOnly val="1"/>"#, r#"<c:dispBlanksAs val="gap"/>"#),
];

/// For the charts of the report, which set none of these themselves.
pub fn spelled_out(chart: &str) -> String {
    let chart = with_line_first(chart).unwrap_or_else(|| chart.into());
    let chart = chart.replacen("<c:ser>", r#"<c:varyColors val="0"/><c:ser>"#, 1);
    let has_lines = chart.contains("<c:lineChart>") || chart.contains("<c:scatterChart>");
    let straight = has_lines.then_some((r#"<c:smooth val="0"/>"#, "</c:ser>", ""));
    SETTINGS
        .into_iter()
        .chain(straight)
        .fold(chart, |chart, (before, mark, after)| chart.replace(mark, &[before, mark, after].concat()))
}

/// In a scatter chart the library writes the marker before the line, an order that the schema forbids.
fn with_line_first(chart: &str) -> Option<String> {
    let (before, rest) = chart.split_once("<c:marker>")?;
    let (marker, rest) = rest.split_once("</c:marker>")?;
    let (line, after) = rest.split_once("<c:xVal>")?;
    Some(format!("{before}{line}<c:marker>{marker}</c:marker><c:xVal>{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_straight_and_axes_stay() {
        let axis = "<c:catAx><c:scaling></c:scaling></c:catAx>";
        let line = spelled_out(&format!("<c:lineChart><c:ser><c:val/></c:ser></c:lineChart>{axis}"));
        assert!(line.contains(r#"<c:val/><c:smooth val="0"/></c:ser>"#));
        assert!(line.contains(r#"</c:scaling><c:delete val="0"/></c:catAx>"#));
        assert!(!spelled_out("<c:barChart><c:ser></c:ser></c:barChart>").contains("smooth"));
    }

    #[test]
    fn elements_come_in_the_order_of_the_schema() {
        let scatter = spelled_out("<c:marker><c:size/></c:marker><c:spPr/><c:xVal></c:xVal>");
        assert_eq!(scatter, "<c:spPr/><c:marker><c:size/></c:marker><c:xVal></c:xVal>");
        let title = spelled_out("<c:title><c:tx></c:tx><c:layout/><c:txPr/></c:title>");
        assert!(title.contains(r#"<c:layout/><c:overlay val="0"/><c:txPr/>"#));
    }
}
