//! `fetch`, `info` and `remove`.

use std::io::{IsTerminal, stdin};

use ciyi::catalogue::{Kind, Removed, Status};
use ciyi::{Dataset, Error, FetchOptions, Info, Result};
use clap::Args;
use indicatif::DecimalBytes;

use super::wordnet::describe_import;
use crate::context::Context;
use crate::printer::{count, table};
use crate::progress::note;

#[derive(Args)]
pub struct Fetch {
    /// cwn, moedict, wikipedia or benchmarks
    dataset: Dataset,
    /// Agree to the publisher's terms without being asked
    #[arg(long)]
    accept_terms: bool,
    /// An address to download from in place of the publisher's
    #[arg(long, value_name = "URL", env = "CIYI_MIRROR")]
    mirror: Option<String>,
    /// All six parts of Wikipedia, not just the smallest
    #[arg(long)]
    all_parts: bool,
    /// Replace a different lexicon, or drop many of its senses
    #[arg(long)]
    force: bool,
}

impl Fetch {
    pub fn run(
        self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        note(&self.dataset.terms().to_string());
        if self.dataset.needs_consent() && !self.accept_terms && !consents() {
            let message =
                "the terms were not accepted; to accept them in a script, add --accept-terms";
            return Err(Error::invalid(message));
        }
        let options = FetchOptions {
            mirror: self.mirror,
            all_parts: self.all_parts,
        };
        out.print(
            &workspace.fetch(self.dataset, &options, self.force, job)?,
            |fetched| {
                let next = match (self.dataset, &fetched.imported) {
                    (_, Some(imported)) => describe_import(imported),
                    (Dataset::Wikipedia, _) => format!("Next: ciyi train {:?}", fetched.folder),
                    (Dataset::Benchmarks, _) => "Next: ciyi vectors eval word".into(),
                    _ => String::new(),
                };
                format!("The files are in {}.\n{next}", fetched.folder.display())
            },
        )
    }
}

fn consents() -> bool {
    let mut answer = String::new();
    if stdin().is_terminal() {
        note("Do you accept these terms? [y/N]");
        let _ = stdin().read_line(&mut answer);
    }
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

pub fn info(
    Context {
        workspace,
        job,
        out,
    }: &mut Context,
) -> Result<()> {
    out.print(&workspace.info(job)?, describe_info)
}

fn describe_info(info: &Info) -> String {
    let entries = match info.entries.is_empty() {
        true => "Its catalogue is empty.\n".into(),
        false => table(
            &["kind", "name", "holds>", "size>", "", "from"],
            info.entries.iter().map(entry_row),
        ),
    };
    let mut sections = vec![
        format!("Workspace: {}\n", info.workspace.display()),
        entries,
    ];
    let stale = info.entries.iter().filter(|status| status.stale);
    let stale: String = stale
        .map(|status| {
            format!(
                "  {}: {}\n",
                status.entry.describe(),
                status.changes.join("; ")
            )
        })
        .collect();
    if !stale.is_empty() {
        sections.push(format!("Stale:\n{stale}"));
    }
    sections.push(format!("Next:\n  {}", info.next.join("\n  ")));
    sections.join("\n")
}

fn entry_row(status: &Status) -> Vec<String> {
    let entry = &status.entry;
    let items = match entry.kind {
        Kind::Corpus => "tokens",
        Kind::Model => "words",
        Kind::Lexicon => "senses",
        Kind::Senses => "vectors",
        Kind::Dictionary => "characters",
    };
    vec![
        entry.kind.name().into(),
        entry.name.clone(),
        format!("{} {items}", count(entry.items)),
        DecimalBytes(status.bytes).to_string(),
        if status.stale { "stale" } else { "fresh" }.into(),
        entry.provenance.origins().join(", "),
    ]
}

#[derive(Args)]
pub struct Remove {
    /// corpus, model, lexicon, senses or dictionary
    kind: Kind,
    /// Its name, as `ciyi info` shows it [default: the one that commands use]
    #[arg(required_if_eq("kind", "model"))]
    name: Option<String>,
    /// Even if it is in use, or took minutes to make
    #[arg(long)]
    force: bool,
}

impl Remove {
    pub fn run(
        self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        let removed = workspace.remove(self.kind, self.name.as_deref(), self.force, job)?;
        let line = |removed: &Removed| {
            let what = removed.kind.describe(&removed.name);
            format!("Removed {what} ({}).\n", DecimalBytes(removed.bytes))
        };
        out.print(&removed, |removed| removed.iter().map(line).collect())
    }
}
