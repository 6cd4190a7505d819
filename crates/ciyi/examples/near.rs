//! The words nearest to a query: `cargo run -p ciyi --example near -- WORKSPACE QUERY`.

use ciyi::{Filter, Result, Workspace};

fn main() -> Result<()> {
    let [workspace, query] = [1, 2].map(|at| std::env::args().nth(at).unwrap_or_default());
    for neighbour in Workspace::new(workspace)
        .model(None)?
        .near(&query, 10, &Filter::default())?
        .neighbours
    {
        println!("{:.3} {}", neighbour.closeness, neighbour.word);
    }
    Ok(())
}
