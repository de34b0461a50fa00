//! What a change of settings, domain or priors does to a campaign's records.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Campaign, Definition, Entry, Refusal, Suggestion, SuggestionState};
use crate::domain::Domain;

impl Campaign {
    /// Changes the definition. Every observation is kept, and open suggestions outside the new
    /// domain are closed.
    pub fn redefine(&mut self, definition: Arc<Definition>) -> Result<(), Refusal> {
        self.check_observations_fit(&definition)?;
        self.replace_definition(definition);
        self.rescore();
        let is_stranded = |entry: &&Entry<Suggestion>| {
            entry.record.state == SuggestionState::Open
                && !entry
                    .point
                    .as_ref()
                    .is_some_and(|point| self.domain().contains(point))
        };
        let stranded = self.suggestions().filter(is_stranded);
        for suggestion in stranded
            .map(|entry| entry.record.clone())
            .collect::<Vec<_>>()
        {
            self.settle(&suggestion, SuggestionState::Closed, None);
        }
        Ok(())
    }

    /// Brings each value up to date: the discrepancy of outputs follows from the experiments,
    /// and ones and zeros may have become passes and fails.
    fn rescore(&mut self) {
        let rescored = self.observations().filter_map(|entry| {
            let old = &entry.record.measurement;
            let admitted = self.definition().admit(&old.finding).ok();
            let (finding, number) = admitted.filter(|(finding, number)| {
                *finding != old.finding || finding.outputs().is_some() && *number != old.number
            })?;
            let mut observation = entry.record.clone();
            (
                observation.measurement.finding,
                observation.measurement.number,
            ) = (finding, number);
            Some(observation)
        });
        for observation in rescored.collect::<Vec<_>>() {
            self.put_observation(observation);
        }
    }

    fn check_observations_fit(&self, definition: &Definition) -> Result<(), Refusal> {
        // Renaming, adding or dropping an axis would leave every reading without a place.
        if self.observations().next().is_some() && axes(self.domain()) != axes(definition.domain())
        {
            let names = self.definition().outline().axes.join(", ");
            let detail = format!(
                "a campaign with observations keeps its axes ({names}), though their bounds may change"
            );
            return Err(Refusal::invalid("/domain/axes", detail));
        }
        let mut live = self
            .observations()
            .map(|entry| &entry.record)
            .filter(|old| old.is_live());
        live.try_for_each(|old| {
            definition
                .admit(&old.measurement.finding)
                .map(drop)
                .map_err(|refusal| {
                    Refusal::invalid(
                        "",
                        format!("observation {} would be invalid: {refusal}", old.id),
                    )
                })
        })
    }
}

/// Each axis's name, and whether it is a category.
fn axes(domain: &Domain) -> BTreeSet<(&str, bool)> {
    domain
        .axes()
        .iter()
        .map(|axis| (axis.name(), axis.is_category()))
        .collect()
}
