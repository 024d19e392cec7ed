use super::*;

fn setting(values: &[(&str, Value)]) -> Edits {
    let values = values.iter().map(|(address, value)| (cell(address), value.clone())).collect();
    Edits { values, ..report_with_charts(0) }
}

#[test]
fn a_cell_keeps_its_style_and_text_stays_text() {
    let parts =
        Parts::with_rows(r#"<row><c s="1"/><c t='b' s="1"><v>1</v></c><c><v>1</v></c><c t="b"><v>1</v></c></row>"#);
    let values = [("A1", "=1<2\u{7} ".into()), ("B1", 1e300.into()), ("C1", false.into()), ("D1", Value::Blank)];
    parts.with_yellow().patched(&setting(&values)).assert_has(
        SHEET,
        concat!(
            r#"<row><c s="1" t="inlineStr"><is><t xml:space="preserve">=1&lt;2_x0007_ </t></is></c>"#,
            r#"<c s="1"><v>1E300</v></c><c t="b"><v>0</v></c><c></c></row>"#
        ),
    );
}

#[test]
fn absent_cells_and_rows_are_made_in_order_with_the_style_of_their_line() {
    let parts = Parts::with_sheet(concat!(
        r#"<dimension ref="B2"/><cols><col min="1" max="1" style="1"/></cols><sheetData>"#,
        r#"<row r="2" spans="2:2"><c r="B2"/></row><row s="2" customFormat="1"/></sheetData>"#
    ));
    let edits = setting(&["A1", "A2", "C2", "A3", "B5"].map(|address| (address, 7.0.into())));
    let copy = parts.with_fills(&[r#"theme="4""#, r#"theme="5""#]).patched(&edits);
    copy.assert_has(SHEET, r#"<dimension ref="A1:C5"/>"#);
    copy.assert_has(
        SHEET,
        concat!(
            r#"<sheetData><row r="1"><c r="A1" s="1"><v>7</v></c></row>"#,
            r#"<row r="2"><c r="A2" s="1"><v>7</v></c><c r="B2"/><c r="C2"><v>7</v></c></row>"#,
            r#"<row s="2" customFormat="1"><c r="A3" s="2"><v>7</v></c></row>"#,
            r#"<row r="5"><c r="B5"><v>7</v></c></row></sheetData>"#
        ),
    );
}

#[test]
fn cached_results_change_and_formulas_do_not() {
    let parts = Parts::with_rows(concat!(
        r##"<row><c t="e" cm="1" vm="1"><f t="array" ref="A1:A2">X1:X2</f><v>#VALUE!</v></c>"##,
        r#"<c t="str"><f>F()</f><v>old</v></c></row>"#
    ));
    let cached = [("A1", Some(2.5.into())), ("A2", Some("two".into())), ("B1", None)];
    let edits = Edits { cached: cached.map(|(address, value)| (cell(address), value)).into(), ..report_with_charts(0) };
    let copy = parts.patched(&edits);
    copy.assert_has(SHEET, r#"<c cm="1"><f t="array" ref="A1:A2">X1:X2</f><v>2.5</v></c><c><f>F()</f></c></row>"#);
    copy.assert_has(SHEET, r#"<row r="2"><c r="A2" t="str"><v>two</v></c></row>"#);
}

#[test]
fn a_formula_is_never_overwritten_nor_a_disordered_sheet_patched() {
    for (rows, words) in [
        ("<row><c><f>1</f></c></row>", "A1 on the sheet \"Plan\" holds a formula"),
        (r#"<row r="2"><c r="A1"/></row>"#, "row 2 out of order"),
        (r#"<row r="2"/><row r="1"><c/></row>"#, "row 1 out of order"),
    ] {
        let (_, package) = from_bytes(Parts::with_rows(rows).bytes()).unwrap();
        let message = package.patched(&setting(&[("A1", 1.0.into())])).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn new_elements_take_the_prefix_of_the_file() {
    let parts = Parts::with_rows("")
        .with(SHEET, &format!(r#"<x:worksheet xmlns:x="{MAIN}"><x:sheetData/></x:worksheet>"#))
        .edit(WORKBOOK, "xmlns:r", "xmlns:rel")
        .edit(WORKBOOK, "r:id", "rel:id");
    let copy = parts.patched(&setting(&[("A1", 1.0.into())]));
    copy.assert_has(SHEET, r#"<x:sheetData><x:row r="1"><x:c r="A1"><x:v>1</x:v></x:c></x:row></x:sheetData>"#);
    copy.assert_has(WORKBOOK, r#"<sheet name="Solve report" sheetId="2" rel:id="rId2"/>"#);
}

#[test]
fn other_parts_are_kept_and_recalculation_is_requested_in_its_place() {
    let parts = Parts::with_rows("<row><c><v>1</v></c></row>").with("studio/unknown.dat", "<not  xml").edit(
        WORKBOOK,
        "</sheets>",
        "</sheets><pivotCaches/><extLst/>",
    );
    let copy = parts.patched(&setting(&[("A1", 1.0.into())]));
    for part in [SHEET, "studio/unknown.dat", "_rels/.rels"] {
        assert_eq!(copy.0[part], parts.0[part]);
    }
    copy.assert_has(WORKBOOK, r#"</sheets><calcPr fullCalcOnLoad="1"/><pivotCaches/>"#);
}
