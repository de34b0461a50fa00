//! Real servers on loopback ports: in this process, or as the program itself.

use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use strandline::server::{Config, Server};
use tokio_util::sync::CancellationToken;

use super::{Client, Database};

/// A server in this process, which shuts down when dropped.
pub struct TestServer {
    client: Client,
    stop: CancellationToken,
    thread: Option<JoinHandle<()>>,
    _own_database: Option<Database>,
}

impl TestServer {
    /// On a SQLite file of its own.
    pub fn start() -> Self {
        let database = Database::sqlite();
        let mut server = Self::on(&database);
        server._own_database = Some(database);
        server
    }

    pub fn on(database: &Database) -> Self {
        Self::configured(database, |_| {})
    }

    pub fn configured(database: &Database, adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config::local(&database.url);
        adjust(&mut config);
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let server = runtime.block_on(Server::bind(&config)).unwrap();
        let (client, stop) = (Client::new(server.address()), CancellationToken::new());
        let running = server.run(stop.clone());
        let thread = Some(std::thread::spawn(move || runtime.block_on(running)));
        Self {
            client,
            stop,
            thread,
            _own_database: None,
        }
    }
}

impl Deref for TestServer {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        self.stop.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

/// The program itself, which is killed with no warning when dropped.
pub struct Process(pub Child);

impl Process {
    /// A subcommand on a database.
    pub fn command(subcommand: &str, database: &Database) -> Command {
        let mut command = Self::program();
        command
            .args([subcommand, "--database-url", &database.url])
            .stderr(Stdio::piped());
        command
    }

    /// The program, untouched by the settings of whoever runs the tests.
    pub fn program() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_strandline"));
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("STRANDLINE_")) {
            command.env_remove(name);
        }
        command
    }

    /// Starts `strandline worker`.
    pub fn worker(database: &Database) -> Self {
        let mut command = Self::command("worker", database);
        Self(command.stderr(Stdio::null()).spawn().unwrap())
    }

    /// Starts `strandline serve`, and waits until it says where it listens.
    pub fn serve(database: &Database, flags: &[&str]) -> (Self, Client) {
        Self::listening(Self::command("serve", database).args(flags))
    }

    /// The same, for any command line that ends in the flags of `strandline serve`.
    pub fn listening(command: &mut Command) -> (Self, Client) {
        command
            .args(["--listen", "127.0.0.1:0"])
            .stderr(Stdio::piped());
        let mut process = Self(command.spawn().unwrap());
        let mut log = BufReader::new(process.0.stderr.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let address = log.find_map(|line| line.split_once("listening on http://")?.1.parse().ok());
        std::thread::spawn(move || log.for_each(drop));
        (
            process,
            Client::new(address.expect("the server did not start")),
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
