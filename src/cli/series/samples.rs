//! `strandline series samples`, `add`, `exclude`, `include` and `remove`.

use std::path::PathBuf;

use clap::Args;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::RemoteSeries;
use crate::cli::campaign::input::{HistoryOptions, attach, given};
use crate::cli::campaign::text::{
    RowsAs, RowsOutput, Style, percent, print_items, print_json, print_listing,
};
use crate::cli::output::{print, remark};
use crate::client::{Client, Request, Sample};

const HEADINGS: [&str; 7] = [
    "ID",
    "NAME",
    "READINGS",
    "IN TARGET",
    "LIKELY",
    "VERDICT",
    "NOTE",
];

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    output: RowsOutput,
    #[command(flatten)]
    series: RemoteSeries,
}

impl List {
    pub fn run(self) -> anyhow::Result<()> {
        let (form, destination) = (self.output.form()?, &self.output.destination);
        let (client, id) = self.series.connect()?;
        if form == RowsAs::Json {
            let items = json!({"items": client.samples::<Value>(id)?, "next": null});
            return destination.write(format!("{items}\n").as_bytes());
        }
        if form == RowsAs::Csv {
            let request = Request::get(format!("/{id}/samples.csv")).of_series();
            return destination.write(&client.send(&request)?.0);
        }
        let samples = client.samples::<Sample>(id)?;
        if samples.is_empty() {
            remark("There is no sample yet; `strandline run --series` measures one.");
            return Ok(());
        }
        Ok(print_listing(HEADINGS, samples.iter().map(row))?)
    }
}

fn row(sample: &Sample) -> [Option<String>; HEADINGS.len()] {
    let note = if sample.excluded {
        Some("excluded")
    } else if sample.used == Some(false) {
        Some("not learned from")
    } else {
        (sample.unusual == Some(true)).then_some("unusual")
    };
    [
        Some(sample.id.to_string()),
        sample.name.clone(),
        Some(sample.readings.to_string()),
        sample.share.map(percent),
        sample
            .share_interval
            .map(|ends| ends.map(percent).join(" to ")),
        sample.verdict.clone(),
        note.map(String::from),
    ]
}

#[derive(Args)]
pub struct Add {
    #[command(flatten)]
    series: RemoteSeries,
    /// The samples, oldest first: a file, a column or a block each; - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The name of the sample, if there is just one
    #[arg(long)]
    name: Option<String>,
    /// The outcome that the files are of, if their headings name none
    #[arg(long, value_name = "NAME")]
    outcome: Option<String>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    options: HistoryOptions,
}

impl Add {
    pub fn run(self) -> anyhow::Result<()> {
        #[derive(Deserialize)]
        struct Added {
            samples: Vec<Uuid>,
        }
        let files = self.files.iter().map(|path| attach("history", path));
        let files = files.collect::<Result<_, _>>()?;
        let fields =
            given([("name", self.name), ("outcome", self.outcome)]).chain(self.options.pairs());
        let (client, id) = self.series.connect()?;
        let request = Request::post_form(format!("/{id}/samples"), fields.collect(), files);
        let reply = client.send(&request.of_series())?;
        if self.style.json {
            return Ok(print_json(&reply)?);
        }
        let Added { samples } = reply.json()?;
        Ok(print(&format!("Samples added: {}.", samples.len()))?)
    }
}

#[derive(Args)]
struct Named {
    #[command(flatten)]
    series: RemoteSeries,
    /// Each sample's id or name
    #[arg(value_name = "SAMPLE", required = true)]
    samples: Vec<String>,
}

impl Named {
    /// The path of each sample. All are found first, so that a misspelt name changes none.
    fn paths(&self) -> anyhow::Result<(Client, Vec<String>)> {
        let (client, id) = self.series.connect()?;
        let path = |name: &String| Ok(format!("/{id}/samples/{}", client.find_sample(id, name)?));
        let paths = self
            .samples
            .iter()
            .map(path)
            .collect::<anyhow::Result<_>>()?;
        Ok((client, paths))
    }
}

#[derive(Args)]
pub struct Selection {
    #[command(flatten)]
    named: Named,
    #[command(flatten)]
    style: Style,
}

impl Selection {
    pub fn set_excluded(self, excluded: bool) -> anyhow::Result<()> {
        let (client, paths) = self.named.paths()?;
        let mut changed = Vec::new();
        for path in paths {
            let request = Request::patch(path, &json!({"excluded": excluded})).of_series();
            changed.push(client.send(&request)?.json::<Value>()?);
        }
        if self.style.json {
            return Ok(print_items(changed)?);
        }
        let done = if excluded { "excluded" } else { "included" };
        Ok(print(&format!("Samples {done}: {}.", changed.len()))?)
    }
}

#[derive(Args)]
pub struct Remove {
    /// Confirm that their readings are to go for good
    #[arg(long, required = true)]
    yes: bool,
    #[command(flatten)]
    named: Named,
}

impl Remove {
    pub fn run(self) -> anyhow::Result<()> {
        let (client, paths) = self.named.paths()?;
        for (name, path) in self.named.samples.iter().zip(paths) {
            client.send(&Request::delete(path).of_series())?;
            // One by one, since a later one may be refused.
            print(&format!("Deleted {name}."))?;
        }
        Ok(())
    }
}
