//! The owner's token, and the reviewers' that are derived from it.

use ciyi::{Author, Error, Result};
use constant_time_eq::constant_time_eq;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::Role;

const MIN_TOKEN_CHARS: usize = 12;
/// Of a token that is made here.
const TOKEN_BYTES: usize = 16;

pub(crate) struct Tokens {
    pub owner: String,
    pub reviewers: Vec<ReviewerToken>,
}

pub(crate) struct ReviewerToken {
    pub name: String,
    pub token: String,
}

impl Tokens {
    /// Without the owner's token, it makes one.
    pub fn new(owner: Option<String>, names: &[String]) -> Result<Self> {
        let owner = owner.map_or_else(random, checked)?;
        let mut reviewers = Vec::<ReviewerToken>::new();
        for name in names {
            let author = Author::named(name);
            let name = author.name()?;
            if reviewers.iter().all(|known| known.name != name) {
                reviewers.push(ReviewerToken {
                    name: name.into(),
                    token: derive(&owner, name),
                });
            }
        }
        Ok(Self { owner, reviewers })
    }

    /// Whose token this is.
    pub fn holder(&self, offered: &str) -> Option<Role> {
        let is_offered = |token: &str| constant_time_eq(token.as_bytes(), offered.as_bytes());
        if is_offered(&self.owner) {
            return Some(Role::Owner);
        }
        let reviewer = self.reviewers.iter().find(|one| is_offered(&one.token))?;
        Some(Role::Reviewer(reviewer.name.clone()))
    }
}

fn checked(token: String) -> Result<String> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    if token.len() >= MIN_TOKEN_CHARS && token.bytes().all(is_allowed) {
        return Ok(token);
    }
    Err(Error::invalid(format!(
        "a token is {MIN_TOKEN_CHARS} or more letters, digits, '-', '_' and '.'; choose another"
    )))
}

fn random() -> Result<String> {
    let mut bytes = [0; TOKEN_BYTES];
    getrandom::fill(&mut bytes).map_err(|e| Error::invalid(format!("{e}; give a --token")))?;
    Ok(hex::encode(bytes))
}

/// Nothing is stored, and yet a link outlasts a restart.
fn derive(owner: &str, name: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(owner.as_bytes()).expect("HMAC takes any key");
    let mac = mac.chain_update("ciyi reviewer\n").chain_update(name);
    hex::encode(&mac.finalize().into_bytes()[..TOKEN_BYTES])
}
