//! The progress that an editor shows for a running command, with its cancel button.

use std::sync::{Arc, atomic::AtomicBool};

use tower_lsp_server::ls_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressEnd,
    WorkDoneProgressReport, notification::Progress,
};

use crate::session::Session;

/// Does nothing for an editor that shows no progress.
pub struct Indicator<'a> {
    session: &'a Session,
    token: Option<ProgressToken>,
}

impl<'a> Indicator<'a> {
    pub async fn begin(
        session: &'a Session,
        given: Option<ProgressToken>,
        title: String,
        cancelled: Arc<AtomicBool>,
    ) -> Self {
        let token = match given {
            Some(token) => Some(token),
            None => create_token(session).await,
        };
        session.state().cancellations.flags.extend(token.clone().map(|token| (token, cancelled)));
        let indicator = Self { session, token };
        let begin = WorkDoneProgressBegin { title, cancellable: Some(true), ..Default::default() };
        indicator.send(WorkDoneProgress::Begin(begin)).await;
        indicator
    }

    pub async fn report(&self, message: String) {
        self.send(WorkDoneProgress::Report(WorkDoneProgressReport { message: Some(message), ..Default::default() }))
            .await;
    }

    pub async fn end(self, message: String) {
        self.token.as_ref().and_then(|token| self.session.state().cancellations.flags.remove(token));
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd { message: Some(message) })).await;
    }

    async fn send(&self, progress: WorkDoneProgress) {
        if let Some(token) = self.token.clone() {
            let params = ProgressParams { token, value: ProgressParamsValue::WorkDone(progress) };
            self.session.client.send_notification::<Progress>(params).await;
        }
    }
}

async fn create_token(session: &Session) -> Option<ProgressToken> {
    if !session.client_can(|can| can.window.as_ref()?.work_done_progress) {
        return None;
    }
    let token = {
        let issued = &mut session.state().cancellations.issued_tokens;
        *issued += 1;
        ProgressToken::String(format!("wheels/{issued}"))
    };
    session.client.create_work_done_progress(token.clone()).await.ok().map(|()| token)
}
