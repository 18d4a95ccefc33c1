//! What the CFML of a query writes, before it is read as SQL.

use syntax::{Kind, Node, Part, Role, Span, is_one_of};

use super::site::Site;

#[derive(Debug)]
pub enum Piece {
    /// SQL as it stands in the file. In a string, this quote is written twice.
    Text(Span, Option<char>),
    /// A `cfqueryparam`, which is always a value.
    Parameter,
    /// What the source does not show.
    Hole,
    /// White space, which the syntax tree leaves out between tags.
    Space,
    /// One of these runs.
    Choice(Vec<Vec<Piece>>),
}

/// Branches and variables are followed this deep, and are unknown beyond.
const DEEPEST: usize = 16;

pub fn of(site: Site) -> Vec<Piece> {
    match (site.sql(), site.node.child(Role::Body)) {
        (Some(sql), _) => match sql.unquoted() {
            variable if variable.path().is_some() => held_by(variable).unwrap_or_else(|| vec![Piece::Hole]),
            value => of_value(value),
        },
        (None, Some(body)) => printed_by(body, 0),
        (None, None) => Vec::new(),
    }
}

/// Where the text stands, in all branches.
pub fn spans(pieces: &[Piece]) -> Vec<Span> {
    let of_piece = |piece: &Piece| match piece {
        Piece::Text(span, _) => vec![*span],
        Piece::Choice(arms) => arms.iter().flat_map(|arm| spans(arm)).collect(),
        _ => Vec::new(),
    };
    pieces.iter().flat_map(of_piece).collect()
}

fn of_value(value: Node) -> Vec<Piece> {
    if let Some(string) = value.as_str() {
        let piece = |part| match part {
            Part::Text(_, span) => Piece::Text(span, value.text().chars().next()),
            Part::Expression(_) => Piece::Hole,
        };
        return string.parts().into_iter().map(piece).collect();
    }
    match value.kind() {
        Kind::Concat => value.children().flat_map(of_value).collect(),
        Kind::Ternary => {
            let arms = [Role::Then, Role::Else].into_iter().filter_map(|role| value.child(role));
            vec![Piece::Choice(arms.map(of_value).collect())]
        }
        _ => vec![Piece::Hole],
    }
}

/// What a tag's body, or a statement in it, prints.
fn printed_by(node: Node, depth: usize) -> Vec<Piece> {
    let part = |role| node.child(role).map(|part| printed_by(part, depth + 1)).unwrap_or_default();
    let printed = node.as_call().filter(|call| is_one_of(call.name(), &["echo", "writeOutput"]));
    match node.kind() {
        _ if depth > DEEPEST => vec![Piece::Hole],
        Kind::Text => vec![Piece::Text(node.span(), None)],
        Kind::Block => printed_by_block(node, depth),
        Kind::If => vec![Piece::Choice(vec![part(Role::Then), part(Role::Else)])],
        Kind::Switch => {
            let cases = node.child(Role::Body).into_iter().flat_map(Node::children);
            vec![Piece::Choice(cases.map(|case| printed_by(case, depth + 1)).chain([Vec::new()]).collect())]
        }
        Kind::Case | Kind::Loop => part(Role::Body),
        Kind::Assign | Kind::Break | Kind::Continue | Kind::Unary => Vec::new(),
        Kind::Tag if node.is_named("queryparam") => vec![Piece::Parameter],
        Kind::Tag if node.is_named("output") => part(Role::Body),
        _ => printed.and_then(|call| call.positional(0)).map_or_else(|| vec![Piece::Hole], of_value),
    }
}

fn printed_by_block(block: Node, depth: usize) -> Vec<Piece> {
    let (mut pieces, mut end) = (Vec::new(), block.span().start);
    for statement in block.children() {
        pieces.extend((end < statement.span().start).then_some(Piece::Space));
        pieces.extend(printed_by(statement, depth));
        end = statement.span().end;
    }
    pieces.extend((end < block.span().end).then_some(Piece::Space));
    pieces
}

/// The text that the statements before this use of a variable put together: `sql = "..."; if (x) sql &= "...";`.
///
/// This reads the syntax alone, because the types that the flow of values needs rest on the queries.
fn held_by(variable: Node) -> Option<Vec<Piece>> {
    let mut appended = Vec::new();
    let within_function = variable.self_and_ancestors().take_while(|node| node.as_function().is_none());
    for statement in within_function.filter(|node| node.is_statement()) {
        let earlier: Vec<_> = statement.parent()?.children().take_while(|own| *own != statement).collect();
        for own in earlier.into_iter().rev().filter(|own| own.role() == Role::Item) {
            if let Some(mut pieces) = stored_by(own, variable) {
                pieces.extend(appended.into_iter().rev().flatten());
                return Some(pieces);
            }
            appended.push(appended_by(own, variable, 0)?);
        }
    }
    None
}

/// What a statement gives the variable in place of its old value.
fn stored_by(statement: Node, variable: Node) -> Option<Vec<Piece>> {
    if saves_content_in(statement, variable) {
        return Some(printed_by(statement.child(Role::Body)?, 0));
    }
    let is_plain = assigns(statement, variable) && statement.name() == "=" && addition(statement, variable).is_none();
    is_plain.then(|| statement.child(Role::Value)).flatten().map(of_value)
}

/// What a statement adds to the variable. `None` if it may change it in another way.
fn appended_by(statement: Node, variable: Node, depth: usize) -> Option<Vec<Piece>> {
    let changes = |node: Node| assigns(node, variable) || saves_content_in(node, variable);
    if !changes(statement) && !statement.descendants().any(changes) {
        return Some(Vec::new());
    }
    let part = |role| statement.child(role).map_or(Some(Vec::new()), |part| appended_by(part, variable, depth + 1));
    match statement.kind() {
        _ if depth > DEEPEST => None,
        Kind::Assign => addition(statement, variable),
        Kind::If => Some(vec![Piece::Choice(vec![part(Role::Then)?, part(Role::Else)?])]),
        Kind::Loop => part(Role::Body),
        Kind::Block => {
            let parts: Option<Vec<_>> = statement.children().map(|own| appended_by(own, variable, depth)).collect();
            Some(parts?.into_iter().flatten().collect())
        }
        _ => None,
    }
}

/// The right side of `sql &= more`, or the rest of `sql = sql & more`.
fn addition(assignment: Node, variable: Node) -> Option<Vec<Piece>> {
    let value = assignment.child(Role::Value).filter(|_| assigns(assignment, variable))?;
    if assignment.name() == "&=" {
        return Some(of_value(value));
    }
    let starts_with_it = value.kind() == Kind::Concat && is_same(value.children().next()?, variable);
    starts_with_it.then(|| value.children().skip(1).flat_map(of_value).collect())
}

fn assigns(node: Node, variable: Node) -> bool {
    node.kind() == Kind::Assign && node.child(Role::Target).is_some_and(|target| is_same(target, variable))
}

fn saves_content_in(node: Node, variable: Node) -> bool {
    let named = || Some(plain_name(node.attribute("variable")?.constant()?.split('.').collect()));
    node.kind() == Kind::Tag && node.is_named("savecontent") && named() == variable.path().map(plain_name)
}

fn is_same(one: Node, other: Node) -> bool {
    one.path().map(plain_name) == other.path().map(plain_name)
}

/// `local.sql` and `sql` are taken for one variable.
fn plain_name(path: Vec<&str>) -> String {
    let has_scope = path.len() > 1 && is_one_of(path[0], &["local", "variables"]);
    path[usize::from(has_scope)..].join(".").to_lowercase()
}
