//! `strandline status`.

use clap::Args;

use super::answer::{answer, condition, unusual, verdict};
use super::text::{Style, estimate, labelled, listed, percent, print_json, print_table};
use crate::cli::remote::RemoteCampaign;
use crate::client::{Campaign, Posterior, Request, Summary};
use crate::render::chart::spell;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    campaign: RemoteCampaign,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let (client, id) = self.campaign.connect()?;
        let reply = client.send(&Request::get(format!("/{id}")))?;
        let campaign: Campaign = reply.json()?;
        if self.style.json {
            return Ok(print_json(&reply)?);
        }
        let mut rows = labelled([("Id", Some(id.to_string()))]);
        rows.extend(describe(&campaign));
        rows.extend(progress(&campaign));
        rows.extend(labelled([
            ("Answer", answer(&campaign)),
            ("Verdict", verdict(&campaign)),
            ("Unusual", unusual(&campaign)),
        ]));
        rows.extend(campaign.summary.iter().flat_map(findings));
        let best = (campaign.summary.as_ref()).and_then(|summary| summary.best_discrepancy);
        if best.is_some() && campaign.fit_error.is_none() {
            rows.extend(parameters(&client.posterior(id)?));
        }
        Ok(print_table(rows)?)
    }
}

/// What a campaign is, as rows of a table.
pub fn describe(campaign: &Campaign) -> Vec<Vec<String>> {
    let goal = condition(&campaign.sought).map_or_else(
        || campaign.kind.clone(),
        |condition| format!("where {condition}"),
    );
    let priors = campaign.priors.iter().map(|prior| {
        let name = prior.name.as_deref().unwrap_or("unnamed");
        format!("{name} ({} values)", prior.count)
    });
    labelled([
        ("Name", campaign.name.clone()),
        ("Tags", listed(&campaign.tags)),
        ("Goal", Some(goal)),
        ("Axes", listed(&campaign.axes)),
        ("Cells", Some(campaign.cell_count.to_string())),
        ("Priors", listed(&priors.collect::<Vec<_>>())),
    ])
}

fn progress(campaign: &Campaign) -> Vec<Vec<String>> {
    let is_behind = campaign.fitted_revision < campaign.revision;
    let lag = is_behind.then(|| "under way; the latest changes do not show yet".to_owned());
    let failure = (campaign.fit_error.as_ref()).map(|cause| format!("failed: {cause}"));
    labelled([
        ("Readings", Some(campaign.observation_count.to_string())),
        ("Budget", campaign.budget.map(|budget| budget.to_string())),
        (
            "Open suggestions",
            Some(campaign.open_suggestions.to_string()),
        ),
        ("Fit", failure.or(lag)),
    ])
}

fn findings(summary: &Summary) -> Vec<Vec<String>> {
    let expected_f1 = (summary.expected_f1.zip(summary.expected_f1_interval))
        .map(|(score, [low, high])| format!("{score:.2} ({low:.2} to {high:.2})"));
    let advice = if summary.stop.recommended {
        format!("stop: {}", summary.stop.explanation())
    } else {
        "go on measuring".to_owned()
    };
    let area = (summary.target_area.zip(summary.target_area_interval)).map(|(area, interval)| {
        let (area, [least, most]) = (spell(area, 3), interval.map(|end| spell(end, 3)));
        let unit = summary.area_unit.iter().map(|unit| format!(" {unit}"));
        format!(
            "{area}{}, likely {least} to {most}",
            String::from_iter(unit)
        )
    });
    let saved = (summary.prior_benefit)
        .map(|share| format!("roughly {:.0}% fewer readings", 100.0 * share));
    let waiting = (summary.stop.waiting_for.iter())
        .flat_map(|one| labelled([("Waiting for", Some(one.detail.clone()))]));
    let outcomes = summary.outcomes.iter().map(|(name, own)| {
        let [holding, limiting] = [own.target_share, own.limiting_share].map(percent);
        vec![
            format!("Outcome {name}"),
            format!("holds on {holding}, and is the limit on {limiting}"),
        ]
    });
    let mut rows = Vec::from_iter(outcomes);
    rows.extend(labelled([
        ("Area", area),
        ("Undecided", summary.undecided_share.map(percent)),
        ("Expected F1", expected_f1),
        ("Prior's benefit", saved),
        (
            "Best discrepancy",
            summary.best_discrepancy.map(|least| format!("{least:.3e}")),
        ),
        ("At a bound", listed(&summary.at_bounds)),
        (
            "Experiments",
            summary.experiments_disagree.then(|| "disagree".to_owned()),
        ),
        ("Advice", Some(advice)),
    ]));
    rows.extend(waiting);
    rows
}

fn parameters(posterior: &Posterior) -> Vec<Vec<String>> {
    let caveat = match posterior.modes.len() {
        modes @ 2.. => format!(" (over {modes} separate fits)"),
        _ if posterior.approximate => " (approximate)".to_owned(),
        _ => String::new(),
    };
    (posterior.parameters.iter())
        .map(|(name, found)| vec![name.clone(), estimate(found.mean, found.sd) + &caveat])
        .collect()
}
