//! The views of a resource.

use codegen::{
    names::humanized,
    placeholders::Placeholders,
    project_templates::{Chosen, EDIT, FORM, INDEX, NEW, SHOW, Template},
    template::render,
};
use minijinja::context;
use project::plan::Plan;

use super::{
    field,
    markup::Section,
    subject::{Resource, ResourceKind},
};
use crate::Result;

const INCLUDED_FORM: &str = "#includePartial(\"form\")#";

/// The controller may come from the project's own template, so the views ask nothing of it that its `code` lacks.
pub fn plan(plan: &mut Plan, resource: &Resource, code: &str) -> Result<()> {
    let choose = |template: Template| match resource.kind {
        ResourceKind::Admin => Ok(template.ours()),
        _ => template.choose(resource.conventions.app()),
    };
    let (mut new, mut edit, mut form) = (choose(NEW)?, choose(EDIT)?, choose(FORM)?);
    settle_form_tag([&mut new, &mut edit], &mut form);

    let (values, code) = (placeholders(resource), code.replace(' ', "").to_lowercase());
    let route = resource.route_name("index");
    let paging = render(include_str!("../templates/pagination.cfm"), context! {});
    let values = values.with("{{pagination}}", if code.contains("page=") { paging } else { String::new() });
    let search =
        render(include_str!("../templates/search.cfm"), context! { records => resource.heading().to_lowercase() });
    let values = values.with("{{search}}", if code.contains("chosenlistoptions") { search } else { String::new() });

    let folder = resource.conventions.views_of(&resource.controller.path());
    let views = [("index", choose(INDEX)?), ("show", choose(SHOW)?), ("new", new), ("edit", edit), ("_form", form)];
    for (action, template) in views {
        let details = match action {
            "index" => Section::Details.whole(&resource.fields, &resource.records),
            "show" => Section::Details.whole(&resource.fields, &resource.record),
            _ => String::new(),
        };
        let values = values.clone().with("{{action}}", action).with("<!--- CLI-Appends-Here --->", details);
        plan.create(&format!("{folder}/{action}.cfm"), template.fill(&values)?, resource.force)?;
    }
    if code.contains("notfound") {
        let page = render(include_str!("../templates/not_found.cfm"), context! { route, noun => resource.noun() });
        plan.create(&format!("{folder}/notfound.cfm"), page, resource.force)?;
    }
    Ok(())
}

/// Official templates have had the form tag in the partial, and in the pages. Ours adapt, so that there is just one.
fn settle_form_tag(pages: [&mut Chosen; 2], partial: &mut Chosen) {
    let has_tag =
        |template: &Chosen| ["startformtag", "<form"].iter().any(|tag| template.text.to_lowercase().contains(tag));
    if partial.path.is_none() && pages.iter().any(|page| has_tag(page)) {
        partial.text = "<cfoutput>\n|FormFields|\n</cfoutput>".into();
    }
    let form = FORM.built_in.split_once("<cfoutput>\n").and_then(|(_, rest)| rest.split_once("\n</cfoutput>"));
    let form = form.map_or("", |(form, _)| form).replace("|FormFields|", INCLUDED_FORM);
    for page in pages.into_iter().filter(|page| page.path.is_none() && !has_tag(partial)) {
        page.text = page.text.replace(INCLUDED_FORM, &form).into();
    }
}

fn placeholders(resource: &Resource) -> Placeholders {
    let Resource { fields, record, records, model, .. } = resource;
    let numbered = format!("\"{} \" & {record}.key()", humanized(&model.name));
    let title = match field::title_of(model, &resource.conventions.snapshot) {
        Some(title) => format!("Len({record}.{title}) ? {record}.{title} : {numbered}"),
        None => numbered,
    };
    resource
        .placeholders()
        .with("{{heading}}", resource.list_title())
        .with("{{recordTitle}}", title)
        .with("|FormFields|", Section::Inputs.whole(fields, record))
        .with("<!--- CLI-Appends-thead-Here --->", Section::Headings.whole(fields, records))
        .with("<!--- CLI-Appends-tbody-Here --->", Section::Cells.whole(fields, records))
}
