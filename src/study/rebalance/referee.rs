//! The true rating of a patch: from a list of every build where there is one, else from full solves.

use rayon::prelude::*;

use super::assess::{self, Assessment, Effort};
use super::builds;
use super::game::{Game, Patch, Shortfall};
use super::pool::{Arena, Pool, Pools};
use crate::solve::{Control, Work};

/// Of the time limit, for listing the builds.
const LISTING: f64 = 0.1;
/// Of the time limit, for the solves behind one patch.
const ONE_PATCH: f64 = 0.05;
/// Most patches are refuted after this share of their solves.
const SOLVED_BEFORE_REFUTED: f64 = 0.3;

pub struct Referee<'a> {
    game: &'a Game<'a>,
    arenas: &'a [Arena],
    /// Every build that any patch allows, if they are few enough.
    complete: Option<Vec<Pool>>,
    effort: Effort,
    /// What the solves behind one patch took.
    solving: Work,
}

pub struct Ruling {
    pub shortfall: Shortfall,
    pub is_proved: bool,
    /// The best builds under the patch, each with its situation.
    pub builds: Vec<(usize, Vec<f64>)>,
    pub work: Work,
}

impl<'a> Referee<'a> {
    pub fn new(game: &'a Game<'a>, arenas: &'a [Arena], before: &Assessment, control: &Control) -> Self {
        let work = control.work_allowed() * LISTING / arenas.len() as f64;
        let list = |arena: &Arena| {
            let builds = builds::every(&arena.problem, arena.players, work, control)?;
            let mut pool = Pool::new(game);
            arena.lawful(&builds).into_iter().for_each(|build| pool.add(game, arena, build));
            Some(pool)
        };
        let complete = if game.moves_domains { None } else { arenas.par_iter().map(list).collect() };
        let effort = Effort { cheap_enough: game.margin, ..Effort::full(game, control, ONE_PATCH) };
        Self { game, arenas, complete, effort, solving: before.work }
    }

    fn pools(&self) -> Option<Pools<'_>> {
        Some(Pools { game: self.game, arenas: self.arenas, pools: self.complete.as_ref()? })
    }

    /// Of showing that one patch is no better than another.
    pub fn work_to_refute(&self) -> Work {
        self.pools().map_or(self.solving * SOLVED_BEFORE_REFUTED, Pools::work)
    }

    pub fn rule_on(&self, patch: &Patch, control: &Control) -> Ruling {
        let Some(pools) = self.pools() else {
            return self.ruling(&assess::assess(self.game, patch, control, self.effort));
        };
        let mut scorer = pools.scorer();
        let shortfall = scorer.shortfall(patch, |_| false);
        // Finding each stance's best build costs more than the scores did.
        Ruling { shortfall, is_proved: true, builds: scorer.best_builds(), work: 3.0 * pools.work() }
    }

    pub fn ruling(&self, assessment: &Assessment) -> Ruling {
        let points = assessment
            .found
            .iter()
            .filter_map(|found| Some((found.situation, self.arenas[found.situation].point(&found.answer.decisions)?)));
        let (shortfall, is_proved) = (assessment.shortfall(self.game), assessment.is_proved());
        Ruling { shortfall, is_proved, builds: points.collect(), work: assessment.work }
    }

    /// Each patch's shortfall, or a part of it that exceeds the cutoff, and whether that is proved.
    pub fn compare(&self, patches: &[Patch], cutoff: Shortfall, control: &Control) -> Vec<(Shortfall, bool)> {
        let Some(pools) = self.pools() else {
            let solve =
                |patch| assess::assess(self.game, patch, control, Effort { cutoff: Some(cutoff), ..self.effort });
            return patches
                .par_iter()
                .map(solve)
                .map(|found| (found.shortfall(self.game), found.is_proved()))
                .collect();
        };
        let is_hopeless = |shortfall: Shortfall| shortfall.exceeds(cutoff);
        let scored =
            patches.par_iter().map_init(|| pools.scorer(), |scorer, patch| scorer.shortfall(patch, is_hopeless));
        scored.map(|shortfall| (shortfall, true)).collect()
    }
}
