//! What every rule's file starts with.

pub(crate) use project::nearest;
pub(crate) use syntax::{Call, Kind, Node, Role, Span, is_one_of};
pub(crate) use wheels::{ApiScope, FileKind, Intent};

pub(crate) use crate::{
    check::{Check, content_span},
    dictionary::Dictionary,
    finding::{Findings, Fix, Severity},
    presence::Presence,
    rule::{Example, Rule, Runs, Weakness},
    spelling::{near_miss, one_slip_from},
    steps::*,
};
