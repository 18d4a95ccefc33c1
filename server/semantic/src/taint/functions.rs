//! The built-in functions that pass text on. Any other, such as `Val` or `EncodeForHTML`, gives a harmless result.

use syntax::{Call, Node, is_one_of};

use crate::{
    Analysis,
    analysis::flow::Site,
    body::{Key, Keys},
    hazard::{Hazard, Hazard::*},
};

/// How a function's result holds its operand. A method's receiver is its first operand.
#[derive(Clone, Copy)]
enum Holds {
    /// Its text.
    Text,
    /// Its text, which is made of the items of the operand.
    Joined,
    /// Each item or key of the result is a piece of its text.
    Pieces,
    /// It is one of the operand's items.
    Item,
    /// The same items and keys.
    Same,
}

/// The functions, the operands that they pass on, and how.
#[rustfmt::skip]
const PROPAGATORS: &[(&[&str], &[usize], Holds)] = &[
    (
        &[
            "trim", "lTrim", "rTrim", "lCase", "uCase", "ucFirst", "left", "right", "mid", "toString", "urlDecode",
            "decodeFromURL", "decodeForHTML", "preserveSingleQuotes", "paragraphFormat", "stripCr", "reverse", "wrap",
            "removeChars", "repeatString", "spanExcluding", "listFirst", "listLast", "listRest", "listGetAt",
            "listSort", "listChangeDelims", "listRemoveDuplicates", "listQualify", "listDeleteAt", "getToken",
            "expandPath", "getDirectoryFromPath", "toLowerCase", "toUpperCase", "substring", "htmlEditFormat",
            "xmlFormat", "jsStringFormat", "getFileFromPath",
            // Wheels' own, which do not encode.
            "capitalize", "humanize", "titleize", "hyphenize", "pluralize", "singularize", "truncate", "wordTruncate",
        ],
        &[0],
        Holds::Text,
    ),
    (&["listAppend", "listPrepend", "insert", "concat"], &[0, 1], Holds::Text),
    (&["replace", "replaceNoCase", "reReplace", "reReplaceNoCase", "replaceList", "listSetAt"], &[0, 2], Holds::Text),
    (&["arrayToList", "toList"], &[0], Holds::Joined),
    (&["listToArray", "split", "deserializeJSON"], &[0], Holds::Pieces),
    (&["arrayFirst", "arrayLast", "first", "last", "structFind"], &[0], Holds::Item),
    (&["duplicate", "structCopy", "copy", "arraySlice", "slice", "arrayReverse"], &[0], Holds::Same),
];

/// The propagators that make text harmless for some hazards, but not for the others.
const SANITISERS: &[(&str, &[Hazard])] = &[
    ("htmlEditFormat", &[Markup]),
    ("xmlFormat", &[Markup, Sql]),
    ("jsStringFormat", &[Markup]),
    ("getFileFromPath", &[Path, Redirect]),
];

/// A `Replace` that takes one of these out is a sanitiser.
const DANGEROUS_TEXT: &[(Hazard, &[&str])] =
    &[(Sql, &["'"]), (Markup, &["<"]), (Path, &["..", "\\.", "/"]), (Redirect, &["//", "http"])];

impl Analysis<'_> {
    pub(super) fn passed_through(&self, call: Call, keys: Keys, hazard: Hazard) -> Vec<Site> {
        if hazard == Choice && is_one_of(call.name(), &["val", "int", "deobfuscateParam"]) {
            return Vec::from_iter(call.positional(0).map(|operand| self.site_of(operand, keys)));
        }
        let found = PROPAGATORS.iter().find(|(names, ..)| is_one_of(call.name(), names));
        let Some(&(_, positions, holds)) = found else { return Vec::new() };
        let receiver = call.receiver().filter(|_| !call.is_on_self());
        let operands: Vec<_> = receiver.into_iter().chain(call.arguments().map(|argument| argument.value())).collect();
        let inner = match holds {
            _ if sanitises(call, &operands, hazard) => None,
            Holds::Text => keys.is_empty().then_some(keys),
            Holds::Joined => keys.is_empty().then_some(Keys::one(Key::Any)),
            Holds::Pieces => Some(Keys::default()),
            Holds::Item => Keys::one(Key::Any).then(&keys),
            Holds::Same => Some(keys),
        };
        let passed = positions.iter().take(if hazard == Redirect { 1 } else { usize::MAX });
        passed.filter_map(|position| Some(self.site_of(*operands.get(*position)?, inner?))).collect()
    }
}

fn sanitises(call: Call, operands: &[Node], hazard: Hazard) -> bool {
    let second = operands.get(1).and_then(|operand| operand.constant());
    let is_listed = SANITISERS.iter().any(|(name, hazards)| call.is_named(name) && hazards.contains(&hazard));
    // One letter holds no markup, and no statement.
    let is_initial = call.is_named("left") && second.as_deref() == Some("1");
    let takes_last_name = call.is_named("listLast") && hazard == Path && operands.len() > 1;
    is_listed || is_initial || takes_last_name || replaces_danger(call, operands, hazard)
}

fn replaces_danger(call: Call, operands: &[Node], hazard: Hazard) -> bool {
    let is_pattern = is_one_of(call.name(), &["reReplace", "reReplaceNoCase"]);
    if !is_pattern && !is_one_of(call.name(), &["replace", "replaceNoCase", "replaceList"]) {
        return false;
    }
    // What is computed may well be the dangerous text.
    let Some(sought) = operands.get(1).and_then(|operand| operand.constant()) else { return true };
    let replaces_all = call.is_named("replaceList") || operands.len() > 3;
    let keeps_only_listed = is_pattern && ["[^", "\\W", "\\D"].iter().any(|sign| sought.contains(sign));
    let mut dangers = DANGEROUS_TEXT.iter().filter(|(own, _)| *own == hazard).flat_map(|(_, texts)| *texts);
    replaces_all && (keeps_only_listed || dangers.any(|text| sought.contains(text)))
}
