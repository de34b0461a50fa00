//! `strandline token`, which works on the database and needs no server.

use std::iter;
use std::path::Path;

use anyhow::{Context, bail};
use clap::builder::PossibleValue;
use clap::{Args, Subcommand, ValueEnum};
use jiff::Timestamp;

use super::campaign::text::{ABSENT, print_table};
use super::database::Database;
use super::output::{print, remark};
use crate::service::{Keyring, Role, Token};
use crate::store::{self, Store, StoreError};

const HEADINGS: [&str; 4] = ["NAME", "ROLE", "CREATED", "REVOKED"];

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    database: Database,
}

#[derive(Subcommand)]
enum Action {
    /// Make a token and print it. From the first one on, every request needs a token
    Create {
        /// Who will hold it, such as prober-1
        name: String,
        /// What it may do
        #[arg(long)]
        role: Role,
    },
    /// List the tokens, without their secrets
    List,
    /// Stop a token from working, on every server
    Revoke {
        /// The name that it was made with
        name: String,
    },
}

impl ValueEnum for Role {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Read => "See everything, and change nothing",
            Self::Measure => "Also ask, tell, and correct or retract readings",
            Self::Manage => "Also create, change and delete campaigns",
        }))
    }
}

impl Arguments {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> anyhow::Result<()> {
        if let Some(file) = store::file_of(&self.database.url) {
            self.action.check_file(&file)?;
        }
        let store = Store::connect(&self.database.url).await;
        let store = store.context("could not open the database")?;
        let outcome = self.action.run(&Keyring::new(store.clone(), None)).await;
        store.close().await;
        outcome
    }
}

impl Action {
    /// In the wrong folder, a token would go into a new database and leave the real server open.
    fn check_file(&self, file: &Path) -> anyhow::Result<()> {
        match (self, store::require_file(file)) {
            (Self::Create { .. }, Err(StoreError::NoFile(full))) if file.is_absolute() => {
                remark(&format!("Making a new database at {}.", full.display()));
                Ok(())
            }
            (Self::Create { .. }, Err(StoreError::NoFile(full))) => bail!(
                "there is no database at {0}; run this in the server's folder or, for a server \
                 that has yet to start, add --database-url sqlite://{0}",
                full.display()
            ),
            (_, found) => Ok(found?),
        }
    }

    async fn run(self, keyring: &Keyring) -> anyhow::Result<()> {
        match self {
            Self::Create { name, role } => {
                print(&keyring.create(&name, role).await?)?;
                remark("Keep this token now: only its hash is stored.");
            }
            Self::List => {
                let headings = iter::once(HEADINGS.map(String::from).to_vec());
                print_table(headings.chain(keyring.keys().await?.stored.iter().map(row)))?;
            }
            Self::Revoke { name } => {
                keyring.revoke(&name).await?;
                if !keyring.keys().await?.has_live_token() {
                    remark("That was the last token. Servers stay closed until you make another.");
                }
            }
        }
        Ok(())
    }
}

fn row(token: &Token) -> Vec<String> {
    let to_the_second = |time: Timestamp| format!("{time:.0}");
    vec![
        token.name.clone(),
        token.role.name().to_owned(),
        to_the_second(token.created_at),
        token.revoked_at.map_or(ABSENT.to_owned(), to_the_second),
    ]
}
