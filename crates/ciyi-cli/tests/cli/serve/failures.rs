//! What a failure says, to whom, and in which form.

use std::fs;

use serde_json::Value;

use super::client::{Reply, Server, token_of};
use super::{TOKEN, blended, sandbox};

const FORM: &str = "Content-Type: application/x-www-form-urlencoded";

/// The first failure on a page.
fn failure(reply: &Reply) -> &str {
    assert!(reply.body.starts_with("<!DOCTYPE html>"), "{}", reply.body);
    assert!(reply.header("content-type").unwrap().contains("text/html"));
    let (_, rest) = reply.body.split_once("class=\"failure\">").unwrap();
    rest.split_once("</p>").unwrap().0
}

#[test]
fn a_failure_on_a_page_is_a_page_in_its_language() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, &format!("--token {TOKEN}"));
    let owner = format!("Authorization: Bearer {TOKEN}");
    let owners_form = format!("{owner}\r\n{FORM}");
    for (method, target, headers, status, says) in [
        ("GET", "/nope?", "", 404, "沒有這個頁面"),
        ("GET", "/assets/%FF?", "", 404, "沒有這個頁面"),
        ("GET", "/?q=a&n=abc", "", 400, "參數 n "),
        ("GET", "/sense?", &owner, 400, "參數 id "),
        ("GET", "/review?", "", 401, "需要權杖"),
        ("GET", "/?token=wrong", "", 401, "權杖有誤"),
        ("GET", "/?", "Origin: null", 403, "自己的頁面"),
        ("POST", "/tag?", &owner, 405, "請求方法"),
        ("POST", "/define?", &owner, 400, "無法讀取"),
        ("POST", "/review?", &owners_form, 400, "沒有這種操作"),
        (
            "GET",
            "/table.csv?q=鯨",
            "Accept: text/html",
            404,
            "裡沒有「鯨」",
        ),
        ("GET", "/?q=a&n=1001", "", 200, "1000 個詞"),
    ] {
        let chosen = server.send(method, &format!("{target}&lang=zh-TW"), headers);
        assert_eq!(chosen.status, status, "{target}");
        assert!(failure(&chosen).contains(says), "{}", failure(&chosen));
        assert!(!failure(&chosen).contains("lang=\"en\""), "{target}");

        let headers = format!("Accept-Language: zh-HK,en\r\n{headers}");
        let asked = server.send(method, target, headers.trim_end());
        assert_eq!(failure(&asked), failure(&chosen));
    }
    let from_library = server.send("GET", "/define?sense=nope&lang=zh-CN", &owner);
    let (kind, text) = failure(&from_library).split_once("lang=\"en\"").unwrap();
    assert!(kind.contains("找不到") && text.contains("nope"));

    let empty = server.send("GET", "/define", &owner);
    assert_eq!(empty.status, 200);
    assert!(empty.body.contains("Which word?"));
}

#[test]
fn programs_get_json_in_english() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, "");
    for (method, target, status) in [
        ("GET", "/api/nope", 404),
        ("GET", "/api/near?n=abc", 400),
        ("GET", "/api/models/%FF/vectors.txt", 400),
        ("GET", "/table.csv", 400),
        ("GET", "/api/decisions", 405),
        ("POST", "/api/decisions", 400),
    ] {
        let reply = server.send(method, target, "Accept-Language: zh");
        assert_eq!(reply.status, status, "{target}");
        assert_eq!(reply.header("content-type"), Some("application/json"));
        let body: Value = reply.body.parse().unwrap();
        assert_eq!(body.as_object().unwrap().len(), 1, "{body}");
        assert!(body["error"].as_str().unwrap().contains(' '), "{body}");
    }
    assert_eq!(server.get("/api/decisions").header("allow"), Some("POST"));
    let unknown: Value = server.get("/api/near?q=啤酒咖啡").body.parse().unwrap();
    assert_eq!(unknown["word"], "啤酒咖啡");
    assert_eq!(unknown["suggestions"][0], "啤酒 咖啡");
}

#[test]
fn only_the_owner_sees_a_path() {
    let sandbox = blended();
    sandbox.ok("senses build --model bert");
    let folder = sandbox.path("");
    let folder = folder.file_name().unwrap().to_str().unwrap();
    let server = Server::start(&sandbox, "--public wordnet --reviewer Ann");
    let reviewer = token_of(&server.links["reviewers"][0]["url"]);
    let [owner, reviewer] =
        [server.token(), reviewer].map(|t| format!("Authorization: Bearer {t}"));
    let check = |targets: &[&str]| {
        for target in targets {
            let has_path = |headers| server.send("GET", target, headers).body.contains(folder);
            let seen = [&owner, &reviewer, ""].map(has_path);
            assert_eq!(seen, [true, false, false], "{target}");
        }
    };
    let of_bert = [
        "/api/near?q=红啤酒&model=blend",
        "/?q=红啤酒&model=blend&lang=zh",
        "/api/tag?q=啤酒",
        "/tag?q=啤酒",
    ];
    fs::remove_file(sandbox.path("bert/config.json")).unwrap();
    check(&of_bert);
    fs::rename(sandbox.path("bert"), sandbox.path("moved")).unwrap();
    check(&of_bert);

    sandbox.write("workspace/review.sqlite", "no database".repeat(100));
    check(&["/?q=啤酒", "/review", "/report", "/sense?id=b1"]);
    let form = format!("{reviewer}\r\n{FORM}");
    for target in ["/review", "/sense?id=b1", "/define"] {
        let reply = server.post(target, &form, "action=undo&undo=a");
        assert_eq!(reply.status, 500, "{target}");
        assert!(!reply.body.contains(folder), "{target}");
    }
}
