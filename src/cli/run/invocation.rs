//! How the measuring program is started, and learns of its point. No shell is involved.

use std::env;
use std::ffi::OsString;
use std::io;
use std::process::{Child, Command};
use std::time::Duration;

use clap::Args;
use serde_json::json;
use uuid::Uuid;

use super::entry::Entry;
use crate::cli::remote::{TOKEN_VARIABLE, seconds};
use strandline_core::domain::NamedPoint;

#[derive(Args, Clone)]
pub struct Program {
    /// End a measurement that takes longer, and count it as failed
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// The program and its first arguments. The point's coordinates follow them
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    pub words: Vec<OsString>,
}

impl Program {
    /// Starts a measurement in `entry`, and gives its supervisor. No two measurements under way
    /// share a `slot`.
    pub fn start(
        &self,
        campaign: Uuid,
        point: &NamedPoint,
        slot: usize,
        entry: &Entry,
    ) -> io::Result<Child> {
        let suggestion = entry.suggestion.to_string();
        let timeout = (self.timeout).map(|limit| format!("--timeout={}", limit.as_secs_f64()));
        let mut command = Command::new(env::current_exe()?);
        command
            .args(["supervise", "--suggestion", &suggestion, "--folder"])
            .arg(entry.folder())
            .args(timeout)
            .arg("--")
            .args(&self.words)
            .args(point.values().map(ToString::to_string))
            .envs(axis_variables(point))
            .env("STRANDLINE_POINT", json!(point).to_string())
            .env("STRANDLINE_CAMPAIGN", campaign.to_string())
            .env("STRANDLINE_SUGGESTION", suggestion)
            .env("STRANDLINE_SLOT", slot.to_string())
            .env_remove(TOKEN_VARIABLE);
        entry.prepare(point, &mut command)?;
        detach(&mut command).spawn()
    }
}

/// Gives a process a group of its own, which a terminal's Ctrl-C does not reach.
pub fn detach(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
    command
}

/// A variable for each axis, under a prefix, so that an axis named `PATH` changes nothing else.
/// Axes whose names come out alike get none, since either value could be the wrong one.
fn axis_variables(point: &NamedPoint) -> Vec<(String, String)> {
    let variable = |axis: &str| {
        let plain = axis.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        format!("STRANDLINE_AXIS_{}", plain.to_ascii_uppercase())
    };
    let names: Vec<_> = point.keys().map(|axis| variable(axis)).collect();
    (names.iter().zip(point.values()))
        .filter(|(name, _)| names.iter().filter(|other| other == name).count() == 1)
        .map(|(name, coordinate)| (name.clone(), coordinate.to_string()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_axis_name_gives_a_plain_variable_or_none() {
        let point = json!({"PATH": "a b", "dose (mg)=": -0.5, "t": 1, "T": 2});
        let variables = axis_variables(&serde_json::from_value(point).unwrap());
        let expected = [
            ["STRANDLINE_AXIS_PATH", "a b"],
            ["STRANDLINE_AXIS_DOSE__MG__", "-0.5"],
        ];
        assert_eq!(json!(variables), json!(expected));
    }
}
