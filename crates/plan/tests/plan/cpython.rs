//! Runs plans under the real `python3`.

use std::process::{Command, Stdio};

use crate::lab::{Script, Trace, function};

/// For each body of `main`, its trace under each of its scripts. One that runs too long has none.
pub fn run(jobs: &[(String, Vec<Script>)]) -> Vec<Vec<Option<Trace>>> {
    let mut python = Command::new("python3")
        .args(["-I", "-W", "ignore", "-X", "utf8", "-c", include_str!("cpython.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("these tests need `python3` on PATH");
    let jobs: Vec<_> = jobs.iter().map(|(body, scripts)| (function(body), scripts)).collect();
    serde_json::to_writer(python.stdin.take().unwrap(), &jobs).unwrap();
    let output = python.wait_with_output().unwrap();
    assert!(output.status.success(), "python3 failed");
    let traces: Vec<Vec<Option<_>>> = serde_json::from_slice(&output.stdout).unwrap();
    let trace = |(calls, printed, raised)| Trace { calls, printed, raised };
    traces.into_iter().map(|runs| runs.into_iter().map(|it| it.map(trace)).collect()).collect()
}
