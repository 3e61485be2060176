//! What a git command line may do, judged from its words alone.
//!
//! A mistake here is a false proof, so whatever the table does not know is opaque. Nothing in
//! this module touches the file system or starts a process.

mod behaviour;
mod data;
mod judge;
mod parse;
pub(crate) mod place;
mod rules;
mod table;

pub use behaviour::{Action, Behaviour};
pub use data::{Argument, check_data};
pub(crate) use table::Need;
pub use table::{Arity, Command, Spelling, commands};

use crate::message::quote;

/// One argument, as far as it is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub text: String,
    /// What follows `text` in the word.
    pub rest: Rest,
    /// Whether this stands for zero or more such words, as in `["--", *files]`.
    pub repeated: bool,
}

impl Word {
    pub fn literal(text: &str) -> Self {
        Self { text: text.to_owned(), rest: Rest::Nothing, repeated: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rest {
    /// The text is the whole word.
    Nothing,
    /// Text computed from an effect's result, which [`check_data`] polices at run time.
    Data,
    /// Any text at all, with no check at run time.
    Unknown,
}

/// A run of this many words is as good as any longer one: it fills an option's value, and
/// pushes what follows past every operand position that has a meaning of its own.
const LONGEST_RUN: usize = 4;

/// Every combination of run lengths is tried, so their number must be small.
const MOST_RUNS: usize = 3;

/// Says what `git SUBCOMMAND ARGS…` may do, for every admitted instance of the words.
///
/// `cwd` is `None` when the folder is not known.
pub fn classify(subcommand: &Word, args: &[Word], cwd: Option<&str>) -> Behaviour {
    let mut behaviour = Behaviour::default();
    if subcommand.rest != Rest::Nothing || subcommand.repeated {
        behaviour.opaque("the subcommand is not known in advance".into());
    } else if args.iter().filter(|word| word.repeated).count() > MOST_RUNS {
        behaviour.opaque(format!("more than {MOST_RUNS} lists of unknown length are spliced in"));
    } else if let Some(command) = table::find(&subcommand.text) {
        for_each_expansion(&mut Vec::new(), args, &mut |words| {
            let call = parse::parse(command, words, &mut behaviour);
            judge::judge(&call, cwd, &mut behaviour);
        });
    } else if subcommand.text.starts_with('-') {
        let option = quote(&subcommand.text);
        behaviour.opaque(format!("{option} is an option of git itself, not a subcommand"));
    } else {
        let name = quote(&format!("git {}", subcommand.text));
        behaviour.opaque(format!("gitsworn does not know {name}"));
    }
    behaviour
}

/// [`classify`] for a command line that is known in full.
pub fn classify_literal(subcommand: &str, args: &[impl AsRef<str>], cwd: &str) -> Behaviour {
    let args: Vec<_> = args.iter().map(|arg| Word::literal(arg.as_ref())).collect();
    classify(&Word::literal(subcommand), &args, Some(cwd))
}

/// Visits `head` followed by `tail`, once for each choice of how often a repeated word occurs.
fn for_each_expansion<'a>(
    head: &mut Vec<&'a Word>,
    tail: &'a [Word],
    visit: &mut impl FnMut(&[&'a Word]),
) {
    let Some(run) = tail.iter().position(|word| word.repeated) else {
        head.extend(tail);
        return visit(head);
    };
    head.extend(&tail[..run]);
    for _ in 0..=LONGEST_RUN {
        let length = head.len();
        for_each_expansion(head, &tail[run + 1..], visit);
        head.truncate(length);
        head.push(&tail[run]);
    }
}
