//! Summing up a random target's samples.

use crate::graph::Statistic;
use crate::outcome::Samples;

/// Standard errors either side of an estimate that hold the truth 95 times in 100.
const CONFIDENCE: f64 = 1.96;
const BINS: f64 = 16.0;

pub fn summarise(statistic: Statistic, mut samples: Vec<f64>) -> Samples {
    samples.sort_by(f64::total_cmp);
    Samples {
        statistic,
        trials: samples.len() as u32,
        interval: interval(statistic, &samples),
        histogram: histogram(&samples),
    }
}

fn interval(statistic: Statistic, sorted: &[f64]) -> (f64, f64) {
    let (count, of) = (sorted.len() as f64, |statistic: Statistic| statistic.of(&mut sorted.to_vec()));
    let (mean, spread) = (of(Statistic::Mean), of(Statistic::Spread));
    match statistic {
        Statistic::Mean => (mean - CONFIDENCE * spread / count.sqrt(), mean + CONFIDENCE * spread / count.sqrt()),
        Statistic::Spread => {
            let mut squares: Vec<f64> = sorted.iter().map(|sample| (sample - mean).powi(2)).collect();
            let error = CONFIDENCE * Statistic::Spread.of(&mut squares) / count.sqrt();
            ((spread * spread - error).max(0.0).sqrt(), (spread * spread + error).sqrt())
        }
        // The number of samples below the true percentile is binomial.
        Statistic::Percentile(share) => {
            let share = f64::from(share) / 10_000.0;
            let error = CONFIDENCE * (share * (1.0 - share) / count).sqrt();
            let at = |share: f64| of(Statistic::Percentile((share * 10_000.0).round() as u16));
            (at(share - error), at(share + error))
        }
    }
}

/// Bins with round edges.
fn histogram(sorted: &[f64]) -> Vec<(f64, f64, u32)> {
    let (Some(&low), Some(&high)) = (sorted.first(), sorted.last()) else { return Vec::new() };
    let rough = (high - low) / BINS;
    if !rough.is_normal() || rough < 1e-12 * high.abs() {
        return vec![(low, high, sorted.len() as u32)];
    }
    let unit = 10f64.powf(rough.log10().floor());
    let least = if sorted.iter().all(|sample| sample.fract() == 0.0) { rough.max(1.0) } else { rough };
    let width = [1.0, 2.0, 5.0, 10.0]
        .map(|multiple| multiple * unit)
        .into_iter()
        .find(|&width| width >= least)
        .unwrap_or(least);
    let bin = |sample: f64| crate::graph::op::floor(sample / width) as i64;
    let count =
        |number| (sorted.partition_point(|&x| bin(x) <= number) - sorted.partition_point(|&x| bin(x) < number)) as u32;
    (bin(low)..=bin(high)).map(|number| (number as f64 * width, (number + 1) as f64 * width, count(number))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_die_has_six_bins_and_an_interval_around_its_mean() {
        let summary = summarise(Statistic::Mean, (0..600).map(|roll| f64::from(roll % 6 + 1)).collect());
        assert_eq!(
            summary.histogram,
            (1..=6).map(|face| (f64::from(face), f64::from(face + 1), 100)).collect::<Vec<_>>()
        );
        assert!((summary.interval.0 - 3.3632).abs() < 1e-4 && (summary.interval.1 - 3.6368).abs() < 1e-4);
    }
}
