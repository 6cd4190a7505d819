//! Who is taken for the owner, and how they sign in.

use super::client::Server;
use super::{PAGE, SENSES, TOKEN, sandbox};

#[test]
fn refuses_a_foreign_host_or_origin() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, "");
    for (header, status) in [
        ("Host: localhost:8720", 200),
        ("Host: [::1]:8720", 200),
        (&format!("Origin: http://{}", server.address), 200),
        ("Host: elsewhere.example", 403),
        ("Host: localhost.elsewhere.example", 403),
        ("Origin: http://elsewhere.example", 403),
        ("Origin: http://127.0.0.1:1", 403),
        ("Origin: null", 403),
        (
            "Origin: http://elsewhere.example\r\nSec-Fetch-Site: same-site",
            403,
        ),
        ("Host: elsewhere.example\r\nX-Forwarded-For: 192.0.2.1", 403),
    ] {
        for target in [PAGE, SENSES] {
            assert_eq!(
                server.send("GET", target, header).status,
                status,
                "{header}"
            );
        }
    }
}

#[test]
fn private_things_need_the_token() {
    let sandbox = sandbox();
    for args in [
        &format!("--token {TOKEN}"),
        "--host 0.0.0.0",
        "--public corpus",
        "--reviewer Ann",
    ] {
        let server = Server::start(&sandbox, args);
        let token = server.token();
        assert_eq!(server.links["url"], server.links["owner"]);
        let bearer = format!("Authorization: Bearer {token}");
        assert_eq!(server.grants(&bearer), [true, true]);
        for header in [
            "",
            &format!("{bearer}0"),
            &format!("Cookie: ciyi-token-{}=", server.port()),
            // As a reverse proxy passes it on.
            "Host: words.example",
        ] {
            assert_eq!(server.grants(header), [false, false], "{header}");
        }

        let entry = server.get(&format!("/?token={token}&n=5"));
        assert_eq!(entry.header("location"), Some("/?n=5"));
        let (cookie, flags) = entry.header("set-cookie").unwrap().split_once(';').unwrap();
        assert!(flags.contains("HttpOnly"));
        assert_eq!(server.grants(&format!("Cookie: {cookie}")), [true, true]);

        assert_eq!(server.send("POST", "/api/near", "").status, 401);
        // Past the guard, to a route that only reads.
        assert_eq!(server.send("POST", "/api/near", &bearer).status, 405);
    }
}

#[test]
fn public_opens_only_what_it_names() {
    let sandbox = sandbox();
    for (public, granted) in [
        ("wordnet", [true, false]),
        ("downloads", [false, true]),
        ("corpus", [false, false]),
        ("wordnet,corpus,downloads", [true, true]),
    ] {
        let server = Server::start(&sandbox, &format!("--token {TOKEN} --public {public}"));
        assert_eq!(server.grants(""), granted, "{public}");
        assert_eq!(server.send("POST", "/api/near", "").status, 401);
    }
}

#[test]
fn a_forwarded_request_is_a_visitors() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, "");
    assert_eq!(server.links["url"], format!("http://{}/", server.address));
    let bearer = format!("Authorization: Bearer {}", server.token());
    for header in [
        "Forwarded: for=192.0.2.1",
        "Via: 1.1 proxy",
        "X-Forwarded-For: 127.0.0.1",
        "X-Forwarded-Proto: https",
        "X-Real-IP: 192.0.2.1",
        "CF-Connecting-IP: 192.0.2.1",
        "Tailscale-User-Login: ann",
    ] {
        assert_eq!(server.grants(header), [false, false], "{header}");
        let refused = server.send("POST", "/api/decisions", header);
        assert_eq!(refused.status, 401);
        assert!(refused.body.contains("?token="), "{}", refused.body);
        assert_eq!(server.grants(&format!("{header}\r\n{bearer}")), [true; 2]);
    }
    let old = server.request("GET", SENSES, "").replace("/1.1", "/1.0");
    assert_eq!(server.exchange(&old).status, 401);
    let named = format!("Host: words.example\r\n{bearer}");
    assert_eq!(server.grants(&named), [true, true]);
}

#[test]
fn our_own_pages_work_behind_a_proxy_that_rewrites_the_host() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, &format!("--token {TOKEN}"));
    for (header, status) in [
        ("Sec-Fetch-Site: same-origin", 200),
        ("X-Forwarded-Host: words.example", 200),
        ("Sec-Fetch-Site: cross-site", 403),
        ("X-Forwarded-Host: other.example", 403),
    ] {
        let headers = format!("Origin: https://words.example\r\n{header}");
        assert_eq!(
            server.send("GET", PAGE, &headers).status,
            status,
            "{header}"
        );
    }
}

#[test]
fn a_link_signs_in_on_any_page_and_a_wrong_one_says_so() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, &format!("--token {TOKEN}"));
    for (target, location) in [
        ("/review?", "/review"),
        ("/sense?id=b1&", "/sense?id=b1"),
        ("//elsewhere.example/?", "/elsewhere.example/"),
    ] {
        let entry = server.get(&format!("{target}token={TOKEN}"));
        assert_eq!(entry.header("location"), Some(location));
        assert_eq!(server.grants(&entry.cookie()), [true, true]);

        let wrong = server.get(&format!("{target}token=not-{TOKEN}"));
        assert_eq!((wrong.status, wrong.header("set-cookie")), (401, None));
        assert!(wrong.body.contains("token is wrong") && !wrong.body.contains(TOKEN));
    }
    // Programs do not follow redirects, or keep cookies.
    for target in [SENSES, "/table.csv?q=啤酒", "/review.csv?status=accepted"] {
        assert_eq!(server.get(&format!("{target}&token={TOKEN}")).status, 200);
    }
    let wrong = server.get(&format!("{SENSES}&token=wrong"));
    assert!(wrong.body.contains("token is wrong"));
}

#[test]
fn two_servers_on_one_host_both_stay_signed_in() {
    let sandbox = sandbox();
    let servers = [(); 2].map(|()| Server::start(&sandbox, "--public corpus"));
    let sign_in = |server: &Server| server.get(&format!("/?token={}", server.token())).cookie();
    let [first, second] = servers.each_ref().map(sign_in);
    let both = format!("{first}; 别的=站点; {}", second.replace("Cookie: ", ""));
    for server in &servers {
        assert_eq!(server.grants(&both), [true, true]);
    }

    let headers = format!("{both}\r\nContent-Type: application/x-www-form-urlencoded");
    let named = servers[0].post("/sense?id=b1", &headers, "reviewer=Zed");
    let all = format!("{both}\r\n{}", named.cookie());
    let has_name = |server: &Server| server.send("GET", "/review", &all).body.contains("Zed");
    assert_eq!(servers.each_ref().map(has_name), [true, false]);
}
