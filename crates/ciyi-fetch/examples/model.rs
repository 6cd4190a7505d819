//! Prints the folder of a model, downloading it if need be: `model [ID]`

use ciyi_base::{Job, Result};
use ciyi_fetch::{DEFAULT_MODEL, model};

fn main() -> Result<()> {
    let id = std::env::args().nth(1).unwrap_or(DEFAULT_MODEL.into());
    println!("{}", model(&id, &Job::default())?.display());
    Ok(())
}
