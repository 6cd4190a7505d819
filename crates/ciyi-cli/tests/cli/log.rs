//! The log is not lost, and its loss is not overlooked.

use std::fs;
use std::process::Stdio;

use crate::reviewing::{assert_says, unreviewed};
use crate::support::{Sandbox, column};

const LOG: &str = "workspace/review.sqlite";
const BACKUP: &str = "workspace/backups/review.jsonl";

/// With three decisions. `older.sqlite` is the log as it was after the first.
fn reviewed() -> Sandbox {
    let sandbox = unreviewed();
    sandbox.ok("relations accept iced water --reviewer 安");
    sandbox.write("older.sqlite", sandbox.read(LOG));
    sandbox.ok("relations reject earth ball --reviewer 博 --note 不是器材");
    sandbox.ok("wordnet define 排球 --definition 隔網對打的球。 --reviewer 安");
    sandbox
}

/// Asserts that nothing goes on without the log, and that a restore puts back `lost` decisions.
fn assert_noticed_and_restored(harm: impl Fn(&Sandbox), lost: usize) -> Sandbox {
    let sandbox = reviewed();
    let log = sandbox.log();
    sandbox.ok("relations log --export kept.jsonl");
    let kept = sandbox.text("kept.jsonl");
    harm(&sandbox);
    for command in [
        "relations log",
        "relations log --export kept.jsonl --force",
        "relations accept football ball",
        "wordnet show 冰水",
        "wordnet export out.xml",
    ] {
        sandbox.fails(command, &["review.sqlite", "ciyi relations restore"]);
    }
    assert_says(&sandbox.warnings("info"), &["ciyi relations restore"]);
    assert_eq!(sandbox.text("kept.jsonl"), kept);
    assert_eq!(sandbox.text(BACKUP), kept);

    assert_eq!(sandbox.events("relations restore").len(), lost);
    assert_eq!(sandbox.log(), log);
    assert!(sandbox.events("relations restore").is_empty());
    sandbox.ok("relations accept football ball");
    assert_eq!(sandbox.text(BACKUP), sandbox.ok("relations log --export -"));
    sandbox
}

#[test]
fn a_missing_log_is_noticed_and_restored() {
    assert_noticed_and_restored(|sandbox| fs::remove_file(sandbox.path(LOG)).unwrap(), 3);
}

#[test]
fn an_empty_log_is_noticed_and_restored() {
    assert_noticed_and_restored(|sandbox| sandbox.write(LOG, ""), 3);
}

#[test]
fn an_older_log_is_noticed_and_restored() {
    assert_noticed_and_restored(
        |sandbox| sandbox.write(LOG, sandbox.read("older.sqlite")),
        2,
    );
}

#[test]
fn a_log_that_was_cut_short_is_noticed_and_restored() {
    assert_noticed_and_restored(|sandbox| sandbox.write(LOG, &sandbox.read(LOG)[..5000]), 3);
}

#[test]
fn a_log_with_a_changed_decision_is_noticed_and_restored() {
    let change = |sandbox: &Sandbox| {
        let mut bytes = sandbox.read(LOG);
        let place = bytes.windows(6).position(|word| word == b"reject").unwrap();
        bytes[place..place + 6].copy_from_slice(b"accept");
        sandbox.write(LOG, bytes);
    };
    assert_noticed_and_restored(change, 3);
}

#[test]
fn a_file_that_is_no_log_is_set_aside_by_a_restore() {
    let sandbox = assert_noticed_and_restored(|sandbox| sandbox.write(LOG, "no database"), 3);
    assert_eq!(
        sandbox.text("workspace/backups/review-damaged.sqlite"),
        "no database"
    );
}

#[test]
fn an_empty_log_with_no_backup_is_an_error_that_an_exported_log_mends() {
    let sandbox = reviewed();
    let log = sandbox.log();
    fs::rename(sandbox.path(BACKUP), sandbox.path("kept.jsonl")).unwrap();
    sandbox.write(LOG, "");
    for command in [
        "relations log",
        "relations log --export kept.jsonl --force",
        "wordnet export out.xml",
        "relations restore",
    ] {
        sandbox.fails(command, &["no backup", "ciyi relations import"]);
    }
    sandbox.ok("relations import kept.jsonl");
    assert_eq!(sandbox.log(), log);
}

#[test]
fn a_backup_that_is_gone_or_cut_short_is_made_whole_by_the_next_decision() {
    let sandbox = reviewed();
    for (share_kept, pair) in [(0.0, "football ball"), (0.6, "soccer game")] {
        let backup = sandbox.read(BACKUP);
        let kept = (backup.len() as f64 * share_kept) as usize;
        sandbox.write(BACKUP, &backup[..kept]);
        sandbox.ok(&format!("relations accept {pair}"));
        assert_eq!(sandbox.text(BACKUP), sandbox.ok("relations log --export -"));
    }
}

#[test]
fn no_decisions_are_never_exported_over_a_file() {
    let sandbox = unreviewed();
    let kept = reviewed().ok("relations log --export -");
    sandbox.write("kept.jsonl", &kept);
    sandbox.fails(
        "relations log --export kept.jsonl --force",
        &["no decisions"],
    );
    assert_eq!(sandbox.text("kept.jsonl"), kept);
}

#[test]
fn a_log_is_piped_from_one_workspace_into_another() {
    let first = reviewed();
    let second = unreviewed();
    assert_eq!(second.merge(&first), 3);
    assert_eq!(second.merge(&first), 0);
    assert_eq!(second.log(), first.log());
    assert_eq!(second.sense("排球"), first.sense("排球"));
}

#[test]
fn a_log_is_piped_into_its_own_workspace() {
    let sandbox = reviewed();
    let mut export = sandbox.command("relations log --export -");
    let mut export = export.stdout(Stdio::piped()).spawn().unwrap();
    let mut import = sandbox.command("relations import -");
    let import = import
        .stdin(export.stdout.take().unwrap())
        .output()
        .unwrap();
    assert!(export.wait().unwrap().success());
    assert_says(&String::from_utf8_lossy(&import.stdout), &["New: 0"]);
}

#[test]
fn an_exported_log_is_read_as_windows_saves_it_and_refused_whole_if_cut_short() {
    let log = reviewed().ok("relations log --export -");
    let sandbox = unreviewed();
    sandbox.write("log.jsonl", &log[..log.len() - 5]);
    sandbox.fails("relations import log.jsonl", &["line 3"]);
    assert_eq!(sandbox.decision_count(), 0);
    sandbox.write(
        "log.jsonl",
        format!("\u{FEFF}{}", log.replace('\n', "\r\n")),
    );
    sandbox.ok("relations import log.jsonl");
    assert_eq!(sandbox.ok("relations log --export -"), log);
}

#[test]
fn processes_that_write_at_once_lose_nothing() {
    let sandbox = unreviewed();
    let reviewers: Vec<_> = (10..22).map(|n| n.to_string()).collect();
    let accept = |name| format!("relations accept iced water --reviewer {name}");
    sandbox.all_at_once(reviewers.iter().map(accept));
    let mut logged = column(&sandbox.log(), "reviewer");
    logged.sort_by_key(ToString::to_string);
    assert_eq!(logged, reviewers);
    assert_eq!(sandbox.text(BACKUP), sandbox.ok("relations log --export -"));
}

#[test]
fn processes_that_define_one_sense_at_once_make_one() {
    let sandbox = unreviewed();
    let define = "wordnet define 排球 --definition 隔網對打的球。";
    sandbox.all_at_once([define; 6].map(String::from));
    assert_eq!(sandbox.decision_count(), 1);
}

#[test]
fn a_note_of_several_lines_keeps_to_its_row() {
    let sandbox = unreviewed();
    let mut accept = sandbox.command("relations accept iced water --note");
    assert!(accept.arg("很冷\n再看").output().unwrap().status.success());
    assert_says(&sandbox.ok("relations log"), &["很冷 再看"]);
    assert_eq!(sandbox.log()[0]["note"], "很冷\n再看");
}

#[test]
fn a_log_is_never_exported_over_itself_or_its_backup() {
    let sandbox = reviewed();
    let before = sandbox.log();
    for file in ["review.sqlite", "backups/review.jsonl"] {
        let command = format!("relations log --export workspace/{file} --force");
        sandbox.fails(&command, &["name another file"]);
    }
    assert_eq!(sandbox.log(), before);
}

#[test]
fn a_log_that_was_made_an_array_is_not_taken_for_a_sheet() {
    let sandbox = reviewed();
    sandbox.write("log.json", sandbox.json_lines("relations log").to_string());
    sandbox.fails("relations import log.json", &["line 1", "no decision"]);
}
