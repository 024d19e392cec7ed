//! Finding the temperature at which a given share of the moves that make things worse are accepted.

/// The temperature changes once this many acceptances are due, or twice as many have happened.
const EVIDENCE: f64 = 8.0;
/// The largest share by which it changes at a time.
const GAIN: f64 = 0.15;

#[derive(Clone, Copy)]
pub struct Thermostat {
    /// A move that is worse by this much is accepted half the time.
    pub temperature: f64,
    due: f64,
    accepted: f64,
}

impl Thermostat {
    pub fn new(temperature: f64) -> Self {
        Self { temperature, due: 0.0, accepted: 0.0 }
    }

    pub fn observe(&mut self, worse: usize, accepted: usize, wanted_share: f64) {
        self.due += worse as f64 * wanted_share;
        self.accepted += accepted as f64;
        if self.due >= EVIDENCE || self.accepted >= 2.0 * EVIDENCE {
            let error = (self.due - self.accepted) / self.due.max(self.accepted);
            *self = Self::new((self.temperature * (1.0 + GAIN * error)).clamp(1e-200, 1e200));
        }
    }
}
