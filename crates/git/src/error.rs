use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("git was not found on PATH; install version 2.39 or later")]
    NotInstalled,
    #[error("gitsworn needs git 2.39 or later, and found `{found}`")]
    TooOld { found: String },
    /// Git ran and failed. `code` is `None` if a signal ended it.
    #[error("`git {subcommand}` {}", ending(*code, message))]
    Failed { subcommand: String, code: Option<i32>, message: String },
    /// The command was not started.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Process(#[from] gitsworn_process::Error),
    #[error("could not make a scratch copy of the index: {0}")]
    IndexCopy(#[source] io::Error),
}

fn ending(code: Option<i32>, message: &str) -> String {
    let how = match code {
        Some(code) => format!("failed with exit code {code}"),
        None => "was ended by a signal".to_owned(),
    };
    if message.is_empty() { how } else { format!("{how}: {message}") }
}
