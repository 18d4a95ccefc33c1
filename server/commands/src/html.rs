//! Parts of a page: its elements, its text and its links.

use ego_tree::iter::Edge;
use scraper::{ElementRef, Html, Node, Selector};

use crate::{Error, Result};

const UNSEEN: [&str; 5] = ["script", "style", "template", "noscript", "svg"];
const CELLS: [&str; 2] = ["td", "th"];
#[rustfmt::skip]
const INLINE: [&str; 24] = [
    "a", "abbr", "b", "bdi", "cite", "code", "data", "del", "em", "font", "i", "ins", "kbd", "label", "mark", "q", "s",
    "small", "span", "strong", "sub", "sup", "time", "u",
];

pub fn selector(css: &str) -> Result<Selector> {
    Selector::parse(css).map_err(|_| {
        Error::bad_input(format!("`{css}` is not a CSS selector."), "Give one such as `main table` or `.error`.")
    })
}

/// The markup of each element that matches, or its text.
pub fn select(html: &str, selector: &Selector, as_text: bool) -> Vec<String> {
    let page = Html::parse_document(html);
    page.select(selector).map(|element| if as_text { text_of(element) } else { element.html() }).collect()
}

/// What a reader sees, with a line for each block and each row of a table.
pub fn text(html: &str) -> String {
    text_of(Html::parse_document(html).root_element())
}

/// The text of what may be a dump or other markup. Anything else stays as it is.
pub fn printed_text(output: &str) -> String {
    let has_markup = ["</table>", "</div>", "</p>", "<br"].iter().any(|tag| output.contains(tag));
    if has_markup { text(output) } else { output.trim().into() }
}

fn text_of(element: ElementRef) -> String {
    let (mut text, mut unseen_depth) = (String::new(), 0);
    for edge in element.traverse() {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        let opens = matches!(edge, Edge::Open(_));
        match node.value() {
            Node::Text(words) if opens && unseen_depth == 0 => text.push_str(&words.replace('\n', " ")),
            Node::Element(inner) if UNSEEN.contains(&inner.name()) => unseen_depth += if opens { 1 } else { -1 },
            Node::Element(inner) if CELLS.contains(&inner.name()) => {
                let is_first = !node.prev_siblings().any(|sibling| sibling.value().is_element());
                text.push_str(if opens && !is_first { " | " } else { "" });
            }
            Node::Element(inner) if !INLINE.contains(&inner.name()) => text.push('\n'),
            _ => {}
        }
    }
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.trim_matches([' ', '|']).is_empty()).collect::<Vec<_>>().join("\n")
}

/// The addresses that a click would request with GET.
pub fn links(html: &str) -> Vec<String> {
    let links = Selector::parse("a[href], area[href], [hx-get]").expect("a valid selector");
    let address = |link: ElementRef| {
        let has_other_method = link.attr("data-method").is_some_and(|method| !method.eq_ignore_ascii_case("get"));
        link.attr("hx-get").or(link.attr("href")).filter(|_| !has_other_method).map(String::from)
    };
    Html::parse_document(html).select(&links).filter_map(address).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "<title>T</title><style>p {}</style><h1>A &amp;\n <b>B</b></h1><script>x()</script>\
        <table><tr><td>1<td><a href='/one'>One</a><tr><td>2<td><a href='/two' data-method='delete'>Two</a></table>";

    #[test]
    fn text_has_a_line_for_each_block() {
        assert_eq!(text(PAGE), "T\nA & B\n1 | One\n2 | Two");
        assert_eq!(select(PAGE, &selector("td a").unwrap(), true), ["One", "Two"]);
        assert_eq!(printed_text(" 1 < 2\n  3 "), "1 < 2\n  3");
    }

    #[test]
    fn a_link_that_sends_another_method_is_none() {
        assert_eq!(links(PAGE), ["/one"]);
    }
}
