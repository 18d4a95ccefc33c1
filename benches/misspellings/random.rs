//! Choices that are the same on every run and every machine.

/// SplitMix64.
pub struct Random(u64);

impl Random {
    /// Each `stream` of a seed has its own numbers.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(seed ^ (stream << 32))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Drops, doubles, swaps or replaces a letter of an ASCII name that starts with one.
    pub fn misspell(&mut self, name: &str) -> String {
        loop {
            let mut letters = name.as_bytes().to_vec();
            let at = self.below(letters.len());
            match self.below(4) {
                _ if !letters[at].is_ascii_alphabetic() => continue,
                0 => _ = letters.remove(at),
                1 => letters.insert(at, letters[at]),
                2 if at + 1 < letters.len() => letters.swap(at, at + 1),
                2 => continue,
                _ => letters[at] = b'a' + self.below(26) as u8,
            }
            // CFML ignores letter case.
            if !letters.eq_ignore_ascii_case(name.as_bytes()) && letters[0].is_ascii_alphabetic() {
                return String::from_utf8(letters).unwrap();
            }
        }
    }
}
