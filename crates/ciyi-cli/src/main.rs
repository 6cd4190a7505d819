//! How does a terminal call ciyi? This crate parses arguments and prints; the work is `ciyi`'s.

mod args;
mod commands;
mod printer;
mod progress;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::time::Duration;

use ciyi::{Error, Job, Workspace};
use clap::Parser;

use crate::args::Cli;
use crate::commands::Context;
use crate::printer::Printer;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let job = Job::new(progress::Terminal::default());
    stop_on_ctrl_c(job.clone());
    match run(cli, job) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as with `| head`.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "ciyi: {error}");
            ExitCode::from(if matches!(error, Error::Cancelled) {
                INTERRUPTED
            } else {
                1
            })
        }
    }
}

fn run(cli: Cli, job: Job) -> ciyi::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from));
    pool.build_global()
        .map_err(|error| Error::Invalid(format!("{error}; use fewer --threads")))?;
    let mut context = Context {
        workspace: cli
            .workspace
            .map_or_else(Workspace::for_user, |dir| Ok(Workspace::new(dir)))?,
        job,
        out: Printer::new(cli.json)?,
    };
    commands::run(cli.command, &mut context)?;
    context.out.flush()
}

/// Jobs stop at their next step and clean up. One that is waiting for input is ended soon after,
/// which is safe because nothing stored is ever half changed.
fn stop_on_ctrl_c(job: Job) {
    let _ = ctrlc::set_handler(move || {
        job.cancel();
        std::thread::sleep(Duration::from_secs(1));
        std::process::exit(INTERRUPTED.into());
    });
}
