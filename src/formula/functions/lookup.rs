//! `VLOOKUP`, `MATCH` and their kin.

use std::cmp::Ordering::{Greater, Less};

use super::Body::General;
use super::search::Search;
use super::{Computed, Entry};
use crate::formula::algebra::{Scalar, Term};
use crate::formula::engine::{Args, Operand};
use crate::workbook::ErrorKind;

pub const FUNCTIONS: &[Entry] = &[
    ("VLOOKUP", "vrv|v", General(|args| in_table(args, Direction::Down))),
    ("HLOOKUP", "vrv|v", General(|args| in_table(args, Direction::Across))),
    ("LOOKUP", "va|a", General(look_up)),
    ("MATCH", "vr|v", General(find)),
    ("XLOOKUP", "vaa|rvv", General(look_up_extended)),
    ("XMATCH", "va|vv", General(|args| Ok(extended_search(args, 2, |position| (position + 1.0).into_number().into())))),
];

/// The way that a list of keys runs.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Down,
    Across,
}

impl Direction {
    fn of_list(list: &Operand) -> Result<Self, ErrorKind> {
        match list.as_table()?.shape() {
            (_, 1) => Ok(Self::Down),
            (1, _) => Ok(Self::Across),
            _ => Err(ErrorKind::NotAvailable),
        }
    }

    /// From along and across the list to rows and columns, or back.
    fn turn(self, (a, b): (usize, usize)) -> (usize, usize) {
        if self == Self::Down { (a, b) } else { (b, a) }
    }

    /// The table's column, or row, of this number from 0.
    fn list(self, table: &Operand, number: usize) -> Operand {
        table.block(self.turn((0, number)), self.turn((self.turn(table.shape()).0, 1)))
    }

    /// All that the table holds at a position along the list.
    fn at(self, args: &Args, table: &Operand, position: Term) -> Operand {
        let (length, width) = self.turn(table.shape());
        args.frame.cases(position, (0, length as i64), |position| match position as usize {
            position if position < length => table.block(self.turn((position, 0)), self.turn((1, width))),
            _ => ErrorKind::NotAvailable.into(),
        })
    }
}

fn position<'a>(args: &Args<'a>, search: Search, list: &Operand) -> Term<'a> {
    let key = args.scalar(0);
    // An empty cell equals nothing, but counts as 0 among bands.
    let key = if matches!(search, Search::Exact { .. }) { key } else { args.frame.without_blank(key) };
    search.position_in(args.frame, &key, list)
}

fn in_table(args: &Args, direction: Direction) -> Computed {
    let (frame, table) = (args.frame, args.get(1).as_table()?);
    let width = direction.turn(table.shape()).1 as i64;
    let sorted = if args.items.len() > 3 { frame.algebra.condition(&args.scalar(3)) } else { args.term(1.0) };
    let result = frame.cases(sorted, (0, 1), |sorted| {
        let search = if sorted == 1 { Search::Sorted(Less) } else { Search::Exact { wildcards: true } };
        let position = position(args, search, &direction.list(table, 0));
        frame.cases(args.number(2), (0, width + 1), |number| match number {
            ..1 => ErrorKind::Value.into(),
            _ if number > width => ErrorKind::Ref.into(),
            _ => direction.at(args, &direction.list(table, number as usize - 1), position),
        })
    });
    Ok(frame.scalar(&result).into())
}

fn look_up(args: &Args) -> Computed {
    let table = args.get(1).as_table()?;
    let direction = if table.shape().0 >= table.shape().1 { Direction::Down } else { Direction::Across };
    let last = direction.list(table, direction.turn(table.shape()).1 - 1);
    let results = if args.is_given(2) { args.get(2) } else { &last };
    let position = position(args, Search::Sorted(Less), &direction.list(table, 0));
    Ok(args.frame.scalar(&Direction::of_list(results)?.at(args, results, position)).into())
}

fn find(args: &Args) -> Computed {
    Direction::of_list(args.get(1))?;
    Ok(args.frame.cases(args.number_or(2, 1.0), (-1, 1), |mode| {
        let search = if mode == 0 { Search::Exact { wildcards: true } } else { Search::Sorted(0.cmp(&mode)) };
        (position(args, search, args.get(1)) + 1.0).into_number().into()
    }))
}

/// The search that the match mode and search mode at this argument and the next describe.
fn extended_search(args: &Args, modes: usize, result: impl Fn(Term) -> Operand) -> Operand {
    let frame = args.frame;
    let search_mode = if args.is_given(modes + 1) { args.number(modes + 1) } else { args.term(1.0) };
    let run = |match_mode, search_mode| {
        let search = match (match_mode, search_mode, Direction::of_list(args.get(1))) {
            (_, ..-2 | 0 | 3.., _) | (..-1 | 3.., ..) | (.., Err(_)) => return ErrorKind::Value.into(),
            (-1, ..) => Search::Nearest(Less),
            (1, ..) => Search::Nearest(Greater),
            _ => Search::Exact { wildcards: match_mode == 2 },
        };
        if search_mode != -1 {
            return result(position(args, search, args.get(1)));
        }
        let reversed: Vec<Scalar> = args.array(1).items.iter().rev().cloned().collect();
        result(-search.position(frame.algebra, &args.scalar(0), &reversed) + (reversed.len() as f64 - 1.0))
    };
    frame.cases(args.number(modes), (-2, 3), |match_mode| {
        frame.cases(search_mode, (-3, 3), |mode| run(match_mode, mode))
    })
}

fn look_up_extended(args: &Args) -> Computed {
    let (keys, results) = (args.get(1), args.get(2).as_table()?);
    let direction =
        if keys.shape() == (1, 1) && results.shape().0 > 1 { Direction::Across } else { Direction::of_list(keys)? };
    let clipped = [1, 2].iter().any(|&argument| matches!(args.get(argument), Operand::Array(array) if array.clipped));
    if direction.turn(keys.shape()).0 != direction.turn(results.shape()).0 && !clipped {
        return Err(ErrorKind::Value);
    }
    Ok(extended_search(args, 4, |position| {
        let key_is_error = args.frame.algebra.read(&args.scalar(0), &super::information::IS_ERROR);
        let falls_back = position.is_error().and(!key_is_error).and(f64::from(args.is_given(3)));
        let arm =
            |falls_back| if falls_back == 1 { args.get(3).clone() } else { direction.at(args, results, position) };
        args.frame.cases(falls_back, (0, 1), arm)
    }))
}
