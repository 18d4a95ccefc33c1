//! Hashes and random names.

use sha2::{Digest, Sha256};

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn random_id() -> String {
    let half = || getrandom::u64().expect("the operating system provides random numbers");
    format!("{:016x}{:016x}", half(), half())
}
