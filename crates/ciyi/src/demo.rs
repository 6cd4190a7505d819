//! A workspace to try things in, which needs no data.

use ciyi_base::{Job, Result};

use crate::catalogue::{Entry, Kind};
use crate::{BuildOptions, Workspace};

impl Workspace {
    /// Builds what is missing of the demo, in the folder `demo` of this workspace: the sample
    /// wordnet, its sense vectors and the model `bert`.
    pub fn demo(&self, options: &BuildOptions, job: &Job) -> Result<Workspace> {
        let demo = Workspace::new(self.root().join("demo"));
        // Nothing in it is anyone's work but the decisions, which stay.
        let options = BuildOptions {
            force: true,
            ..options.clone()
        };
        ciyi_wordnet::sample().save(demo.wordnet_slot()?.begin(job)?, false, job)?;
        demo.build_senses(&options, job)?;
        let senses = demo.entry(Kind::Senses, &demo.lexicon_name()?)?;
        let senses = senses.map(|senses| senses.provenance).unwrap_or_default();
        let has_same_bert = |model: Entry| {
            let model = model.provenance;
            model.encoder() == senses.encoder()
                && (model.weights.is_none() || model.weights == senses.weights)
        };
        let is_built = demo.entry(Kind::Model, "bert")?.is_some_and(has_same_bert);
        if !is_built || demo.model(Some("bert")).is_err() {
            let model = senses.encoder().map(String::from);
            demo.distil(&BuildOptions { model, ..options }, job)?;
        }
        Ok(demo)
    }
}
