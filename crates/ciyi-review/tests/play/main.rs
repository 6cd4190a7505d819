//! Several reviewers work at random in two workspaces, and every step is held against a plain model.
//!
//! The seed is fixed. `PROPTEST_CASES` plays more games, and `PROPTEST_RNG_SEED` other ones. A game
//! that fails is shrunk, and the last one printed is the shortest.

mod checks;
mod dice;
mod editions;
mod game;
mod judge;
mod model;
mod requests;
mod wordnet;
mod workspace;

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use game::Game;

const GAMES: u32 = 16;
const STEPS: usize = 70;

/// What the games must come upon, or they would prove little.
const MILESTONES: [&str; 12] = [
    "a dispute",
    "a settled dispute",
    "a move",
    "a move that waits",
    "a join",
    "a held cycle",
    "a refused cycle",
    "a clash of corrections",
    "a repeat",
    "a form sent twice",
    "a row imported before",
    "a redo",
];

#[test]
fn random_work_agrees_with_a_plain_model() {
    let mut config = Config {
        failure_persistence: None,
        ..Config::default()
    };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = GAMES;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0);
    }
    let seed = || any::<u64>().no_shrink();
    let games = (seed(), vec(seed(), 0..2 * STEPS));
    let reached = RefCell::new(BTreeMap::<&str, usize>::new());
    let result = TestRunner::new(config).run(&games, |(setting, steps)| {
        let mut game = Game::new(setting);
        for step in steps {
            game.step(step);
        }
        game.finish();
        for &milestone in &game.milestones {
            *reached.borrow_mut().entry(milestone).or_default() += 1;
        }
        Ok(())
    });
    result.unwrap();

    let reached = reached.into_inner();
    println!("{reached:#?}");
    for milestone in MILESTONES {
        assert!(reached.contains_key(milestone), "no game had {milestone}");
    }
}
