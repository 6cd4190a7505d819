//! A server's process, and HTTP with nothing added to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use super::{DEFINITION, DOWNLOAD, PAGE, SENSES};
use crate::support::Sandbox;

pub struct Server {
    process: Child,
    /// `127.0.0.1:PORT`.
    pub address: String,
    /// What `--json` printed.
    pub links: Value,
}

pub struct Reply {
    pub status: u16,
    head: String,
    pub body: String,
}

pub fn token_of(link: &Value) -> &str {
    link.as_str().unwrap().split_once("?token=").unwrap().1
}

impl Server {
    pub fn start(sandbox: &Sandbox, args: &str) -> Self {
        let process = sandbox
            .command(&format!("serve --port 0 --json {args}"))
            .env("CIYI_WORKSPACE", sandbox.path("workspace"))
            .env_remove("CIYI_TOKEN")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        // Made first, so that a panic below stops the process.
        let mut server = Self {
            process,
            address: String::new(),
            links: Value::Null,
        };
        let mut lines = BufReader::new(server.process.stdout.as_mut().unwrap()).lines();
        server.links = lines.next().unwrap().unwrap().parse().unwrap();
        let url = server.links["url"].as_str().unwrap();
        server.address = url.split('/').nth(2).unwrap().into();
        assert!(server.address.starts_with("127.0.0.1:"), "{url}");
        server
    }

    pub fn port(&self) -> &str {
        self.address.split_once(':').unwrap().1
    }

    /// The owner's.
    pub fn token(&self) -> &str {
        token_of(&self.links["owner"])
    }

    /// A request's text. `headers` has no line end after the last.
    pub fn request(&self, method: &str, target: &str, headers: &str) -> String {
        let escape = |byte: u8| match byte {
            b'!'..=b'~' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let target: String = target.bytes().map(escape).collect();
        let mut request = format!("{method} {target} HTTP/1.1\r\nConnection: close\r\n");
        if !headers.starts_with("Host:") {
            request += &format!("Host: {}\r\n", self.address);
        }
        if !headers.is_empty() {
            request += &format!("{headers}\r\n");
        }
        request + "\r\n"
    }

    /// Sends a request, and reads the answer up to its body.
    pub fn open(&self, request: &str) -> (Reply, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut stream = BufReader::new(stream);
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(stream.read_line(&mut head).unwrap(), 0, "{head}");
        }
        let reply = Reply {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head,
            body: String::new(),
        };
        (reply, stream)
    }

    pub fn exchange(&self, request: &str) -> Reply {
        let (mut reply, mut stream) = self.open(request);
        if reply.header("transfer-encoding").is_none() {
            stream.read_to_string(&mut reply.body).unwrap();
            return reply;
        }
        let mut body = Vec::new();
        while let length @ 1.. = u64::from_str_radix(line(&mut stream).trim(), 16).unwrap() {
            (&mut stream).take(length).read_to_end(&mut body).unwrap();
            line(&mut stream);
        }
        reply.body = String::from_utf8(body).unwrap();
        reply
    }

    pub fn send(&self, method: &str, target: &str, headers: &str) -> Reply {
        self.exchange(&self.request(method, target, headers))
    }

    pub fn post(&self, target: &str, headers: &str, body: &str) -> Reply {
        let headers = format!("{headers}\r\nContent-Length: {}", body.len());
        self.exchange(&(self.request("POST", target, &headers) + body))
    }

    pub fn get(&self, target: &str) -> Reply {
        self.send("GET", target, "")
    }

    pub fn json(&self, target: &str) -> Value {
        let reply = self.get(target);
        assert_eq!(reply.status, 200, "{target}: {}", reply.body);
        reply.body.parse().unwrap()
    }

    /// Whether a request with these headers gets senses, and whole models.
    pub fn grants(&self, headers: &str) -> [bool; 2] {
        let granted = [(SENSES, DEFINITION), (DOWNLOAD, "12 16\n")].map(|(target, content)| {
            let reply = self.send("GET", target, headers);
            let granted = reply.body.contains(content);
            assert_eq!(reply.status, if granted { 200 } else { 401 }, "{target}");
            granted
        });
        let page = self.send("GET", PAGE, headers).body;
        assert!(page.contains("咖啡"), "the words are for everyone");
        assert_eq!([DEFINITION, DOWNLOAD].map(|x| page.contains(x)), granted);
        granted
    }
}

fn line(stream: &mut impl BufRead) -> String {
    stream.lines().next().unwrap().unwrap()
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    /// The header that sends back the cookie that this sets.
    pub fn cookie(&self) -> String {
        let (cookie, _flags) = self.header("set-cookie").unwrap().split_once(';').unwrap();
        format!("Cookie: {cookie}")
    }
}
