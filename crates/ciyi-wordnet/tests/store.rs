//! What a stored lexicon keeps from one import, and one format, to the next.

mod support;

use std::fs;
use std::path::{Path, PathBuf};

use ciyi_base::{Job, Slot};
use ciyi_wordnet::{Lexicon, Saved, Summary};
use tempfile::tempdir;

use support::{contents, export_xml, import, pair, read};

fn save(lexicon: &Lexicon, slot: &Slot) -> Saved {
    let job = Job::default();
    let draft = slot.begin(&job).unwrap();
    lexicon.save(draft, true, &job).unwrap().saved
}

fn stored_summary(slot: &Slot) -> Summary {
    slot.manifest().unwrap().unwrap().meta
}

/// A file that the release with format 1 imported, or the slot that it wrote for one.
fn format1(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/format1")
        .join(name)
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

#[test]
fn format_1_opens_with_synsets_and_keeps_its_fingerprint() {
    // In the WN-LMF file, the synset's members differ in class, so no links could give it.
    for (folder, file) in [("table", "table.csv"), ("lmf", "lmf.xml")] {
        let dir = tempdir().unwrap();
        copy(&format1(folder), dir.path());
        let slot = ciyi_wordnet::slot(dir.path().into());
        let fingerprint = stored_summary(&slot).fingerprint;
        let stored = Lexicon::load(&slot).unwrap();
        let fresh = import(&format1(file));
        assert_eq!(stored.fingerprint(), fingerprint);
        assert_eq!(stored.name(), fresh.name());
        assert!(stored.senses().eq(fresh.senses()));
        assert_eq!(contents(&stored), contents(&fresh));
        assert!(stored.has_hypernym(pair(&stored, "a1", "b2")), "{file}");

        // First over format 1, and then over what that wrote.
        for _ in 0..2 {
            assert_eq!(save(&fresh, &slot), Saved::Unchanged, "{file}");
            assert_eq!(Lexicon::load(&slot).unwrap().fingerprint(), fingerprint);
            assert_eq!(stored_summary(&slot), stored.summary());
        }
    }
}

#[test]
fn a_name_passes_to_editions_and_not_to_strangers() {
    let dir = tempdir().unwrap();
    let slot = ciyi_wordnet::slot(dir.path().into());
    let stranger = read("t.csv", "id,lemma,definition\n1,貓,甲\n");
    let first = read("t.csv", "id,lemma,definition\n1,冷,甲\n");
    let newer = read("t.csv", "id,lemma,definition\n1,冷,乙\n2,熱,丙\n");
    let foreign = export_xml(&first, &[]).replace("ciyi:table", "ciyi:wn-lmf");
    let converted = read("t.xml", foreign);
    assert_ne!(newer.name(), first.name());

    save(&stranger, &slot);
    assert_eq!(Lexicon::load(&slot).unwrap().replaced(), None);
    for (lexicon, saved) in [
        (&first, Saved::Replaced),
        (&newer, Saved::Updated),
        (&newer, Saved::Unchanged),
        (&converted, Saved::Replaced),
    ] {
        assert_eq!(save(lexicon, &slot), saved);
        let stored = Lexicon::load(&slot).unwrap();
        assert_eq!(stored.name(), first.name());
        assert_eq!(stored.replaced(), Some(stranger.name()));
        assert_eq!(stored_summary(&slot).name, first.name());
    }
}
