//! Which campaign `run --series` measures: the one that it left unfinished, or else a new one.
//!
//! ```text
//! series-ID/lock          held by the one `run` on this series that uses this spool
//! series-ID/sample.json   the sample under way, from before its campaign is created
//! ```

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Rig, record, spool};
use crate::cli::output::remark;
use crate::client::{self, Campaign, Client, Request};

#[derive(Args)]
pub struct NextSample {
    /// The sample's name
    #[arg(long, conflicts_with = "campaign")]
    name: Option<String>,
    /// Start another sample, even if the last one is unfinished
    #[arg(long, conflicts_with = "campaign")]
    new: bool,
}

impl NextSample {
    /// Measures one sample of a `series`.
    pub(super) fn measure(self, rig: &Rig, client: &Client, series: Uuid) -> anyhow::Result<()> {
        let bookmark = Bookmark::open(&rig.spool, series)?;
        let is_unfinished = |campaign: &Campaign| {
            let under_way = client.campaigns_of(series, true)?;
            Ok::<_, client::Error>(under_way.iter().any(|one| one.id == campaign.id))
        };
        let is_meant =
            |last: &Campaign| !self.new && (self.name.is_none() || self.name == last.name);
        let campaign = match bookmark.recall(client)? {
            Some(last) if is_meant(&last) => {
                remark(&format!("going on with {}", title(&last)));
                last
            }
            last => {
                if let Some(last) = last {
                    rig.empty_spool(client, last.id)?;
                    // The readings of one sample would ruin the map of another.
                    ensure!(
                        self.new || !is_unfinished(&last)?,
                        "the sample {:?} is unfinished. Run without --name to go on with it, \
                         or add --new to leave it and start another",
                        title(&last)
                    );
                }
                if rig.limits.measures_nothing() {
                    remark("No sample is started.");
                    return Ok(());
                }
                let campaign = bookmark.begin(client, self.name)?;
                remark(&format!("measuring campaign {}", campaign.id));
                campaign
            }
        };
        rig.measure(client, campaign.id)?;
        // Every reading is safe by now, and a note that is kept too long does no harm.
        if is_unfinished(&campaign).unwrap_or(true) {
            remark("The sample is unfinished. The next run goes on with it, unless it has --new.");
            return Ok(());
        }
        Ok(fs::remove_file(&bookmark.path)?)
    }
}

fn title(campaign: &Campaign) -> String {
    (campaign.name.clone()).unwrap_or(campaign.id.to_string())
}

/// The note of the sample under way. No other `run` can use it until this is dropped.
struct Bookmark {
    series: Uuid,
    path: PathBuf,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Note {
    name: Option<String>,
    /// Sent with the request that creates the campaign, so that after a crash it makes no second.
    key: Uuid,
    campaign: Option<Uuid>,
}

impl Bookmark {
    fn open(spool: &Path, series: Uuid) -> anyhow::Result<Self> {
        let folder = path::absolute(spool.join(format!("series-{series}")))?;
        let open = || {
            spool::create_private(&folder)?;
            spool::lock(&folder.join("lock"))
        };
        Ok(Self {
            _lock: open()
                .with_context(|| format!("could not use the spool {}", folder.display()))?,
            path: folder.join("sample.json"),
            series,
        })
    }

    /// The campaign that an earlier `run` did not see to its end, unless it has been deleted.
    fn recall(&self, client: &Client) -> anyhow::Result<Option<Campaign>> {
        let Some(note) = record::read::<Note>(&self.path)? else {
            return Ok(None);
        };
        match note.campaign.map(|id| client.campaign(id)) {
            None => self.create(client, note).map(Some),
            Some(Err(error)) if error.status() == Some(404) => Ok(None),
            Some(found) => Ok(Some(found?)),
        }
    }

    /// Creates the campaign on the next sample.
    fn begin(&self, client: &Client, name: Option<String>) -> anyhow::Result<Campaign> {
        let note = Note {
            name,
            key: Uuid::new_v4(),
            campaign: None,
        };
        record::write(&self.path, &note)?;
        self.create(client, note)
    }

    fn create(&self, client: &Client, note: Note) -> anyhow::Result<Campaign> {
        let request = Request::next_sample(self.series, note.name.as_deref()).with_key(note.key);
        let campaign: Campaign = match client.send(&request) {
            // No campaign was made, and asking again would be refused again.
            Err(error) if matches!(error.status(), Some(400 | 404 | 413 | 422)) => {
                fs::remove_file(&self.path)?;
                return Err(error.into());
            }
            reply => reply?.json()?,
        };
        let note = Note {
            campaign: Some(campaign.id),
            ..note
        };
        record::write(&self.path, &note)?;
        Ok(campaign)
    }
}
