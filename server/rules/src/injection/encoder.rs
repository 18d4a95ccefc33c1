//! Which of CFML's encoders makes a value harmless at a place in a page.

/// Reads a page once, from its start to each place that is asked about.
pub struct Encoders<'a> {
    text: &'a str,
    read: usize,
    /// The encoder for the content of the `script` or `style` that is open there.
    content: Option<&'static str>,
}

/// The tag around a place starts no further back than this.
const LONGEST_TAG: usize = 2048;

impl<'a> Encoders<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, read: 0, content: None }
    }

    /// The offsets must not go back.
    pub fn at(&mut self, offset: usize) -> &'static str {
        let bytes = self.text.as_bytes();
        for at in (self.read..offset).filter(|at| bytes[*at] == b'<') {
            let is = |tag: &str| {
                bytes.get(at + 1..=at + tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag.as_bytes()))
            };
            self.content = match () {
                _ if is("script") => Some("EncodeForJavaScript"),
                _ if is("style") => Some("EncodeForCSS"),
                _ if is("/script") || is("/style") => None,
                _ => self.content,
            };
        }
        self.read = self.read.max(offset);
        let near = &self.text[self.text.ceil_char_boundary(offset.saturating_sub(LONGEST_TAG))..offset];
        match attribute_at_end(&without_cfml_tags(&near.to_ascii_lowercase())) {
            Some((name, _)) if name.starts_with("on") => "EncodeForJavaScript",
            // Without quotes a space ends the value, and `EncodeForHTML` leaves spaces alone.
            Some((_, false)) => "EncodeForHTMLAttribute",
            Some((_, true)) => "EncodeForHTML",
            None => self.content.unwrap_or("EncodeForHTML"),
        }
    }
}

/// The browser never sees them, and their `>` would seem to end the HTML tag around them.
fn without_cfml_tags(text: &str) -> String {
    let text = text.replace("</cf", "<cf");
    let mut parts = text.split("<cf");
    let first = parts.next().unwrap_or_default();
    [first].into_iter().chain(parts.map(|part| part.split_once('>').map_or("", |(_, rest)| rest))).collect()
}

/// The attribute whose value the text ends in, and whether that value is in quotes.
fn attribute_at_end(markup: &str) -> Option<(&str, bool)> {
    let tag = markup.rsplit_once('<')?.1;
    // As in a script's `if (a <b) x =`, where no tag opens.
    let name_length = tag.find(char::is_whitespace)?;
    if name_length == 0 || !tag[..name_length].chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') {
        return None;
    }
    let mut rest = &tag[name_length..];
    loop {
        let (names, value) = rest.split_once('=').filter(|(names, _)| !names.contains(['>', ';', ')']))?;
        let (name, value) = (names.split_whitespace().last()?, value.trim_start());
        let quote = value.chars().next().filter(|first| matches!(first, '"' | '\''));
        let end = match quote {
            Some(quote) => value[1..].find(quote).map(|at| at + 2),
            None => value.find(|letter: char| letter.is_whitespace() || letter == '>'),
        };
        match end {
            Some(end) => rest = &value[end..],
            None => return Some((name, quote.is_some())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_encoder_fits_the_place() {
        for (before, expected) in [
            ("", "EncodeForHTML"),
            ("<p class=a>x = ", "EncodeForHTML"),
            ("<a onclick=\"go()\" title=\"", "EncodeForHTML"),
            ("<a title=", "EncodeForHTMLAttribute"),
            ("<a <cfif x>hidden</cfif> onClick=\"go('", "EncodeForJavaScript"),
            ("<SCRIPT>if (a <b && c) { name = '", "EncodeForJavaScript"),
            ("<script src=\"", "EncodeForHTML"),
            ("<script>a()</script><p>", "EncodeForHTML"),
            ("<cfscript>a();</cfscript>", "EncodeForHTML"),
            ("<style>p { color: ", "EncodeForCSS"),
        ] {
            assert_eq!(Encoders::of(before).at(before.len()), expected, "{before}");
        }
    }
}
