use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("git was not found on PATH; install version 2.39 or later")]
    NotInstalled,
    #[error("gitsworn needs git 2.39 or later, and found `{found}`")]
    TooOld { found: String },
    /// Git ran and failed. `code` is `None` if a signal ended it.
    #[error("`git {subcommand}` {}{}{message}", ending(*code), if message.is_empty() { "" } else { ": " })]
    Failed { subcommand: String, code: Option<i32>, message: String },
    /// The command was not started.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Process(#[from] gitsworn_process::Error),
    #[error("could not make a scratch copy of the index: {0}")]
    IndexCopy(#[source] io::Error),
}

fn ending(code: Option<i32>) -> String {
    code.map_or("was ended by a signal".into(), |code| format!("failed with exit code {code}"))
}
