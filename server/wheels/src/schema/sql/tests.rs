use proptest::{prelude::*, test_runner::RngSeed};

use crate::{Column, Schema, SchemaFile, Table};

fn schema(sql: &str) -> Schema {
    SchemaFile::read("schema.sql", sql.as_bytes()).schema()
}

/// A key has `*`, a column without nulls `!`, and an incomplete table `?`.
fn tables(sql: &str) -> Vec<String> {
    let column = |column: &Column| {
        let mark = match (column.primary_key, column.nullable) {
            (true, _) => "*",
            (_, false) => "!",
            _ => "",
        };
        let default = column.default.as_ref().map(|default| format!("={default}")).unwrap_or_default();
        let kind = if column.kind.is_empty() { String::new() } else { format!(":{}", column.kind) };
        format!(" {}{kind}{mark}{default}", column.name)
    };
    let table = |table: &Table| {
        let columns: String = table.columns.iter().map(column).collect();
        format!("{}{}{columns}", table.name, if table.complete { "" } else { "?" })
    };
    schema(sql).tables.iter().map(table).collect()
}

#[test]
fn mysqldump() {
    let sql = r#"/*M!999999\- enable the sandbox mode */
-- MariaDB dump 10.19
/*!40101 SET NAMES utf8 */;
DROP TABLE IF EXISTS `a`;
CREATE TABLE `a` (
  `id` int(10) unsigned zerofill NOT NULL AUTO_INCREMENT, # it's the key
  `key` varchar(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT 'it\'s' COMMENT 'a, b; c',
  `on` tinyint(1) NOT NULL DEFAULT 0,
  `at` timestamp NULL DEFAULT current_timestamp() ON UPDATE current_timestamp(),
  `size` enum('s','m') DEFAULT NULL,
  `twice` int GENERATED ALWAYS AS (`id` * 2) STORED,
  PRIMARY KEY (`id`) USING BTREE,
  KEY `at` (`at`),
  FULLTEXT KEY words (`key`(10)),
  CONSTRAINT `c` FOREIGN KEY (`id`) REFERENCES `b` (`id`) ON DELETE SET NULL
) ENGINE=InnoDB /*!50100 PARTITION BY HASH (`id`) PARTITIONS 4 */;
INSERT INTO `a` VALUES (1,'\', x\\'),(2,'
CREATE TABLE no (x int);');
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER t BEFORE INSERT ON a FOR EACH ROW BEGIN
  DROP TABLE a; END */;;
DELIMITER ;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `v` AS select `a`.`id` AS `id`,count(0) AS `n` from `a` */;"#;
    let a = "a id:integer* key:string=it's on:boolean!=0 at:datetime=current_timestamp() size:string twice:integer";
    assert_eq!(tables(sql), [a, "v id n"]);
}

#[test]
fn phpmyadmin() {
    let sql = "-- phpMyAdmin SQL Dump\nSTART TRANSACTION;\nCREATE TABLE `a` (`id` int(11) NOT NULL, `b` text);
DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE `p` () BEGIN CREATE TABLE no (x int); END$$
DELIMITER ;
ALTER TABLE `a` ADD PRIMARY KEY (`id`), ADD KEY `b` (`b`);
ALTER TABLE `a` MODIFY `id` bigint(20) NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=4;
ALTER TABLE a CHANGE b c date NOT NULL AFTER id, ADD (d int, e int), DROP e, RENAME TO z;";
    assert_eq!(tables(sql), ["z id:biginteger* c:date! d:integer"]);
}

#[test]
fn pg_dump() {
    let sql = r#"-- PostgreSQL database dump
\restrict it's
CREATE FUNCTION public.f() RETURNS trigger AS $_$ BEGIN DROP TABLE a; RETURN 'it''s'; END $_$;
CREATE TABLE public.a (
    id integer NOT NULL,
    key character varying(9) DEFAULT 'C:\'::character varying NOT NULL,
    index integer,
    tags text[] DEFAULT '{}'::text[],
    "At" timestamp(6) with time zone DEFAULT now(),
    mood public.mood COLLATE pg_catalog."C",
    CONSTRAINT c CHECK (((key)::text = ANY (ARRAY['a'::text, 'b]'::text])))
);
CREATE TABLE audit.a (who text);
CREATE TABLE public.child (more date) INHERITS (audit.a);
ALTER TABLE public.a_id_seq OWNER TO me;
ALTER TABLE ONLY public.a ALTER COLUMN id SET DEFAULT nextval('public.a_id_seq'::regclass);
CREATE MATERIALIZED VIEW public.v AS SELECT a.id, (a.key IS DISTINCT FROM 'x') AS odd FROM public.a WITH NO DATA;
COPY public.a (id, key) FROM stdin;
1	it's; DROP TABLE a;
\.
ALTER TABLE ONLY public.a ADD CONSTRAINT a_pkey PRIMARY KEY (id);
ALTER TABLE a ALTER index TYPE bigint USING index::bigint, ALTER index SET NOT NULL;
GRANT CREATE ON SCHEMA public TO me;"#;
    let a = r"a id:integer* key:string!=C:\ index:biginteger! tags:text array={} At:datetime=now() mood:mood";
    assert_eq!(tables(sql), [a, "audit.a who:text", "child who:text more:date", "v id odd"]);
    assert!(schema(sql).complete && schema(sql).table("public.child").is_some());
}

#[test]
fn sqlite() {
    let sql = r#"PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "a" (`id` INTEGER PRIMARY KEY AUTOINCREMENT, loose, [b c] UNSIGNED BIG INT, 'd' NOT NULL);
INSERT INTO a VALUES(1,'C:\',X'00',NULL);
CREATE TABLE sqlite_sequence(name,seq);
CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT CASE WHEN 1 THEN 2 END; DELETE FROM a; END;
CREATE VIEW v AS SELECT x.*, length(d) size FROM a x WHERE 1;
CREATE VIEW w(one, two) AS SELECT 1, 2;
COMMIT;"#;
    let columns = "id:integer* loose b c:integer d!";
    assert_eq!(tables(sql), [format!("a {columns}"), format!("v {columns} size"), "w one two".into()]);
}

#[test]
fn sql_server() {
    let sql = "USE [shop]\r\nGO\r\nSET ANSI_NULLS ON
IF NOT EXISTS (SELECT * FROM sys.objects WHERE object_id = OBJECT_ID(N'[dbo].[a]'))
BEGIN
CREATE TABLE [dbo].[a](
	[id] [int] IDENTITY(1,1) NOT FOR REPLICATION NOT NULL,
	[body] [nvarchar](max) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
	[guid] [uniqueidentifier] ROWGUIDCOL NOT NULL CONSTRAINT [DF_g] DEFAULT (newid()),
	[twice]  AS ([id]*(2)) PERSISTED,
 CONSTRAINT [PK_a] PRIMARY KEY CLUSTERED ( [id] ASC )WITH (PAD_INDEX = OFF, FILLFACTOR = 80) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
END
GO
INSERT [dbo].[a] ([id], [body]) VALUES (1, N'C:\\')
ALTER TABLE [dbo].[a] ADD x int, comment ntext, z bit
UPDATE a SET x = 1, z = 0
ALTER TABLE [dbo].[a] ADD CONSTRAINT [DF_z] DEFAULT ((1)) FOR [z]
ALTER TABLE [dbo].[a] WITH CHECK ADD CONSTRAINT [FK] FOREIGN KEY([x])
REFERENCES [dbo].[b] ([id])
ON DELETE CASCADE
go 2
CREATE PROCEDURE p AS SELECT 1; DROP TABLE a; CREATE TABLE #t (x int)
GO
ALTER TABLE a DROP COLUMN twice, guid
ALTER TABLE a ALTER COLUMN x bigint NOT NULL
EXEC sp_rename 'dbo.a.x', 'y', 'COLUMN'
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'It''s'
EXEC dbo.sp_executesql @statement = N'CREATE VIEW [dbo].[v] AS SELECT TOP (100) PERCENT id, n = 1 FROM a'";
    assert_eq!(tables(sql), ["a id:integer* body:text y:biginteger! comment:text z:boolean=1", "v id n"]);
}

#[test]
fn a_broken_statement_costs_only_its_table() {
    let broken = [
        "CREATE TABLE b (x int, ??? !!!);",
        "CREATE TABLE b (x int y int);",
        "CREATE TABLE b (x int, y varchar(5;",
        "CREATE TABLE b (x int, y text DEFAULT 'open);",
        "CREATE TABLE b (x int, `y text);",
        "CREATE TABLE b (x int); ALTER TABLE b FROBNICATE y;",
        "CREATE VIRTUAL TABLE b USING fts5(x);",
        "CREATE VIEW b AS SELECT count(*) FROM a;",
    ];
    for statement in broken {
        let schema = schema(&format!("CREATE TABLE a (x int);\n{statement}\nCREATE TABLE c (x text DEFAULT '');"));
        let unread: Vec<_> = schema.tables.iter().map(|table| table.unread.as_ref().map(|place| place.line)).collect();
        let complete: Vec<_> = schema.tables.iter().map(|table| table.complete).collect();
        assert_eq!((unread, complete), (vec![None, Some(2), None], vec![true, false, true]), "{statement}");
    }
}

#[test]
fn a_broken_statement_without_a_name_costs_no_table() {
    for statement in ["CREATE TABLE (x int);", "INSERT INTO a VALUES ('cut off"] {
        let schema = schema(&format!("CREATE TABLE a (x int);\n{statement}"));
        assert!(schema.tables[0].complete && !schema.complete && schema.unread[0].line == 2, "{statement}");
    }
}

#[test]
fn a_line_may_start_with_a_verb_that_starts_no_statement() {
    let sql = "CREATE TABLE a AS SELECT CASE WHEN 1 THEN 2\nEND AS x, y FROM b;
        ALTER TABLE a ADD FOREIGN KEY (x) REFERENCES b (x) ON\nDELETE CASCADE, ADD z date;";
    assert_eq!(tables(sql), ["a x y z:date"]);
}

#[test]
fn two_databases_in_one_file_do_not_mix() {
    let sql = "USE one; CREATE TABLE a (x int); CREATE TABLE b (x int); USE two; CREATE TABLE a (y int);";
    assert_eq!(tables(sql), ["a? x:integer", "b x:integer", "two.a y:integer"]);
}

#[test]
fn deep_and_long_definitions_are_survived() {
    let (open, close) = ("(".repeat(20_000), ")".repeat(20_000));
    let sum = "1+".repeat(20_000);
    let sql =
        format!("CREATE TABLE a (x int DEFAULT {open}1{close}, y int DEFAULT ({sum}1), z int CHECK {open}1{close});");
    assert_eq!(tables(&sql), ["a x:integer y:integer z:integer"]);
    let columns: String = (0..5000).map(|number| format!("c{number} int,")).collect();
    assert!(!schema(&format!("CREATE TABLE a ({columns} z int)")).tables[0].complete);
}

const WORDS: &[&str] = &[
    "CREATE TABLE a",
    "ALTER TABLE a",
    "CREATE VIEW v AS SELECT",
    "DROP",
    "ADD",
    "RENAME",
    "TO",
    "ALTER",
    "COLUMN",
    "(",
    ")",
    ",",
    ";",
    "'",
    "\"",
    "`",
    "[",
    "]",
    "x",
    "int",
    "DEFAULT",
    "PRIMARY KEY",
    "KEY",
    "*",
    ".",
    "FROM",
    "AS",
    "/*",
    "/*!",
    "*/",
    "--",
    "\n",
    "\nGO\n",
    "$$",
    "DELIMITER",
    "EXEC",
    "sp_rename",
    "N'",
    "\\",
    "é",
    "\0",
    "LIKE",
    "::",
    "=",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_places_inside_it(words in prop::collection::vec(prop::sample::select(WORDS), 0..40)) {
        let sql = words.join(" ");
        for table in schema(&sql).tables {
            for place in table.columns.iter().map(|column| &column.place).chain([&table.place]) {
                prop_assert!(place.span.end as usize <= sql.len() && place.line as usize <= sql.lines().count());
            }
        }
    }

    #[test]
    fn rows_and_comments_change_nothing(
        flavor in 0..4_usize,
        names in prop::collection::btree_set("[a-z][a-z_ é]{0,8}", 1..6),
        row in "[a-z'\"`\\\\;,()$#/*\n\\[-]{0,30}",
        // Around the end of the first piece that is read.
        padding in 65_400..65_540_usize,
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let (header, open, close, end) = [
            ("-- MySQL dump", '`', '`', ";"),
            ("-- PostgreSQL database dump", '"', '"', ";"),
            ("PRAGMA foreign_keys=OFF;", '"', '"', ";"),
            ("SET ANSI_NULLS ON", '[', ']', "\nGO"),
        ][flavor];
        let text = if flavor == 0 { row.replace('\\', "\\\\").replace('\'', "\\'") } else { row.replace('\'', "''") };
        let comment = row.replace('\n', "");
        let columns: String = names.iter().map(|name| format!("{open}{name}{close} int, -- {comment}\n")).collect();
        let blank = " ".repeat(padding);
        let sql = format!("{header}\n{blank}INSERT INTO t VALUES ('{text}'){end}\ncreate table t (\n{columns}Z9 int){end}");
        let sql = sql.replace('\n', line_end);
        let tables = schema(&sql).tables;
        prop_assert!(tables.len() == 1 && tables[0].complete);
        prop_assert_eq!(tables[0].columns.len(), names.len() + 1);
        for (column, name) in tables[0].columns.iter().zip(&names) {
            prop_assert_eq!((&column.name, column.place.span.of(&sql)), (name, name.as_str()));
            prop_assert_eq!(column.place.line as usize, sql[..column.place.span.start as usize].lines().count());
        }
    }
}
