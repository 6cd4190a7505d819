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

    let empty = server.send("GET", "/define", &owner);
    assert_eq!(empty.status, 200);
    assert!(empty.body.contains("Which word?"));
}

/// A sentence without its commands and tags.
fn prose(html: &str) -> String {
    let outside_code = html.split("<code>").map(|part| {
        let after_code = part.rsplit("</code>").next();
        after_code.unwrap()
    });
    outside_code.collect::<String>().replace("</span>", "")
}

#[test]
fn what_a_library_refuses_is_in_the_language_of_the_page() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, "");
    let define = "reviewer=安&word=茶&pos=Na&definition=飲料";
    let long_name = "安".repeat(200);
    for (target, form, says) in [
        ("/?q=啤酒-啤酒", "", "抵消"),
        ("/?q=啤酒-", "", "以符號結尾"),
        ("/?q=啤酒--咖啡", "", "兩個符號"),
        ("/?q=啤酒&model=無", "", "還沒有模型「無」"),
        ("/?q=啤酒&model=。", "", "不能用作名稱"),
        ("/tag?q=啤酒", "", "還沒有義項向量"),
        ("/define?sense=無", "", "沒有義項 無"),
        ("/define?", "reviewer=安&word=茶", "需要詞和釋義"),
        (
            "/define?",
            &format!("{define}&examples=喝水"),
            "找不到這個詞",
        ),
        (
            "/define?",
            &format!("{define}&examples=茶和茶"),
            "2 個「茶」",
        ),
        ("/define?", &format!("{define}&examples=<水>"), "別的詞"),
        ("/define?", &define.replace("Na", "名"), "不是詞類標記"),
        ("/define?", &define.replace("安", &long_name), "姓名"),
        ("/sense?id=b1", "reviewer=安&redo=a", "沒有可重做"),
    ] {
        let send = |language: &str| {
            let target = format!("{target}&lang={language}");
            let reply = match form {
                "" => server.get(&target),
                _ => server.post(&target, FORM, form),
            };
            prose(failure(&reply))
        };
        let [simplified, traditional] = ["zh-CN", "zh-TW"].map(send);
        assert!(traditional.contains(says), "{traditional}");
        assert_ne!(simplified, traditional);
        for sentence in [simplified, traditional] {
            let words: Vec<_> = sentence.split(' ').collect();
            let is_english = |word: &&str| word.bytes().all(|byte| byte.is_ascii_lowercase());
            let has_english = words.windows(2).any(|two| two.iter().all(is_english));
            assert!(!has_english, "{sentence}");
        }
    }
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
