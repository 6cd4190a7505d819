//! `info`, the flags that all commands take, and how commands fail.

use serde_json::json;

use crate::support::{Sandbox, column};

#[test]
fn info_shows_what_there_is_and_what_to_do_next() {
    let sandbox = Sandbox::trained();
    let info = sandbox.json("info");
    assert_eq!(column(&info["models"], "name"), ["word"]);
    assert_eq!(info["next"][0], "ciyi near WORD -m word");

    let empty = sandbox.json("info -w other");
    assert_eq!(empty["models"], json!([]));
    assert_eq!(
        empty["next"],
        json!(["ciyi train CORPUS", "ciyi fetch cwn"])
    );
    assert!(!sandbox.path("other").exists());
}

#[test]
fn a_failure_is_one_sentence_with_the_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.txt", " \n\n");
    sandbox.write("marked.txt", "喝<茶>\n");
    let missing = &["absent.txt", "check the path"][..];
    let cases = [
        ("segment absent.txt", missing),
        ("train absent.txt", missing),
        ("wordnet import absent.txt", missing),
        ("embed absent.txt --out out.npy", missing),
        (
            "train empty.txt",
            &["no text in empty.txt", "ciyi fetch wikipedia"],
        ),
        ("train marked.txt --pretokenized", &["--min-count"]),
        ("near 茶", &["no model \"word\"", "ciyi train"]),
        ("near 茶 -m bert", &["ciyi vectors distil"]),
        (
            "vectors export news-char -",
            &["ciyi train CORPUS --name news"],
        ),
        ("wordnet show 茶", &["ciyi wordnet import"]),
        ("senses build", &["ciyi wordnet import"]),
        (
            "embed marked.txt --out out.npy",
            &["cannot reach http://127.0.0.1:1", "--model DIR"],
        ),
    ];
    for (args, parts) in cases {
        sandbox.fails(args, parts);
    }
    assert_eq!(sandbox.json("info")["models"], json!([]));
}

#[test]
fn a_failed_run_leaves_the_model_as_it_was() {
    let sandbox = Sandbox::trained();
    let before = sandbox.vectors("word");
    sandbox.write("bad.txt", b"\xFF\n");
    sandbox.fails(
        "train corpus.txt bad.txt --pretokenized --force",
        &["bad.txt, line 1"],
    );
    assert_eq!(sandbox.vectors("word"), before);
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    let cases = [
        "",
        "nothing",
        "near",
        "info --threads 0",
        "segment --unit line",
        "segment --encoding nothing",
        "train a.txt --dim 0",
        "relations rank 鋼琴",
    ];
    for args in cases {
        sandbox.is_wrong_usage(args);
    }
}
