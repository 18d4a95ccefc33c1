//! The parts of a file that an editor can fold away.

use std::collections::BTreeMap;

use syntax::{File, Kind, Span};

/// Lines count from 0. The first stays in sight, and the last is hidden.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fold {
    pub first: u32,
    pub last: u32,
    pub is_comment: bool,
}

/// At most one for each first line. A line that only closes something stays in sight.
pub fn folds(file: &File) -> Vec<Fold> {
    let lines = |span: Span| (file.lines().line(span.start as usize), file.lines().line(span.end as usize));
    // The parser sees no HTML, so the layout speaks for it, and for chains of calls.
    let mut folds: BTreeMap<u32, Fold> = by_indentation(file.text()).into_iter().map(|it| (it.first, it)).collect();
    for node in file.root().descendants() {
        let is_braced = matches!(node.kind(), Kind::Component | Kind::Switch | Kind::Block | Kind::Struct)
            && node.text().ends_with('}');
        let is_pair_of_tags = !matches!(node.kind(), Kind::File | Kind::Text | Kind::Block)
            && node.text().starts_with('<')
            && node.text().rsplit('<').next().is_some_and(|last| last.starts_with('/'));
        let (first, end) = lines(node.span());
        if (is_braced || is_pair_of_tags) && end > first + 1 {
            folds.entry(first).or_insert(Fold { first, last: end - 1, is_comment: false });
        }
    }
    for (first, last) in file.comments().iter().map(|comment| lines(*comment)).filter(|(first, last)| last > first) {
        folds.insert(first, Fold { first, last, is_comment: true });
    }
    folds.into_values().collect()
}

fn by_indentation(text: &str) -> Vec<Fold> {
    const TAB_WIDTH: usize = 4;
    let depth = |line: &str| {
        let blanks = line.chars().take_while(|letter| letter.is_whitespace());
        blanks.map(|blank| if blank == '\t' { TAB_WIDTH } else { 1 }).sum::<usize>()
    };
    let filled = text.lines().zip(0..).filter(|(line, _)| !line.trim().is_empty());
    let (mut folds, mut open, mut last) = (Vec::new(), Vec::<(usize, u32)>::new(), 0);
    for (depth, number) in filled.map(|(line, number)| (depth(line), number)).chain([(0, u32::MAX)]) {
        while let Some((_, first)) = open.pop_if(|(outer, _)| *outer >= depth) {
            folds.extend((last > first).then_some(Fold { first, last, is_comment: false }));
        }
        open.push((depth, number));
        last = number;
    }
    folds
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(path: &str, text: &str) -> Vec<(u32, u32, bool)> {
        let file = syntax::parse(text, syntax::Dialect::of(path));
        folds(&file).into_iter().map(|fold| (fold.first, fold.last, fold.is_comment)).collect()
    }

    #[test]
    fn code_folds_without_indentation_and_html_by_it() {
        let script = "/**\n * A\n */\ncomponent {\nfunction a() {\nb();\n}\n}";
        assert_eq!(check("A.cfc", script), [(0, 2, true), (3, 6, false), (4, 5, false)]);
        let page = "<cfoutput>\n<ul>\n\t<li>a</li>\n\n\t<li>b</li>\n</ul>\n</cfoutput>";
        assert_eq!(check("a.cfm", page), [(0, 5, false), (1, 4, false)]);
    }
}
