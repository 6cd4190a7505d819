//! The wordnet's formats, in and out, and `wordnet check`.

use serde_json::{Value, json};

use crate::support::{Sandbox, column};
use crate::wordnet::imported;

/// WN-LMF 1.0, with things that ciyi has no use for.
pub const LMF: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">
<Lexicon id="t" label="Test" language="zh" email="" license="none" version="1">
<!-- a comment -->
<LexicalEntry id="e1"><Lemma writtenForm="茶" partOfSpeech="n"/><Form writtenForm="荼"/>
<Sense id="s1" synset="y1"><Count>7</Count></Sense></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="红茶" partOfSpeech="n"/><Sense id="s2" synset="y2"/></LexicalEntry>
<Synset id="y1" ili="i1" partOfSpeech="n"><Definition>一种饮料</Definition><Example>他在喝茶。</Example></Synset>
<Synset id="y2" ili="" partOfSpeech="n"><Definition>发酵的茶</Definition></Synset>
</Lexicon>
</LexicalResource>
"#;

fn entries(sandbox: &Sandbox) -> [Value; 3] {
    ["琴", "鋼琴", "木琴"].map(|word| sandbox.json(&format!("wordnet show {word}")))
}

#[test]
fn a_lexicon_comes_back_with_its_ids_and_decisions() {
    let sandbox = imported();
    sandbox.ok("relations accept 04 02");
    sandbox.ok("relations reject 06 02");
    for file in ["out.xml", "out.pyobj"] {
        let report = sandbox.json(&format!("wordnet export {file}"));
        assert_eq!([&report["accepted"], &report["retracted"]], [1, 1]);
        let other = Sandbox::new();
        other.write(file, sandbox.read(file));
        other.ok(&format!("wordnet import {file}"));
        assert_eq!(entries(&other), entries(&sandbox), "{file}");
    }
}

#[test]
fn a_table_of_links_has_their_provenance_as_text() {
    let sandbox = imported();
    sandbox.ok("relations accept 04 02 --reviewer 安 --note =1+1");
    sandbox.ok("wordnet export links.tsv");
    let table = String::from_utf8(sandbox.read("links.tsv")).unwrap();
    let row = table.lines().nth(1).unwrap();
    assert!(
        row.starts_with("04\t鋼琴\t")
            && row.contains("\taccepted\t安\t")
            && row.ends_with("\t'=1+1"),
        "{row}"
    );
}

#[test]
fn an_imported_file_keeps_all_that_it_held() {
    let sandbox = Sandbox::new();
    sandbox.write("in.xml", LMF);
    sandbox.ok("wordnet import in.xml");
    assert_eq!(
        sandbox.json("wordnet show 茶")[0]["senses"][0]["examples"],
        json!(["他在喝<茶>。"])
    );
    sandbox.ok("relations accept s2 s1");
    let xml = sandbox.ok("wordnet export -");
    let kept: String = xml
        .lines()
        .filter(|line| !line.starts_with("<SynsetRelation"))
        .collect();
    assert!(
        kept.ends_with(&LMF.lines().skip(3).collect::<String>()),
        "{xml}"
    );
    for part in [
        "WN-LMF-1.4.dtd",
        r#"relType="hypernym" target="y1""#,
        r#"relType="hyponym" target="y2""#,
    ] {
        assert!(xml.contains(part), "{part}");
    }
}

#[test]
fn nothing_in_a_file_is_run_or_expanded() {
    let sandbox = Sandbox::new();
    sandbox.write("code.pyobj", b"\x80\x02cbuiltins\nlist\n)R.");
    sandbox.fails("wordnet import code.pyobj", &["nothing in it is ever run"]);
    sandbox.write("entity.xml", "<!DOCTYPE a [<!ENTITY b \"c\">]><a>&b;</a>");
    sandbox.fails("wordnet import entity.xml", &["entities"]);
    sandbox.write("deep.xml", "<a>".repeat(100_000));
    sandbox.fails("wordnet import deep.xml", &["too deeply"]);
    sandbox.write(
        "deep.pyobj",
        [&b"\x80\x02)"[..], &[0x85; 100_000], b"."].concat(),
    );
    sandbox.fails("wordnet import deep.pyobj", &["no CwnGraph image"]);
    // One node with a long definition, under ten thousand ids.
    let node = [
        &b"\x80\x04}(N}(\x8c\x09node_type\x8c\x05sense\x8c\x03defX\0\0\x01\0"[..],
        &[b'a'; 1 << 16],
        b"u\x94",
    ]
    .concat();
    sandbox.write(
        "wide.pyobj",
        [node, b"Nh\0".repeat(10_000), b"u}\x86.".into()].concat(),
    );
    sandbox.fails("wordnet import wide.pyobj", &["repeats its values"]);
}

#[test]
fn check_gives_each_problem_its_code() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "id,lemma,pos,definition,examples,hypernym\na,甲,Na,一,<甲>,b\nb,乙,Na,二,<乙>,a z\nc,丙,VC,三,,a\n");
    sandbox.ok("wordnet import t.csv");
    assert_eq!(
        column(&sandbox.json("wordnet check"), "code"),
        [
            "cycle",
            "dangling-link",
            "hypernym-across-pos",
            "no-example"
        ]
    );
}

#[test]
fn a_verdict_on_synsets_is_the_same_in_the_workspace_and_the_export() {
    let sandbox = Sandbox::new();
    let synonym = r#"<LexicalEntry id="e3"><Lemma writtenForm="茗" partOfSpeech="n"/><Sense id="s3" synset="y1"/></LexicalEntry>"#;
    let hypernym = r#"<SynsetRelation relType="hypernym" target="y1"/>"#;
    let xml = LMF
        .replace("<!-- a comment -->", synonym)
        .replace("的茶</Definition>", &format!("的茶</Definition>{hypernym}"));
    sandbox.write("in.xml", xml);
    assert_eq!(sandbox.json("wordnet import in.xml")["links"], 1);
    sandbox.ok("relations reject s2 s1");
    let shown = sandbox.ok("wordnet show 红茶");
    assert!(!shown.contains('茗'), "{shown}");
    let xml = sandbox.ok("wordnet export -");
    assert!(!xml.contains("SynsetRelation"), "{xml}");
}
