//! `serve` and `demo`.

use std::net::IpAddr;

use ciyi::Result;
use ciyi_web::{Options, Private, Server};
use clap::Args;

use crate::args::BuildArgs;
use crate::context::Context;
use crate::progress::note;

#[derive(Args)]
pub struct Serve {
    /// The address to listen on. On any but loopback, private things need a token
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// 0 picks any free port [default: 8720, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The owner's token, which private things then need on loopback too [default: a new one]
    #[arg(long, env = "CIYI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Let anyone have these without the token: wordnet, corpus, downloads
    #[arg(long, value_delimiter = ',', value_name = "WHAT")]
    public: Vec<Private>,
    /// Print a link that lets its holder review under this name; repeat it for each reviewer
    #[arg(long = "reviewer", value_name = "NAME")]
    reviewers: Vec<String>,
}

impl Serve {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let Self {
            host,
            port,
            token,
            public,
            reviewers,
        } = self;
        if !context.workspace.needed_lexicon_flag().is_empty() {
            // For its error, if the name is mistyped.
            context.workspace.desk()?;
        }
        if host
            .trim_matches(['[', ']'])
            .parse()
            .is_ok_and(|ip: IpAddr| ip.is_unspecified())
        {
            note(
                "In a link for another machine, put this one's name or address in the place of 127.0.0.1.",
            );
        }
        let server = Server::bind(
            context.workspace.clone(),
            Options {
                host,
                port,
                token,
                public,
                reviewers,
            },
        )?;
        serve(server, context)
    }
}

#[derive(Args)]
pub struct Demo {
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// 0 picks any free port [default: 8720, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    encoder: BuildArgs,
}

impl Demo {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let demo = context
            .workspace
            .demo(&self.encoder.options(false), &context.job)?;
        note(&format!(
            "To use the demo in a terminal: ciyi -w {:?} near 啤酒",
            demo.root()
        ));
        let server = Server::bind(
            demo,
            Options {
                port: self.port,
                ..Options::default()
            },
        )?;
        if !self.no_open && open::that_detached(server.links().owner).is_err() {
            context
                .job
                .warn("no browser could be opened; open the address yourself");
        }
        serve(server, context)
    }
}

fn serve(server: Server, Context { job, out, .. }: &mut Context) -> Result<()> {
    let links = server.links();
    out.print(&links, |links| {
        let mut text = format!("Serving on {} (Ctrl-C stops it)\n", links.url);
        if links.owner != links.url {
            text += &format!("Through a proxy, or as another user: {}\n", links.owner);
        }
        for reviewer in &links.reviewers {
            text += &format!("For {}: {}\n", reviewer.name, reviewer.url);
        }
        text
    })?;
    out.flush()?;
    server.run(job)
}
