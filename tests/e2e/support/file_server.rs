//! Serves fixed files on loopback, in place of a download site.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

/// Listens until the tests end. `files` gets the base URL and returns paths with their bytes.
pub fn serve(files: impl FnOnce(&str) -> Vec<(String, Vec<u8>)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let files: HashMap<_, _> = files(&url).into_iter().collect();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let file = head.first().and_then(|request| files.get(request.split(' ').nth(1)?));
            let (status, body) = file.map_or(("404 Not Found", &[][..]), |file| ("200 OK", file));
            _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
            _ = stream.write_all(body);
        }
    });
    url
}
