//! The search for a patch. It counts work and runs a fixed number of chains, so threads do not change its result.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Searched;
use super::annealing::{Chain, Climate};
use super::assess::Assessment;
use super::game::{Game, Patch, Rating};
use super::pool::{Arena, Pool, Pools};
use super::referee::{Referee, Ruling};
use super::settle::Rivals;
use crate::model::ModelError;
use crate::solve::{Control, Work};

const CHAINS: u64 = 8;
/// From hot to cold, with rulings after each.
const ROUNDS: usize = 40;
const STEPS_PER_TUNABLE: usize = 80;
const MOST_STEPS: usize = 4000;
/// The chains whose patches are ruled on after each round, for the builds that this brings to the pool.
const SAMPLED: usize = 2;
/// The first and last temperatures, as shares of how far a number can usually move.
const TEMPERATURES: (f64, f64) = (0.2, 0.015);
const WEIGHTS: (f64, f64) = (20.0, 60.0);
/// After a cooling that did not balance the game, excess weighs this much more.
const WEIGHT_GROWTH: f64 = 3.0;
/// It stalls after this many coolings without a better patch.
const PATIENCE: usize = 2;

/// Of the time limit.
const SEARCHING: f64 = 0.5;
const SETTLING: f64 = 0.3;
/// A proof is begun at once if it takes no more than this, or than this many times the search so far.
const QUICK_PROOF: Work = 200e6;
const PROOF_PER_SEARCH: f64 = 2.0;
const ROUNDS_BETWEEN_COUNTS: usize = 4;
/// So few rivals are always tried, for as long as the clock allows.
const FEW_RIVALS: f64 = 1000.0;
/// Where the search balances nothing, the smallest patches are tried, this many times as many in each pass.
const WIDENING: f64 = 5.0;

pub struct Found {
    pub patch: Patch,
    pub rating: Rating,
    /// Whether no patch is better.
    pub is_proved: bool,
    pub was_cut: bool,
}

struct Search<'a> {
    game: &'a Game<'a>,
    arenas: &'a [Arena],
    referee: &'a Referee<'a>,
    rivals: Rivals<'a>,
    control: &'a Control<'a>,
    on_progress: &'a (dyn Fn(Searched) + Sync),
    pools: Vec<Pool>,
    chains: Vec<Chain>,
    ruled_on: FxHashSet<Patch>,
    best: (Patch, Rating),
    work: Work,
}

pub fn best_patch(
    game: &Game,
    before: &Assessment,
    control: &Control,
    on_progress: &(dyn Fn(Searched) + Sync),
) -> Result<Found, ModelError> {
    let (patch, rating) = (game.unpatched(), game.rating(&game.unpatched(), before));
    if rating.shortfall.is_zero() || game.tunables.is_empty() {
        return Ok(Found { patch, rating, is_proved: true, was_cut: false });
    }
    let arenas = match Arena::all(game) {
        arenas if !control.must_stop() => arenas?,
        _ => return Ok(Found { patch, rating, is_proved: false, was_cut: true }),
    };
    let referee = Referee::new(game, &arenas, before, control);
    let seed = |chain: u64| control.seed.wrapping_mul(CHAINS).wrapping_add(chain);
    let mut search = Search {
        game,
        arenas: &arenas,
        referee: &referee,
        rivals: Rivals::new(game),
        control,
        on_progress,
        pools: arenas.iter().map(|_| Pool::new(game)).collect(),
        chains: (0..CHAINS).map(|chain| Chain::new(game, seed(chain))).collect(),
        ruled_on: FxHashSet::default(),
        best: (patch.clone(), rating),
        work: 0.0,
    };
    search.learn(patch, referee.ruling(before));
    let is_settleable = search.anneal();
    let is_proved =
        !control.must_stop() && if is_settleable { search.settle(f64::INFINITY) } else { search.try_the_smallest() };
    let (patch, rating) = search.best;
    let is_exact = game.tunables.iter().all(|tunable| !tunable.is_coarse);
    Ok(Found { patch, rating, is_proved: is_proved && is_exact, was_cut: !is_proved && control.must_stop() })
}

/// From `first` at 0 to `last` at 1, by equal factors.
fn between((first, last): (f64, f64), progress: f64) -> f64 {
    first * (last / first).powf(progress)
}

impl Search<'_> {
    /// Cools the chains again and again, and says whether the best patch then has few enough rivals to try them all.
    fn anneal(&mut self) -> bool {
        let budget = self.control.work_allowed() * SEARCHING;
        let reaches = self.game.tunables.iter().map(|one| one.change(0).max(one.change(one.values.len() - 1)).min(1.0));
        let reach = reaches.sum::<f64>() / self.game.tunables.len() as f64;
        let (mut idle, mut emphasis) = (0, 1.0);
        while idle < PATIENCE && self.work < budget && !self.control.must_stop() {
            let (rating, began) = (self.best.1, self.work);
            for round in 0..=ROUNDS {
                if round % ROUNDS_BETWEEN_COUNTS == 0 && self.can_settle(QUICK_PROOF.max(PROOF_PER_SEARCH * self.work))
                {
                    return true;
                }
                // Where rounds are dear, it cools faster.
                let progress = (round as f64 / ROUNDS as f64).max((self.work - began) / (budget - began)).min(1.0);
                let (temperature, weight) =
                    (reach * between(TEMPERATURES, progress), emphasis * between(WEIGHTS, progress));
                self.round(round, Climate { temperature, weight });
                if progress == 1.0 || self.control.must_stop() {
                    break;
                }
            }
            idle = if self.best.1.beats(&rating) { 0 } else { idle + 1 };
            if !self.best.1.shortfall.is_zero() {
                emphasis *= WEIGHT_GROWTH;
            }
        }
        self.can_settle(Work::INFINITY) || self.rivals.are_at_most(FEW_RIVALS, &self.best.1)
    }

    fn can_settle(&self, work: Work) -> bool {
        let work = work.min(self.control.work_allowed() * SETTLING);
        !self.control.must_stop() && self.rivals.are_at_most(work / self.referee.work_to_refute(), &self.best.1)
    }

    fn round(&mut self, round: usize, climate: Climate) {
        let (game, control) = (self.game, self.control);
        let pools = Pools { game, arenas: self.arenas, pools: &self.pools };
        let (steps, scored) = ((STEPS_PER_TUNABLE * game.tunables.len()).min(MOST_STEPS), self.scored());
        let run = |chain: &mut Chain| chain.run(game, pools.scorer(), climate, steps, control);
        let met: Vec<(Patch, Rating)> = self.chains.par_iter_mut().map(run).collect();
        self.work += (self.scored() - scored) as f64 * pools.work();

        let unruled =
            met.into_iter().filter(|(patch, rating)| rating.beats(&self.best.1) && !self.ruled_on.contains(patch));
        let promising = unruled.reduce(|best, other| if other.1.beats(&best.1) { other } else { best });
        let sampled = (0..SAMPLED).map(|turn| self.chains[(round * SAMPLED + turn) % self.chains.len()].patch.clone());
        let mut patches: Vec<Patch> = promising.map(|(patch, _)| patch).into_iter().chain(sampled).collect();
        patches.retain(|patch| self.ruled_on.insert(patch.clone()));
        let rulings: Vec<Ruling> = patches.par_iter().map(|patch| self.referee.rule_on(patch, control)).collect();
        for (patch, ruling) in patches.into_iter().zip(rulings) {
            // The clock may have cut the solves that would have found a better build.
            if ruling.is_proved || !control.must_stop() {
                self.learn(patch, ruling);
            }
        }
        report(self.on_progress, self.scored(), &self.best.1);
    }

    fn learn(&mut self, patch: Patch, ruling: Ruling) {
        for (situation, point) in ruling.builds {
            self.pools[situation].add_if_new(self.game, &self.arenas[situation], &point);
        }
        self.work += ruling.work;
        let rating = Rating { shortfall: ruling.shortfall, size: self.game.size(&patch) };
        if rating.beats(&self.best.1) {
            self.best = (patch, rating);
        }
    }

    fn scored(&self) -> u64 {
        self.chains.iter().map(|chain| chain.scored).sum()
    }

    /// The pool may lack the very builds that balance the game. Says whether this ends with a proved patch.
    fn try_the_smallest(&mut self) -> bool {
        let affordable = self.control.work_allowed() * SETTLING / self.referee.work_to_refute();
        let mut count = FEW_RIVALS;
        while !self.best.1.shortfall.is_zero() && count <= affordable && !self.control.must_stop() {
            if self.settle(self.rivals.size_with_room_for(count)) && self.best.1.shortfall.is_zero() {
                return true;
            }
            count *= WIDENING;
        }
        false
    }

    fn settle(&mut self, size: f64) -> bool {
        let (mut patches, on_progress) = (self.scored(), self.on_progress);
        self.rivals.settle(size, self.referee, &mut self.best, self.control, &mut |batch, best| {
            patches += batch as u64;
            report(on_progress, patches, best);
        })
    }
}

fn report(on_progress: &(dyn Fn(Searched) + Sync), patches: u64, best: &Rating) {
    on_progress(Searched { patches, size: best.shortfall.is_zero().then_some(best.size) });
}
