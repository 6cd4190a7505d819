//! Editions of a small wordnet, which differ in their senses, wording, synsets and links.

use std::collections::BTreeSet;

use crate::dice::Dice;
use crate::wordnet::{Id, Pair, Sense, Synset, Wordnet};

pub struct Headword {
    pub id: Id,
    pub lemma: &'static str,
}

const fn sense(id: Id, lemma: &'static str) -> Headword {
    Headword { id, lemma }
}

pub const SENSES: [Headword; 11] = [
    sense("ball1", "球"),
    sense("ball2", "球"),
    sense("ball3", "球"),
    sense("car1", "汽車"),
    sense("cart1", "車"),
    sense("cart2", "車"),
    sense("football1", "足球"),
    sense("football2", "足球"),
    sense("sedan1", "轎車"),
    sense("thing1", "物"),
    sense("thing2", "物"),
];

/// An edition may lack these.
const OPTIONAL: [Id; 3] = ["ball3", "cart2", "thing2"];

/// An edition has most of these synsets.
const SYNSETS: [&[Id]; 2] = [&["car1", "cart1", "sedan1"], &["ball2", "football2"]];

pub struct Edition {
    pub wordnet: Wordnet,
    /// A table of senses, or WN-LMF, which is exported by patching it.
    pub text: String,
}

pub fn example(lemma: &str, number: usize) -> String {
    format!("這是第{number}個<{lemma}>。")
}

impl Edition {
    pub fn new(dice: &mut Dice, is_lmf: bool) -> Self {
        let mut wordnet = Wordnet::default();
        for Headword { id, lemma } in SENSES {
            if OPTIONAL.contains(&id) && dice.one_in(3) {
                continue;
            }
            let numbers = (0..3).filter(|_| dice.one_in(2));
            let sense = Sense {
                lemma: lemma.into(),
                pos: "noun".into(),
                examples: numbers.map(|number| example(lemma, number)).collect(),
                definition: format!("{id}的第{}種說法", dice.below(2)),
            };
            wordnet.add(id, sense);
        }
        for members in SYNSETS.into_iter().filter(|_| !dice.one_in(4)) {
            for member in &members[1..] {
                wordnet.join(Pair::new(members[0], member));
            }
        }
        // Links run from an earlier synset to a later, so the import has no cycle.
        let synsets = synsets(&wordnet);
        let mut stated = Vec::new();
        for (position, sources) in synsets.iter().enumerate() {
            for targets in &synsets[position + 1..] {
                if dice.one_in(6) {
                    stated.push(Pair::new(dice.pick(sources), dice.pick(targets)));
                }
            }
        }
        for &pair in &stated {
            wordnet.link(pair);
        }
        let text = match is_lmf {
            true => lmf(&wordnet),
            false => table(&wordnet, &stated),
        };
        Self { wordnet, text }
    }
}

fn synsets(wordnet: &Wordnet) -> Vec<Synset> {
    let distinct: BTreeSet<_> = wordnet.synsets.values().cloned().collect();
    distinct.into_iter().collect()
}

fn table(wordnet: &Wordnet, stated: &[Pair]) -> String {
    let mut text = String::from("id,lemma,pos,definition,examples,hypernym,synonym\n");
    for (&id, sense) in &wordnet.senses {
        let links = stated.iter().filter(|link| link.source == id);
        let hypernyms: Vec<_> = links.map(|link| link.target).collect();
        let mut synonyms = wordnet.synsets[id].clone();
        synonyms.retain(|&other| other > id);
        let cells = [
            id,
            &sense.lemma,
            &sense.pos,
            &sense.definition,
            &Vec::from_iter(sense.examples.clone()).join(" | "),
            &hypernyms.join(" "),
            &synonyms.join(" "),
        ];
        text += &(cells.join(",") + "\n");
    }
    text
}

fn lmf(wordnet: &Wordnet) -> String {
    let mut xml = String::from("<LexicalResource>\n<Lexicon id=\"toy\" label=\"toy\">\n");
    for (
        &id,
        Sense {
            lemma, examples, ..
        },
    ) in &wordnet.senses
    {
        let synset = wordnet.synsets[id][0];
        xml += &format!("<LexicalEntry id=\"{id}-entry\">\n");
        xml += &format!("<Lemma writtenForm=\"{lemma}\" partOfSpeech=\"n\"/>\n");
        xml += &format!("<Sense id=\"{id}\" synset=\"{synset}-synset\">\n");
        for example in examples {
            xml += &format!("<Example>{}</Example>\n", example.replace('<', "&lt;"));
        }
        xml += "</Sense>\n</LexicalEntry>\n";
    }
    let synsets = synsets(wordnet);
    for synset in &synsets {
        xml += &format!("<Synset id=\"{}-synset\" partOfSpeech=\"n\">\n", synset[0]);
        for id in synset {
            let definition = &wordnet.senses[id].definition;
            xml += &format!("<Definition sourceSense=\"{id}\">{definition}</Definition>\n");
        }
        for other in &synsets {
            let target = other[0];
            let upwards = Pair::new(synset[0], target);
            for (kind, link) in [("hypernym", upwards), ("hyponym", upwards.reversed())] {
                if wordnet.links.contains(&link) {
                    xml += &format!(
                        "<SynsetRelation relType=\"{kind}\" target=\"{target}-synset\"/>\n"
                    );
                }
            }
        }
        xml += "</Synset>\n";
    }
    xml + "</Lexicon>\n</LexicalResource>\n"
}
