//! How the program ends: what it says about a failure, and its exit code.

use std::io;
use std::process::ExitCode;

use super::output::remark;
use crate::client::{self, ProblemDetails};

/// The codes beside 0. Clap uses 2, for a wrong command line.
#[derive(Clone, Copy)]
pub enum Code {
    Other = 1,
    Refused = 3,
    NotFound = 4,
    Conflict = 5,
    Denied = 6,
    Unavailable = 7,
    NothingToMeasure = 8,
    ProgramFailed = 9,
    Interrupted = 130,
}

/// The endings that have an exit code of their own, and are not the server's doing.
#[derive(Debug, thiserror::Error)]
pub enum Ending {
    #[error("there is nothing to measure: {0}")]
    NothingToMeasure(String),
    #[error("{0}")]
    ProgramFailed(String),
    #[error("interrupted")]
    Interrupted,
}

/// Explains a failure, and gives its exit code.
pub fn report(error: &anyhow::Error) -> ExitCode {
    let io_kind = error.downcast_ref().map(io::Error::kind);
    if io_kind == Some(io::ErrorKind::BrokenPipe) {
        // The reader, such as `head`, has all that it wants.
        return ExitCode::SUCCESS;
    }
    remark(&format!("error: {error:#}"));
    let code = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Ending::NothingToMeasure(_)), _) => Code::NothingToMeasure,
        (Some(Ending::ProgramFailed(_)), _) => Code::ProgramFailed,
        (Some(Ending::Interrupted), _) => Code::Interrupted,
        (None, Some(failure)) => {
            hints(failure)
                .iter()
                .for_each(|hint| remark(&format!("  {hint}")));
            code_of(failure)
        }
        (None, None) => Code::Other,
    };
    ExitCode::from(code as u8)
}

fn code_of(error: &client::Error) -> Code {
    match (error, error.status()) {
        (client::Error::UnknownName(..), _) | (_, Some(404)) => Code::NotFound,
        (client::Error::SharedName(..), _) | (_, Some(409)) => Code::Conflict,
        (client::Error::MalformedToken, _) | (_, Some(401 | 403)) => Code::Denied,
        (_, Some(400 | 413 | 422)) => Code::Refused,
        _ if error.may_pass() => Code::Unavailable,
        _ => Code::Other,
    }
}

fn hints(error: &client::Error) -> Vec<String> {
    match error {
        client::Error::Unreachable { .. } => {
            vec!["is `strandline serve` running? --url or STRANDLINE_URL says where".to_owned()]
        }
        client::Error::ProblemDetails(problem) if problem.status == 401 => {
            vec!["the token is read from STRANDLINE_TOKEN".to_owned()]
        }
        client::Error::ProblemDetails(problem) => particulars(problem),
        _ => Vec::new(),
    }
}

fn particulars(problem: &ProblemDetails) -> Vec<String> {
    let place = (problem.pointer.iter())
        .filter(|pointer| !pointer.is_empty())
        .map(|pointer| format!("at {pointer}"));
    let conflicts = problem.conflicts.iter().map(|conflict| {
        let row = conflict.row.map(|row| format!("row {row}: "));
        let (row, old, new) = (row.unwrap_or_default(), &conflict.old, &conflict.new);
        format!("{row}stored {old}, sent {new}")
    });
    let names_options = !(problem.choices.is_empty() && problem.conflicts.is_empty());
    let spelling = names_options.then(|| "here, NAME=VALUE is written --NAME VALUE".to_owned());
    place.chain(conflicts).chain(spelling).collect()
}
