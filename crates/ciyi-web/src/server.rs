//! A server's socket and links.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::middleware;
use ciyi::{Error, Job, Result, Workspace};
use serde::Serialize;

use crate::access::{Gate, OwnUser, Private, Tokens};
use crate::app::Shared;
use crate::connections;
use crate::guard::guard;
use crate::routes::routes;

const DEFAULT_PORT: u16 = 8720;

/// Where to listen, and who may see what. On loopback with none of the last three, a request
/// that comes directly from the server's own user needs no token.
#[derive(Clone, Debug)]
pub struct Options {
    /// An address or a host name.
    pub host: String,
    /// 0 picks any free port. Without one, the default port is tried first.
    pub port: Option<u16>,
    /// The owner's token. Without one, a new one is made.
    pub token: Option<String>,
    /// What anyone may have without a token.
    pub public: Vec<Private>,
    /// The names of those who get a link to review by.
    pub reviewers: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            host: "127.0.0.1".into(),
            port: None,
            token: None,
            public: Vec::new(),
            reviewers: Vec::new(),
        }
    }
}

/// The ways into a server.
#[derive(Clone, Debug, Serialize)]
pub struct Links {
    /// The owner's, with the token unless a direct request needs none.
    pub url: String,
    /// The owner's with the token, which works through a proxy too.
    pub owner: String,
    /// The reviewers'.
    pub reviewers: Vec<ReviewerLink>,
}

/// A link that lets its holder review under one name.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewerLink {
    /// The name.
    pub name: String,
    /// The link.
    pub url: String,
}

/// A server that is listening, and answers once it is run.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    shared: Arc<Shared>,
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
        let gate = Gate {
            is_personal: address.ip().is_loopback()
                && options.token.is_none()
                && options.public.is_empty()
                && options.reviewers.is_empty(),
            tokens: Tokens::new(options.token, &options.reviewers)?,
            public: options.public,
            port: address.port(),
        };
        Ok(Self {
            listener,
            address,
            shared: Arc::new(Shared::new(workspace, gate)),
        })
    }

    /// The owner's and the reviewers' links.
    pub fn links(&self) -> Links {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let gate = &self.shared.gate;
        let owner = format!("http://{address}/?token={}", gate.tokens.owner);
        let reviewers = gate.tokens.reviewers.iter().map(|reviewer| ReviewerLink {
            name: reviewer.name.clone(),
            url: format!("http://{address}/review?token={}", reviewer.token),
        });
        Links {
            url: match gate.is_personal {
                true => format!("http://{address}/"),
                false => owner.clone(),
            },
            owner,
            reviewers: reviewers.collect(),
        }
    }

    /// Answers requests until the job is cancelled.
    pub fn run(self, job: &Job) -> Result<()> {
        let explorer = self.shared.explorer.clone();
        std::thread::spawn(move || explorer.warm_up());
        let is_personal = self.shared.gate.is_personal;
        let own_user = is_personal.then(|| OwnUser::of_listener(self.address));
        let routes = routes().layer(middleware::from_fn_with_state(self.shared, guard));
        // A fixed number of workers, so that memory does not follow the number of clients.
        let workers = 2 * std::thread::available_parallelism().map_or(1, usize::from) + 2;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(workers)
            .enable_all()
            .build();
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            connections::serve(listener, routes, own_user, job).await;
            Ok(())
        };
        runtime
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(cannot_listen)
    }
}

fn cannot_listen(error: std::io::Error) -> Error {
    Error::invalid(format!(
        "cannot listen there ({error}); choose another --port or --host"
    ))
}
