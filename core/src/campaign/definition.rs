//! What a campaign is, apart from its data: settings, a domain and priors, checked together.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::periods::{self, Periods};
use super::prior::Placed;
use super::{
    Draft, Fault, Labels, Patch, Prior, PriorOutline, PriorTable, Problem, Refusal, Settings,
    axis_fields, json, limits,
};
use crate::domain::{Domain, DomainFrom, DomainSpec, PriorHints};

/// A campaign's domain and priors in brief.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Outline {
    /// The names of the axes.
    pub axes: Vec<String>,
    /// How the first prior gave the domain; null if it did not.
    pub domain_from: Option<DomainFrom>,
    /// How many points can be suggested; null if there are too many to list.
    pub candidate_count: Option<usize>,
    /// How many listed candidates the constraints and the region excluded.
    pub dropped_candidates: usize,
    /// How many cells the default map has.
    pub cell_count: usize,
    /// The priors, in order.
    pub priors: Vec<PriorOutline>,
}

/// The large parts of a definition that a change has made new, as JSON to be stored.
#[derive(Debug, Default)]
pub struct Parts {
    /// The domain's specification.
    pub domain: Option<String>,
    /// The candidates' [`Labels`].
    pub labels: Option<String>,
    /// New priors, by id.
    pub added_priors: Vec<(Uuid, String)>,
    /// A prior to forget.
    pub removed_prior: Option<Uuid>,
}

/// Settings, a domain and priors that fit together. Building one can take a second.
pub struct Definition {
    settings: Settings,
    ground: Ground,
    problem: Problem,
}

/// The domain and the priors on it, which a change of settings leaves alone.
#[derive(Clone)]
struct Ground {
    outline: Outline,
    domain: Arc<Domain>,
    /// Each has a part for each outcome that it is of.
    priors: Vec<Vec<Placed>>,
    /// The size as JSON of the domain, and then of each prior.
    sizes: Vec<usize>,
}

impl Definition {
    /// Defines a new campaign. `priors` stands in for the draft's own, which may name other
    /// campaigns and so have to be looked up first.
    pub fn create(
        draft: Draft,
        priors: &[Prior],
        labels: Option<&Labels>,
    ) -> Result<(Self, Parts), Refusal> {
        let first = priors.first().map(|prior| &prior.table);
        let (settings, spec, domain_from) = settle_domain(draft, first, "/priors/0")?;
        let definition = Self::new(settings, &spec, domain_from, priors)?;
        definition.check_new(priors)?;
        definition.grown_by(Parts::whole(&spec, priors, labels))
    }

    /// Applies the rule that only the priors just added, which come last, have to keep.
    fn check_new(&self, added: &[Prior]) -> Result<(), Refusal> {
        let mut numbered = added
            .iter()
            .zip(self.outline().priors.len() - added.len()..);
        numbered.try_for_each(|(prior, index)| {
            let checked = (prior.table.check_meets(self.domain().axes()))
                .and_then(|()| self.check_outcomes(prior));
            checked.map_err(|refusal| refusal.within(&format!("/priors/{index}")))
        })
    }

    /// Refuses a misspelt outcome, whose values would go unused. Another campaign may well have had more.
    fn check_outcomes(&self, prior: &Prior) -> Result<(), Refusal> {
        let names = prior.table.outcome_names();
        let sought = self
            .settings
            .sought()
            .filter(|_| names.len() > 1 && prior.campaign.is_none());
        sought.map_or(Ok(()), |sought| {
            names.iter().try_for_each(|name| sought.check_known(name))
        })
    }

    /// Defines a campaign from all its pieces.
    pub fn new(
        settings: Settings,
        spec: &DomainSpec,
        domain_from: Option<DomainFrom>,
        priors: &[Prior],
    ) -> Result<Self, Refusal> {
        let domain = Domain::new(spec).map_err(|error| Refusal::from(error).within("/domain"))?;
        let outline = Outline {
            axes: domain
                .axes()
                .iter()
                .map(|axis| axis.name().to_owned())
                .collect(),
            domain_from,
            candidate_count: domain.is_listed().then(|| domain.candidates().len()),
            dropped_candidates: domain.dropped_candidates(),
            cell_count: domain.cells().points().len(),
            priors: Vec::new(),
        };
        let ground = Ground {
            outline,
            domain: Arc::new(domain),
            priors: Vec::new(),
            sizes: vec![json::size(spec)],
        };
        Self::assemble(settings, ground, priors)
    }

    fn assemble(settings: Settings, mut ground: Ground, added: &[Prior]) -> Result<Self, Refusal> {
        let outcomes = settings.sought().map_or(1, |sought| sought.iter().count());
        if ground.priors.len() + added.len() > outcomes * limits::PRIORS {
            let detail = format!(
                "a campaign may have at most {} priors",
                outcomes * limits::PRIORS
            );
            return Err(Refusal::too_large("/priors", detail));
        }
        for prior in added {
            let blame =
                |refusal: Refusal| refusal.within(&format!("/priors/{}", ground.priors.len()));
            let (data, brief) = prior.place(ground.domain.axes()).map_err(blame)?;
            ground.priors.push(data);
            ground.outline.priors.push(brief);
            ground.sizes.push(json::size(prior));
        }
        let problem =
            settings
                .goal
                .problem(ground.domain.clone(), &ground.priors, settings.seed)?;
        Ok(Self {
            settings,
            ground,
            problem,
        })
    }

    /// Itself with the `parts` that are new in it, unless an export would then be too large to import.
    fn grown_by(self, parts: Parts) -> Result<(Self, Parts), Refusal> {
        let labels = parts.labels.as_ref().map_or(0, String::len);
        let sizes = [
            (
                "the domain and the priors",
                self.ground.sizes.iter().sum(),
                limits::DEFINITION_BYTES,
            ),
            (
                "the candidates' further columns",
                labels,
                limits::LABEL_BYTES,
            ),
        ];
        if let Some((what, _, limit)) = sizes.iter().find(|(_, size, limit)| size > limit) {
            let detail = format!("{what} may take at most {} MiB as JSON", limit >> 20);
            return Err(Refusal::new(Fault::TooLarge, detail));
        }
        Ok((self, parts))
    }

    /// This definition with `patch` applied. A new domain needs the `stored` priors, to place them
    /// on it afresh.
    pub fn patched(&self, patch: &Patch, stored: &[Prior]) -> Result<(Self, Parts), Refusal> {
        let settings = patch.applied_to(&self.settings)?;
        let Some(spec) = patch.domain.clone() else {
            return Ok((
                Self::assemble(settings, self.ground.clone(), &[])?,
                Parts::default(),
            ));
        };
        let spec = completed(spec)?;
        Self::new(settings, &spec, None, stored)?.grown_by(Parts::whole(&spec, &[], None))
    }

    /// This definition with more priors.
    pub fn with_priors(&self, added: &[Prior]) -> Result<(Self, Parts), Refusal> {
        let parts = Parts {
            added_priors: encode_priors(added),
            ..Parts::default()
        };
        let definition = Self::assemble(self.settings.clone(), self.ground.clone(), added)?;
        definition.check_new(added)?;
        definition.grown_by(parts)
    }

    /// This definition without one of its priors.
    pub fn without_prior(&self, id: Uuid) -> Result<(Self, Parts), Refusal> {
        let mut ground = self.ground.clone();
        let index = ground
            .outline
            .priors
            .iter()
            .position(|prior| prior.id == id);
        let index =
            index.ok_or_else(|| Refusal::new(Fault::Missing, format!("there is no prior {id}")))?;
        ground.outline.priors.remove(index);
        ground.priors.remove(index);
        ground.sizes.remove(1 + index);
        let parts = Parts {
            removed_prior: Some(id),
            ..Parts::default()
        };
        Ok((Self::assemble(self.settings.clone(), ground, &[])?, parts))
    }

    /// What the user chose.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The domain and priors in brief.
    pub fn outline(&self) -> &Outline {
        &self.ground.outline
    }

    /// Where measurements can be made.
    pub fn domain(&self) -> &Domain {
        &self.ground.domain
    }

    /// All that a fit needs but the readings.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Roughly how much memory it holds.
    pub(super) fn bytes(&self) -> usize {
        let Ground {
            outline,
            domain,
            priors,
            ..
        } = &self.ground;
        // A candidate is held twice: as given, and in the index that finds its neighbours.
        let own = 2 * domain.candidates().len() + outline.cell_count;
        let priors: usize = priors
            .iter()
            .flatten()
            .map(|(_, part)| part.values.len())
            .sum();
        (own + priors) * (outline.axes.len() + 1) * size_of::<f64>()
    }
}

impl Parts {
    /// The size of the domain and its labels.
    pub fn domain_bytes(&self) -> usize {
        self.domain
            .iter()
            .chain(&self.labels)
            .map(String::len)
            .sum()
    }

    pub(super) fn whole(spec: &DomainSpec, priors: &[Prior], labels: Option<&Labels>) -> Self {
        Self {
            domain: Some(encode(spec)),
            labels: labels.map(encode),
            added_priors: encode_priors(priors),
            removed_prior: None,
        }
    }
}

/// A draft's settings, with the domain that it describes or leaves to the `prior` at `pointer`.
pub(super) fn settle_domain(
    draft: Draft,
    prior: Option<&PriorTable>,
    pointer: &str,
) -> Result<(Settings, DomainSpec, Option<DomainFrom>), Refusal> {
    let (mut given, wanted) = (draft.domain.unwrap_or_default(), draft.domain_from);
    if given.crs.is_some() && draft.crs.is_some() {
        return Err(Refusal::invalid("/crs", "crs is given in the domain too"));
    }
    given.crs = given.crs.or(draft.crs);
    let periods = draft.period.as_deref().map(periods::parse).transpose()?;
    let (mut spec, domain_from) = choose_domain(given, wanted, periods, prior, pointer)?;
    axis_fields::set_units(&draft.axis_units.unwrap_or_default(), &mut spec.axes)?;
    axis_fields::set_monotonic(&draft.monotonic.unwrap_or_default(), &mut spec.axes)?;
    Ok((draft.settings, spec, domain_from))
}

/// The domain that was `given`, or else the prior's within any region and constraints given.
fn choose_domain(
    given: DomainSpec,
    wanted: Option<DomainFrom>,
    periods: Option<Periods>,
    prior: Option<&PriorTable>,
    pointer: &str,
) -> Result<(DomainSpec, Option<DomainFrom>), Refusal> {
    let (spec, way, periods) = match (given.has_points(), prior) {
        (true, _) if wanted.is_some() => {
            let detail = "domain_from applies only when no domain is given";
            return Err(Refusal::invalid("/domain_from", detail));
        }
        (true, _) => (given, None, periods.unwrap_or_default()),
        (false, None) => {
            let detail = "give a domain's axes or candidates, or a prior";
            return Err(Refusal::invalid("/domain", detail));
        }
        (false, Some(table)) => {
            let blame = |refusal: Refusal| refusal.within(pointer);
            table.check().map_err(blame)?;
            let hints = PriorHints {
                way: wanted,
                is_grid: table.is_grid(),
                periods: periods.map_or_else(|| periods::of_prior(table), Ok)?,
            };
            let (mut spec, way) = table.domain(&hints).map_err(blame)?;
            spec.constraints.extend(given.constraints);
            (spec.region, spec.crs) = (given.region, given.crs);
            spec.mask = given.mask.or(spec.mask);
            (spec, Some(way), hints.periods)
        }
    };
    let mut spec = completed(spec)?;
    periods::apply(periods, &mut spec.axes)?;
    Ok((spec, way))
}

pub(super) fn completed(spec: DomainSpec) -> Result<DomainSpec, Refusal> {
    spec.completed()
        .map_err(|error| Refusal::from(error).within("/domain"))
}

fn encode_priors(priors: &[Prior]) -> Vec<(Uuid, String)> {
    priors
        .iter()
        .map(|prior| (prior.id, encode(prior)))
        .collect()
}

fn encode(part: &impl Serialize) -> String {
    serde_json::to_string(part).expect("every key in a definition is text")
}
