//! A workspace to try things in, which needs no data.

use ciyi_base::{Error, Job, Result};
use ciyi_vectors::Origin;

use crate::{EncoderOptions, Workspace};

impl Workspace {
    /// Builds what is missing of the demo, in the folder `demo` of this workspace: the sample
    /// wordnet, its sense vectors and the model `bert`.
    pub fn demo(&self, options: &EncoderOptions, job: &Job) -> Result<Workspace> {
        let demo = Workspace::new(self.root().join("demo"));
        ciyi_wordnet::sample().save(demo.wordnet_slot()?.begin(job)?, false, job)?;
        demo.build_senses(options, job)?;
        let origin = Origin::Distilled {
            encoder: options.name(),
        };
        match demo.model(Some("bert")) {
            Ok(model) if model.info().origin == origin => {}
            Ok(_) | Err(Error::Missing(_) | Error::Corrupt { .. }) => {
                drop(demo.distil(options, true, job)?)
            }
            Err(error) => return Err(error),
        }
        Ok(demo)
    }
}
