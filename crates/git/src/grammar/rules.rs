//! The few commands whose meaning does not fit in a table row.

use super::behaviour::WHOLE_WORD;
use super::judge::Judge;
use super::parse::Value;
use super::place::Access;
use super::table::Role;
use super::{Action, Rest};
use crate::message::quote;

/// Keys that name no program, file or remote, whatever their value.
const HARMLESS_KEYS: &[&str] = &[
    "advice.detachedhead",
    "color.ui",
    "core.autocrlf",
    "core.eol",
    "core.filemode",
    "core.quotepath",
    "fetch.prune",
    "init.defaultbranch",
    "merge.conflictstyle",
    "pull.ff",
    "pull.rebase",
    "user.email",
    "user.name",
];

/// `git config` without a verb reads one key, and sets it when a value follows.
pub(super) fn config(judge: &mut Judge) {
    let call = judge.call;
    let has_value = !judge.spared && call.operands.len() >= 2;
    if has_value || call.has_any(&["add", "replace-all", "unset", "unset-all"]) {
        config_write(judge);
    }
}

pub(super) fn config_write(judge: &mut Judge) {
    let call = judge.call;
    let Some(key) = call.operands.first() else {
        return judge.does(Action::Writes, "changes a setting");
    };
    judge.behaviour.steers(key.word, WHOLE_WORD, "the setting to change");
    let (name, shown) = (key.text.to_ascii_lowercase(), quote(key.text));
    let is_url =
        name.starts_with("remote.") && (name.ends_with(".url") || name.ends_with(".pushurl"));
    if key.rest != Rest::Nothing {
        judge.does(Action::Opaque, "changes a setting that is not known in advance");
    } else if HARMLESS_KEYS.contains(&name.as_str()) {
        judge.does(Action::Writes, &format!("changes {shown}"));
    } else if is_url {
        judge.does(Action::RepointsRemote, &format!("changes {shown}, which repoints a remote"));
        if let Some(&url) = call.operands.get(1) {
            judge.value(Role::Place(Access::Repository), url);
        }
    } else {
        judge.does(Action::Opaque, &format!("changes {shown}, which may change what git does"));
    }
    let files = call.options.iter().filter(|given| given.spelling.long == Some("file"));
    for file in files.filter_map(|given| given.value) {
        judge.value(Role::Place(Access::Output), file);
    }
}

/// The first operand is the pattern, unless an option supplies one.
pub(super) fn grep(judge: &mut Judge) {
    if judge.call.has_any(&["e", "f"])
        && let Some(&first) = judge.call.operands.first()
    {
        judge.value(Role::Place(Access::Pathspec), first);
    }
}

/// A lone operand, unless it follows `--`, is a commit to move the branch to.
pub(super) fn reset(judge: &mut Judge) {
    if let [target] = judge.call.operands[..]
        && !judge.call.only_paths
        && !target.is("HEAD")
    {
        judge.does(Action::RewritesHistory, "moves the branch to another commit");
    }
}

/// With no folder given, git names one after the last part of the source.
pub(super) fn clone(judge: &mut Judge) {
    let [source] = judge.call.operands[..] else { return };
    let path = source.text.trim_end_matches(|last: char| last == '/' || last.is_whitespace());
    let path = path.strip_suffix("/.git").unwrap_or(path).trim_end_matches('/');
    let name = path.rsplit(['/', ':']).next().unwrap_or(path);
    let text = name.strip_suffix(".git").or(name.strip_suffix(".bundle")).unwrap_or(name);
    judge.value(Role::Place(Access::Tree), Value { text, ..source });
}

/// Force does two things: it drops the old tip of a branch, and it sets any new one.
pub(super) fn branch(judge: &mut Judge) {
    if judge.call.has_any(&["force", "M", "C"]) {
        judge.does(Action::RewritesHistory, "with force may move a branch to any commit");
    }
}

/// Pruning deletes whatever a refspec with `*` maps to, and the settings can turn it on.
pub(super) fn fetch(judge: &mut Judge) {
    let may_prune = |refspec: &Value| match refspec.text.split_once(':') {
        Some((source, local)) => source.contains('*') && !local.starts_with("refs/remotes/"),
        None => refspec.rest == Rest::Unknown,
    };
    if judge.call.operands.iter().skip(1).any(may_prune) {
        judge.does(Action::DiscardsWork, "with `*` in a refspec may prune local refs");
    }
}

/// A refspec with nothing before its colon deletes the remote ref.
pub(super) fn push(judge: &mut Judge) {
    let may_delete = |refspec: &Value| match refspec.text.trim_start_matches('+') {
        "" => refspec.rest == Rest::Unknown,
        text => text.starts_with(':'),
    };
    if judge.call.operands.iter().skip(1).any(may_delete) {
        judge
            .does(Action::DiscardsWork, "with a refspec that starts with `:` deletes a remote ref");
    }
}
