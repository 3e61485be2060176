//! Joins the `git` layer to the git grammar and the runner.

use std::path::Path;

use gitsworn_git::grammar::{self, Action, Argument, Behaviour, Rest, Word};
use gitsworn_git::{Git, check_push_name, check_remote_name};
use gitsworn_plan::{Call, Data};

type NameCheck = fn(&str) -> Result<(), String>;

const PUSH_NAMES: [NameCheck; 2] = [check_remote_name, check_push_name];

/// What a call of `git` may do. Other effects have no behaviour.
pub fn behaviour_of(call: &Call) -> Option<Behaviour> {
    match (call.effect.name(), &call.args[..]) {
        ("git", [subcommand, args, cwd]) if call.effect.is_native => {
            Some(classify(subcommand, args, cwd))
        }
        _ => None,
    }
}

/// Answers one of the layer's tests, if there is such a test. `live` is given during a run.
pub(super) fn test(live: Option<&Git>, name: &str, args: &[Data]) -> Option<Result<(), String>> {
    let objection = match (name, args) {
        ("git.is_plain_push", [remote, name]) => [remote, name]
            .into_iter()
            .zip(PUSH_NAMES)
            .find_map(|(name, check)| plain_name(name, check).err()),
        ("git.stays_under", [root, subcommand, args, cwd]) => {
            let root = root.as_str()?;
            let lexical = classify(subcommand, args, cwd).place_outside(root, cwd.as_str());
            match live.filter(|_| lexical.is_none()) {
                Some(git) => {
                    git.check_inside(root, subcommand.as_str()?, &texts(args)?, cwd.as_str()?).err()
                }
                None => lexical,
            }
        }
        (_, [subcommand, args, cwd]) => {
            let forbidden: &[Action] = match name {
                "git.only_reads" => &Action::ALL,
                "git.is_known" => &[Action::Opaque],
                "git.never_pushes" => &[Action::Pushes],
                "git.never_repoints" => &[Action::RepointsRemote],
                _ => return None,
            };
            let behaviour = classify(subcommand, args, cwd);
            let action = forbidden.iter().find(|action| behaviour.may(**action));
            action.map(|action| behaviour.why(*action).unwrap_or_default())
        }
        _ => return None,
    };
    Some(objection.map_or(Ok(()), Err))
}

/// Refuses data that git would take for more than an operand.
pub(super) fn admit(call: &Call) -> Result<(), String> {
    match (call.effect.name(), &call.args[..]) {
        ("git", [subcommand, Data::List(args), cwd]) => {
            let args: Option<Vec<_>> = args.iter().map(argument).collect();
            match (argument(subcommand), args, cwd.as_str()) {
                (Some(subcommand), Some(args), Some(cwd)) => {
                    grammar::check_data(&subcommand, &args, cwd)
                }
                _ => Err(mismatch(call)),
            }
        }
        ("git_push", [remote, name, _]) => {
            [remote, name].into_iter().zip(PUSH_NAMES).try_for_each(|pair| match pair {
                // An empty name, or one that the plan itself spoilt, is for the preconditions.
                (Data::Text { text, data_from: Some(at) }, check)
                    if !text.is_empty() && can_begin(&text[..*at], check).is_ok() =>
                {
                    check(text)
                }
                _ => Ok(()),
            })
        }
        _ => Ok(()),
    }
}

pub(super) fn perform(git: &Git, call: &Call) -> Result<String, String> {
    let text = |at: usize| call.args.get(at).and_then(Data::as_str);
    let result = match (call.effect.name(), text(0), text(2).map(Path::new)) {
        ("git", Some(subcommand), Some(cwd)) => {
            texts(&call.args[1]).map(|args| git.run(subcommand, &args, cwd))
        }
        ("git_push", Some(remote), Some(cwd)) => text(1).map(|name| git.push(remote, name, cwd)),
        _ => None,
    };
    result.ok_or_else(|| mismatch(call))?.map_err(|error| error.to_string())
}

fn mismatch(call: &Call) -> String {
    format!("the layer declares `{}` with other parameters than its body has", call.effect.name())
}

fn classify(subcommand: &Data, args: &Data, cwd: &Data) -> Behaviour {
    let words = match args.as_list() {
        Some(args) => args.iter().map(word).collect(),
        None => vec![Word { repeated: true, ..word(&Data::Unknown) }],
    };
    grammar::classify(&word(subcommand), &words, cwd.as_str())
}

fn word(data: &Data) -> Word {
    match data {
        Data::Text { text, .. } => Word::literal(text),
        Data::Prefix { text, is_data } => Word {
            text: text.clone(),
            rest: if *is_data { Rest::Data } else { Rest::Unknown },
            repeated: false,
        },
        Data::Repeated(item) => Word { repeated: true, ..word(item) },
        _ => Word { text: String::new(), rest: Rest::Unknown, repeated: false },
    }
}

fn argument(data: &Data) -> Option<Argument> {
    let Data::Text { text, data_from } = data else { return None };
    Some(Argument { text: text.clone(), data_from: *data_from })
}

fn texts(args: &Data) -> Option<Vec<String>> {
    args.as_list()?.iter().map(|arg| arg.as_str().map(str::to_owned)).collect()
}

fn plain_name(name: &Data, check: NameCheck) -> Result<(), String> {
    match name {
        // Another precondition speaks of empty names.
        Data::Text { text, .. } if text.is_empty() => Ok(()),
        Data::Text { text, .. } => check(text),
        Data::Prefix { text, is_data: true } => can_begin(text, check),
        _ => Err("the name is built in a way that the proof cannot follow".into()),
    }
}

/// Whether a valid name can begin with this text.
fn can_begin(prefix: &str, check: NameCheck) -> Result<(), String> {
    check(&format!("{prefix}x"))
}
