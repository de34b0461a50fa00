//! An empty file that shows whether any process still has it open.
//!
//! As standard input it passes down to the supervisor and the program, and it is let go when the
//! last of them dies. Unlike a process id, it cannot go stale.

pub use platform::{hold, is_held};

/// A lock belongs to the open file, which children share.
#[cfg(unix)]
mod platform {
    use std::fs::{File, TryLockError};
    use std::io;
    use std::path::Path;

    pub fn hold(path: &Path) -> io::Result<File> {
        let file = File::create_new(path)?;
        file.lock()?;
        Ok(file)
    }

    pub fn is_held(path: &Path) -> io::Result<bool> {
        match File::open(path)?.try_lock_shared() {
            Ok(()) => Ok(false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

/// A lock belongs to one process, but a refusal to share lasts until the last handle is closed.
#[cfg(windows)]
mod platform {
    use std::fs::File;
    use std::io;
    use std::os::windows::fs::OpenOptionsExt;
    use std::path::Path;

    const ERROR_SHARING_VIOLATION: i32 = 32;

    pub fn hold(path: &Path) -> io::Result<File> {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        options.share_mode(0).open(path)
    }

    pub fn is_held(path: &Path) -> io::Result<bool> {
        match File::open(path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(true),
            opened => opened.map(|_| false),
        }
    }
}
