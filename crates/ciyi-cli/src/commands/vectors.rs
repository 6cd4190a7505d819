//! `near` and `vectors`.

use std::path::PathBuf;

use ciyi::plot::draw_near;
use ciyi::{Evaluation, ExportFormat, Filter, ModelInfo, Origin, Result, Score};
use clap::{Args, Subcommand};

use crate::args::{BuildArgs, PlotArgs, ReadArgs};
use crate::context::Context;
use crate::printer::{Printer, count, measure, table};

#[derive(Args)]
pub struct Near {
    /// For example 啤酒, '斯洛伐克 捷克' or '茶 + 法国 - 中国'
    #[arg(value_name = "EXPR", required = true)]
    query: Vec<String>,
    /// The model to search [default: word]
    #[arg(short, long)]
    model: Option<String>,
    /// How many words to list [default: 10, or 40 with --plot]
    #[arg(short)]
    n: Option<usize>,
    #[command(flatten)]
    plot: PlotArgs,
    /// The map's dimensions; the fourth is colour
    #[arg(long, default_value_t = 2, requires = "plot", value_parser = clap::value_parser!(u8).range(2..=4))]
    dimensions: u8,
}

impl Near {
    pub fn run(self, Context { workspace, out, .. }: &mut Context) -> Result<()> {
        let model = workspace.model(self.model.as_deref())?;
        let query = self.query.join(" ");
        let n = self.n.unwrap_or(if self.plot.plot.is_some() {
            ciyi_web::DEFAULT_WORDS
        } else {
            10
        });
        let near = model.near(&query, n, &Filter::default())?;
        self.plot.save(out, || {
            draw_near(&model, &query, &near, self.dimensions.into())
        })?;
        out.print(&near, near_table)
    }
}

fn near_table(near: &ciyi::Near) -> String {
    let rows = near.neighbours.iter().map(|neighbour| {
        let occurrences = neighbour.count.map_or_else(|| "-".into(), count);
        vec![
            measure(Some(neighbour.closeness)),
            neighbour.word.clone(),
            occurrences,
        ]
    });
    let pair = match (&near.terms[..], near.pair_closeness) {
        ([a, b, ..], Some(closeness)) => {
            format!("\nCloseness of {} and {}: {closeness:.3}\n", a.word, b.word)
        }
        _ => String::new(),
    };
    let estimated = near.terms.iter().filter(|term| term.estimated);
    let estimated = estimated.map(|term| {
        format!(
            "The model lacks {}, so its vector is estimated by BERT.\n",
            term.word
        )
    });
    estimated.collect::<String>() + &table(&["closeness>", "word", "count>"], rows) + &pair
}

#[derive(Subcommand)]
pub enum Command {
    /// List the workspace's models
    List,
    /// Store word2vec's text or binary format, fastText's .vec or headerless text as a model
    Import {
        /// The file, which may be compressed; - for standard input
        file: PathBuf,
        /// The model's name
        #[arg(long)]
        name: String,
        /// Replace a model from elsewhere
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        read: ReadArgs,
    },
    /// Write a model in word2vec's format, or the Embedding Projector's
    Export {
        /// The model
        name: String,
        /// The file to write, or - for standard output
        file: PathBuf,
        /// The binary format, not the text one
        #[arg(long)]
        binary: bool,
        /// The Embedding Projector's pair, FILE and its -metadata.tsv; a FILE.tsv implies it
        #[arg(long, conflicts_with = "binary")]
        projector: bool,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Build the model `bert`, which needs no corpus: each common word alone through BERT
    Distil {
        #[command(flatten)]
        encoder: BuildArgs,
        /// Replace an imported model of that name, or one that took minutes with other settings
        #[arg(long)]
        force: bool,
    },
    /// Build the model `blend`: what the corpus knows of each word, joined with what BERT knows
    Blend {
        /// The model to start from [default: as before, or word]
        #[arg(value_name = "NAME")]
        from: Option<String>,
        #[command(flatten)]
        encoder: BuildArgs,
        /// Replace a blend of another model, or one that took minutes with other settings
        #[arg(long)]
        force: bool,
    },
    /// Score models on similarity and analogy sets
    Eval {
        /// A model, or several with commas between them
        name: String,
        /// The sets [default: those that `ciyi fetch benchmarks` brought]
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Also show each section of an analogy set
        #[arg(long)]
        sections: bool,
        #[command(flatten)]
        read: ReadArgs,
    },
}

impl Command {
    pub fn run(
        self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        match self {
            Self::List => out.print(&workspace.models(job)?[..], models_table),
            Self::Import {
                file,
                name,
                force,
                read,
            } => print_model(
                out,
                workspace.import_vectors(&file, &name, read.options(), force, job)?,
            ),
            Self::Export {
                name,
                file,
                binary,
                projector,
                force,
            } => {
                let format = match (
                    binary,
                    projector || file.extension().is_some_and(|end| end == "tsv"),
                ) {
                    (true, _) => ExportFormat::Binary,
                    (_, true) => ExportFormat::Projector,
                    _ => ExportFormat::Text,
                };
                let model = workspace.export_vectors(&name, out.path(&file), format, force, job)?;
                out.print(&model, |model| {
                    format!(
                        "Wrote {} vectors to {}.",
                        count(model.words),
                        file.display()
                    )
                })
            }
            Self::Distil { encoder, force } => {
                print_model(out, workspace.distil(&encoder.options(force), job)?)
            }
            Self::Blend {
                from,
                encoder,
                force,
            } => print_model(
                out,
                workspace.blend(from.as_deref(), &encoder.options(force), job)?,
            ),
            Self::Eval {
                name,
                files,
                sections,
                read,
            } => {
                let names: Vec<_> = name.split(',').map(String::from).collect();
                let scores = workspace.evaluate_vectors(&names, &files, read.options(), job)?;
                out.print(&scores[..], |scores| scores_table(scores, sections))
            }
        }
    }
}

fn print_model(out: &mut Printer, model: ModelInfo) -> Result<()> {
    out.print(&model, |model| models_table(std::slice::from_ref(model)))
}

pub fn models_table(models: &[ModelInfo]) -> String {
    if models.is_empty() {
        return "There are no models yet; run `ciyi train CORPUS` or `ciyi vectors distil`.\n"
            .into();
    }
    let row = |model: &ModelInfo| {
        let origin = match &model.origin {
            Origin::Trained { corpus, .. } => corpus.sources.join(", "),
            Origin::Distilled { encoder } => encoder.clone(),
            Origin::Blended { encoder, model, .. } => format!("{model} and {encoder}"),
            Origin::Imported { file } => file.clone(),
        };
        vec![
            model.name.clone(),
            count(model.words),
            model.dim.to_string(),
            origin,
        ]
    };
    table(
        &["model", "words>", "dimensions>", "from"],
        models.iter().map(row),
    )
}

fn scores_table(evaluations: &[Evaluation], by_section: bool) -> String {
    let mut rows = Vec::new();
    for Evaluation {
        model,
        benchmark,
        score,
    } in evaluations
    {
        let mut add = |name: &str, scores: [Option<f64>; 3], covered: usize, total: usize| {
            let [rho, add, mul] = scores.map(measure);
            rows.push(vec![
                name.into(),
                model.clone(),
                rho,
                add,
                mul,
                format!("{covered}/{total}"),
            ]);
        };
        match score {
            &Score::Similarity {
                spearman,
                covered,
                total,
            } => add(benchmark, [spearman, None, None], covered, total),
            Score::Analogy { all, sections } => {
                let sections = sections
                    .iter()
                    .filter(|_| by_section)
                    .map(|s| (format!("  {}", s.section), s));
                for (name, s) in std::iter::once((benchmark.clone(), all)).chain(sections) {
                    add(&name, [None, s.cos_add, s.cos_mul], s.covered, s.total);
                }
            }
        }
    }
    table(
        &[
            "benchmark",
            "model",
            "Spearman>",
            "3CosAdd>",
            "3CosMul>",
            "covered>",
        ],
        rows,
    )
}
