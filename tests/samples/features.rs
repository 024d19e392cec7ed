use std::collections::BTreeMap;

use super::support::{number, solve};
use crate::builders::feature_plan::{BUDGETS, EXCLUSIONS, FEATURES, NEEDS};

pub const OPTIMUM: i32 = 155;

/// The value and risk of a plan, which has a bit for each feature, if it is allowed.
fn value_and_risk(plan: u32) -> Option<(i32, i32)> {
    let has = |feature: usize| plan >> feature & 1 == 1;
    if NEEDS.iter().any(|&(feature, needed)| has(feature) && !has(needed))
        || EXCLUSIONS.iter().any(|&(one, other)| has(one) && has(other))
    {
        return None;
    }
    let total =
        |figure: usize| (0..20).filter(|&feature| has(feature)).map(|feature| FEATURES[feature].1[figure]).sum();
    (1..).zip(BUDGETS).all(|(figure, budget)| total(figure) <= budget).then(|| (total(0), total(4)))
}

/// The value and risk of the plans that no other betters in both, most valuable first.
fn frontier() -> Vec<(i32, i32)> {
    let mut most_value_by_risk = BTreeMap::new();
    for (value, risk) in (0..1 << FEATURES.len()).filter_map(value_and_risk) {
        let most = most_value_by_risk.entry(risk).or_insert(value);
        *most = value.max(*most);
    }
    let mut points: Vec<_> = most_value_by_risk.into_iter().map(|(risk, value)| (value, risk)).collect();
    points.dedup_by(|riskier, safer| riskier.0 <= safer.0);
    points.reverse();
    points
}

#[test]
fn the_most_valuable_plan_is_proved() {
    assert_eq!(frontier()[0].0, OPTIMUM);
    let [model] = solve("feature-plan", &[]);
    model.assert_proved(OPTIMUM);
    let plan = (0..).zip(model.decisions()).map(|(feature, choice)| u32::from(choice == "Yes") << feature).sum();
    assert_eq!(value_and_risk(plan).map(|(value, _)| value), Some(OPTIMUM));
}

#[test]
fn the_tradeoff_prices_each_step_of_risk() {
    let [model] = solve("feature-plan", &["--tradeoff", "K11"]);
    let points = model.study("tradeoff").iter().map(|point| (number(&point["target"]), number(&point["other"])));
    let expected = frontier().into_iter().map(|(value, risk)| (f64::from(value), f64::from(risk)));
    assert_eq!(points.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}
