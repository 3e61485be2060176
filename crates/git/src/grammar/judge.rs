//! Reads off what a parsed call does.

use super::parse::{Call, Given, Value};
use super::place::{self, Access, Place};
use super::table::{Meaning, Role, When};
use super::{Action, Behaviour, Rest};
use crate::message::quote;

/// The transports that git ships. Any other scheme names a program, `git-remote-<scheme>`.
const SCHEMES: &[&str] = &["https", "http", "ssh", "git", "git+ssh", "ftps", "ftp", "file"];

pub(super) fn judge(call: &Call, cwd: Option<&str>, behaviour: &mut Behaviour) {
    let command = call.command;
    behaviour.needs.extend(command.needs);
    let mut judge = Judge { call, cwd, spared: false, behaviour };
    for given in &call.options {
        judge.option(given);
    }
    for (index, &operand) in call.operands.iter().enumerate() {
        let role = command.operands.get(index).or(command.operands.last());
        judge.value(*role.unwrap_or(&Role::Text), operand);
    }
    if let Some(rule) = command.rule {
        rule(&mut judge);
    }
    for effect in command.effects {
        let applies = match effect.when {
            When::Always => true,
            When::UnsparedWithOperands(count) => !judge.spared && call.operands.len() >= count,
        };
        if applies {
            judge.does(effect.action, effect.clause);
        }
    }
    if judge.behaviour.may(Action::Writes) && cwd.is_some_and(place::is_git_folder) {
        judge.does(Action::Opaque, "writes from inside `.git`, where git's settings are");
    }
}

pub(super) struct Judge<'a> {
    pub call: &'a Call<'a>,
    /// Whether an option such as `--list` or `--dry-run` is in force.
    pub spared: bool,
    pub behaviour: &'a mut Behaviour,
    cwd: Option<&'a str>,
}

impl Judge<'_> {
    pub fn does(&mut self, action: Action, clause: &str) {
        self.behaviour.add(action, format!("`git {}` {clause}", self.call.command.name));
    }

    fn option(&mut self, given: &Given) {
        match given.spelling.meaning {
            // Negation can only lose safety here. It takes back no earlier effect, and it
            // cancels every sparing option rather than just its own.
            Meaning::Spares => self.spared = !given.negated,
            _ if given.negated => {}
            Meaning::Plain => {}
            Meaning::Does(action, clause) => {
                let (name, option) = (self.call.command.name, &given.written);
                self.behaviour.add(action, format!("`git {name} {option}` {clause}"));
            }
            Meaning::Elsewhere => {
                let place = Place::elsewhere(&given.written, given.word);
                self.behaviour.places.push(place);
            }
            Meaning::Needs(needs) => self.behaviour.needs.extend(needs),
        }
        if let Some(value) = given.value {
            self.value(given.spelling.role, value);
        }
    }

    /// Judges the known part of a value. Data is taken to be harmless: `check_data` judges the
    /// real text again, and refuses any difference.
    pub fn value(&mut self, role: Role, value: Value) {
        let Value { text, rest, .. } = value;
        let unknown = rest == Rest::Unknown;
        match role {
            Role::Text => {}
            Role::Place(Access::Repository) => self.repository(value),
            Role::Place(access) => self.place(access, value),
            Role::Refspec => {
                if text.starts_with('+') || (unknown && text.is_empty()) {
                    self.does(Action::RewritesHistory, "forces a refspec that starts with `+`");
                }
            }
            Role::Format => {
                if unknown || asks_for_signature(text) {
                    self.does(Action::Opaque, "is given a format that may run a signature program");
                }
            }
            Role::OneOf(choices) => self.require(value, choices.contains(&text)),
            // Git takes -1, and whatever overflows to it, for "not given".
            Role::Count => self.require(value, text.parse::<u16>().is_ok()),
            // Any other name is a path under `.git`.
            Role::FullRef => {
                if !text.starts_with("refs/") {
                    self.require(value, text == "HEAD");
                }
            }
        }
    }

    fn require(&mut self, value: Value, is_known: bool) {
        match value.rest {
            Rest::Nothing if !is_known => {
                let clause =
                    format!("is given {}, which gitsworn does not know", quote(value.text));
                self.does(Action::Opaque, &clause);
            }
            Rest::Unknown => self.does(Action::Opaque, "needs a value that is known in advance"),
            Rest::Nothing | Rest::Data => {}
        }
    }

    fn place(&mut self, access: Access, value: Value) {
        let place = Place::new(access, value.text, value.rest, value.word);
        if access == Access::Output {
            self.does(Action::Writes, &format!("writes the file {}", place.shown()));
        }
        if access == Access::Output && self.call.command.name.starts_with("stash") {
            self.does(Action::Opaque, "finds its output file from the top of the work tree");
        }
        if let Some(clause) = place.danger(self.cwd) {
            self.does(Action::Opaque, &clause);
        }
        self.behaviour.places.push(place);
    }

    /// The name of a remote, a URL or a path.
    fn repository(&mut self, value: Value) {
        let address = place::split_address(value.text);
        if let Some((before_colon, _)) = address {
            self.behaviour.steers(value.word, before_colon.len() + 1, "a URL");
        }
        let may_name_helper = match address {
            Some((scheme, after)) if after.starts_with("//") => !SCHEMES.contains(&scheme),
            Some((host, after)) if after.starts_with(':') => !host.contains('['),
            _ => value.rest == Rest::Unknown,
        };
        if may_name_helper {
            self.does(Action::Opaque, "is given an address that may name a program to run");
        }
        // Even an address is a path first, if a folder of that name exists.
        self.place(Access::Repository, value);
    }
}

/// Whether a format holds `%G?` or one of its kin, or the `signature` field of a ref.
fn asks_for_signature(format: &str) -> bool {
    let is_field = |text: &str| text.trim_start_matches(['-', '*']).starts_with("signature");
    let is_placeholder = |text: &str| match text.trim_start_matches(['+', '-', ' ']).as_bytes() {
        [b'G', letter, ..] => b"G?SKFPT".contains(letter),
        _ => text.strip_prefix('(').is_some_and(is_field),
    };
    // A sort key is a bare field, perhaps after `version:`.
    let sort_key = format.trim_start_matches('-');
    let sort_key = sort_key.strip_prefix("version:").or(sort_key.strip_prefix("v:"));
    is_field(sort_key.unwrap_or(format)) || format.split('%').skip(1).any(is_placeholder)
}
