//! Killed commands, full disks, closed pipes and damaged files.

use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::Instant;

use crate::support::{Sandbox, corpus};
use crate::wordnet::built;

const WRITERS: [&str; 4] = [
    "train corpus.txt --unit word --pretokenized --dim 16 --threads 1",
    "vectors import in.vec --name m",
    "wordnet import table.csv",
    "senses build --model bert",
];
/// Between them they read every stored file.
pub const READERS: [&str; 8] = [
    "near 啤酒",
    "vectors export m -",
    "vectors export word -",
    "concordance 啤酒",
    "wordnet export -",
    "relations rank 鋼琴 琴",
    "senses tag lines.txt",
    "relations log",
];

/// With something of every kind that a workspace stores.
pub fn full() -> Sandbox {
    let sandbox = built();
    sandbox.write("corpus.txt", corpus());
    sandbox.write("in.vec", "茶 1 2\n酒 3 4\n");
    sandbox.write("lines.txt", "她從小學<琴>。\n");
    for command in [
        WRITERS[0],
        WRITERS[1],
        "relations accept 04 02 --reviewer 安",
    ] {
        sandbox.ok(command);
    }
    sandbox
}

fn state(sandbox: &Sandbox) -> [String; 8] {
    READERS.map(|command| sandbox.ok(command))
}

#[test]
fn a_killed_command_leaves_the_old_state_and_no_litter() {
    let sandbox = full();
    let (before, files) = (state(&sandbox), sandbox.files("workspace").len());
    for command in WRITERS {
        let start = Instant::now();
        sandbox.ok(command);
        let whole = start.elapsed();
        // Files are written towards the end.
        for share in [0.3, 0.6, 0.8, 0.9, 0.97] {
            let mut child = sandbox
                .command(command)
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(whole.mul_f32(share));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        assert_eq!(state(&sandbox), before, "{command}");
        sandbox.ok(command);
    }
    let left = sandbox.files("workspace");
    assert_eq!(left.len(), files, "{left:#?}");
}

#[test]
fn two_commands_at_once_both_succeed() {
    let sandbox = full();
    let before = state(&sandbox);
    let children: Vec<_> = WRITERS
        .repeat(2)
        .iter()
        .map(|command| {
            sandbox
                .command(command)
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    assert_eq!(state(&sandbox), before);
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(state(&sandbox), before);
}

#[test]
fn a_damaged_file_gives_the_right_answer_or_its_name_and_the_fix() {
    let sandbox = full();
    let before = state(&sandbox);
    // An encoder's cache mends itself, under a new name.
    let is_kept = |file: &&String| !file.ends_with("lock") && !file.contains("encoders");
    let readers_of = |file: &str| match file.split(['/', '\\']).nth(1).unwrap() {
        "models" => 0..3,
        "corpora" => 3..4,
        "wordnet" => 4..5,
        "review.sqlite" => 7..8,
        _ => 5..7,
    };
    for file in sandbox.files("workspace").iter().filter(is_kept) {
        let sound = sandbox.read(file);
        let mut flipped = sound.clone();
        flipped[sound.len() - 2] ^= 0x10;
        for damaged in [&sound[..sound.len() / 2], &flipped] {
            sandbox.write(file, damaged);
            for reader in readers_of(file) {
                let output = sandbox.command(READERS[reader]).output().unwrap();
                let (message, name) = (
                    String::from_utf8_lossy(&output.stderr),
                    file.rsplit(['/', '\\']).next().unwrap(),
                );
                let is_explained = output.status.code() == Some(1)
                    && message.contains(name)
                    && (message.contains("`ciyi ") || message.contains("restore"));
                assert!(
                    is_explained || output.stdout == before[reader].as_bytes(),
                    "{file}, {}: {message}",
                    READERS[reader]
                );
            }
        }
        fs::write(sandbox.path(file), sound).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_more_leaves_the_old_state() {
    let sandbox = full();
    let (before, files) = (state(&sandbox), sandbox.files("").len());
    for command in WRITERS
        .into_iter()
        .chain(["vectors export word out.txt", "relations reject 04 02"])
    {
        // With the signal ignored, a write past the limit fails as one to a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" -w workspace {command}");
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_ciyi")])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1), "{command}");
        assert_eq!(sandbox.files("").len(), files, "{command}");
    }
    assert_eq!(state(&sandbox), before);
}

#[cfg(unix)]
mod signals {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Child, Command, Stdio};

    use crate::support::{SMALL, Sandbox};

    const STATUSES: [(&str, i32); 3] = [("INT", 130), ("TERM", 143), ("HUP", 129)];

    /// Starts a command with SIGHUP handled so, however the tests themselves were started.
    fn start(sandbox: &Sandbox, args: &str, hang_up: libc::sighandler_t) -> Child {
        use std::os::unix::process::CommandExt;
        let mut command = sandbox.command(args);
        // SAFETY: `signal` may be called between `fork` and `exec`.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGHUP, hang_up);
                Ok(())
            });
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command.spawn().unwrap()
    }

    fn send(signal: &str, child: &Child) {
        let script = format!("kill -{signal} {}", child.id());
        let status = Command::new("sh").args(["-c", &script]).status();
        assert!(status.unwrap().success());
    }

    fn wait_for_a_line(child: &mut Child) {
        let mut stdout = BufReader::new(child.stdout.as_mut().unwrap());
        assert_ne!(stdout.read_line(&mut String::new()).unwrap(), 0);
    }

    #[test]
    fn each_stops_training_and_keeps_the_model() {
        let sandbox = Sandbox::trained();
        let before = sandbox.ok("near 啤酒");
        let train = format!("train corpus.txt --pretokenized --epochs 1000 --negative 100 {SMALL}");
        let corpora = || {
            let mut files = sandbox.files("workspace/corpora");
            files.retain(|file| file.ends_with("tokens.bin"));
            files
        };
        for (signal, status) in STATUSES {
            let old = corpora();
            let mut child = start(&sandbox, &train, libc::SIG_DFL);
            while corpora().iter().all(|file| old.contains(file)) {
                assert_eq!(child.try_wait().unwrap(), None);
            }
            send(signal, &child);
            assert_eq!(child.wait().unwrap().code(), Some(status));
            assert_eq!(sandbox.ok("near 啤酒"), before);
        }
    }

    #[test]
    fn each_stops_a_server_in_good_order() {
        let sandbox = Sandbox::new();
        for (signal, _) in STATUSES {
            let mut child = start(&sandbox, "serve --port 0", libc::SIG_DFL);
            wait_for_a_line(&mut child);
            send(signal, &child);
            assert_eq!(child.wait().unwrap().code(), Some(0), "{signal}");
        }
    }

    #[test]
    fn a_hang_up_that_is_ignored_stays_so() {
        let sandbox = Sandbox::new();
        let mut child = start(&sandbox, "segment -", libc::SIG_IGN);
        let mut stdin = child.stdin.take().unwrap();
        writeln!(stdin, "a line").unwrap();
        wait_for_a_line(&mut child);
        send("HUP", &child);
        // It is waiting for input now, and the first signal that it heeds gives the status.
        send("TERM", &child);
        assert_eq!(child.wait().unwrap().code(), Some(143));
    }
}

#[test]
fn lines_keep_their_order_up_to_a_fault_in_a_late_block() {
    let sandbox = Sandbox::new();
    let text: String = (0..300_000).map(|number| format!("{number}\n")).collect();
    sandbox.write(
        "in.txt",
        [text.as_bytes(), b"\xFF\n", text.as_bytes()].concat(),
    );
    let segment = "segment in.txt --unit char --threads 4";
    let all = sandbox.ok(&format!("{segment} --skip-invalid"));
    assert!(all == format!("{text}\n{text}"));

    let stopped = sandbox.command(segment).output().unwrap();
    assert!(String::from_utf8_lossy(&stopped.stderr).contains("line 300001:"));
    assert!(text.as_bytes().starts_with(&stopped.stdout));
    assert!(stopped.stdout.len() > text.len() / 2);
}

#[test]
fn a_reader_that_leaves_early_is_no_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("long.txt", "a b c\n".repeat(200_000));
    let mut child = sandbox
        .command("segment long.txt")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    assert!(child.wait().unwrap().success());
}
