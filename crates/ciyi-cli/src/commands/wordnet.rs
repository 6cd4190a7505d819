//! `wordnet`.

use std::path::PathBuf;

use ciyi::{
    Definition, Entry, ExportReport, Import, Imported, Problem, Request, Result, Summary,
    Treatment, WordnetFormat,
};
use clap::Subcommand;

use super::review::AuthorArgs;
use crate::args::ReadArgs;
use crate::context::Context;
use crate::printer::{count, table};

#[derive(Subcommand)]
pub enum Command {
    /// Import CWN's export, WN-LMF, a CwnGraph image or a table of senses; or moedict
    Import {
        path: PathBuf,
        /// Keep it beside the others under this name, which --lexicon then takes
        #[arg(long, conflicts_with = "lexicon")]
        name: Option<String>,
        /// Replace a different lexicon, or drop many of its senses
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        read: ReadArgs,
    },
    /// Show the senses of a word, typed in either script
    Show { word: String },
    /// Add a sense to a word, or correct one; `relations undo` takes it back
    Define {
        /// The word to give a new sense, in either script
        #[arg(required_unless_present = "sense")]
        word: Option<String>,
        /// The id of a sense to correct; what is not given stays
        #[arg(long, value_name = "ID", conflicts_with = "word")]
        sense: Option<String>,
        /// What it means
        #[arg(long, value_name = "TEXT", required_unless_present = "sense")]
        definition: Option<String>,
        /// A sentence that uses it; give it once for each. With --sense, these replace all others
        #[arg(long = "example", value_name = "SENTENCE")]
        examples: Option<Vec<String>>,
        /// A sentence to add to those that it has
        #[arg(long = "add-example", value_name = "SENTENCE")]
        add_examples: Vec<String>,
        /// Its tags, such as Na or VC [default: its hypernym's]
        #[arg(long)]
        pos: Option<String>,
        /// The id of a sense that it is a kind of
        #[arg(long, value_name = "ID")]
        hypernym: Option<String>,
        #[command(flatten)]
        author: AuthorArgs,
    },
    /// List cycles, broken links and senses without examples; --json has every case
    Check,
    /// Write the wordnet with the accepted links: WN-LMF (.xml), CwnGraph (.pyobj), or the links alone (.csv, .tsv)
    Export {
        file: PathBuf,
        /// Add the suggestions that nobody has reviewed, marked as such
        #[arg(long)]
        unreviewed: bool,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
}

impl Command {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let Context {
            workspace,
            job,
            out,
        } = context;
        match self {
            Self::Import {
                path,
                name,
                force,
                read,
            } => out.print(
                &workspace.import_wordnet(&path, name.as_deref(), read.options(), force, job)?,
                describe_import,
            ),
            Self::Define {
                word,
                sense,
                definition,
                examples,
                add_examples,
                pos,
                hypernym,
                author,
            } => {
                let definition = Definition {
                    sense,
                    word: word.unwrap_or_default(),
                    pos,
                    definition,
                    examples,
                    add_examples,
                    hypernym,
                    seen: None,
                };
                author.act(&Request::Define(definition), context)
            }
            Self::Check => out.print(
                &workspace.lexicon()?.check()[..],
                |problems| match problems {
                    [] => "No problems were found.".into(),
                    _ => problems_table(problems),
                },
            ),
            Self::Export {
                file,
                unreviewed,
                force,
            } => {
                let format = WordnetFormat::of(&file)?;
                let report =
                    workspace.export_wordnet(format, unreviewed, out.file(&file, force)?, job)?;
                out.print(&report, |report| {
                    format!("Wrote {}: {}", file.display(), describe_export(report))
                })
            }
            Self::Show { word } => {
                let lexicon = workspace.lexicon()?;
                let entries = ciyi::entries(&lexicon, &word)?;
                out.print(&entries, |entries| {
                    entries.iter().map(describe_entry).collect()
                })
            }
        }
    }
}

fn describe_lexicon(lexicon: &Summary) -> String {
    let [lemmas, senses, examples, links] = [
        lexicon.lemmas,
        lexicon.senses,
        lexicon.examples,
        lexicon.links,
    ]
    .map(count);
    format!(
        "{}: {lemmas} lemmas, {senses} senses, {examples} examples, {links} links",
        lexicon.label
    )
}

pub fn describe_import(import: &Import) -> String {
    let Imported {
        lexicon,
        summary,
        removed_senses,
        report,
        stale_decisions,
        ..
    } = match import {
        Import::Lexicon(imported) => &**imported,
        Import::Dictionary(dictionary) => {
            return format!(
                "Imported the dictionary's {} characters, for word structure.",
                count(dictionary.characters)
            );
        }
    };
    let rows = report.findings.iter().map(|finding| {
        let treatment = match finding.treatment {
            Treatment::Repaired => "repaired",
            Treatment::Kept => "kept",
            Treatment::LeftOut => "left out",
        };
        vec![
            count(finding.count),
            treatment.into(),
            finding.code.code().into(),
            finding.description.into(),
            finding.sample.clone(),
        ]
    });
    let faults = match report.findings.is_empty() {
        true => String::new(),
        false => table(&["count>", "", "code", "fault", "for example"], rows) + "\n",
    };
    let stale = match stale_decisions.len() {
        0 => String::new(),
        n => format!(
            "Decisions that need a new look: {n}\n  {}\n\n",
            stale_decisions.join("\n  ")
        ),
    };
    let removed = match removed_senses {
        0 => String::new(),
        &n => format!(
            "Senses that were there before, and are gone: {}.\n",
            count(n)
        ),
    };
    format!(
        "Imported {}.\n{removed}\n{faults}{stale}Next: ciyi senses build{}",
        describe_lexicon(summary),
        ciyi::lexicon_flag(lexicon),
    )
}

fn describe_export(report: &ExportReport) -> String {
    let [accepted, retracted, unreviewed] =
        [report.accepted, report.retracted, report.unreviewed].map(count);
    let problems = match &report.problems[..] {
        [] => String::new(),
        problems => format!(
            "\nThe format cannot hold these as they are:\n{}",
            problems_table(problems)
        ),
    };
    format!(
        "{accepted} accepted, {retracted} retracted and {unreviewed} unreviewed links.\n{problems}"
    )
}

fn problems_table(problems: &[Problem]) -> String {
    let rows = problems.iter().map(|problem| {
        let senses = problem.cases[0]
            .iter()
            .map(|sense| format!("{}{}", sense.lemma.as_deref().unwrap_or_default(), sense.id));
        vec![
            count(problem.cases.len()),
            problem.code.into(),
            problem.description.into(),
            senses.collect::<Vec<_>>().join(" → "),
        ]
    });
    table(&["count>", "code", "problem", "for example"], rows)
}

fn describe_entry(entry: &Entry) -> String {
    let mut lines = Vec::new();
    for sense in &entry.senses {
        let zhuyin = sense.zhuyin.unwrap_or_default();
        let pos = sense.pos.join(",");
        lines.push(format!(
            "{}  {}  {zhuyin}  {pos}\n  {}",
            entry.lemma, sense.id, sense.definition
        ));
        lines.extend(
            sense
                .examples
                .iter()
                .map(|example| format!("    {example}")),
        );
        for links in sense.relations.chunk_by(|a, b| a.relation == b.relation) {
            let others: Vec<_> = links
                .iter()
                .map(|link| format!("{} {}", link.lemma, link.id))
                .collect();
            lines.push(format!(
                "  {}: {}",
                links[0].relation.name(),
                others.join(", ")
            ));
        }
        lines.push(String::new());
    }
    lines.join("\n") + "\n"
}
