//! Finds uses of names by text search alone, so that what wheels-lsp cannot see is tried too.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use regex_lite::Regex;

use crate::text::{File, regex};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    LocalVariable,
    ParamsKey,
    ViewColumn,
    QueryColumn,
    Filter,
    Function,
    Action,
    Argument,
    Route,
    Model,
    Partial,
    Association,
    ViewColumnWithoutSchema,
    QueryColumnWithoutSchema,
}

impl Kind {
    pub const ALL: [Self; 14] = [
        Self::LocalVariable,
        Self::ParamsKey,
        Self::ViewColumn,
        Self::QueryColumn,
        Self::Filter,
        Self::Function,
        Self::Action,
        Self::Argument,
        Self::Route,
        Self::Model,
        Self::Partial,
        Self::Association,
        Self::ViewColumnWithoutSchema,
        Self::QueryColumnWithoutSchema,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::LocalVariable => "Local variable",
            Self::ParamsKey => "`params` key",
            Self::ViewColumn => "Column in a view",
            Self::QueryColumn => "Column in a query",
            Self::Filter => "Filter",
            Self::Function => "Function",
            Self::Action => "Action",
            Self::Argument => "Argument name",
            Self::Route => "Route",
            Self::Model => "Model",
            Self::Partial => "Partial",
            Self::Association => "Association",
            Self::ViewColumnWithoutSchema => "Column in a view, no schema",
            Self::QueryColumnWithoutSchema => "Column in a query, no schema",
        }
    }

    /// Whether the source holds the right name.
    pub fn is_decidable(self) -> bool {
        !matches!(self, Self::ViewColumnWithoutSchema | Self::QueryColumnWithoutSchema)
    }
}

pub struct Site<'a> {
    pub file: &'a File,
    pub range: Range<usize>,
}

type Ranges = Vec<Range<usize>>;
/// In lower case.
type Names = HashSet<String>;

/// A slip in a shorter name is another name.
const SHORTEST: usize = 3;
/// Common functions of Wheels whose arguments have fixed names, or are HTML attributes.
const WHEELS_FUNCTIONS: &str = "belongsTo buttonTo checkBox count deleteAll emailField errorMessageOn errorMessagesFor \
    exists filters findAll findByKey findOne hasMany hasOne hiddenField hiddenFieldTag imageTag javaScriptIncludeTag \
    linkTo paginationLinks passwordField redirectTo renderPage renderText renderView renderWith select selectTag \
    startFormTag styleSheetLinkTag submitTag textArea textField textFieldTag URLFor validatesFormatOf \
    validatesLengthOf validatesPresenceOf validatesUniquenessOf verifies";
/// Their arguments are data, so only their own names are tried.
const OTHER_FUNCTIONS: &str = "ArrayAppend ArrayLen create DateFormat EncodeForHTML endFormTag flashInsert includeContent \
    includePartial IsObject Len ListFindNoCase model save sendEmail StructKeyExists Trim update";
const SCOPES: &str =
    "application arguments attributes cfcatch cgi cookie form local params request server session this url variables";
const STRING: &str = r#"(?:"([^"]*)"|'([^']*)')"#;

/// The names that the app is seen to have.
struct Vocabulary {
    /// Those that a migration declares.
    columns: Names,
    /// Those that a query compares or sorts by, or that a form or a validation names.
    properties: Names,
    functions: Names,
}

impl Vocabulary {
    fn of(files: &[File]) -> Self {
        let words_of = |pattern: &str, folder: Option<&str>| -> Names {
            let (pattern, mut names) = (regex(pattern), Names::new());
            for file in files.iter().filter(|file| folder.is_none_or(|folder| file.is_in(folder))) {
                let words = file.captures(&pattern).into_iter().flat_map(|range| words_in(file, range));
                names.extend(words.map(|word| file.code[word].to_lowercase()));
            }
            names
        };
        let mut columns = words_of(&format!(r"\bcolumnNames?\s*=\s*{STRING}"), Some("migrator"));
        columns.extend(words_of(
            &format!(r"\.(?:string|text|integer|boolean|datetime|date)\(\s*{STRING}"),
            Some("migrator"),
        ));
        if !columns.is_empty() {
            columns.extend(names("createdAt updatedAt deletedAt"));
        }
        let mut properties = words_of(&format!(r"\b(?:order|property|properties)\s*=\s*{STRING}"), None);
        properties.extend(words_of(r#"(?:\bwhere\s*=\s*"|\sAND\s)\s*(\w+)\s*="#, None));
        properties.retain(|name| !["asc", "desc"].contains(&name.as_str()));
        let functions = words_of(r#"\bfunction\s+(\w+)\s*\(|<cffunction\s+name="(\w+)""#, None);
        Self { columns, properties, functions }
    }

    /// The first kind if a migration has the name, and the second if only the code does.
    fn column_kind(&self, name: &str, kinds: [Kind; 2]) -> Option<Kind> {
        let name = name.to_lowercase();
        if self.columns.contains(&name) { Some(kinds[0]) } else { self.properties.contains(&name).then_some(kinds[1]) }
    }
}

fn names(list: &str) -> Names {
    list.split_whitespace().map(str::to_lowercase).collect()
}

pub fn find(files: &[File]) -> BTreeMap<Kind, Vec<Site<'_>>> {
    let vocabulary = Vocabulary::of(files);
    let with_arguments: Names = names(WHEELS_FUNCTIONS).union(&vocabulary.functions).cloned().collect();
    let functions: Names = names(OTHER_FUNCTIONS).union(&with_arguments).cloned().collect();
    let listed = [
        (Kind::ParamsKey, r"\bparams\.(\w+)\b\s*(?:[^=(\s]|==)".to_owned()),
        (Kind::Filter, format!(r"\bfilters\s*\((?:[^()]*\bthrough\s*=)?\s*{STRING}")),
        (Kind::Action, r#"\b(?:linkTo|buttonTo|redirectTo|startFormTag|URLFor|renderView|renderPage)\s*\((?:[^()]*[\s,])?action\s*=\s*["'](\w+)["']"#.into()),
        (Kind::Action, r#"\bto\s*=\s*["'][\w.]+##(\w+)["']"#.into()),
        (Kind::Action, format!(r"\b(?:filters|verifies)\s*\((?:[^()]*[\s,])?(?:only|except)\s*=\s*{STRING}")),
        (Kind::Route, r#"\broute\s*=\s*["'](\w+)["']"#.into()),
        (Kind::Model, r#"\bmodel\s*\(\s*["'](\w+)["']"#.into()),
        (Kind::Partial, r#"\b(?:include|render)Partial\s*\(\s*(?:partial\s*=\s*)?["'](?:[\w/]*/)?(\w+)["']"#.into()),
        (Kind::Association, format!(r"[(,]\s*include\s*=\s*{STRING}")),
    ];
    let listed = listed.map(|(kind, pattern)| (kind, regex(&pattern)));
    let mut sites: BTreeMap<Kind, Vec<Site>> = BTreeMap::new();
    for file in files.iter().filter(|file| !file.is_in("migrator")) {
        let mut found: Vec<(Kind, Range<usize>)> = Vec::new();
        for (kind, pattern) in &listed {
            let words = file.captures(pattern).into_iter().flat_map(|range| words_in(file, range));
            found.extend(words.map(|word| (*kind, word)));
        }
        found.extend(local_variables(file).into_iter().map(|range| (Kind::LocalVariable, range)));
        found.extend(calls(file, &functions).into_iter().map(|range| (Kind::Function, range)));
        let arguments = calls(file, &with_arguments).into_iter().flat_map(|call| argument_names(file, call.end));
        found.extend(arguments.map(|range| (Kind::Argument, range)));
        for (ranges, kinds) in [
            (view_columns(file), [Kind::ViewColumn, Kind::ViewColumnWithoutSchema]),
            (query_columns(file), [Kind::QueryColumn, Kind::QueryColumnWithoutSchema]),
        ] {
            found.extend(
                ranges.into_iter().filter_map(|it| Some((vocabulary.column_kind(&file.code[it.clone()], kinds)?, it))),
            );
        }
        for (kind, range) in found.into_iter().filter(|(_, range)| range.len() >= SHORTEST) {
            sites.entry(kind).or_default().push(Site { file, range });
        }
    }
    sites
}

/// The words of a string, outside `#...#` and inner quotes.
fn words_in(file: &File, range: Range<usize>) -> Ranges {
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"#[^#]*#|'[^']*'|\b([a-z]\w*)"));
    let words = WORD.captures_iter(&file.code[range.clone()]).filter_map(|groups| groups.get(1));
    words.map(|word| range.start + word.start()..range.start + word.end()).collect()
}

fn is_assigned(file: &File, name: &Range<usize>) -> bool {
    let after = file.after(name.end);
    after.starts_with(['=', ':']) && !after.starts_with("==")
}

/// The reads of a `var` or a `local.name`, up to the next function.
fn local_variables(file: &File) -> Ranges {
    static DECLARATION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\bvar\s+([a-z]\w*)\s*=|\blocal\.([a-z]\w*)\s*=[^=]"));
    static FUNCTION: LazyLock<Regex> = LazyLock::new(|| regex(r"\bfunction\s+\w+\s*\(|<cffunction"));
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:\blocal\.|[^.\w])([a-z]\w*)"));
    static LOCAL: LazyLock<Regex> = LazyLock::new(|| regex(r"\blocal\.([a-z]\w*)"));
    let mut words = file.captures(&WORD);
    words.extend(file.captures(&LOCAL));
    let mut reads = Ranges::new();
    for declared in file.captures(&DECLARATION) {
        let end = FUNCTION.find_at(&file.code, declared.end).map_or(file.code.len(), |next| next.start());
        let is_read = |word: &&Range<usize>| {
            (declared.end..end).contains(&word.start)
                && file.code[(*word).clone()].eq_ignore_ascii_case(&file.code[declared.clone()])
                && !is_assigned(file, word)
                && !file.after(word.end).starts_with('(')
                && file.is_code(word.start)
        };
        reads.extend(words.iter().filter(is_read).cloned());
    }
    reads.sort_by_key(|read| read.start);
    reads.dedup();
    reads
}

/// The names of the calls of these functions, with a receiver or without.
fn calls(file: &File, functions: &Names) -> Ranges {
    static CALL: LazyLock<Regex> = LazyLock::new(|| regex(r"\b([a-z]\w*)\("));
    let is_call = |name: &Range<usize>| {
        let before = file.before(name.start);
        functions.contains(&file.code[name.clone()].to_lowercase())
            && !["function", "new", "$"].iter().any(|word| before.ends_with(word))
            && file.is_code(name.start)
    };
    file.captures(&CALL).into_iter().filter(is_call).collect()
}

/// The names of the arguments in the parentheses that open here. `data` and `aria` attributes are made up freely.
fn argument_names(file: &File, open: usize) -> Ranges {
    static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"^[(,]\s*([a-z]\w*)\s*=[^=]"));
    static FREE: LazyLock<Regex> = LazyLock::new(|| regex(r"^(data|aria|hx)"));
    let (mut names, mut depth, mut quote) = (Ranges::new(), 0, None);
    for (at, sign) in file.code[open..].char_indices().map(|(at, sign)| (open + at, sign)) {
        match (quote, sign) {
            (Some(own), _) if own == sign => quote = None,
            (Some(_), _) => continue,
            (None, '"' | '\'') => quote = Some(sign),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            break;
        }
        if depth == 1 && matches!(sign, '(' | ',') {
            let near = &file.code[at..file.code.floor_char_boundary(at + 200)];
            let name =
                NAME.captures(near).and_then(|groups| groups.get(1)).filter(|name| !FREE.is_match(name.as_str()));
            names.extend(name.map(|name| at + name.start()..at + name.end()));
        }
    }
    names
}

/// `post.title`, on anything but a scope, and the `property` of a form helper.
fn view_columns(file: &File) -> Ranges {
    static MEMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"[^.\w](\w+)\.(\w+)"));
    static PROPERTY: LazyLock<Regex> = LazyLock::new(|| regex(r#"[(,]\s*property\s*=\s*["'](\w+)["']"#));
    static NO_RECORDS: LazyLock<Names> = LazyLock::new(|| names(SCOPES));
    if !file.is_in("views") {
        return Ranges::new();
    }
    let members = MEMBER.captures_iter(&file.code).filter(|groups| !NO_RECORDS.contains(&groups[1].to_lowercase()));
    let is_read = |name: &Range<usize>| {
        !is_assigned(file, name) && !file.after(name.end).starts_with('(') && file.is_code(name.start)
    };
    members.filter_map(|groups| Some(groups.get(2)?.range())).filter(is_read).chain(file.captures(&PROPERTY)).collect()
}

fn query_columns(file: &File) -> Ranges {
    static CLAUSE: LazyLock<Regex> = LazyLock::new(|| regex(r#"[(,]\s*(?:where|order|select|group)\s*=\s*"([^"]*)""#));
    let is_column = |name: &Range<usize>| {
        !file.after(name.end).starts_with(['.', '(']) && !file.before(name.start).to_ascii_lowercase().ends_with(" as")
    };
    file.captures(&CLAUSE).into_iter().flat_map(|clause| words_in(file, clause)).filter(is_column).collect()
}
