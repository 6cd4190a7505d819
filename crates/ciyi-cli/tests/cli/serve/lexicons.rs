//! What pages say of the lexicon and of its sense vectors.

use super::{Server, TOKEN};
use crate::support::Sandbox;
use crate::wordnet::{TABLE, built, imported};

const WITH_VECTORS: [&str; 4] = ["/tag?q=鋼琴", "/review?", "/discover?", "/report?"];
const WITHOUT_VECTORS: [&str; 4] = [
    "/define?",
    "/define?word=琴",
    "/define?sense=01",
    "/sense?id=01",
];
/// A queue with no card, which suggests an export.
const EMPTY_QUEUE: &str = "/review?status=disputed";

fn page(server: &Server, target: &str) -> String {
    let reply = server.get(target);
    assert_eq!(reply.status, 200, "{target}: {}", reply.body);
    reply.body
}

/// What is in a page's paragraph with this id.
fn paragraph(server: &Server, target: &str, id: &str) -> Option<String> {
    let page = page(server, target);
    let (_, rest) = page.split_once(&format!("id=\"{id}\">"))?;
    Some(rest.split_once("</p>")?.0.into())
}

#[test]
fn pages_count_the_outdated_senses_until_they_are_built_again() {
    let sandbox = built();
    let server = Server::start(&sandbox, "");
    let reminders = |language| {
        WITH_VECTORS
            .map(|target| paragraph(&server, &format!("{target}&lang={language}"), "outdated"))
    };
    sandbox.ok("relations accept 04 02");
    assert_eq!(reminders("en"), [const { None }; 4]);

    sandbox.ok("wordnet define --sense 01 --definition 彈琴的技藝。");
    sandbox.ok("wordnet define 鐵琴 --definition 鐵做的琴。");
    for (language, advice) in [("en", "run"), ("zh-Hans", "请运行"), ("zh-Hant", "請執行")] {
        for reminder in reminders(language).map(Option::unwrap) {
            assert!(reminder.contains("<strong>2</strong>"), "{reminder}");
            let command = format!("{advice} <code>ciyi senses build</code>");
            assert!(reminder.ends_with(&command), "{reminder}");
        }
    }
    sandbox.ok("relations undo");
    let reminder = paragraph(&server, "/review", "outdated").unwrap();
    assert!(reminder.contains("<strong>1</strong>"), "{reminder}");

    let shared = Server::start(&sandbox, "--public wordnet");
    let reminder = paragraph(&shared, "/review", "outdated").unwrap();
    assert!(
        reminder.contains("owner") && !reminder.contains("<code>"),
        "{reminder}"
    );

    sandbox.ok("senses build");
    assert_eq!(reminders("en"), [const { None }; 4]);
}

#[test]
fn pages_name_the_lexicon_once_there_are_several() {
    let sandbox = imported();
    let server = Server::start(&sandbox, "");
    let targets = [WITH_VECTORS, WITHOUT_VECTORS].concat();
    for target in &targets {
        assert_eq!(paragraph(&server, target, "lexicon"), None, "{target}");
    }
    sandbox.ok("wordnet import table.csv --name copy");
    let of_copy = Server::start(&sandbox, "--lexicon copy");
    for target in &targets {
        let name = paragraph(&server, target, "lexicon").unwrap();
        assert_eq!(name, "Lexicon: <strong>wordnet</strong>", "{target}");
        let name = paragraph(&of_copy, &format!("{target}&lang=zh-Hant"), "lexicon").unwrap();
        assert_eq!(name, "詞庫：<strong>copy</strong>", "{target}");
    }
}

#[test]
fn a_suggested_command_has_the_flag_just_when_it_needs_it() {
    let sandbox = Sandbox::with_bert(TABLE);
    sandbox.write("table.csv", TABLE);
    sandbox.ok("wordnet import table.csv --name first");
    sandbox.ok("senses build --model bert");
    sandbox.ok("wordnet define 鐵琴 --definition 鐵做的琴。");
    let server = Server::start(&sandbox, "");
    let assert_flag = |flag: &str| {
        let page = page(&server, EMPTY_QUEUE);
        for command in ["ciyi senses build", "ciyi wordnet export FILE.xml"] {
            assert!(
                page.contains(&format!("<code>{command}{flag}</code>")),
                "{page}"
            );
        }
    };
    assert_flag("");
    sandbox.ok("wordnet import table.csv --name second");
    assert_flag(" --lexicon first");
}

#[test]
fn with_no_lexicon_chosen_pages_tell_the_owner_how_to_choose() {
    let sandbox = Sandbox::trained();
    sandbox.write("table.csv", TABLE);
    sandbox.ok("wordnet import table.csv --name first");
    sandbox.ok("wordnet import table.csv --name second");
    let server = Server::start(&sandbox, "");
    for target in [&WITH_VECTORS[..], &WITHOUT_VECTORS, &["/?q=啤酒"]].concat() {
        for (language, heading) in [
            ("en", "No lexicon is chosen"),
            ("zh-Hans", "尚未选择词库"),
            ("zh-Hant", "尚未選擇詞庫"),
        ] {
            let page = page(&server, &format!("{target}&lang={language}"));
            for part in [heading, "serve --lexicon first", "serve --lexicon second"] {
                assert_eq!(page.matches(part).count(), 1, "{target}: {page}");
            }
        }
    }

    let shared = Server::start(&sandbox, &format!("--token {TOKEN} --public wordnet"));
    let for_visitors = page(&shared, "/review");
    assert!(for_visitors.contains("Ask its owner") && !for_visitors.contains("second"));
    let private = Server::start(&sandbox, &format!("--token {TOKEN}"));
    assert_eq!(private.get("/review").status, 401);
}
