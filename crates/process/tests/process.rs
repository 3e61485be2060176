//! Real children, driven through `/bin/sh`.
#![allow(clippy::unwrap_used)]

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, process, thread};

use gitsworn_process::{Command, Error, find_program};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

const PATIENT: Duration = Duration::from_secs(60);

fn shell(script: &str) -> Command {
    Command::new("/bin/sh").args(["-c", script]).env("PATH", "/usr/bin:/bin")
}

/// A named pipe. Reading it to the end returns only when every process that holds it is gone.
fn fifo() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    assert!(shell("mkfifo pipe").cwd(folder.path()).run().unwrap().status.success());
    let path = folder.path().join("pipe");
    (folder, path)
}

/// Holds the pipe from a grandchild, and tells if it lived out its sleep.
const HOLD_PIPE: &str = r#"exec 3>"$PIPE"; (echo up >&3; sleep 50; echo survived >&3) &"#;

#[test]
fn returns_both_streams_and_the_status() {
    let output = shell("echo out; echo err >&2; cat; exit 3").run().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_eq!((&output.stdout[..], &output.stderr[..]), (&b"out\n"[..], &b"err\n"[..]));
}

#[test]
fn inherits_no_variable() {
    let output = Command::new("/usr/bin/env").env("A", "1").env("A", "2").run().unwrap();
    assert_eq!(output.stdout, b"A=2\n");
}

#[test]
fn keeps_all_of_a_large_output() {
    let output = shell("head -c 3000000 /dev/zero; head -c 200000 /dev/zero >&2").run().unwrap();
    assert_eq!((output.stdout.len(), output.stderr.len()), (3_000_000, 200_000));
}

#[test]
fn tells_a_missing_program_from_a_missing_folder() {
    assert!(matches!(Command::new("/no/such/program").run(), Err(Error::NotFound { .. })));
    assert!(matches!(shell("true").cwd("/no/such/folder").run(), Err(Error::NoFolder { .. })));
}

#[test]
fn finds_programs_only_in_absolute_folders() {
    assert_eq!(find_program("sh", "/nowhere:/bin".as_ref()), Some("/bin/sh".into()));
    assert_eq!(find_program("sh", "../../../../../../../../bin".as_ref()), None);
}

#[test]
fn the_deadline_ends_a_child_that_ignores_sigterm() {
    let command = shell("trap '' TERM; sleep 600").deadline(Duration::from_millis(100));
    assert!(matches!(command.run(), Err(Error::TimedOut { .. })));
}

#[test]
fn the_limit_is_exact() {
    assert!(shell("printf 1234").output_limit(4).run().is_ok());
    assert!(matches!(
        shell("printf 12345").output_limit(4).run(),
        Err(Error::TooMuchOutput { .. })
    ));
}

#[test]
fn too_much_output_ends_the_whole_group() {
    let (_folder, pipe) = fifo();
    let command = shell(&format!("{HOLD_PIPE} yes")).env("PIPE", &pipe).output_limit(1000);
    let reader = thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
    assert!(matches!(command.run(), Err(Error::TooMuchOutput { .. })));
    assert!(!reader.join().unwrap().contains("survived"));
}

#[test]
fn a_grandchild_that_holds_the_pipe_is_not_awaited() {
    let output = shell("sleep 600 & echo $!").run().unwrap();
    let pid = String::from_utf8(output.stdout).unwrap().trim().parse().unwrap();
    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
}

#[test]
fn an_interrupt_takes_the_children_too() {
    // The test starts itself again, so that there is a process to interrupt.
    if let Some(pipe) = env::var_os("PIPE_TO_HOLD") {
        shell(&format!("{HOLD_PIPE} wait")).env("PIPE", pipe).run().unwrap();
        return;
    }
    let (_folder, pipe) = fifo();
    let mut parent = process::Command::new(env::current_exe().unwrap())
        .args(["--exact", "an_interrupt_takes_the_children_too"])
        .env("PIPE_TO_HOLD", &pipe)
        .stdout(process::Stdio::null())
        .spawn()
        .unwrap();
    let mut reader = BufReader::new(File::open(pipe).unwrap());
    let mut heard = String::new();
    reader.read_line(&mut heard).unwrap();
    // Not SIGINT, which a test run in the background inherits as ignored.
    kill_process(Pid::from_child(&parent), Signal::TERM).unwrap();
    assert_eq!(parent.wait().unwrap().signal(), Some(libc::SIGTERM));
    reader.read_to_string(&mut heard).unwrap();
    assert_eq!(heard, "up\n");
}

#[test]
fn a_conversation_splits_answers_at_whole_lines() {
    let mut cat = shell("cat").converse().unwrap();
    assert_eq!(cat.exchange("a\nnot end\nend\nb\n", "end", PATIENT).unwrap(), "a\nnot end\n");
    assert_eq!(cat.exchange("end\n", "end", PATIENT).unwrap(), "b\n");
}

#[test]
fn a_large_question_does_not_deadlock() {
    let question = "0123456789\n".repeat(300_000);
    let mut cat = shell("cat").converse().unwrap();
    assert_eq!(cat.exchange(&format!("{question}end\n"), "end", PATIENT).unwrap(), question);
}

#[test]
fn a_late_answer_is_never_delivered() {
    let mut cat = shell("cat").converse().unwrap();
    let first = cat.exchange("a\n", "end", Duration::from_millis(50));
    assert!(matches!(first, Err(Error::TimedOut { .. })));
    assert!(matches!(cat.exchange("end\n", "end", PATIENT), Err(Error::Ended { .. })));
}

#[test]
fn a_child_that_exits_is_quoted() {
    let mut child = shell("echo out of memory >&2; exit 9").converse().unwrap();
    let message = child.exchange(&"x".repeat(1 << 20), "end", PATIENT).unwrap_err().to_string();
    assert!(message.contains("exit status: 9") && message.contains("out of memory"), "{message}");
}

#[test]
fn dropping_a_conversation_ends_the_group() {
    let (_folder, pipe) = fifo();
    let conversation = shell(&format!("{HOLD_PIPE} wait")).env("PIPE", &pipe).converse().unwrap();
    let mut lines = BufReader::new(File::open(pipe).unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "up");
    drop(conversation);
    assert!(lines.next().is_none());
}
