//! Whether a name is that of a secret.

/// Each may end a word that is run together, as in `reloadpassword`.
const ENDINGS: &str = "password passwd passphrase pwd secret token apikey accesskey secretkey privatekey \
                       credential credentials";

/// These also end harmless words, such as `bypass` and `basalt`.
const WORDS: &str = "pass salt pepper authorization";

/// Wheels calls a record's id its key, so a key is secret only after one of these.
const KINDS_OF_KEY: &str = "api access account app auth client crypto encryption hmac jwt licence license master \
                            private secret shared signing webhook";

/// A name that starts so is a switch, as in `addToken`.
const SWITCHES: &str = "add allow has is require show use";

/// A name that ends so says something about a secret, as in `passwordLabel`.
const ABOUT: &str = "action algorithm at class column count encoding endpoint error expires expiry field file \
                     format header hint id label length lifetime link message method name page path pattern \
                     placeholder policy property regex route subject template text timeout title ttl type uri url view";

/// Every name of a secret holds one of these, which spares splitting nearly all others into words.
pub const STEMS: [&str; 9] = ["pass", "pwd", "secret", "token", "key", "credential", "salt", "pepper", "authorization"];

pub fn is_secret(name: &str) -> bool {
    if !has_stem(name) {
        return false;
    }
    let words = words(name);
    let is_secret_word = |word: &String| is_among(word, WORDS) || ENDINGS.split(' ').any(|end| word.ends_with(end));
    let is_secret_key = |pair: &[String]| pair[1] == "key" && is_among(&pair[0], KINDS_OF_KEY);
    (words.iter().any(is_secret_word) || words.windows(2).any(is_secret_key))
        && !words.first().is_some_and(|first| is_among(first, SWITCHES))
        && !words.last().is_some_and(|last| is_among(last, ABOUT))
}

fn has_stem(name: &str) -> bool {
    let is_stem = |part: &[u8], stem: &str| part.eq_ignore_ascii_case(stem.as_bytes());
    STEMS.iter().any(|stem| name.as_bytes().windows(stem.len()).any(|part| is_stem(part, stem)))
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// `db`, `password` for `dbPassword2`, `DBPassword` and `DB_PASSWORD`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_lower = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (is_lower(at.checked_sub(1)) || is_lower(Some(at + 1))) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

#[test]
fn each_word_for_a_secret_has_a_stem() {
    assert!(ENDINGS.split(' ').chain(WORDS.split(' ')).all(has_stem));
}
