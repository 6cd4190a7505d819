//! How reviews move confidence: by the model's mean error on reviewed links of about the same
//! confidence, shrunk towards zero while those are few.

/// The model's own confidence weighs as much as this many outcomes. An outcome differs from a
/// confidence by at most 1, so 25 of them move it by at most 25 / 525, which is under 0.05.
const PRIOR_OUTCOMES: f32 = 500.0;

/// An outcome counts in full at its own confidence, and less and less up to this far away. Wide
/// enough to pool a few hundred verdicts, while those on sure links leave doubtful ones alone.
const REACH: f32 = 0.2;

/// Outcomes are pooled in steps of a hundredth, so that their number costs a lookup nothing.
const STEPS: usize = 100;

/// The outcomes at one step of confidence.
#[derive(Clone, Copy, Default)]
struct Bin {
    count: f32,
    /// The sum of each outcome, as 1 or 0, less its confidence.
    error: f32,
}

/// What reviews have shown of the model's confidence.
pub(super) struct Calibration {
    bins: [Bin; STEPS + 1],
}

impl Calibration {
    pub fn new() -> Self {
        Self {
            bins: [Bin::default(); STEPS + 1],
        }
    }

    /// Takes in the outcome of a link that had this confidence from the model.
    pub fn record(&mut self, raw: f32, is_right: bool) {
        let bin = &mut self.bins[(raw * STEPS as f32).round() as usize];
        bin.count += 1.0;
        bin.error += f32::from(is_right) - raw;
    }

    /// The confidence of a link that has this one from the model.
    pub fn apply(&self, raw: f32) -> f32 {
        let mut weight = PRIOR_OUTCOMES;
        let mut error = 0.0;
        for (step, bin) in self.bins.iter().enumerate() {
            let distance = (step as f32 / STEPS as f32 - raw).abs();
            let nearness = (1.0 - distance / REACH).max(0.0);
            weight += nearness * bin.count;
            error += nearness * bin.error;
        }
        (raw + error / weight).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confidences() -> impl Iterator<Item = f32> {
        (0..=40).map(|step| step as f32 / 40.0)
    }

    #[test]
    fn without_outcomes_nothing_moves() {
        assert!(confidences().all(|raw| Calibration::new().apply(raw) == raw));
    }

    #[test]
    fn twenty_five_outcomes_move_no_confidence_by_more_than_a_twentieth() {
        // Outcomes that are all alike move it furthest, and most of all after opposite ones.
        for earlier in [0, 25, 500] {
            for judged in confidences() {
                for is_right in [true, false] {
                    let mut calibration = Calibration::new();
                    (0..earlier).for_each(|_| calibration.record(judged, !is_right));
                    let before: Vec<_> = confidences().map(|raw| calibration.apply(raw)).collect();
                    (0..25).for_each(|_| calibration.record(judged, is_right));
                    for (raw, before) in confidences().zip(before) {
                        let after = calibration.apply(raw);
                        assert!((after - before).abs() <= 0.05, "{before} became {after}");
                    }
                }
            }
        }
    }

    #[test]
    fn many_outcomes_move_near_confidences_to_the_share_that_was_right() {
        let mut calibration = Calibration::new();
        (0..20_000).for_each(|n| calibration.record(0.9, n % 2 == 0));
        assert!((calibration.apply(0.9) - 0.51).abs() < 0.005);
        assert_eq!(calibration.apply(0.3), 0.3);
    }

    #[test]
    fn a_confidence_stays_a_probability() {
        let mut calibration = Calibration::new();
        for _ in 0..5000 {
            calibration.record(0.85, true);
            calibration.record(0.15, false);
        }
        assert_eq!(calibration.apply(0.97), 1.0);
        assert_eq!(calibration.apply(0.03), 0.0);
    }
}
