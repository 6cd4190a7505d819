//! `fetch` and `info`.

use std::io::{IsTerminal, stdin};

use ciyi::{Dataset, Error, FetchOptions, Info, Result};
use clap::Args;

use super::Context;

use super::vectors::models_table;
use super::wordnet::{describe_import, describe_lexicon};

use crate::printer::count;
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
    /// Replace a different lexicon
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
            return Err(Error::Invalid(message.into()));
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
    out.print(&workspace.info(job)?, |info: &Info| {
        let wordnet = info
            .wordnet
            .as_ref()
            .map_or_else(|| "none".into(), describe_lexicon);
        let senses = info.senses.as_ref().map_or_else(
            || "none".into(),
            |senses| {
                let stale = if senses.stale {
                    " (stale: the wordnet has changed)"
                } else {
                    ""
                };
                format!("{} from {}{stale}", count(senses.vectors), senses.model)
            },
        );
        format!(
            "Workspace: {}\nWordnet: {wordnet}\nSense vectors: {senses}\n\n{}\nNext:\n  {}",
            info.workspace.display(),
            models_table(&info.models),
            info.next.join("\n  "),
        )
    })
}
