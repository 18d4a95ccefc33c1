//! Names that databases keep for themselves.

use project::plan::Plan;

/// PostgreSQL's reserved key words.
const RESERVED: &str = "all analyse analyze and any array as asc asymmetric authorization binary both case cast check \
    collate collation column concurrently constraint create cross current_catalog current_date current_role \
    current_schema current_time current_timestamp current_user default deferrable desc distinct do else end except \
    false fetch for foreign freeze from full grant group having ilike in initially inner intersect into is isnull \
    join lateral leading left like limit localtime localtimestamp natural not notnull null offset on only or order \
    outer overlaps placing primary references returning right select session_user similar some symmetric \
    system_user table tablesample then to trailing true union unique user using variadic verbose when where window \
    with";

/// Further words that MySQL, SQLite or SQL Server reserves, and that someone might take for a name.
const RESERVED_ELSEWHERE: &str = "add alter before between blob by call cascade change char character commit \
    condition cursor database databases dec decimal declare delete describe double drop each escape exists exit \
    explain file float force function groups identity if ignore index insert int integer interval key keys kill lag \
    lead leave lines load lock long loop match mod numeric option out over partition percent plan precision print \
    procedure public purge range rank read real release rename repeat replace require restrict return revoke row \
    rows rule schema set show signal sql system top transaction trigger undo update usage use values view while write";

pub fn is_reserved_anywhere(name: &str) -> bool {
    RESERVED.split(' ').chain(RESERVED_ELSEWHERE.split(' ')).any(|word| word.eq_ignore_ascii_case(name))
}

/// Views of `information_schema`. Wheels looks a table's columns up in every schema, and then fails on theirs.
const CATALOGUE: &str = "attributes collations columns domains parameters routines schemata sequences tables \
    transforms triggers views";

pub fn note_table(plan: &mut Plan, table: &str) {
    note(plan, [table]);
    if CATALOGUE.split(' ').any(|view| view.eq_ignore_ascii_case(table)) {
        plan.note(format!(
            "On PostgreSQL this model fails to load: Wheels mixes its table up with information_schema.{table}. \
             For that database, choose another name."
        ));
    }
}

/// `names` are those of new tables and columns.
pub fn note<'a>(plan: &mut Plan, names: impl IntoIterator<Item = &'a str>) {
    for name in names.into_iter().filter(|name| RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(name))) {
        plan.note(format!(
            "On PostgreSQL this migration fails: `{name}` is a reserved word there, and Wheels does not quote it. \
             For that database, choose another name."
        ));
    }
}
