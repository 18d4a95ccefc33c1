//! Hides what the official CLI may print of the secrets that it deploys with.

use std::{env, path::Path};

use engine::Secrets;
use regex_lite::Regex;

pub struct Mask {
    written: Secrets,
    /// The values of the variables that `.kamal/secrets` passes on, as in `TOKEN=$TOKEN`.
    passed_on: Vec<String>,
    /// A password manager's answer is not known here, but its place in the command is.
    login: Regex,
}

impl Mask {
    pub fn of(root: &Path) -> Self {
        let (mut written, mut passed_on) = (Secrets::of(root), Vec::new());
        let reference = Regex::new(r#"(?m)^[^#=\n]+= *"?\$\{?(\w+)"#).expect("the pattern is fixed");
        let files = root.join(".kamal").read_dir().into_iter().flatten().flatten();
        for file in files.filter(|file| file.file_name().as_encoded_bytes().starts_with(b"secrets")) {
            written.add_file(&file.path());
            let text = project::text::read(&file.path()).unwrap_or_default();
            passed_on.extend(reference.captures_iter(&text).filter_map(|found| env::var(&found[1]).ok()));
        }
        // Output comes line by line, and a key has several.
        let lines = passed_on.iter().flat_map(|value| value.lines()).filter(|line| !line.trim().is_empty());
        let mut passed_on: Vec<_> = lines.map(String::from).collect();
        passed_on.sort_by_key(|line| std::cmp::Reverse(line.len()));
        let login = Regex::new(r"(docker login\b.*? -p ).+").expect("the pattern is fixed");
        Self { written, passed_on, login }
    }

    pub fn apply(&self, line: &str) -> String {
        let line = self.passed_on.iter().fold(line.to_owned(), |line, secret| line.replace(secret, "***"));
        self.login.replace(&self.written.redact(&line), "${1}***").into()
    }
}
