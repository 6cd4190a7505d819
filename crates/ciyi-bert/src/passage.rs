//! What the encoder is given, and why it may refuse.

use std::ops::Range;

use ciyi_base::Error;

/// A text, and the parts of it whose vectors are wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage<'a> {
    /// The text.
    pub text: &'a str,
    /// Byte ranges of the text. They may overlap, and share one pass of the encoder.
    pub spans: Vec<Range<usize>>,
}

/// Why passages could not be embedded. `?` turns it into the project's [`Error`].
#[derive(Debug, thiserror::Error)]
pub enum EmbedError {
    /// A span covers no token. Of several, this is the first.
    #[error("passage {} has a span with nothing to encode; mark a visible character", passage + 1)]
    EmptySpan {
        /// The index of the passage.
        passage: usize,
        /// The index of the span in that passage.
        span: usize,
    },
    /// Anything else, such as cancellation.
    #[error(transparent)]
    Other(#[from] Error),
}

impl From<EmbedError> for Error {
    fn from(error: EmbedError) -> Self {
        match error {
            EmbedError::EmptySpan { .. } => Self::invalid(error.to_string()),
            EmbedError::Other(error) => error,
        }
    }
}
