//! HiGHS as the first to try a program with integers. It cannot resume, so it gets half of the time that is left, and
//! the default back end carries on if that was not enough.

use good_lp::SolverModel;
use highs::{HighsModelStatus, HighsSolutionStatus};

use super::backend::{Run, State, TOLERANCE, objective_scale, translate};
use super::program::Program;
use crate::solve::Control;

pub fn solve(program: &Program, control: &Control, run: &mut Run) {
    run.work = 1e6;
    let (unsolved, rows) = translate(program);
    let model = unsolved.using(good_lp::highs).with_all(rows).try_into_inner();
    let Ok(mut model) = model else { return };
    model.make_quiet();
    model.set_option("time_limit", control.time_left().as_secs_f64() / 2.0);
    model.set_option("mip_rel_gap", 0.0);
    model.set_option("mip_abs_gap", 0.0);
    model.set_option("mip_feasibility_tolerance", TOLERANCE);
    let Ok(solved) = model.try_solve() else { return };
    if solved.primal_solution_status() == HighsSolutionStatus::Feasible {
        run.values = Some(solved.get_solution().columns().to_vec());
    }
    // "Unbounded or infeasible" and the like are left for the default back end to settle.
    match solved.status() {
        HighsModelStatus::Optimal => {
            run.state = State::Optimal;
            run.bound = solved.objective_value() / objective_scale(program) + program.objective.constant;
        }
        HighsModelStatus::Infeasible => run.state = State::Infeasible,
        _ => {}
    }
}
