//! Whether chains have mixed. Gelman et al. (2013), "Bayesian Data Analysis", sections 11.4 and 11.5.

use crate::numeric::mean_and_sd;

/// How well some chains sampled one quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixing {
    /// The split potential scale reduction: near 1 when the chains agree.
    pub r_hat: f64,
    /// How many independent draws would say as much.
    pub ess: f64,
}

impl Mixing {
    /// Of chains with the same length, which is at least four.
    pub fn of(chains: &[Vec<f64>]) -> Self {
        let length = chains[0].len() / 2;
        let halves: Vec<_> = chains
            .iter()
            .flat_map(|chain| chain.chunks_exact(length))
            .collect();
        let (count, draws) = (halves.len() as f64, length as f64);
        let (means, sds): (Vec<_>, Vec<_>) = halves.iter().map(|half| mean_and_sd(half)).unzip();
        let spread = sds.iter().map(|sd| sd * sd).sum::<f64>() / count;
        let within = spread * draws / (draws - 1.0);
        let pooled = spread + mean_and_sd(&means).1.powi(2) * count / (count - 1.0);
        if within == 0.0 {
            return Self {
                r_hat: f64::MAX,
                ess: 1.0,
            };
        }
        let correlation = |lag: usize| {
            let pairs = halves.iter().flat_map(|half| half.iter().zip(&half[lag..]));
            let variogram =
                pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>() / (count * (length - lag) as f64);
            1.0 - variogram / (2.0 * pooled)
        };
        // Summed in pairs until a pair is negative, beyond which all is noise (Geyer, 1992).
        let pairs = (0..length / 2).map(|pair| correlation(2 * pair) + correlation(2 * pair + 1));
        let time = 2.0 * pairs.take_while(|&sum| sum > 0.0).sum::<f64>() - 1.0;
        Self {
            r_hat: (pooled / within).sqrt(),
            ess: count * draws / time.max(0.5),
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;
    use rand::RngExt;

    use super::*;
    use crate::numeric::Fingerprint;

    #[test]
    fn chains_that_sit_apart_have_a_large_r_hat() {
        let chains = [vec![0.0, 2.0, 0.0, 2.0], vec![6.0, 8.0, 6.0, 8.0]];
        // By hand: each half has variance 2, the means 1, 1, 7, 7 have 12, and (2/2 + 12) / 2 is 6.5.
        assert_relative_eq!(Mixing::of(&chains).r_hat, 6.5_f64.sqrt());
    }

    #[test]
    fn chains_that_drift_alike_are_caught_by_their_halves() {
        let drifting = vec![0.0, 2.0, 4.0, 6.0];
        // By hand: each half has variance 2, the means 1, 5, 1, 5 have 16/3, and (1 + 16/3) / 2 is 19/6.
        let mixing = Mixing::of(&[drifting.clone(), drifting]);
        assert_relative_eq!(mixing.r_hat, (19.0_f64 / 6.0).sqrt());
    }

    #[test]
    fn chains_that_never_move_are_worth_one_draw() {
        let Mixing { r_hat, ess } = Mixing::of(&[vec![3.0; 8], vec![3.0; 8]]);
        assert_eq!((r_hat, ess), (f64::MAX, 1.0));
    }

    #[test]
    fn independent_draws_count_in_full() {
        let mut rng = Fingerprint::default().rng();
        let chains = [(); 4].map(|()| (0..2500).map(|_| rng.random()).collect());
        let Mixing { r_hat, ess } = Mixing::of(&chains);
        assert_relative_eq!(r_hat, 1.0, epsilon = 0.002);
        assert_relative_eq!(ess, 10_000.0, max_relative = 0.1);
    }

    #[test]
    fn an_autoregression_has_its_textbook_sample_size() {
        let mut rng = Fingerprint::default().rng();
        let mut value = 0.0;
        let mut next = || {
            value = 0.6 * value + rng.random_range(-1.0..1.0);
            value
        };
        let chains: Vec<Vec<f64>> = (0..4)
            .map(|_| (0..5000).map(|_| next()).collect())
            .collect();
        // (1 − 0.6) / (1 + 0.6) of 20,000.
        assert_relative_eq!(Mixing::of(&chains).ess, 5000.0, max_relative = 0.1);
    }
}
