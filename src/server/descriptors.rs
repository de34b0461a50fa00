//! How many connections a process can keep open.

/// Each stream looks at the database twice a second.
const MOST_STREAMS: u64 = 1_000;
/// For the database, the log and the runtime.
const RESERVED: u64 = 32;

/// How many streams of events may be open, so that as many descriptors are left for requests.
pub fn room_for_streams() -> usize {
    (allowed().saturating_sub(RESERVED) / 2).min(MOST_STREAMS) as usize
}

/// Raises the soft limit first, which is as low as 256 on macOS.
#[cfg(unix)]
fn allowed() -> u64 {
    use rustix::process::{Resource, getrlimit, setrlimit};

    /// The most that every macOS grants.
    const WANTED: u64 = 10_240;
    let mut limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < WANTED) {
        limit.current = Some(limit.maximum.map_or(WANTED, |most| most.min(WANTED)));
        setrlimit(Resource::Nofile, limit).ok();
    }
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

#[cfg(not(unix))]
fn allowed() -> u64 {
    u64::MAX
}
