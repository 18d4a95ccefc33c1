//! The HTTP transport. It keeps no sessions, so every request stands alone.

mod access;
mod endpoint;

use std::{
    convert::Infallible,
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    sync::Arc,
    time::Duration,
};

use commands::{Code, Error};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;

use self::{
    access::Access,
    endpoint::{Endpoint, PATH},
};
use crate::server::Server;

/// Returns only if the server cannot start.
pub async fn serve(server: Server, address: &str, allowed_hosts: &[String]) -> Result<(), Error> {
    let address = resolve(address)?;
    let access = Access::new(address, allowed_hosts, server.has_drop_ins())?;
    let cannot_listen = |error: std::io::Error| {
        Error::new(Code::Conflict, format!("Cannot listen on {address}: {error}."), "Choose another address or port.")
    };
    let listener = TcpListener::bind(address).await.map_err(cannot_listen)?;
    eprintln!("Serving MCP at http://{}{PATH}/", listener.local_addr().map_err(cannot_listen)?);

    let endpoint = Arc::new(Endpoint::new(server, access));
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely. They come back as connections end.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let endpoint = endpoint.clone();
        let service = service_fn(move |request| {
            let endpoint = endpoint.clone();
            async move { Ok::<_, Infallible>(endpoint.answer(request).await) }
        });
        // The timer lets hyper drop a client that never finishes its headers.
        tokio::spawn(http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service));
    }
}

/// A port alone means loopback.
fn resolve(address: &str) -> Result<SocketAddr, Error> {
    if let Ok(port) = address.strip_prefix(':').unwrap_or(address).parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    address.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6)).ok_or_else(|| {
        Error::bad_input(
            format!("`{address}` is not an address."),
            "Give a port, or a host and a port: 127.0.0.1:8765.",
        )
    })
}
