//! WN-LMF 1.4 for a lexicon that came in another format.

use ciyi_base::{Output, Result};

use super::relations::{Node, Relations};
use super::{outgoing, synsets};
use crate::check::Problems;
use crate::lmf::{DUBLIN_CORE, HEADER, OWN};
use crate::xml::{attributes, escape};
use crate::{Edit, Example, Lexicon, Sense, WordClass};

pub(super) fn write(
    lexicon: &Lexicon,
    edits: &[Edit],
    output: &mut Output,
    problems: &mut Problems,
) -> Result<()> {
    let (senses, links) = (lexicon.senses(), outgoing(lexicon, edits));
    let groups = synsets::build(senses, &links);
    let node = |sense: &Sense| (Node::new(xml_id(lexicon, sense)), 0);
    let (mut nodes, mut synsets): (Vec<_>, _) = (senses.iter().map(node).collect(), Vec::new());
    for members in &groups {
        members
            .iter()
            .for_each(|&sense| nodes[sense].1 = synsets.len());
        let id = format!("{}.synset", nodes[members[0]].0.id);
        synsets.push((Node::new(id), pos(&senses[members[0]])));
    }
    let mut relations = Relations::new(nodes, synsets);
    links
        .into_iter()
        .for_each(|link| relations.add(link, problems));
    relations.note_implied(edits, problems);

    output.put(opening(lexicon).as_bytes())?;
    for lemma in lexicon.lemmas() {
        // An entry has one part of speech and one reading.
        let kind = |&(sense, _): &(usize, usize)| (pos(&senses[sense]), &senses[sense].zhuyin);
        let mut numbered: Vec<_> = lexicon.senses_of(lemma).iter().copied().zip(1..).collect();
        numbered.sort_by_key(kind);
        for members in numbered.chunk_by(|a, b| kind(a) == kind(b)) {
            output.put(entry(senses, members, &relations).as_bytes())?;
        }
    }
    for (members, node) in groups.iter().zip(&relations.synsets) {
        output.put(synset(senses, members, node, &relations).as_bytes())?;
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

/// An entry, from its senses and their places among those of the lemma.
pub(super) fn entry(senses: &[Sense], members: &[(usize, usize)], relations: &Relations) -> String {
    let (first, id) = (&senses[members[0].0], &relations.senses[members[0].0].id);
    let (lemma, pos) = (escape(&first.lemma), pos(first));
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
    for &(index, n) in members {
        let (sense, node) = (&senses[index], &relations.senses[index]);
        let about = attributes(&[
            ("id", &node.id),
            ("synset", &relations.synsets[relations.synset_of[index]].id),
            ("n", &n.to_string()),
            ("dc:identifier", &sense.id),
            ("dc:type", &sense.pos.join(",")),
        ]);
        xml.extend(["      <Sense", &about, ">\n"]);
        for element in &node.elements {
            xml.extend(["        ", element, "\n"]);
        }
        for example in &sense.examples {
            xml.extend(["        ", &example_element(example), "\n"]);
        }
        xml += "      </Sense>\n";
    }
    xml + "    </LexicalEntry>\n"
}

pub(super) fn synset(
    senses: &[Sense],
    members: &[usize],
    node: &Node,
    relations: &Relations,
) -> String {
    let ids: Vec<_> = members.iter().map(|&m| &*relations.senses[m].id).collect();
    let about = attributes(&[
        ("id", &node.id),
        ("partOfSpeech", pos(&senses[members[0]])),
        ("members", &ids.join(" ")),
    ]);
    let mut xml = format!("    <Synset{about} ili=\"\">\n");
    for (&member, id) in members.iter().zip(ids) {
        if !senses[member].definition.is_empty() {
            xml.extend(["      ", &definition_element(id, &senses[member]), "\n"]);
        }
    }
    for element in &node.elements {
        xml.extend(["      ", element, "\n"]);
    }
    xml + "    </Synset>\n"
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

/// An id that XML allows and that no other sense has. It has no dot, so suffixes are safe.
fn xml_id(lexicon: &Lexicon, sense: &Sense) -> String {
    let mut id = format!("{}-", lexicon.identity());
    for c in sense.id.chars() {
        match c {
            '0'..='9' | 'a'..='z' | 'A'..='Z' | '-' | '\u{4E00}'..='\u{9FA5}' => id.push(c),
            _ => id += &format!("_{:x}_", u32::from(c)),
        }
    }
    id
}
