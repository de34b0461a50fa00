//! The built program as a user runs it, against real servers.

mod demo;
#[cfg(unix)]
mod kinds;
mod retries;
#[cfg(unix)]
mod run;
mod series;
#[cfg(unix)]
mod spool;
mod subcommands;

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Campaign, Process, items};

/// An empty folder to work in, and a server to talk to.
struct Desk {
    folder: TempDir,
    url: String,
}

/// What a command printed.
struct Printed {
    out: String,
    err: String,
}

impl Desk {
    fn at(server: SocketAddr) -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            url: format!("http://{server}"),
        }
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Process::program();
        command.args(words).current_dir(&self.folder);
        command.env("STRANDLINE_URL", &self.url);
        command
    }

    /// Runs a line that is split at spaces, and checks its exit code.
    #[track_caller]
    fn expect(&self, code: i32, line: &str) -> Printed {
        finish(
            code,
            &mut self.command(&line.split(' ').collect::<Vec<_>>()),
        )
    }

    /// `strandline run` on a shell script, in which the point is `$1 $2`.
    fn run(&self, campaign: &Campaign, flags: &str, script: &str) -> Command {
        let mut command = self.command(&["run", &campaign.id]);
        command.args(flags.split_whitespace());
        command.args(["--", "sh", "-c", script, "measure"]);
        command
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// A file's lines; none if it does not exist.
    fn lines(&self, name: &str) -> Vec<String> {
        let text = fs::read_to_string(self.path(name)).unwrap_or_default();
        text.lines().map(String::from).collect()
    }

    /// The measurements in one part of a campaign's spool.
    fn spooled(&self, campaign: &Campaign, part: &str) -> Vec<PathBuf> {
        let folder = self.path("strandline-spool").join(&campaign.id).join(part);
        let entries = fs::read_dir(folder).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }
}

impl Printed {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    fn says(&self, phrase: &str) -> &Self {
        let all = format!("{}{}", self.out, self.err);
        assert!(all.contains(phrase), "{phrase:?} is not in:\n{all}");
        self
    }
}

#[track_caller]
fn finish(code: i32, command: &mut Command) -> Printed {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{out}{err}");
    Printed { out, err }
}

fn start(command: &mut Command) -> Process {
    Process(
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    )
}

fn observations(campaign: &Campaign) -> Vec<Value> {
    items(&campaign.read("/observations?limit=1000")["items"])
}

fn suggestions_in(campaign: &Campaign, state: &str) -> Vec<Value> {
    items(&campaign.read(&format!("/suggestions?state={state}"))["items"])
}
