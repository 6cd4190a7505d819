//! The limits that only visitors have.

use super::client::Server;
use super::{TOKEN, blended};
use crate::support::Sandbox;

#[test]
fn a_visitor_may_ask_for_less_than_the_owner() {
    let sandbox = blended();
    let server = Server::start(&sandbox, &format!("--token {TOKEN} --public corpus"));
    let four = "/api/near?model=blend&q=啤酒 咖啡 红啤 红酒 红咖 红啡";
    for (target, status) in [
        (four, 200),
        (&format!("{four} 红牛"), 400),
        (&format!("{four} 红牛").replace("near", "map"), 400),
        ("/api/concordance?q=啤酒&n=10&page=100", 200),
        ("/api/concordance?q=啤酒&n=10&page=101", 400),
    ] {
        assert_eq!(server.get(target).status, status, "{target}");
        assert_eq!(server.get(&format!("{target}&token={TOKEN}")).status, 200);
    }
}

#[test]
fn unread_downloads_use_up_only_the_visitors_turns() {
    const LARGE: &str = "/api/models/large/vectors.txt";
    let sandbox = Sandbox::new();
    // Some 20 MB, which no socket's buffers hold.
    let row = " 0.123456".repeat(200);
    let rows: String = (0..11_000).map(|n| format!("w{n}{row}\n")).collect();
    sandbox.write("large.txt", format!("11000 200\n{rows}"));
    sandbox.ok("vectors import large.txt --name large");
    let server = Server::start(&sandbox, "--public downloads");
    let request = server.request("GET", LARGE, "");
    let unread = [(); 4].map(|()| server.open(&request));
    assert!(unread.iter().all(|(reply, _)| reply.status == 200));

    let refused = server.open(&request).0;
    assert_eq!(refused.status, 503);
    assert!(refused.header("retry-after").is_some());
    assert_eq!(server.get("/api/near?q=w1").status, 200);
    let owners = server.get(&format!("{LARGE}?token={}", server.token()));
    assert_eq!(owners.body.lines().count(), 11_001);
}
