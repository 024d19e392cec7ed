use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::*;

const GRID: &str = "A1:F6";

fn any_value(random: &mut Random) -> Value {
    let pieces = ["a", " ", "<", "&", "\"", "\r", "\n", "\0", "_x0041", "_", "é", "🗡", "]]>", "\u{feff}"];
    match random.random_range(0..6) {
        0 => Value::Blank,
        1 => f64::from_bits(random.random()).into(),
        2 => f64::from(random.random_range(-99..99)).into(),
        3 => random.random::<bool>().into(),
        4 => (*ErrorKind::ALL.choose(random).unwrap()).into(),
        _ => (0..random.random_range(0..5)).map(|_| *pieces.choose(random).unwrap()).collect::<String>().into(),
    }
}

/// Rows and cells are absent or empty at random, and leave out their address where they can.
fn any_workbook(random: &mut Random) -> Parts {
    let insides = ["/>", " s=\"1\"/>", "><v>3</v></c>", " t=\"str\"><f>X9</f><v>a</v></c>", " s=\"1\"><f>1</f></c>"];
    let (mut rows, mut next_row) = (String::new(), 0);
    for row in 0..5 {
        if random.random_bool(0.3) {
            continue;
        }
        let number = if row == next_row && random.random() { String::new() } else { format!(" r=\"{}\"", row + 1) };
        let (mut cells, mut next_column) = (String::new(), 0);
        for column in 0..5 {
            if random.random() {
                let implied = column == next_column && random.random();
                let address =
                    if implied { String::new() } else { format!(" r=\"{}\"", CellId::new(0, row, column).a1()) };
                cells += &format!("<c{address}{}", insides.choose(random).unwrap());
                next_column = column + 1;
            }
        }
        rows += &if cells.is_empty() { format!("<row{number}/>") } else { format!("<row{number}>{cells}</row>") };
        next_row = row + 1;
    }
    Parts::with_rows(&rows).with_yellow()
}

fn add_any_edits(random: &mut Random, workbook: &Workbook, edits: &mut Edits) {
    for id in area(GRID).cells() {
        match (random.random_bool(0.3).then(|| any_value(random)), workbook.formula(id)) {
            (Some(value), Some(_)) => drop(edits.cached.insert(id, Some(value))),
            (Some(value), None) => drop(edits.values.insert(id, value)),
            (None, _) => {}
        }
    }
}

#[test]
fn a_copy_reads_as_the_original_plus_the_edits() {
    let report = report_with_charts(0);
    for seed in 0..200 {
        let mut random = Random::seed_from_u64(seed);
        let (before, package) = from_bytes(any_workbook(&mut random).bytes()).unwrap();
        let mut edits = report.clone();
        add_any_edits(&mut random, &before, &mut edits);
        let (after, _) = from_bytes(package.patched(&edits).unwrap()).unwrap();
        for id in area(GRID).cells() {
            let edited = edits.values.get(&id).or_else(|| edits.cached.get(&id)?.as_ref()).cloned();
            assert_eq!(after.stored_value(id), edited.unwrap_or(before.stored_value(id)), "seed {seed}, {id:?}");
            let rest = |book: &Workbook| (book.formula(id).map(|f| f.text.clone()), book.cell(id).and_then(|c| c.fill));
            assert_eq!(rest(&after), rest(&before), "seed {seed}, {id:?}");
        }
    }
}

#[test]
fn a_damaged_workbook_is_refused_or_gives_a_copy_that_reads() {
    let report = report_with_charts(1);
    let splinters = ["", "<", ">", "/", "\"", "9", "0", "é", "&", ":", " ", "<a/>", "99999999999", "<!--"];
    let (mut refused, mut copied) = (0, 0);
    for seed in 0..300 {
        let mut random = Random::seed_from_u64(seed);
        let mut parts = any_workbook(&mut random).patched(&report);
        let chosen = random.random_range(0..2 * parts.0.len());
        let part = parts.0.keys().nth(chosen).map_or(SHEET, String::as_str).to_owned();
        let text = parts.0.get_mut(&part).unwrap();
        let start = random.random_range(0..text.len());
        text.replace_range(
            start..text.len().min(start + random.random_range(0..3)),
            splinters.choose(&mut random).unwrap(),
        );

        let copy = from_bytes(parts.bytes()).ok().and_then(|(workbook, package)| {
            let mut edits = report.clone();
            add_any_edits(&mut random, &workbook, &mut edits);
            package.patched(&edits).ok()
        });
        match copy.map(from_bytes) {
            None => refused += 1,
            Some(Ok(_)) => copied += 1,
            Some(Err(error)) => panic!("seed {seed}: {error}\n{}", parts.0[&part]),
        }
    }
    assert!(refused > 40 && copied > 40, "{refused} refused, {copied} copied");
}
