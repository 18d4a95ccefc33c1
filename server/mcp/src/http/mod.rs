//! The HTTP transport. It keeps no sessions, so every request stands alone.

mod access;
mod body;
mod connections;
mod endpoint;

use std::{
    convert::Infallible,
    io::{Read, Write},
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    sync::Arc,
    time::Duration,
};

use commands::{Code, Error};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{self, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream},
    task::yield_now,
    time::{sleep, timeout},
};

use self::{
    access::Access,
    connections::{Connection, Connections},
    endpoint::{Endpoint, PATH},
};
use crate::{
    adapter::ErrorResponse,
    limits::{CONNECTIONS, HEADER_BYTES, HEADER_PATIENCE, STALL_PATIENCE},
    server::Server,
};

/// Returns only if the server cannot start.
pub async fn serve(server: Server, address: &str, allowed_hosts: &[String]) -> Result<(), Error> {
    let address = resolve(address)?;
    let access = Access::new(address, allowed_hosts, server.has_drop_ins())?;
    let cannot_listen = |error: io::Error| {
        Error::new(Code::Conflict, format!("Cannot listen on {address}: {error}."), "Choose another address or port.")
    };
    let listener = listen(address).map_err(cannot_listen)?;
    eprintln!("Serving MCP at http://{}{PATH}/", listener.local_addr().map_err(cannot_listen)?);

    let endpoint = Arc::new(Endpoint::new(server, access));
    let mut connections = Connections::default();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely.
            connections.dismiss_one();
            sleep(Duration::from_millis(5)).await;
            continue;
        };
        match connections.admit() {
            Some(connection) => _ = tokio::spawn(converse(stream, connection, endpoint.clone())),
            None => turn_away(stream),
        }
        // Those who are in go first, or a burst of connections would dismiss them before they were heard.
        yield_now().await;
    }
}

/// With the usual backlog, the system would make a burst of clients wait a second before they are even refused.
fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Windows, this would let another program take over the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4 * CONNECTIONS as u32)
}

async fn converse(mut stream: TcpStream, connection: Arc<Connection>, endpoint: Arc<Endpoint>) {
    _ = stream.set_nodelay(true);
    let served = async {
        let service = service_fn(|request| async { Ok::<_, Infallible>(endpoint.answer(request, &connection).await) });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEADER_PATIENCE).max_buf_size(HEADER_BYTES);
        _ = http.serve_connection(TokioIo::new(&mut stream), service).await;
        // Closing on a client that is still sending would reset the connection, and it would not see its refusal.
        _ = stream.shutdown().await;
        _ = timeout(STALL_PATIENCE, io::copy(&mut stream, &mut io::sink())).await;
    };
    tokio::select! {
        () = served => {}
        () = connection.dismissed() => turn_away(stream),
    }
}

/// Says why, as far as that is possible without waiting, and closes the connection.
fn turn_away(stream: TcpStream) {
    let Ok(mut stream) = stream.into_std() else { return };
    let body = ErrorResponse::busy(None, "there are too many connections").response.to_string();
    let head =
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\nretry-after: 1\r\nconnection: close";
    _ = stream.write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes());
    _ = std::io::copy(&mut stream.take(HEADER_BYTES as u64), &mut std::io::sink());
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
