//! WordPiece tokens, with their places in the text.

use std::fs;
use std::ops::Range;
use std::path::Path;

use ciyi_base::{Error, IoContext, Result};
use serde::Deserialize;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::{BertNormalizer, Lowercase, Replace, Sequence};
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::{AddedToken, Model, ModelWrapper, NormalizerWrapper};
use xxhash_rust::xxh3::Xxh3;

use crate::config::damaged;

pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    cls: u32,
    sep: u32,
}

/// A text's tokens, without `[CLS]` and `[SEP]`.
pub struct Tokens {
    pub ids: Vec<u32>,
    /// Byte ranges, in order.
    offsets: Vec<(usize, usize)>,
}

/// What `tokenizer_config.json` adds to `vocab.txt`.
#[derive(Default, Deserialize)]
struct Settings {
    do_lower_case: Option<bool>,
    strip_accents: Option<bool>,
    tokenize_chinese_chars: Option<bool>,
}

impl Tokenizer {
    /// Loads the folder's tokenizer, and feeds `hasher` the files that define it.
    pub fn open(folder: &Path, hasher: &mut Xxh3) -> Result<Self> {
        let mut read = |path: &Path| {
            fs::read(path)
                .inspect(|bytes| hasher.update(bytes))
                .at(path)
        };
        let [json, vocab, settings] =
            ["tokenizer.json", "vocab.txt", "tokenizer_config.json"].map(|name| folder.join(name));
        if json.is_file() {
            let inner = tokenizers::Tokenizer::from_bytes(read(&json)?);
            inner
                .and_then(Self::new)
                .map_err(|error| damaged(&json, error))
        } else if vocab.is_file() {
            let settings = match settings.is_file() {
                true => {
                    serde_json::from_slice(&read(&settings)?).map_err(|e| damaged(&settings, e))?
                }
                false => Settings::default(),
            };
            let inner = from_vocabulary(&read(&vocab)?, settings);
            inner
                .and_then(Self::new)
                .map_err(|error| damaged(&vocab, error))
        } else {
            let message = "there is no tokenizer.json or vocab.txt here; download the model again";
            Err(Error::in_file(folder, message))
        }
    }

    fn new(mut inner: tokenizers::Tokenizer) -> tokenizers::Result<Self> {
        let ModelWrapper::WordPiece(model) = inner.get_model() else {
            return Err("it is not a WordPiece tokenizer".into());
        };
        let id = |token: &str| model.token_to_id(token).ok_or(format!("it lacks {token}"));
        id(&model.unk_token)?;
        let (cls, sep) = (id("[CLS]")?, id("[SEP]")?);

        // bert-base-chinese has no capitals or curly quotes, yet its tokenizer lets both through.
        let mut steps: Vec<NormalizerWrapper> = Vec::new();
        if !has_capitals(model) {
            steps.push(Lowercase.into());
        }
        for (curly, straight) in [("“", "\""), ("”", "\""), ("‘", "'"), ("’", "'")] {
            if id(curly).is_err() {
                steps.push(Replace::new(curly, straight)?.into());
            }
        }
        steps.extend(inner.get_normalizer().cloned());
        inner.with_normalizer(Some(Sequence::new(steps)))?;
        inner.with_truncation(None)?.with_padding(None);
        Ok(Self { inner, cls, sep })
    }

    /// The largest id that a token can have.
    pub fn max_id(&self) -> u32 {
        self.inner.get_vocab(true).into_values().max().unwrap_or(0)
    }

    pub fn tokenize(&self, text: &str) -> Tokens {
        let encoding = self.inner.encode(text, false);
        let encoding = encoding.expect("WordPiece fails only without its unknown token");
        Tokens {
            ids: encoding.get_ids().into(),
            offsets: encoding.get_offsets().into(),
        }
    }

    /// Puts `ids` between `[CLS]` and `[SEP]`.
    pub fn enclose(&self, ids: &[u32]) -> Vec<u32> {
        [&[self.cls], ids, &[self.sep]].concat()
    }
}

impl Tokens {
    /// The tokens that share a byte with `span`, if there are any.
    pub fn overlapping(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let first = self.offsets.partition_point(|&(_, end)| end <= span.start);
        let end = self.offsets.partition_point(|&(start, _)| start < span.end);
        (first < end && !span.is_empty()).then_some(first..end)
    }
}

fn has_capitals(model: &WordPiece) -> bool {
    ('A'..='Z').any(|capital| model.token_to_id(&capital.to_string()).is_some())
}

/// The tokenizer that `transformers` builds from `vocab.txt`.
fn from_vocabulary(bytes: &[u8], settings: Settings) -> tokenizers::Result<tokenizers::Tokenizer> {
    let model = WordPiece::builder()
        .vocab(WordPiece::read_bytes(bytes)?)
        .build()?;
    let normalizer = BertNormalizer::new(
        true,
        settings.tokenize_chinese_chars.unwrap_or(true),
        settings.strip_accents,
        settings.do_lower_case.unwrap_or(!has_capitals(&model)),
    );
    let special: Vec<_> = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
        .into_iter()
        .filter(|token| model.token_to_id(token).is_some())
        .map(|token| AddedToken::from(token, true))
        .collect();
    let mut tokenizer = tokenizers::Tokenizer::new(model);
    tokenizer.with_normalizer(Some(normalizer))?;
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
    tokenizer.add_special_tokens(special)?;
    Ok(tokenizer)
}
