mod models;

use std::time::Duration;

use super::{Dice, LANES, Search, Space, batch::Batch, mover::Mover};
use crate::graph::{Binary, Statistic};
use crate::solve::{Candidate, Control, Problem, Relation, Variable};
use models::*;

fn search(problem: &Problem, candidates: u64) -> Candidate {
    let mut search = Search::new(problem, 0);
    search.run(candidates, &Control::unattended(0, Duration::from_secs(600)));
    search.best().unwrap().clone()
}

fn assert_near(found: &[f64], expected: &[f64], share: f64) {
    let close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= share * expected.abs());
    assert!(close, "{found:?} is not {expected:?}");
}

#[test]
fn follows_a_curved_valley_without_bounds() {
    assert_near(&search(&valley(4), 500_000).point, &[1.0; 4], 1e-6);
}

#[test]
fn shares_a_budget_of_any_size_from_a_start_that_is_an_error() {
    for (total, relation) in [(1e-3, Relation::AtMost), (10.0, Relation::Equal), (1e8, Relation::AtMost)] {
        let best = search(&budget(4, total, relation), 400_000);
        assert!(best.is_feasible());
        assert_near(&best.point, &[0.1, 0.2, 0.3, 0.4].map(|share| share * total), 1e-5);
    }
}

#[test]
fn goes_round_a_shuffled_grid_by_its_shortest_tour() {
    let places: Vec<_> =
        (0..20).map(|i| i * 7 % 20).map(|i| (f64::from(i % 4) * 10.0, f64::from(i / 4) * 10.0)).collect();
    let best = search(&tour(&places), 300_000);
    assert_eq!((best.objective, best.miss), (200.0, 0.0));
}

#[test]
fn keeps_the_rows_and_columns_of_an_assignment() {
    let best = search(&assignment(8), 200_000);
    assert_eq!((best.objective, best.miss), (56.0, 0.0));
}

#[test]
fn lanes_moved_in_lockstep_mostly_keep_a_weighted_equality() {
    let (mut problem, inputs) = blank(vec![whole(0.0, 50.0); 12]);
    let total = weighted(&mut problem.graph, inputs.into_iter().zip((1..).map(f64::from)));
    require(&mut problem, total, Relation::Equal, 780.0);
    let space = Space::new(&problem);
    let (mut batch, mut mover, mut dice) = (Batch::new(&space), Mover::new(&space), Dice::streams(1).next().unwrap());
    let (mut moved, mut kept) = (0, 0);
    for _ in 0..200 {
        batch.fill(&space, &[10.0; 12]);
        mover.propose::<LANES>(&mut batch, &space, &mut dice, 0..LANES, None);
        for point in (0..LANES).map(|lane| batch.point(&space, lane)).filter(|point| *point != [10.0; 12]) {
            assert!(point.iter().all(|x| (0.0..=50.0).contains(x) && x.fract() == 0.0), "{point:?}");
            moved += 1;
            kept += usize::from(problem.score(&point).is_feasible());
        }
        batch.keep_all();
    }
    assert!(moved > 100 * LANES && kept * 10 > moved * 9, "{kept} of {moved}");
}

#[test]
fn solves_a_rule_that_is_false_nearly_everywhere() {
    assert_eq!(search(&combination_lock(4), 5_000_000).point, [1000.0, 1037.0, 1074.0, 1111.0]);
}

#[test]
fn values_differ_within_uneven_bounds_and_around_a_fixed_member() {
    let (mut problem, x) = blank(vec![whole(1.0, 9.0), whole(8.0, 8.0), whole(1.0, 7.0), whole(6.0, 9.0)]);
    problem.distinct.push(vec![0, 1, 2, 3]);
    problem.objective = weighted(&mut problem.graph, x.into_iter().zip([-5.0, -1.0, -2.0, -3.0]));
    assert_eq!(search(&problem, 50_000).point, [9.0, 8.0, 6.0, 7.0]);
}

#[test]
fn reports_the_nearest_miss_and_stalls_when_nothing_is_feasible() {
    let (mut problem, x) = blank(vec![whole(0.0, 9.0); 2]);
    let product = problem.graph.binary(Binary::Multiply, x[0], x[1]);
    require(&mut problem, product, Relation::Equal, 79.0);
    assert_eq!(search(&problem, u64::MAX), Candidate { point: vec![9.0, 9.0], objective: 0.0, miss: 2.0 });
}

#[test]
fn minimises_a_mean_over_trials() {
    let (mut problem, x) = blank(vec![Variable { start: 3.0, ..continuous(0.0, 5.0) }]);
    problem.sampling.trials = 20;
    let draw = problem.graph.random(0);
    let error = squared(&mut problem.graph, Binary::Subtract, x[0], draw);
    problem.objective = problem.graph.statistic(Statistic::Mean, error);
    let mean = (0..20).map(|trial| problem.sampling.draw(0, trial)).sum::<f64>() / 20.0;
    assert_near(&search(&problem, 100_000).point, &[mean], 1e-6);
}

#[test]
fn an_offered_point_is_kept_until_it_is_beaten() {
    let problem = valley(6);
    let mut search = Search::new(&problem, 0);
    search.offer(&[1.0; 6]);
    search.run(1000, &Control::unattended(0, Duration::from_secs(600)));
    assert_eq!(search.best().unwrap().point, [1.0; 6]);
}

#[test]
fn one_seed_gives_one_answer_on_any_number_of_threads() {
    let problem = valley(12);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| search(&problem, 60_000))
    };
    assert_eq!([on(2), on(8)], [on(1), on(1)]);
}
