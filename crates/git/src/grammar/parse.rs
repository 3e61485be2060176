//! Splits words into a verb, options and operands, as git would.

use super::behaviour::WHOLE_WORD;
use super::table::{Arity, Command, Spelling, Syntax};
use super::{Behaviour, Rest, Word};
use crate::message::quote;

/// A command line, taken apart.
pub(super) struct Call<'a> {
    /// The entry of the verb, if there is one.
    pub command: &'static Command,
    pub options: Vec<Given<'a>>,
    pub operands: Vec<Value<'a>>,
    /// Whether every operand follows `--`.
    pub only_paths: bool,
}

impl Call<'_> {
    /// Whether one of these options occurs, by its long name if it has one.
    pub fn has_any(&self, names: &[&str]) -> bool {
        self.options.iter().any(|given| !given.negated && names.contains(&given.spelling.name()))
    }
}

/// One occurrence of an option.
pub(super) struct Given<'a> {
    pub spelling: Spelling,
    /// The option as the command line named it.
    pub written: String,
    pub word: usize,
    pub negated: bool,
    pub value: Option<Value<'a>>,
}

/// An operand, or the value of an option.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub text: &'a str,
    pub rest: Rest,
    /// The index of the word that holds it.
    pub word: usize,
}

impl Value<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.rest == Rest::Nothing && self.text == text
    }

    /// Data is not counted, because `check_data` refuses it when it is an option.
    fn may_be_option(&self) -> bool {
        (self.text.starts_with('-') && !self.is("-"))
            || (self.text.is_empty() && self.rest == Rest::Unknown)
    }

    fn after(self, bytes: usize) -> Self {
        Self { text: &self.text[bytes..], ..self }
    }
}

/// Whatever cannot be parsed with certainty is recorded in `behaviour` as opaque.
pub(super) fn parse<'a>(
    command: &'static Command,
    words: &[&'a Word],
    behaviour: &mut Behaviour,
) -> Call<'a> {
    let call = Call { command, options: Vec::new(), operands: Vec::new(), only_paths: false };
    let mut parser = Parser { call, words, next: 0, separated: false, behaviour };
    while let Some(word) = parser.take_word() {
        parser.word(word);
    }
    parser.call
}

struct Parser<'a, 'b> {
    call: Call<'a>,
    words: &'b [&'a Word],
    next: usize,
    /// Whether `--` or `--end-of-options` has passed.
    separated: bool,
    behaviour: &'b mut Behaviour,
}

impl<'a> Parser<'a, '_> {
    fn take_word(&mut self) -> Option<Value<'a>> {
        let word = self.words.get(self.next)?;
        self.next += 1;
        Some(Value { text: &word.text, rest: word.rest, word: self.next - 1 })
    }

    fn word(&mut self, word: Value<'a>) {
        let command = self.call.command;
        let options_are_over = self.separated
            || (command.syntax == Syntax::OptionsFirst && !self.call.operands.is_empty());
        if options_are_over {
            if word.may_be_option() && !command.takes_dashed_operands {
                self.behaviour.steers(word.word, 1, "an option");
                self.doubt(
                    "may read an operand that starts with `-` as an option, even after `--`",
                );
            }
            self.call.operands.push(word);
        } else if word.is("--") || word.is("--end-of-options") {
            self.behaviour.steers(word.word, WHOLE_WORD, "an option");
            self.separated = true;
            self.call.only_paths = word.is("--") && self.call.operands.is_empty();
        } else if word.may_be_option() {
            let name_length = match word.text.as_bytes() {
                [] => self.unknown_name(),
                [b'-', b'-', ..] => self.long_option(word),
                _ => self.short_options(word),
            };
            self.behaviour.steers(word.word, name_length, "an option");
        } else if !self.verb(word) {
            if word.is("-") {
                self.behaviour.steers(word.word, WHOLE_WORD, "an option");
            }
            self.call.operands.push(word);
        }
    }

    /// Takes `word` as the verb, if it is one.
    fn verb(&mut self, word: Value) -> bool {
        let command = self.call.command;
        let in_position =
            word.word == 0 || (command.options_precede_verb && self.call.operands.is_empty());
        if command.verbs.is_empty() || !in_position {
            return false;
        }
        if let Some(verb) = command.verbs.iter().find(|verb| word.is(verb.last_name())) {
            self.behaviour.steers(word.word, WHOLE_WORD, "a verb");
            self.behaviour.after_verb = self.next;
            self.call.command = verb;
            return true;
        }
        let takes_operands = !command.operands.is_empty();
        let may_become_verb =
            || command.verbs.iter().any(|verb| verb.last_name().starts_with(word.text));
        match word.rest {
            Rest::Nothing if !takes_operands => {
                self.behaviour.steers(word.word, WHOLE_WORD, "a verb");
                let name = quote(&format!("git {} {}", command.name, word.text));
                self.behaviour.opaque(format!("gitsworn does not know {name}"));
            }
            Rest::Unknown if !takes_operands || may_become_verb() => {
                self.doubt("is given a verb that is not known in advance");
            }
            _ => {}
        }
        false
    }

    /// Returns how many bytes of the word are not its value, as do the two functions below.
    fn long_option(&mut self, word: Value<'a>) -> usize {
        let (written, attached) = match word.text.split_once('=') {
            Some((written, _)) => (written, Some(word.after(written.len() + 1))),
            None if word.rest == Rest::Nothing => (word.text, None),
            None => return self.unknown_name(),
        };
        let Some((spelling, negated)) = self.call.command.long_option(&written[2..]) else {
            return self.unknown_option(written);
        };
        let value = match (if negated { Arity::None } else { spelling.arity }, attached) {
            (Arity::None, Some(_)) => return self.unknown_option(&format!("{written}=")),
            (Arity::Required, None) => self.separate_value(written),
            _ => attached,
        };
        let given = Given { spelling, written: written.into(), word: word.word, negated, value };
        self.call.options.push(given);
        if attached.is_some() { written.len() + 1 } else { WHOLE_WORD }
    }

    fn short_options(&mut self, word: Value<'a>) -> usize {
        let command = self.call.command;
        let is_number = word.text[1..].bytes().all(|byte| byte.is_ascii_digit());
        if command.takes_count && is_number && word.rest != Rest::Unknown {
            return 1;
        }
        for (index, letter) in word.text.char_indices().skip(1) {
            let written = format!("-{letter}");
            let Some(spelling) = command.options().find(|known| known.short == Some(letter)) else {
                return self.unknown_option(&written);
            };
            let name_length = index + letter.len_utf8();
            let tail = word.after(name_length);
            let value = match spelling.arity {
                Arity::None => None,
                Arity::Optional => Some(tail).filter(|tail| !tail.is("")),
                Arity::Required if tail.is("") => self.separate_value(&written),
                Arity::Required => Some(tail),
            };
            self.call.options.push(Given {
                spelling,
                written,
                word: word.word,
                negated: false,
                value,
            });
            match (spelling.arity, tail.text, tail.rest) {
                (Arity::None, ..) => {}
                (Arity::Required, "", Rest::Nothing) => return WHOLE_WORD,
                // If the unknown text is empty, the option swallows the next word.
                (Arity::Required, "", Rest::Unknown) if self.next < self.words.len() => {
                    return self.unknown_name();
                }
                _ => return name_length,
            }
        }
        if word.rest == Rest::Nothing { WHOLE_WORD } else { self.unknown_name() }
    }

    fn separate_value(&mut self, option: &str) -> Option<Value<'a>> {
        let value = self.take_word()?;
        if self.call.command.syntax == Syntax::Layered && value.may_be_option() {
            self.behaviour.steers(value.word, 1, "an option");
            self.doubt(&format!(
                "may read the value of `{option}` as an option; put both in one word"
            ));
        }
        Some(value)
    }

    fn unknown_name(&mut self) -> usize {
        self.doubt("is given a word that is not known in advance and could be any option");
        WHOLE_WORD
    }

    fn unknown_option(&mut self, written: &str) -> usize {
        let (option, name) = (quote(written), self.call.command.name);
        self.behaviour
            .opaque(format!("gitsworn does not know the option {option} of `git {name}`"));
        WHOLE_WORD
    }

    fn doubt(&mut self, clause: &str) {
        self.behaviour.opaque(format!("`git {}` {clause}", self.call.command.name));
    }
}
