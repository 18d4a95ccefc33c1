//! The HTML that a template writes, as far as its source shows it.

use std::ops::Range;

use syntax::{File, Kind};

/// Stands for each byte of an `#expression#`.
pub const VALUE: char = '\u{1}';
/// Stands for each byte of a CFML tag or comment, and of the white space beside one.
pub const CODE: char = '\u{2}';

#[derive(Default)]
pub struct Page {
    /// The source with its CFML masked. Offsets are those of the source.
    pub text: String,
    tags: Vec<StartTag>,
    attributes: Vec<Attribute>,
}

struct StartTag {
    name: Range<usize>,
    /// Positions in [`Page::attributes`].
    attributes: Range<usize>,
    end: usize,
}

struct Attribute {
    name: Range<usize>,
    value: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Element<'p> {
    page: &'p Page,
    tag: &'p StartTag,
}

impl Page {
    pub fn of(file: &File) -> Self {
        let mut page = Self { text: masked(file), ..Self::default() };
        let mut at = 0;
        while let Some(open) = page.text[at..].find('<') {
            at = page.read_markup(at + open + 1);
        }
        page
    }

    /// In order, without those in HTML comments and in scripts.
    pub fn elements(&self) -> impl Iterator<Item = Element<'_>> {
        self.tags.iter().map(|tag| Element { page: self, tag })
    }

    pub fn element(&self, position: usize) -> Element<'_> {
        Element { page: self, tag: &self.tags[position] }
    }

    /// Reads what follows a `<`, and returns where to go on.
    fn read_markup(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        if rest.starts_with("!--") {
            return rest.find("-->").map_or(self.text.len(), |length| start + length);
        }
        if !rest.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            return start;
        }
        let name = start..self.skip(start, |byte| !is_gap(byte) && byte != b'>');
        let first = self.attributes.len();
        let mut at = self.skip(name.end, is_gap);
        while !matches!(self.text.as_bytes().get(at), None | Some(b'>' | b'<')) {
            let end = self.read_attribute(at);
            at = self.skip(end, is_gap);
        }
        let is_script = self.text[name.clone()].eq_ignore_ascii_case("script");
        self.tags.push(StartTag { name, attributes: first..self.attributes.len(), end: at });
        if is_script { self.end_tag("script", at) } else { at }
    }

    fn read_attribute(&mut self, start: usize) -> usize {
        let name = start..self.skip(start, |byte| !is_gap(byte) && !b"=><".contains(&byte));
        let sign = self.skip(name.end, is_gap);
        let (value, end) = if self.text[sign..].starts_with('=') {
            self.read_value(self.skip(sign + 1, is_gap))
        } else {
            (name.end..name.end, name.end)
        };
        self.attributes.push(Attribute { name, value });
        end
    }

    fn read_value(&self, start: usize) -> (Range<usize>, usize) {
        if let Some(&quote @ (b'"' | b'\'')) = self.text.as_bytes().get(start) {
            let end = self.skip(start + 1, |byte| byte != quote);
            return (start + 1..end, self.text.len().min(end + 1));
        }
        let end = self.skip(start, |byte| !is_gap(byte) && byte != b'>');
        (start..end, end)
    }

    fn skip(&self, start: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
        start + self.text.as_bytes()[start..].iter().take_while(|byte| is_skipped(**byte)).count()
    }

    /// Where the next end tag of this name starts, or else the end of the page.
    fn end_tag(&self, name: &str, from: usize) -> usize {
        let is_named =
            |at: &usize| self.text.get(at + 2..at + 2 + name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
        let mut ends = memchr::memmem::find_iter(&self.text.as_bytes()[from..], "</").map(|at| from + at);
        ends.find(is_named).unwrap_or(self.text.len())
    }
}

impl<'p> Element<'p> {
    pub fn is(self, name: &str) -> bool {
        self.page.text[self.tag.name.clone()].eq_ignore_ascii_case(name)
    }

    /// The `<` and the name.
    pub fn opening(self) -> Range<usize> {
        self.tag.name.start - 1..self.tag.name.end
    }

    pub fn start_tag(self) -> Range<usize> {
        self.tag.name.start - 1..self.tag.end
    }

    /// Up to the next end tag of its name, which is its own for a form or a script.
    pub fn extent(self) -> Range<usize> {
        self.tag.name.start - 1..self.page.end_tag(&self.page.text[self.tag.name.clone()], self.tag.end)
    }

    /// Each name with the place of its value.
    pub fn attributes(self) -> impl Iterator<Item = (&'p str, Range<usize>)> {
        let own = &self.page.attributes[self.tag.attributes.clone()];
        own.iter().map(move |attribute| (&self.page.text[attribute.name.clone()], attribute.value.clone()))
    }

    pub fn place_of(self, attribute: &str) -> Option<Range<usize>> {
        self.attributes().find(|(name, _)| name.eq_ignore_ascii_case(attribute)).map(|(_, value)| value)
    }

    pub fn value(self, attribute: &str) -> Option<&'p str> {
        self.place_of(attribute).map(|value| &self.page.text[value])
    }
}

fn is_gap(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == CODE as u8
}

fn masked(file: &File) -> String {
    let source = file.text().as_bytes();
    let mut bytes = vec![CODE as u8; source.len()];
    for range in file.nodes_of(Kind::Text).map(|text| text.span().range()) {
        bytes[range.clone()].copy_from_slice(&source[range]);
    }
    let is_in_page = |output: &syntax::Node| output.parent().is_some_and(|parent| parent.kind() != Kind::String);
    for output in file.nodes_of(Kind::Output).filter(is_in_page) {
        bytes[output.span().range()].fill(VALUE as u8);
    }
    String::from_utf8(bytes).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use syntax::{Dialect, parse};

    use super::*;

    fn page(text: &str) -> Page {
        Page::of(&parse(text, Dialect::of("page.cfm")))
    }

    #[test]
    fn reads_attributes_around_cfml() {
        let page = page(
            r#"<!-- <b> --><cfoutput><A <cfif x>id=one</cfif> href = '/#f('>')#'></cfoutput><script>a<b</script>"#,
        );
        let elements: Vec<_> = page.elements().collect();
        assert!(elements.len() == 2 && elements[0].is("a") && elements[1].is("script"));
        assert_eq!(elements[0].value("id"), Some("one"));
        assert_eq!(elements[0].value("href").map(|url| url.trim_end_matches(VALUE)), Some("/"));
    }

    proptest! {
        #[test]
        fn any_text_is_read(text in "(<a|<script|</|<!--|<cfoutput>|[ =>'\"#é/b]){0,20}") {
            let page = page(&text);
            prop_assert!(page.elements().all(|element| page.text.get(element.extent()).is_some()));
        }
    }
}
