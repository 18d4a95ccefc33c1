//! Plain HTTP to a server that a test has started.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

/// The whole response.
pub fn get(address: &str, path: &str, headers: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), Vec::new());
    let host = if headers.contains("Host:") { String::new() } else { format!("Host: {address}\r\n") };
    write!(stream, "GET {path} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n").unwrap();
    stream.read_to_end(&mut response).unwrap();
    String::from_utf8_lossy(&response).into()
}
