//! Reviewers' links, and what visitors see of their work.

use serde_json::{Value, json};

use super::TOKEN;
use super::client::{Reply, Server, token_of};
use crate::reviewing::unreviewed;
use crate::support::{Sandbox, column};

const CARD: &str = "/review?status=rejected";

/// With one verdict by Zed, and the link that it is on.
fn reviewed() -> (Sandbox, [String; 2]) {
    let sandbox = unreviewed();
    let link = sandbox.hypernyms("地球").remove(0);
    sandbox.ok(&format!(
        "relations reject {link} --reviewer Zed --note Psst"
    ));
    let (source, target) = link.split_once(' ').unwrap();
    (sandbox, [source.into(), target.into()])
}

fn bearer(server: &Server, reviewer: usize) -> String {
    let token = token_of(&server.links["reviewers"][reviewer]["url"]);
    format!("Authorization: Bearer {token}")
}

fn post_json(server: &Server, target: &str, body: Value) -> Reply {
    let headers = bearer(server, 0) + "\r\nContent-Type: application/json";
    server.post(target, &headers, &body.to_string())
}

fn post_form(server: &Server, target: &str, body: &str) -> Reply {
    let headers = bearer(server, 0) + "\r\nContent-Type: application/x-www-form-urlencoded";
    server.post(target, &headers, body)
}

#[test]
fn links_outlast_a_restart_until_a_name_is_left_out() {
    let sandbox = unreviewed();
    let start = |names: &str| Server::start(&sandbox, &format!("--token {TOKEN} {names}"));
    let before = start("--reviewer Ann --reviewer 小明 --reviewer Ann");
    assert_eq!(column(&before.links["reviewers"], "name"), ["Ann", "小明"]);
    // From Python's `hmac`. If this changes, so do all the links that owners have handed out.
    assert!(bearer(&before, 0).ends_with(" f4eeadcf285993549266f762e9501a47"));

    let after = start("--reviewer 小明");
    let other = Server::start(&sandbox, "--reviewer 小明");
    let status = |server: &Server, of| server.send("GET", CARD, &bearer(&before, of)).status;
    assert_eq!(status(&after, 1), 200);
    assert_eq!([status(&after, 0), status(&other, 1)], [401, 401]);
    sandbox.fails(
        &format!("serve --port 0 --reviewer {}", "名".repeat(61)),
        &["60 characters"],
    );
}

#[test]
fn a_link_signs_with_its_own_name_and_no_other() {
    let (sandbox, [source, target]) = reviewed();
    let server = Server::start(&sandbox, "--reviewer Ann");
    let zeds = sandbox.log()[0]["batch"].as_str().unwrap().to_owned();
    let verdict = format!("action=accept&hyponym={source}&hypernym={target}");
    let history = format!("/sense?id={source}");
    for (target, body, status) in [
        (CARD, format!("{verdict}&reviewer=Zed"), 403),
        (CARD, format!("{verdict}&settles=true"), 403),
        (CARD, format!("action=undo&undo={zeds}&undo_by=Zed"), 404),
        (&history, format!("undo={zeds}&reviewer=Zed"), 403),
        (&history, format!("undo={zeds}"), 404),
        ("/define", "word=a&definition=b&reviewer=Zed".into(), 403),
    ] {
        assert_eq!(post_form(&server, target, &body).status, status, "{body}");
    }
    let accept = |key: &str, value: Value| json!({"action": "accept", "hyponym": source, "hypernym": target, key: value});
    for (body, status) in [
        (accept("reviewer", json!("Zed")), 403),
        (accept("settles", json!(true)), 403),
        (json!({"action": "undo", "undo": zeds}), 404),
    ] {
        assert_eq!(post_json(&server, "/api/decisions", body).status, status);
    }
    let mut sense =
        json!({"word": "书店", "definition": "卖书的店。", "pos": "Na", "reviewer": "Zed"});
    assert_eq!(post_json(&server, "/api/senses", sense.clone()).status, 403);
    assert_eq!(sandbox.decision_count(), 1);

    let judged = post_form(&server, CARD, &verdict);
    assert_eq!((judged.status, judged.header("set-cookie")), (303, None));
    for action in ["undo", "redo"] {
        let reply = post_json(&server, "/api/decisions", json!({ "action": action }));
        assert_eq!(reply.status, 200, "{}", reply.body);
    }
    sense["reviewer"] = json!("Ann");
    assert_eq!(post_json(&server, "/api/senses", sense).status, 200);
    let names = column(&sandbox.log(), "reviewer");
    assert_eq!(names, ["Zed", "Ann", "Ann", "Ann", "Ann"]);
}

#[test]
fn a_link_opens_the_review_and_nothing_else() {
    let (sandbox, _) = reviewed();
    let server = Server::start(&sandbox, "--reviewer Ann");
    let get = |target| server.send("GET", target, &bearer(&server, 0));
    for (target, status) in [
        ("/api/senses?q=球", 200),
        ("/api/queue?status=rejected", 200),
        ("/define?word=球", 200),
        ("/api/concordance?q=球", 403),
        ("/discover", 403),
        ("/api/models/word/vectors.txt", 403),
    ] {
        assert_eq!(get(target).status, status, "{target}");
    }
    let owners = format!("Authorization: Bearer {}", server.token());
    let owners = server.send("GET", CARD, &owners).body;
    let reviewers = get(CARD).body;
    assert!(reviewers.contains("Psst") && reviewers.contains("value=\"accept\""));
    for field in ["name=\"reviewer\"", "name=\"settles\""] {
        assert!(owners.contains(field) && !reviewers.contains(field));
    }
}

#[test]
fn a_visitor_sees_no_name_no_note_and_no_button() {
    let (sandbox, [source, target]) = reviewed();
    sandbox.ok(&format!(
        "wordnet define --sense {source} --definition 人住的行星。 --reviewer Zed"
    ));
    let batch = sandbox.log()[0]["batch"].as_str().unwrap().to_owned();
    let server = Server::start(&sandbox, "--public wordnet,corpus --reviewer Zed");
    let query = format!(
        "status=rejected&done={batch}&id={source}&sense={source}&q=地球&word=地球\
         &card_hyponym={source}&card_hypernym={target}&settle=true"
    );
    for (path, status) in [
        ("/", 200),
        ("/review", 200),
        ("/review.csv", 200),
        ("/sense", 200),
        ("/report", 200),
        ("/discover", 200),
        ("/api/senses", 200),
        ("/define", 401),
        ("/api/queue", 401),
    ] {
        let reply = server.get(&format!("{path}?{query}"));
        assert_eq!(reply.status, status, "{path}");
        for secret in ["Zed", "Psst", "name=\"action\"", "name=\"reviewer\""] {
            assert!(!reply.body.contains(secret), "{path} has {secret}");
        }
    }
    assert!(server.get(CARD).body.contains("人住的行星"));
}
