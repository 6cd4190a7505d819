//! A synset stays a synset from import to export.

mod support;

use ciyi_wordnet::{Change, Lexicon, Relation, Scope, Sense};

use support::{apply, contents, edit, entry, export, export_xml, lmf, pair, read};

/// Two synsets of two members, one above the other, and a third with one.
fn drinks() -> Lexicon {
    let entries = [
        entry("a1", "紅茶", "A"),
        entry("a2", "紅茶葉", "A"),
        entry("b1", "茶", "B"),
        entry("b2", "茗", "B"),
        entry("c1", "茶水", "C"),
    ];
    let synsets = r#"<Synset id="A" ili=""><Definition>發酵的茶</Definition><SynsetRelation relType="hypernym" target="B"/></Synset>
<Synset id="B" ili="" members="b1 b2"><Definition>一種飲料</Definition><SynsetRelation relType="hyponym" target="A"/></Synset>
<Synset id="C" ili="i7" members="c1"><Definition>泡好的茶</Definition><Example>倒茶水。</Example></Synset>
"#;
    read("t.xml", lmf(&(entries.concat() + synsets)))
}

#[test]
fn a_relation_between_synsets_is_one_link() {
    let lexicon = drinks();
    let links: Vec<_> = lexicon
        .links()
        .map(|link| (link.pair(), link.scope))
        .collect();
    assert_eq!(links, [(pair(&lexicon, "a1", "b1"), Scope::Synsets)]);
    assert!(lexicon.has_hypernym(pair(&lexicon, "a2", "b2")));
}

#[test]
fn a_retraction_takes_the_link_from_every_member() {
    let base = drinks();
    let edits = [edit(
        Change::Retracted,
        Relation::Hypernym,
        pair(&base, "a1", "b1"),
    )];
    assert!(!apply(&base, &edits).has_hypernym(pair(&base, "a2", "b2")));
    assert!(!export_xml(&base, &edits).contains("SynsetRelation"));
}

#[test]
fn accepted_synonyms_go_out_as_one_synset() {
    let base = drinks();
    let edits = [edit(
        Change::Accepted,
        Relation::Synonym,
        pair(&base, "b2", "c1"),
    )];
    let xml = export_xml(&base, &edits);
    for part in [
        r#"<Synset id="C" ili="i7" members="c1 b1 b2">"#,
        r#"relType="hypernym" target="C""#,
        r#"dc:type="synonym" target="c1" status="accepted" dc:contributor="安""#,
    ] {
        assert!(xml.contains(part), "{part} is not in {xml}");
    }
    assert!(!xml.contains("\"B\""), "{xml}");
    assert_eq!(
        contents(&read("out.xml", xml)),
        contents(&apply(&base, &edits))
    );
}

#[test]
fn a_correction_leaves_the_rest_of_its_synset_alone() {
    let mut base = drinks();
    base.define(Sense::typed("b2", "茗", "VC", "喝茶", &[]));
    let xml = export_xml(&base, &[]);
    assert!(xml.contains(&entry("b1", "茶", "B")), "{xml}");
    assert!(
        xml.contains(r#"writtenForm="茗" partOfSpeech="v""#),
        "{xml}"
    );
    assert_eq!(contents(&read("out.xml", xml)), contents(&base));
}

#[test]
fn a_chain_of_synonym_links_merges_nothing() {
    let table = "id,lemma,definition,synonym\na,甲,一,b\nb,乙,二,c\nc,丙,三,\n";
    let lexicon = read("t.csv", table);
    let sizes: Vec<_> = lexicon
        .synsets()
        .map(|synset| synset.members().len())
        .collect();
    assert_eq!(sizes, [2, 1]);
}

/// A synset of this many members, below one of a single member.
fn large_synset(members: usize, definition: &str) -> String {
    let entries = (0..members).map(|n| entry(&format!("s{n}"), &format!("w{n}"), "A"));
    let synsets = format!(
        r#"<Synset id="A" ili=""><Definition>{definition}</Definition><SynsetRelation relType="hypernym" target="B"/></Synset><Synset id="B" ili=""/>"#
    );
    lmf(&(entries.collect::<String>() + &entry("top", "物", "B") + &synsets))
}

#[test]
fn a_large_synset_needs_no_links_between_its_members() {
    const MEMBERS: usize = 20_000;
    let base = read("t.xml", large_synset(MEMBERS, "某物"));
    assert_eq!(base.links().count(), 1);
    let image = read("out.pyobj", export(&base, &[], "out.pyobj"));
    let own_lmf = export_xml(&image, &[]);
    assert!(own_lmf.len() < 500 * MEMBERS);
    let back = read("out.xml", own_lmf);
    assert_eq!(back.links().count(), 1);
    assert_eq!(back.neighbours(back.index_of("s7").unwrap()).len(), MEMBERS);
}

#[test]
fn a_synset_whose_text_would_fill_the_memory_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("t.xml");
    std::fs::write(&path, large_synset(500, &"a".repeat(100_000))).unwrap();
    let result = ciyi_wordnet::import(&path, Default::default(), &Default::default());
    let message = result.unwrap_err().to_string();
    assert!(
        message.contains("line") && message.contains("the synset A"),
        "{message}"
    );
}
