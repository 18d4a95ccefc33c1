//! The protocol's methods. Handlers interleave at every `await`, so each changes or reads the state before its first.
//!
//! They all run on the protocol's one thread, which must never parse, scan the disk or wait for an index.

use std::sync::{Arc, atomic::Ordering};

use serde_json::Value;
use tower_lsp_server::{
    Client, LanguageServer,
    jsonrpc::{Error, Result},
    ls_types::*,
};

use crate::{
    actions, app_file::AppFile, assist, capabilities, colours, convert, diagnostics, execute, follow, jumps, navigate,
    pages, rename, session::Session, threads::off_thread,
};

pub struct Backend(Arc<Session>);

impl Backend {
    pub fn new(client: Client) -> Self {
        Self(Arc::new(Session::new(client)))
    }

    pub fn session(&self) -> Arc<Session> {
        self.0.clone()
    }

    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.0.state().cancellations.cancel(&params.token);
    }

    /// Answers on another thread, where a panic costs only this request. A file outside any app has no answer.
    async fn with_source<T: Send + 'static>(
        &self,
        uri: &Uri,
        answer: impl FnOnce(&Session, &AppFile) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let Some((app, path)) = self.0.locate(uri) else { return Ok(None) };
        let snapshot = follow::worker(&self.0, &app).snapshot().await.map_err(|_| Error::internal_error())?;
        let (session, uri) = (self.session(), uri.clone());
        off_thread(move || Some(answer(&session, &session.source(&snapshot, uri, path)?))).await
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        #[expect(deprecated, reason = "simple clients send nothing else")]
        let root = params.root_uri;
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(root);
        self.0.state().folders = folders.filter_map(|uri| crate::uris::adopt_folder(&uri)).collect();
        _ = self.0.options.set(params.initialization_options.unwrap_or_default());
        _ = self.0.capabilities.set(params.capabilities);
        Ok(InitializeResult {
            capabilities: capabilities::server(),
            server_info: Some(ServerInfo {
                name: "wheels-lsp".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
            ..InitializeResult::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        _ = follow::workspace(&self.0).await;
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.state().cancellations.cancel_all();
        self.0.was_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let removed: Vec<_> = params.event.removed.iter().filter_map(|folder| convert::path(&folder.uri)).collect();
        let added: Vec<_> =
            params.event.added.iter().filter_map(|folder| crate::uris::adopt_folder(&folder.uri)).collect();
        self.0.state().folders.retain(|folder| !removed.contains(folder));
        self.0.state().folders.extend(added);
        self.0.workers().iter().for_each(|worker| worker.signal.disk_changed());
        _ = follow::workspace(&self.0).await;
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.0.state().documents.open(uri.clone(), version, &text);
        follow::sync(&self.0, &uri);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        self.0.state().documents.change(&uri, version, params.content_changes);
        follow::sync(&self.0, &uri);
        diagnostics::forget_failures(&self.0, &uri).await;
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.0.state().documents.saved(&params.text_document.uri);
        follow::sync(&self.0, &params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        follow::close(&self.0, &params.text_document.uri);
    }

    /// Not asked for, since the server watches the disk itself, but an editor may see what the system does not report.
    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        // Finding the app of each file would search the disk on this thread.
        self.0.workers().iter().for_each(|worker| worker.signal.disk_changed());
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let (at, context) = (params.text_document_position, params.context);
        self.with_source(&at.text_document.uri, move |_, source| assist::completion(source, at.position, context)).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.with_source(&params.text_document.uri, |_, source| colours::tokens(source)).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.with_source(&params.text_document.uri, |_, source| colours::folding_ranges(source)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        Ok(self
            .with_source(&at.text_document.uri, move |_, source| assist::hover(source, at.position))
            .await?
            .flatten())
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let at = params.text_document_position_params;
        let help =
            self.with_source(&at.text_document.uri, move |_, source| assist::signature_help(source, at.position));
        Ok(help.await?.flatten())
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.with_source(&text_document.uri, move |session, source| navigate::definitions(session, source, position))
            .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (at, with_declaration) = (params.text_document_position, params.context.include_declaration);
        let answer =
            move |session: &_, source: &_| navigate::references(session, source, at.position, with_declaration);
        self.with_source(&at.text_document.uri, answer).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.with_source(&params.text_document.uri, navigate::document_symbols).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        let session = self.session();
        off_thread(move || navigate::workspace_symbols(&session, &params.query))
            .await?
            .map(Some)
            .ok_or_else(Error::internal_error)
    }

    async fn prepare_rename(&self, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.with_source(&at.text_document.uri, move |_, source| rename::prepare(source, at.position))
            .await?
            .transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let (at, new) = (params.text_document_position, params.new_name);
        let answer = move |session: &_, source: &_| rename::rename(session, source, at.position, &new);
        let Some((edit, doubts)) = self.with_source(&at.text_document.uri, answer).await?.transpose()? else {
            return Ok(None);
        };
        if let Some(doubts) = doubts {
            self.0.client.show_message(MessageType::WARNING, doubts).await;
        }
        Ok(Some(edit))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let (range, only) = (params.range, params.context.only);
        let answer = move |session: &_, source: &AppFile| {
            let jumps = only.is_none().then(|| jumps::code_actions(session, source, range.start));
            let all = [actions::code_actions(source, range, only), jumps.unwrap_or_default()].concat();
            match source.abilities.needs_bare_commands {
                true => all.into_iter().map(actions::as_bare_command).collect(),
                false => all,
            }
        };
        self.with_source(&params.text_document.uri, answer).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let answer = |session: &_, source: &_| {
            [actions::lenses(source), pages::lenses(source), jumps::lenses(session, source)].concat()
        };
        self.with_source(&params.text_document.uri, answer).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        match params.command.as_str() {
            jumps::GO_TO => jumps::go_to(&self.0, params).await.map(|()| None),
            actions::APPLY_EDIT => actions::apply_edit(&self.0, params).await.map(|()| None),
            pages::OPEN_PAGE => pages::open(self.session(), params).await.map(Some),
            _ => execute::execute(self.session(), params).await.map(Some),
        }
    }
}
