//! What the long-running subcommands share: their flags, their logs and their end.

use std::io::IsTerminal;

use anyhow::Context;
use clap::{Args, ValueEnum};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use super::database::Database;
use crate::server::{DEFAULT_CACHE_MIB, DEFAULT_WORKERS, Resources};

#[derive(Args)]
pub struct ProcessArguments {
    #[command(flatten)]
    database: Database,
    /// How many campaigns to fit at a time
    #[arg(long, env = "STRANDLINE_WORKERS", default_value_t = DEFAULT_WORKERS)]
    pub workers: usize,
    /// Memory for idle campaigns and their fits, in MiB
    #[arg(long, env = "STRANDLINE_CACHE_MIB", default_value_t = DEFAULT_CACHE_MIB)]
    cache_mib: usize,
    /// What to log; info,tower_http=debug adds a line for each request
    #[arg(long, env = "STRANDLINE_LOG", default_value = "info,sqlx=warn")]
    log: String,
    /// How to write the log
    #[arg(long, env = "STRANDLINE_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    /// For people
    Text,
    /// One JSON object a line
    Json,
}

impl ProcessArguments {
    /// Runs `task` with logs on. Its token is cancelled by Ctrl-C or SIGTERM.
    pub fn run(
        self,
        task: impl AsyncFnOnce(Resources, CancellationToken) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        tune_allocator();
        self.start_logging()?;
        let resources = Resources {
            database_url: self.database.url,
            workers: self.workers,
            cache_mib: self.cache_mib,
        };
        tokio::runtime::Runtime::new()?.block_on(async {
            #[cfg(unix)]
            survive_file_size_limit()?;
            task(resources, stop_on_signal()?).await
        })
    }

    fn start_logging(&self) -> anyhow::Result<()> {
        let logger = tracing_subscriber::fmt()
            .with_env_filter(EnvFilter::try_new(&self.log).context("--log is not a filter")?)
            // Its complaint about a log on a full disk would go to that log, and panic.
            .log_internal_errors(false)
            .with_writer(std::io::stderr);
        match self.log_format {
            LogFormat::Text => logger.with_ansi(std::io::stderr().is_terminal()).init(),
            LogFormat::Json => logger
                .json()
                .flatten_event(true)
                .with_span_list(false)
                .init(),
        }
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
        Ok(())
    }
}

/// Tunes glibc's allocator, unless the user has. It reads its settings only at a program's start,
/// so this replaces the process with itself. If that fails, it goes on as it is.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn tune_allocator() {
    use std::env;
    use std::os::unix::process::CommandExt;

    const SETTINGS: [(&str, usize); 3] = [
        // It would make eight heaps a core, and what is freed in one is of no use to the others. As
        // fits move between threads, each heap would grow to its own peak.
        ("MALLOC_ARENA_MAX", 2),
        // These keep one cycle's working memory for the next, which is up to a third slower without.
        // They are the ceilings that glibc would raise them to by itself, given large enough blocks.
        ("MALLOC_TRIM_THRESHOLD_", 64 << 20),
        ("MALLOC_MMAP_THRESHOLD_", 32 << 20),
    ];
    if SETTINGS.iter().all(|(name, _)| env::var_os(name).is_none())
        && let Ok(program) = env::current_exe()
    {
        let settings = SETTINGS.map(|(name, value)| (name, value.to_string()));
        let mut again = std::process::Command::new(program);
        let _failure = again.args(env::args_os().skip(1)).envs(settings).exec();
    }
}

/// A write past `ulimit -f` ends a process. With the signal caught, it fails as on a full disk.
#[cfg(unix)]
fn survive_file_size_limit() -> std::io::Result<()> {
    let too_large = rustix::process::Signal::XFSZ.as_raw();
    tokio::signal::unix::signal(too_large.into()).map(drop)
}

/// A token that is cancelled by Ctrl-C or SIGTERM. Call it inside a runtime.
pub fn stop_on_signal() -> std::io::Result<CancellationToken> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    let stop = CancellationToken::new();
    let signalled = stop.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        }
        tracing::info!("stopping");
        signalled.cancel();
    });
    Ok(stop)
}
