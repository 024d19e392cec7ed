//! Choosing among options in proportion to what each has earned lately.

use super::dice::Dice;

/// How much of an option's estimate one try replaces.
const LEARNING_RATE: f64 = 0.03;
/// The share of choices that ignore the estimates.
const EXPLORATION: f64 = 0.5;

pub struct Bandit {
    estimates: Vec<f64>,
}

impl Bandit {
    pub fn new(options: usize) -> Self {
        Self { estimates: vec![1.0; options] }
    }

    pub fn choose(&self, dice: &mut Dice) -> usize {
        if dice.share() < EXPLORATION {
            return dice.below(self.estimates.len());
        }
        let mut left = dice.share() * self.estimates.iter().sum::<f64>();
        let reaches = |estimate: &f64| {
            left -= estimate;
            left < 0.0
        };
        self.estimates.iter().position(reaches).unwrap_or(0)
    }

    pub fn reward(&mut self, option: usize, earned: f64) {
        // The floor keeps estimates from becoming denormal, and so slow.
        self.estimates[option] += LEARNING_RATE * (earned + 1e-6 - self.estimates[option]);
    }
}
