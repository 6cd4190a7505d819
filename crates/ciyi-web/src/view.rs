//! A view of the explorer, which is all in its URL.

use axum::extract::FromRequestParts;
use axum::http::Uri;
use axum::http::request::Parts;
use ciyi::plot::Camera;
use ciyi::{Concordance, Filter, Model, Script};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::app::App;
use crate::failure::{Failure, Limited};
use crate::language::Language;
use crate::visitors;

/// How many words a page or a map shows unless it is asked for another number.
pub const DEFAULT_WORDS: usize = 40;

/// The most words that one answer lists.
pub(crate) const MAX_WORDS: usize = 1000;

/// Some 2,000 words, which still fit in the 64 KB that a URL may have.
pub(crate) const MAX_LIST_CHARS: usize = 6000;

/// A path with these parameters.
pub(crate) fn address(path: &str, params: impl Serialize) -> String {
    let query = serde_urlencoded::to_string(params).unwrap_or_default();
    match query.is_empty() {
        true => path.into(),
        false => format!("{path}?{query}"),
    }
}

/// The names and values in an address.
pub(crate) fn parameters(uri: &Uri) -> Vec<(String, String)> {
    serde_urlencoded::from_str(uri.query().unwrap_or_default()).unwrap_or_default()
}

/// A request's parameters. One that is empty, as an unused field of a form is, counts as absent.
pub(crate) struct Params<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let pairs = parts.uri.query().unwrap_or_default().split('&');
        let filled: Vec<_> = pairs
            .filter(|pair| pair.split_once('=').is_some_and(|(_, v)| !v.is_empty()))
            .collect();
        let query = filled.join("&");
        let query = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
        serde_path_to_error::deserialize(query)
            .map(Self)
            .map_err(|error| {
                let reason = error.inner().to_string();
                // A parameter that is missing or repeated has no path, and is named in the reason.
                let name = match error.path().iter().next() {
                    Some(name) => name.to_string(),
                    None => reason.split('`').nth(1).unwrap_or_default().into(),
                };
                Failure::WrongParameter { name, reason }
            })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct View {
    pub q: Option<String>,
    pub model: Option<String>,
    /// A second model, shown beside the first.
    pub versus: Option<String>,
    pub n: Option<usize>,
    pub dimensions: Option<usize>,
    /// Only so many of the most frequent words.
    pub top: Option<usize>,
    pub only: Option<String>,
    pub hide: Option<String>,
    pub script: Option<Script>,
    pub lang: Option<Language>,
    /// Yaw, pitch, zoom and the two of pan, with `_` between them.
    pub camera: Option<String>,
    /// The page of the concordance, from 1.
    pub page: Option<usize>,
    /// Whether the corpus's sentences are grouped by sense.
    pub by_sense: Option<bool>,
}

impl View {
    pub fn query(&self) -> &str {
        self.q.as_deref().unwrap_or_default()
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions.unwrap_or(2)
    }

    pub fn page(&self) -> usize {
        self.page.unwrap_or(1).max(1)
    }

    /// The nearest words that pass the view's filters.
    pub fn near(&self, app: &App, model: &Model, default_n: usize) -> Result<ciyi::Near, Failure> {
        let n = self.n.unwrap_or(default_n);
        let lists = [&self.only, &self.hide].into_iter().flatten();
        Limited::Words.check(n, MAX_WORDS)?;
        Limited::ListChars.check(lists.map(|list| list.chars().count()).sum(), MAX_LIST_CHARS)?;
        if app.rights.is_visitor() {
            let estimates = model.count_estimates(self.query())?;
            Limited::VisitorsEstimates.check(estimates, visitors::MAX_ESTIMATES)?;
        }
        let filter = Filter {
            most_frequent: self.top,
            ..Filter::of_lists(self.only.as_deref(), self.hide.as_deref())
        };
        Ok(model.near_in(&app.job, self.query(), n, &filter)?)
    }

    /// The view's page of a word's sentences, with `n` on a page.
    pub fn concordance(&self, app: &App, word: &str, n: usize) -> Result<Concordance, Failure> {
        Limited::Lines.check(n, MAX_WORDS)?;
        if app.rights.is_visitor() {
            Limited::VisitorsLines.check(self.page().saturating_mul(n), visitors::MAX_LINES)?;
        }
        let corpus = app.explorer.corpus(self.model.as_deref())?;
        Ok(ciyi::concordance(&corpus, word, self.page(), n)?)
    }

    pub fn camera(&self) -> Camera {
        let numbers = self.camera.iter().flat_map(|camera| camera.split('_'));
        let numbers: Vec<f32> = numbers
            .filter_map(|x| x.parse().ok().filter(|x: &f32| x.abs() < 1e5))
            .collect();
        match numbers[..] {
            [yaw, pitch, zoom, x, y] => Camera {
                yaw,
                pitch,
                zoom: zoom.clamp(0.5, 20.0),
                pan: [x, y],
            },
            _ => Camera::default(),
        }
    }

    /// A word in the script that the reader chose.
    pub fn show(&self, word: &str) -> String {
        self.script
            .map_or_else(|| word.into(), |script| script.show(word))
    }

    /// The address of `path` for this view, changed by `change`.
    pub fn url(&self, path: &str, change: impl FnOnce(&mut Self)) -> String {
        let mut view = self.clone();
        change(&mut view);
        address(path, view)
    }

    /// The address of another query, with the same models and settings.
    pub fn search(&self, query: &str) -> String {
        self.url("/", |view| {
            (view.q, view.camera, view.page, view.by_sense) = (Some(query.into()), None, None, None)
        })
    }

    /// The address of a model's word, spelt as it is shown unless that would be another word.
    pub fn follow(&self, model: &Model, id: u32) -> String {
        let shown = self.show(model.word(id));
        self.search(if model.find(&shown) == Some(id) {
            &shown
        } else {
            model.word(id)
        })
    }
}
