//! Simulators that solve differential equations.

/// Lotka and Volterra's prey and hunters, counted yearly over about one cycle.
pub fn predators(parameters: &[f64]) -> Vec<f64> {
    let [birth, hunting, death, feeding] = [0, 1, 2, 3].map(|index| parameters[index]);
    // In logarithms, which keeps both above zero.
    let rates = |[prey, hunters]: [f64; 2]| {
        [
            birth - hunting * hunters.exp(),
            feeding * prey.exp() - death,
        ]
    };
    let start = [parameters[4].ln(), parameters[5].ln()];
    let years = course(rates, start, 1.0, 4).take(10);
    years.flatten().map(f64::exp).collect()
}

/// A ⇌ B → C beside A → D, at three temperatures. The parameters are the four rates at 350 K, and
/// their activation energies in kJ/mol. A, B and C are measured at four times.
pub fn reactor(parameters: &[f64]) -> Vec<f64> {
    let at = |kelvin: f64| {
        let warmth = (1.0 / 350.0 - 1.0 / kelvin) / 8.314e-3;
        let [forth, back, on, aside] =
            [0, 1, 2, 3].map(|step| parameters[step] * (parameters[4 + step] * warmth).exp());
        let rates = move |[a, b, _]: [f64; 3]| {
            [
                back * b - (forth + aside) * a,
                forth * a - (back + on) * b,
                on * b,
            ]
        };
        let steps = 4 + (2.0 * (forth + back + on + aside)) as usize;
        course(rates, [1.0, 0.0, 0.0], 2.0, steps).take(4).flatten()
    };
    [338.0, 350.0, 362.0].into_iter().flat_map(at).collect()
}

/// The state after each `interval`, by so many steps of the classical Runge–Kutta method.
fn course<const N: usize>(
    rates: impl Fn([f64; N]) -> [f64; N],
    mut state: [f64; N],
    interval: f64,
    steps: usize,
) -> impl Iterator<Item = [f64; N]> {
    let step = interval / steps as f64;
    std::iter::repeat_with(move || {
        for _ in 0..steps {
            let (start, mut slope) = (state, [0.0; N]);
            for (ahead, weight) in [(0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
                slope = rates(std::array::from_fn(|it| {
                    start[it] + ahead * step * slope[it]
                }));
                state = std::array::from_fn(|it| state[it] + weight / 6.0 * step * slope[it]);
            }
        }
        state
    })
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    #[test]
    fn without_side_reactions_the_reactor_follows_batemans_solution() {
        // At 350 K and time 2: A = e⁻¹, and B = 0.5 (e^(−0.4) − e⁻¹) / 0.3.
        let outputs = super::reactor(&[0.5, 0.0, 0.2, 0.0, 50.0, 50.0, 50.0, 50.0]);
        assert_relative_eq!(
            outputs[12..15],
            [0.36788, 0.50407, 0.12805][..],
            max_relative = 1e-3
        );
    }
}
