//! Accepts connections, and closes those of visitors who neither ask nor read.
//!
//! A connection's clock runs while the server waits for a client who is not known to be the owner
//! or a reviewer. When too many are waited for, the longest wait ends, and no newcomer is refused.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::{Extension, Router};
use ciyi::Job;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};
use tower_layer::Layer;

use crate::access::OwnUser;

/// How long a visitor may take to send a request, or to read on in an answer.
const PATIENCE: Duration = Duration::from_secs(30);
/// Some 80 browsers between clicks. Each opens a new connection if its old one was closed.
const MAX_WAITED_FOR: u64 = 512;
/// For each connection and direction. It holds the longest address and its headers.
const BUFFER_BYTES: usize = 192 << 10;
/// How often the clocks and the job are looked at.
const TICK: Duration = Duration::from_millis(100);

/// What the requests on one connection share.
pub(crate) struct Connection {
    /// See [`OwnUser::may_be_behind`].
    pub may_be_own_user: bool,
    waited_for_since: Mutex<Option<Instant>>,
}

impl Connection {
    fn clock(&self) -> MutexGuard<'_, Option<Instant>> {
        let clock = self.waited_for_since.lock();
        clock.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn start_clock(&self) {
        *self.clock() = Some(Instant::now());
    }

    pub fn stop_clock(&self) {
        *self.clock() = None;
    }
}

struct Open {
    connection: Arc<Connection>,
    task: AbortHandle,
}

/// Serves until the job is cancelled. With `own_user`, it finds out whose each connection is.
pub(crate) async fn serve(
    listener: TcpListener,
    routes: Router,
    own_user: Option<OwnUser>,
    job: &Job,
) {
    // Half of the files that the process may open are left for the workspace and the reviewers.
    let files = rlimit::increase_nofile_limit(4 * MAX_WAITED_FOR).unwrap_or(u64::MAX);
    let room = MAX_WAITED_FOR.min(files / 2) as usize;
    let shutdown = GracefulShutdown::new();
    let mut http = http1::Builder::new();
    http.max_buf_size(BUFFER_BYTES);
    let mut open = Vec::new();
    while job.check().is_ok() {
        close_overdue(&mut open, room, Instant::now());
        let (stream, client) = match timeout(TICK, listener.accept()).await {
            Ok(Ok(accepted)) => accepted,
            // The system is out of something, which time may mend.
            Ok(Err(_)) => {
                sleep(TICK).await;
                continue;
            }
            Err(_) => continue,
        };
        let server = stream.local_addr().ok();
        let is_behind = |(user, server): (OwnUser, _)| user.may_be_behind(client, server);
        let connection = Arc::new(Connection {
            may_be_own_user: own_user.zip(server).is_some_and(is_behind),
            waited_for_since: Mutex::new(Some(Instant::now())),
        });
        let service = Extension(connection.clone()).layer(routes.clone());
        let served = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service));
        let task = tokio::spawn(shutdown.watch(served)).abort_handle();
        open.push(Open { connection, task });
    }
    drop(listener);
    let _ = timeout(PATIENCE, shutdown.shutdown()).await;
}

/// Connections come one at a time, so ending one wait makes room.
fn close_overdue(open: &mut Vec<Open>, room: usize, now: Instant) {
    let clocks = open.iter().filter_map(|one| *one.connection.clock());
    let is_full = clocks.clone().count() > room;
    let longest = clocks.min().filter(|_| is_full);
    open.retain(|one| {
        let is_overdue = |since| now.duration_since(since) > PATIENCE || Some(since) == longest;
        if one.connection.clock().is_some_and(is_overdue) {
            one.task.abort();
            return false;
        }
        !one.task.is_finished()
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_longest_wait_ends_first_and_a_stopped_clock_never() {
        let start = Instant::now();
        let after = |seconds| start + Duration::from_secs(seconds);
        let clocks = [None, Some(after(2)), Some(after(1)), Some(after(3))];
        let mut open = Vec::from(clocks.map(|since| Open {
            connection: Arc::new(Connection {
                may_be_own_user: false,
                waited_for_since: Mutex::new(since),
            }),
            task: tokio::spawn(std::future::pending::<()>()).abort_handle(),
        }));
        let mut left = |room, now| {
            close_overdue(&mut open, room, now);
            Vec::from_iter(open.iter().map(|one| *one.connection.clock()))
        };
        assert_eq!(left(3, after(4)), clocks);
        assert_eq!(left(2, after(4)), [None, Some(after(2)), Some(after(3))]);
        assert_eq!(left(2, after(3) + PATIENCE), [None, Some(after(3))]);
        assert_eq!(left(0, after(9999)), [None]);
    }
}
