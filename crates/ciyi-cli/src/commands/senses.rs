//! `embed`, `senses` and `relations`.

use std::path::{Path, PathBuf};

use ciyi::{Error, Lexicon, Method, Output, Ranking, Result, Suggestion};
use clap::{Args, Subcommand};

use super::Context;
use crate::args::{EncoderArgs, ReadArgs};
use crate::printer::{count, measure, table};

#[derive(Args)]
pub struct Embed {
    /// Sentences such as 她在彈<鋼琴>, one on each line; - for standard input
    file: PathBuf,
    /// The NumPy array to write, with a row for each line
    #[arg(long, value_name = "FILE.npy")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    encoder: EncoderArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Embed {
    pub fn run(
        self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        let (read, encoder) = (self.read.options(), self.encoder.options());
        let output = Output::create(&self.out, self.force)?;
        let shape = workspace.embed_file(&self.file, read, &encoder, output, job)?;
        if self.out == Path::new("-") {
            return Ok(());
        }
        out.print(&shape, |s| {
            format!(
                "Wrote {} × {} values to {}.",
                count(s.rows),
                s.dim,
                self.out.display()
            )
        })
    }
}

#[derive(Subcommand)]
pub enum Senses {
    /// Build a vector for every sense of the wordnet; it resumes, and encodes only what is new
    Build(EncoderArgs),
}

impl Senses {
    pub fn run(
        self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        match self {
            Self::Build(encoder) => out.print(&workspace.build_senses(&encoder.options(), job)?, |report| {
                let [vectors, senses, examples, encoded, reused] =
                    [report.senses_with_vector, report.senses, report.examples, report.encoded, report.reused].map(count);
                format!(
                    "Built vectors for {vectors} of {senses} senses from {examples} examples \
                     ({encoded} spans encoded, {reused} reused).\n\nNext: ciyi relations suggest -n 20"
                )
            }),
        }
    }
}

#[derive(Subcommand)]
pub enum Relations {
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
        #[arg(long, default_value = "paper")]
        method: Method,
        #[command(flatten)]
        read: ReadArgs,
    },
    /// List links that the wordnet lacks, best first
    Suggest {
        /// How many [default: all]
        #[arg(short)]
        n: Option<usize>,
        #[arg(long, default_value = "paper")]
        method: Method,
    },
}

impl Relations {
    pub fn run(
        self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        let linker = workspace.linker()?;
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
                            job.warn(message);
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
            Self::Suggest { n, method } => {
                let mut suggestions = linker.suggest(method)?;
                suggestions.truncate(n.unwrap_or(usize::MAX));
                out.print_each(&suggestions, |suggestions| {
                    suggestions_table(lexicon, suggestions)
                })
            }
        }
    }
}

/// A sense's id, lemma and the start of its definition.
fn gloss(lexicon: &Lexicon, id: &str) -> String {
    /// Two of these fit on a wide terminal.
    const CHARS: usize = 16;
    let Some(sense) = lexicon.sense(id) else {
        return id.into();
    };
    let start: String = sense.definition.chars().take(CHARS).collect();
    let more = if start.len() < sense.definition.len() {
        "…"
    } else {
        ""
    };
    format!("{id} {} {start}{more}", sense.lemma)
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
        let (hyponym, hypernym) = (
            gloss(lexicon, &link.hyponym),
            gloss(lexicon, &link.hypernym),
        );
        vec![
            measure(Some(link.distance)),
            format!("{:?}", link.structure),
            hyponym,
            hypernym,
        ]
    });
    table(&["distance>", "", "hyponym", "hypernym"], rows)
}
