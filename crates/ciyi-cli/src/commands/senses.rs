//! `embed` and `senses`.

use std::path::PathBuf;

use ciyi::plot::draw_study;
use ciyi::{BuildReport, Lexicon, Result, Study, Tagged};
use clap::{Args, Subcommand};

use crate::args::{BuildArgs, EncoderArgs, PlotArgs, ReadArgs};
use crate::context::Context;
use crate::printer::{count, gloss, measure, table, visible};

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
        let read = self.read.options();
        let encoder = self.encoder.options();
        let output = out.file(&self.out, self.force)?;
        let shape = workspace.embed_file(&self.file, read, &encoder, output, job)?;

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
    Build {
        #[command(flatten)]
        encoder: BuildArgs,
        /// Replace vectors that took minutes to make with another BERT or precision
        #[arg(long)]
        force: bool,
    },
    /// Give the sense of each <marked> word or, in a line with no mark, of every known word
    Tag {
        /// Text files, plain or compressed
        #[arg(value_name = "FILE", default_value = "-")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        read: ReadArgs,
    },
    /// Measure how well examples group by sense, and list what groups worst
    Study {
        /// How many lemmas, sense pairs and examples to list
        #[arg(short, default_value_t = 10)]
        n: usize,
        /// The seed of the permuted and the random vectors
        #[arg(long, default_value_t = 1)]
        seed: u64,
        #[command(flatten)]
        plot: PlotArgs,
    },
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
            Self::Tag { files, read } => {
                let tagger = workspace.tagger(None, job)?;
                let is_json = out.json;
                let render = |words: &[Tagged]| {
                    if is_json {
                        serde_json::to_string(words).expect("plain data")
                    } else {
                        describe_tags(tagger.lexicon(), words)
                    }
                };
                for path in &files {
                    tagger.tag_file(path, read.options(), render, &mut out.output, job)?;
                }
                Ok(())
            }
            Self::Study { n, seed, plot } => {
                let linker = workspace.linker(job)?;
                let mut study = linker.study(seed, job)?;
                study.worst_pairs.truncate(n);
                study.stray_examples.truncate(n);
                plot.save(out, || Ok(draw_study(&study).0))?;
                study.worst_lemmas.truncate(n);
                out.print(&study, |study| describe_study(linker.lexicon(), study))
            }
            Self::Build { encoder, force } => {
                let report = workspace.build_senses(&encoder.options(force), job)?;
                let flag = ciyi::lexicon_flag(&workspace.lexicon_name()?);
                out.print(&report, |report| describe_build(report) + &flag)
            }
        }
    }
}

fn describe_tags(lexicon: &Lexicon, words: &[Tagged]) -> String {
    let describe = |tagged: &Tagged| {
        let word = &tagged.word;
        match tagged.sense.as_ref().zip(tagged.confidence) {
            Some((id, confidence)) => format!("{word} [{} {confidence:.2}]", gloss(lexicon, id)),
            None => format!("{word} [not in the wordnet]"),
        }
    };
    visible(&words.iter().map(describe).collect::<Vec<_>>().join("  "))
}

fn describe_build(report: &BuildReport) -> String {
    format!(
        "Built vectors for {} of {} senses from {} examples ({} spans encoded, {} reused).\n\n\
         Next: ciyi relations suggest -n 20",
        count(report.senses_with_vector),
        count(report.senses),
        count(report.examples),
        count(report.encoded),
        count(report.reused),
    )
}

fn describe_study(lexicon: &Lexicon, study: &Study) -> String {
    let number = |x: f64| measure(Some(x));
    let conditions = [
        ("actual", study.actual),
        ("permuted", study.permuted),
        ("random", study.random),
    ];
    let conditions = conditions.map(|(name, pi)| vec![name.into(), number(pi.mean), number(pi.sd)]);
    let lemmas = study.worst_lemmas.iter().map(|l| {
        vec![
            number(l.pi),
            number(l.zeta),
            l.senses.to_string(),
            l.lemma.clone(),
        ]
    });
    let pairs = study.worst_pairs.iter().map(|p| {
        vec![
            number(p.zeta),
            gloss(lexicon, &p.senses[0]),
            gloss(lexicon, &p.senses[1]),
        ]
    });
    let examples = study.stray_examples.iter().map(|e| {
        vec![
            gloss(lexicon, &e.sense),
            gloss(lexicon, &e.nearer),
            e.example.clone(),
        ]
    });
    [
        format!(
            "{} polysemous lemmas among {} selected words and their characters.\n",
            count(study.lemmas),
            count(study.selected_words)
        ),
        table(&["π", "mean>", "SD>"], conditions),
        table(
            &["π>", "ζ>", "senses>", "lemmas that separate worst"],
            lemmas,
        ),
        table(&["ζ>", "senses that separate worst", ""], pairs),
        table(&["sense", "nearer sense", "example"], examples),
    ]
    .join("\n")
}
