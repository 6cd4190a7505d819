//! Running Rust's work from Python: without the GIL, with progress, and stopped by Ctrl-C.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use ciyi::{Error, Job, ReadOptions};
use pyo3::exceptions::{
    PyConnectionError, PyKeyError, PyKeyboardInterrupt, PyLookupError, PyOSError, PyValueError,
};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

/// Enough that a program's threads seldom wait for a pool to start.
const MAX_IDLE_POOLS: usize = 8;

/// The pools that no call is using.
///
/// Calls from different Python threads never share a pool. A rayon thread that waits for its own
/// tasks runs others meanwhile, so it could take up a second call, which may want a lock that the
/// first one holds.
struct Pools {
    /// How many threads each has.
    threads: usize,
    /// The process that made them.
    process: u32,
    idle: Vec<ThreadPool>,
}

/// Only a thread that has the GIL may call this, so that no process forks while it is locked.
fn pools() -> MutexGuard<'static, Pools> {
    static POOLS: Mutex<Pools> = Mutex::new(Pools {
        threads: 0,
        process: 0,
        idle: Vec::new(),
    });
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if pools.process != process {
        pools.process = process;
        // A forked process has none of its parent's threads. Dropping their pools would take locks
        // that they may have held.
        std::mem::forget(std::mem::take(&mut pools.idle));
    }
    pools
}

/// Sets how many threads each later call uses; 0 means all cores.
#[pyfunction]
pub fn set_threads(threads: usize) {
    let mut pools = pools();
    if pools.threads != threads {
        pools.threads = threads;
        pools.idle.clear();
    }
}

/// Runs `call` without the GIL, and with a pool that no other call is using.
fn with_pool<T: Send>(
    py: Python,
    call: impl FnOnce(&ThreadPool) -> PyResult<T> + Send,
) -> PyResult<T> {
    let threads = pools().threads;
    let idle = pools().idle.pop();
    let pool = idle
        .map_or_else(|| ThreadPoolBuilder::new().num_threads(threads).build(), Ok)
        .map_err(|error| PyOSError::new_err(error.to_string()))?;
    let result = py.detach(|| call(&pool));
    let mut pools = pools();
    if pools.threads == threads && pools.idle.len() < MAX_IDLE_POOLS {
        pools.idle.push(pool);
    }
    result
}

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Io { source, .. } => std::io::Error::new(source.kind(), message).into(),
        Error::Corrupt { .. } => PyOSError::new_err(message),
        Error::Input { .. } | Error::Invalid(_) => PyValueError::new_err(message),
        Error::Missing(_) => PyLookupError::new_err(message),
        Error::UnknownWord { .. } => PyKeyError::new_err(message),
        Error::Network(_) => PyConnectionError::new_err(message),
        Error::Cancelled => PyKeyboardInterrupt::new_err(message),
    }
}

/// For work that takes milliseconds.
pub fn quick<T: Send>(py: Python, work: impl FnOnce() -> ciyi::Result<T> + Send) -> PyResult<T> {
    with_pool(py, |pool| pool.install(work).map_err(raise))
}

/// For work that takes longer. This thread watches for signals meanwhile.
pub fn long<T: Send>(py: Python, work: impl FnOnce(&Job) -> ciyi::Result<T> + Send) -> PyResult<T> {
    let job = &Job::new(ciyi_cli::Terminal::default());
    with_pool(py, |pool| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move |_| _ = sender.send(work(job)));
            loop {
                match receiver.recv_timeout(Duration::from_millis(50)) {
                    Ok(result) => return result.map_err(raise),
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| job.cancel())?
                    }
                    // The scope passes the work's panic on.
                    Err(mpsc::RecvTimeoutError::Disconnected) => {
                        return Err(raise(Error::Cancelled));
                    }
                }
            }
        })
    })
}

pub type Plain = PyResult<Py<PyAny>>;

/// A result as the dicts and lists that `--json` prints.
pub fn plain(py: Python, value: impl Serialize) -> Plain {
    let json = serde_json::to_string(&value).map_err(invalid)?;
    Ok(py.import("json")?.call_method1("loads", (json,))?.unbind())
}

pub fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// One of the names that the command line takes.
pub fn parse<T: FromStr<Err: ToString>>(name: &str) -> PyResult<T> {
    name.parse().map_err(invalid)
}

/// Checks a confidence, so that a percentage is not taken for one.
pub fn probability(confidence: Option<f32>) -> PyResult<Option<f32>> {
    match confidence {
        Some(number) if !(0.0..=1.0).contains(&number) => {
            Err(invalid("give a confidence from 0 to 1"))
        }
        _ => Ok(confidence),
    }
}

pub fn reading(encoding: Option<&str>, skip_invalid: bool) -> PyResult<ReadOptions> {
    Ok(ReadOptions {
        encoding: encoding.map(parse).transpose()?,
        skip_invalid,
    })
}

/// The workspace that the command line would use.
pub fn open(path: Option<PathBuf>) -> PyResult<ciyi::Workspace> {
    let path = path.or_else(|| std::env::var_os("CIYI_WORKSPACE").map(PathBuf::from));
    path.map_or_else(ciyi::Workspace::for_user, |path| {
        Ok(ciyi::Workspace::new(path))
    })
    .map_err(raise)
}
