//! Postgres that crashes, is set up oddly or stands behind a pooler. Each test has a cluster of its
//! own, so as to disturb no other.

use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use strandline::server::{Config, Server};
use tempfile::TempDir;

use super::{assert_recovered, tell_numbered, tell_stubbornly};
use crate::support::*;

const NOBODY: u32 = 65534;
const READINGS: usize = 100;

struct Cluster {
    folder: TempDir,
    port: u16,
}

fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

fn url(port: u16, name: &str) -> String {
    format!("postgres://test@127.0.0.1:{port}/{name}")
}

impl Cluster {
    fn create() -> Self {
        let cluster = Self {
            folder: TempDir::new().unwrap(),
            port: free_port(),
        };
        if rustix::process::geteuid().is_root() {
            std::os::unix::fs::chown(&cluster.folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let options = "--username test --auth trust --encoding UTF8 --no-locale --no-sync";
        assert!(cluster.control(&["initdb", "--options", options]));
        cluster
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).stdout(Stdio::null());
        // Postgres and PgBouncer refuse to run as root.
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    fn control(&self, words: &[&str]) -> bool {
        let status = self
            .command("pg_ctl")
            .args(words)
            .args(["--pgdata", "data"])
            .status();
        status.expect("pg_ctl should be on the path").success()
    }

    /// Starts it with the worst defaults that its owner could choose.
    fn start(&self) {
        let options = format!(
            "-h 127.0.0.1 -p {} -k '' -c synchronous_commit=off -c wal_writer_delay=10s \
             -c default_transaction_isolation=serializable",
            self.port
        );
        assert!(self.control(&["start", "--log", "log", "--options", &options]));
    }

    /// Starts PgBouncer before it, and gives the URL that leads through that.
    fn pooler(&self, mode: &str) -> (Process, String) {
        let (behind, port) = (self.port, free_port());
        let settings = format!(
            "[databases]\npostgres = host=127.0.0.1 port={behind} user=test\n[pgbouncer]\n\
             listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = any\npool_mode = {mode}\n"
        );
        std::fs::write(self.folder.path().join(mode), settings).unwrap();
        let pooler = self.command("pgbouncer").args(["--quiet", mode]).spawn();
        let pooler = Process(pooler.expect("pgbouncer should be on the path"));
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        (pooler, url(port, "postgres"))
    }

    /// Stops it with no checkpoint, so that the next start must recover.
    fn crash(&self) -> bool {
        self.control(&["stop", "--mode", "immediate"])
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.crash();
    }
}

#[test]
#[ignore = "needs pg_ctl on the path"]
fn a_server_and_its_worker_outlive_a_crash_of_postgres() {
    let cluster = Cluster::create();
    cluster.start();
    let database = Database::postgres_at(&url(cluster.port, "postgres"));
    let (_server, client) = Process::serve(&database, &["--workers", "0"]);
    let _worker = Process::worker(&database);
    let campaign = client.create(square(11));
    campaign.read("/map");

    std::thread::scope(|scope| {
        scope.spawn(|| tell_stubbornly(&campaign, READINGS));
        wait_until(|| campaign.read("")["observation_count"].as_u64() >= Some(4));
        assert!(cluster.crash());
        client.get("/health").problem(503);
        assert!(
            client
                .get("/metrics")
                .expect(200)
                .text()
                .contains("strandline_database_up 0")
        );
        tell_numbered(&campaign, READINGS).problem(503);
        cluster.start();
    });

    wait_until(|| client.get("/health").status == 200);
    assert_recovered(&campaign, READINGS);
}

/// Why a server does not start on `url`.
fn refusal(url: &str) -> String {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let started = runtime.block_on(Server::bind(&Config::local(url)));
    started.err().expect("it started").to_string()
}

#[test]
#[ignore = "needs pg_ctl and pgbouncer on the path"]
fn a_server_works_behind_a_session_pooler_and_refuses_what_would_fail_later() {
    let cluster = Cluster::create();
    cluster.start();
    let database = Database::postgres_at(&url(cluster.port, "postgres"));
    let create = "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0";
    database.execute(create).unwrap();
    assert!(refusal(&url(cluster.port, "latin")).contains("LATIN1"));
    let (_pooler, shared) = cluster.pooler("transaction");
    assert!(refusal(&shared).contains("pool_mode"));

    let (_pooler, pooled) = cluster.pooler("session");
    let server = TestServer::configured(&database, |config| config.resources.database_url = pooled);
    let campaign = server.create(square(11));
    tell_stubbornly(&campaign, 8);
    assert_recovered(&campaign, 8);
}

#[test]
#[ignore = "needs pg_ctl on the path"]
fn servers_tell_one_campaign_together_whatever_the_default_isolation() {
    let cluster = Cluster::create();
    cluster.start();
    let database = Database::postgres_at(&url(cluster.port, "postgres"));
    let servers = [TestServer::on(&database), TestServer::on(&database)];
    let id = servers[0].create(square(11)).id;
    std::thread::scope(|scope| {
        for (first, server) in servers.iter().enumerate() {
            let campaign = server.campaign(&id);
            scope.spawn(move || {
                for number in (first..40).step_by(2) {
                    tell_numbered(&campaign, number).expect(201);
                }
            });
        }
    });
    assert_recovered(&servers[0].campaign(&id), 40);
}

#[test]
#[ignore = "needs STRANDLINE_TEST_DATABASE_URL"]
fn a_server_that_freezes_in_a_tell_holds_up_its_campaign_only_for_a_while() {
    let database = Database::postgres();
    let (frozen, client) = Process::serve(&database, &["--workers", "0"]);
    let (doomed, other) = (client.create(square(11)), TestServer::on(&database));
    let campaign = other.campaign(&doomed.id);
    let dawdle = "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
                      AS 'BEGIN PERFORM pg_sleep(2); RETURN NEW; END';
                  CREATE TRIGGER slow BEFORE INSERT ON observations
                      FOR EACH ROW WHEN (NEW.record LIKE '%\"value\":99%') EXECUTE FUNCTION dawdle()";
    database.execute(dawdle).unwrap();
    let telling = std::thread::spawn(move || tell_numbered(&doomed, 99));
    let asleep = "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    wait_until(|| database.number(asleep) > 0);
    kill_process(Pid::from_child(&frozen.0), Signal::STOP).unwrap();

    tell_numbered(&campaign, 0).problem(503);
    tell_stubbornly(&campaign, 4);
    kill_process(Pid::from_child(&frozen.0), Signal::CONT).unwrap();
    telling.join().unwrap().problem(503);
    assert_recovered(&campaign, 4);
}
