//! The `wheels/*` methods, with which an editor extension offers a palette and its views and knows nothing of Wheels.

mod overview;
mod palette;
mod spec_tree;
mod wording;

use std::path::PathBuf;

use commands::{Report, VerbEntry, editor};
use palette::{PaletteEntry, palette};
use project::App;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tower_lsp_server::{
    LspServiceBuilder,
    jsonrpc::{Error, Result},
    ls_types::{ExecuteCommandParams, MessageType, ProgressToken},
};
use wheels::Snapshot;

use crate::{backend::Backend, execute, follow, presentation, threads::off_thread};

pub fn with_methods(service: LspServiceBuilder<Backend>) -> LspServiceBuilder<Backend> {
    service
        .custom_method("wheels/apps", Backend::apps)
        .custom_method("wheels/palette", Backend::palette)
        .custom_method("wheels/choices", Backend::choices)
        .custom_method("wheels/overview", Backend::overview)
        .custom_method("wheels/status", Backend::status)
        .custom_method("wheels/specs", Backend::specs)
        .custom_method("wheels/execute", Backend::execute_quietly)
        .custom_method("wheels/refreshUserCopy", Backend::refresh_user_copy)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AppSummary {
    root: PathBuf,
    wheels_version: Option<String>,
    /// What the app is read as, also when its Wheels states no version.
    wheels_major: u32,
}

#[derive(Deserialize)]
struct AppParams {
    root: PathBuf,
}

#[derive(Deserialize)]
struct OverviewParams {
    root: PathBuf,
    section: overview::Section,
}

#[derive(Deserialize)]
struct ChoicesParams {
    root: PathBuf,
    /// Of a palette entry.
    id: String,
    /// Of one of its prompts or options.
    name: String,
    #[serde(default)]
    answers: Map<String, Value>,
}

/// What a caller of `wheels/execute` needs to show a report.
fn presentation_of(report: &Report, verb: Option<&VerbEntry>) -> Value {
    let mut shown = json!(wording::reword(&presentation::sentences(report).join(" "), verb));
    shown["text"] = report.whole_text().into();
    shown["file"] = presentation::main_file(report).into();
    // A verb with a dry run makes a change. What any other prints is an answer.
    shown["isChange"] = verb.is_some_and(|verb| verb.previews).into();
    shown
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExecuteParams {
    #[serde(flatten)]
    call: ExecuteCommandParams,
    partial_result_token: Option<ProgressToken>,
}

impl Backend {
    async fn apps(&self) -> Result<Vec<AppSummary>> {
        let apps = follow::workspace(&self.session()).await?;
        off_thread(move || {
            let summary = |app: &App| AppSummary {
                root: app.root().into(),
                wheels_version: app.wheels_version().map(|version| version.to_string()),
                wheels_major: Snapshot::of(app.clone()).installation().major,
            };
            apps.iter().map(summary).collect()
        })
        .await
    }

    async fn palette(&self) -> Result<Vec<PaletteEntry>> {
        off_thread(palette).await
    }

    async fn choices(&self, params: ChoicesParams) -> Result<editor::Choices> {
        let ChoicesParams { root, id, name, answers } = params;
        self.with_app(root, move |snapshot| editor::choices(snapshot, &palette::name_of(&id), &name, &answers)).await
    }

    async fn overview(&self, params: OverviewParams) -> Result<Vec<overview::Row>> {
        self.with_app(params.root, move |snapshot| overview::rows(snapshot, params.section)).await
    }

    /// A shell or an agent may have migrated since the last call, which outdates the lenses.
    async fn status(&self, params: AppParams) -> Result<Option<editor::Status>> {
        let found = off_thread(move || App::at(&params.root).map(|app| (editor::status(&app), app))).await?;
        let (Some((status, app)), session) = (found, self.session()) else { return Ok(None) };
        let before = session.state().applied.insert(app, status.applied.clone());
        if before.is_some_and(|before| before != status.applied) {
            session.refresh_lenses();
        }
        Ok(Some(status))
    }

    /// A folder that is no app has the empty answer.
    async fn with_app<T: Default + Send + 'static>(
        &self,
        root: PathBuf,
        answer: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<T> {
        let Some(app) = off_thread(move || App::at(&root)).await? else { return Ok(T::default()) };
        let snapshot = follow::worker(&self.session(), &app).snapshot().await.map_err(|_| Error::internal_error())?;
        off_thread(move || answer(&snapshot)).await
    }

    async fn specs(&self, params: AppParams) -> Result<Vec<spec_tree::Node>> {
        off_thread(move || App::at(&params.root).map(|app| spec_tree::of(&app)).unwrap_or_default()).await
    }

    /// `workspace/executeCommand` for a caller that presents the result itself.
    async fn execute_quietly(&self, params: ExecuteParams) -> Result<Value> {
        let options = execute::ExecuteOptions {
            presenter: execute::Presenter::Caller(presentation_of),
            partial_results: params.partial_result_token,
        };
        execute::execute_with(self.session(), params.call, options).await
    }

    /// Sent after the extension is updated, so that agents do not stay on the old version.
    async fn refresh_user_copy(&self) -> Result<()> {
        if let Err(error) = off_thread(commands::refresh_user_copy).await? {
            self.session().client.log_message(MessageType::WARNING, error.message).await;
        }
        Ok(())
    }
}
