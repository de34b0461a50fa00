//! The page that a lab hands over: what was found, how, and from which readings.
//!
//! The templates in `templates/report` escape every string. Only a picture, which escapes its own
//! words, and other templates go in as they are.

mod answer;
mod calibration;
mod level_set;
mod log;
mod plots;
mod settings;
mod words;

use askama::Template;
use uuid::Uuid;

use super::Scene;
use log::Log;
use settings::Setting;
use strandline_core::campaign::{Fit, Fitted, Refusal};

/// A report runs no script and loads nothing. It says so itself too, for when it is a file.
pub const REPORT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    kind: &'static str,
    name: Option<&'a str>,
    id: Uuid,
    revision: i64,
    findings: Findings,
    log: Log,
}

/// The part of a report that depends on the kind of campaign.
struct Findings {
    /// The sections that come first.
    html: String,
    is_finished: bool,
    settings: Vec<Setting>,
}

/// The report of a fit, with a picture of its `scene`.
pub fn report<'a>(
    fitted: &'a Fitted,
    scene: impl FnOnce() -> Result<Scene<'a>, Refusal>,
) -> Result<String, Refusal> {
    let (campaign, log) = (fitted.campaign(), Log::of(fitted));
    let findings = match fitted.fit() {
        Fit::LevelSet(fit) => level_set::findings(fitted, fit, &scene()?, &log),
        Fit::Calibration(fit) => calibration::findings(fitted, fit, &scene()?),
    };
    let name = campaign.definition().settings().name.as_deref();
    Ok(html(&Page {
        kind: match fitted.fit() {
            Fit::LevelSet(_) => "Measurement report",
            Fit::Calibration(_) => "Calibration report",
        },
        name: name.filter(|name| !name.trim().is_empty()),
        id: campaign.id(),
        revision: fitted.revision(),
        findings,
        log,
    }))
}

fn html(template: &impl Template) -> String {
    template.render().expect("text and numbers can be written")
}
