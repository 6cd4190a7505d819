//! What a handler is given, and the threads that its work runs on.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use ciyi::{Explorer, Job, Workspace};

use crate::access::{CookieNames, Gate, Rights};
use crate::connections::Connection;
use crate::failure::Failure;
use crate::turns::Turns;
use crate::visitors::{self, Queue};

/// What all of a server's requests share.
pub(crate) struct Shared {
    pub gate: Gate,
    /// For the owner and the reviewers.
    pub explorer: Arc<Explorer>,
    /// An explorer holds its locks for as long as it takes to open or work out a thing. Visitors
    /// have their own, so that nobody else waits there for a thread of low priority.
    visitors_explorer: Arc<Explorer>,
    visitors_queue: Queue,
    pub downloads: Turns,
}

impl Shared {
    pub fn new(workspace: Workspace, gate: Gate) -> Self {
        Self {
            gate,
            explorer: Arc::new(Explorer::new(workspace.clone())),
            visitors_explorer: Arc::new(Explorer::new(workspace)),
            visitors_queue: Queue::new(
                rayon::current_num_threads().max(visitors::MIN_RUNNING),
                visitors::MAX_WAITING,
                visitors::TIME_LIMIT,
            ),
            downloads: Turns::default(),
        }
    }
}

/// The workspace, and what this request may have of it.
#[derive(Clone)]
pub(crate) struct App {
    pub explorer: Arc<Explorer>,
    pub rights: Rights,
    /// Cancelled once nobody waits for the answer.
    pub job: Job,
    pub cookies: CookieNames,
    pub shared: Arc<Shared>,
    connection: Arc<Connection>,
}

impl<S: Sync> FromRequestParts<S> for App {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        parts.extensions.remove().ok_or(Failure::Internal)
    }
}

/// When a client hangs up, the future that answers it is dropped, and this with it.
struct CancelOnDrop(Job);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl App {
    pub fn new(
        shared: &Arc<Shared>,
        connection: &Arc<Connection>,
        rights: Rights,
        cookies: CookieNames,
    ) -> Self {
        let explorer = match rights.is_visitor() {
            true => &shared.visitors_explorer,
            false => &shared.explorer,
        };
        Self {
            explorer: explorer.clone(),
            rights,
            job: Job::default(),
            cookies,
            shared: shared.clone(),
            connection: connection.clone(),
        }
    }

    /// It is the client's turn, to read or to ask again. A visitor has only so long for that.
    pub fn wait_for_client(&self) {
        if self.rights.is_visitor() {
            self.connection.start_clock();
        }
    }

    /// Answers on a worker thread, since searching and reading files would stall other requests.
    pub async fn answer<R: IntoResponse>(
        self,
        work: impl FnOnce(&Self) -> Result<R, Failure> + Send + 'static,
    ) -> Response {
        let _cancel = CancelOnDrop(self.job.clone());
        let shared = self.shared.clone();
        let is_visitor = self.rights.is_visitor();
        let answer = move || work(&self).into_response();
        if is_visitor {
            return shared.visitors_queue.run(answer).await.into_response();
        }
        let answered = tokio::task::spawn_blocking(answer).await;
        answered.map_err(|_| Failure::Internal).into_response()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::TcpStream;
    use std::time::Duration;

    use axum::routing::get;
    use axum::{Router, middleware};
    use tokio::net::TcpListener;
    use tokio::sync::mpsc;
    use tokio::time::{sleep, timeout};

    use super::*;
    use crate::access::Tokens;
    use crate::connections::serve;
    use crate::guard::guard;

    #[tokio::test]
    async fn hanging_up_cancels_the_job() {
        let (sender, mut jobs) = mpsc::unbounded_channel();
        let endless = move |app: App| {
            app.answer(move |app| {
                sender.send(app.job.clone()).unwrap();
                while app.job.check().is_ok() {
                    std::thread::sleep(Duration::from_millis(1));
                }
                Ok(())
            })
        };
        let gate = Gate {
            tokens: Tokens::new(None, &[]).unwrap(),
            public: Vec::new(),
            is_personal: false,
            port: 0,
        };
        let shared = Arc::new(Shared::new(Workspace::new("unused"), gate));
        let routes = Router::new().route("/", get(endless));
        let routes = routes.layer(middleware::from_fn_with_state(shared, guard));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut visitor = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        tokio::spawn(async { serve(listener, routes, None, &Job::default()).await });

        visitor.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
        let job = jobs.recv().await.unwrap();
        assert!(job.check().is_ok());
        drop(visitor);
        let cancelled = async {
            while job.check().is_ok() {
                sleep(Duration::from_millis(1)).await;
            }
        };
        // Sooner than the time limit would cancel it.
        timeout(visitors::TIME_LIMIT / 2, cancelled).await.unwrap();
    }
}
