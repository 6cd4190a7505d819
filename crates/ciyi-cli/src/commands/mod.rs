//! The command line. Each module has its commands' flags, and prints their results.

mod corpus;
mod log;
mod relations;
mod review;
mod senses;
mod serve;
mod text;
mod vectors;
mod wordnet;
mod workspace;

use std::path::PathBuf;

use ciyi::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::context::Context;

/// A workbench for the meaning of Chinese words.
#[derive(Parser)]
#[command(name = "ciyi", version, after_help = "New here? Run `ciyi demo`.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The folder that holds models and wordnets [default: your data folder]
    #[arg(
        short,
        long,
        global = true,
        env = "CIYI_WORKSPACE",
        value_name = "DIR",
        display_order = 100
    )]
    pub workspace: Option<PathBuf>,
    /// The lexicon to use, where the workspace has several [default: wordnet, or the only one]
    #[arg(long, global = true, value_name = "NAME", display_order = 100)]
    pub lexicon: Option<String>,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 100, value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Print results as JSON
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build the built-in sample in a workspace of its own, and serve it
    Demo(serve::Demo),
    /// Download public data from its publisher into the workspace
    Fetch(workspace::Fetch),
    /// Show what the workspace holds, where it came from, what is stale, and what to do next
    Info,
    /// Remove a corpus, a model, a lexicon or its sense vectors; decisions always stay
    Remove(workspace::Remove),
    /// Print one line of tokens for each line of text
    Segment(text::Segment),
    /// Train word, character and pinyin vectors on raw text
    Train(text::Train),
    /// List the words nearest to a word, several words, or a sum and difference
    Near(vectors::Near),
    /// List, import, export, build and score word models
    #[command(subcommand)]
    Vectors(vectors::Command),
    /// Import, read, check and export the lexicon
    #[command(subcommand)]
    Wordnet(wordnet::Command),
    /// Write a vector for the first <marked> word of each line
    Embed(senses::Embed),
    /// Build and use sense vectors
    #[command(subcommand)]
    Senses(senses::Senses),
    /// Rank, suggest and review hypernym links between senses
    #[command(subcommand)]
    Relations(relations::Relations),
    /// Show a word in the corpus's sentences, with its collocates
    Concordance(corpus::Concordance),
    /// Find frequent corpus words that the wordnet lacks, with their senses and hypernyms
    Discover(corpus::Discover),
    /// Print a script that completes ciyi's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Serve the web app and its JSON API
    Serve(serve::Serve),
}

pub fn run(command: Command, context: &mut Context) -> Result<()> {
    if matches!(
        command,
        Command::Info
            | Command::Serve(_)
            | Command::Wordnet(_)
            | Command::Senses(_)
            | Command::Relations(_)
            | Command::Concordance(_)
            | Command::Discover(_)
    ) {
        // A command that needs the log reports its faults itself, and `restore` mends them.
        let _ = (context.workspace.desk()).and_then(|desk| desk.migrate(&context.job));
    }
    match command {
        Command::Demo(demo) => demo.run(context),
        Command::Fetch(fetch) => fetch.run(context),
        Command::Serve(serve) => serve.run(context),
        Command::Concordance(command) => command.run(context),
        Command::Discover(command) => command.run(context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "ciyi", &mut script);
            context.out.output.put(&script)
        }
        Command::Info => workspace::info(context),
        Command::Remove(remove) => remove.run(context),
        Command::Segment(segment) => segment.run(context),
        Command::Train(train) => train.run(context),
        Command::Near(near) => near.run(context),
        Command::Vectors(command) => command.run(context),
        Command::Wordnet(command) => command.run(context),
        Command::Embed(embed) => embed.run(context),
        Command::Senses(command) => command.run(context),
        Command::Relations(command) => command.run(context),
    }
}
