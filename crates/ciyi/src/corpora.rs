//! The workspace's corpora, and the one that each model was trained on.

use ciyi_base::{Error, Generation, Manifest, Result, Slot, message};
use ciyi_corpus::{Corpus, CorpusInfo};

use crate::Workspace;
use crate::catalogue::{Kind, Source, are_same_contents};
use crate::workspace::{checked, prefixed, train_command};

const UNNAMED: &str = "corpus";

/// The name in the catalogue of the corpus of `train --name`.
pub(crate) fn corpus_name(name: Option<&str>) -> String {
    prefixed(name, UNNAMED)
}

/// The `--name` that a corpus was trained with.
fn given_name(corpus: &str) -> Option<&str> {
    corpus.strip_suffix(UNNAMED)?.strip_suffix('-')
}

/// The same for any two corpora with the same text, cut in the same way.
pub(crate) fn contents_of(info: &CorpusInfo) -> String {
    let script = if info.keep_script { "-script" } else { "" };
    let tokens = if info.pretokenized { "-tokens" } else { "" };
    let counts = info.counts;
    let text = format!("{:x}-{}{script}{tokens}", counts.checksum, counts.tokens);
    match counts.words_checksum {
        0 => text,
        words => format!("{text}/{words:x}"),
    }
}

fn open(generation: &Generation, manifest: Manifest<CorpusInfo>) -> Result<Corpus> {
    Corpus::open(generation, manifest.meta)
}

/// One generation of a corpus, current or retained.
pub(crate) struct StoredCorpus {
    slot: Slot,
    manifest: Manifest<CorpusInfo>,
}

impl StoredCorpus {
    pub fn generation(&self) -> &str {
        &self.manifest.generation
    }

    /// The files and folders that it was read from.
    pub fn paths(&self) -> &[String] {
        &self.manifest.meta.sources
    }

    pub fn open(&self) -> Result<Corpus> {
        self.slot.open_generation(self.manifest.clone(), open)
    }
}

impl Workspace {
    pub(crate) fn corpus_slot(&self, name: &str) -> Result<Slot> {
        let dir = self.root().join("corpora").join(checked(name)?);
        let rebuild = train_command(given_name(name));
        let what = message!("corpus", "语料库", "語料庫");
        let slot = Slot::new(dir, ciyi_corpus::FORMAT, what, rebuild);
        Ok(slot.with_transactions(self.root()))
    }

    /// Opens the corpus that was stored by training, or by training with this name.
    pub fn corpus(&self, name: Option<&str>) -> Result<Corpus> {
        self.filled_corpus_slot(name)?.open(open)
    }

    /// If the corpus is missing, the error offers the others.
    fn filled_corpus_slot(&self, name: Option<&str>) -> Result<Slot> {
        let slot = self.corpus_slot(&corpus_name(name))?;
        if slot.is_filled() {
            return Ok(slot);
        }
        let choice = |corpus: &String| match given_name(corpus) {
            Some(name) => format!("--name {name}"),
            None => "no --name".into(),
        };
        let choices: Vec<_> = self.names(Kind::Corpus)?.iter().map(choice).collect();
        let choices = choices.join(" or ");
        let train = train_command(name);
        Err(Error::Missing(match name {
            _ if choices.is_empty() => message!(
                "this workspace has no corpus yet; run `{train}`",
                "工作区里还没有语料库，请运行 `{train}`",
                "工作區裡還沒有語料庫，請執行 `{train}`"
            ),
            Some(name) => message!(
                "this workspace has no corpus \"{name}\"; give {choices}",
                "工作区里没有语料库“{name}”，请用 `ciyi info` 查看现有的",
                "工作區裡沒有語料庫「{name}」，請用 `ciyi info` 查看現有的"
            ),
            None => message!(
                "this workspace's corpora have names; give {choices}",
                "工作区里的语料库都有名称，请选一个用它训练的模型",
                "工作區裡的語料庫都有名稱，請選一個用它訓練的模型"
            ),
        }))
    }

    /// Opens the text that a model was trained on or, for another model, the corpus without a name.
    pub fn corpus_of(&self, model: &str) -> Result<Corpus> {
        self.stored_corpus_of(Some(model))?.open()
    }

    pub(crate) fn stored_corpus_of(&self, named: Option<&str>) -> Result<StoredCorpus> {
        let model = named.map_or_else(|| self.default_model(), |name| Ok(name.into()))?;
        let entry = self.read_entry(Kind::Model, &model)?;
        if entry.is_none() && named.is_some() {
            // For its error, which lists the models that there are.
            self.model(named)?;
        }
        let source = entry
            .as_ref()
            .and_then(|entry| entry.provenance.source(Kind::Corpus));
        let Some(source) = source else {
            let slot = self.filled_corpus_slot(None)?;
            let manifest = slot.open(|_, manifest| Ok(manifest))?;
            return Ok(StoredCorpus { slot, manifest });
        };
        self.find_corpus(&source.name, &source.contents)?
            .ok_or_else(|| {
                let train = train_command(given_name(&source.name));
                Error::Missing(message!(
                    "the corpus of the model \"{model}\" is gone; run `{train}`",
                    "模型“{model}”的语料库已不在，请运行 `{train}`",
                    "模型「{model}」的語料庫已不在，請執行 `{train}`"
                ))
            })
    }

    pub(crate) fn find_corpus(&self, name: &str, contents: &str) -> Result<Option<StoredCorpus>> {
        let slot = self.corpus_slot(name)?;
        let has_contents = |manifest: &Manifest<CorpusInfo>| {
            are_same_contents(&contents_of(&manifest.meta), contents)
        };
        let mut found = slot.manifest()?.filter(has_contents);
        if found.is_none() {
            found = slot.retained()?.into_iter().find(has_contents);
        }
        Ok(found.map(|manifest| StoredCorpus { slot, manifest }))
    }

    /// The corpus of a model of version 0.1.0, which recorded only what that held.
    pub(crate) fn source_holding(&self, info: &CorpusInfo) -> Result<Source> {
        let mut source = Source {
            kind: Kind::Corpus,
            name: UNNAMED.into(),
            generation: String::new(),
            contents: contents_of(info),
        };
        for name in self.names(Kind::Corpus)? {
            if let Ok(Some(found)) = self.find_corpus(&name, &source.contents) {
                source.generation = found.manifest.generation;
                source.name = name;
                break;
            }
        }
        Ok(source)
    }

    /// Removes the earlier texts that were retained for models which have since gone. What this
    /// fails to remove, the next call does.
    pub(crate) fn release_unused_corpora(&self) {
        for name in self.names(Kind::Corpus).unwrap_or_default() {
            let _ = self.release_unused(&name);
        }
    }

    fn release_unused(&self, name: &str) -> Result<()> {
        let slot = self.corpus_slot(name)?;
        let retained = slot.retained::<CorpusInfo>()?;
        if retained.is_empty() {
            return Ok(());
        }
        let mut used = Vec::new();
        for entry in self.entries()? {
            if let Some(source) = entry.provenance.source(Kind::Corpus)
                && let Some(corpus) = self.find_corpus(&source.name, &source.contents)?
            {
                used.push(corpus.manifest.generation);
            }
        }
        for manifest in retained
            .iter()
            .filter(|manifest| !used.contains(&manifest.generation))
        {
            slot.release(&manifest.generation);
        }
        Ok(())
    }
}
