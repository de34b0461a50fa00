//! `strandline ask`.

use std::iter;

use anyhow::ensure;
use clap::Args;
use serde_json::json;

use super::text::{ABSENT, RowsAs, RowsOutput, estimate, percent, print_table};
use crate::cli::exit::Ending;
use crate::cli::output::remark;
use crate::cli::remote::RemoteCampaign;
use crate::client::{Asked, Reply, Request, Suggestion};

#[derive(Args)]
pub struct Arguments {
    /// How many points
    #[arg(short = 'n', long, default_value_t = 1)]
    count: usize,
    /// Who asks. A named client gets its own open suggestions back first
    #[arg(long, value_name = "NAME")]
    client: Option<String>,
    #[command(flatten)]
    output: RowsOutput,
    #[command(flatten)]
    campaign: RemoteCampaign,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let form = self.output.form()?;
        let (client, id) = self.campaign.connect()?;
        let is_work_list = form == RowsAs::Csv;
        let format = if is_work_list { "csv" } else { "json" };
        let body = json!({"count": self.count, "client": self.client, "format": format});
        let reply = client.send(&Request::post_json(format!("/{id}/ask"), &body))?;
        if is_work_list {
            let has_rows = csv::Reader::from_reader(&reply.0[..]).records().count() > 0;
            let cause = "the points or the budget are used up";
            ensure!(has_rows, Ending::NothingToMeasure(cause.to_owned()));
            self.output.destination.write(&reply.0)
        } else {
            self.show(&reply, form)
        }
    }

    fn show(&self, reply: &Reply, form: RowsAs) -> anyhow::Result<()> {
        let Asked { stop, suggestions } = reply.json()?;
        if form == RowsAs::Json {
            self.output.write_json(reply)?;
        } else if let Some(first) = suggestions.first() {
            let axes = first.point.keys().map(String::as_str);
            let headings = iter::once("SUGGESTION").chain(axes).chain(["EXPECTED"]);
            let headings = iter::once(headings.map(String::from).collect());
            print_table(headings.chain(suggestions.iter().map(row)))?;
        }
        let cause = stop.explanation().to_owned();
        ensure!(!suggestions.is_empty(), Ending::NothingToMeasure(cause));
        if stop.is_shortage() {
            remark(&format!("There are no more: {cause}."));
        } else if stop.recommended {
            remark(&format!("You can stop: {cause}."));
        } else if let Some(detail) = stop.stalled() {
            remark(detail);
        }
        Ok(())
    }
}

fn row(suggestion: &Suggestion) -> Vec<String> {
    let expected = match suggestion.mean.zip(suggestion.sd) {
        Some((mean, sd)) => estimate(mean, sd),
        None => suggestion.probability.map_or(ABSENT.to_owned(), |chance| {
            format!("{} likely in the target", percent(chance))
        }),
    };
    iter::once(suggestion.id.to_string())
        .chain(suggestion.point.values().map(ToString::to_string))
        .chain([expected])
        .collect()
}
