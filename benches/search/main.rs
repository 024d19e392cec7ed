//! The speed of the tape and of the search on the samples: `cargo bench --features internals --bench search [NAME]`.

mod by_hand;

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use peak_alloc::PeakAlloc;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sheetsolve::internals::search::{Compiled, Searched};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SEEDS: u64 = 10;
const TIME_PER_SEED: Duration = Duration::from_secs(6);
/// Rates are measured in turns of this length, so that a change in the machine's load touches all alike.
const TURN: Duration = Duration::from_millis(200);
const TURNS: u64 = 11;
/// A search needs longer, to get past its start.
const SEARCH_TURN: Duration = Duration::from_secs(1);

const RATE_TITLES: &[&str] = &[
    "New",
    "Search, 1 thread",
    "All threads",
    "All / 1",
    "Separate / 1",
    "By hand, 1 thread",
    "All threads",
    "Search / hand",
    "Tape alone",
];
const GOAL_TITLES: &[&str] = &["Goal", "Reached", "Median time", "Best found", "Peak heap"];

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
        best: 4114.0,
        slack: -0.1,
        by_hand: Some(by_hand::pvp_balance),
    },
    Sample { workbook: "wave-balance", sheet: "Expected", best: 0.841_797, slack: 0.01, by_hand: None },
    Sample { workbook: "wave-balance", sheet: "Random", best: 0.7728, slack: 0.05, by_hand: None },
    Sample { workbook: "colony-build-order", sheet: "Plan", best: 60.107_19, slack: 1e-6, by_hand: None },
];

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let samples = || SAMPLES.iter().filter(|sample| sample.workbook.contains(&filter));
    let rows = samples().map(measure).collect::<Result<Vec<_>>>()?;
    println!("Candidates per second, with {} threads in all.\n", rayon::current_num_threads());
    for (table, titles) in [RATE_TITLES, GOAL_TITLES].into_iter().enumerate() {
        println!("| Sample | {} |\n|---|{}", titles.join(" | "), "--:|".repeat(titles.len()));
        for (sample, cells) in samples().zip(&rows) {
            println!("| {} ({}) | {} |", sample.workbook, sample.sheet, cells[table].join(" | "));
        }
        println!();
    }
    Ok(())
}

/// The sample's cells in each table.
fn measure(sample: &Sample) -> Result<[Vec<String>; 2]> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-workbooks");
    let model = Compiled::open(&folder.join(sample.workbook).with_extension("xlsx"), sample.sheet)?;
    let goal = sample.best * (1.0 + sample.slack);
    HEAP.reset_peak_usage();
    let mut runs: Vec<Searched> = (0..SEEDS).map(|seed| model.search(seed, TIME_PER_SEED, Some(goal))).collect();
    let peak = HEAP.peak_usage_as_mb();
    let turns = take_turns(sample, &model, &runs[0].point)?;

    runs.sort_by_key(|run| (!run.succeeded, run.time));
    let middle = &runs[runs.len() / 2];
    let time = if middle.succeeded { format!("{:.2} s", middle.time.as_secs_f64()) } else { "-".into() };
    let better = if sample.slack > 0.0 { f64::min } else { f64::max };
    let found = runs.iter().filter_map(|run| run.target).fold(f64::NAN, better);
    let reached = format!("{} of {SEEDS}", runs.iter().filter(|run| run.succeeded).count());
    let goals = vec![format!("{goal:.3}"), reached, time, format!("{found:.3}"), format!("{peak:.1} MB")];

    let median = |figure: fn(&Rates) -> f64, format: fn(f64) -> String| {
        let mut figures: Vec<f64> = turns.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        Some(figures[figures.len() / 2]).filter(|figure| figure.is_finite()).map_or("-".into(), format)
    };
    let ratio = |ratio: f64| format!("{ratio:.2}");
    let rates = vec![
        median(|turn| turn.novel_share, ratio),
        median(|turn| turn.search, rate),
        median(|turn| turn.search_on_all, rate),
        median(|turn| turn.search_on_all / turn.search, ratio),
        median(|turn| turn.separate_searches / turn.search, ratio),
        median(|turn| turn.by_hand, rate),
        median(|turn| turn.by_hand_on_all, rate),
        median(|turn| turn.search / turn.by_hand, ratio),
        median(|turn| turn.tape, rate),
    ];
    Ok([rates, goals])
}

/// Candidates per second. NaN where there is no function written by hand.
struct Rates {
    /// Of the search's candidates, those that differ from their lane's last. Only they count in its rates.
    novel_share: f64,
    search: f64,
    search_on_all: f64,
    /// A search of its own on each thread, which shows what the machine has to give.
    separate_searches: f64,
    by_hand: f64,
    by_hand_on_all: f64,
    tape: f64,
}

fn take_turns(sample: &Sample, model: &Compiled, good_point: &[f64]) -> Result<Vec<Rates>> {
    let points = model.neighbours(good_point);
    let mut tape = model.tape(&points);
    if let Some(by_hand) = sample.by_hand {
        for (point, target) in points.iter().zip(tape()) {
            ensure!(by_hand(point) == target, "the tape gives {target} at {point:?}, not {}", by_hand(point));
        }
    }
    let (one, all) = (ThreadPoolBuilder::new().num_threads(1).build()?, ThreadPoolBuilder::new().build()?);
    let singles = (0..all.current_num_threads()).map(|_| ThreadPoolBuilder::new().num_threads(1).build());
    let (singles, batch) = (singles.collect::<Result<Vec<_>, _>>()?, points.len() as f64);
    let search = |pool: &ThreadPool, seed: u64| pool.install(|| model.search(seed, SEARCH_TURN, None));
    let per_second = |searched: &Searched| searched.candidates as f64 / searched.time.as_secs_f64();
    let by_hand = |pool: &ThreadPool| {
        let Some(by_hand) = sample.by_hand else { return f64::NAN };
        let calls = pool.broadcast(|_| repeat(|| points.iter().map(|x| by_hand(black_box(x))).sum::<f64>()));
        batch * calls.iter().sum::<f64>()
    };
    let turn = |seed| {
        let (by_hand_on_one, on_one, on_all) = (by_hand(&one), search(&one, seed), search(&all, seed));
        let separate = all.broadcast(|thread| per_second(&search(&singles[thread.index()], seed)));
        // Comparing candidates takes longer than scoring them, so it is done in an exact replay, off the clock.
        let novel_share = model.novel_share(seed, on_one.candidates);
        Rates {
            novel_share,
            by_hand: by_hand_on_one,
            search: novel_share * per_second(&on_one),
            search_on_all: novel_share * per_second(&on_all),
            separate_searches: novel_share * separate.iter().sum::<f64>(),
            by_hand_on_all: by_hand(&all),
            tape: batch * repeat(&mut tape),
        }
    };
    Ok((0..TURNS).map(turn).collect())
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
