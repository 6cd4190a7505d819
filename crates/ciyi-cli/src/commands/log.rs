//! The commands of `relations` that show what was decided and what is left.

use std::path::{Path, PathBuf};

use ciyi::{
    Action, Band, Card, Event, Explorer, Lexicon, QueueFilter, Result, ReviewedAccuracy, Status,
};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::args::probability;
use crate::context::Context;
use crate::printer::{count, describe_accuracy, gloss, measure, table};

#[derive(Subcommand)]
pub enum Command {
    /// List the cards of a review queue, in the order in which to judge them
    Queue(QueueArgs),
    /// List every decision
    Log {
        /// Only the opinions on links that are held back
        #[arg(long)]
        unsettled: bool,
        /// Only the history of the sense with this id
        #[arg(long, value_name = "ID", conflicts_with = "unsettled")]
        sense: Option<String>,
        /// Write the whole log to a file, for `relations import` in another workspace
        #[arg(long, value_name = "FILE", conflicts_with_all = ["unsettled", "sense"])]
        export: Option<PathBuf>,
        /// Replace that file if it exists
        #[arg(long, requires = "export")]
        force: bool,
    },
    /// List the decisions that a new edition, a merge or an upgrade has put in doubt
    Stale,
    /// Show how the suggestions that were reviewed have fared
    Accuracy,
    /// Put back from the workspace's backup the decisions that its log has lost
    Restore,
}

#[derive(Args)]
pub struct QueueArgs {
    /// suggested, doubted, disputed, accepted or rejected
    #[arg(default_value = "suggested", value_name = "QUEUE")]
    status: Status,
    /// Only links from this word
    #[arg(long)]
    word: Option<String>,
    /// Only links to this word
    #[arg(long)]
    head: Option<String>,
    /// Only words of this structure, such as NN
    #[arg(long)]
    structure: Option<String>,
    /// Only links that are at least this confident
    #[arg(long, value_name = "P", value_parser = probability)]
    confidence: Option<f32>,
    /// How many [default: all]
    #[arg(short)]
    n: Option<usize>,
    #[command(flatten)]
    sheet: SheetArgs,
}

#[derive(Args)]
pub struct SheetArgs {
    /// Write them as a sheet to fill in, for `relations import`
    #[arg(long, value_name = "FILE.csv")]
    pub sheet: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "sheet")]
    pub force: bool,
}

impl Command {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let desk = context.workspace.desk()?;
        let (heading, events) = match self {
            Self::Queue(queue) => return queue.run(context),
            Self::Stale => {
                return context.out.print_each(&desk.review()?.stale(), |lines| {
                    format!(
                        "Decisions that need a new look: {}\n{}",
                        count(lines.len()),
                        lines.join("\n")
                    )
                });
            }
            Self::Accuracy => {
                let accuracy = ReviewedAccuracy::of(&*desk.review()?);
                return context.out.print(&accuracy, accuracy_table);
            }
            Self::Log {
                export: Some(path),
                force,
                ..
            } => {
                let written = desk.export(&path, context.out.file(&path, force)?)?;
                return context.out.print(&json!({ "decisions": written }), |_| {
                    format!(
                        "Decisions written to {}: {}",
                        path.display(),
                        count(written)
                    )
                });
            }
            Self::Log {
                sense: Some(id), ..
            } => ("Decisions", desk.history(&id)?),
            Self::Log {
                unsettled: true, ..
            } => ("Unsettled", desk.unsettled()?),
            Self::Log { .. } => ("Decisions", desk.whole_log()?),
            Self::Restore => ("Restored", desk.restore()?),
        };
        context.out.print_each(&events, |events| {
            format!("{heading}: {}\n{}", count(events.len()), log_table(events))
        })
    }
}

impl QueueArgs {
    fn run(self, context: &mut Context) -> Result<()> {
        let filter = QueueFilter {
            status: self.status,
            word: self.word,
            head: self.head,
            structure: self.structure,
            min_confidence: self.confidence,
        };
        let explorer = Explorer::new(context.workspace.clone());
        let queues = explorer.queues()?;
        let cards = queues.cards(&filter, self.n)?;
        let lexicon = queues.review().lexicon();
        match self.sheet.sheet {
            Some(path) => write_sheet(lexicon, &cards, &path, self.sheet.force, context),
            None => context
                .out
                .print_each(&cards, |cards| cards_table(lexicon, cards)),
        }
    }
}

pub fn write_sheet(
    lexicon: &Lexicon,
    cards: &[Card],
    path: &Path,
    force: bool,
    context: &mut Context,
) -> Result<()> {
    let mut output = context.out.file(path, force)?;
    output.put(&ciyi::review_sheet(lexicon, cards))?;
    output.finish()?;
    let flag = context.workspace.needed_lexicon_flag();
    context
        .out
        .print(&json!({ "suggestions": cards.len() }), |_| {
            if cards.is_empty() {
                return format!("No card is in this queue, so {path:?} has only its header.");
            }
            format!(
                "Rows written: {}\nIn the first column, write accept, reject, not-a-kind or \
                 synonyms. Then run: ciyi relations import {path:?}{flag}",
                count(cards.len())
            )
        })
}

fn cards_table(lexicon: &Lexicon, cards: &[Card]) -> String {
    if cards.is_empty() {
        return "No card is in this queue.".into();
    }
    let row = |card: &Card| {
        let said = |event: &Event| format!("{}: {}", event.reviewer, verdict(event));
        let verdicts: Vec<_> = card.verdicts.iter().map(said).collect();
        let why = match &card.reason {
            Some(reason) => reason.clone(),
            // Only a doubted link is in a queue with neither.
            None if verdicts.is_empty() => "other senses of these words fit better".into(),
            None => verdicts.join("; "),
        };
        vec![
            measure(card.confidence.or(card.probability)),
            gloss(lexicon, &card.hyponym),
            gloss(lexicon, &card.hypernym),
            card.structure.clone(),
            why,
        ]
    };
    let headings = ["confidence>", "hyponym", "hypernym", "structure", "why"];
    table(&headings, cards.iter().map(row))
}

fn accuracy_table(accuracy: &ReviewedAccuracy) -> String {
    if accuracy.all.n == 0 {
        return "No suggestion has been reviewed. A verdict counts here if it comes from the web \
                app's suggestions, from a sheet, or with --confidence."
            .into();
    }
    let row = |name: String, band: &Band| vec![name, count(band.n), describe_accuracy(band.right)];
    let bands = accuracy.bands.iter();
    let bands = bands.map(|band| row(format!("{:.1}–{:.1}", band.low, band.high), band));
    let headings = ["confidence", "n>", "accepted (95% interval)"];
    table(&headings, bands.chain([row("all".into(), &accuracy.all)]))
}

/// An event's verdict, with what sets it apart from a plain one.
fn verdict(event: &Event) -> String {
    let mut verdict = event.action.name().to_owned();
    if let Some(ruling) = event.ruling() {
        if ruling.is_reversal() {
            verdict += " (reverse)";
        } else if ruling.instead.is_some() {
            verdict += " (move)";
        }
        if event.settles {
            verdict += " (settles)";
        }
    }
    verdict
}

pub fn log_table(events: &[Event]) -> String {
    if events.is_empty() {
        return String::new();
    }
    let row = |event: &Event| {
        let time: String = event.time.chars().take(19).collect();
        let named = |sense: &ciyi::SenseRef| format!("{} {}", sense.id, sense.lemma);
        let note = match &event.action {
            Action::Define(_, wording) => wording.definition.clone(),
            Action::Correct(_, correction) => correction.to_string(),
            _ => event.note.clone(),
        };
        vec![
            time.replace('T', " "),
            event.reviewer.clone(),
            verdict(event),
            named(event.source()),
            event
                .link()
                .map(|link| named(&link.target))
                .unwrap_or_default(),
            event.origin.method.clone(),
            note.replace(['\r', '\n', '\t'], " "),
        ]
    };
    let headings = [
        "time (UTC)",
        "reviewer",
        "verdict",
        "hyponym",
        "hypernym",
        "method",
        "note",
    ];
    table(&headings, events.iter().map(row))
}
