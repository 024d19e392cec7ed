//! What Excel insists on and LibreOffice forgives, in every sample and every solved sample.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::support;

/// For some elements, the order in which ECMA-376 allows their children.
const SEQUENCES: [(&str, &str); 11] = [
    (
        "workbook",
        "fileVersion fileSharing workbookPr workbookProtection bookViews sheets externalReferences definedNames calcPr",
    ),
    (
        "worksheet",
        "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetProtection autoFilter mergeCells \
         conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks \
         colBreaks ignoredErrors drawing legacyDrawing tableParts extLst",
    ),
    ("styleSheet", "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst"),
    ("c:chartSpace", "date1904 lang roundedCorners style chart spPr txPr printSettings"),
    ("c:chart", "title autoTitleDeleted plotArea legend plotVisOnly dispBlanksAs"),
    ("c:title", "tx layout overlay spPr txPr"),
    (
        "c:barChart c:lineChart c:scatterChart",
        "scatterStyle barDir grouping varyColors ser dLbls gapWidth overlap marker axId",
    ),
    ("c:ser", "idx order tx spPr invertIfNegative marker dPt dLbls trendline errBars cat val xVal yVal smooth"),
    (
        "c:dLbls",
        "dLbl numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName showPercent showBubbleSize",
    ),
    ("c:scaling", "logBase orientation max min"),
    (
        "c:catAx c:valAx",
        "axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark minorTickMark tickLblPos \
         spPr txPr crossAx crosses crossesAt auto lblAlgn lblOffset tickLblSkip tickMarkSkip crossBetween majorUnit \
         minorUnit",
    ),
];

/// Only these may follow one of their own kind.
const REPEATABLE: [&str; 6] = ["conditionalFormatting", "cols", "ser", "axId", "dPt", "dLbl"];

/// The first child that is out of place, and its parent.
fn misplaced(xml: &str) -> Option<String> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    // Each open element, and the place in its sequence of the last child so far.
    let mut open: Vec<(String, Option<usize>)> = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) => {
                let child = element.local_name().into_inner();
                if let Some((parent, last)) = open.last_mut()
                    && let Some((_, order)) =
                        SEQUENCES.iter().find(|(names, _)| names.split(' ').any(|name| name == parent))
                {
                    let place = order.split_whitespace().position(|name| name == child);
                    if place.is_none() || place < *last || place == *last && !REPEATABLE.contains(&child) {
                        return Some(format!("{child} in {parent}"));
                    }
                    *last = place;
                }
                open.push((element.name().into_inner().into(), None));
            }
            Event::End(_) => drop(open.pop()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn assert_valid(workbook: &Path) {
    let parts = support::parts(fs::read(workbook).unwrap());
    let mut code_names = BTreeSet::new();
    for (part, xml) in &parts {
        assert_eq!(misplaced(xml), None, "{}: {part}", workbook.display());
        for rest in xml.split(" codeName=\"").skip(1) {
            assert!(code_names.insert(rest.split('"').next()), "{}: {part} shares a code name", workbook.display());
        }
    }
}

#[test]
fn a_misplaced_element_is_found() {
    assert_eq!(misplaced("<c:ser><c:marker/><c:spPr/></c:ser>").as_deref(), Some("spPr in c:ser"));
    assert_eq!(misplaced("<c:ser><c:spPr/><c:marker><c:spPr/></c:marker></c:ser>"), None);
}

#[test]
fn samples_and_their_solved_copies_keep_to_the_file_format() {
    let solved = tempfile::tempdir().unwrap();
    let solve = |input: &Path, flags: &[&str]| {
        let run = crate::sheetsolve().arg(input).args(flags).arg("-o").arg(solved.path()).output().unwrap();
        // A model that has no answer in so short a time still gets its report.
        assert!(matches!(run.status.code(), Some(0 | 1)), "{run:?}");
    };
    solve(&support::folder(), &["--time-limit", "0.3"]);
    for (name, _) in crate::builders::ALL {
        assert_valid(&support::folder().join(format!("{name}.xlsx")));
        assert_valid(&solved.path().join(format!("{name}.solved.xlsx")));
    }
    // Each kind of chart that a study draws.
    for sweep in ["E13=40,50,60", "E13=40,45,90"] {
        solve(&support::folder().join("supertank.xlsx"), &["--sweep", sweep, "--tradeoff", "C14"]);
        assert_valid(&solved.path().join("supertank.solved.xlsx"));
    }
}
