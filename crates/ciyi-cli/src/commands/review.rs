//! The commands of `relations` that make decisions.

use std::path::PathBuf;

use ciyi::{
    Answer, Author, Effect, IdPair, Outcome, Proposal, Request, Result, Undo, Verdict, login_name,
};
use clap::{Args, Subcommand};

use super::log::log_table;
use crate::args::{ReadArgs, probability};
use crate::context::Context;
use crate::printer::count;

#[derive(Args)]
pub struct AuthorArgs {
    /// Your name in the log [default: your login name]
    #[arg(long, env = "CIYI_REVIEWER", value_name = "NAME")]
    reviewer: Option<String>,
    /// Override what others have said, which settles a disagreement
    #[arg(long)]
    settle: bool,
    /// Say what would be logged and changed, and do nothing
    #[arg(long)]
    dry_run: bool,
}

impl AuthorArgs {
    fn author(&self) -> Author {
        Author {
            reviewer: self.reviewer.clone().unwrap_or_else(login_name),
            settles: self.settle,
            token: None,
        }
    }

    /// Carries out a request, and prints what came of it.
    pub fn act(&self, request: &Request, context: &mut Context) -> Result<()> {
        let desk = context.workspace.desk()?;
        let outcome = desk.act_or_preview(&self.author(), request, self.dry_run)?;
        if outcome.is_repeat && matches!(request, Request::Define(_)) && !context.out.json {
            return context.out.print(&outcome, |_| {
                "The wordnet says this already, so nothing was logged.".into()
            });
        }
        let heading = match (request, self.dry_run) {
            _ if outcome.is_repeat => "Logged before",
            (Request::Undo(_), true) => "Would undo",
            (Request::Undo(_), false) => "Undone",
            (Request::Redo(_), true) => "Would redo",
            (Request::Redo(_), false) => "Redone",
            (_, true) => "Would log",
            (_, false) => "Logged",
        };
        let flag = context.workspace.needed_lexicon_flag();
        let redo = format!("To bring it back: ciyi relations redo{flag}");
        let advice = match request {
            Request::Undo(_) if !self.dry_run => Some(redo.as_str()),
            Request::Define(_) if outcome.effects.iter().any(removes_examples) => {
                Some("--example replaces all of a sense's examples; --add-example keeps them.")
            }
            _ => None,
        };
        self.print(&outcome, heading, advice, context)
    }

    fn print(
        &self,
        outcome: &Outcome,
        heading: &str,
        advice: Option<&str>,
        context: &mut Context,
    ) -> Result<()> {
        for warning in &outcome.warnings {
            context.job.warn(&warning.english);
        }
        let text = || {
            let mut text = format!("{heading}: {}\n", count(outcome.decisions.len()));
            text += &log_table(&outcome.decisions);
            text += &describe_effects(&outcome.effects, self.dry_run);
            text + advice.unwrap_or_default()
        };
        // What would change is the point of a dry run, so its JSON has that too.
        match self.dry_run {
            true => context.out.print(outcome, |_| text()),
            false => context.out.print_each(&outcome.decisions, |_| text()),
        }
    }
}

#[derive(Args)]
pub struct CardArgs {
    /// The id of the more specific sense
    hyponym: String,
    /// The id of the more general sense
    hypernym: String,
    /// A note to keep with the decision
    #[arg(long, default_value = "", hide_default_value = true)]
    note: String,
    /// The confidence with which the link was suggested, so that it counts in `relations accuracy`
    #[arg(long, value_name = "P", value_parser = probability)]
    confidence: Option<f32>,
    #[command(flatten)]
    author: AuthorArgs,
}

impl CardArgs {
    fn answer(self, answer: Answer, context: &mut Context) -> Result<()> {
        let proposal = Proposal {
            confidence: self.confidence,
            note: self.note,
            ..Proposal::new(IdPair::new(&self.hyponym, &self.hypernym), answer)
        };
        self.author.act(&Request::Judge(proposal), context)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Say that one sense is a kind of another
    Accept(CardArgs),
    /// Say that it is not; this also retracts a link that the wordnet has
    Reject {
        #[command(flatten)]
        card: CardArgs,
        /// No sense of the word is a kind of any sense of the head
        #[arg(long)]
        not_a_kind: bool,
        /// The two senses are synonyms, which joins their synsets
        #[arg(long, conflicts_with = "not_a_kind")]
        synonyms: bool,
    },
    /// Say that a link runs the other way
    Reverse(CardArgs),
    /// Say that another pair of senses is right in place of a link or a suggestion
    Move {
        #[command(flatten)]
        card: CardArgs,
        /// The id of the right hyponym
        new_hyponym: String,
        /// The id of the right hypernym
        new_hypernym: String,
    },
    /// Take back your last decision
    Undo {
        /// Take back this batch of yours, from `relations log --json`
        #[arg(long, value_name = "ID")]
        batch: Option<String>,
        #[command(flatten)]
        author: AuthorArgs,
    },
    /// Bring back what you last took back
    Redo {
        /// Bring back this batch of yours, from `relations log --json`
        #[arg(long, value_name = "ID")]
        batch: Option<String>,
        #[command(flatten)]
        author: AuthorArgs,
    },
    /// Merge an exported log, or take the verdicts of a sheet from `relations queue --sheet`
    Import {
        /// The file, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        author: AuthorArgs,
        #[command(flatten)]
        read: ReadArgs,
    },
}

impl Command {
    pub fn run(self, context: &mut Context) -> Result<()> {
        match self {
            Self::Accept(card) => card.answer(Answer::Verdict(Verdict::Accept), context),
            Self::Reject {
                card,
                not_a_kind,
                synonyms,
            } => card.answer(Answer::rejection(not_a_kind, synonyms), context),
            Self::Reverse(card) => card.answer(Answer::Reverse, context),
            Self::Move {
                card,
                new_hyponym,
                new_hypernym,
            } => card.answer(
                Answer::Instead(IdPair::new(&new_hyponym, &new_hypernym)),
                context,
            ),
            Self::Undo { batch, author } => author.act(
                &Request::Undo(batch.map_or(Undo::Last, Undo::Batch)),
                context,
            ),
            Self::Redo { batch, author } => author.act(&Request::Redo(batch), context),
            Self::Import { file, author, read } => {
                let desk = context.workspace.desk()?;
                let outcome =
                    desk.import(&file, read.options(), &author.author(), author.dry_run)?;
                let heading = if author.dry_run {
                    "Would be new"
                } else {
                    "New"
                };
                author.print(&outcome, heading, None, context)
            }
        }
    }
}

fn removes_examples(effect: &Effect) -> bool {
    match effect {
        Effect::Reworded { correction, .. } => !correction.removed_examples().is_empty(),
        _ => false,
    }
}

fn describe_effects(effects: &[Effect], dry_run: bool) -> String {
    let heading = match dry_run {
        true => "Changes that it would make",
        false => "Changes to the wordnet",
    };
    if effects.is_empty() {
        return format!("{heading}: none\n");
    }
    let mut text = format!("{heading}: {}\n", count(effects.len()));
    for effect in effects {
        text += &format!("  {effect}\n");
    }
    if !dry_run && effects.iter().any(|e| matches!(e, Effect::Disputed(_))) {
        text += "To settle a dispute, give the verdict that is to hold with --settle.\n";
    }
    text
}
