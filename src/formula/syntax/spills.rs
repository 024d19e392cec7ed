//! Where each spill lies in the file, and the empty cells that it could grow into.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Formulas;
use crate::workbook::{Area, Cell, CellId, Formula, FormulaKind, MAX_COLUMNS, MAX_ROWS, Value};

/// Both areas start at the cell that holds the formula.
#[derive(Debug, Clone, Copy)]
pub struct Spill {
    pub saved: Area,
    /// Holds every result that nothing is in the way of.
    pub room: Area,
}

impl Spill {
    pub fn anchor(self) -> CellId {
        self.saved.first()
    }
}

/// The spills of one sheet.
#[derive(Default)]
pub struct Spills {
    /// Those with room to grow, by column. Their rooms follow one another down it.
    growing: BTreeMap<u32, Vec<Spill>>,
    by_anchor: FxHashMap<CellId, Spill>,
    /// The anchor of each [`FormulaKind::Spilled`] cell.
    anchors: FxHashMap<CellId, CellId>,
}

impl Spills {
    fn of_sheet(formulas: &Formulas, sheet: u32) -> Self {
        let (workbook, mut spills) = (formulas.workbook, Self::default());
        let mut all: Vec<Spill> =
            workbook.sheet(sheet).formulas.iter().filter_map(|formula| formulas.with_room(formula)).collect();
        all.sort_by_key(|spill| spill.anchor());
        spills.by_anchor = all.iter().map(|&spill| (spill.anchor(), spill)).collect();
        if workbook.from_sheets {
            let is_wrapped = |spill: &&Spill| {
                workbook.formula(spill.anchor()).is_some_and(|formula| formula.kind == FormulaKind::Wrapped)
            };
            spills.index(all.iter().filter(is_wrapped).copied());
            let is_spilled =
                |&cell: &CellId| workbook.formula(cell).is_some_and(|formula| formula.kind == FormulaKind::Spilled);
            workbook.formula_cells(sheet).filter(is_spilled).for_each(|cell| spills.adopt(cell));
        }
        let all: Vec<Spill> = all.iter().map(|spill| spills.by_anchor[&spill.anchor()]).collect();
        spills.index(all.into_iter());
        spills
    }

    /// The spills must come row by row.
    fn index(&mut self, spills: impl Iterator<Item = Spill>) {
        self.growing.clear();
        for spill in spills.filter(|spill| spill.room != spill.saved) {
            self.growing.entry(spill.room.left).or_default().push(spill);
        }
    }

    /// An export does not say whose result a cell shows. It goes to the spill that has its neighbours, or the nearest.
    fn adopt(&mut self, cell: CellId) {
        let neighbours = [cell.offset(-1, 0), cell.offset(0, -1)].into_iter().flatten();
        let owners: Vec<CellId> = neighbours.map(|other| self.anchors.get(&other).copied().unwrap_or(other)).collect();
        let claim =
            |&anchor: &CellId| (owners.iter().filter(|&&owner| owner == anchor).count(), anchor.column, anchor.row);
        let Some(anchor) = self.growing_into(cell.into()).map(Spill::anchor).max_by_key(claim) else { return };
        self.anchors.insert(cell, anchor);
        if let Some(spill) = self.by_anchor.get_mut(&anchor) {
            spill.saved = Area {
                bottom: spill.saved.bottom.max(cell.row),
                right: spill.saved.right.max(cell.column),
                ..spill.saved
            };
        }
    }

    /// The spills that could come to cover more of an area than they do in the file.
    pub fn growing_into(&self, area: Area) -> impl Iterator<Item = Spill> {
        let in_rows = move |column: &'_ Vec<Spill>| {
            let first = column.partition_point(|spill| spill.room.bottom < area.top);
            first..column.partition_point(|spill| spill.room.top <= area.bottom).max(first)
        };
        let spills = self.growing.range(..=area.right).flat_map(move |(_, column)| &column[in_rows(column)]);
        spills
            .copied()
            .filter(move |spill| spill.room.intersection(area).is_some_and(|met| !spill.saved.contains(met.last())))
    }
}

impl Formulas<'_> {
    pub fn spills(&self, sheet: u32) -> &Spills {
        self.spills[sheet as usize].get_or_init(|| Spills::of_sheet(self, sheet))
    }

    /// The spill that a cell is part of in the file.
    pub fn spill_at(&self, cell: CellId) -> Option<Spill> {
        let formula = self.workbook.formula(cell)?;
        let anchor = match formula.kind {
            FormulaKind::Spill(_) => formula.anchor,
            FormulaKind::Wrapped => cell,
            FormulaKind::Spilled => *self.spills(cell.sheet).anchors.get(&cell)?,
            _ => return None,
        };
        self.spills(cell.sheet).by_anchor.get(&anchor).copied()
    }

    fn with_room(&self, formula: &Formula) -> Option<Spill> {
        let anchor = formula.anchor;
        let saved = match formula.kind {
            FormulaKind::Spill(area) => area,
            FormulaKind::Wrapped => anchor.into(),
            _ => return None,
        };
        let (rows, columns) = match self.tree(anchor) {
            Some((Ok(tree), _)) => self.extent(tree, anchor),
            _ => (MAX_ROWS, MAX_COLUMNS),
        };
        let bottom = (anchor.row.saturating_add(rows).min(MAX_ROWS) - 1).max(saved.bottom);
        let right = (anchor.column.saturating_add(columns).min(MAX_COLUMNS) - 1).max(saved.right);
        let sheet = self.workbook.sheet(anchor.sheet);
        let is_in_the_way = |cell: &&Cell| match sheet.formula_of(cell) {
            _ if saved.contains(CellId::new(anchor.sheet, cell.row, cell.column)) => false,
            Some(other) => (formula.kind, other.kind) != (FormulaKind::Wrapped, FormulaKind::Spilled),
            None => cell.value != Value::Blank,
        };
        let below = sheet.cells_in(Area { bottom, ..anchor.into() }).find(is_in_the_way);
        let beside = sheet.cells_in(Area { right, ..anchor.into() }).find(is_in_the_way);
        let (bottom, right) = (below.map_or(bottom, |cell| cell.row - 1), beside.map_or(right, |cell| cell.column - 1));
        Some(Spill { saved, room: Area { bottom, right, ..saved } })
    }
}
