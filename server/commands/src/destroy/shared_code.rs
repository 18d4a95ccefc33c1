//! Takes out what a generator added to files that the whole app shares: menu links, and the base code.

use codegen::{
    base_code::{ENTRY_POINTS, Part, include_line},
    conventions::Conventions,
    navigation,
};
use project::plan::Plan;

use super::{lines, referrers::is_deleted};
use crate::Result;

pub fn plan(plan: &mut Plan, now: &Conventions) -> Result<()> {
    lost_links(plan, now)?;
    unused_base_code(plan, now)
}

fn lost_links(plan: &mut Plan, now: &Conventions) -> Result<()> {
    let Some(layout) = now.app().find(&navigation::layout(now)).filter(|path| !is_deleted(plan, path)) else {
        return Ok(());
    };
    let (before, after) = (now.snapshot.routes(), now.after(&[plan]).snapshot.routes());
    for name in before.names().filter(|name| after.named(name).next().is_none()) {
        lines::remove_all(plan, &layout, |file| navigation::find(file.text(), name))?;
    }
    Ok(())
}

/// It goes with its last user, if a generator added it and nobody has changed it. A new app's own stays.
fn unused_base_code(plan: &mut Plan, now: &Conventions) -> Result<()> {
    let (app, includes) = (now.app(), include_line("base/all.cfm"));
    let text_of = |path: &str| app.read(path).map(|file| file.text().to_owned()).unwrap_or_default();
    let is_added = |part: &Part| includes.iter().any(|line| text_of(&part.host(now)).contains(line));
    let parts: Vec<_> = Part::ALL.into_iter().filter(is_added).collect();
    let files_of = |part: &Part| {
        let folder = part.folder(now);
        part.files(now.config.version.major).into_iter().map(move |(name, code)| (format!("{folder}/{name}"), code))
    };
    let files: Vec<_> = parts.iter().flat_map(files_of).collect();
    if files.is_empty() || !files.iter().all(|(path, code)| text_of(path).lines().eq(code.lines())) {
        return Ok(());
    }
    let is_user = |path: &String| {
        let text = text_of(path).to_lowercase();
        !files.iter().any(|(own, _)| own == path) && ENTRY_POINTS.iter().any(|name| text.contains(&name.to_lowercase()))
    };
    let users: Vec<_> = now.snapshot.files().into_iter().filter(is_user).collect();
    if users.is_empty() || !users.iter().all(|path| is_deleted(plan, path)) {
        return Ok(());
    }
    files.iter().try_for_each(|(path, _)| plan.delete(path))?;
    for part in parts {
        lines::remove_all(plan, &part.host(now), |file| {
            includes.iter().find_map(|line| file.text().find(line).map(|at| at..at + line.len()))
        })?;
    }
    Ok(())
}
