//! Miniature lexicons, and what should hold of their exports.

// Each test file uses a part of this.
#![allow(dead_code)]

use std::fs;
use std::path::Path;

use ciyi_base::{Job, Output};
use ciyi_wordnet::{Change, Edit, Format, Lexicon, Link, Relation, SenseIndex, SensePair};

pub fn import(path: &Path) -> Lexicon {
    let imported = ciyi_wordnet::import(path, Default::default(), &Job::default());
    imported.unwrap().0
}

/// Imports a file with this name and these contents.
pub fn read(name: &str, contents: impl AsRef<[u8]>) -> Lexicon {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join(name);
    fs::write(&path, contents).unwrap();
    import(&path)
}

/// An export in the format that `name` gives.
pub fn export(base: &Lexicon, edits: &[Edit], name: &str) -> Vec<u8> {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join(name);
    let output = Output::create(&path, false).unwrap();
    base.export(edits, Format::of(&path).unwrap(), output)
        .unwrap();
    fs::read(path).unwrap()
}

pub fn export_xml(base: &Lexicon, edits: &[Edit]) -> String {
    String::from_utf8(export(base, edits, "out.xml")).unwrap()
}

/// A WN-LMF file that ciyi did not write.
pub fn lmf(body: &str) -> String {
    format!(
        "<LexicalResource>\n<Lexicon id=\"t\" label=\"t\" language=\"zh\" email=\"\" license=\"x\" \
         version=\"1\">\n{body}</Lexicon></LexicalResource>\n"
    )
}

/// The entry of a noun with one sense.
pub fn entry(id: &str, lemma: &str, synset: &str) -> String {
    format!(
        "<LexicalEntry id=\"e-{id}\"><Lemma writtenForm=\"{lemma}\" partOfSpeech=\"n\"/>\
         <Sense id=\"{id}\" synset=\"{synset}\"/></LexicalEntry>\n"
    )
}

pub fn pair(lexicon: &Lexicon, source: &str, target: &str) -> SensePair {
    SensePair::new(
        lexicon.index_of(source).unwrap(),
        lexicon.index_of(target).unwrap(),
    )
}

pub fn edit(change: Change, relation: Relation, pair: SensePair) -> Edit {
    Edit {
        pair,
        relation,
        change,
        reviewers: "安".into(),
        time: "2025-01-02T03:04:05Z".into(),
        method: "manual".into(),
        confidence: None,
        note: String::new(),
    }
}

/// The lexicon that an export with these edits should give back.
pub fn apply(base: &Lexicon, edits: &[Edit]) -> Lexicon {
    let mut lexicon = base.clone();
    let of_kind = |change| edits.iter().filter(move |edit| edit.change == change);
    for edit in of_kind(Change::Retracted) {
        lexicon.remove_link(&Link::new(edit.relation, edit.pair));
    }
    for edit in of_kind(Change::Accepted) {
        match edit.relation {
            Relation::Synonym => lexicon.join(edit.pair),
            relation => lexicon.add_link(Link::new(relation, edit.pair)),
        }
    }
    lexicon
}

/// Each sense with its synset and its neighbours, in no format's own order.
pub fn contents(lexicon: &Lexicon) -> Vec<String> {
    let describe = |sense: SenseIndex| {
        let members = lexicon.synset(sense).members().iter();
        let mut synset: Vec<_> = members.map(|&member| &lexicon[member].id).collect();
        synset.sort();
        let neighbours = lexicon.neighbours(sense).into_iter();
        let mut links: Vec<_> = neighbours
            .map(|n| (n.relation, &lexicon[n.sense].id))
            .collect();
        links.sort();
        format!("{:?} {synset:?} {links:?}", lexicon[sense])
    };
    let mut senses: Vec<_> = lexicon.indexes().map(describe).collect();
    senses.sort();
    senses
}
