//! Tests of the service from outside: real databases, and real servers on loopback ports.
//!
//! The Postgres tests are ignored unless asked for. `.ci/postgres` starts a cluster and runs them.

#[macro_use]
mod support;

mod archive;
mod asking;
mod calibration;
mod campaigns;
mod cli;
mod corrections;
mod domains;
mod faults;
mod fixtures;
mod guards;
mod handing_over;
mod idempotency;
mod kinds;
mod layers;
mod manners;
mod maps;
mod modelling;
mod openapi;
mod operating;
mod priors;
mod processes;
mod report;
mod searching;
mod series;
mod sites;
mod stopping;
mod store;
mod telling;
mod tokens;
mod uploads;
mod work_lists;
