//! `serve`, over a real socket, and `near --plot`. The pages are tested in a browser, in `checks/`.

mod access;
mod client;
mod corpora;
mod failures;
mod lexicons;
mod reviewers;
mod visitors;

use serde_json::Value;

use self::client::Server;
use crate::support::{SMALL, Sandbox, column, corpus};

const TOKEN: &str = "a-token-for-tests";
const DEFINITION: &str = "用麥芽釀成的酒";
const PAGE: &str = "/?q=啤酒";
const SENSES: &str = "/api/senses?q=啤酒";
const DOWNLOAD: &str = "/api/models/word/vectors.txt";

/// With the model `word` and a wordnet of one sense.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::trained();
    let table = format!("id\tlemma\tdefinition\texamples\nb1\t啤酒\t{DEFINITION}\t喝<啤酒>。\n");
    sandbox.write("senses.tsv", table);
    sandbox.ok("wordnet import senses.tsv");
    sandbox
}

/// Also with the model `blend`, whose BERT is in the folder `bert`.
fn blended() -> Sandbox {
    let sandbox = sandbox();
    ciyi_bert::testing::write_tiny_model(sandbox.path("bert"), &(corpus() + "红喝。"));
    sandbox.ok("vectors blend --model bert");
    sandbox
}

#[test]
fn the_api_answers_as_near_does() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, "");
    for query in ["啤酒", "火車 飞机", "啤酒 + 钢琴 − 咖啡"] {
        assert_eq!(
            server.json(&format!("/api/near?n=5&q={}", query.replace('+', "%2B"))),
            sandbox.json(&format!("near {query} -n 5"))
        );
    }
    assert_eq!(server.grants(""), [true, true]);
    assert_eq!(
        server.get(DOWNLOAD).body,
        sandbox.ok("vectors export word -")
    );
}

#[test]
fn refuses_what_is_past_a_limit() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, "");
    let long = |length| "a".repeat(length);
    for (target, status) in [
        ("/api/near?q=啤酒&n=1000", 200),
        ("/api/near?q=啤酒&n=1001", 400),
        ("/api/near?q=啤酒&n=-1", 400),
        ("/api/near", 400),
        (&format!("/api/near?q={}", long(500)), 404),
        (&format!("/api/near?q={}", long(501)), 400),
        (&format!("/api/complete?q={}", long(501)), 400),
        (&format!("/api/senses?q={}", long(501)), 400),
        (&format!("/api/near?q=啤酒&hide={}", long(6000)), 200),
        (&format!("/api/near?q=啤酒&hide={}", long(6001)), 400),
        ("/api/map?q=啤酒&dimensions=1", 400),
        ("/api/map?q=啤酒&dimensions=5", 400),
    ] {
        let reply = server.get(target);
        assert_eq!(reply.status, status, "{target}: {}", reply.body);
        let body: Value = reply.body.parse().unwrap();
        assert_eq!(body["error"].is_string(), status != 200, "{target}");
    }
}

#[test]
fn a_model_name_stays_in_the_workspace() {
    let sandbox = sandbox();
    sandbox.ok(&format!("-w other train corpus.txt --unit word {SMALL}"));
    let other = sandbox.path("other/models/word");
    assert!(other.is_dir());
    let server = Server::start(&sandbox, "");
    for name in ["../../other/models/word", other.to_str().unwrap(), ".."] {
        let name = name.replace('/', "%2F");
        for target in [
            format!("/api/near?q=啤酒&model={name}"),
            format!("/map.svg?q=啤酒&side={name}"),
            format!("/api/models/{name}/vectors.txt"),
        ] {
            assert_eq!(server.get(&target).status, 400, "{target}");
        }
    }
}

#[test]
fn picks_up_new_models_without_a_restart() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    assert!(server.get("/").body.contains("ciyi train CORPUS"));
    assert_eq!(server.get("/api/near?q=啤酒").status, 404);

    sandbox.write("corpus.txt", corpus());
    let [first, second] = [1, 2].map(|seed| {
        sandbox.ok(&format!(
            "train corpus.txt --unit word {SMALL} --seed {seed}"
        ));
        let answer = server.json("/api/near?q=啤酒");
        assert_eq!(answer, sandbox.json("near 啤酒"));
        answer
    });
    assert_ne!(first, second);
    assert_eq!(column(&server.json("/api/models"), "name"), ["word"]);
}

#[test]
fn plot_draws_the_same_picture_each_time() {
    let sandbox = Sandbox::trained();
    for dimensions in 2..=4 {
        let [first, second] = ["a", "b"].map(|name| {
            let file = format!("{name}{dimensions}.svg");
            sandbox.ok(&format!(
                "near 啤酒 --plot {file} --dimensions {dimensions}"
            ));
            String::from_utf8(sandbox.read(&file)).unwrap()
        });
        assert_eq!(first, second);
        assert_eq!(first.matches("data-at=").count(), 12);
        assert_eq!(first.contains("class=\"legend\""), dimensions == 4);
    }
    sandbox.fails("near 啤酒 --plot a2.svg", &["--force"]);
}
