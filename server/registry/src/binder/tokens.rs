//! Sorts shell tokens into positional and named arguments.

use std::collections::VecDeque;

use serde_json::Value;

use crate::{Error, Field, Kind, Result};

type Sorted = (VecDeque<String>, Vec<(String, Value)>);

/// An unknown flag is passed on as named, so that the error can be about the verb that is chosen later.
pub(super) fn sort(tokens: Vec<String>, fields: &[Field]) -> Result<Sorted> {
    let find = |key: &str| fields.iter().find(|field| field.answers_to(key));
    let (mut positionals, mut named) = Sorted::default();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        if token == "--" {
            positionals.extend(tokens.by_ref());
            break;
        }
        let flag = as_flag(&token);
        match (flag, flag.unwrap_or(&token).split_once('=')) {
            (_, Some((key, value))) if flag.is_some() || find(key).is_some() => named.push((key.into(), value.into())),
            (None, _) => positionals.push_back(token),
            (Some(key), _) => {
                let negated = key.get(..3).filter(|no| no.eq_ignore_ascii_case("no-")).and_then(|_| find(&key[3..]));
                named.push(match (find(key), negated) {
                    (Some(field), _) if field.kind != Kind::Flag => {
                        let value = tokens.next_if(|next| next != "--" && as_flag(next).is_none());
                        (key.into(), value.ok_or_else(|| needs_value(field))?.into())
                    }
                    (None, Some(field)) if field.kind == Kind::Flag => (key[3..].into(), false.into()),
                    _ => (key.into(), true.into()),
                });
            }
        }
    }
    Ok((positionals, named))
}

fn as_flag(token: &str) -> Option<&str> {
    let key = token.strip_prefix("--").or_else(|| token.strip_prefix('-'))?;
    key.starts_with(|first: char| first.is_alphabetic()).then_some(key)
}

fn needs_value(field: &Field) -> Error {
    Error::bad_input(format!("`{}` needs a value.", field.flag()), format!("Write {}=VALUE.", field.flag()))
}
