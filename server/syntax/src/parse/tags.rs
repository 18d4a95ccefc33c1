//! What the parser must know about each of CFML's tags.

use crate::{Kind, raw::Implied};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Body {
    Never,
    /// It has a body if its end tag follows.
    Optional,
    Required,
}

/// How script writes a tag without `cf` and parentheses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Script {
    /// Not at all, or as a statement with a grammar of its own.
    Never,
    /// `lock name="a" timeout=1 { ... }`
    Attributes,
    /// `include "a.cfm";`, where the value is that of this attribute.
    Value(Implied),
    /// `rethrow;`
    Bare,
}

#[derive(Clone, Copy, Debug)]
pub struct TagFacts {
    pub body: Body,
    pub script: Script,
    pub kind: Kind,
}

impl TagFacts {
    /// Custom tags, and those of extensions and of other engines.
    pub const UNKNOWN: Self = Self { body: Body::Optional, script: Script::Never, kind: Kind::Tag };

    /// The facts of the tag with this name, which has no `cf`.
    pub fn of(name: &str) -> Option<Self> {
        let mut letters = [0; "processingdirective".len()];
        let letters = letters.get_mut(..name.len())?;
        letters.copy_from_slice(name.as_bytes());
        letters.make_ascii_lowercase();
        let name = str::from_utf8(letters).ok()?;
        let (body, script) = shape(name)?;
        Some(Self { body, script, kind: kind(name) })
    }
}

fn shape(name: &str) -> Option<(Body, Script)> {
    Some(match name {
        "abort" => (Body::Never, Script::Value(Implied::ShowError)),
        "break" | "continue" => (Body::Never, Script::Value(Implied::Label)),
        "exit" => (Body::Never, Script::Value(Implied::Method)),
        "forward" | "include" => (Body::Never, Script::Value(Implied::Template)),
        "import" => (Body::Never, Script::Value(Implied::Path)),
        "sleep" => (Body::Never, Script::Value(Implied::Time)),
        "throw" => (Body::Never, Script::Value(Implied::Message)),
        "pageencoding" => (Body::Optional, Script::Value(Implied::Charset)),
        "logout" | "rethrow" | "retry" => (Body::Never, Script::Bare),
        "argument" | "col" | "else" | "elseif" | "object" | "property" | "registry" | "return" | "set" => {
            (Body::Never, Script::Never)
        }
        "admin" | "application" | "associate" | "collection" | "cookie" | "dbinfo" | "directory" | "error" | "feed"
        | "flush" | "ftp" | "httpparam" | "image" | "imap" | "index" | "insert" | "invokeargument" | "ldap" | "log"
        | "loginuser" | "mailparam" | "objectcache" | "pdfparam" | "pop" | "procparam" | "procresult"
        | "queryparam" | "schedule" | "search" | "update" | "wddx" | "zipparam" => (Body::Never, Script::Attributes),
        "cache"
        | "chart"
        | "chartdata"
        | "chartseries"
        | "content"
        | "document"
        | "documentitem"
        | "documentsection"
        | "dump"
        | "execute"
        | "file"
        | "header"
        | "htmlbody"
        | "htmlhead"
        | "http"
        | "invoke"
        | "location"
        | "module"
        | "param"
        | "pdf"
        | "processingdirective"
        | "query"
        | "setting"
        | "spreadsheet"
        | "storedproc"
        | "thread"
        | "timeout"
        | "trace"
        | "zip" => (Body::Optional, Script::Attributes),
        "lock" | "login" | "loop" | "mail" | "mailpart" | "savecontent" | "silent" | "stopwatch" | "timer"
        | "transaction" | "xml" => (Body::Required, Script::Attributes),
        "case" | "catch" | "component" | "defaultcase" | "finally" | "function" | "if" | "interface" | "output"
        | "script" | "static" | "switch" | "table" | "try" | "while" => (Body::Required, Script::Never),
        _ => return None,
    })
}

fn kind(name: &str) -> Kind {
    match name {
        "if" | "elseif" | "else" => Kind::If,
        "loop" | "while" => Kind::Loop,
        "switch" => Kind::Switch,
        "case" | "defaultcase" => Kind::Case,
        "try" => Kind::Try,
        "catch" => Kind::Catch,
        "finally" => Kind::Finally,
        "break" => Kind::Break,
        "continue" => Kind::Continue,
        "return" => Kind::Return,
        "set" => Kind::Assign,
        "function" => Kind::Function,
        "argument" => Kind::Parameter,
        "property" => Kind::Property,
        "component" | "interface" => Kind::Component,
        _ => Kind::Tag,
    }
}
