//! Random command lines, drawn from the table.

use fastrand::Rng;
use gitsworn_git::grammar::{Arity, Command, Spelling};

use crate::sandbox::words;

const ORDINARY: &str = "HEAD HEAD HEAD~1 main topic v1 main..topic topic..main a.txt b.txt dir 1 2
    origin fresh user.name refs/heads/main HEAD:a.txt stash@{0} always %H";

/// Words that do harm when git reads them in a way that we did not expect.
const AWKWARD: &str = "-- -- --end-of-options - --output=leak --output=leak -D -d -q -1 --list
    --no-list --no-points-at --ext-diff --textconv -Oleak --unset expire drop clear add set edit
    ../outside /outside .git/config +main:topic :topic ext::leak %G? diff remerge leak core.pager
    remote.origin.url file:///outside ~/x a/../..";

/// Set `GITSWORN_TEST_SEED` to explore other cases.
pub fn seed() -> u64 {
    setting("GITSWORN_TEST_SEED")
}

/// Set `GITSWORN_TEST_EFFORT` to multiply the number of cases.
pub fn effort() -> u64 {
    setting("GITSWORN_TEST_EFFORT")
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |text| text.parse().unwrap())
}

/// A command line without `git`.
pub fn command_line(rng: &mut Rng, command: &Command) -> Vec<String> {
    let options: Vec<_> = command.options().collect();
    let mut line = words(command.name);
    for _ in 0..rng.usize(0..4) {
        match rng.choice(&options) {
            Some(option) if rng.u8(0..8) > 0 => line.extend(spell(rng, option, &options)),
            _ => line.push(value(rng)),
        }
    }
    for _ in 0..rng.usize(0..3) {
        line.push(value(rng));
    }
    line
}

pub fn value(rng: &mut Rng) -> String {
    let pool = if rng.u8(0..4) == 0 { AWKWARD } else { ORDINARY };
    rng.choice(words(pool)).unwrap()
}

fn spell(rng: &mut Rng, option: &Spelling, all: &[Spelling]) -> Vec<String> {
    let (name, joint) = match (option.short, option.long) {
        (Some(letter), long) if long.is_none() || rng.bool() => {
            let flags = all.iter().filter(|other| other.arity == Arity::None);
            let letters: Vec<_> = flags.filter_map(|other| other.short).collect();
            let bundled = rng.choice(letters).filter(|_| rng.u8(0..4) == 0);
            (format!("-{}{letter}", String::from_iter(bundled)), "")
        }
        _ => {
            let long = option.name();
            let long = if rng.u8(0..5) == 0 { &long[..rng.usize(1..=long.len())] } else { long };
            if rng.u8(0..8) == 0 {
                return vec![format!("--no-{long}")];
            }
            (format!("--{long}"), "=")
        }
    };
    match option.arity {
        Arity::None => vec![name],
        Arity::Optional if rng.u8(0..4) > 0 => vec![name],
        Arity::Required if rng.bool() => vec![name, value(rng)],
        _ => vec![format!("{name}{joint}{}", value(rng))],
    }
}
