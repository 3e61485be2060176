//! The push: one local branch or tag, to the same name, on one configured remote.

use std::path::Path;

use crate::grammar::classify_literal;
use crate::message::{quote, without_credentials};
use crate::runner::entries;
use crate::{Error, Git, sealed};

impl Git {
    /// Pushes `name` to `remote` without force, whatever the settings would add or remap.
    ///
    /// The user's credentials and hooks apply. Returns git's report, in its porcelain format.
    pub fn push(&self, remote: &str, name: &str, cwd: &Path) -> Result<String, Error> {
        check_remote_name(remote).and(check_push_name(name)).map_err(Error::Refused)?;
        let full_name = self.full_name(name, cwd)?;
        self.require_remote(remote, cwd)?;
        let behaviour = classify_literal("push", &[remote], &cwd.to_string_lossy());
        self.admit_write("push", &behaviour, cwd)?;

        let mut environment = self.environment.clone();
        environment.override_setting(format!("remote.{remote}.mirror"), "false");
        // Spelling out both sides keeps `remote.*.push` and `push.default` out of it.
        let refspec = format!("{full_name}:{full_name}");
        let args = ["--porcelain", "--no-follow-tags", "--recurse-submodules=no", remote, &refspec];
        let report = self.at(cwd, environment).run("push", &args)?;
        Ok(without_credentials(&String::from_utf8_lossy(&report)))
    }

    fn full_name(&self, name: &str, cwd: &Path) -> Result<String, Error> {
        let (branch, tag) = (format!("refs/heads/{name}"), format!("refs/tags/{name}"));
        let args = ["--format=%(refname)", &branch, &tag];
        let listing = sealed::runner(self, cwd).run("for-each-ref", &args)?;
        let listing = String::from_utf8_lossy(&listing);
        let exists = |full_name: &str| listing.lines().any(|line| line == full_name);
        let problem = match (exists(&branch), exists(&tag)) {
            (true, false) => return Ok(branch),
            (false, true) => return Ok(tag),
            (true, true) => "both a branch and a tag",
            (false, false) => "neither a local branch nor a tag",
        };
        Err(Error::Refused(format!("{} is {problem}", quote(name))))
    }

    /// Git would take the name of a remote that has no URL for a path.
    fn require_remote(&self, remote: &str, cwd: &Path) -> Result<(), Error> {
        let keys = sealed::runner(self, cwd).setting_keys(r"^remote\..*\.(push)?url$")?;
        let wanted = [format!("remote.{remote}.url"), format!("remote.{remote}.pushurl")];
        if entries(&keys).any(|key| wanted.iter().any(|wanted| key == wanted.as_bytes())) {
            return Ok(());
        }
        Err(Error::Refused(format!("no remote named {} is configured", quote(remote))))
    }
}

/// Accepts the name of a remote, and no option, URL or path.
pub fn check_remote_name(name: &str) -> Result<(), String> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    if name.is_empty() || name.starts_with(['-', '.']) || !name.chars().all(is_allowed) {
        let name = quote(name);
        return Err(format!("{name} is not the name of a remote: give no option, URL or path"));
    }
    Ok(())
}

/// Accepts the short name of one branch or tag, and no force, refspec, option, glob or `HEAD`.
pub fn check_push_name(name: &str) -> Result<(), String> {
    let problem = if name.starts_with('-') {
        "git would read it as an option"
    } else if name.starts_with('+') {
        "a leading `+` forces the push"
    } else if name.contains(':') {
        "a `:` makes it a refspec"
    } else if name == "HEAD" || name == "@" {
        "name the branch itself"
    } else if name.starts_with("refs/") {
        "give its short name"
    } else if !is_ref_name(name) {
        "git allows no such name"
    } else {
        return Ok(());
    };
    Err(format!("{} is not one branch or tag: {problem}", quote(name)))
}

/// The rules of `git check-ref-format`.
fn is_ref_name(name: &str) -> bool {
    let is_forbidden = |letter: char| letter.is_ascii_control() || " ~^:?*[\\".contains(letter);
    let is_part =
        |part: &str| !(part.is_empty() || part.starts_with('.') || part.ends_with(".lock"));
    name.split('/').all(is_part)
        && !name.contains(is_forbidden)
        && !name.contains("..")
        && !name.contains("@{")
        && !name.ends_with('.')
}
