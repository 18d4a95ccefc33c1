//! Stand-ins on loopback for SQL Server and Oracle, which cannot be installed. They note what the real drivers send.

use std::{
    io::{self, Read, Write},
    net::{TcpListener, TcpStream},
    sync::mpsc::{Receiver, channel},
    thread,
};

/// Gives what it heard, and the last packet to send once that is noted.
type Conversation = fn(&mut TcpStream) -> io::Result<(String, Vec<u8>)>;

pub struct Listener {
    pub port: u16,
    heard: Receiver<String>,
}

impl Listener {
    /// Hears `user:password@database`. It has no database called `missing`, and refuses every login.
    pub fn sql_server() -> Self {
        Self::start(|stream| {
            const VERSION_16_WITHOUT_TLS: [u8; 18] = [0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xFF, 16, 0, 0, 0, 0, 0, 2];
            read_tds(stream)?;
            write_tds(stream, &VERSION_16_WITHOUT_TLS)?;
            let login = read_tds(stream)?;
            let password = tds_field(&login, 44, |byte| (byte ^ 0xA5).rotate_left(4));
            let (user, database) = (tds_field(&login, 40, |byte| byte), tds_field(&login, 68, |byte| byte));
            let answer = tds_error(if database == "missing" { 4060 } else { 18456 });
            Ok((format!("{user}:{password}@{database}"), answer))
        })
    }

    /// Hears the descriptor of each connection. The login would only follow a long negotiation.
    pub fn oracle() -> Self {
        Self::start(|stream| {
            let (mut heard, mut chunk) = (String::new(), [0; 4096]);
            while !heard.contains("CONNECT_DATA") {
                match stream.read(&mut chunk)? {
                    0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                    count => heard += &String::from_utf8_lossy(&chunk[..count]),
                }
            }
            Ok((heard, Vec::new()))
        })
    }

    fn start(converse: Conversation) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, (sender, heard)) = (listener.local_addr().unwrap().port(), channel());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Ok((heard, answer)) = converse(&mut stream) else { continue };
                _ = sender.send(heard);
                if !answer.is_empty() {
                    _ = write_tds(&mut stream, &answer);
                }
            }
        });
        Self { port, heard }
    }

    /// Since the last call, without the repeats of a driver that tries again.
    pub fn heard(&self) -> Vec<String> {
        let mut heard: Vec<_> = self.heard.try_iter().collect();
        heard.dedup();
        heard
    }
}

fn read_tds(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut header = [0; 8];
    stream.read_exact(&mut header)?;
    let mut body = vec![0; usize::from(u16::from_be_bytes([header[2], header[3]])) - header.len()];
    stream.read_exact(&mut body).map(|()| body)
}

fn write_tds(stream: &mut TcpStream, body: &[u8]) -> io::Result<()> {
    let [high, low] = (body.len() as u16 + 8).to_be_bytes();
    stream.write_all(&[&[4, 1, high, low, 0, 0, 1, 0], body].concat())
}

/// The text whose offset and length stand at `place`.
fn tds_field(login: &[u8], place: usize, decode: fn(u8) -> u8) -> String {
    let number = |at: usize| usize::from(u16::from_le_bytes([login[at], login[at + 1]]));
    let bytes = &login[number(place)..][..2 * number(place + 2)];
    let units: Vec<_> = bytes.chunks(2).map(|pair| u16::from_le_bytes([decode(pair[0]), decode(pair[1])])).collect();
    String::from_utf16_lossy(&units)
}

/// The tokens ERROR and DONE.
fn tds_error(number: u32) -> Vec<u8> {
    let text: Vec<u8> = "Refused.".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let error = [&number.to_le_bytes()[..], &[1, 14, text.len() as u8 / 2, 0], &text, &[0; 6]].concat();
    [&[0xAA, error.len() as u8, 0][..], &error, &[0xFD, 2], &[0; 11]].concat()
}
