//! An event as the log stores and exports it.

use ciyi_wordnet::Relation;
use serde::{Deserialize, Serialize};

use crate::{
    Action, Correction, Event, LinkRef, Origin, Revision, Ruling, SenseRef, Subject, Verdict,
};

pub(crate) const FORMAT: u32 = 2;

/// Format 1 has the keys up to `wording`, and format 2 adds the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    id: String,
    batch: String,
    time: String,
    reviewer: String,
    verdict: String,
    word: String,
    head: String,
    hyponym: String,
    hypernym: String,
    definitions: String,
    method: String,
    confidence: Option<f32>,
    note: String,
    settles: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    wording: Option<Revision>,
    #[serde(default = "first_format")]
    pub format: u32,
    #[serde(default)]
    lexicon: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    relation: Option<Relation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instead: Option<LinkRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overrides: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<Revision>,
}

fn first_format() -> u32 {
    1
}

impl From<Event> for Record {
    fn from(event: Event) -> Self {
        let source = event.source().clone();
        let link = event.link().cloned();
        let target = link.as_ref().map(|link| &link.target);
        let mut record = Self {
            id: event.id,
            batch: event.batch,
            time: event.time,
            reviewer: event.reviewer,
            verdict: event.action.name().into(),
            word: source.lemma,
            head: target.map(|t| t.lemma.clone()).unwrap_or_default(),
            hyponym: source.id,
            hypernym: target.map(|t| t.id.clone()).unwrap_or_default(),
            definitions: event.definitions,
            method: event.origin.method,
            confidence: event.origin.confidence,
            note: event.note,
            settles: event.settles,
            wording: None,
            format: FORMAT,
            lexicon: event.lexicon,
            relation: link.as_ref().map(|link| link.relation),
            source: link.as_ref().map(|link| link.source.id.clone()),
            target: target.map(|target| target.id.clone()),
            instead: None,
            overrides: None,
            was: None,
        };
        match event.action {
            Action::Judge(ruling) => {
                record.instead = ruling.instead;
                record.overrides = ruling.overrides;
            }
            Action::Define(_, wording) => record.wording = Some(wording.into()),
            Action::Correct(_, correction) => {
                record.wording = Some(correction.now);
                record.was = correction.was;
            }
            Action::Undo(_) | Action::Redo(_) => {}
        }
        record
    }
}

impl TryFrom<Record> for Event {
    type Error = &'static str;

    fn try_from(record: Record) -> Result<Self, Self::Error> {
        if record.format > FORMAT {
            return Err("it was written by a newer ciyi; upgrade");
        }
        if humantime::parse_rfc3339(&record.time).is_err() {
            return Err("its time is not in RFC 3339");
        }
        let source = SenseRef {
            id: record.hyponym,
            lemma: record.word,
        };
        let target = SenseRef {
            id: record.hypernym,
            lemma: record.head,
        };
        let link = |source, target, usual| LinkRef {
            relation: record.relation.unwrap_or(usual),
            source,
            target,
        };
        let subject = |source, target: SenseRef| match target.id.is_empty() {
            true => Subject::Sense(source),
            false => Subject::Link(link(source, target, Relation::Hypernym)),
        };
        let wording = record.wording.ok_or("it has no wording");
        let action = match record.verdict.as_str() {
            "define" => Action::Define(source, wording?.into()),
            "correct" => {
                let correction = Correction {
                    now: wording?,
                    was: record.was,
                };
                Action::Correct(source, correction)
            }
            "undo" => Action::Undo(subject(source, target)),
            "redo" => Action::Redo(subject(source, target)),
            name => {
                let verdict: Verdict = name.parse().map_err(|_| "its verdict is unknown")?;
                Action::Judge(Ruling {
                    verdict,
                    link: link(source, target, relation_of(verdict)),
                    instead: record.instead,
                    overrides: record.overrides,
                })
            }
        };
        Ok(Self {
            id: record.id,
            batch: record.batch,
            time: record.time,
            reviewer: record.reviewer,
            lexicon: record.lexicon,
            action,
            definitions: record.definitions,
            origin: Origin {
                method: record.method,
                confidence: record.confidence,
            },
            note: record.note,
            settles: record.settles,
        })
    }
}

/// The relation that a verdict affirms or denies.
pub(crate) fn relation_of(verdict: Verdict) -> Relation {
    match verdict {
        Verdict::Synonyms => Relation::Synonym,
        _ => Relation::Hypernym,
    }
}

impl Event {
    /// Its line in an exported log.
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }

    /// Events are ordered by this.
    pub(crate) fn order(&self) -> (&str, &str) {
        (&self.time, &self.id)
    }
}
