//! Every line stays below its curve, at any scale.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::graph::Range;
use crate::solve::convex::curve::Curve::{self, Exp, Ln, Logistic, Power};
use crate::solve::convex::envelope::{Bend, Envelope};

const CURVES: [Curve; 11] = [
    Exp,
    Ln,
    Logistic,
    Power(2.0),
    Power(3.0),
    Power(4.0),
    Power(0.5),
    Power(1.5),
    Power(-0.3),
    Power(-1.0),
    Power(-2.0),
];

#[test]
fn envelopes_stay_below_their_curves() {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut seen = [0; 3];
    for _ in 0..20_000 {
        let curve = *CURVES.choose(&mut dice).unwrap();
        let size = if matches!(curve, Exp | Logistic) { 5.0 } else { 10f64.powi(dice.random_range(-12..=30)) };
        let low = size * dice.random_range(-3.0..2.0);
        let range = Range::new(low, low + size * dice.random_range(0.0..4.0), false);
        let Some(domain) = curve.domain_within(range).filter(|domain| !domain.is_empty()) else { continue };
        let [sign, direction] = [(); 2].map(|()| if dice.random() { 1.0 } else { -1.0 });
        let scale = direction * 10f64.powi(dice.random_range(-12..=12));
        let shift = size * dice.random_range(-9.0..9.0);
        let ends = [domain.low, domain.high].map(|end| (end - shift) / scale);
        let range = Range::new(ends[0].min(ends[1]), ends[0].max(ends[1]), false);
        let bend = Bend { curve, sign, scale, shift, range, domain };
        let (kind, line) = match bend.envelope() {
            Envelope::Convex => (0, bend.support(dice.random_range(range.low..=range.high))),
            Envelope::Partly(from, to) => (1, bend.tangent(if dice.random() { from } else { to })),
            Envelope::Secant(line) => (2, Some(line)),
            Envelope::Unknown => continue,
        };
        let Some(line) = line else { continue };
        seen[kind] += 1;
        for step in 0..=20 {
            let x = range.low + (range.high - range.low) * f64::from(step) / 20.0;
            let value = bend.value(x);
            // At a pole, the last digit of the argument decides the value.
            if (scale * x + shift).abs() < 1e-9 * size && !curve.slope(0.0).is_finite() {
                continue;
            }
            assert!(line.at(x) <= value + 1e-13 * value.abs(), "{bend:?} {line:?} at {x}");
            assert!(value.is_infinite() || curve.image(domain).contains(sign * value), "{bend:?} at {x}");
        }
    }
    assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
}

#[test]
fn chords_between_whole_numbers_are_exact_at_both() {
    let range = Range::new(1.0, 9.0, true);
    let bend = Bend { curve: Ln, sign: -1.0, scale: 1.0, shift: 0.0, range, domain: range };
    let line = bend.support(3.4).unwrap();
    let misses: Vec<f64> = (1..=9).map(|x| bend.value(f64::from(x)) - line.at(f64::from(x))).collect();
    assert!(misses.iter().all(|&miss| miss >= 0.0) && misses[2] < 1e-13 && misses[3] < 1e-13, "{misses:?}");
}
