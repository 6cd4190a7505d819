//! Running Rust's work from Python: without the GIL, with progress, and stopped by Ctrl-C.

use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use ciyi::{Error, Job, ReadOptions};
use pyo3::exceptions::{
    PyConnectionError, PyKeyError, PyKeyboardInterrupt, PyLookupError, PyOSError, PyValueError,
};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

/// How many threads are wanted, and the pool with the process that made it. A forked process has
/// none of its parent's threads, and so needs a pool of its own.
type Pool = (usize, Option<(u32, Arc<ThreadPool>)>);
static POOL: Mutex<Pool> = Mutex::new((0, None));

/// Sets how many threads later calls use; 0 means all cores.
#[pyfunction]
pub fn set_threads(threads: usize) {
    let (wanted, pool) = &mut *POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::replace(wanted, threads) != threads {
        pool.take_if(|(process, _)| *process == std::process::id());
    }
}

fn pool() -> PyResult<Arc<ThreadPool>> {
    let (threads, pool) = &mut *POOL.lock().unwrap_or_else(PoisonError::into_inner);
    // Dropping the parent's pool would take locks that its threads may have held.
    std::mem::forget(pool.take_if(|(process, _)| *process != std::process::id()));
    if let Some((_, pool)) = pool {
        return Ok(pool.clone());
    }
    let new = ThreadPoolBuilder::new()
        .num_threads(*threads)
        .build()
        .map_err(|error| PyOSError::new_err(error.to_string()))?;
    Ok(pool.insert((std::process::id(), Arc::new(new))).1.clone())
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
    let pool = pool()?;
    py.detach(|| pool.install(work)).map_err(raise)
}

/// For work that takes longer. This thread watches for signals meanwhile.
pub fn long<T: Send>(py: Python, work: impl FnOnce(&Job) -> ciyi::Result<T> + Send) -> PyResult<T> {
    let (pool, job) = (pool()?, &Job::new(ciyi_cli::Terminal::default()));
    py.detach(|| {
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

/// A result as the dicts and lists that `--json` prints.
pub fn plain(py: Python, value: impl Serialize) -> PyResult<Py<PyAny>> {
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
