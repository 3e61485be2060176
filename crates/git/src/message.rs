//! Makes outside text fit for a message: short, and free of credentials.

const LONGEST_QUOTE: usize = 120;
const LONGEST_EXCERPT: usize = 2000;

/// One argument in backticks, on one line.
pub(crate) fn quote(text: &str) -> String {
    let text = without_credentials(text).replace(char::is_control, "\u{fffd}");
    let end = text.floor_char_boundary(LONGEST_QUOTE);
    format!("`{}{}`", &text[..end], if end < text.len() { "…" } else { "" })
}

/// The start and the end of what git printed, since the cause may be at either.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    let text = without_credentials(String::from_utf8_lossy(bytes).trim());
    if text.len() <= LONGEST_EXCERPT {
        return text;
    }
    let head = text.floor_char_boundary(LONGEST_EXCERPT / 2);
    let tail = text.ceil_char_boundary(text.len() - LONGEST_EXCERPT / 2);
    format!("{}\n[{} bytes left out]\n{}", &text[..head], tail - head, &text[tail..])
}

/// Removes `user:password@` from each URL. A lone user name goes too, as it is often a token.
pub(crate) fn without_credentials(text: &str) -> String {
    let mut pieces = text.split("://");
    let mut clean = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let authority = piece.split(|next: char| next == '/' || next.is_whitespace()).next();
        let host_start =
            authority.and_then(|authority| authority.rfind('@')).map_or(0, |at| at + 1);
        clean.push_str("://");
        clean.push_str(&piece[host_start..]);
    }
    clean
}
