//! The workspace's jobs. Each returns what its command prints with `--json`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ciyi::{
    Classical, Explorer, ExportFormat, Job, Linker, Output, QueueFilter, ReviewedAccuracy,
    TrainOptions, TrainSettings, WordnetFormat,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use crate::call::{Plain, invalid, long, open, parse, plain, probability, quick, raise, reading};
use crate::review::Reviewer;
use crate::text::{build_options, encoder_options, tag};
use crate::vectors::Model;

#[derive(FromPyObject)]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    fn into_vec(self) -> Vec<T> {
        match self {
            Self::One(one) => vec![one],
            Self::More(more) => more,
        }
    }
}

#[pyclass(frozen, subclass, module = "ciyi")]
pub struct Workspace {
    explorer: Arc<Explorer>,
    /// The wording of the lexicon that was last checked against its vectors.
    checked_wording: AtomicU64,
}

impl Workspace {
    /// Says once for each wording of the lexicon that vectors are out of date, not at every call.
    fn linker(&self) -> ciyi::Result<Linker> {
        let linker = self.explorer.linker()?;
        let version = linker.review().wording_version();
        if self.checked_wording.swap(version, Ordering::Relaxed) != version {
            let job = Job::new(ciyi_cli::Terminal::default());
            self.explorer
                .workspace()
                .warn_of_outdated_senses(linker.review(), &job)?;
        }
        Ok(linker)
    }
}

// Python's keyword arguments are Rust's parameters.
#[allow(clippy::too_many_arguments)]
#[pymethods]
impl Workspace {
    #[new]
    #[pyo3(signature = (path = None, *, lexicon = None))]
    fn new(path: Option<PathBuf>, lexicon: Option<&str>) -> PyResult<Self> {
        let workspace = open(path)?.with_lexicon(lexicon);
        Ok(Self {
            explorer: Arc::new(Explorer::new(workspace)),
            checked_wording: AtomicU64::new(u64::MAX),
        })
    }

    /// The workspace's folder.
    #[getter]
    fn path(&self) -> PathBuf {
        self.explorer.workspace().root().into()
    }

    /// What it holds.
    fn info(&self, py: Python) -> Plain {
        plain(py, long(py, |job| self.explorer.workspace().info(job))?)
    }

    /// Removes a corpus, a model, a lexicon, its senses or the dictionary.
    #[pyo3(signature = (kind, name = None, *, force = false))]
    fn remove(&self, py: Python, kind: &str, name: Option<&str>, force: bool) -> Plain {
        let kind = parse(kind)?;
        plain(
            py,
            long(py, |job| {
                self.explorer.workspace().remove(kind, name, force, job)
            })?,
        )
    }

    /// Trains models on files or folders. `settings` are dim, window, negative, sample, epochs,
    /// min_count, rate, cbow, seed, pretokenized, keep_script, keep_duplicates and no_new_words.
    #[pyo3(signature = (corpus, unit = None, *, name = None, user_dict = None, encoding = None, skip_invalid = false,
        defaults = false, force = false, **settings))]
    fn train(
        &self,
        py: Python,
        corpus: OneOrMore<PathBuf>,
        unit: Option<OneOrMore<String>>,
        name: Option<String>,
        user_dict: Option<PathBuf>,
        encoding: Option<&str>,
        skip_invalid: bool,
        defaults: bool,
        force: bool,
        settings: Option<Bound<PyDict>>,
    ) -> Plain {
        let settings: String = py
            .import("json")?
            .call_method1("dumps", (settings.unwrap_or_else(|| PyDict::new(py)),))?
            .extract()?;
        let options = TrainOptions {
            units: unit.map_or(Ok(ciyi::Unit::ALL.into()), |names| {
                names.into_vec().iter().map(|name| parse(name)).collect()
            })?,
            name,
            read: reading(encoding, skip_invalid)?,
            settings: TrainSettings {
                user_dict,
                ..serde_json::from_str(&settings).map_err(invalid)?
            },
            defaults,
            force,
        };
        plain(
            py,
            long(py, |job| {
                self.explorer
                    .workspace()
                    .train(&corpus.into_vec(), &options, job)
            })?,
        )
    }

    /// Builds the model `blend`.
    #[pyo3(signature = (name = None, *, model = None, defaults = false, force = false))]
    fn blend(
        &self,
        py: Python,
        name: Option<&str>,
        model: Option<PathBuf>,
        defaults: bool,
        force: bool,
    ) -> Plain {
        let options = build_options(model, None, defaults, force)?;
        plain(
            py,
            long(py, |job| {
                self.explorer.workspace().blend(name, &options, job)
            })?,
        )
    }

    /// Stores a file of vectors as a model.
    #[pyo3(signature = (path, name, *, encoding = None, skip_invalid = false, force = false))]
    fn import_vectors(
        &self,
        py: Python,
        path: PathBuf,
        name: &str,
        encoding: Option<&str>,
        skip_invalid: bool,
        force: bool,
    ) -> Plain {
        let read = reading(encoding, skip_invalid)?;
        plain(
            py,
            long(py, |job| {
                self.explorer
                    .workspace()
                    .import_vectors(&path, name, read, force, job)
            })?,
        )
    }

    /// Writes a model in word2vec's format.
    #[pyo3(signature = (name, path, *, binary = false, force = false))]
    fn export_vectors(
        &self,
        py: Python,
        name: &str,
        path: PathBuf,
        binary: bool,
        force: bool,
    ) -> Plain {
        let format = if binary {
            ExportFormat::Binary
        } else {
            ExportFormat::Text
        };
        plain(
            py,
            long(py, |job| {
                self.explorer
                    .workspace()
                    .export_vectors(name, &path, format, force, job)
            })?,
        )
    }

    fn _model(&self, py: Python, name: Option<&str>) -> PyResult<Model> {
        quick(py, || self.explorer.model(name)).map(Model)
    }

    /// A page of a word's sentences in the corpus, and its collocates.
    #[pyo3(signature = (word, n = 20, page = 1, *, name = None))]
    fn concordance(
        &self,
        py: Python,
        word: &str,
        n: usize,
        page: usize,
        name: Option<&str>,
    ) -> Plain {
        plain(
            py,
            quick(py, || {
                ciyi::concordance(&self.explorer.workspace().corpus(name)?, word, page, n)
            })?,
        )
    }

    /// Imports a lexicon, or the Ministry of Education's dictionary.
    #[pyo3(signature = (path, *, name = None, encoding = None, skip_invalid = false, force = false))]
    fn import_wordnet(
        &self,
        py: Python,
        path: PathBuf,
        name: Option<&str>,
        encoding: Option<&str>,
        skip_invalid: bool,
        force: bool,
    ) -> Plain {
        let read = reading(encoding, skip_invalid)?;
        plain(
            py,
            long(py, |job| {
                self.explorer
                    .workspace()
                    .import_wordnet(&path, name, read, force, job)
            })?,
        )
    }

    /// The wordnet's entries for a word.
    fn senses(&self, py: Python, word: &str) -> Plain {
        plain(
            py,
            ciyi::entries(quick(py, || self.explorer.review())?.lexicon(), word).map_err(raise)?,
        )
    }

    /// Builds the sense vectors.
    #[pyo3(signature = (model = None, precision = None, *, defaults = false, force = false))]
    fn build_senses(
        &self,
        py: Python,
        model: Option<PathBuf>,
        precision: Option<&str>,
        defaults: bool,
        force: bool,
    ) -> Plain {
        let options = build_options(model, precision, defaults, force)?;
        plain(
            py,
            long(py, |job| {
                self.explorer.workspace().build_senses(&options, job)
            })?,
        )
    }

    /// All sense pairs of two lemmas, best first.
    #[pyo3(signature = (word, head, method = "best"))]
    fn rank(&self, py: Python, word: &str, head: &str, method: &str) -> Plain {
        let method = parse(method)?;
        plain(py, quick(py, || self.linker()?.rank(word, head, method))?)
    }

    /// Links that the wordnet lacks, most confident first.
    #[pyo3(signature = (n = None, method = "best"))]
    fn suggest(&self, py: Python, n: Option<usize>, method: &str) -> Plain {
        let method = parse(method)?;
        let mut links = long(py, |_| self.linker()?.suggest(method, Classical::default()))?;
        links.truncate(n.unwrap_or(usize::MAX));
        plain(py, links)
    }

    /// Someone who makes decisions in this workspace, by default under the login name.
    #[pyo3(signature = (name = None, *, settle = false, dry_run = false))]
    fn reviewer(&self, name: Option<String>, settle: bool, dry_run: bool) -> Reviewer {
        Reviewer::new(self.explorer.clone(), name, settle, dry_run)
    }

    /// The cards of a review queue, in the order in which to judge them.
    #[pyo3(signature = (status = "suggested", n = None, *, word = None, head = None, structure = None, confidence = None))]
    fn queue(
        &self,
        py: Python,
        status: &str,
        n: Option<usize>,
        word: Option<String>,
        head: Option<String>,
        structure: Option<String>,
        confidence: Option<f32>,
    ) -> Plain {
        let filter = QueueFilter {
            status: parse(status)?,
            word,
            head,
            structure,
            min_confidence: probability(confidence)?,
        };
        plain(py, quick(py, || self.explorer.queues()?.cards(&filter, n))?)
    }

    /// Every decision, or those about one sense, or those on links that are held back.
    #[pyo3(signature = (*, sense = None, unsettled = false))]
    fn log(&self, py: Python, sense: Option<&str>, unsettled: bool) -> Plain {
        if sense.is_some() && unsettled {
            return Err(invalid("give either sense or unsettled"));
        }
        let desk = self.explorer.desk().map_err(raise)?;
        let events = quick(py, || match (sense, unsettled) {
            (Some(id), _) => desk.history(id),
            (None, true) => desk.unsettled(),
            (None, false) => desk.whole_log(),
        });
        plain(py, events?)
    }

    /// A line for each decision that a new edition, a merge or an upgrade has put in doubt.
    fn stale(&self, py: Python) -> PyResult<Vec<String>> {
        quick(py, || Ok(self.explorer.review()?.stale()))
    }

    /// How the suggestions that were reviewed have fared.
    fn accuracy(&self, py: Python) -> Plain {
        plain(
            py,
            ReviewedAccuracy::of(&*quick(py, || self.explorer.review())?),
        )
    }

    /// Writes the whole log to a file, and says how many decisions it has.
    #[pyo3(signature = (path, *, force = false))]
    fn export_log(&self, py: Python, path: PathBuf, force: bool) -> PyResult<usize> {
        quick(py, || {
            self.explorer
                .desk()?
                .export(&path, Output::create(&path, force)?)
        })
    }

    /// Puts back from the backup the decisions that the log has lost, and returns them.
    fn restore_log(&self, py: Python) -> Plain {
        plain(py, quick(py, || self.explorer.desk()?.restore())?)
    }

    /// Writes the wordnet with what reviewers agree on, in the format of the file's extension.
    #[pyo3(signature = (path, *, unreviewed = false, force = false))]
    fn export_wordnet(&self, py: Python, path: PathBuf, unreviewed: bool, force: bool) -> Plain {
        let report = long(py, |job| {
            let format = WordnetFormat::of(&path)?;
            let output = Output::create(&path, force)?;
            self.explorer
                .workspace()
                .export_wordnet(format, unreviewed, output, job)
        });
        plain(py, report?)
    }

    /// The senses of a sentence's <marked> words, or of all its known words. A list of sentences
    /// gives a list of those.
    fn tag(&self, py: Python, text: OneOrMore<PyBackedStr>) -> Plain {
        let (is_one, sentences) = (matches!(text, OneOrMore::One(_)), text.into_vec());
        let tagged = long(py, |job| tag(self.linker()?.tagger()?, &sentences, job))?;
        if is_one {
            plain(py, &tagged[0])
        } else {
            plain(py, tagged)
        }
    }

    /// The files that a `Tagger` needs of this workspace, and the folder of its BERT.
    fn tagger_files(&self, py: Python) -> PyResult<(Vec<PathBuf>, PathBuf)> {
        quick(py, || self.explorer.workspace().tagger_files())
    }
}

/// The folder of a BERT, downloaded first if need be.
#[pyfunction]
pub fn model_folder(py: Python, model: Option<PathBuf>) -> PyResult<PathBuf> {
    let options = encoder_options(model, "int8")?;
    long(py, |job| options.folder(job))
}
