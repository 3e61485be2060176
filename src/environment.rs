//! The settings that come from environment variables.

use std::env;
use std::ffi::OsString;

use gitsworn_git::Git;
use gitsworn_plan::Z3;
use gitsworn_process::find_program;

use crate::natives::Search;

const SEARCH_KEY: &str = "CLAUZ3_SEARCH_API_KEY";

fn setting(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Git's hooks inherit its environment, so the search key is left out of it.
pub fn git() -> Git {
    Git::new(env::vars_os().filter(|(name, _)| name != SEARCH_KEY).collect())
}

pub fn search() -> Search {
    let text = |name| setting(name).map(|value| value.to_string_lossy().into_owned());
    Search { url: text("CLAUZ3_SEARCH_URL"), key: text(SEARCH_KEY).unwrap_or_default() }
}

/// `GITSWORN_Z3`, else the `z3` beside this program, else the one on `PATH`.
pub fn z3() -> Z3 {
    let beside = || find_program("z3", env::current_exe().ok()?.parent()?.as_os_str());
    let on_path = || find_program("z3", &setting("PATH")?);
    // The program may be a launcher, such as a version manager's, that needs these.
    let passed = ["PATH", "HOME", "LD_LIBRARY_PATH"].into_iter();
    Z3 {
        program: setting("GITSWORN_Z3").map(Into::into).or_else(beside).or_else(on_path),
        environment: passed.filter_map(|name| Some((name.into(), setting(name)?))).collect(),
    }
}
