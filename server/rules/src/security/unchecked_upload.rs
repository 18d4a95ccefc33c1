use crate::{
    built_ins::{has_hidden_options, option, owner_of},
    prelude::*,
};

pub const RULE: Rule = Rule {
    name: "unchecked-upload",
    severity: Severity::Warning,
    doc: "An upload takes any type of file. Where the web server serves it, a visitor can publish a page or a script \
          on the app's domain. An upload is left alone if its function looks at the file's type afterwards, or \
          stores it in the temporary folder or above the web root.",
    example: Example {
        within: "action",
        wrong: r#"FileUpload(ExpandPath("/images"), "photo");"#,
        right: r#"FileUpload(ExpandPath("/images"), "photo", "image/png,image/jpeg");"#,
    },
    check,
    weakness: Some(Weakness { cwe: 434, score: 8.8 }),
    ..Rule::DEFAULT
};

/// A function that uses one of these tests the type itself, or keeps the file out of reach.
#[rustfmt::skip]
const PRECAUTIONS: &[&str] = &[
    "contentType", "contentSubType", "isImageFile", "isPDFFile", "isSpreadsheetFile", "fileGetMimeType", "imageRead",
    "getTempDirectory", "getTempFile",
];

fn check(check: &Check, found: &mut Findings) {
    let is_upload = |tag: &Node| {
        option(*tag, "action").and_then(Node::constant).is_some_and(|it| is_one_of(&it, &["upload", "uploadAll"]))
    };
    let calls = check.built_in_calls(&["fileUpload", "fileUploadAll"]).map(Call::node);
    for upload in calls.chain(check.built_in_tags(&["file"]).filter(is_upload)) {
        if !has_hidden_options(upload) && !limits_type(upload) && !is_above_web_root(upload) && !takes_care(upload) {
            found.add(upload.name_span(), "This upload takes any type of file. List the types that it may `accept`.");
        }
    }
}

fn limits_type(upload: Node) -> bool {
    let by_position =
        upload.as_call().and_then(|call| call.positional(if call.is_named("fileUpload") { 2 } else { 1 }));
    let named = ["accept", "mimeType", "allowedExtensions"].into_iter().filter_map(|name| option(upload, name));
    named.chain(by_position).any(|types| !types.constant().is_some_and(|it| matches!(it.trim(), "" | "*" | "*/*")))
}

fn is_above_web_root(upload: Node) -> bool {
    let destination = option(upload, "destination").or_else(|| upload.as_call()?.positional(0));
    destination.is_some_and(|folder| folder.text().contains("../"))
}

fn takes_care(upload: Node) -> bool {
    owner_of(upload).descendants().any(|node| is_one_of(node.name(), PRECAUTIONS) || tests_extension(node))
}

/// The extension is also used just to name the stored file, which checks nothing.
fn tests_extension(node: Node) -> bool {
    let is_extension = is_one_of(node.name(), &["serverFileExt", "clientFileExt", "listLast"]);
    let is_joined = node.parent().is_some_and(|parent| matches!(parent.kind(), Kind::Concat | Kind::Output));
    is_extension && !is_joined
}
