//! Proving a patch the best, by trying every one that could beat it.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::game::{Game, Patch, ROUNDING, Rating};
use super::referee::Referee;
use crate::solve::{Control, Work};

/// The patches that are compared at once take about this long.
const BATCH_WORK: Work = 20e6;
const BATCH_SIZES: (usize, usize) = (16, 8192);
const BISECTIONS: usize = 14;

pub struct Rivals<'a> {
    game: &'a Game<'a>,
    /// For each tunable number, its positions from the least change to the greatest.
    nearest_first: Vec<Vec<usize>>,
}

/// The size that a patch must be under to beat this one. Any may beat one that does not balance the game.
fn size_to_beat(rating: &Rating) -> f64 {
    if rating.shortfall.is_zero() { rating.size - ROUNDING } else { f64::INFINITY }
}

impl<'a> Rivals<'a> {
    pub fn new(game: &'a Game<'a>) -> Self {
        let ordered = game.tunables.iter().map(|tunable| {
            let mut positions: Vec<usize> = (0..tunable.values.len()).collect();
            positions.sort_by(|&a, &b| tunable.change(a).total_cmp(&tunable.change(b)));
            positions
        });
        Self { game, nearest_first: ordered.collect() }
    }

    pub fn are_at_most(&self, most: f64, best: &Rating) -> bool {
        self.are_few_below(size_to_beat(best), most)
    }

    /// About the greatest size that no more than so many patches are below.
    pub fn size_with_room_for(&self, most: f64) -> f64 {
        let tunables = self.game.tunables.iter().zip(&self.nearest_first);
        let largest = tunables.filter_map(|(tunable, positions)| Some(tunable.change(*positions.last()?))).sum();
        let (mut low, mut high): (f64, f64) = (0.0, largest);
        for _ in 0..BISECTIONS {
            let middle = low.midpoint(high);
            if self.are_few_below(middle, most) { low = middle } else { high = middle }
        }
        low
    }

    fn are_few_below(&self, limit: f64, most: f64) -> bool {
        let all: f64 = self.nearest_first.iter().map(|positions| positions.len() as f64).product();
        if all <= most || limit.is_infinite() {
            return all <= most;
        }
        let mut count = 0.0;
        let mut tally = |_: &Patch| {
            count += 1.0;
            if count > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.visit(&mut Patch::new(), 0.0, &Cell::new(limit), &mut tally).is_continue()
    }

    /// Improves on the best patch where it can, and says whether no patch below the size is then better.
    pub fn settle(
        &self,
        size: f64,
        referee: &Referee,
        best: &mut (Patch, Rating),
        control: &Control,
        on_batch: &mut dyn FnMut(usize, &Rating),
    ) -> bool {
        let batch_size = ((BATCH_WORK / referee.work_to_refute()) as usize).clamp(BATCH_SIZES.0, BATCH_SIZES.1);
        let limit = Cell::new(size_to_beat(&best.1).min(size));
        let (mut batch, mut is_proved) = (Vec::new(), true);
        let mut compare = |batch: &mut Vec<Patch>| {
            let shortfalls = referee.compare(batch, best.1.shortfall, control);
            on_batch(batch.len(), &best.1);
            for (patch, (shortfall, is_sure)) in batch.drain(..).zip(shortfalls) {
                let rating = Rating { shortfall, size: self.game.size(&patch) };
                is_proved &= is_sure;
                if rating.beats(&best.1) && (is_sure || !control.must_stop()) {
                    *best = (patch, rating);
                }
            }
            limit.set(size_to_beat(&best.1).min(size));
        };
        let mut queue = |patch: &Patch| {
            batch.push(patch.clone());
            if batch.len() < batch_size {
                return ControlFlow::Continue(());
            }
            compare(&mut batch);
            if control.must_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let is_finished = self.visit(&mut Patch::new(), 0.0, &limit, &mut queue).is_continue();
        compare(&mut batch);
        is_finished && is_proved
    }

    /// Each completion of a patch that is smaller than the limit, which may fall meanwhile.
    fn visit(
        &self,
        patch: &mut Patch,
        size: f64,
        limit: &Cell<f64>,
        visitor: &mut dyn FnMut(&Patch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(positions) = self.nearest_first.get(patch.len()) else { return visitor(patch) };
        let tunable = &self.game.tunables[patch.len()];
        for &position in positions.iter().take_while(|&&position| size + tunable.change(position) < limit.get()) {
            patch.push(position);
            self.visit(patch, size + tunable.change(position), limit, visitor)?;
            patch.pop();
        }
        ControlFlow::Continue(())
    }
}
