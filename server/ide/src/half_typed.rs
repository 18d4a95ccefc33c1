//! Makes code that is being typed parse, by putting a word at the cursor and closing what is open.
//!
//! The grammar's own recovery is no use here: one open quote can hide every function of a file.

use project::index::Source;
use syntax::{Kind, Node};

/// Stands at the cursor, so that there is a name even where nothing is typed yet.
const WORD: &str = "zz";

/// The tags that do not parse without their end.
const END_TAGS: &str = "</cfif> </cfloop> </cfoutput> </cffunction> </cfcomponent> </cfswitch> </cfcase> \
    </cfdefaultcase> </cftry> </cfcatch> </cftransaction> </cflock> </cfsavecontent> </cfsilent> </cfquery>";

/// A copy of a file that has [`WORD`] at `offset`. Everything before that is where it was.
pub struct HalfTyped {
    pub source: Source,
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// `<cfscript>`, a script component or a block of statements.
    Script,
    /// A CFML tag, with its end tag, which is empty if it has no body.
    Tag(&'static str),
    /// The body of a CFML tag, with its end tag.
    Body(&'static str),
    Bracket(u8),
    Hash,
    Quote(u8),
}

impl HalfTyped {
    pub fn at(original: &Source, offset: usize) -> Self {
        let text = original.text();
        let offset = text.floor_char_boundary(offset);
        let marked = [&text[..offset], WORD, &text[offset..]].concat();
        let after_word = offset + WORD.len();
        let rest = &marked[after_word..];
        let line = &rest[..rest.find(['\r', '\n']).unwrap_or(rest.len())];
        let line_end = after_word + line.trim_end().trim_end_matches(';').len();

        let (at_end, at_cursor) = (closers(&marked[..line_end]), closers(&marked[..after_word]));
        let mut repairs =
            vec![(line_end, String::new()), (line_end, at_end.concat()), (after_word, at_cursor.concat())];
        for (at, closers) in [(after_word, at_cursor), (line_end, at_end)] {
            repairs.extend((1..closers.len().min(4)).map(|count| (at, closers[..count].concat())));
        }
        let damage = |source: &Source| source.errors().iter().map(|error| 1 + error.range().len()).sum::<usize>();
        let mut best = Source::new(&original.path, &marked);
        for (index, repair) in repairs.iter().enumerate() {
            if best.errors().is_empty() {
                break;
            }
            if !repair.1.is_empty() && !repairs[..index].contains(repair) {
                let (before, after) = marked.split_at(repair.0);
                let source = Source::new(&original.path, &[before, &repair.1, after].concat());
                if source.skipped().is_none() && damage(&source) < damage(&best) {
                    best = source;
                }
            }
        }
        let is_lost = |source: &Source| {
            let node = source.node_at(offset + 1);
            let is_astray = match node.kind() {
                Kind::String => {
                    source.text().get(offset..node.span().end as usize).is_some_and(|own| own.contains('\n'))
                }
                kind => matches!(kind, Kind::Text | Kind::File | Kind::Block),
            };
            source.errors().iter().any(|error| is_astray || error.touches(offset))
        };
        if is_lost(&best) {
            let start = Source::new(&original.path, &completed(&marked[..after_word]));
            if start.skipped().is_none() && !is_lost(&start) {
                best = start;
            }
        }
        Self { source: best, offset }
    }

    /// The innermost node that holds the word.
    pub fn node(&self) -> Node<'_> {
        self.source.node_at(self.offset + 1)
    }

    /// The nearest call whose parentheses hold the cursor, unless a closure's body stands between.
    pub fn call(&self) -> Option<syntax::Call<'_>> {
        let node = self.node();
        let around = std::iter::once(node).chain(node.ancestors()).take_while(|node| node.kind() != Kind::Block);
        around.filter_map(Node::as_call).find(|call| (call.name_span().end as usize) <= self.offset)
    }
}

impl Open {
    fn closer(self) -> String {
        match self {
            Self::Script => ";".into(),
            Self::Tag(end) => format!(">{end}"),
            Self::Body(end) => end.into(),
            Self::Hash => "#".into(),
            Self::Bracket(sign) | Self::Quote(sign) => char::from(sign).into(),
        }
    }
}

/// What would end the statement that is open at the end of `text`, innermost first.
fn closers(text: &str) -> Vec<String> {
    let mut closers = Vec::new();
    for open in scan(text).open.into_iter().rev().take_while(|open| !matches!(open, Open::Body(_))) {
        closers.push(open.closer());
        if matches!(open, Open::Script | Open::Tag(_)) {
            break;
        }
    }
    closers
}

/// The start of a file as a whole one, for when HTML or a block is open too: without the HTML, and with all else closed.
fn completed(start: &str) -> String {
    let (Scan { open, html }, mut text) = (scan(start), start.to_owned());
    let is_being_typed = |at: &usize| start[at + 1..].bytes().all(|letter| letter.is_ascii_alphanumeric());
    html.into_iter().filter(|at| !is_being_typed(at)).for_each(|at| text.replace_range(at..=at, " "));
    for (depth, own) in open.iter().enumerate().rev() {
        text += &own.closer();
        text += match (own, depth.checked_sub(1).map(|outer| open[outer])) {
            (Open::Script, None) if is_script(start) => "",
            (Open::Script, None | Some(Open::Body(_))) => "</cfscript>",
            (Open::Script, _) => "}",
            _ => "",
        };
    }
    text
}

struct Scan {
    /// What is open at the end, outermost first.
    open: Vec<Open>,
    /// Where each `<` of the page's own markup is.
    html: Vec<usize>,
}

fn is_script(text: &str) -> bool {
    let starts_with =
        |word: &&str| text.trim_start().get(..word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word));
    ["component", "interface", "abstract", "final", "import", "/*", "//"].iter().any(starts_with)
}

fn scan(text: &str) -> Scan {
    let text = text.to_ascii_lowercase();
    let (mut open, mut html) = (Vec::from_iter(is_script(&text).then_some(Open::Script)), Vec::new());
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        let rest = &text.as_bytes()[at..];
        let is = |start: &str| rest.starts_with(start.as_bytes());
        let past = |end: &str| text[at..].find(end).map_or(rest.len(), |found| found + end.len());
        let end_tag = |name_at: usize| {
            let name = text[at + name_at..].split(|letter: char| !letter.is_ascii_alphabetic()).next();
            END_TAGS.split(' ').find(|end| Some(&end[2..end.len() - 1]) == name).unwrap_or_default()
        };
        let mut step = 1;
        match (open.last().copied().filter(|own| !matches!(own, Open::Body(_))), byte) {
            (None | Some(Open::Quote(_)), b'#') if is("##") => step = 2,
            (Some(Open::Quote(own)), _) if own == byte => drop(open.pop()),
            (Some(Open::Quote(_)), b'#') => open.push(Open::Hash),
            (Some(Open::Quote(_)), _) => {}
            (_, b'<') if is("<!---") => step = past("--->"),
            (_, b'<') if is("</cfscript") => open.retain(|own| matches!(own, Open::Body(_))),
            (None, b'<') if is("<cfscript") => open.push(Open::Script),
            (None, b'<') if is("</cf") => {
                open.truncate(open.iter().rposition(|own| *own == Open::Body(end_tag(2))).unwrap_or(open.len()))
            }
            (None, b'<') if is("<cf") => open.push(Open::Tag(end_tag(1))),
            (None, b'<') => html.push(at),
            (None, b'#') if open.contains(&Open::Body("</cfoutput>")) => open.push(Open::Hash),
            (None, _) => {}
            (Some(Open::Tag(end)), b'>') => {
                open.pop();
                open.extend((!end.is_empty() && !text[..at].ends_with('/')).then_some(Open::Body(end)));
            }
            (Some(Open::Hash), b'#') | (Some(Open::Script), b'}') => drop(open.pop()),
            (Some(Open::Bracket(own)), _) if own == byte => drop(open.pop()),
            (_, b'/') if is("//") => step = past("\n"),
            (_, b'/') if is("/*") => step = past("*/"),
            (_, b'"' | b'\'') => open.push(Open::Quote(byte)),
            (_, b'#') => open.push(Open::Hash),
            (_, b'(') => open.push(Open::Bracket(b')')),
            (_, b'[') => open.push(Open::Bracket(b']')),
            (_, b'{') if text[..at].trim_end().ends_with(['=', '(', ',', ':', '[']) => open.push(Open::Bracket(b'}')),
            (_, b'{') => open.push(Open::Script),
            _ => {}
        }
        at += step;
    }
    Scan { open, html }
}
