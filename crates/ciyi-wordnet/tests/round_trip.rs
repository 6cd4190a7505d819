//! An export, read back, is the lexicon with its edits, whatever its ids, text and links.

mod support;

use ciyi_wordnet::{Change, Edit, Lexicon, Relation, Sense, SenseIndex, SensePair};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestCaseResult};

use support::{apply, contents, edit, export, lmf, read};

/// The most senses, or synsets, that a lexicon has. Few, so that edits often meet.
const SIZE: usize = 8;
const LEMMA: &str = "[琴茶𠮷]{1,2}";
const POS: &str = "Na|Na|VC|nom,VC|";
const DEFINITION: &str = "[a义&<>\"',;]{0,3}";

#[derive(Clone, Debug)]
struct Wording {
    lemma: String,
    pos: String,
    definition: String,
    has_example: bool,
}

prop_compose! {
    fn wording()(lemma in LEMMA, pos in POS, definition in DEFINITION, has_example: bool) -> Wording {
        Wording { lemma, pos, definition, has_example }
    }
}

impl Wording {
    fn examples(&self, lemma: &str) -> Vec<String> {
        Vec::from_iter(self.has_example.then(|| format!("&<{lemma}>\"")))
    }
}

/// A link, whose ends are taken modulo the number of senses or synsets.
#[derive(Clone, Debug)]
struct Arrow {
    source: usize,
    kind: &'static str,
    target: usize,
}

fn arrows(kinds: &'static [&'static str]) -> impl Strategy<Value = Vec<Arrow>> {
    let arrow = (0..SIZE, select(kinds), 0..SIZE);
    vec(
        arrow.prop_map(|(source, kind, target)| Arrow {
            source,
            kind,
            target,
        }),
        0..SIZE,
    )
}

/// The arrows from one of `count` senses or synsets, with their targets among those.
fn arrows_from(arrows: &[Arrow], source: usize, count: usize) -> impl Iterator<Item = Arrow> {
    let own = arrows
        .iter()
        .filter(move |arrow| arrow.source % count == source);
    own.map(move |arrow| Arrow {
        target: arrow.target % count,
        ..*arrow
    })
}

prop_compose! {
    fn table()(
        prefix in "[0a琴'&\\[.-]{0,3}",
        senses in vec(wording(), 1..SIZE),
        links in arrows(&["hypernym", "synonym", "synonym", "antonym"]),
    ) -> Vec<u8> {
        let relations = ["hypernym", "synonym", "antonym"];
        let mut table = csv::Writer::from_writer(Vec::new());
        let header = ["id", "lemma", "pos", "definition", "examples"];
        table.write_record(header.iter().chain(&relations)).unwrap();
        for (number, sense) in senses.iter().enumerate() {
            let mut row = vec![
                format!("{prefix}{number}"),
                sense.lemma.clone(),
                sense.pos.clone(),
                sense.definition.clone(),
                sense.examples(&sense.lemma).concat(),
            ];
            for relation in relations {
                let own = arrows_from(&links, number, senses.len()).filter(|link| link.kind == relation);
                row.push(own.map(|link| format!("{prefix}{} ", link.target)).collect());
            }
            table.write_record(row).unwrap();
        }
        table.into_inner().unwrap()
    }
}

prop_compose! {
    fn foreign_lmf()(
        senses in vec((LEMMA, "n|n|v", 0..SIZE), 1..SIZE),
        glosses in vec(("(<Definition>[甲乙]</Definition>){0,2}", "(<Example>說[琴茶]</Example>)?"), 1..SIZE),
        sense_links in arrows(&["antonym", "also", "other\" dc:type=\"hypernym"]),
        synset_links in arrows(&["hypernym", "hyponym", "holo_part", "antonym", "eq_synonym", "causes"]),
    ) -> String {
        let mut body = String::new();
        for (number, (lemma, pos, synset)) in senses.iter().enumerate() {
            let synset = synset % glosses.len();
            body += &format!("<LexicalEntry id=\"e{number}\"><Lemma writtenForm=\"{lemma}\" partOfSpeech=\"{pos}\"/>");
            body += &format!("<Sense id=\"s{number}\" synset=\"y{synset}\">");
            for Arrow { kind, target, .. } in arrows_from(&sense_links, number, senses.len()) {
                body += &format!("<SenseRelation relType=\"{kind}\" target=\"s{target}\"/>");
            }
            body += "</Sense></LexicalEntry>\n";
        }
        for (number, (definitions, examples)) in glosses.iter().enumerate() {
            body += &format!("<Synset id=\"y{number}\" ili=\"\">{definitions}");
            for Arrow { kind, target, .. } in arrows_from(&synset_links, number, glosses.len()) {
                body += &format!("<SynsetRelation relType=\"{kind}\" target=\"y{target}\"/>");
            }
            body += &format!("{examples}</Synset>\n");
        }
        lmf(&body)
    }
}

/// What reviewers do to a lexicon.
#[derive(Clone, Debug)]
struct Review {
    added: Vec<Wording>,
    corrected: Vec<(usize, Wording)>,
    verdicts: Vec<Arrow>,
}

prop_compose! {
    fn review()(
        added in vec(wording(), 0..3),
        corrected in vec((0..SIZE, wording()), 0..3),
        verdicts in arrows(&["accept", "join", "retract", "suggest"]),
    ) -> Review {
        Review { added, corrected, verdicts }
    }
}

impl Review {
    fn define(&self, lexicon: &mut Lexicon) {
        for (position, new) in &self.corrected {
            let old = &lexicon[SenseIndex::new(position % lexicon.sense_count())];
            let examples = new.examples(&old.lemma);
            lexicon.define(Sense::typed(
                &old.id,
                &old.lemma,
                &new.pos,
                &new.definition,
                &examples,
            ));
        }
        for new in &self.added {
            let id = format!("{}:new", lexicon.sense_count());
            let examples = new.examples(&new.lemma);
            lexicon.define(Sense::typed(
                &id,
                &new.lemma,
                &new.pos,
                &new.definition,
                &examples,
            ));
        }
    }

    fn edits(&self, lexicon: &Lexicon) -> Vec<Edit> {
        let sense = |position| SenseIndex::new(position % lexicon.sense_count());
        let mut edits = Vec::new();
        for verdict in &self.verdicts {
            let pair = SensePair::new(sense(verdict.source), sense(verdict.target));
            match verdict.kind {
                _ if pair.source == pair.target => {}
                "accept" => edits.push(edit(Change::Accepted, Relation::Hypernym, pair)),
                "join" => edits.push(edit(Change::Accepted, Relation::Synonym, pair)),
                "suggest" => edits.push(edit(Change::Unreviewed, Relation::Hypernym, pair)),
                _ => {
                    let links = lexicon.hypernym_links(pair.source);
                    edits.extend(links.map(|l| edit(Change::Retracted, l.relation, l.pair())));
                }
            }
        }
        edits
    }
}

/// Reviews a lexicon, exports it in each format, and goes on with what comes back.
fn comes_back(mut base: Lexicon, reviews: &[Review]) -> TestCaseResult {
    let [review, later @ ..] = reviews else {
        return Ok(());
    };
    review.define(&mut base);
    let edits = review.edits(&base);
    let expected = contents(&apply(&base, &edits));
    for name in ["out.xml", "out.pyobj"] {
        let file = export(&base, &edits, name);
        let back = read(name, &file);
        prop_assert_eq!(
            &contents(&back),
            &expected,
            "{}",
            String::from_utf8_lossy(&file)
        );
        comes_back(back, later)?;
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_table_comes_back_with_its_edits(table in table(), reviews in vec(review(), 2)) {
        comes_back(read("t.csv", table), &reviews)?;
    }

    #[test]
    fn wn_lmf_comes_back_with_its_edits(xml in foreign_lmf(), reviews in vec(review(), 2)) {
        comes_back(read("t.xml", xml), &reviews)?;
    }
}
