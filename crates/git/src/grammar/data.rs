//! The run-time half of the promise that data is only ever an operand.

use super::{Action, Rest, Word, classify, classify_literal};
use crate::message::quote;

/// A real argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub text: String,
    /// The bytes from here on came from an effect's result.
    pub data_from: Option<usize>,
}

impl Argument {
    /// The word as the prover saw it.
    pub fn abstraction(&self) -> Word {
        let Some(start) = self.data_from else { return Word::literal(&self.text) };
        let prefix = &self.text[..self.text.floor_char_boundary(start)];
        Word { rest: Rest::Data, ..Word::literal(prefix) }
    }
}

impl AsRef<str> for Argument {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// Refuses a call in which data would change what the command does, or lead it out of `cwd`.
///
/// A call that passes does nothing that [`classify`] denied of its abstraction.
pub fn check_data(subcommand: &Argument, args: &[Argument], cwd: &str) -> Result<(), String> {
    if subcommand.data_from.is_some() {
        return Err(misread(subcommand, "the subcommand"));
    }
    if args.iter().all(|arg| arg.data_from.is_none()) {
        return Ok(());
    }
    if super::table::find(&subcommand.text).is_none() {
        let option = args.iter().find(|arg| arg.data_from == Some(0) && arg.text.starts_with('-'));
        return option.map_or(Ok(()), |arg| Err(misread(arg, "an option")));
    }

    let real = classify_literal(&subcommand.text, args, cwd);
    for steering in &real.steering {
        let arg = &args[steering.word];
        if arg.data_from.is_some_and(|start| start < steering.length) {
            return Err(misread(arg, steering.read_as));
        }
    }
    for place in &real.places {
        let arg = &args[place.word];
        if arg.data_from.is_some() && !place.stays_in(cwd) {
            return Err(misread(arg, &format!("a place outside {}", quote(cwd))));
        }
    }

    let words: Vec<_> = args.iter().map(Argument::abstraction).collect();
    let proved = classify(&subcommand.abstraction(), &words, Some(cwd));
    let mut unproved = Action::ALL.into_iter().rev().filter(|&action| !proved.may(action));
    match unproved.find_map(|action| real.why(action)) {
        Some(reason) => Err(format!("a computed argument changes what the call does: {reason}")),
        None => Ok(()),
    }
}

fn misread(arg: &Argument, read_as: &str) -> String {
    format!("git would read the computed argument {} as {read_as}", quote(&arg.text))
}
