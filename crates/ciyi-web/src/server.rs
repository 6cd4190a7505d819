//! The routes, and the socket that they are served on.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use ciyi::{Error, Explorer, Job, Result, Workspace};

use crate::access::{self, Gate, Private, Rights};
use crate::failure::Failure;
use crate::pages::review;
use crate::{api, assets, downloads, pages};

const DEFAULT_PORT: u16 = 8720;

/// Where to listen, and who may see what.
#[derive(Clone, Debug)]
pub struct Options {
    /// An address or a host name.
    pub host: String,
    /// 0 picks any free port. Without one, the default port is tried first.
    pub port: Option<u16>,
    /// The token for private things. Without one, loopback needs none and any other address gets
    /// a new one.
    pub token: Option<String>,
    /// What anyone may have without the token.
    pub public: Vec<Private>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            host: "127.0.0.1".into(),
            port: None,
            token: None,
            public: Vec::new(),
        }
    }
}

/// A server that is listening, and answers once it is run.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    gate: Arc<Gate>,
    explorer: Arc<Explorer>,
}

impl Server {
    /// Takes the address.
    pub fn bind(workspace: Workspace, options: Options) -> Result<Self> {
        let host = options.host.trim_matches(['[', ']']);
        let listener = match options.port {
            Some(port) => TcpListener::bind((host, port)),
            None => {
                TcpListener::bind((host, DEFAULT_PORT)).or_else(|_| TcpListener::bind((host, 0)))
            }
        };
        let listener = listener.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        Ok(Self {
            listener,
            address,
            gate: Arc::new(Gate::new(address.ip(), options.token, options.public)?),
            explorer: Arc::new(Explorer::new(workspace)),
        })
    }

    /// The owner's address for it, with the token if there is one.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let token = self.gate.token().map(|token| format!("?token={token}"));
        format!("http://{address}/{}", token.unwrap_or_default())
    }

    /// Answers requests until the job is cancelled.
    pub fn run(self, job: &Job) -> Result<()> {
        let explorer = self.explorer.clone();
        std::thread::spawn(move || explorer.warm_up());
        let app = routes()
            .layer(middleware::from_fn_with_state(self.gate, access::guard))
            .with_state(self.explorer);
        // A fixed number of workers, so that memory does not follow the number of clients.
        let workers = 2 * std::thread::available_parallelism().map_or(1, usize::from) + 2;
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime = runtime
            .worker_threads(1)
            .max_blocking_threads(workers)
            .enable_all()
            .build();
        let job = job.clone();
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let cancelled = async move {
                while job.check().is_ok() {
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            };
            axum::serve(listener, app)
                .with_graceful_shutdown(cancelled)
                .await
        };
        runtime
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(cannot_listen)
    }
}

fn cannot_listen(error: std::io::Error) -> Error {
    Error::Invalid(format!(
        "cannot listen there ({error}); choose another --port or --host"
    ))
}

fn routes() -> Router<Arc<Explorer>> {
    Router::new()
        .route("/", get(pages::explore))
        .route("/review", get(review::page).post(review::decide))
        .route("/review.csv", get(review::sheet))
        .route(
            "/sense",
            get(review::sense_page).post(review::undo_on_sense_page),
        )
        .route("/report", get(review::report))
        .route("/api/decisions", post(review::decide_by_api))
        .route("/api/queue", get(api::queue))
        .route("/map.svg", get(downloads::map))
        .route("/table.csv", get(downloads::table))
        .route("/api/near", get(api::near))
        .route("/api/map", get(api::map))
        .route("/api/complete", get(api::complete))
        .route(
            "/api/senses",
            get(api::senses).post(review::define::define_by_api),
        )
        .route("/api/concordance", get(api::concordance))
        .route("/api/tag", get(api::tag))
        .route("/tag", get(pages::tag::page))
        .route("/discover", get(review::discover))
        .route(
            "/define",
            get(review::define::edit).post(review::define::define),
        )
        .route("/define/hypernyms", get(review::define::hypernyms))
        .route("/api/models", get(api::models))
        .route("/api/models/{name}/vectors.txt", get(downloads::model))
        .route("/api/openapi.json", get(assets::openapi))
        .route("/assets/{name}", get(assets::asset))
        .fallback(async || {
            Failure::from(Error::Missing("there is no such page; start at /".into()))
        })
}

/// The workspace, and what this request may have of it.
#[derive(Clone)]
pub(crate) struct App {
    pub explorer: Arc<Explorer>,
    pub rights: Rights,
}

impl FromRequestParts<Arc<Explorer>> for App {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        explorer: &Arc<Explorer>,
    ) -> Result<Self, Self::Rejection> {
        Ok(Self {
            explorer: explorer.clone(),
            rights: parts.extensions.get().cloned().unwrap_or_default(),
        })
    }
}

impl App {
    /// Answers on a worker thread, since searching and reading files would stall other requests.
    pub async fn answer<R: IntoResponse>(
        self,
        work: impl FnOnce(&Self) -> Result<R, Failure> + Send + 'static,
    ) -> Response {
        let answer = move || {
            work(&self)
                .map_err(|failure| failure.for_visitor(&self.rights))
                .into_response()
        };
        tokio::task::spawn_blocking(answer)
            .await
            .unwrap_or_else(|_| Failure::internal().into_response())
    }
}
