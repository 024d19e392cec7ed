//! One search on several threads. A tree that has grown large is copied, and the copies share out its open nodes.
//!
//! They work side by side in short rounds of counted work, and only between rounds pass on answers and nodes. Their
//! number follows the work done, never the threads, so the result does not depend on those.

use rayon::prelude::*;

use super::queue::Node;
use super::{Program, Status, Tree};
use crate::solve::mip::Vertex;
use crate::solve::{Control, Work};

/// The trees double at this much work, and again at each fourfold, once the first has grown for this share of it.
const FIRST_DOUBLING: Work = 20e6;
const LEAST_GROWTH: f64 = 0.2;
const MOST_TREES: usize = 16;
/// Of the programs of all the trees, which bounds their memory.
const MOST_ENTRIES: usize = 2_000_000;
/// Each tree's work in a round.
const ROUND: Work = 12e6;
/// Each tree's best nodes, so many, are dealt out afresh after a round, and all if a tree has none left.
const DEALT: usize = 8;

pub struct Forest {
    trees: Vec<Tree>,
    /// What the copies' own counts of work include of the trees that they were made from.
    inherited: Work,
    first_doubling: Work,
}

impl Forest {
    /// Its points may be rough: with whole variables, but fractions in other columns.
    pub fn new(program: &Program) -> Self {
        let tree = Tree { rough_offers: Some(Default::default()), ..Tree::new(program) };
        Self { trees: vec![tree], inherited: 0.0, first_doubling: FIRST_DOUBLING }
    }

    /// With as many trees as it can have, as early as it can.
    #[cfg(test)]
    pub fn eager(program: &Program) -> Self {
        Self { trees: vec![Tree::thorough(program)], inherited: 0.0, first_doubling: 0.0 }
    }

    /// Does about this much more, for points whose objective is below the cutoff. The judge takes the columns' values
    /// at a point, and the cutoff; it returns what it makes of them, and the objective that is then to be beaten.
    pub fn advance<T: Send>(
        &mut self,
        work: Work,
        mut cutoff: f64,
        control: &Control,
        judge: impl Fn(&[f64], f64) -> (T, f64) + Sync,
    ) -> Vec<T> {
        let (end, mut findings) = (self.work() + work, Vec::new());
        loop {
            let round = ROUND.min((end - self.work()) / self.trees.len() as f64);
            let run = |tree: &mut Tree| {
                let (mut found, mut own) = (Vec::new(), cutoff);
                tree.advance(round, cutoff, control, &mut |values| {
                    let (finding, lower) = judge(values, own);
                    found.push(finding);
                    own = own.min(lower);
                    own
                });
                (found, own)
            };
            let results: Vec<_> = self.trees.par_iter_mut().with_max_len(1).map(run).collect();
            for (at, (found, own)) in results.into_iter().enumerate() {
                findings.extend(found);
                if own < cutoff {
                    cutoff = own;
                    let best = self.trees[at].incumbent.clone();
                    self.trees.iter_mut().for_each(|tree| tree.incumbent.clone_from(&best));
                }
            }
            self.trees.iter_mut().for_each(|tree| tree.lower_cutoff(cutoff));
            self.gather_if_due();
            self.double_if_due();
            self.deal();
            if self.status() != Status::Unfinished || self.work() >= end || control.must_stop() {
                return findings;
            }
        }
    }

    /// Begins again with one tree.
    fn gather_if_due(&mut self) {
        let (work, bound) = (self.work(), self.least());
        if self.trees.len() > 1 && self.status() == Status::Unfinished && self.trees[0].has_shrunk_early(work) {
            self.trees.truncate(1);
            let first = &mut self.trees[0];
            first.other_work += work - first.work();
            self.inherited = 0.0;
            first.begin(true, bound);
        }
    }

    fn double_if_due(&mut self) {
        let (count, first) = (self.trees.len(), &self.trees[0]);
        let open: usize = self.trees.iter().map(|tree| tree.queue.len()).sum();
        let is_early = self.work() < self.first_doubling * count.pow(2) as f64
            || first.growth() < LEAST_GROWTH * self.first_doubling;
        if is_early || count >= MOST_TREES || open < 2 * count || self.is_closed() {
            return;
        }
        let entries: usize = first.program.rows.iter().map(|row| row.form.terms.len()).sum();
        if 2 * count * entries > MOST_ENTRIES {
            return;
        }
        for at in 0..count {
            let tree = &mut self.trees[at];
            tree.root.is_shared = true;
            let (queue, visit) = (std::mem::take(&mut tree.queue), tree.visit.take());
            let mut copy = tree.clone();
            (tree.queue, tree.visit) = (queue, visit);
            copy.relaxation.part_from_original(count + at);
            self.inherited += copy.work();
            self.trees.push(copy);
        }
        self.trees.iter_mut().for_each(|tree| tree.queue.others = 2 * count - 1);
    }

    fn deal(&mut self) {
        let count = self.trees.len();
        if count == 1 || self.is_closed() {
            return;
        }
        // Near the end a node is closed at once, so that a few would not last a round.
        let has_run_dry = self.trees.iter().any(|tree| tree.status == Status::Finished);
        let dealt = if has_run_dry { usize::MAX } else { DEALT };
        let best_of = |tree: &mut Tree| std::iter::from_fn(|| tree.queue.take_best()).take(dealt).collect::<Vec<_>>();
        let mut nodes: Vec<Node> = self.trees.iter_mut().flat_map(best_of).collect();
        nodes.sort_by(|a, b| b.cmp(a));
        // Those with nothing in hand come first.
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&at| self.trees[at].visit.is_some());
        for (node, &at) in nodes.into_iter().zip(order.iter().cycle()) {
            self.trees[at].queue.adopt(node);
            self.trees[at].status = Status::Unfinished;
        }
    }

    fn is_closed(&self) -> bool {
        self.trees.iter().any(|tree| tree.root.is_closed)
    }

    /// Takes the variables' values at a good point.
    pub fn suggest(&mut self, point: &[f64]) {
        self.trees.iter_mut().for_each(|tree| tree.suggest(point));
    }

    pub fn status(&self) -> Status {
        let is_at_work = !self.is_closed() && self.trees.iter().any(|tree| tree.status == Status::Unfinished);
        match self.trees[0].status {
            Status::Unbounded => Status::Unbounded,
            _ if is_at_work => Status::Unfinished,
            _ => Status::Finished,
        }
    }

    /// No point that beats the cutoff has a lower objective.
    pub fn least(&self) -> f64 {
        if self.is_closed() { f64::INFINITY } else { self.trees.iter().map(Tree::least).fold(f64::INFINITY, f64::min) }
    }

    /// Where the first tree's last relaxation ended.
    pub fn vertex(&self) -> Vertex {
        self.trees[0].relaxation.vertex()
    }

    /// Whether it is past its strengthened root.
    pub fn has_grown(&self) -> bool {
        self.trees[0].growth() > 0.0
    }

    /// In all.
    pub fn work(&self) -> Work {
        self.trees.iter().map(Tree::work).sum::<Work>() - self.inherited
    }
}
