//! How does Python call ciyi? `python/ciyi/_ciyi.pyi` describes this module.

mod call;
mod matrix;
mod review;
mod text;
mod vectors;
mod workspace;

#[pyo3::pymodule]
mod _ciyi {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        call::set_threads,
        review::Reviewer,
        text::{Encoder, Tagger, segment_lines},
        vectors::Model,
        workspace::{Workspace, model_folder},
    };

    /// The `ciyi` command.
    #[pyfunction]
    fn main(py: Python) -> PyResult<u8> {
        let args: Vec<std::ffi::OsString> = py.import("sys")?.getattr("argv")?.extract()?;
        Ok(py.detach(|| ciyi_cli::main(args)))
    }
}
