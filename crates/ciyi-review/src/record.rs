//! An event as the log stores and exports it.

use std::ops::Not;

use ciyi_wordnet::Relation;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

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
    format: u32,
    #[serde(default)]
    lexicon: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    migrated: bool,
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
    senses: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<Revision>,
}

fn first_format() -> u32 {
    1
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Record::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(Record::deserialize(deserializer)?).map_err(de::Error::custom)
    }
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
            migrated: event.is_migrated,
            relation: link.as_ref().map(|link| link.relation),
            source: link.as_ref().map(|link| link.source.id.clone()),
            target: target.map(|target| target.id.clone()),
            instead: None,
            overrides: None,
            senses: None,
            was: None,
        };
        match event.action {
            Action::Judge(ruling) => {
                record.instead = ruling.instead;
                record.overrides = ruling.overrides;
                record.senses = ruling.senses;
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
                    senses: record.senses,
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
            is_migrated: record.migrated || record.format == 1,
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Wording;

    fn sense(id: &str) -> SenseRef {
        SenseRef {
            id: id.into(),
            lemma: format!("{id}字"),
        }
    }

    fn link(relation: Relation, target: &str) -> LinkRef {
        LinkRef {
            relation,
            source: sense("a"),
            target: sense(target),
        }
    }

    fn event(action: Action) -> Event {
        Event {
            id: "1".into(),
            batch: "2".into(),
            time: "2026-01-01T00:00:00.000000Z".into(),
            reviewer: "安".into(),
            lexicon: "table-0".into(),
            action,
            definitions: "3".into(),
            origin: Origin::of(Some(0.1)),
            note: "two\nlines".into(),
            settles: true,
            is_migrated: true,
        }
    }

    #[test]
    fn every_action_comes_back_from_its_one_line() {
        let judge = |verdict| {
            Action::Judge(Ruling {
                verdict,
                link: link(relation_of(verdict), "b"),
                instead: Some(link(Relation::Hypernym, "c")),
                overrides: Some(Vec::new()),
                senses: Some(vec!["a".into(), "b".into()]),
            })
        };
        let wording = Wording {
            pos: "Na".into(),
            definition: "字".into(),
            examples: vec!["一個<a字>".into()],
        };
        let without_examples = Wording {
            examples: Vec::new(),
            ..wording.clone()
        };
        let of_format_1 = Correction {
            now: wording.clone().into(),
            was: None,
        };
        for action in [
            judge(Verdict::Accept),
            judge(Verdict::Reject),
            judge(Verdict::NotAKind),
            judge(Verdict::Synonyms),
            Action::Define(sense("a"), wording.clone()),
            Action::Correct(sense("a"), Correction::between(&wording, &without_examples)),
            Action::Correct(sense("a"), of_format_1),
            Action::Undo(Subject::Sense(sense("a"))),
            Action::Undo(Subject::Link(link(Relation::Synonym, "b"))),
            Action::Redo(Subject::Sense(sense("a"))),
            Action::Redo(Subject::Link(link(Relation::Hypernym, "b"))),
        ] {
            let event = event(action);
            let line = event.to_json();
            assert!(!line.contains('\n'));
            assert_eq!(serde_json::from_str::<Event>(&line).unwrap(), event);
        }
    }

    #[test]
    fn a_line_that_cannot_be_applied_says_why() {
        let line = event(Action::Undo(Subject::Sense(sense("a")))).to_json();
        for (sound, broken, reason) in [
            ("\"format\":2", "\"format\":3", "newer ciyi"),
            ("T00:", " at 00:", "RFC 3339"),
            ("undo", "shrug", "verdict is unknown"),
            ("undo", "define", "no wording"),
        ] {
            let error = serde_json::from_str::<Event>(&line.replace(sound, broken)).unwrap_err();
            assert!(error.to_string().contains(reason), "{error}");
        }
    }
}
