//! The variables that git is started with.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};

/// Variables that point git at another repository, or change what an argument means. A hook that
/// starts gitsworn passes several of them on.
const REDIRECTING: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_ATTR_SOURCE",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REFERENCE_BACKEND",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const UNATTENDED: &[(&str, &str)] = &[
    // Git knows `:` as the editor that accepts the text, and starts nothing.
    ("GIT_EDITOR", ":"),
    ("GIT_SEQUENCE_EDITOR", ":"),
    ("GIT_TERMINAL_PROMPT", "0"),
    // An empty value also hides `core.askPass` and `SSH_ASKPASS` from git.
    ("GIT_ASKPASS", ""),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("GCM_INTERACTIVE", "never"),
    // Plans match on git's words. Unlike `LC_ALL`, this leaves the character set alone.
    ("LANGUAGE", "en"),
];

/// The only `GIT_` variables that a read inherits, by prefix: where the user's settings are, and
/// how far to look for a repository.
const KEPT_FOR_READING: &[&str] =
    &["GIT_CONFIG_", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM"];

const READING: &[(&str, &str)] = &[
    // Otherwise `status` rewrites the index.
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_NO_LAZY_FETCH", "1"),
    // Git before 2.39.4 ignores the line above. With no transport allowed, its fetch fails.
    ("GIT_ALLOW_PROTOCOL", ""),
    // The user's settings can name files to log to.
    ("GIT_TRACE2", "0"),
    ("GIT_TRACE2_EVENT", "0"),
    ("GIT_TRACE2_PERF", "0"),
];

#[derive(Clone)]
pub(crate) struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// The user's environment, less what would redirect git or make it wait for a person.
    pub(crate) fn for_writing(inherited: Vec<(OsString, OsString)>) -> Self {
        let redirects = |name: &OsString| REDIRECTING.iter().any(|known| name == known);
        let kept = inherited.into_iter().filter(|(name, _)| !redirects(name));
        Self(kept.collect()).with_all(UNATTENDED)
    }

    pub(crate) fn for_reading(&self) -> Self {
        let mut reading = self.clone();
        reading.0.retain(|name, _| {
            let starts_with = |prefix: &str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
            !starts_with("GIT_") || KEPT_FOR_READING.iter().any(|prefix| starts_with(prefix))
        });
        // A relative entry would let the repository supply a program.
        let absolute = env::split_paths(self.path()).filter(|folder| folder.is_absolute());
        reading.set("PATH", env::join_paths(absolute).unwrap_or_default());
        reading.with_all(UNATTENDED).with_all(READING)
    }

    pub(crate) fn path(&self) -> &OsStr {
        self.0.get(OsStr::new("PATH")).map_or("/usr/local/bin:/usr/bin:/bin".as_ref(), |path| path)
    }

    pub(crate) fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.0.insert(name.into(), value.into());
    }

    /// Overrides a setting, here and in every git that git starts.
    ///
    /// Unlike `-c`, this can name a key that holds `=`, as the name of a filter may.
    pub(crate) fn override_setting(&mut self, key: impl Into<OsString>, value: &str) {
        let count = self.0.get(OsStr::new("GIT_CONFIG_COUNT")).and_then(|count| count.to_str());
        let index = count.and_then(|count| count.parse::<u32>().ok()).map_or(0, u64::from);
        self.set(format!("GIT_CONFIG_KEY_{index}"), key);
        self.set(format!("GIT_CONFIG_VALUE_{index}"), value);
        self.set("GIT_CONFIG_COUNT", (index + 1).to_string());
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    fn with_all(mut self, variables: &[(&str, &str)]) -> Self {
        for (name, value) in variables {
            self.set(name, value);
        }
        self
    }
}
