//! An app's routes and models, as rows that lead to their source.

use wheels::{Place, Route, Snapshot};

use crate::{definition::top_of, describe, pages};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Route,
    Model,
    Column,
    Association,
}

#[derive(Debug, Clone)]
pub struct Row {
    pub kind: RowKind,
    pub label: String,
    pub detail: String,
    pub place: Place,
    /// The path at which a browser shows it.
    pub page: Option<String>,
    pub children: Vec<Row>,
}

impl Row {
    fn new(kind: RowKind, label: impl Into<String>, detail: impl Into<String>, place: &Place) -> Self {
        Self {
            kind,
            label: label.into(),
            detail: detail.into(),
            place: place.clone(),
            page: None,
            children: Vec::new(),
        }
    }
}

/// In the order in which they were declared.
pub fn routes(snapshot: &Snapshot) -> Vec<Row> {
    let row = |route: &Route| {
        let (label, described) = (describe::verb_and_url(route), describe::route(route));
        let target = described[label.len()..].trim_start_matches([' ', '→']);
        let detail = if route.name.is_empty() { target.into() } else { format!("{target} · {}", route.name) };
        Row { page: pages::path_of(route), ..Row::new(RowKind::Route, label, detail, &route.origin.place) }
    };
    describe::without_format_twins(snapshot.routes().all.iter()).into_iter().map(row).collect()
}

pub fn models(snapshot: &Snapshot) -> Vec<Row> {
    let row = |name: &String| {
        let model = snapshot.model(name);
        let columns = model
            .properties
            .iter()
            .map(|own| Row::new(RowKind::Column, &own.name, describe::property_type(own), &own.place));
        let associations = model.associations.iter().map(|own| {
            let detail = format!("{} {}", own.kind.name(), own.model);
            Row::new(RowKind::Association, &own.name.text, detail.trim_end(), &own.name.place)
        });
        let (table, place) = (model.table.clone().unwrap_or_default(), top_of(model.path.as_ref()?));
        Some(Row { children: columns.chain(associations).collect(), ..Row::new(RowKind::Model, name, table, &place) })
    };
    snapshot.model_names().iter().filter_map(row).collect()
}
