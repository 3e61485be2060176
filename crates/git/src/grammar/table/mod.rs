//! The table of subcommands, verbs and options, and the notation that it is written in.
//!
//! Options are spelled in strings: `v|verbose` has a short and a long name, a trailing `=` marks
//! a required value, and a trailing `?` an optional one, which git takes only in the same word.
//!
//! A command that allows abbreviations must list every long option whose name begins another's.
//! Otherwise git would match it exactly while we took it for an abbreviation. Synonyms such as
//! `stage` are left out on purpose: they would dodge a list of forbidden subcommands.

mod history;
mod inspect;
mod refs;
mod remotes;
mod revisions;
mod storage;
mod work_tree;

use super::Action;
use super::judge::Judge;
use super::place::Access;

static SECTIONS: [&[Command]; 6] = [
    inspect::COMMANDS,
    work_tree::COMMANDS,
    history::COMMANDS,
    refs::COMMANDS,
    remotes::COMMANDS,
    storage::COMMANDS,
];

pub(super) fn find(subcommand: &str) -> Option<&'static Command> {
    SECTIONS.into_iter().flatten().find(|command| command.name == subcommand)
}

/// Every subcommand in the table, each followed by its verbs.
pub fn commands() -> impl Iterator<Item = &'static Command> {
    SECTIONS.into_iter().flatten().flat_map(|command| [command].into_iter().chain(command.verbs))
}

/// A subcommand, or one verb of a subcommand.
pub struct Command {
    /// The words that select it, such as `stash list`.
    pub name: &'static str,
    pub(super) syntax: Syntax,
    own_options: &'static [Options],
    shared_options: &'static [&'static [Options]],
    /// The role of each operand by position. The last role repeats.
    pub(super) operands: &'static [Role],
    pub(super) effects: &'static [Effect],
    pub(super) rule: Option<fn(&mut Judge)>,
    pub(super) needs: &'static [Need],
    pub(super) verbs: &'static [Command],
    pub(super) options_precede_verb: bool,
    /// Whether `-5` is an option.
    pub(super) takes_count: bool,
    /// Whether `--` really protects an operand that starts with a dash. Several commands drop
    /// it and hand their operands to a second parser: `stash list -- --output=f` writes `f`.
    pub(super) takes_dashed_operands: bool,
}

/// How a command reads its options.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Git's usual parser: options go anywhere, and a long one can be abbreviated.
    Usual,
    /// The usual parser, stopping at the first operand.
    OptionsFirst,
    /// Several parsers in turn, with no abbreviations. One may take another's value for an
    /// option: in `log --grep -q --author --output=f` the first removes `-q`, and `f` is written.
    Layered,
}

/// What the sealed runner must do so that a reading command starts and writes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// Pass `--no-ext-diff --no-textconv`.
    PlainDiffs,
    /// Look up the configured filters and textconv programs, and switch each off.
    NoDrivers,
    /// Give it a copy of the index, which it refreshes even when told to take no lock.
    IndexCopy,
    /// Name `HEAD` as the default revision. Away from a terminal it would read standard input.
    DefaultRevision,
    /// Override no setting, since it prints them and acts on none.
    RealSettings,
}

/// What a value is to git.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Text,
    Place(Access),
    Refspec,
    /// A format or sort key, which can ask for a signature check.
    Format,
    /// Any other value may run a program.
    OneOf(&'static [&'static str]),
    Count,
    FullRef,
}

const TEXT: Role = Role::Text;
const PATH: Role = Role::Place(Access::Pathspec);
const INPUT: Role = Role::Place(Access::Input);
const OUTPUT: Role = Role::Place(Access::Output);
const TREE: Role = Role::Place(Access::Tree);
const WORKTREE: Role = Role::Place(Access::Worktree);
const REPOSITORY: Role = Role::Place(Access::Repository);

/// What giving an option means.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Plain,
    Does(Action, &'static str),
    /// Switches off the command's conditional effects, as `--list` and `--dry-run` do.
    Spares,
    /// Stands for a place outside any root.
    Elsewhere,
    Needs(&'static [Need]),
}

pub(super) struct Effect {
    pub when: When,
    pub action: Action,
    /// Completes a sentence that starts with the command's name.
    pub clause: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum When {
    Always,
    /// With at least this many operands, unless an option spares it.
    UnsparedWithOperands(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    None,
    /// A value only in the same word: `--color=never`, `-U5`.
    Optional,
    /// A value in the same word or the next.
    Required,
}

/// One option.
#[derive(Clone, Copy)]
pub struct Spelling {
    pub short: Option<char>,
    pub long: Option<&'static str>,
    pub arity: Arity,
    name: &'static str,
    pub(super) meaning: Meaning,
    pub(super) role: Role,
}

impl Spelling {
    /// The long name, or the letter if there is none.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Options that share a meaning.
struct Options {
    spellings: &'static str,
    meaning: Meaning,
    role: Role,
}

impl Options {
    fn spell(&self, notation: &'static str) -> Spelling {
        let (names, arity) = match notation.as_bytes() {
            [.., b'='] => (&notation[..notation.len() - 1], Arity::Required),
            [.., b'?'] => (&notation[..notation.len() - 1], Arity::Optional),
            _ => (notation, Arity::None),
        };
        let (short, long) = match names.as_bytes() {
            [letter] => (Some(char::from(*letter)), None),
            [letter, b'|', ..] => (Some(char::from(*letter)), Some(&names[2..])),
            _ => (None, Some(names)),
        };
        let name = long.unwrap_or(names);
        Spelling { short, long, arity, name, meaning: self.meaning, role: self.role }
    }

    const fn taking(self, role: Role) -> Self {
        Self { role, ..self }
    }
}

impl Command {
    /// The command's own options come first, and hide shared ones of the same name.
    pub fn options(&self) -> impl Iterator<Item = Spelling> {
        let groups = self.own_options.iter().chain(self.shared_options.iter().copied().flatten());
        groups
            .flat_map(|group| group.spellings.split_ascii_whitespace().map(|one| group.spell(one)))
    }

    /// Finds the option that `--<written>` selects, and says whether it is negated.
    pub fn long_option(&self, written: &str) -> Option<(Spelling, bool)> {
        let positive = written.strip_prefix("no-");
        let named = |name| self.options().find(|option| option.long == Some(name));
        if let Some(option) = named(written) {
            return Some((option, false));
        }
        if let Some(option) = positive.and_then(named) {
            return Some((option, true));
        }
        // To git, `--n` and `--no` abbreviate the negation of anything.
        if self.syntax == Syntax::Layered || "no-".starts_with(written) {
            return None;
        }
        let mut matches = self.options().filter_map(|option| {
            let long = option.long?;
            let negated = positive.is_some_and(|positive| long.starts_with(positive));
            (negated || long.starts_with(written)).then_some((option, negated))
        });
        matches.next().filter(|_| matches.next().is_none())
    }

    pub(super) fn last_name(&self) -> &'static str {
        self.name.rsplit(' ').next().unwrap_or(self.name)
    }
}

/// What a row leaves unsaid: the usual syntax, plain operands, and no effect.
const USUAL: Command = Command {
    name: "",
    syntax: Syntax::Usual,
    own_options: &[],
    shared_options: &[],
    operands: &[TEXT],
    effects: &[],
    rule: None,
    needs: &[],
    verbs: &[],
    options_precede_verb: false,
    takes_count: false,
    takes_dashed_operands: false,
};

const LAYERED: Command = Command { syntax: Syntax::Layered, ..USUAL };

/// A command whose operands are pathspecs.
const ON_PATHS: Command = Command { operands: &[PATH], takes_dashed_operands: true, ..USUAL };

/// A command that does nothing without a verb.
const NEEDS_VERB: Command =
    Command { operands: &[], effects: &[always(Action::Opaque, "needs a verb")], ..USUAL };

const fn plain(spellings: &'static str) -> Options {
    means(spellings, Meaning::Plain)
}

const fn means(spellings: &'static str, meaning: Meaning) -> Options {
    Options { spellings, meaning, role: TEXT }
}

const fn does(spellings: &'static str, action: Action, clause: &'static str) -> Options {
    means(spellings, Meaning::Does(action, clause))
}

const fn spares(spellings: &'static str) -> Options {
    means(spellings, Meaning::Spares)
}

const fn runs_program(spellings: &'static str) -> Options {
    does(spellings, Action::Opaque, "runs another program")
}

const fn always(action: Action, clause: &'static str) -> Effect {
    Effect { when: When::Always, action, clause }
}

const fn writes(clause: &'static str) -> Effect {
    always(Action::Writes, clause)
}

const fn unless_spared(operands: usize, action: Action, clause: &'static str) -> Effect {
    Effect { when: When::UnsparedWithOperands(operands), action, clause }
}
