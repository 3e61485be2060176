//! Questions and answers with a child that stays running.

use std::time::Duration;

use crate::Error;
use crate::child::{Child, Deadline};

/// How much of a dead child's last words an error repeats.
const LAST_WORDS: usize = 500;

/// A running child. It is ended on drop, and by the first error.
pub struct Conversation {
    program: String,
    child: Option<Child>,
}

impl Conversation {
    pub(crate) fn new(child: Child) -> Self {
        Self { program: child.program.clone(), child: Some(child) }
    }

    /// Sends `input`, and returns the standard output that precedes a line equal to `end_line`.
    ///
    /// After an error every later exchange fails, so a late answer to one question is never
    /// taken for the answer to the next.
    pub fn exchange(
        &mut self,
        input: &str,
        end_line: &str,
        timeout: Duration,
    ) -> Result<String, Error> {
        let mut child =
            self.child.take().ok_or_else(|| self.ended("an earlier exchange failed"))?;
        let deadline = Deadline::after(timeout);
        let mut input = input.as_bytes();
        let mut search = LineSearch::default();
        loop {
            if let Some(line) = search.find(&child.stdout.bytes, end_line)
                && input.is_empty()
            {
                let answer = String::from_utf8_lossy(&child.stdout.bytes[..line]).into_owned();
                child.stdout.bytes.drain(..=line + end_line.len());
                self.child = Some(child);
                return Ok(answer);
            }
            if !child.transfer(&mut input, deadline)? {
                let output = child.finish()?;
                let said = if output.stderr.is_empty() { output.stdout } else { output.stderr };
                let said = String::from_utf8_lossy(&said[said.len().saturating_sub(LAST_WORDS)..]);
                return Err(self.ended(format!("{}\n{said}", output.status).trim_end()));
            }
        }
    }

    fn ended(&self, detail: &str) -> Error {
        Error::Ended { program: self.program.clone(), detail: detail.to_owned() }
    }
}

/// Looks for a whole line in a growing buffer, passing over each byte once.
#[derive(Default)]
struct LineSearch {
    line_start: usize,
    next: usize,
}

impl LineSearch {
    /// Where the line starts, once it has arrived with its newline.
    fn find(&mut self, bytes: &[u8], line: &str) -> Option<usize> {
        while let Some(&byte) = bytes.get(self.next) {
            if byte == b'\n' {
                if &bytes[self.line_start..self.next] == line.as_bytes() {
                    return Some(self.line_start);
                }
                self.line_start = self.next + 1;
            }
            self.next += 1;
        }
        None
    }
}
