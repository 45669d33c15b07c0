//! Keeping a user's text on its line.

/// `text`, with Rust's escapes for line breaks, terminal controls and whatever else does not print.
pub(super) fn visible(text: &str) -> String {
    // `escape_debug` would also escape these, which print well.
    const PRINTABLE: [char; 3] = ['"', '\'', '\\'];
    let mut shown = String::with_capacity(text.len());
    for piece in text.split_inclusive(PRINTABLE) {
        let body = piece.strip_suffix(PRINTABLE).unwrap_or(piece);
        shown.extend(body.escape_debug());
        shown.push_str(&piece[body.len()..]);
    }
    shown
}
