//! The words that every report shares.

use std::fmt;

use crate::graph::Statistic;
use crate::outcome::{Outcome, Status};

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        serde::Serialize::serialize(self, formatter)
    }
}

/// As it is written in a target's label.
pub fn statistic_name(statistic: Statistic) -> String {
    match statistic {
        Statistic::Mean => "mean".into(),
        Statistic::Percentile(5000) => "median".into(),
        Statistic::Percentile(hundredths) => format!("p{}", f64::from(hundredths) / 100.0),
        Statistic::Spread => "spread".into(),
    }
}

impl Outcome {
    /// The result in a few words, such as `Total damage = 83`.
    pub fn summary(&self) -> String {
        let target = self.target.as_ref().and_then(|target| Some((&target.name.label, target.value?)));
        target.map(|(label, value)| format!("{label} = {value}")).unwrap_or_default()
    }
}
