use super::*;

fn nest(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), inside.into(), close.repeat(depth)].concat()
}

#[test]
fn deep_code_is_refused_and_less_deep_code_is_read() {
    let in_script = [
        ("f(", ")"),
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("if (a) {", "}"),
        ("!", ""),
        ("a = ", ""),
        ("'#", "#'"),
        ("() => ", ""),
        ("a ? b : ", ""),
    ];
    let in_pages = [("<cfif a>", "</cfif>"), ("<cfhttp>", "</cfhttp>"), ("<cfscript>```", "```</cfscript>")];
    let kinds = in_script
        .map(|kind| (script as fn(&str) -> File, kind))
        .into_iter()
        .chain(in_pages.map(|kind| (page as _, kind)));
    for (read, (open, close)) in kinds {
        assert!(!read(&nest(open, "a", close, 50)).has_errors(), "{open}");
        assert!(read(&nest(open, "a", close, 20_000)).skipped().is_some(), "{open}");
    }
}

#[test]
fn a_chain_may_be_far_longer_than_code_may_be_deep() {
    for (start, link) in [("a()", ".b()"), ("a", " + b"), ("if (a) {}", " else if (b) {}")] {
        assert!(!script(&[start, &link.repeat(9_000)].concat()).has_errors(), "{link}");
        assert_eq!(script(&[start, &link.repeat(11_000)].concat()).skipped(), Some(Skipped::TooDeep), "{link}");
    }
    assert!(!page(&format!("<cfif a>{}</cfif>", "<cfelseif b>".repeat(9_000))).has_errors());
    assert!(!script(&format!("a{}", " & b".repeat(50_000))).has_errors());
    assert!(!page(&"<cfparam name='a'>".repeat(20_000)).has_errors());
}

#[test]
fn each_other_limit_has_its_reason() {
    assert_eq!(page(&" ".repeat(MAX_BYTES + 1)).skipped(), Some(Skipped::TooLarge));
    assert_eq!(script(&"a = ;".repeat(MAX_ERRORS + 1)).skipped(), Some(Skipped::TooBroken));
    assert_eq!(script(&nest("(a = ", "1", ")", 40)).skipped(), Some(Skipped::TooTangled));
}
