//! `concordance` and `discover`.

use ciyi::{Corpus, Discovery, Lexicon, Result, Workspace};
use clap::Args;

use crate::context::Context;
use crate::printer::{count, gloss, table};

#[derive(Args)]
pub struct CorpusArgs {
    /// Use the corpus of `train --name NAME`
    #[arg(long)]
    name: Option<String>,
    /// Use the text that this model was trained on
    #[arg(short, long, conflicts_with = "name")]
    model: Option<String>,
}

impl CorpusArgs {
    fn open(&self, workspace: &Workspace) -> Result<Corpus> {
        match &self.model {
            Some(model) => workspace.corpus_of(model),
            None => workspace.corpus(self.name.as_deref()),
        }
    }
}

#[derive(Args)]
pub struct Concordance {
    /// The word, in either script
    word: String,
    /// Lines on a page
    #[arg(short, default_value_t = 20)]
    n: usize,
    /// Which page; the first ones are a varied sample
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    page: u32,
    /// Group a sample of the sentences by the wordnet's senses
    #[arg(long, conflicts_with = "page")]
    by_sense: bool,
    #[command(flatten)]
    corpus: CorpusArgs,
}

fn lines_table<'a>(heading: &str, lines: impl Iterator<Item = &'a ciyi::Line>) -> String {
    /// Both sides fit on a wide terminal.
    const CHARS: usize = 22;
    let row = |line: &ciyi::Line| {
        let left = line
            .left
            .chars()
            .skip(line.left.chars().count().saturating_sub(CHARS));
        vec![
            left.collect(),
            line.word.clone(),
            line.right.chars().take(CHARS).collect(),
        ]
    };
    format!("{heading}{}\n", table(&[">", "", ""], lines.map(row)))
}

impl Concordance {
    pub fn run(
        self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        let corpus = self.corpus.open(workspace)?;
        if self.by_sense {
            let linker = workspace.linker(job)?;
            let describe = |group: &ciyi::SenseUses| {
                let sense = group.sense.as_ref().map_or_else(
                    || "perhaps a new sense".into(),
                    |id| gloss(linker.lexicon(), id),
                );
                lines_table(
                    &format!("{:.0}%  {sense}", 100.0 * group.share),
                    group.lines.iter().take(self.n).map(|placed| &placed.line),
                )
            };
            return out.print_each(&linker.uses(&corpus, &self.word, job)?, |groups| {
                groups.iter().map(describe).collect()
            });
        }
        out.print(
            &ciyi::concordance(&corpus, &self.word, self.page as usize, self.n)?,
            |found| {
                let pages = found.count.div_ceil(self.n.max(1) as u64);
                let heading = format!(
                    "{} occurs {} times. Page {} of {}:",
                    found.word,
                    count(found.count),
                    self.page,
                    count(pages)
                );
                let collocates: Vec<_> = found
                    .collocates
                    .iter()
                    .map(|c| format!("{} {:.1}", c.word, c.log_dice))
                    .collect();
                format!(
                    "{}Collocates by logDice: {}",
                    lines_table(&heading, found.lines.iter()),
                    collocates.join(", ")
                )
            },
        )
    }
}

#[derive(Args)]
pub struct Discover {
    /// These words [default: the most frequent that the wordnet lacks]
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// How many words
    #[arg(short, default_value_t = 20)]
    n: usize,
    /// The names, which are otherwise left out
    #[arg(long)]
    names: bool,
    /// Only the words and their counts, which needs no sense vectors
    #[arg(long, conflicts_with = "words")]
    list: bool,
    #[command(flatten)]
    corpus: CorpusArgs,
}

const HOW_TO_ADD: &str =
    "To add one: ciyi wordnet define WORD --definition TEXT --example SENTENCE --hypernym ID";

impl Discover {
    pub fn run(
        mut self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        let corpus = self.corpus.open(workspace)?;
        if self.words.is_empty() {
            let missing = ciyi::missing_words(&corpus, &workspace.lexicon()?, self.names, self.n);
            if self.list {
                return out.print_each(&missing, |words| {
                    table(
                        &["count>", "word"],
                        words.iter().map(|w| vec![count(w.count), w.word.clone()]),
                    )
                });
            }
            self.words = missing.into_iter().map(|missing| missing.word).collect();
        }
        let linker = workspace.linker(job)?;
        out.print_each(&linker.discover(&corpus, &self.words, job)?, |found| {
            let words = found.iter().map(|word| describe(linker.lexicon(), word));
            words.collect::<String>() + HOW_TO_ADD + &workspace.needed_lexicon_flag()
        })
    }
}

fn describe(lexicon: &Lexicon, word: &Discovery) -> String {
    let mut text = format!("{}  {} times\n", word.lemma, count(word.missing.count));
    for (number, sense) in (1..).zip(&word.senses) {
        text += &format!("  {number}. {:.0}% of its sentences\n", 100.0 * sense.share);
        text.extend(
            sense
                .examples
                .iter()
                .map(|example| format!("     {example}\n")),
        );
        let best = sense
            .hypernyms
            .chunk_by(|a, b| a.source == b.source)
            .flat_map(|same| same.iter().take(2));
        text.extend(best.map(|h| {
            format!(
                "     → {}  ({} {:.2})\n",
                gloss(lexicon, &h.sense),
                h.source,
                h.score
            )
        }));
    }
    text + "\n"
}
