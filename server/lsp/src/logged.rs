//! Logs each request and notification with the time that it took, and never its parameters.

use std::{
    pin::Pin,
    task::{Context, Poll},
    time::Instant,
};

use tower_lsp_server::jsonrpc::{Request, Response};
use tower_service::Service;
use tracing::field;

pub struct Logged<S>(pub S);

impl<S> Service<Request> for Logged<S>
where
    S: Service<Request, Response = Option<Response>, Future: Send + 'static>,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<S::Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let (method, id, start) = (request.method().to_owned(), request.id().cloned(), Instant::now());
        tracing::debug!(method, id = id.as_ref().map(field::display), "LSP message received");
        let handled = self.0.call(request);
        Box::pin(async move {
            let outcome = handled.await;
            // A request that `$/cancelRequest` ended has the error `RequestCancelled`.
            let error = outcome.as_ref().ok().and_then(|it| Some(field::debug(it.as_ref()?.error()?.code)));
            tracing::debug!(method, id = id.map(field::display), error, took = ?start.elapsed(), "LSP message handled");
            outcome
        })
    }
}
