//! The command line. Each subcommand is one file with an `Arguments` struct that can `run`.

mod backup;
mod bench;
mod campaign;
mod completions;
mod database;
mod demo;
mod exit;
mod health;
mod output;
mod process;
mod remote;
mod run;
mod series;
mod serve;
mod token;
mod worker;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Finds where a costly measurement crosses a threshold, in as few measurements as possible.
#[derive(Parser)]
#[command(name = "strandline", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a simulated campaign against a temporary server
    Demo(demo::Arguments),
    /// Serve the HTTP API
    Serve(serve::Arguments),
    /// Fit campaigns for servers that run with --workers 0
    Worker(worker::Arguments),
    /// Make, list and revoke the tokens in a database
    Token(token::Arguments),
    /// Copy a SQLite database to a new file, while servers go on using it
    Backup(backup::Arguments),
    /// Succeed if a server and its database are up
    Health(health::Arguments),
    #[command(flatten)]
    Campaign(Box<campaign::Command>),
    /// Learn from a run of similar samples, such as the wafers of a product
    #[command(subcommand)]
    Series(Box<series::Command>),
    /// Measure with a program: ask, run it, tell its reading, and repeat
    Run(run::Arguments),
    #[command(hide = true)]
    Supervise(run::supervisor::Arguments),
    /// Replay simulated or past campaigns, and compare what each method would cost
    Bench(bench::Arguments),
    /// Print a script that makes a shell complete these commands
    Completions(completions::Arguments),
}

/// Runs the subcommand that the program's arguments name.
pub fn main() -> ExitCode {
    let outcome = match CommandLine::parse().command {
        Command::Demo(arguments) => arguments.run(),
        Command::Serve(arguments) => arguments.run(),
        Command::Worker(arguments) => arguments.run(),
        Command::Token(arguments) => arguments.run(),
        Command::Backup(arguments) => arguments.run(),
        Command::Health(arguments) => arguments.run(),
        Command::Campaign(command) => command.run(),
        Command::Series(command) => command.run(),
        Command::Run(arguments) => arguments.run(),
        Command::Supervise(arguments) => arguments.run(),
        Command::Bench(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => exit::report(&error),
    }
}
