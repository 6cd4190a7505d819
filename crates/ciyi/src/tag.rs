//! Opening a workspace's tagger, and running it on lines and files.

use std::path::{Path, PathBuf};

use ciyi_base::{Error, Job, Output, ReadOptions, Result, Stage, Steps, TextReader, message};
use ciyi_bert::empty_mark;
use ciyi_senses::{Classifier, Tagged};
use ciyi_wordnet::Lexicon;

use crate::Workspace;

/// Gives the sense of each word of a sentence.
pub struct Tagger(pub(crate) ciyi_senses::Tagger);

impl Workspace {
    /// Opens the tagger. `model` names a copy of the BERT that built the sense vectors. It warns
    /// if some are out of date.
    pub fn tagger(&self, model: Option<&str>, job: &Job) -> Result<Tagger> {
        let review = self.review()?;
        let tagger = self.tagger_of(review.base().clone(), model)?;
        self.warn_of_outdated_senses(&review, job).map(|()| tagger)
    }

    pub(crate) fn tagger_of(&self, lexicon: Lexicon, model: Option<&str>) -> Result<Tagger> {
        let classifier = Classifier::open(&self.senses_slot()?, &lexicon)?;
        let meta = classifier.meta();
        let model = model.unwrap_or(&meta.model).to_owned();
        let encoder = self.cached_encoder(&model, meta.precision)?;
        ciyi_senses::Tagger::new(lexicon, classifier, encoder, &model).map(Tagger)
    }

    /// The files of this workspace that tagging needs, and then the folder of its BERT.
    pub fn tagger_files(&self) -> Result<(Vec<PathBuf>, PathBuf)> {
        let Tagger(tagger) = self.tagger(None, &Job::default())?;
        let model = ciyi_fetch::cached_model(&tagger.classifier().meta().model)?;
        let log = Some(self.desk()?.log_path().to_owned()).filter(|log| log.exists());
        let stored = [
            self.wordnet_slot()?.files(&[ciyi_wordnet::FILE])?,
            self.senses_slot()?.files(&ciyi_senses::TAGGER_FILES)?,
        ];
        Ok((stored.into_iter().flatten().chain(log).collect(), model))
    }
}

impl Tagger {
    /// The lexicon whose senses it chooses among.
    pub fn lexicon(&self) -> &Lexicon {
        self.0.lexicon()
    }

    /// Tags each line's `<marked>` words or, in a line with no mark, every word that the wordnet has.
    /// The stage advances by lines.
    pub fn tag(&self, lines: &[&str], stage: &Stage) -> Result<Vec<Vec<Tagged>>> {
        let fault = |at| {
            let line = at + 1;
            let advice = empty_mark();
            Error::Invalid(message!(
                "line {line}: {advice}",
                "第 {line} 行：{advice}",
                "第 {line} 行：{advice}",
                [advice]
            ))
        };
        let mut tagged = Vec::new();
        for batch in self.0.tag(lines, stage, fault) {
            tagged.extend(batch?);
        }
        Ok(tagged)
    }

    /// Streams a file, and writes what `render` makes of each line's words.
    pub fn tag_file(
        &self,
        path: &Path,
        options: ReadOptions,
        render: impl Fn(&[Tagged]) -> String,
        output: &mut Output,
        job: &Job,
    ) -> Result<()> {
        let mut reader = TextReader::open(path, options)?;
        let mut invalid = 0;
        // A bar would break into the lines of someone who is typing them.
        let stage = path
            .metadata()
            .map(|file| job.stage("Tagging", Steps::Bytes(file.len())))
            .unwrap_or_default();
        while let Some(block) = reader.next_lines()? {
            let lines: Vec<_> = block.lines().map(|(_, line)| line).collect();
            let fault = |at| Error::at_line(path, block.first_line + at as u64, empty_mark());
            for batch in self.0.tag(&lines, &job.silent_stage(), fault) {
                let batch = batch?;
                for words in &batch {
                    output.put((render(words) + "\n").as_bytes())?;
                }
                output.flush()?;
                stage.advance(block.file_bytes * batch.len() as u64 / lines.len() as u64)?;
            }
            invalid += block.invalid_lines;
        }
        TextReader::warn_of_invalid(path, invalid, job);
        Ok(())
    }
}
