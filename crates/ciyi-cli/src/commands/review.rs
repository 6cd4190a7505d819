//! The commands of `relations` that make and show decisions.

use std::path::PathBuf;

use ciyi::{Author, Decision, Proposal, Result, Verdict, login_name};
use clap::{Args, Subcommand};

use super::Context;
use crate::args::ReadArgs;
use crate::printer::{count, table};

#[derive(Args)]
pub struct AuthorArgs {
    /// Your name in the log [default: your login name]
    #[arg(long, env = "CIYI_REVIEWER", value_name = "NAME")]
    reviewer: Option<String>,
    /// Override what others have said, which settles a disagreement
    #[arg(long)]
    settle: bool,
}

impl AuthorArgs {
    pub fn author(self) -> Author {
        Author {
            reviewer: self.reviewer.unwrap_or_else(login_name),
            settles: self.settle,
        }
    }
}

#[derive(Args)]
pub struct VerdictArgs {
    /// The id of the more specific sense
    hyponym: String,
    /// The id of the more general sense
    hypernym: String,
    /// A note to keep with the decision
    #[arg(long, default_value = "", hide_default_value = true)]
    note: String,
    #[command(flatten)]
    author: AuthorArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say that one sense is a kind of another
    Accept(VerdictArgs),
    /// Say that it is not; this also retracts a link that the wordnet has
    Reject {
        #[command(flatten)]
        verdict: VerdictArgs,
        /// No sense of the word is a kind of any sense of the head
        #[arg(long)]
        not_a_kind: bool,
        /// The two senses are synonyms
        #[arg(long, conflicts_with = "not_a_kind")]
        synonyms: bool,
    },
    /// Take back your last decision
    Undo(AuthorArgs),
    /// List every decision
    Log {
        /// Only the opinions on links that are held back
        #[arg(long)]
        unsettled: bool,
        /// Write the whole log to a file, for `relations import` in another workspace
        #[arg(long, value_name = "FILE", conflicts_with = "unsettled")]
        export: Option<PathBuf>,
        /// Replace that file if it exists
        #[arg(long, requires = "export")]
        force: bool,
    },
    /// Merge an exported log, or take the verdicts of a sheet from `relations suggest --sheet`
    Import {
        file: PathBuf,
        #[command(flatten)]
        author: AuthorArgs,
        #[command(flatten)]
        read: ReadArgs,
    },
}

impl Command {
    pub fn run(self, Context { workspace, out, .. }: &mut Context) -> Result<()> {
        let decide = |verdict,
                      VerdictArgs {
                          hyponym,
                          hypernym,
                          note,
                          author,
                      }| {
            let proposal = Proposal {
                verdict,
                hyponym,
                hypernym,
                method: "manual".into(),
                confidence: None,
                note,
            };
            workspace.decide(&author.author(), &[proposal])
        };
        let (heading, decisions) = match self {
            Self::Accept(verdict) => ("Logged", decide(Verdict::Accept, verdict)?),
            Self::Reject {
                verdict,
                not_a_kind: true,
                ..
            } => ("Logged", decide(Verdict::NotAKind, verdict)?),
            Self::Reject {
                verdict,
                synonyms: true,
                ..
            } => ("Logged", decide(Verdict::Synonyms, verdict)?),
            Self::Reject { verdict, .. } => ("Logged", decide(Verdict::Reject, verdict)?),
            Self::Undo(author) => ("Undone", workspace.log().undo(&author.author().reviewer)?),
            Self::Import { file, author, read } => (
                "New",
                workspace.import_decisions(&file, read.options(), &author.author())?,
            ),
            Self::Log {
                export: Some(path),
                force,
                ..
            } => {
                let written = workspace.export_log(out.file(&path, force)?)?;
                let summary = serde_json::json!({ "decisions": written });
                return out.print(&summary, |_| {
                    format!("Wrote {} decisions to {}.", count(written), path.display())
                });
            }
            Self::Log {
                unsettled: false, ..
            } => ("Decisions", workspace.log().decisions()?),
            Self::Log { .. } => {
                let review = workspace.review()?;
                (
                    "Unsettled",
                    review
                        .unsettled()
                        .flat_map(|judgement| judgement.opinions.clone())
                        .collect(),
                )
            }
        };
        out.print_each(&decisions, |decisions| {
            format!(
                "{heading}: {}\n{}",
                count(decisions.len()),
                log_table(decisions)
            )
        })
    }
}

pub fn log_table(decisions: &[Decision]) -> String {
    if decisions.is_empty() {
        return String::new();
    }
    let rows = decisions.iter().map(|d| {
        let time = d
            .time
            .chars()
            .take(19)
            .collect::<String>()
            .replace('T', " ");
        let (lower, upper) = (
            format!("{} {}", d.hyponym, d.word),
            format!("{} {}", d.hypernym, d.head),
        );
        vec![
            time,
            d.reviewer.clone(),
            d.verdict.name().into(),
            lower,
            upper,
            d.method.clone(),
            d.wording
                .as_ref()
                .map_or(&d.note, |wording| &wording.definition)
                .clone(),
        ]
    });
    table(
        &[
            "time (UTC)",
            "reviewer",
            "verdict",
            "hyponym",
            "hypernym",
            "method",
            "note",
        ],
        rows,
    )
}
