//! What is sought of each outcome: in words, and as the side that a reading lies on.

use super::chart::{spell, with_unit};
use super::scene::side;
use strandline_core::campaign::Fitted;
use strandline_core::level_set::Target;
use strandline_core::value::{Beyond, Value};

/// What is sought of one outcome.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    /// Among the campaign's outcomes.
    pub place: usize,
    /// A campaign's only outcome may have none.
    pub name: Option<&'a str>,
    pub unit: Option<&'a str>,
    pub target: Target,
    /// Whether readings are passes and fails, and the target a chance of a pass.
    pub is_chance: bool,
}

impl<'a> Aim<'a> {
    /// One for each outcome, and so none for a calibration.
    pub fn all_of(fitted: &'a Fitted) -> Vec<Self> {
        let sought = fitted.campaign().definition().settings().sought();
        let Some((sought, fit)) = sought.zip(fitted.fit().level_set()) else {
            return Vec::new();
        };
        let each = sought.iter().zip(fit.outcomes().iter()).enumerate();
        each.map(|(place, ((name, rule), outcome))| Self {
            place,
            name: Some(name).filter(|name| !name.is_empty()),
            unit: rule.unit(),
            target: outcome.problem.target,
            is_chance: outcome.problem.model.trials.is_some(),
        })
        .collect()
    }

    /// As in `below 80 µs`, or `passes over 75% of the time`.
    pub fn rule(&self) -> String {
        match self.is_chance {
            true => self.trials(true, ["fails", "passes"]),
            false => self.range(),
        }
    }

    /// The same with its name, as in `lead below 200 mg/kg` or `boot passing`.
    fn named_rule(&self) -> String {
        match (self.name, self.is_chance) {
            (None, _) => self.rule(),
            (Some(name), false) => format!("{name} {}", self.range()),
            (Some(name), true) => format!("{name} {}", self.trials(true, ["failing", "passing"])),
        }
    }

    fn range(&self) -> String {
        let (lead, link) = match self.target {
            Target::Above(_) => ("above", ""),
            Target::Below(_) => ("below", ""),
            Target::Between(..) => ("between", " and "),
            Target::Outside(..) => ("outside", " to "),
        };
        with_unit(&format!("{lead} {}", self.edges().join(link)), self.unit)
    }

    /// What trials do in the target set, or outside it.
    fn trials(&self, is_inside: bool, [fail, pass]: [&str; 2]) -> String {
        let (chance, is_over) = (self.target.edges()[0], is_inside == self.seeks_passes());
        let percent = spell(100.0 * chance, 8);
        match (chance == 0.5, is_over) {
            (true, true) => pass.to_owned(),
            (true, false) => fail.to_owned(),
            (false, true) => format!("{pass} over {percent}% of the time"),
            (false, false) => format!("{pass} under {percent}% of the time"),
        }
    }

    fn seeks_passes(&self) -> bool {
        matches!(self.target, Target::Above(_))
    }

    fn edges(&self) -> Vec<String> {
        let edges = self.target.edges().into_iter();
        edges.map(|edge| spell(edge, 8)).collect()
    }

    /// The name of each side of its map's edges, from the lowest, and whether it is in the target set.
    pub fn sides(&self) -> Vec<(String, bool)> {
        if self.is_chance {
            let named = |is_inside| (self.trials(is_inside, ["fails", "passes"]), is_inside);
            return [false, true].map(named).into();
        }
        let edges = self.edges();
        let names = [format!("below {}", edges[0])].into_iter();
        let names = names.chain(edges.windows(2).map(|window| window.join(" to ")));
        let names = names.chain([format!("above {}", edges[edges.len() - 1])]);
        let named = |(side, name): (_, String)| (with_unit(&name, self.unit), self.seeks(side));
        names.enumerate().map(named).collect()
    }

    fn seeks(&self, side: usize) -> bool {
        let is_reversed = matches!(self.target, Target::Below(_) | Target::Outside(..));
        (side == 1) != (is_reversed && !self.is_chance)
    }

    /// The one of its [`sides`](Self::sides) that a reading lies on. There is none for a number on
    /// an edge, or a limit that leaves several open.
    pub fn side_of(&self, value: Value) -> Option<usize> {
        let edges = self.target.edges();
        match value {
            Value::Passed(passed) => Some(usize::from(passed == self.seeks_passes())),
            Value::Number(number) => (!edges.contains(&number)).then(|| side(&edges, number)),
            Value::Limit(Beyond::Below, limit) => (limit <= edges[0]).then_some(0),
            Value::Limit(Beyond::Above, limit) => {
                (limit >= edges[edges.len() - 1]).then_some(edges.len())
            }
        }
    }

    /// Whether a reading meets it, if the reading says.
    pub fn is_met_by(&self, value: Value) -> Option<bool> {
        self.side_of(value).map(|side| self.seeks(side))
    }
}

/// As in `below 80 µs`, `passes`, or `lead below 200 mg/kg and zinc below 500 mg/kg`.
pub fn sought(aims: &[Aim]) -> String {
    listing(&Vec::from_iter(aims.iter().map(Aim::named_rule)))
}

/// The same as it is said of a part of the map: `is below 80 µs`, `passes`, or `has lead below…`.
pub fn predicate(aims: &[Aim]) -> String {
    let verb = match aims {
        [only] if only.name.is_none() && only.is_chance => "",
        [only] if only.name.is_none() => "is ",
        _ => "has ",
    };
    format!("{verb}{}", sought(aims))
}

/// Items as in `a, b and c`.
pub fn listing(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
