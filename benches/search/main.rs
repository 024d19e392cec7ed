//! The speed of the tape and of the search on the samples: `cargo bench --features internals --bench search [NAME]`.

mod by_hand;

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use peak_alloc::PeakAlloc;
use sheetsolve::internals::search::{Compiled, Searched};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SEEDS: u64 = 10;
const TIME_PER_SEED: Duration = Duration::from_secs(6);
/// Rates are measured in turns of this length, so that a change in the machine's load touches all alike.
const TURN: Duration = Duration::from_millis(400);
const TURNS: u64 = 3;

struct Sample {
    workbook: &'static str,
    sheet: &'static str,
    /// The best known target, and the share by which a search that counts as a success may be worse.
    best: f64,
    slack: f64,
    by_hand: Option<fn(&[f64]) -> f64>,
}

/// The slack is negative where the target is maximised.
const SAMPLES: [Sample; 6] = [
    Sample { workbook: "xp-curve", sheet: "Free", best: 1190.0, slack: 0.0, by_hand: Some(by_hand::xp_curve) },
    Sample { workbook: "xp-curve", sheet: "Pinned", best: 810.0, slack: 0.0, by_hand: Some(by_hand::xp_curve) },
    Sample {
        workbook: "pvp-balance",
        sheet: "Balance",
        best: 4038.75,
        slack: -0.1,
        by_hand: Some(by_hand::pvp_balance),
    },
    Sample { workbook: "wave-balance", sheet: "Expected", best: 0.841_797, slack: 0.01, by_hand: None },
    Sample { workbook: "wave-balance", sheet: "Random", best: 0.7728, slack: 0.05, by_hand: None },
    Sample { workbook: "colony-build-order", sheet: "Plan", best: 60.107_19, slack: 1e-6, by_hand: None },
];

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("Candidates per second, with {} threads in all.\n", rayon::current_num_threads());
    println!(
        "| Sample | Search, 1 thread | All threads | All / 1 | Tape alone | By hand | Tape / hand | Search / hand \
         | Goal | Reached | Median time | Best found | Peak heap |\n|---|{}",
        "--:|".repeat(12)
    );
    SAMPLES.iter().filter(|sample| sample.workbook.contains(&filter)).try_for_each(measure)
}

fn measure(sample: &Sample) -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-workbooks");
    let model = Compiled::open(&folder.join(sample.workbook).with_extension("xlsx"), sample.sheet)?;
    let goal = sample.best * (1.0 + sample.slack);
    HEAP.reset_peak_usage();
    let mut runs: Vec<Searched> = (0..SEEDS).map(|seed| model.search(seed, TIME_PER_SEED, Some(goal))).collect();
    let peak = HEAP.peak_usage_as_mb();
    let [one, all, tape, hand] = rates(sample, &model, &runs[0].point)?;

    runs.sort_by_key(|run| (!run.succeeded, run.time));
    let middle = &runs[runs.len() / 2];
    let median = if middle.succeeded { format!("{:.2} s", middle.time.as_secs_f64()) } else { "-".into() };
    let better = if sample.slack > 0.0 { f64::min } else { f64::max };
    let found = runs.iter().filter_map(|run| run.target).fold(f64::NAN, better);
    let against_hand = match sample.by_hand {
        Some(_) => format!("{} | {:.2} | {:.2}", rate(hand), tape / hand, one / hand),
        None => "- | - | -".into(),
    };
    println!(
        "| {} ({}) | {} | {} | {:.2} | {} | {against_hand} | {goal:.3} | {} of {SEEDS} | {median} | {found:.3} | {peak:.1} MB |",
        sample.workbook,
        sample.sheet,
        rate(one),
        rate(all),
        all / one,
        rate(tape),
        runs.iter().filter(|run| run.succeeded).count(),
    );
    Ok(())
}

/// The best rates of the search on one thread and on all, of the tape and of the function written by hand.
fn rates(sample: &Sample, model: &Compiled, good_point: &[f64]) -> Result<[f64; 4]> {
    let points = model.neighbours(good_point);
    let mut tape = model.tape(&points);
    if let Some(by_hand) = sample.by_hand {
        for (point, target) in points.iter().zip(tape()) {
            ensure!(by_hand(point) == target, "the tape gives {target} at {point:?}, not {}", by_hand(point));
        }
    }
    let single = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let mut best = [0f64; 4];
    for seed in 0..TURNS {
        let search = || {
            let searched = model.search(seed, 2 * TURN, None);
            searched.candidates as f64 / searched.time.as_secs_f64()
        };
        let by_hand = |by_hand: fn(&[f64]) -> f64| repeat(|| points.iter().map(|x| by_hand(black_box(x))).sum::<f64>());
        let batch = points.len() as f64;
        let turn =
            [single.install(search), search(), batch * repeat(&mut tape), batch * sample.by_hand.map_or(0.0, by_hand)];
        best = std::array::from_fn(|index| best[index].max(turn[index]));
    }
    Ok(best)
}

/// Calls per second.
fn repeat<T>(mut task: impl FnMut() -> T) -> f64 {
    let (began, mut calls) = (Instant::now(), 0);
    while began.elapsed() < TURN {
        (0..16).for_each(|_| drop(black_box(task())));
        calls += 16;
    }
    f64::from(calls) / began.elapsed().as_secs_f64()
}

fn rate(per_second: f64) -> String {
    if per_second < 1e6 { format!("{:.0} k", per_second / 1e3) } else { format!("{:.1} M", per_second / 1e6) }
}
