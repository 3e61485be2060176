//! The Rust halves of the bundled layers.

pub mod git;
mod search;

use gitsworn_git::Git;
use gitsworn_plan::{Answer, Call, Data, Effect, Natives};

pub use search::Search;

pub struct Bodies {
    pub git: Git,
    pub search: Search,
}

impl Bodies {
    pub fn has_body(effect: &Effect) -> bool {
        effect.is_native && ["git", "git_push", "web_search"].contains(&effect.name())
    }

    pub fn perform(&self, call: &Call) -> Result<Data, String> {
        match (call.effect.name(), &call.args[..]) {
            ("web_search", [Data::Text { text, .. }]) => {
                Ok(Data::List(self.search.query(text)?.into_iter().map(Data::text).collect()))
            }
            _ => git::perform(&self.git, call).map(Data::text),
        }
    }
}

impl Natives for Bodies {
    fn test(&self, test: &str, args: &[Data], is_live: bool) -> Answer {
        match git::test(is_live.then_some(&self.git), test, args) {
            None => Answer::Undefined,
            Some(Ok(())) => Answer::Holds,
            Some(Err(reason)) => Answer::Fails(reason),
        }
    }

    fn admit(&self, call: &Call) -> Result<(), String> {
        git::admit(call)
    }
}
