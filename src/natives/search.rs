//! The body of `web_search`.

use std::time::Duration;

use serde_json::{Value, json};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const REPLY_BYTES: u64 = 4 << 20;

/// The search service. Neither setting is ever shown: a URL can hold a secret too.
pub struct Search {
    pub url: Option<String>,
    pub key: String,
}

impl Search {
    pub fn query(&self, query: &str) -> Result<Vec<String>, String> {
        // A service may send the key back, and what comes back can be printed.
        let hide = |text: String| {
            if self.key.is_empty() { text } else { text.replace(&self.key, "[key]") }
        };
        Ok(self.post(query).map_err(hide)?.into_iter().map(hide).collect())
    }

    fn post(&self, query: &str) -> Result<Vec<String>, String> {
        let url = self
            .url
            .as_deref()
            .ok_or("CLAUZ3_SEARCH_URL is not set; set it to the search service's URL")?;
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(TIME_LIMIT))
            // A redirect would take the key somewhere that the operator did not name.
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("gitsworn/", env!("CARGO_PKG_VERSION")));
        let request = config.build().new_agent().post(url).content_type("application/json");
        let mut reply =
            request.send(json!({"query": query, "key": self.key}).to_string()).map_err(failure)?;
        let status = reply.status();
        if status.is_redirection() {
            return Err(format!(
                "the search service answered {status}, and a redirect is not followed; \
                 set CLAUZ3_SEARCH_URL to the final address"
            ));
        }
        if !status.is_success() {
            return Err(format!("the search service answered {status}"));
        }
        let body =
            reply.body_mut().with_config().limit(REPLY_BYTES).read_to_vec().map_err(failure)?;
        match serde_json::from_str(&String::from_utf8_lossy(&body)) {
            Ok(Value::Array(urls)) => Ok(urls
                .iter()
                .map(|url| url.as_str().map_or(url.to_string(), str::to_owned))
                .collect()),
            Ok(_) => Err("the search service's reply is JSON, but not a list of URLs".into()),
            Err(_) => {
                Err("the search service's reply is not JSON, so it is not a list of URLs".into())
            }
        }
    }
}

fn failure(error: ureq::Error) -> String {
    match error {
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
            "CLAUZ3_SEARCH_URL is not an http or https URL".into()
        }
        ureq::Error::Timeout(_) => {
            format!("the search service took over {} seconds", TIME_LIMIT.as_secs())
        }
        ureq::Error::BodyExceedsLimit(_) => {
            format!("the search service's reply is over the limit of {} MiB", REPLY_BYTES >> 20)
        }
        _ => format!("the search service at CLAUZ3_SEARCH_URL could not be reached: {error}"),
    }
}
