//! The linear program of a node: the program's rows and the cuts in use, with every verdict audited.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::domain::Domain;
use crate::solve::Work;
use crate::solve::mip::audit::{Audit, Certificate, Ranges, Weighted};
use crate::solve::mip::cuts::SourceRow;
use crate::solve::mip::linear::Vertex;
use crate::solve::mip::program::{Form, Program, Row, Sense};
use crate::solve::mip::scaling::Scaling;
use crate::solve::mip::simplex::{Limits, Simplex, Verdict};
use crate::solve::work;

/// A row without the columns that are fixed for good.
#[derive(Clone)]
pub struct LoadedRow {
    pub row: Row,
    /// The size of the terms that make up its constant.
    pub constant_size: f64,
    id: u64,
    is_cut: bool,
}

impl LoadedRow {
    pub fn for_cuts(&self) -> SourceRow<'_> {
        SourceRow { row: &self.row, constant_size: self.constant_size, is_cut: self.is_cut }
    }
}

/// Where a solve ended, so that another can start there.
#[derive(Clone)]
pub struct Basis {
    columns: Vec<u32>,
    tight_rows: Vec<Arc<LoadedRow>>,
}

impl Basis {
    pub fn size(&self) -> usize {
        self.columns.len()
    }
}

/// What a trial with other bounds showed.
pub struct Trial {
    /// As the simplex method sees it: good for choosing, not for proving.
    pub objective: f64,
    /// Audited.
    pub bound: f64,
}

#[derive(Clone)]
pub struct Relaxation {
    simplex: Simplex,
    objective: Form,
    pub scaling: Scaling,
    audit: Audit,
    pub rows: Vec<Arc<LoadedRow>>,
    /// By row: the solves since it was last tight.
    ages: Vec<u32>,
    positions: FxHashMap<u64, usize>,
    rows_made: u64,
    is_perturbed: bool,
    /// Of audits, and of simplexes that have been replaced.
    other_work: Work,
}

fn weighted<'a>(rows: &'a [Arc<LoadedRow>], multipliers: &'a [f64]) -> impl Iterator<Item = Weighted<'a>> {
    let used = rows.iter().zip(multipliers).filter(|(_, multiplier)| **multiplier != 0.0);
    used.map(|(loaded, &multiplier)| Weighted { row: &loaded.row, constant_size: loaded.constant_size, multiplier })
}

fn audit_work(rows: &[Arc<LoadedRow>], multipliers: &[f64], columns: usize) -> Work {
    let entries: usize = weighted(rows, multipliers).map(|weighted| weighted.row.form.terms.len()).sum();
    work::simplex(200 + 2 * entries + 3 * rows.len() + 5 * columns)
}

fn without_fixed(loaded: &LoadedRow, global: &Domain) -> LoadedRow {
    let mut form = Form::constant(loaded.row.form.constant);
    let mut constant_size = loaded.constant_size;
    for &(column, coefficient) in &loaded.row.form.terms {
        if global.is_fixed(column) {
            form.constant += coefficient * global.low[column];
            constant_size += (coefficient * global.low[column]).abs();
        } else {
            form.terms.push((column, coefficient));
        }
    }
    if form.constant.abs() <= crate::solve::tolerance::ARITHMETIC * constant_size {
        form.constant = 0.0;
    }
    LoadedRow { row: Row { form, sense: loaded.row.sense }, constant_size, ..*loaded }
}

impl Relaxation {
    pub fn new(program: &Program, scaling: Scaling, global: &Domain) -> Self {
        Self {
            simplex: Simplex::new(&scaling, &program.objective, &global.low, &global.high),
            objective: program.objective.clone(),
            audit: Audit::new(program, &scaling),
            scaling,
            rows: Vec::new(),
            ages: Vec::new(),
            positions: FxHashMap::default(),
            rows_made: 0,
            is_perturbed: true,
            other_work: 0.0,
        }
    }

    pub fn work(&self) -> Work {
        self.other_work + self.simplex.work()
    }

    /// Gives a copy rows of its own, since threads that count references to one row slow each other down, and numbers
    /// those that it makes from now on apart.
    pub fn part_from_original(&mut self, copy: usize) {
        self.rows.iter_mut().for_each(|row| *row = Arc::new(LoadedRow::clone(row)));
        self.rows_made = (copy as u64) << 48;
    }

    pub fn pivots(&self) -> u64 {
        self.simplex.pivots
    }

    /// A cut may be dropped again. Any other row stays.
    pub fn add(&mut self, row: Row, is_cut: bool, global: &Domain) {
        self.rows_made += 1;
        let whole = LoadedRow { constant_size: row.form.constant.abs(), row, id: self.rows_made, is_cut };
        let loaded = without_fixed(&whole, global);
        if !is_redundant(&loaded.row, global) {
            self.load(Arc::new(loaded));
        }
    }

    fn load(&mut self, loaded: Arc<LoadedRow>) -> usize {
        self.simplex.add_row(&loaded.row);
        self.positions.insert(loaded.id, self.rows.len());
        self.rows.push(loaded);
        self.ages.push(0);
        self.rows.len() - 1
    }

    /// The cuts that are tight.
    pub fn cuts(&self) -> Vec<Row> {
        let tight = (0..self.rows.len()).filter(|&index| self.rows[index].is_cut && self.simplex.is_tight(index));
        tight.map(|index| self.rows[index].row.clone()).collect()
    }

    /// Drops the cuts that have been slack for more than so many solves, once they are enough to be worth it.
    pub fn age_cuts(&mut self, oldest: u32) {
        for (index, age) in self.ages.iter_mut().enumerate() {
            *age = if self.rows[index].is_cut && !self.simplex.is_tight(index) { *age + 1 } else { 0 };
        }
        let old = self.ages.iter().filter(|&&age| age > oldest).count();
        if old > 0 && (oldest == 0 || 10 * old >= self.rows.len()) {
            let is_kept: Vec<bool> = self.ages.iter().map(|&age| age <= oldest).collect();
            self.simplex.keep_rows(&is_kept);
            let mut flags = is_kept.iter();
            self.rows.retain(|_| flags.next() == Some(&true));
            self.ages.retain(|&age| age <= oldest);
            self.positions = self.rows.iter().enumerate().map(|(index, loaded)| (loaded.id, index)).collect();
        }
    }

    /// Builds the simplex again, without what the domain has settled. From scratch unless the basis is kept.
    pub fn compact(&mut self, global: &Domain, keeps_basis: bool) {
        let mut basis = self.basis();
        let fresh = Simplex::new(&self.scaling, &self.objective, &global.low, &global.high);
        let old = std::mem::replace(&mut self.simplex, fresh);
        self.other_work += old.work();
        self.simplex.pivots = old.pivots;
        self.is_perturbed = true;
        self.ages.clear();
        self.positions.clear();
        for (index, loaded) in std::mem::take(&mut self.rows).into_iter().enumerate() {
            let loaded = without_fixed(&loaded, global);
            if !is_redundant(&loaded.row, global) || (old.is_tight(index) && !loaded.row.form.terms.is_empty()) {
                self.load(Arc::new(loaded));
            }
        }
        if keeps_basis {
            basis.tight_rows.retain(|loaded| self.positions.contains_key(&loaded.id));
            self.restore(&basis);
        }
    }

    /// Takes the present values as the columns' units, unless they are near that already. Says whether it did.
    pub fn rescale(&mut self, global: &Domain) -> bool {
        let Some(scaling) = self.scaling.fitted_to(&self.values(), &self.objective) else { return false };
        self.scaling = scaling;
        self.compact(global, true);
        true
    }

    /// Its rows are numbered in the order of their adding.
    pub fn vertex(&self) -> Vertex {
        let Basis { columns, tight_rows } = self.basis();
        Vertex { basic_columns: columns, tight_rows: tight_rows.iter().map(|row| row.id as usize - 1).collect() }
    }

    pub fn basis(&self) -> Basis {
        let columns = 0..self.scaling.columns.len();
        let tight = (0..self.rows.len()).filter(|&index| self.simplex.is_tight(index));
        Basis {
            columns: columns.filter(|&column| self.simplex.is_basic(column)).map(|column| column as u32).collect(),
            tight_rows: tight.map(|index| self.rows[index].clone()).collect(),
        }
    }

    /// Takes back any cut that was tight there.
    pub fn restore(&mut self, basis: &Basis) {
        let position = |loaded: &Arc<LoadedRow>| match self.positions.get(&loaded.id) {
            Some(&position) => position,
            None => self.load(loaded.clone()),
        };
        let tight: Vec<usize> = basis.tight_rows.iter().map(position).collect();
        self.simplex.set_basis(&basis.columns, tight.into_iter());
    }

    /// An exact solve uses the true costs and refines its result, which takes longer.
    pub fn solve(&mut self, domain: &Domain, is_exact: bool, limits: Limits) -> Verdict {
        self.simplex.set_bounds(&domain.low, &domain.high);
        if self.is_perturbed == is_exact {
            self.is_perturbed = !is_exact;
            self.simplex.reset_costs(self.is_perturbed);
        }
        let verdict = self.simplex.solve(limits);
        if is_exact && verdict == Verdict::Optimal { self.simplex.polish(limits) } else { verdict }
    }

    pub fn values(&self) -> Vec<f64> {
        self.simplex.values()
    }

    pub fn objective(&self) -> f64 {
        self.simplex.objective()
    }

    pub fn tableau_row(&mut self, column: usize) -> Option<Vec<f64>> {
        self.simplex.tableau_row(column)
    }

    pub fn certificate(&mut self, domain: &Domain, values: &[f64]) -> Certificate {
        let multipliers = self.simplex.multipliers();
        self.other_work += audit_work(&self.rows, &multipliers, values.len());
        self.audit.bound(&self.objective, weighted(&self.rows, &multipliers), domain.with(values))
    }

    /// Whether the last verdict of infeasible stands.
    pub fn confirms_infeasible(&mut self, domain: &Domain) -> bool {
        let (multipliers, values) = (self.simplex.conflict(), self.values());
        self.other_work += audit_work(&self.rows, &multipliers, values.len());
        self.audit.is_infeasible(weighted(&self.rows, &multipliers), domain.with(&values))
    }

    /// A few pivots within a domain that differs from the last one in this column. Leaves the basis as it was.
    pub fn trial(&mut self, domain: &Domain, column: usize, limits: Limits) -> Trial {
        self.simplex.suppose(column, domain.low[column], domain.high[column], |simplex| {
            let verdict = simplex.solve(limits);
            let objective = simplex.objective();
            if verdict != Verdict::Infeasible && objective <= limits.objective {
                return Trial { objective, bound: f64::NEG_INFINITY };
            }
            let values = simplex.values();
            let ranges: Ranges = domain.with(&values);
            let multipliers = if verdict == Verdict::Infeasible { simplex.conflict() } else { simplex.multipliers() };
            self.other_work += audit_work(&self.rows, &multipliers, values.len());
            let rows = weighted(&self.rows, &multipliers);
            let bound = match verdict {
                Verdict::Infeasible if self.audit.is_infeasible(weighted(&self.rows, &multipliers), ranges) => {
                    f64::INFINITY
                }
                Verdict::Infeasible => f64::NEG_INFINITY,
                _ => self.audit.bound(&self.objective, rows, ranges).bound,
            };
            Trial { objective, bound }
        })
    }
}

fn is_redundant(row: &Row, domain: &Domain) -> bool {
    match row.sense {
        Sense::Equal => row.form.terms.is_empty() && row.form.constant == 0.0,
        _ => domain.highest(&row.form) <= 0.0,
    }
}
