//! A known string, and which part of it is data.

use std::cell::Cell;

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Text {
    text: String,
    length: usize,
    /// The bytes from here on were computed from an effect's result. An empty result counts too,
    /// so that what follows it is data whatever the effect returned.
    data_from: Option<usize>,
}

impl Text {
    pub fn new(text: String, data_from: Option<usize>) -> Self {
        LIVE_BYTES.set(LIVE_BYTES.get() + text.len());
        Self { length: text.chars().count(), text, data_from }
    }

    /// The size of all the strings that this thread holds.
    pub fn live_bytes() -> usize {
        LIVE_BYTES.get()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The length in characters.
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn data_from(&self) -> Option<usize> {
        self.data_from
    }

    pub fn push(&mut self, tail: &Self) {
        LIVE_BYTES.set(LIVE_BYTES.get() + tail.text.len());
        self.data_from = self.data_from.or(tail.data_from.map(|at| self.text.len() + at));
        self.text.push_str(&tail.text);
        self.length += tail.length;
    }

    /// Up to `count` characters, after skipping `start`.
    pub fn characters(&self, start: usize, count: usize) -> &str {
        let offset = |text: &str, characters: usize| {
            if self.length == self.text.len() {
                characters.min(text.len())
            } else {
                text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)
            }
        };
        let tail = &self.text[offset(&self.text, start)..];
        &tail[..offset(tail, count)]
    }
}

impl Clone for Text {
    fn clone(&self) -> Self {
        LIVE_BYTES.set(LIVE_BYTES.get() + self.text.len());
        Self { text: self.text.clone(), ..*self }
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        LIVE_BYTES.set(LIVE_BYTES.get() - self.text.len());
    }
}
