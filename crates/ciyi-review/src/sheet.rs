//! A spreadsheet of links to judge, and the verdicts that are filled in on it.
//!
//! A sheet is often imported again after more of it is filled in, so each row counts once, even if
//! its verdict has been changed or undone since.

use std::path::Path;

use ciyi_base::{Columns, Error, Result, spreadsheet};
use ciyi_text::normalize;
use ciyi_wordnet::{Lexicon, SenseIndex, SensePair};
use foldhash::{HashMap, HashSet};

use crate::answer::Vote;
use crate::batch::Batch;
use crate::opinion::Bearing;
use crate::request::Plan;
use crate::{Author, Event, IdPair, Origin, Outcome, Queue, Review, Verdict};

/// The columns of a sheet that are read back.
const SHEET_COLUMNS: [&str; 7] = [
    "verdict",
    "note",
    "word",
    "head",
    "hyponym",
    "hypernym",
    "confidence",
];

/// The columns after those, which are there for the reviewer to read.
const SHOWN_COLUMNS: [&str; 4] = [
    "word's definition",
    "head's definition",
    "structure",
    "reason",
];

/// A sheet that is being written.
pub struct Sheet<'a> {
    lexicon: &'a Lexicon,
    rows: Vec<Vec<String>>,
}

impl Queue {
    /// Begins a sheet for a queue's cards.
    pub fn sheet(lexicon: &Lexicon) -> Sheet<'_> {
        let header = SHEET_COLUMNS.into_iter().chain(SHOWN_COLUMNS);
        Sheet {
            lexicon,
            rows: vec![header.map(String::from).collect()],
        }
    }
}

impl Sheet<'_> {
    /// Adds a link, with empty cells for a verdict and a note. One that has no reason shows its
    /// verdicts so far.
    pub fn add(
        &mut self,
        link: &IdPair,
        confidence: Option<f32>,
        structure: &str,
        reason: Option<&str>,
        verdicts: &[Event],
    ) {
        let lemma = |id| self.lexicon.sense(id).map_or("", |sense| &sense.lemma);
        let definition = |id| self.lexicon.sense(id).map_or("", |sense| &sense.definition);
        let confidence = confidence.map(|confidence| format!("{confidence:.3}"));
        let said = |event: &Event| format!("{}: {}", event.reviewer, event.action.name());
        let verdicts = verdicts.iter().map(said).collect::<Vec<_>>().join("; ");
        let cells = [
            "",
            "",
            lemma(&link.source),
            lemma(&link.target),
            &link.source,
            &link.target,
            &confidence.unwrap_or_default(),
            definition(&link.source),
            definition(&link.target),
            structure,
            reason.unwrap_or(&verdicts),
        ];
        self.rows.push(cells.map(String::from).into());
    }

    /// The sheet as CSV for Excel.
    pub fn finish(self) -> Vec<u8> {
        spreadsheet(self.rows)
    }
}

/// A row that has a verdict.
struct Row {
    line: u64,
    vote: Vote,
    confidence: Option<f32>,
    note: String,
}

impl Row {
    fn reversed(&self) -> Self {
        Self {
            vote: Vote::new(self.vote.verdict, self.vote.pair.reversed()),
            note: self.note.clone(),
            ..*self
        }
    }
}

/// Whether a row was imported before.
enum Novelty {
    New,
    /// It was, and the reviewer still says so.
    Known,
    /// It was, but they have changed or undone it since.
    Outdated,
}

impl Review {
    /// The verdicts of a sheet's new rows, as one batch. `path` is for messages.
    pub(crate) fn plan_sheet(&self, author: &Author, text: &str, path: &Path) -> Result<Plan> {
        let mut warnings = Vec::new();
        let mut rows = read_rows(text, path, &self.base, &mut warnings)?;
        let doubtful = self.contradictions(&rows, path, &mut warnings)?;
        let mut distinct = HashSet::default();
        rows.retain(|row| {
            !doubtful.contains(&row.line) && distinct.insert((row.vote.pair, row.vote.verdict))
        });

        let mut batch = Batch::new(self, author)?;
        let mut lines = Vec::new();
        let mut outdated = Vec::new();
        for row in &rows {
            match self.novelty(&batch, row) {
                Novelty::Known => {}
                Novelty::Outdated => outdated.push(row.line.to_string()),
                Novelty::New => {
                    let event = self.vote(&mut batch, row.vote, &row.note, None);
                    let event =
                        event.map_err(|error| Error::at_line(path, row.line, error.to_string()))?;
                    event.origin = Origin {
                        method: Origin::SHEET.into(),
                        ..Origin::of(row.confidence)
                    };
                    lines.push(row.line);
                }
            }
        }
        if !outdated.is_empty() {
            warnings.push(format!(
                "these lines were imported before, and have been changed or undone since, so they \
                 are left out: {}; to give one again, use `ciyi relations accept`, `reject` or `redo`",
                outdated.join(", ")
            ));
        }

        let events = batch.events;
        let next = self.checked(events.clone(), &events);
        let next = next.map_err(|no| Error::at_line(path, lines[no.position], no.reason))?;
        let outcome = Outcome {
            decisions: events.clone(),
            is_repeat: false,
            effects: next.effects_since(self),
            warnings: warnings.into_iter().map(Into::into).collect(),
        };
        Ok(Plan { events, outcome })
    }

    fn novelty(&self, batch: &Batch, row: &Row) -> Novelty {
        let opinions = self.outgoing[row.vote.pair.source.position()].iter();
        let earlier: Vec<_> = opinions
            .filter(|o| o.bearing == Bearing::Named && o.pair == row.vote.pair)
            .filter(|opinion| opinion.verdict == row.vote.verdict)
            .map(|opinion| self.event(opinion.event))
            .filter(|e| e.reviewer == batch.reviewer && e.origin.method == Origin::SHEET)
            .collect();
        if earlier.is_empty() {
            return Novelty::New;
        }
        let verdicts = self.verdicts_on(row.vote.pair);
        let own = verdicts.iter().find(|e| e.reviewer == batch.reviewer);
        let own = own.and_then(|event| event.ruling());
        if own.is_none_or(|ruling| !ruling.verdict.agrees_with(row.vote.verdict)) {
            return Novelty::Outdated;
        }
        let has_new_note = earlier.iter().all(|event| event.note != row.note);
        let is_held_back = self
            .judgement(row.vote.pair)
            .is_some_and(|j| j.standing.is_held_back());
        let would_settle =
            batch.author.settles && is_held_back && earlier.iter().all(|e| !e.settles);
        match has_new_note || would_settle {
            true => Novelty::New,
            false => Novelty::Known,
        }
    }

    /// Fails if two rows contradict each other. Returns the lines of those that do so only through
    /// their synsets, which the sheet does not show.
    fn contradictions(
        &self,
        rows: &[Row],
        path: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<HashSet<u64>> {
        let lexicon = &self.lexicon;
        // Synonymy is a verdict on both directions.
        let synonyms = rows.iter().filter(|r| r.vote.verdict == Verdict::Synonyms);
        let mirrored: Vec<_> = synonyms.map(Row::reversed).collect();
        let rows = rows.iter().chain(&mirrored);
        let mut by_source = HashMap::<SenseIndex, Vec<&Row>>::default();
        for row in rows.clone() {
            for &source in covered(lexicon, row, &row.vote.pair.source) {
                let synset = lexicon.synset(source).first();
                by_source.entry(synset).or_default().push(row);
            }
        }
        let mut doubtful = HashSet::default();
        for row in rows.filter(|row| row.vote.verdict.is_positive()) {
            let pair = row.vote.pair;
            for other in &by_source[&lexicon.synset(pair.source).first()] {
                let sources = covered(lexicon, other, &other.vote.pair.source);
                let targets = covered(lexicon, other, &other.vote.pair.target);
                let meets = targets
                    .iter()
                    .any(|&t| lexicon.share_a_synset(t, pair.target));
                if !meets || other.vote.verdict.agrees_with(row.vote.verdict) {
                    continue;
                }
                let first = row.line.min(other.line);
                let second = row.line.max(other.line);
                if sources.contains(&pair.source) && targets.contains(&pair.target) {
                    let advice = format!(
                        "this contradicts line {first}, on {} → {}; change or clear one of the two verdicts",
                        lexicon[pair.source].lemma, lexicon[pair.target].lemma
                    );
                    return Err(Error::at_line(path, second, advice));
                }
                if doubtful.insert(first) | doubtful.insert(second) {
                    warnings.push(format!(
                        "lines {first} and {second} are left out: they give different verdicts on \
                         the same two synsets; make them agree, and import the sheet again"
                    ));
                }
            }
        }
        Ok(doubtful)
    }
}

/// The senses that a row speaks of at one of its ends.
fn covered<'a>(lexicon: &'a Lexicon, row: &Row, end: &'a SenseIndex) -> &'a [SenseIndex] {
    match row.vote.verdict {
        Verdict::NotAKind => lexicon.entry(*end),
        _ => std::slice::from_ref(end),
    }
}

fn read_rows(
    text: &str,
    path: &Path,
    lexicon: &Lexicon,
    warnings: &mut Vec<String>,
) -> Result<Vec<Row>> {
    let columns = Columns {
        names: SHEET_COLUMNS,
        required: &["verdict", "hyponym", "hypernym"],
        header_optional: false,
    };
    let mut rows = Vec::new();
    for ciyi_base::Row { line, cells } in columns.parse(text, path)? {
        let [verdict, note, word, head, hyponym, hypernym, confidence] = cells;
        if verdict.is_empty() {
            continue;
        }
        let fault = |advice: &str| Error::at_line(path, line, advice);
        let sense = |id: &str, lemma: &str| {
            find_id(lexicon, id, lemma).ok_or_else(|| {
                fault(&format!(
                    "no sense {id} of {lemma} is in this wordnet; mend the id, or clear the verdict"
                ))
            })
        };
        let verdict = verdict.parse().map_err(fault)?;
        let pair = SensePair::new(sense(&hyponym, &word)?, sense(&hypernym, &head)?);
        if pair.source == pair.target {
            return Err(fault("a verdict is on two different senses; mend an id"));
        }
        if !confidence.is_empty() && read_confidence(&confidence).is_none() {
            warnings.push(format!(
                "line {line}: \"{confidence}\" is no confidence from 0 to 1, so the verdict does \
                 not count in `ciyi relations accuracy`"
            ));
        }
        rows.push(Row {
            line,
            vote: Vote::new(verdict, pair),
            confidence: read_confidence(&confidence),
            note,
        });
    }
    Ok(rows)
}

/// A spreadsheet may show it with a decimal comma, or as a percentage.
fn read_confidence(cell: &str) -> Option<f32> {
    let cell = normalize(cell).replace(',', ".");
    let number = |text: &str| text.trim().parse::<f32>().ok();
    let confidence = match cell.strip_suffix('%') {
        Some(percent) => number(percent)? / 100.0,
        None => number(&cell)?,
    };
    (0.0..=1.0).contains(&confidence).then_some(confidence)
}

/// Excel reads an id as a number, and drops its leading zeros. The id must be the only one that
/// could have become this, and belong to the lemma beside it, if there is one.
fn find_id(lexicon: &Lexicon, cell: &str, lemma: &str) -> Option<SenseIndex> {
    let id = cell.trim_start_matches('\'');
    let lemma = lemma.trim_start_matches('\'');
    let as_integer = id
        .strip_suffix(".0")
        .filter(|_| lexicon.sense(id).is_none());
    let id = as_integer.unwrap_or(id);
    let padded = (0..8).filter_map(|zeros| lexicon.index_of(&format!("{}{id}", "0".repeat(zeros))));
    let mut found = padded.filter(|&sense| lemma.is_empty() || lexicon[sense].lemma == lemma);
    found.next().filter(|_| found.next().is_none())
}
