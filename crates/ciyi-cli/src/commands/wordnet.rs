//! `wordnet`.

use std::path::PathBuf;

use ciyi::{Entry, Import, Imported, Result, Summary, Treatment};
use clap::Subcommand;

use super::Context;
use crate::args::ReadArgs;
use crate::printer::{count, table};

#[derive(Subcommand)]
pub enum Command {
    /// Import a lexicon: the folder of CWN's export or a table of senses; or moedict
    Import {
        path: PathBuf,
        /// Replace a different lexicon
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        read: ReadArgs,
    },
    /// Show the senses of a word, typed in either script
    Show { word: String },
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
            Self::Import { path, force, read } => out.print(
                &workspace.import_wordnet(&path, read.options(), force, job)?,
                describe_import,
            ),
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

pub fn describe_lexicon(lexicon: &Summary) -> String {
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
        lexicon, report, ..
    } = match import {
        Import::Lexicon(imported) => imported,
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
        let (code, sample) = (finding.code.code().into(), finding.sample.clone());
        vec![
            count(finding.count),
            treatment.into(),
            code,
            finding.description.into(),
            sample,
        ]
    });
    let faults = match report.findings.is_empty() {
        true => String::new(),
        false => table(&["count>", "", "code", "fault", "for example"], rows) + "\n",
    };
    format!(
        "Imported {}.\n\n{faults}Next: ciyi senses build",
        describe_lexicon(lexicon)
    )
}

fn describe_entry(entry: &Entry) -> String {
    let mut lines = Vec::new();
    for sense in &entry.senses {
        let (zhuyin, pos) = (sense.zhuyin.unwrap_or_default(), sense.pos.join(","));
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
