//! Renders results, as text or as JSON. Nothing here prints.

pub mod json;
pub mod text;

use gitsworn_plan::{Outcome, SourceFile, Span};

/// The line and the column at which a span starts, from one.
pub struct Locator<'a> {
    files: &'a [SourceFile],
    line_starts: Vec<Vec<usize>>,
}

impl<'a> Locator<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let starts = |file: &SourceFile| {
            [0].into_iter().chain(file.text.match_indices('\n').map(|it| it.0 + 1)).collect()
        };
        Self { files, line_starts: files.iter().map(starts).collect() }
    }

    fn file(&self, span: Span) -> &'a SourceFile {
        &self.files[span.file()]
    }

    pub fn line(&self, span: Span) -> usize {
        self.line_starts[span.file()].partition_point(|start| *start <= span.bytes().start)
    }

    fn line_start(&self, span: Span) -> usize {
        self.line_starts[span.file()][self.line(span) - 1]
    }

    fn column(&self, span: Span) -> usize {
        self.file(span)
            .text
            .get(self.line_start(span)..span.bytes().start)
            .map_or(0, |it| it.chars().count())
            + 1
    }
}

fn outcome_name(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Returned(_) => "returned",
        Outcome::Raised(_) => "raised",
        Outcome::Refused(_) => "refused",
        Outcome::Stopped => "stopped",
    }
}

/// Escapes what could move a terminal's cursor, or reorder or hide the text on it.
pub fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let code = u32::from(character);
        let reorders = matches!(code, 0x61c | 0x200e | 0x200f | 0x2028..=0x202e | 0x2066..=0x2069);
        if reorders || character.is_control() && !matches!(character, '\n' | '\t') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
