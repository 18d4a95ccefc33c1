//! Opens a page of the app in the browser, and serves the app first if need be.

use std::sync::Arc;

use commands::Offer;
use project::App;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::{
    jsonrpc::{Error, Result},
    ls_types::*,
};

use crate::{
    app_file::AppFile,
    convert,
    execute::{self, ExecuteOptions, Presenter},
    session::Session,
};

/// Takes one [`Page`].
pub const OPEN_PAGE: &str = "wheels.openPage";

#[derive(Deserialize)]
struct Page {
    root: String,
    /// Such as `/posts/1`.
    path: String,
}

pub fn lenses(source: &AppFile) -> Vec<CodeLens> {
    let lens = |(span, path): (_, String)| CodeLens {
        range: source.range(span),
        command: Some(command(&source.app, &path)),
        data: None,
    };
    ide::pages::of_actions(&source.snapshot, &source.file).into_iter().map(lens).collect()
}

pub fn command(app: &App, path: &str) -> Command {
    let arguments = Some(vec![json!({ "root": app.root(), "path": path })]);
    Command { title: "Open in browser".into(), command: OPEN_PAGE.into(), arguments }
}

/// Answers with the report of serving. An editor that cannot open a browser is told the address.
pub async fn open(session: Arc<Session>, mut params: ExecuteCommandParams) -> Result<Value> {
    let page = params.arguments.pop().and_then(|argument| Page::deserialize(argument).ok());
    let page = page.filter(|page| page.path.starts_with('/')).ok_or_else(|| {
        Error::invalid_params(format!("`{OPEN_PAGE}` takes a root, and a path that starts with `/`."))
    })?;
    let Offer { command, mut arguments, .. } = Offer::serve();
    arguments["root"] = page.root.into();
    let call = ExecuteCommandParams { command: convert::command_id(command), arguments: vec![arguments], ..params };
    let options = ExecuteOptions { presenter: Presenter::ServerOnFailure, partial_results: None };
    let report = execute::execute_with(session.clone(), call, options).await?;

    if let Some(url) = report["url"].as_str().and_then(|url| url::Url::parse(&format!("{url}{}", page.path)).ok()) {
        let uri = url.as_str().parse().map_err(|_| Error::invalid_params("The path cannot be part of a URL."))?;
        let shown = ShowDocumentParams { uri, external: Some(true), take_focus: None, selection: None };
        let is_shown = session.client_can(|can| Some(can.window.as_ref()?.show_document.as_ref()?.support))
            && session.client.show_document(shown).await == Ok(true);
        if !is_shown {
            session.client.show_message(MessageType::INFO, format!("The page is at {url}")).await;
        }
    }
    Ok(report)
}
