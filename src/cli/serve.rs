//! `strandline serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;
use std::{io, thread};

use clap::{Args, value_parser};
use tokio_util::sync::CancellationToken;

use super::process::ProcessArguments;
use crate::http::Origin;
use crate::server::{Config, DEFAULT_CLIENT_TIMEOUT, Server};

#[derive(Args)]
pub struct Arguments {
    /// The address to listen on; any but loopback needs a token
    #[arg(long, env = "STRANDLINE_LISTEN", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    /// A bearer token that may do everything. Prefer the variable: other users can see arguments
    #[arg(long, env = "STRANDLINE_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Other sites whose pages may call the API, such as https://lab.example
    #[arg(
        long,
        env = "STRANDLINE_ALLOW_ORIGIN",
        value_name = "SITES",
        value_delimiter = ','
    )]
    allow_origin: Vec<Origin>,
    /// How long a client may take over its headers, or pause in sending or reading a body
    #[arg(long, env = "STRANDLINE_CLIENT_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value_t = DEFAULT_CLIENT_TIMEOUT, value_parser = value_parser!(u64).range(1..=86_400))]
    client_timeout: u64,
    /// Also stop when standard input ends, as it does when the program that started this one is gone
    #[arg(long)]
    until_stdin_closes: bool,
    #[command(flatten)]
    process: ProcessArguments,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        self.process.run(async |resources, stop| {
            if self.until_stdin_closes {
                cancel_when_stdin_closes(stop.clone());
            }
            let config = Config {
                listen: self.listen,
                token: self.token,
                origins: self.allow_origin,
                client_timeout: Duration::from_secs(self.client_timeout),
                resources,
            };
            Server::bind(&config).await?.run(stop).await;
            Ok(())
        })
    }
}

/// The runtime waits for its own blocking tasks, so a read that may never end gets a plain thread.
fn cancel_when_stdin_closes(stop: CancellationToken) {
    thread::spawn(move || {
        let _cancels = stop.drop_guard();
        io::copy(&mut io::stdin(), &mut io::sink())
    });
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = text
        .to_socket_addrs()
        .ok()
        .and_then(|mut addresses| addresses.next());
    first.ok_or("expected HOST:PORT, such as 127.0.0.1:8080")
}
