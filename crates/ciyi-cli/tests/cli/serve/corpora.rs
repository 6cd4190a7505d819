//! The corpus whose sentences a server shows.

use super::Server;
use crate::support::{SMALL, Sandbox, corpus};

const OF_WORD: &str = "/api/concordance?q=啤酒";
const OF_HALF: &str = "/api/concordance?q=啤酒&model=half-word";

/// With the models `word`, and `half-word` of half of its text.
fn with_two_corpora() -> Sandbox {
    let sandbox = Sandbox::trained();
    let half: String = corpus().split_inclusive('\n').take(150).collect();
    sandbox.write("half.txt", half);
    sandbox.ok(&format!(
        "train half.txt --name half --unit word --pretokenized {SMALL}"
    ));
    sandbox
}

#[test]
fn a_concordance_is_of_the_models_own_corpus() {
    let sandbox = with_two_corpora();
    let server = Server::start(&sandbox, "");
    for (target, file) in [
        (OF_WORD, "corpus.txt"),
        (OF_HALF, "half.txt"),
        (OF_WORD, "corpus.txt"),
    ] {
        let count = sandbox.text(file).matches("啤酒").count();
        assert_eq!(server.json(target)["count"], count, "{target}");
    }
    assert_eq!(
        server.json(OF_HALF),
        sandbox.json("concordance 啤酒 --model half-word")
    );
}

#[test]
fn a_removed_corpus_is_not_shown_and_no_other_takes_its_place() {
    let sandbox = with_two_corpora();
    let server = Server::start(&sandbox, "");
    let page = || server.get("/?q=啤酒&model=half-word").body;
    let whole = server.json(OF_WORD);
    assert!(page().contains("In the corpus"));

    sandbox.ok("remove corpus half --force");
    let reply = server.get(OF_HALF);
    assert_eq!(reply.status, 404);
    assert!(
        reply.body.contains("ciyi train CORPUS --name half"),
        "{}",
        reply.body
    );
    assert!(page().contains("Nearest words") && !page().contains("In the corpus"));
    assert_eq!(server.json(OF_WORD), whole);
}
