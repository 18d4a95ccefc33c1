//! The `wheels/*` methods, with which an editor extension offers a palette and a test view and knows nothing of Wheels.

mod palette;
mod spec_tree;

use std::path::PathBuf;

use palette::{PaletteEntry, palette};
use project::App;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp_server::{
    LspServiceBuilder,
    jsonrpc::Result,
    ls_types::{ExecuteCommandParams, MessageType, ProgressToken},
};

use crate::{backend::Backend, execute, threads::off_thread};

pub fn with_methods(service: LspServiceBuilder<Backend>) -> LspServiceBuilder<Backend> {
    service
        .custom_method("wheels/apps", Backend::apps)
        .custom_method("wheels/palette", Backend::palette)
        .custom_method("wheels/specs", Backend::specs)
        .custom_method("wheels/execute", Backend::execute_quietly)
        .custom_method("wheels/refreshUserCopy", Backend::refresh_user_copy)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AppSummary {
    root: PathBuf,
    wheels_version: Option<String>,
}

#[derive(Deserialize)]
struct SpecsParams {
    root: PathBuf,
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
        let session = self.session();
        off_thread(move || {
            let summary = |app: &App| AppSummary {
                root: app.root().into(),
                wheels_version: app.wheels_version().map(|version| version.to_string()),
            };
            session.apps().iter().map(summary).collect()
        })
        .await
    }

    async fn palette(&self) -> Result<Vec<PaletteEntry>> {
        off_thread(palette).await
    }

    async fn specs(&self, params: SpecsParams) -> Result<Vec<spec_tree::Node>> {
        off_thread(move || App::at(&params.root).map(|app| spec_tree::of(&app)).unwrap_or_default()).await
    }

    /// `workspace/executeCommand` for a caller that presents the result itself.
    async fn execute_quietly(&self, params: ExecuteParams) -> Result<Value> {
        let options = execute::ExecuteOptions { is_quiet: true, partial_results: params.partial_result_token };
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
