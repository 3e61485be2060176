//! `web_search`, against a server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

const KEY: &str = "key-7c1f";

/// Serves one reply, and gives its address and then the request's first line and body.
fn serve(head: &str, body: impl Into<String>) -> (String, Receiver<(String, Value)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, receiver)) =
        (format!("http://{}/find", listener.local_addr().unwrap()), channel());
    let body = body.into();
    let reply = format!("HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    std::thread::spawn(move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let head: Vec<_> =
            (&mut stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = head
            .iter()
            .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut request = vec![0; length.unwrap_or(0)];
        stream.read_exact(&mut request).unwrap();
        let _ =
            sender.send((head[0].clone(), serde_json::from_slice(&request).unwrap_or_default()));
        let _ = stream.get_mut().write_all(reply.as_bytes());
    });
    (url, receiver)
}

fn search(url: &str) -> Outcome {
    let sandbox = Sandbox::new().with("CLAUZ3_SEARCH_URL", url).with("CLAUZ3_SEARCH_API_KEY", KEY);
    sandbox.run(&["s.searches_at_most(1)"], "print(web_search('é \"quoted\"'))").omits(KEY)
}

#[test]
fn it_posts_the_query_and_the_key() {
    let (url, requests) = serve("200 OK", r#"["https://example.com/a"]"#);
    assert_eq!(search(&url).exits(0).stdout, "['https://example.com/a']\n");
    assert_eq!(
        requests.recv().unwrap(),
        ("POST /find HTTP/1.1".into(), json!({"query": "é \"quoted\"", "key": KEY}))
    );
}

#[test]
fn it_follows_no_redirect() {
    let (elsewhere, requests) = serve("200 OK", "[]");
    for status in ["302 Found", "307 Temporary Redirect"] {
        search(&serve(&format!("{status}\r\nLocation: {elsewhere}"), "").0)
            .exits(1)
            .says("redirect is not followed");
    }
    assert!(requests.try_recv().is_err());
    search(&elsewhere).exits(0);
    assert!(requests.try_recv().is_ok());
}

#[test]
fn it_names_each_cause_and_never_the_key() {
    search("").exits(1).says("CLAUZ3_SEARCH_URL is not set");
    search(&format!("not a url {KEY}")).exits(1).says("not an http or https URL");
    search(&serve("200 OK", format!(r#"{{"bad key": "{KEY}"}}"#)).0).exits(1).says("not a list");
    search(&serve("200 OK", "<html>").0).exits(1).says("not JSON");
    search(&serve("401 Unauthorized", KEY).0).exits(1).says("401");
    search(&serve("200 OK", format!("[\"{}\"]", "x".repeat(5 << 20))).0)
        .exits(1)
        .says("limit of 4 MiB");
    search(&serve("200 OK", format!(r#"["https://example.com/?k={KEY}"]"#)).0)
        .exits(0)
        .says("?k=[key]");
}
