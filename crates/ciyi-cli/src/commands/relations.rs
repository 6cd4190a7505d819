//! `relations`.

use std::path::PathBuf;

use ciyi::plot::draw_errors;
use ciyi::{
    Card, Classical, Column, Confident, Error, GoldSource, LeftOut, Lexicon, LinkEvaluation,
    Method, Ranking, Result, Suggestion,
};
use clap::Subcommand;

use super::log::{SheetArgs, write_sheet};
use crate::args::{PlotArgs, ReadArgs};
use crate::context::Context;
use crate::printer::{count, describe_accuracy, gloss, measure, table};

#[derive(Subcommand)]
pub enum Relations {
    #[command(flatten)]
    Model(ModelCommand),
    #[command(flatten)]
    Review(super::review::Command),
    #[command(flatten)]
    Log(super::log::Command),
}

impl Relations {
    pub fn run(self, context: &mut Context) -> Result<()> {
        match self {
            Self::Model(command) => command.run(context),
            Self::Review(command) => command.run(context),
            Self::Log(command) => command.run(context),
        }
    }
}

/// The commands that need sense vectors.
#[derive(Subcommand)]
pub enum ModelCommand {
    /// List all sense pairs of two lemmas, the likeliest hypernym link first
    Rank {
        /// The more specific word, such as 鋼琴
        #[arg(required_unless_present = "pairs", requires = "head")]
        word: Option<String>,
        /// The more general word, such as 琴
        head: Option<String>,
        /// A file of WORD<tab>HEAD lines
        #[arg(long, value_name = "FILE", conflicts_with = "word")]
        pairs: Option<PathBuf>,
        /// paper: by distance alone; best: by a learned ranker
        #[arg(long, value_name = "paper|best", default_value = "best")]
        method: Method,
        #[command(flatten)]
        read: ReadArgs,
    },
    /// List links that the wordnet lacks, best first
    Suggest {
        /// How many [default: all]
        #[arg(short)]
        n: Option<usize>,
        #[command(flatten)]
        sheet: SheetArgs,
        /// paper: by distance alone; best: by a learned ranker
        #[arg(long, value_name = "paper|best", default_value = "best")]
        method: Method,
        #[command(flatten)]
        structure: StructureArgs,
    },
    /// Score both methods against links that are known to be right
    Eval {
        /// A table with the columns word, kind_of_head and pairs [default: the wordnet's links]
        gold: Option<PathBuf>,
        /// Score against what reviewers have decided
        #[arg(long, conflicts_with = "gold")]
        reviews: bool,
        /// The method whose errors --plot draws
        #[arg(long, value_name = "paper|best", default_value = "best")]
        method: Method,
        #[command(flatten)]
        plot: PlotArgs,
        #[command(flatten)]
        structure: StructureArgs,
        #[command(flatten)]
        read: ReadArgs,
    },
}

#[derive(clap::Args)]
pub struct StructureArgs {
    /// Which dictionary senses are classical: those quoted with no modern example, or from a title
    #[arg(long, value_name = "unattested|titled", default_value = "unattested")]
    classical: Classical,
}

impl ModelCommand {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let Context {
            workspace,
            job,
            out,
        } = context;
        let linker = workspace.linker(job)?;
        let lexicon = linker.lexicon();
        match self {
            Self::Rank {
                pairs: Some(path),
                method,
                read,
                ..
            } => {
                for [word, head] in ciyi::read_pairs(&path, read.options())? {
                    let ranking = match linker.rank(&word, &head, method) {
                        // One unknown word does not cost the rest of a list, or shift its lines.
                        Err(Error::Missing(message)) => {
                            job.warn(message.english);
                            Ranking {
                                word,
                                head,
                                pairs: Vec::new(),
                            }
                        }
                        ranking => ranking?,
                    };
                    out.print(&ranking, |r| {
                        format!("{} → {}\n{}", r.word, r.head, ranking_table(lexicon, r))
                    })?;
                }
                Ok(())
            }
            Self::Rank {
                word, head, method, ..
            } => {
                let ranking =
                    linker.rank(&word.unwrap_or_default(), &head.unwrap_or_default(), method)?;
                out.print(&ranking, |ranking| ranking_table(lexicon, ranking))
            }
            Self::Eval {
                gold,
                reviews,
                method,
                plot,
                structure,
                read,
            } => {
                let gold = gold.as_deref().map_or(
                    if reviews {
                        GoldSource::Reviews
                    } else {
                        GoldSource::Wordnet
                    },
                    |path| GoldSource::File(path, read.options()),
                );
                let evaluations = linker.evaluate(gold, structure.classical, job)?;
                plot.save(out, || Ok(draw_errors(&evaluations[0], method).0))?;
                out.print(&evaluations, |all| {
                    all.iter().map(evaluation_table).collect()
                })
            }
            Self::Suggest {
                n,
                sheet: SheetArgs { sheet, force },
                method,
                structure,
            } => {
                let mut suggestions = linker.suggest(method, structure.classical)?;
                suggestions.truncate(n.unwrap_or(usize::MAX));
                if let Some(path) = sheet {
                    let cards: Vec<_> = suggestions.into_iter().map(Card::from).collect();
                    return write_sheet(lexicon, &cards, &path, force, context);
                }
                out.print_each(&suggestions, |suggestions| {
                    suggestions_table(lexicon, suggestions)
                })
            }
        }
    }
}

fn ranking_table(lexicon: &Lexicon, ranking: &Ranking) -> String {
    let rows = (ranking.pairs.iter()).map(|pair| {
        vec![
            measure(pair.score),
            gloss(lexicon, &pair.hyponym),
            gloss(lexicon, &pair.hypernym),
        ]
    });
    table(&["score>", "hyponym", "hypernym"], rows)
}

fn suggestions_table(lexicon: &Lexicon, suggestions: &[Suggestion]) -> String {
    let rows = suggestions.iter().map(|link| {
        let structure = format!(
            "{} {}",
            link.structure.structure,
            format!("({:?})", link.structure.criterion).to_lowercase()
        );
        vec![
            measure(link.confidence.or(link.distance)),
            gloss(lexicon, &link.hyponym),
            gloss(lexicon, &link.hypernym),
            structure,
            link.reason.to_string(),
        ]
    });
    let by_distance = suggestions.iter().any(|link| link.confidence.is_none());
    table(
        &[
            if by_distance {
                "distance>"
            } else {
                "confidence>"
            },
            "hyponym",
            "hypernym",
            "structure",
            "why",
        ],
        rows,
    )
}

fn evaluation_table(evaluation: &LinkEvaluation) -> String {
    let sizes = evaluation
        .columns
        .iter()
        .map(|c| format!("{} (n = {})", c.structure, c.n));
    let headings: Vec<_> = std::iter::once(evaluation.gold.clone())
        .chain(sizes)
        .collect();
    let rows = (0..Column::ROWS.len()).map(|row| {
        let cells = evaluation
            .columns
            .iter()
            .map(|column| describe_accuracy(column.cells()[row]));
        std::iter::once(Column::ROWS[row].into())
            .chain(cells)
            .collect()
    });
    let line = |which: &str, words: Option<Confident>| {
        words.map_or_else(String::new, |w| {
            format!(
                "The top link is right for {} of {which} {} words, with mean confidence {:.2}.\n",
                describe_accuracy(w.right),
                w.n,
                w.expected
            )
        })
    };
    table(
        &headings.iter().map(String::as_str).collect::<Vec<_>>(),
        rows,
    ) + &line("the most confident", evaluation.most_confident)
        + &line("all", evaluation.all_offered)
        + &describe_left_out(evaluation.left_out)
        + "\n"
}

fn describe_left_out(left_out: LeftOut) -> String {
    let line = |scores: &str, pairs: usize| match pairs {
        0 => String::new(),
        _ => format!(
            "Left out of {scores}, since the built-in weights were fitted on their words: {}.\n",
            count(pairs)
        ),
    };
    line("the table", left_out.ranker)
        + &line("the confidence's scores", left_out.confidence.unwrap_or(0))
}
