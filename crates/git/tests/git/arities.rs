//! The table's options, held against real git.

use gitsworn_git::grammar::{Arity, Command, Spelling, commands};

use crate::sandbox::{sandboxes, text};

/// One option in git's help: `    -u, --[no-]set-upstream-to <upstream>   change…`.
fn parse_help_line(line: &str) -> Option<(Vec<String>, Arity)> {
    let line = line.strip_prefix("    ").filter(|line| line.starts_with('-'))?;
    let usage = line.split("  ").next()?.replace("[no-]", "");
    let (short, usage) = match usage.split_once(", --") {
        Some((short, long)) if short.len() == 2 => (Some(short.to_owned()), format!("--{long}")),
        _ => (None, usage),
    };
    let (name, after) = usage.split_at(usage.find([' ', '[']).unwrap_or(usage.len()));
    let arity = match after.as_bytes() {
        [b'[', ..] => Arity::Optional,
        [b' ', b'<' | b'(' | b'.' | b'[', ..] => Arity::Required,
        _ if after.starts_with(" blob|tree") => Arity::Required,
        _ => Arity::None,
    };
    Some((short.into_iter().chain([name.to_owned()]).collect(), arity))
}

fn look_up(command: &Command, name: &str) -> Option<(Spelling, bool)> {
    match name.strip_prefix("--") {
        Some(long) => command.long_option(long),
        None => {
            let is_named =
                |option: &Spelling| option.short.is_some_and(|c| name == format!("-{c}"));
            command.options().find(is_named).map(|option| (option, false))
        }
    }
}

#[test]
fn options_have_the_arity_that_gits_help_shows() {
    for sandbox in sandboxes("") {
        let (mut compared, mut wrong) = (0, Vec::new());
        for command in commands() {
            let help = text(&sandbox.plain(&format!("{} --help-all", command.name)));
            for (names, arity) in help.lines().filter_map(parse_help_line) {
                let found: Vec<_> = names.iter().map(|name| look_up(command, name)).collect();
                for (name, &(option, negated)) in names
                    .iter()
                    .zip(&found)
                    .filter_map(|(name, found)| Some((name, found.as_ref()?)))
                {
                    compared += 1;
                    let ours = if negated { Arity::None } else { option.arity };
                    // An option of its own must not pass for the abbreviation of another.
                    let is_exact = !name.starts_with("--") || name.ends_with(option.name());
                    // A letter must stand for the long name beside it.
                    let is_paired = option.long.is_none()
                        || names
                            .last()
                            .is_some_and(|last| last.len() == 2 || last.ends_with(option.name()));
                    // A flag may gain an optional value in a later git, and takes no word either way.
                    let agrees = ours == arity || (ours, arity) == (Arity::Optional, Arity::None);
                    if !agrees || !is_exact || !is_paired {
                        wrong.push(format!("{} {name}: {ours:?}, {arity:?} in git", command.name));
                    }
                }
            }
        }
        println!("{compared} options compared");
        assert!(wrong.is_empty(), "{wrong:#?}");
        assert!(compared > 1400, "only {compared} options were compared");
    }
}

/// The help of `log` lists few of its options, so watch whether each swallows the next word.
#[test]
fn log_takes_the_next_word_exactly_where_the_table_says() {
    let log = commands().find(|command| command.name == "log").unwrap();
    for sandbox in sandboxes("") {
        let mut compared = 0;
        // `--ignore-missing` silences the very complaint that we watch for.
        for option in log.options().filter(|option| option.name() != "ignore-missing") {
            let long = option.long.map(|long| format!("--{long}"));
            for name in option.short.map(|letter| format!("-{letter}")).into_iter().chain(long) {
                let answer = text(&sandbox.plain(&format!("log {name} next --")));
                let swallowed = !answer.contains("bad revision 'next'");
                let is_too_new =
                    || text(&sandbox.plain(&format!("log {name}"))).contains("unrecog");
                let agrees = swallowed == (option.arity == Arity::Required);
                assert!(agrees || is_too_new(), "log {name}: {answer}");
                compared += usize::from(agrees);
            }
        }
        assert!(compared > 190, "only {compared} options were compared");
    }
}
