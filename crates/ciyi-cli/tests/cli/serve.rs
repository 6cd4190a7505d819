//! `serve`, over a real socket, and `near --plot`. The pages are tested in a browser, in `checks/`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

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

struct Server {
    process: Child,
    /// `127.0.0.1:PORT`.
    address: String,
    /// The path and query of the owner's link.
    link: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(sandbox: &Sandbox, args: &str) -> Self {
        let process = Command::new(env!("CARGO_BIN_EXE_ciyi"))
            .args(format!("serve --port 0 --json {args}").split_whitespace())
            .env("CIYI_WORKSPACE", sandbox.path("workspace"))
            .env_remove("CIYI_TOKEN")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        // Made first, so that a panic below stops the process.
        let mut server = Self {
            process,
            address: String::new(),
            link: String::new(),
        };
        let mut lines = BufReader::new(server.process.stdout.as_mut().unwrap()).lines();
        let printed: Value = lines.next().unwrap().unwrap().parse().unwrap();
        let url = printed["url"].as_str().unwrap();
        let url = url.strip_prefix("http://").unwrap();
        let (address, link) = url.split_at(url.find('/').unwrap());
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        (server.address, server.link) = (address.into(), link.into());
        server
    }

    /// In HTTP/1.0, whose bodies come whole. `header` is one line, or empty.
    fn send(&self, method: &str, target: &str, header: &str) -> Reply {
        let escape = |byte: u8| match byte {
            b'!'..=b'~' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let target: String = target.bytes().map(escape).collect();
        let mut request = format!("{method} {target} HTTP/1.0\r\n");
        if !header.starts_with("Host:") {
            request += &format!("Host: {}\r\n", self.address);
        }
        if !header.is_empty() {
            request += &format!("{header}\r\n");
        }
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all((request + "\r\n").as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    fn get(&self, target: &str) -> Reply {
        self.send("GET", target, "")
    }

    fn json(&self, target: &str) -> Value {
        let reply = self.get(target);
        assert_eq!(reply.status, 200, "{target}: {}", reply.body);
        reply.body.parse().unwrap()
    }

    /// Whether a request with this header gets senses, and whole models.
    fn grants(&self, header: &str) -> [bool; 2] {
        let granted = [(SENSES, DEFINITION), (DOWNLOAD, "12 16\n")].map(|(target, content)| {
            let reply = self.send("GET", target, header);
            let granted = reply.body.contains(content);
            assert_eq!(reply.status, if granted { 200 } else { 401 }, "{target}");
            granted
        });
        let page = self.send("GET", PAGE, header).body;
        assert!(page.contains("咖啡"), "the words are for everyone");
        assert_eq!([DEFINITION, DOWNLOAD].map(|x| page.contains(x)), granted);
        granted
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Reply {
    fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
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
    for args in [&format!("--token {TOKEN}"), "--host 0.0.0.0"] {
        let server = Server::start(&sandbox, args);
        let token = server.link.strip_prefix("/?token=").unwrap();
        let bearer = format!("Authorization: Bearer {token}");
        assert_eq!(server.grants(&bearer), [true, true]);
        for header in [
            "",
            &format!("{bearer}0"),
            "Cookie: ciyi-token=",
            // As a reverse proxy passes it on.
            "Host: words.example",
        ] {
            assert_eq!(server.grants(header), [false, false], "{header}");
        }

        let entry = server.get(&format!("{}&n=5", server.link));
        assert_eq!(entry.header("location"), Some("/?n=5"));
        let (cookie, flags) = entry.header("set-cookie").unwrap().split_once(';').unwrap();
        assert!(flags.contains("HttpOnly"));
        assert_eq!(server.grants(&format!("Cookie: {cookie}")), [true, true]);
        assert_eq!(server.get("/?token=wrong").header("set-cookie"), None);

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
