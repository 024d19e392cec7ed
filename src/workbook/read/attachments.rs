//! What is attached to a sheet's cells: validations, notes and tables.

use std::collections::BTreeMap;

use super::formula_text;
use crate::workbook::package::{Archive, Damage, Element, Relationship, strings};
use crate::workbook::{Area, CellId, MAX_COLUMNS, MAX_ROWS, Table, Validation, ValidationKind, ValidationOperator};

/// Includes the extension in which Excel keeps the rules that refer to other sheets.
pub fn validations(sheet: u32, root: Element<'_>) -> Vec<Validation> {
    root.descendants("dataValidation").filter_map(|rule| validation(sheet, rule)).collect()
}

fn validation(sheet: u32, rule: Element<'_>) -> Option<Validation> {
    let kind = match &*rule.attribute("type")? {
        "whole" => ValidationKind::Whole,
        "decimal" | "date" | "time" => ValidationKind::Decimal,
        "list" => ValidationKind::List,
        "custom" => ValidationKind::Custom,
        _ => return None,
    };
    let operator = match rule.attribute("operator").as_deref() {
        Some("notBetween") => ValidationOperator::NotBetween,
        Some("equal") => ValidationOperator::Equal,
        Some("notEqual") => ValidationOperator::NotEqual,
        Some("greaterThan") => ValidationOperator::Greater,
        Some("greaterThanOrEqual") => ValidationOperator::GreaterOrEqual,
        Some("lessThan") => ValidationOperator::Less,
        Some("lessThanOrEqual") => ValidationOperator::LessOrEqual,
        _ => ValidationOperator::Between,
    };
    // LibreOffice writes a second formula even where it means nothing.
    let takes_two = matches!(kind, ValidationKind::Whole | ValidationKind::Decimal)
        && matches!(operator, ValidationOperator::Between | ValidationOperator::NotBetween);
    let formula = |name| Some(formula_text(&rule.descendants(name).next()?.text())).filter(|text| !text.is_empty());
    let formulas = [formula("formula1")?].into_iter().chain(formula("formula2").filter(|_| takes_two)).collect();
    let cells = rule.attribute("sqref").map(String::from).or_else(|| Some(rule.child("sqref")?.text()))?;
    let areas: Vec<_> = cells.split_whitespace().filter_map(|text| area_or_lines(sheet, text)).collect();
    (!areas.is_empty()).then_some(Validation { areas, kind, operator, formulas })
}

/// Reads `B4:C9`, and the `B:C` and `4:9` that scripts write.
fn area_or_lines(sheet: u32, text: &str) -> Option<Area> {
    Area::parse(sheet, text).or_else(|| {
        let (first, last) = text.split_once(':')?;
        let rows = || Area::parse(sheet, &format!("A{first}:A{last}")).map(|a| Area { right: MAX_COLUMNS - 1, ..a });
        rows().or_else(|| Area::parse(sheet, &format!("{first}1:{last}{MAX_ROWS}")))
    })
}

/// Of a threaded comment, only the opening message counts. It replaces the stand-in note that Excel saves beside it.
pub fn notes(sheet: u32, archive: &Archive, links: &[Relationship]) -> Result<Vec<(CellId, String)>, Damage> {
    let cell_of = |comment: Element<'_>| Some(Area::parse(sheet, &comment.attribute("ref")?)?.first());
    let mut notes = BTreeMap::new();
    if let Some(comments) = archive.linked_document(links, "comments")? {
        let authors: Vec<_> = comments.root().items_of("authors").map(|name| strings::decode(&name.text())).collect();
        notes.extend(comments.root().items_of("commentList").filter_map(|comment| {
            let author = comment.parsed::<usize>("authorId").and_then(|index| authors.get(index));
            Some((cell_of(comment)?, without_author(comment.child("text")?, author.map_or("", String::as_str))))
        }));
    }
    if let Some(threads) = archive.linked_document(links, "threadedComment")? {
        let openings = threads.root().children().filter(|comment| comment.attribute("parentId").is_none());
        notes
            .extend(openings.filter_map(|comment| {
                Some((cell_of(comment)?, strings::decode(comment.child("text")?.text().trim())))
            }));
    }
    Ok(notes.into_iter().filter(|(_, text)| !text.is_empty()).collect())
}

/// An author called Max must not read as a goal.
fn without_author(note: Element<'_>, author: &str) -> String {
    let text = strings::rich_text(note);
    // Excel begins a note with the name in bold, which outlives a change of the author on record.
    let bold_opening = note.child("r").filter(|run| run.descendants("b").next().is_some()).map(strings::rich_text);
    let heading = bold_opening
        .filter(|opening| opening.trim_end().ends_with(':') && text.lines().next() == opening.lines().next())
        .unwrap_or_else(|| format!("{author}:"));
    let body = text.strip_prefix(&heading).unwrap_or(&text);
    // Google Sheets puts a rule, an id and the name above a comment, or signs it below.
    let body = body.strip_prefix("======\nID#").and_then(|rest| rest.splitn(3, '\n').nth(2)).unwrap_or(body);
    body.split_once("\n\t-").map_or(body, |(message, _)| message).trim().to_owned()
}

pub fn table(sheet: u32, root: Element<'_>) -> Option<Table> {
    let name_of = |column: Element<'_>| strings::decode(&column.attribute("name").unwrap_or_default());
    let area = Area::parse(sheet, &root.attribute("ref")?)?;
    let header_rows = root.parsed("headerRowCount").unwrap_or(1).min(area.rows());
    Some(Table {
        name: strings::decode(&root.attribute("displayName").or_else(|| root.attribute("name"))?),
        area,
        columns: root.items_of("tableColumns").take(area.columns() as usize).map(name_of).collect(),
        header_rows,
        totals_rows: root.parsed("totalsRowCount").unwrap_or(0).min(area.rows() - header_rows),
    })
}

/// Whether the filter of a sheet or a table has a condition.
pub fn is_filtered(owner: Element<'_>) -> bool {
    owner.items_of("autoFilter").any(|column| column.name() == "filterColumn" && column.children().next().is_some())
}
