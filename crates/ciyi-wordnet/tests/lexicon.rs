//! Importing, searching and storing miniature lexicons.

use std::fs;
use std::path::Path;

use ciyi_base::{Job, Result};
use ciyi_wordnet::{ImportReport, Lexicon, Relation, Saved, SenseIndex, Stated, WordClass};
use serde_json::{Value, json};
use tempfile::tempdir;

fn import(path: &Path) -> Result<(Lexicon, ImportReport)> {
    ciyi_wordnet::import(path, Default::default(), &Job::default())
}

fn table(text: &str) -> Result<Lexicon> {
    let dir = tempdir().unwrap();
    let path = dir.path().join("t.csv");
    fs::write(&path, text).unwrap();
    Ok(import(&path)?.0)
}

fn assert_fails<T: std::fmt::Debug>(result: Result<T>, part: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(part), "{message}");
}

fn write_export(dir: &Path) {
    let sense = |id: &str, lemma: &str, relations: Value| {
        json!({"cwn_id": id, "lemma": lemma, "zhuyin": null, "pos": "nom,VC", "definition": "某義。",
               "examples": [format!("說<{lemma}>")], "relations": relations})
    };
    let first = json!({"琴": [
        sense("01", "琴", json!({"hyponym": [["風琴", "03"], ["口琴", "0['4']01"]]})),
        sense("02", "琴", json!({"synonym": [["琴", "02"], ["", "99"]], "cousin": [["琴", "01"]]})),
        sense("02", "琴", json!({})),
        sense("", "琴", json!({})),
    ]});
    let second = json!({
        "風琴": [sense("03", "風琴", json!({"hypernym": [["琴", "01"], ["琴", "01"]]}))],
        "口琴": [{"cwn_id": "0['4']01", "lemma": "口琴", "zhuyin": "ㄎㄡˇ\u{3000}ㄑㄧㄣˊ"}],
    });
    let map = json!({"琴": 0, "風琴": 1, "口琴": 1});
    for (name, json) in [
        ("cwn_web_data_0", first),
        ("cwn_web_data_1", second),
        ("word_map", map),
    ] {
        fs::write(dir.join(format!("{name}.json")), json.to_string()).unwrap();
    }
}

#[test]
fn imports_the_cwn_export_and_reports_its_faults() {
    let dir = tempdir().unwrap();
    write_export(dir.path());
    let (lexicon, report) = import(dir.path()).unwrap();
    let findings = report.findings.iter();
    let found: Vec<_> = findings
        .map(|f| (f.code.code(), f.count, &*f.sample))
        .collect();
    let odd = "0['4']01";
    let expected = [
        ("one-sided-link", 1, odd),
        ("no-example", 1, odd),
        ("no-definition", 1, odd),
        ("odd-id", 1, odd),
        ("unnamed-sense", 1, ""),
        ("repeated-id", 1, "02"),
        ("dangling-link", 1, "02"),
        ("self-link", 1, "02"),
        ("repeated-link", 1, "03"),
        ("unknown-relation", 1, "02"),
    ];
    assert_eq!(found, expected);
    assert_eq!(lexicon.lemmas().collect::<Vec<_>>(), ["琴", "口琴", "風琴"]);
    assert_eq!(
        lexicon.sense(odd).unwrap().zhuyin.as_deref(),
        Some("ㄎㄡˇ ㄑㄧㄣˊ")
    );
    assert_eq!(lexicon.sense("01").unwrap().class(), WordClass::Verb);
    let stated: Vec<_> = lexicon.links().map(|link| link.stated).collect();
    assert_eq!(stated, [Stated::AtTarget, Stated::Fully]);
    let [head, _, harmonica, organ] = [0, 1, 2, 3].map(SenseIndex::new);
    assert_eq!(lexicon.related(harmonica, Relation::Hypernym), [head]);
    assert_eq!(lexicon.related(head, Relation::Hyponym), [harmonica, organ]);
    assert_eq!(lexicon.broken_links().len(), 2);
}

#[test]
fn refuses_an_incomplete_export() {
    let dir = tempdir().unwrap();
    assert_fails(import(dir.path()), "has no cwn_web_data_N.json");
    write_export(dir.path());
    let last = dir.path().join("cwn_web_data_1.json");
    assert_fails(import(&last), "name its folder");
    fs::write(&last, "{\"風琴\": [").unwrap();
    assert_fails(
        import(dir.path()),
        "cwn_web_data_1.json: this is not as CWN exports it",
    );
    fs::remove_file(&last).unwrap();
    assert_fails(import(dir.path()), "cwn_web_data_1.json: this part");
}

#[test]
fn imports_a_table() {
    let text = "My words\nDefinition;Antonym;LEMMA;examples;id\n溫度低;b;冷;好<冷> | 天冷了;a\n溫度高;a;熱;;b\n";
    let lexicon = table(text).unwrap();
    assert_eq!(
        lexicon.sense("a").unwrap().examples[1].sentence.to_string(),
        "天<冷>了"
    );
    assert_eq!(lexicon.links().count(), 1);
    let [cold, hot] = [0, 1].map(SenseIndex::new);
    assert_eq!(lexicon.related(hot, Relation::Antonym), [cold]);
    assert_fails(table("lemma,definition\n"), "no senses");
    assert_fails(
        table("lemma,definition\n,空\n"),
        "line 2: the row has no lemma",
    );
    assert_fails(
        table("id,lemma,definition\na,冷,甲\na,熱,乙\n"),
        "line 3: the sense a is on line 2",
    );
}

#[test]
fn a_query_finds_the_lemmas_that_it_may_stand_for() {
    let lemmas = "發 髮 後 后 台灣 看著 电脑 lag";
    let rows: String = lemmas
        .split(' ')
        .map(|lemma| format!("{lemma},某義\n"))
        .collect();
    let lexicon = table(&format!("lemma,definition\n{rows}")).unwrap();
    let cases = [
        ("发", "發 髮"),
        ("髮", "髮"),
        ("發", "發"),
        ("后", "后 後"),
        ("後", "後"),
        ("臺灣", "台灣"),
        ("台湾", "台灣"),
        ("看着", "看著"),
        (" 電腦 ", "电脑"),
        ("Lag", "lag"),
        ("貓", ""),
        ("", ""),
    ];
    for (query, lemmas) in cases {
        assert_eq!(lexicon.lookup(query).join(" "), lemmas, "{query}");
    }
}

#[test]
fn a_workspace_holds_one_lexicon() {
    let dir = tempdir().unwrap();
    let slot = ciyi_wordnet::slot(dir.path().into());
    let save = |lexicon: &Lexicon, force| {
        let job = Job::default();
        let stored = lexicon.save(slot.begin(&job).unwrap(), force, &job);
        stored.map(|stored| stored.saved)
    };
    assert_fails(Lexicon::load(&slot), "ciyi wordnet import");

    let first = table("id,lemma,definition\n1,冷,甲\n").unwrap();
    let newer = table("id,lemma,definition\n1,冷,乙\n2,熱,丙\n").unwrap();
    let stranger = table("id,lemma,definition\n1,貓,甲\n").unwrap();
    assert_eq!(save(&first, false).unwrap(), Saved::Created);
    assert_eq!(save(&first, false).unwrap(), Saved::Unchanged);
    assert_eq!(save(&newer, false).unwrap(), Saved::Updated);
    assert_fails(save(&stranger, false), "--force");
    assert_fails(save(&ciyi_wordnet::sample(), false), "--force");
    assert!(Lexicon::load(&slot).unwrap().senses().eq(newer.senses()));

    let generation = dir.path().join(slot.current().unwrap().unwrap());
    fs::write(generation.join("lexicon.safetensors"), "damage").unwrap();
    assert_fails(Lexicon::load(&slot), "is damaged");
    assert_eq!(save(&first, false).unwrap(), Saved::Updated);
    assert_eq!(save(&stranger, true).unwrap(), Saved::Replaced);
    assert_eq!(Lexicon::load(&slot).unwrap().lookup("猫"), ["貓"]);
}

#[test]
fn the_sample_has_no_faults() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/sample.tsv");
    let (lexicon, report) = import(&path).unwrap();
    assert_eq!(report.findings, []);
    assert_eq!(lexicon.fingerprint(), ciyi_wordnet::sample().fingerprint());
}
