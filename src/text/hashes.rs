//! SHA-256 as text, and seeds drawn from it.

use std::io::{self, Read};

use sha2::{Digest, Sha256};

const BUFFER_BYTES: usize = 1 << 16;

/// The SHA-256 of `bytes` in lower-case hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

/// The SHA-256 of a stream that may be too large to hold.
pub fn sha256_of_stream(mut stream: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; BUFFER_BYTES];
    loop {
        let length = stream.read(&mut buffer)?;
        if length == 0 {
            return Ok(hex(&hasher.finalize()));
        }
        hasher.update(&buffer[..length]);
    }
}

/// A number drawn from `text`, the same in every version: the first eight bytes of its SHA-256.
pub fn seed_of(text: &str) -> u64 {
    let hash = Sha256::digest(text);
    hash.iter().take(size_of::<u64>()).fold(0, |seed, &byte| seed << u8::BITS | u64::from(byte))
}

fn hex(bytes: &[u8]) -> String {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_and_seeds_are_those_of_the_standard_example() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(sha256("abc"), expected);
        assert_eq!(sha256_of_stream("abc".as_bytes()).unwrap(), expected);
        assert_eq!(seed_of("abc"), 0xba78_16bf_8f01_cfea);
    }
}
