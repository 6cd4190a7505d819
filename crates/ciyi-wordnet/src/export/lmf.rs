//! WN-LMF 1.4 for a lexicon that came in another format.

use ciyi_base::{Output, Result};

use super::edited::Edited;
use super::relations::{Ids, Relations};
use crate::check::Problems;
use crate::lmf::{DUBLIN_CORE, HEADER, OWN};
use crate::xml::{attributes, escape};
use crate::{Example, Lexicon, Sense, SenseIndex, Synset, WordClass};

pub(super) fn write(edited: &Edited, output: &mut Output, problems: &mut Problems) -> Result<()> {
    let lexicon = &edited.lexicon;
    let sense_id = |sense: &Sense| format!("{}-{}", lexicon.identity(), xml_name(&sense.id));
    let ids = Ids::new(lexicon.senses().map(sense_id).collect());
    let mut relations = Relations::new(lexicon, &ids);
    for link in edited.links() {
        relations.add(link, problems);
    }
    let writer = Writer {
        lexicon,
        ids: &ids,
        relations: &relations,
        is_own_lexicon: true,
        numbers_senses: true,
    };

    output.put(opening(lexicon).as_bytes())?;
    for lemma in lexicon.lemmas() {
        // An entry has one part of speech and one reading.
        let kind = |&sense: &SenseIndex| (pos(&lexicon[sense]), &lexicon[sense].zhuyin);
        let mut senses = lexicon.senses_of(lemma).to_vec();
        senses.sort_by_key(kind);
        for senses in senses.chunk_by(|one, other| kind(one) == kind(other)) {
            output.put(writer.entry(senses).as_bytes())?;
        }
    }
    for synset in lexicon.synsets() {
        output.put(writer.synset(synset).as_bytes())?;
    }
    output.put(b"  </Lexicon>\n</LexicalResource>\n")
}

fn opening(lexicon: &Lexicon) -> String {
    let license = match lexicon.identity() {
        "cwn" => "Academic use only; no commercial use, and no republishing without permission",
        _ => "Not stated",
    };
    let about = attributes(&[
        ("id", lexicon.identity()),
        ("label", lexicon.label()),
        ("language", "zh"),
        ("license", license),
        ("version", lexicon.fingerprint().get(..8).unwrap_or("1")),
        ("dc:identifier", &format!("{OWN}{}", lexicon.identity())),
    ]);
    format!("{HEADER}<LexicalResource xmlns:dc=\"{DUBLIN_CORE}\">\n  <Lexicon{about} email=\"\">\n")
}

/// Writes whole entries and synsets.
pub(super) struct Writer<'a> {
    pub lexicon: &'a Lexicon,
    pub ids: &'a Ids,
    pub relations: &'a Relations<'a>,
    /// Whether they go into a `Lexicon` element that ciyi wrote.
    pub is_own_lexicon: bool,
    /// Whether senses get their `n`. One without it is read as the last of its lemma.
    pub numbers_senses: bool,
}

impl Writer<'_> {
    /// The entry of senses that have one lemma, reading and part of speech.
    pub fn entry(&self, senses: &[SenseIndex]) -> String {
        let first = &self.lexicon[senses[0]];
        let id = escape(self.ids.sense(senses[0]));
        let lemma = escape(&first.lemma);
        let pos = pos(first);
        let reading = first.zhuyin.as_deref().map_or(String::new(), |zhuyin| {
            format!(
                "<Pronunciation notation=\"zhuyin\">{}</Pronunciation>",
                escape(zhuyin)
            )
        });
        let mut xml = format!(
            "    <LexicalEntry id=\"{id}.entry\" index=\"{lemma}\">\n      \
             <Lemma writtenForm=\"{lemma}\" partOfSpeech=\"{pos}\">{reading}</Lemma>\n"
        );
        xml.extend(senses.iter().map(|&sense| self.sense(sense)));
        xml + "    </LexicalEntry>\n"
    }

    fn sense(&self, index: SenseIndex) -> String {
        let sense = &self.lexicon[index];
        let number = (self.numbers_senses).then(|| self.lexicon.place_in_entry(index) + 1);
        let about = attributes(&[
            ("id", self.ids.sense(index)),
            ("synset", self.ids.synset(self.lexicon.synset(index))),
            ("n", &number.map(|n| n.to_string()).unwrap_or_default()),
            ("dc:identifier", &own_value(&sense.id, self.is_own_lexicon)),
            (
                "dc:type",
                &own_value(&sense.pos.join(","), self.is_own_lexicon),
            ),
        ]);
        let mut xml = format!("      <Sense{about}>\n");
        for element in self.relations.of_sense(index) {
            xml.extend(["        ", element, "\n"]);
        }
        for example in &sense.examples {
            xml.extend(["        ", &example_element(example), "\n"]);
        }
        xml + "      </Sense>\n"
    }

    pub fn synset(&self, synset: &Synset) -> String {
        let members = synset.members();
        let member_ids: Vec<_> = members.iter().map(|&sense| self.ids.sense(sense)).collect();
        let about = attributes(&[
            ("id", self.ids.synset(synset)),
            ("partOfSpeech", pos(&self.lexicon[synset.first()])),
            ("members", &member_ids.join(" ")),
        ]);
        let mut xml = format!("    <Synset{about} ili=\"\">\n");
        for (&member, id) in members.iter().zip(member_ids) {
            let sense = &self.lexicon[member];
            if !sense.definition.is_empty() {
                xml.extend(["      ", &definition_element(id, sense), "\n"]);
            }
        }
        for element in self.relations.of_synset(synset) {
            xml.extend(["      ", element, "\n"]);
        }
        xml + "    </Synset>\n"
    }
}

/// A sense's `dc:type` or `dc:identifier`, in the form that an import knows for ciyi's own.
pub(super) fn own_value(value: &str, is_own_lexicon: bool) -> String {
    if is_own_lexicon {
        value.into()
    } else {
        format!("{OWN}{value}")
    }
}

pub(super) fn example_element(example: &Example) -> String {
    format!(
        "<Example>{}</Example>",
        escape(&example.sentence.to_string())
    )
}

pub(super) fn definition_element(xml_id: &str, sense: &Sense) -> String {
    format!(
        "<Definition sourceSense=\"{}\">{}</Definition>",
        escape(xml_id),
        escape(&sense.definition)
    )
}

pub(super) fn pos(sense: &Sense) -> &'static str {
    match sense.class() {
        WordClass::Noun => "n",
        WordClass::Verb => "v",
        WordClass::Adjective => "a",
        WordClass::Adverb => "r",
        WordClass::Other => "x",
    }
}

/// A sense's id in characters that XML allows in an id. No two ids give the same, and it has no
/// dot, so suffixes are safe.
pub(super) fn xml_name(id: &str) -> String {
    let mut name = String::new();
    for c in id.chars() {
        match c {
            '0'..='9' | 'a'..='z' | 'A'..='Z' | '-' | '\u{4E00}'..='\u{9FA5}' => name.push(c),
            _ => name += &format!("_{:x}_", u32::from(c)),
        }
    }
    name
}
