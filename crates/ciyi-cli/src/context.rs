//! What every command works with.

use ciyi::{Job, Workspace};

use crate::printer::Printer;

pub struct Context {
    pub workspace: Workspace,
    pub job: Job,
    pub out: Printer,
}
