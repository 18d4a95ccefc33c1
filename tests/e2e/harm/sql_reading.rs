//! What the engine's agent reads from SQL and from JDBC URLs. Needs Java, but no Wheels.

use engine::{EngineConfig, Job, JobScope, Monitor, PrivateEngine};
use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{RngSeed, TestRunner},
};

use crate::support::java;

#[derive(Default, serde::Serialize)]
struct Read {
    statements: Vec<String>,
    pairs: Vec<[&'static str; 2]>,
}

impl Job for Read {
    const SOURCE: &'static str = r#"component {
        function perform(job, input) {
            var answers = [];
            for (var sql in input.statements) {
                var words = [];
                for (var it in job.agent("Ddl").changesIn(sql)) {
                    words.append([it.kind().name(), it.table(), it.column(), it.newName()].filter((word) => len(word)).toList(" "));
                }
                answers.append(words.toList(", "));
            }
            var addresses = job.agent("DatabaseAddress");
            for (var pair in input.pairs) answers.append(addresses.of(pair[1]).isSameAs(addresses.of(pair[2])) ? "same" : "other");
            return answers;
        }
    }"#;
    type Event = ();
    type Output = Vec<String>;

    fn scope(&self) -> JobScope {
        JobScope::Plain
    }
}

const STATEMENTS: [(&str, &str); 17] = [
    ("DROP TABLE IF EXISTS a , \"B\" CASCADE", "DROP_TABLE a, DROP_TABLE b"),
    ("IF EXISTS(SELECT 1 FROM t WHERE n = N'x') DROP TABLE dbo.[a]", "DROP_TABLE a"),
    ("ALTER TABLE ONLY s.a DROP COLUMN IF EXISTS b , DROP c", "DROP_COLUMN a b, DROP_COLUMN a c"),
    ("ALTER TABLE a DROP COLUMN b , c", "DROP_COLUMN a b, DROP_COLUMN a c"),
    ("ALTER TABLE a DROP ( b , c )", "DROP_COLUMN a b, DROP_COLUMN a c"),
    ("ALTER TABLE a ADD x DECIMAL(5,2) , DROP `key`", "DROP_COLUMN a key"),
    ("ALTER TABLE a DROP CONSTRAINT k , DROP PRIMARY KEY , ALTER COLUMN b DROP NOT NULL", ""),
    ("ALTER TABLE a RENAME TO b", "RENAME_TABLE a b"),
    ("ALTER TABLE a RENAME b", "RENAME_TABLE a b"),
    ("RENAME TABLE a TO b , c TO d", "RENAME_TABLE a b, RENAME_TABLE c d"),
    ("ALTER TABLE a CHANGE COLUMN b c INT", "RENAME_COLUMN a b c"),
    ("ALTER TABLE a ALTER COLUMN b RENAME TO c", "RENAME_COLUMN a b c"),
    ("EXEC sp_rename 'a.b' , 'c' , 'COLUMN'", "RENAME_COLUMN a b c"),
    ("BEGIN EXECUTE IMMEDIATE 'DROP/**/TABLE/**/a' ; END", "DROP_TABLE a"),
    ("DO $$ BEGIN DROP TABLE a ; END $$", "DROP_TABLE a"),
    ("DROP SCHEMA public CASCADE", "DROP_SCHEMA public"),
    ("UPDATE a SET b = 'it''s;DROP/**/TABLE/**/a' ; DROP INDEX i ; DROP VIEW v", ""),
];

const PAIRS: [([&str; 2], bool); 10] = [
    (["jdbc:postgresql://localhost/a", "jdbc:postgresql://127.0.0.1:5432/a?ssl=false"], true),
    (["jdbc:postgresql:a", "jdbc:postgresql://[::1]/a?currentSchema=public"], true),
    (["jdbc:postgresql://localhost/a", "jdbc:postgresql://localhost/a?currentSchema=test"], false),
    (["jdbc:postgresql://localhost/a", "jdbc:postgresql://localhost:5433/a"], false),
    (["jdbc:mysql://u:p@localhost:3306/a", "jdbc:mariadb://localhost/a"], true),
    (["jdbc:sqlserver://localhost;databaseName=a", "jdbc:jtds:sqlserver://localhost:1433/a"], true),
    (["jdbc:sqlserver://localhost;database=a", "jdbc:sqlserver://localhost;database=a_test"], false),
    (["jdbc:h2:./db/a;MODE=MySQL", "jdbc:h2:file:db/x/../a"], true),
    (["jdbc:sqlite:a b.db", "jdbc:sqlite:file:a%20b.db?mode=rw"], true),
    (["jdbc:sqlite::memory:", "jdbc:sqlite::memory:"], false),
];

#[apply(test!)]
fn drops_and_addresses_are_read_however_they_are_written() {
    java();
    let home = tempfile::tempdir().unwrap();
    let session = PrivateEngine::open(&EngineConfig::new(home.path()), Monitor::NONE).unwrap();
    let read = |job: Read| session.run(&job, |()| {}).unwrap();

    let answers = read(Read { pairs: PAIRS.map(|(pair, _)| pair).into(), ..Read::default() });
    assert_eq!(answers, PAIRS.map(|(_, same)| if same { "same" } else { "other" }));

    // Comments, letter case and neighbouring statements change nothing.
    let gap = prop::sample::select(vec![" ", "\r\n\t", " /* drop table z ' */ ", " -- drop table z \"\n"]);
    let written =
        (prop::sample::select(STATEMENTS.to_vec()), gap, any::<bool>()).prop_map(|((sql, changes), gap, lower)| {
            (if lower { sql.to_lowercase() } else { sql.into() }.replace(' ', gap), changes)
        });
    let mut runner = TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() });
    let scripts =
        prop::collection::vec(prop::collection::vec(written, 1..4), 300).new_tree(&mut runner).unwrap().current();
    let statements: Vec<_> =
        scripts.iter().map(|parts| parts.iter().map(|(sql, _)| format!("{sql};")).collect()).collect();
    for (parts, answer) in scripts.iter().zip(read(Read { statements, ..Read::default() })) {
        let expected: Vec<_> =
            parts.iter().map(|(_, changes)| *changes).filter(|changes| !changes.is_empty()).collect();
        assert_eq!(answer, expected.join(", "), "{parts:?}");
    }

    let noise =
        prop::collection::vec("(alter table |drop |rename |exec |sp_rename |[a,.;()'\"\\[ ]|--|/\\*){0,12}", 500);
    let statements = noise.new_tree(&mut runner).unwrap().current();
    assert_eq!(read(Read { statements, ..Read::default() }).len(), 500, "any text can be read");
    assert!(engine::running_engines(home.path()).iter().all(engine::RunningEngine::stop));
}
