//! Migration files beside the versions that a database records, and the steps from there to each goal.
//!
//! Versions are ordered as numbers, and each is applied or not on its own, whatever lies above it.

use engine::jobs::migrate::Action;
use project::{App, MigrationFile};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Code, Error, Result};

#[derive(Debug, Clone)]
pub struct Ledger {
    pub datasource: String,
    pub product: String,
    pub allows_down: bool,
    /// Whether no migration has ever run on the database.
    pub is_new: bool,
    /// What `test` noted in a test database, or nothing.
    pub stamp: String,
    /// The app's tables in a test database without a stamp, if they were asked for and can be listed.
    pub own_tables: Option<Vec<String>>,
    /// Rising.
    pub files: Vec<MigrationFile>,
    /// Rising.
    recorded: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Step {
    pub action: Action,
    pub version: String,
    /// `None` for a version that has no file.
    pub path: Option<String>,
}

impl Step {
    fn new(action: Action, file: &MigrationFile) -> Self {
        Self { action, version: file.version.clone(), path: Some(file.path.clone()) }
    }

    pub fn subject(&self) -> &str {
        self.path.as_deref().unwrap_or(&self.version)
    }
}

/// What `steps` would run. A migration that is edited after a question is another plan.
pub fn contents(app: &App, steps: &[Step]) -> Vec<(Action, Option<String>)> {
    let text = |step: &Step| Some(app.read(step.path.as_deref()?).ok()?.text().to_owned());
    steps.iter().map(|step| (step.action, text(step))).collect()
}

/// Orders digits by value, however many there are.
pub fn rank(version: &str) -> (usize, &str) {
    let digits = version.trim_start_matches('0');
    (digits.len(), digits)
}

impl Ledger {
    pub fn new(files: Vec<MigrationFile>, outcome: &engine::jobs::migrate::Outcome) -> Self {
        let mut recorded = outcome.recorded.clone();
        // Early versions of Wheels begin the table with a row for "nothing applied".
        recorded.retain(|version| version != "0");
        recorded.sort_by(|a, b| rank(a).cmp(&rank(b)));
        Self {
            datasource: outcome.datasource.clone(),
            product: outcome.product.clone(),
            allows_down: outcome.allows_down,
            is_new: outcome.is_new,
            stamp: outcome.stamp.clone(),
            own_tables: outcome.listing.own_tables(),
            files,
            recorded,
        }
    }

    /// The same files beside a database that records nothing.
    pub fn emptied(&self) -> Self {
        Self { recorded: Vec::new(), ..self.clone() }
    }

    pub fn version(&self) -> &str {
        self.recorded.last().map_or("0", String::as_str)
    }

    pub fn is_recorded(&self, version: &str) -> bool {
        self.recorded.iter().any(|recorded| recorded == version)
    }

    pub fn pending(&self) -> impl DoubleEndedIterator<Item = &MigrationFile> {
        self.files.iter().filter(|file| !self.is_recorded(&file.version))
    }

    pub fn applied(&self) -> impl DoubleEndedIterator<Item = &MigrationFile> {
        self.files.iter().filter(|file| self.is_recorded(&file.version))
    }

    /// Recorded versions that have no file.
    pub fn orphans(&self) -> impl Iterator<Item = &String> {
        self.recorded.iter().filter(|version| self.files.iter().all(|file| file.version != **version))
    }

    /// The groups of files that share a version.
    pub fn duplicates(&self) -> impl Iterator<Item = &[MigrationFile]> {
        self.files.chunk_by(|a, b| a.version == b.version).filter(|group| group.len() > 1)
    }

    pub fn latest(&self) -> Result<Vec<Step>> {
        self.checked(self.pending().map(|file| Step::new(Action::Up, file)))
    }

    pub fn up(&self) -> Result<Vec<Step>> {
        self.checked(self.pending().take(1).map(|file| Step::new(Action::Up, file)))
    }

    pub fn down(&self) -> Result<Vec<Step>> {
        match (self.applied().next_back(), self.orphans().last()) {
            (None, Some(orphan)) => Err(has_no_file(orphan)),
            (newest, _) => self.checked(newest.map(|file| Step::new(Action::Down, file))),
        }
    }

    pub fn to(&self, version: &str) -> Result<Vec<Step>> {
        let is_zero = !version.is_empty() && version.bytes().all(|digit| digit == b'0');
        let target = rank(if is_zero { "0" } else { self.known(version)? });
        let above = self.applied().rev().filter(|file| rank(&file.version) > target);
        let up_to = self.pending().filter(|file| rank(&file.version) <= target);
        let steps = self.checked(
            above.map(|file| Step::new(Action::Down, file)).chain(up_to.map(|file| Step::new(Action::Up, file))),
        )?;
        match self.orphans().filter(|orphan| rank(orphan) > target).last() {
            Some(orphan) if steps.is_empty() => Err(has_no_file(orphan)),
            _ => Ok(steps),
        }
    }

    pub fn redo(&self, version: Option<&str>) -> Result<Vec<Step>> {
        let hint = "Apply it with `migrate latest`.";
        let file = match version {
            Some(version) => self.file(version)?,
            None => {
                self.applied().next_back().ok_or_else(|| Error::bad_input("No migration has been applied.", hint))?
            }
        };
        if !self.is_recorded(&file.version) {
            return Err(Error::bad_input(format!("{} has not been applied.", file.path), hint));
        }
        self.checked([Step::new(Action::Redo, file)])
    }

    pub fn forget(&self, version: &str) -> Result<Vec<Step>> {
        let version = self.known(version)?;
        match self.file(version) {
            Ok(file) if self.is_recorded(version) => Err(Error::bad_input(
                format!("{version} still has its file, {}.", file.path),
                "Only a version without a file can be forgotten. Revert this one with `migrate down` or `migrate to`.",
            )),
            Ok(_) => Err(Error::bad_input(format!("The database does not record {version}."), "See `migrate info`.")),
            Err(_) => Ok(vec![Step { action: Action::Forget, version: version.into(), path: None }]),
        }
    }

    pub fn pretend(&self, version: &str) -> Result<Vec<Step>> {
        let file = self.file(version)?;
        if self.is_recorded(&file.version) {
            return Err(Error::bad_input(
                format!("{} is already recorded as applied.", file.version),
                "See `migrate info`.",
            ));
        }
        self.checked([Step::new(Action::Pretend, file)])
    }

    /// The version as the files or the database spell it: `1` finds `001`.
    fn known(&self, version: &str) -> Result<&str> {
        let all = || self.files.iter().map(|file| &file.version).chain(&self.recorded);
        let found = all().find(|known| *known == version).or_else(|| all().find(|known| rank(known) == rank(version)));
        found.map(String::as_str).ok_or_else(|| {
            Error::bad_input(format!("No migration has the version `{version}`."), "`migrate info` lists the versions.")
        })
    }

    fn file(&self, version: &str) -> Result<&MigrationFile> {
        let version = self.known(version)?;
        self.files.iter().find(|file| file.version == version).ok_or_else(|| has_no_file(version))
    }

    /// Refuses steps that the app forbids, or that one record for two files would make wrong.
    fn checked(&self, steps: impl IntoIterator<Item = Step>) -> Result<Vec<Step>> {
        let steps: Vec<Step> = steps.into_iter().collect();
        for group in self.duplicates() {
            let version = &group[0].version;
            let records = self.recorded.iter().filter(|recorded| *recorded == version).count();
            if (1..group.len()).contains(&records) || steps.iter().any(|step| step.version == *version) {
                return Err(Error::new(
                    Code::Conflict,
                    format!("{} and {} share the version {version}.", group[0].path, group[1].path),
                    "The database cannot tell them apart. Give one that has not run yet a version of its own.",
                ));
            }
        }
        if !self.allows_down && steps.iter().any(|step| matches!(step.action, Action::Down | Action::Redo)) {
            return Err(Error::new(
                Code::Conflict,
                "This app does not allow migrations to be reverted in its present environment.",
                "To allow it, add set(allowMigrationDown=true) to its settings.",
            ));
        }
        Ok(steps)
    }
}

fn has_no_file(version: &str) -> Error {
    Error::new(
        Code::Conflict,
        format!("The database records {version}, but no file has that version."),
        format!("Restore the file, or drop the record with `migrate forget {version}`."),
    )
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn ledger(files: &[impl AsRef<str>], recorded: &[impl AsRef<str>]) -> Ledger {
        let file = |(index, version)| MigrationFile::from_path(&format!("{version}_m{index}.cfc")).unwrap();
        let mut files: Vec<_> = files.iter().map(AsRef::as_ref).enumerate().map(file).collect();
        files.sort_by_key(MigrationFile::number);
        let recorded = recorded.iter().map(|version| version.as_ref().to_owned()).collect();
        Ledger::new(
            files,
            &engine::jobs::migrate::Outcome {
                datasource: "app".into(),
                product: "SQLite".into(),
                allows_down: true,
                recorded,
                ..Default::default()
            },
        )
    }

    fn shown(steps: Result<Vec<Step>>) -> String {
        let show = |step: &Step| format!("{:?} {}", step.action, step.version);
        steps.map_or_else(
            |error| format!("{:?}", error.code),
            |steps| steps.iter().map(show).collect::<Vec<_>>().join(", "),
        )
    }

    #[test]
    fn up_takes_one_step_even_below_the_current_version() {
        let ledger = ledger(&["1000", "200", "030", "4000"], &["1000"]);
        assert_eq!(shown(ledger.up()), "Up 030");
        assert_eq!(shown(ledger.latest()), "Up 030, Up 200, Up 4000");
        assert_eq!(shown(ledger.to("30")), "Down 1000, Up 030");
        assert_eq!(shown(ledger.to("31")), "BadInput");
    }

    #[test]
    fn a_newer_version_without_a_file_hides_nothing() {
        let ledger = ledger(&["001", "002"], &["999", "001"]);
        assert_eq!(
            (ledger.version(), shown(ledger.up()), shown(ledger.down())),
            ("999", "Up 002".into(), "Down 001".into())
        );
        assert_eq!(shown(ledger.forget("999")), "Forget 999");
        assert_eq!(shown(ledger.to("001")), "Conflict");
        for refused in [ledger.forget("001"), ledger.forget("002"), ledger.pretend("001"), ledger.redo(Some("002"))] {
            assert_eq!(shown(refused), "BadInput");
        }
    }

    #[test]
    fn files_that_share_a_version_are_refused_unless_both_are_history() {
        let files = ["001", "001", "002"];
        assert_eq!(shown(ledger(&files, &["002"]).latest()), "Conflict");
        assert_eq!(shown(ledger(&files, &["001", "002"]).latest()), "Conflict");
        assert_eq!(shown(ledger(&files, &["001", "001"]).latest()), "Up 002");
        assert_eq!(shown(ledger(&files, &["001", "001"]).down()), "Conflict");
    }

    #[test]
    fn the_app_can_forbid_reverting() {
        let ledger = Ledger { allows_down: false, ..ledger(&["001"], &["001"]) };
        assert_eq!([shown(ledger.down()), shown(ledger.redo(None)), shown(ledger.to("0"))], ["Conflict"; 3]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn to_leaves_exactly_the_versions_up_to_its_target(
            versions in prop::collection::btree_map("[1-9][0-9]{2,13}", any::<bool>(), 1..12),
            target in any::<prop::sample::Index>(),
        ) {
            let files: Vec<&String> = versions.keys().collect();
            let mut recorded: Vec<String> = files.iter().filter(|version| versions[**version]).map(|v| v.to_string()).collect();
            let target = target.get(&files);
            for step in ledger(&files, &recorded).to(target).unwrap() {
                prop_assert_eq!(recorded.contains(&step.version), step.action == Action::Down);
                recorded.retain(|version| *version != step.version);
                recorded.extend((step.action == Action::Up).then_some(step.version));
            }
            for version in &files {
                prop_assert_eq!(recorded.contains(version), version.parse::<u64>().unwrap() <= target.parse().unwrap());
            }
        }
    }
}
