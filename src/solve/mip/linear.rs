//! Programs without integers, solved in one go and with their multipliers: small ones by microlp, and large ones by our
//! own simplex method, which is many times faster there and can be stopped.

use super::audit::{Audit, Ranges, Weighted};
use super::outside;
use super::program::{ColumnKind, Program};
use super::scaling::Scaling;
use super::simplex::{Limits, Simplex, Verdict};
use crate::solve::{Control, Work, work};

/// Rows and columns together. Up to here microlp takes a few milliseconds.
const LARGEST_FOR_MICROLP: usize = 600;

pub struct Optimum {
    pub values: Vec<f64>,
    /// By row: how much the objective rises with the row's constant.
    pub multipliers: Vec<f64>,
    /// microlp tells none.
    pub vertex: Option<Vertex>,
}

/// Where a solve ended, so that one of a like program can start there. One that fits badly costs only time.
#[derive(Debug, Clone)]
pub struct Vertex {
    pub basic_columns: Vec<u32>,
    pub tight_rows: Vec<usize>,
}

/// As the solver has it, unaudited.
pub enum Ending {
    Optimal(Optimum),
    Unbounded,
    /// Infeasible, or it gave up.
    Other,
}

fn size(program: &Program) -> usize {
    program.rows.len() + program.columns.len()
}

pub fn suits_microlp(program: &Program) -> bool {
    let is_plain = !program.has_integers() && program.separators.is_empty() && !program.columns.is_empty();
    is_plain && size(program) <= LARGEST_FOR_MICROLP
}

/// Adds what it took to `spent`.
pub fn by_microlp(program: &Program, spent: &mut Work) -> Option<Optimum> {
    *spent += work::pivot(size(program)) * (20 + program.rows.len()) as f64;
    if let Ending::Optimal(optimum) = outside::microlp(program) { Some(optimum) } else { None }
}

/// Unless time is up first.
pub fn solve(program: &Program, control: &Control) -> Ending {
    solve_from(program, None, control)
}

pub fn solve_from(program: &Program, start: Option<&Vertex>, control: &Control) -> Ending {
    if control.must_stop() {
        return Ending::Other;
    }
    if size(program) <= LARGEST_FOR_MICROLP {
        return outside::microlp(program);
    }
    let ends = program.columns.iter().map(|column| match column.kind {
        ColumnKind::Implied => (f64::NEG_INFINITY, f64::INFINITY),
        _ => (column.low, column.high),
    });
    let (low, high): (Vec<f64>, Vec<f64>) = ends.unzip();
    let mut simplex = Simplex::new(&Scaling::of(program), &program.objective, &low, &high);
    program.rows.iter().for_each(|row| simplex.add_row(row));
    let limits = Limits { objective: f64::INFINITY, pivots: u64::MAX, work: Work::INFINITY, control };
    match start.filter(|vertex| vertex.fits(program)) {
        Some(vertex) => simplex.set_basis(&vertex.basic_columns, vertex.tight_rows.iter().copied()),
        None => _ = simplex.solve(limits),
    }
    simplex.reset_costs(false);
    match simplex.solve(limits) {
        Verdict::Optimal if simplex.polish(limits) == Verdict::Optimal => {
            let vertex = Some(Vertex {
                basic_columns: (0..low.len() as u32).filter(|&column| simplex.is_basic(column as usize)).collect(),
                tight_rows: (0..program.rows.len()).filter(|&row| simplex.is_tight(row)).collect(),
            });
            Ending::Optimal(Optimum { values: simplex.values(), multipliers: simplex.multipliers(), vertex })
        }
        Verdict::Unbounded => Ending::Unbounded,
        _ => Ending::Other,
    }
}

impl Vertex {
    fn fits(&self, program: &Program) -> bool {
        self.basic_columns.iter().all(|&column| (column as usize) < program.columns.len())
            && self.tight_rows.iter().all(|&row| row < program.rows.len())
    }
}

impl Optimum {
    pub fn audited_bound(&self, program: &Program) -> f64 {
        let (low, high): (Vec<f64>, Vec<f64>) = program.columns.iter().map(|column| (column.low, column.high)).unzip();
        let rows = program.rows.iter().zip(&self.multipliers);
        let rows = rows.map(|(row, &multiplier)| Weighted { row, constant_size: row.form.constant.abs(), multiplier });
        let ranges = Ranges { low: &low, high: &high, values: &self.values };
        Audit::new(program, &Scaling::of(program)).bound(&program.objective, rows, ranges).bound
    }
}
