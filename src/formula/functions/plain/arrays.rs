//! Making, ordering and cutting arrays.

use std::cmp::Ordering;
use std::ops::Range;

use super::call::{Outcome, give, give_grid, require};
use super::table::{Table, give_turned};
use super::{Arg, Call, Plain, grid, varying_grid};
use crate::formula::coerce::{compare_text, to_bool, to_number};
use crate::workbook::{ErrorKind, Value};

pub const FUNCTIONS: &[Plain] = &[
    grid("SEQUENCE", "v|vvv", sequence),
    grid("SORT", "a|aav", sort),
    grid("SORTBY", "aa*a", sort_by),
    varying_grid("UNIQUE", "a|vv", unique),
    varying_grid("FILTER", "aa|a", filter),
    grid("TAKE", "av|v", |call| cut(call, |size, count| if count < 0 { size + count..size } else { 0..count })),
    grid("DROP", "av|v", |call| cut(call, |size, count| if count < 0 { 0..size + count } else { count..size })),
    grid("VSTACK", "a*a", |call| stack(call, false)),
    grid("HSTACK", "a*a", |call| stack(call, true)),
    grid("CHOOSEROWS", "aa*a", |call| choose(call, false)),
    grid("CHOOSECOLS", "aa*a", |call| choose(call, true)),
    varying_grid("TOCOL", "a|vv", |call| flatten(call, false)),
    varying_grid("TOROW", "a|vv", |call| flatten(call, true)),
];

fn sequence(call: &Call) -> Outcome {
    let size = |index| if call.given(index) { call.count(index) } else { Ok(1) };
    let (rows, columns, start, step) = (size(0)?, size(1)?, call.number_or(2, 1.0)?, call.number_or(3, 1.0)?);
    give_grid(rows, columns, |row, column| start + step * (row * columns + column) as f64)
}

/// Numbers, text, logicals, then errors. Blanks come last in either direction.
fn compare(a: &Value, b: &Value, descending: bool) -> Ordering {
    let rank = |value: &Value| match value {
        Value::Number(_) => 0,
        Value::Text(_) => 1,
        Value::Bool(truth) => 2 + usize::from(*truth),
        Value::Error(kind) => 4 + *kind as usize,
        Value::Blank => usize::MAX,
    };
    let order = match (a, b) {
        (Value::Blank, _) | (_, Value::Blank) => return rank(a).cmp(&rank(b)),
        (Value::Number(a), Value::Number(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        (Value::Text(a), Value::Text(b)) => compare_text(a, b),
        _ => rank(a).cmp(&rank(b)),
    };
    if descending { order.reverse() } else { order }
}

/// A column to order rows by.
struct Key<'a> {
    table: Table<'a>,
    column: usize,
    descending: bool,
}

impl<'a> Key<'a> {
    fn new(table: Table<'a>, column: usize, order: &Value) -> Outcome<Self> {
        let order = if *order == Value::Blank { 1.0 } else { to_number(order)?.trunc() };
        require(order.abs() == 1.0 && column < table.columns, ErrorKind::Value)?;
        Ok(Self { table, column, descending: order < 0.0 })
    }
}

fn compare_rows(keys: &[Key], a: usize, b: usize) -> Ordering {
    let by = |key: &Key| compare(key.table.at(a, key.column), key.table.at(b, key.column), key.descending);
    keys.iter().map(by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn sorted_rows(table: Table, keys: &[Key]) -> Vec<usize> {
    let mut rows: Vec<_> = (0..table.rows).collect();
    rows.sort_by(|&a, &b| compare_rows(keys, a, b));
    rows
}

fn sort(call: &Call) -> Outcome {
    let table = Table::new(call.arg(0)).turned_if(call.flag(3)?);
    let key = |(column, order)| {
        let column = if call.given(1) { to_number(column)? as usize } else { 1 };
        Key::new(table, column.checked_sub(1).ok_or(ErrorKind::Value)?, order)
    };
    let keys = call.arg(1).values().iter().zip(call.arg(2).values().iter().cycle()).map(key);
    table.pick_rows(&sorted_rows(table, &keys.collect::<Outcome<Vec<_>>>()?))
}

/// The first argument and a line of values beside it, both turned if need be so that the line is a column.
fn aligned<'a>(call: &'a Call, line: &'a Arg) -> Outcome<(Table<'a>, Table<'a>)> {
    if let [Value::Error(kind)] = line.values() {
        return Err(*kind);
    }
    let (table, line) = (Table::new(call.arg(0)), Table::new(line));
    let turn = line.shape() != (table.rows, 1);
    let (table, line) = (table.turned_if(turn), line.turned_if(turn));
    require(line.shape() == (table.rows, 1), ErrorKind::Value).map(|()| (table, line))
}

fn sort_by(call: &Call) -> Outcome {
    let (table, _) = aligned(call, call.arg(1))?;
    let key = |index| {
        let parallel = Table::new(call.arg(index)).shape() == Table::new(call.arg(1)).shape();
        require(parallel, ErrorKind::Value)?;
        Key::new(aligned(call, call.arg(index))?.1, 0, call.value(index + 1))
    };
    let keys: Vec<_> = (1..call.args.len()).step_by(2).map(key).collect::<Outcome<_>>()?;
    table.pick_rows(&sorted_rows(table, &keys))
}

fn unique(call: &Call) -> Outcome {
    let (table, only_once) = (Table::new(call.arg(0)).turned_if(call.flag(1)?), call.flag(2)?);
    let keys: Vec<_> = (0..table.columns).map(|column| Key { table, column, descending: false }).collect();
    let sorted = sorted_rows(table, &keys);
    let groups = sorted.chunk_by(|&a, &b| compare_rows(&keys, a, b).is_eq());
    let mut firsts: Vec<_> = groups.filter(|group| !only_once || group.len() == 1).map(|group| group[0]).collect();
    firsts.sort_unstable();
    table.pick_rows(&firsts)
}

fn filter(call: &Call) -> Outcome {
    let (table, wanted) = match call.arg(1).values() {
        [only] => {
            let table = Table::new(call.arg(0));
            (table, vec![to_bool(only)?; table.rows])
        }
        line => (aligned(call, call.arg(1))?.0, line.iter().map(to_bool).collect::<Outcome<_>>()?),
    };
    let rows: Vec<_> = (0..table.rows).filter(|&row| wanted[row]).collect();
    match call.arg(2) {
        Arg::Value(fallback) if rows.is_empty() => give(fallback.clone()),
        fallback @ Arg::Grid(_) if rows.is_empty() => Ok(fallback.clone()),
        _ => table.pick_rows(&rows),
    }
}

/// `TAKE` and `DROP`, which differ in what they `keep` of an axis, given its size and a count no larger.
fn cut(call: &Call, keep: fn(i64, i64) -> Range<i64>) -> Outcome {
    let table = Table::new(call.arg(0));
    let axis = |index, size: usize| {
        let size = size as i64;
        let kept = if call.given(index) { keep(size, call.whole(index)?.clamp(-size, size)) } else { 0..size };
        Ok(kept.start as usize..kept.end as usize)
    };
    let (rows, columns) = (axis(1, table.rows)?, axis(2, table.columns)?);
    give_grid(rows.len(), columns.len(), |row, column| table.at(rows.start + row, columns.start + column).clone())
}

fn stack(call: &Call, sideways: bool) -> Outcome {
    let tables = call.args.iter().map(|arg| Table::new(arg).turned_if(sideways));
    let columns = tables.clone().map(|table| table.columns).max().unwrap_or_default();
    let rows: Vec<_> = tables.flat_map(|table| (0..table.rows).map(move |row| (table, row))).collect();
    give_turned(sideways, rows.len(), columns, |row, column| rows[row].0.at(rows[row].1, column).clone())
}

fn choose(call: &Call, sideways: bool) -> Outcome {
    let table = Table::new(call.arg(0)).turned_if(sideways);
    let row = |value| {
        let place = to_number(value)?.trunc();
        let count = place.abs() as usize;
        require((1..=table.rows).contains(&count), ErrorKind::Value)?;
        Ok(if place > 0.0 { count - 1 } else { table.rows - count })
    };
    table.pick_rows(&call.args_from(1).iter().flat_map(Arg::values).map(row).collect::<Outcome<Vec<_>>>()?)
}

fn flatten(call: &Call, sideways: bool) -> Outcome {
    let (ignore, table) = (call.count(1)?, Table::new(call.arg(0)).turned_if(call.flag(2)?));
    require(ignore <= 3, ErrorKind::Value)?;
    let kept = |value: &&Value| !matches!((value, ignore), (Value::Blank, 1 | 3) | (Value::Error(_), 2 | 3));
    let values: Vec<_> = (0..table.rows).flat_map(|row| table.row(row)).filter(kept).collect();
    give_turned(sideways, values.len(), 1, |row, _| values[row].clone())
}
