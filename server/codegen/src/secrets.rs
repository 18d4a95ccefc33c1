//! Columns whose names say that their values are secret.

const PASSWORDS: &[&str] = &["password", "passwd", "passphrase"];
const SECRET_TEXTS: &[&str] =
    &["secret", "token", "salt", "hash", "digest", "otp", "apikey", "secretkey", "privatekey", "accesskey"];
const PURPOSES: &[&str] = &["reset", "recovery", "verification", "confirmation", "activation"];

/// The callback that hashes them.
pub const HASHING_CALL: &str = r#"beforeSave(methods="hashPasswords")"#;

fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// What a user types, and only its hash may be stored.
pub fn is_password(name: &str) -> bool {
    PASSWORDS.iter().any(|word| name.to_lowercase().ends_with(word))
}

/// A password, or what the app itself makes to prove something: a token, a hash, a code, or when one expires.
pub fn is_secret(name: &str, is_text: bool) -> bool {
    let name = plain(name);
    let is_code = |purpose: &&str| ["code", "key", "pin"].iter().any(|word| name.contains(&format!("{purpose}{word}")));
    PASSWORDS.iter().any(|word| name.contains(word))
        || PURPOSES.iter().any(is_code)
        || (name.contains("token") && name.contains("expir"))
        || (is_text && SECRET_TEXTS.iter().any(|word| name.ends_with(word)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn secrets_are_told_from_their_look_alikes() {
        for name in ["passwordResetToken", "token_hash", "resetCode", "apiKey", "tokenExpiresAt"] {
            assert!(super::is_secret(name, true) && !super::is_password(name), "{name}");
        }
        for name in ["hashtag", "postalCode", "secretary", "tokenCount"] {
            assert!(!super::is_secret(name, true), "{name}");
        }
    }
}
