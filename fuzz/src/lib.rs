//! What the fuzzers in `bin/` share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ciyi_base::{Job, Output};
use ciyi_wordnet::Format;

/// A file with these contents, in this process's own folder.
pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Whatever imports can be checked, and what is exported of it imports again.
pub fn round_trip(path: &Path) {
    let import = |path: &Path| ciyi_wordnet::import(path, Default::default(), &Job::default());
    let Ok((lexicon, _)) = import(path) else {
        return;
    };
    lexicon.check();
    let out = file("out.xml", b"");
    if lexicon
        .export(&[], Format::WnLmf, Output::create(&out, true).unwrap())
        .is_ok()
    {
        let (back, _) = import(&out).unwrap();
        assert_eq!(back.sense_count(), lexicon.sense_count());
        assert_eq!(back.synsets().count(), lexicon.synsets().count());
    }
}
