//! Tells a secret from a setting, by its name or by its looks.

use std::{ops::Range, sync::LazyLock};

use regex_lite::Regex;

pub const HIDDEN: &str = "…";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `apiKey`, `API_KEY` and `--api-key` all give `api key`.
fn words(name: &str) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+"));
    WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect::<Vec<_>>().join(" ")
}

/// Whether the name is about where a thing is or what it is called, as `TOKEN_FILE` and `DB_NAME` are.
fn is_a_label(words: &str) -> bool {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        let endings = "file|path|dir|home|url|uri|endpoint|host|var|env|name|user|username|database|db|region|type|mode\
            |method|model|version|limit|timeout|profile";
        pattern(&format!(r"^(no|max) |\b({endings})$"))
    });
    LABEL.is_match(words)
}

/// Whether the value is empty, a switch, or a variable that the client fills in.
fn reveals_nothing(value: &str) -> bool {
    static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
        let variable = r"\$\{[\w:.-]+\}|\{(env|file):[^}]+\}|\$[A-Z_][A-Z0-9_]*|%[A-Z_][A-Z0-9_]*%";
        pattern(&format!(r"^((?i:true|false|null|none|0|1|)|((?i:bearer|basic|token) )?({variable}))$"))
    });
    // A variable's default is a value like any other.
    HARMLESS.is_match(value) && !value.contains(":-")
}

pub fn is_named_as_one(name: &str, value: &str) -> bool {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        let anywhere = "token|secret|passw|passphrase|credential|authorization|cookie|apikey|accesskey|privatekey";
        pattern(&format!(r"{anywhere}|\b(keys?|pass|pwd?|pat|pin|auth|bearer|jwt|session|sig|signature|salt)\b"))
    });
    let is_working_folder = name == "PWD" && value.starts_with('/');
    // Many programs take `-p` for a password, and many for a port.
    let is_password_flag = name == "-p" && value.contains(char::is_alphabetic);
    let words = words(name);
    (SECRET.is_match(&words) && !is_a_label(&words) && !is_working_folder || is_password_flag)
        && !reveals_nothing(value)
}

/// For a value whose name says nothing: one word that mixes letters and digits, and is no path, package or version.
pub fn may_be_a_password(name: &str, value: &str) -> bool {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^-@\s/\\.:=][^\s/\\.:=]{6,}$"));
    let is_mixed = value.split(['-', '_']).any(|part| part.len() > 3 && mixes_letters_and_digits(part));
    WORD.is_match(value) && is_mixed && !is_a_label(&words(name)) && !reveals_nothing(value)
}

fn mixes_letters_and_digits(text: &str) -> bool {
    text.contains(char::is_alphabetic) && text.contains(char::is_numeric)
}

/// A URL, a command line or a comment, without the secrets that stand in it.
pub fn hidden_in(text: &str) -> String {
    let mut secrets: Vec<_> = named_in(text).chain(logins_in(text)).chain(tokens_in(text)).collect();
    secrets.sort_by_key(|secret| secret.start);
    let (mut output, mut copied) = (String::new(), 0);
    for secret in secrets {
        if secret.start >= copied {
            output.extend([&text[copied..secret.start], HIDDEN]);
        }
        copied = copied.max(secret.end);
    }
    output + &text[copied..]
}

/// The values of `name=value`, `"name": "value"` and `--name value`.
fn named_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"([\w-]+)\\?["']?[ \t]*[:=][ \t]*|(--[\w-]+)(?:["'],[ \t]*|[ \t]+)"#));
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(?:\\"(.*?)\\"|"((?:\\.|[^"\\])*)"|'(.*?)')"#));
    static BARE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?i:(?:bearer|basic|token) +)?[^\s&]*"));
    NAME.captures_iter(text).filter_map(|found| {
        let (name, start) = (found.get(1).or(found.get(2))?, found.get(0)?.end());
        let (before, rest) = (&text[..name.start()], &text[start..]);
        let line = rest.lines().next().unwrap_or_default();
        let value = match QUOTED.captures(rest) {
            Some(quoted) => quoted.iter().skip(1).flatten().next()?.range(),
            // These are the variable `${input:token}`, the login `//token:`, and a flag that takes no value.
            None if before.ends_with('{') || before.ends_with("://") || rest.starts_with("--") => return None,
            None if before.is_empty() && found.get(1).is_some() => 0..line.len(),
            None if before.trim_end().ends_with(';') => 0..line.find(';').unwrap_or(line.len()),
            None => BARE.find(rest)?.range(),
        };
        is_named_as_one(name.as_str(), &rest[value.clone()]).then(|| start + value.start..start + value.end)
    })
}

/// The passwords of `scheme://user:password@host`, with or without the scheme.
fn logins_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    static LOGIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:://|^)[^\s:/@]*:([^\s/]\S*)@"));
    static PORT_AND_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+/"));
    let passwords = LOGIN.captures_iter(text).filter_map(|found| found.get(1));
    passwords.filter(|it| !reveals_nothing(it.as_str()) && !PORT_AND_PATH.is_match(it.as_str())).map(|it| it.range())
}

/// Words that nobody would make up: long random ones, and those that start as well-known tokens do.
fn tokens_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"eyJ[\w.-]+|[\w+-]{12,}"));
    static KNOWN: LazyLock<Regex> = LazyLock::new(|| {
        let prefixes = "eyJ|sk[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza";
        pattern(&format!("^({prefixes}|[0-9a-fA-F]{{8}}(-[0-9a-fA-F]{{4}}){{3}}-)"))
    });
    let is_random = |part: &str| part.len() >= 16 && mixes_letters_and_digits(part);
    let words = WORD.find_iter(text);
    words
        .filter(move |it| KNOWN.is_match(it.as_str()) || it.as_str().split(['-', '_']).any(is_random))
        .map(|it| it.range())
}
