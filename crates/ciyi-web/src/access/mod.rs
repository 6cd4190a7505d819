//! Who is asking, and what they may see.

mod gate;
mod headers;
mod rights;
mod source;
mod tokens;
mod user;

pub(crate) use self::gate::{CookieNames, Gate};
pub(crate) use self::headers::{cookie, text};
pub use self::rights::Private;
pub(crate) use self::rights::{Denied, Lack, Rights, Role};
pub(crate) use self::source::{has_foreign_origin, has_local_host};
pub(crate) use self::tokens::Tokens;
pub(crate) use self::user::OwnUser;
