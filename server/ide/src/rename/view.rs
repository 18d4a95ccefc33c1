//! Renames or moves a view, a partial or a named layout.

use semantic::{Analysis, Mention, Target};
use syntax::Span;
use wheels::{FileKind, Snapshot, TemplateKind};

use super::{error::RenameError, renaming::Renaming};

/// The file's name without its folder, underscore and extension, if it can be renamed.
pub fn name_of(snapshot: &Snapshot, path: &str) -> Option<String> {
    match snapshot.kind_of(path) {
        FileKind::View { .. } | FileKind::Partial { .. } => Some(stem(path).into()),
        _ => None,
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn stem(path: &str) -> &str {
    let file = split(path).1;
    let file = file
        .split_at_checked(file.len().saturating_sub(4))
        .filter(|(_, end)| end.eq_ignore_ascii_case(".cfm"))
        .map_or(file, |(start, _)| start);
    file.strip_prefix('_').unwrap_or(file)
}

pub fn rename(snapshot: &Snapshot, path: &str, new: &str, renaming: &mut Renaming) -> Result<(), RenameError> {
    let (kind, views) = (snapshot.kind_of(path), &snapshot.config().views);
    let old = name_of(snapshot, path).filter(|_| snapshot.find(path).is_some()).ok_or_else(|| {
        RenameError::bad(
            format!("{path} is no view or partial."),
            "Wheels finds layout.cfm and helpers.cfm by their names.",
        )
    })?;
    let new =
        new.strip_prefix(&format!("{views}/")).map_or(new.to_lowercase(), |below| format!("/{below}").to_lowercase());
    let is_plain = |part: &str| {
        !part.is_empty() && part.chars().all(|own| own.is_ascii_alphanumeric() || matches!(own, '_' | '-'))
    };
    let (folder, name) = (split(&new).0.trim_start_matches('/'), stem(&new));
    if !is_plain(name) || !(folder.is_empty() || folder.split('/').all(is_plain)) {
        return Err(RenameError::bad(
            format!("`{new}` is not a name for a view."),
            "Use letters, digits, `_` and `-`, and `/` after a folder.",
        ));
    }
    let folder = if new.contains('/') {
        format!("{views}/{folder}").trim_end_matches('/').into()
    } else {
        split(path).0.to_owned()
    };
    let underscore = if matches!(kind, FileKind::Partial { .. }) { "_" } else { "" };
    let moved = format!("{}/{underscore}{name}.cfm", snapshot.find(&folder).unwrap_or(folder));
    if name_of(snapshot, &moved).is_none() {
        return Err(RenameError::conflict(
            format!("Wheels gives {moved} a meaning of its own."),
            "Choose another name.",
        ));
    }
    match &kind {
        FileKind::View { controller, action } => refuse_if_default(snapshot, controller, action)?,
        _ => {
            let controller = snapshot.controller(kind.controller().unwrap_or_default());
            let data = controller.class.function(&old).filter(|own| !own.is_public());
            renaming
                .doubts
                .extend(data.map(|own| (own.place(), "this function may supply the partial's data by its name")));
        }
    }
    plan_move(snapshot, path, &moved, renaming)?;
    renaming.walk(snapshot, |renaming, analysis, mention| {
        let is_it = matches!(&mention.target, Target::Template { path: Some(own), .. } if own == path);
        let by_action = mention.argument.as_ref().is_some_and(|(_, parameter)| parameter == "action");
        if is_it && by_action && split(path).0 != split(&moved).0 {
            let place = analysis.source.place(mention.span);
            let message =
                format!("{}:{} names the view by `action`, which cannot leave its folder.", place.path, place.line);
            return Err(RenameError::conflict(message, "Use `template` there, and try again."));
        }
        follow(analysis, mention, path, &moved, renaming);
        Ok(())
    })
}

/// An action that does not always render something else shows the view of its own name.
fn refuse_if_default(snapshot: &Snapshot, controller: &str, action: &str) -> Result<(), RenameError> {
    let renders_other = |call: syntax::Call| {
        let names_view = snapshot.templates_used(controller, call).iter().any(|own| own.kind != TemplateKind::Layout);
        let is_other = ["redirectTo", "renderText", "renderNothing", "sendFile"].iter().any(|name| call.is_named(name));
        !call.is_conditional() && (is_other || (names_view && !call.is_named("includePartial")))
    };
    let is_default = match snapshot.controller(controller).action(action) {
        Some(definition) => !definition.function().calls().any(renders_other),
        None => snapshot.routes().to_action(controller, action).next().is_some(),
    };
    if !is_default {
        return Ok(());
    }
    let message = format!("The action {controller}#{action} finds this view by its own name.");
    Err(RenameError::conflict(message, "Rename the action, which takes its view along."))
}

pub fn plan_move(snapshot: &Snapshot, from: &str, to: &str, renaming: &mut Renaming) -> Result<(), RenameError> {
    if let Some(existing) = snapshot.find(to) {
        return Err(RenameError::conflict(format!("{existing} already exists."), "Choose another name."));
    }
    renaming.moves.push((from.into(), to.into()));
    Ok(())
}

/// Makes a mention of the file `from` one of `to`.
pub fn follow(analysis: &Analysis, mention: &Mention, from: &str, to: &str, renaming: &mut Renaming) {
    let (source, leaves_folder) = (analysis.source, split(from).0 != split(to).0);
    let (path, is_include) = match &mention.target {
        Target::Template { path, .. } => (path, false),
        Target::File { path } => (path, true),
        _ => return,
    };
    if path.as_deref() != Some(from) {
        let is_relative = !mention.name.starts_with('/');
        if leaves_folder && is_include && is_relative && *source.path == *from {
            renaming.doubt(source, mention.span, "the path is relative to the file that moves");
        }
        return;
    }
    let is_written_out = mention.span.of(source.text()) == mention.name;
    if !is_written_out || (leaves_folder && is_include) {
        return renaming.doubt(source, mention.span, "the path must be changed by hand");
    }
    if leaves_folder {
        let folder = &split(to).0[analysis.snapshot.config().views.len()..];
        renaming.edit(&source.path, mention.span, format!("{folder}/{}", stem(to)));
    } else {
        let file = split(&mention.name).1;
        let start = mention.span.end as usize - file.len() + usize::from(file.starts_with('_'));
        renaming.edit(&source.path, Span::new(start, start + stem(file).len()), stem(to));
    }
    if !mention.certain && !mention.name.starts_with('/') {
        renaming.doubt(source, mention.span, "it was changed, but may also run in another controller");
    }
}
