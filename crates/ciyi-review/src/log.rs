//! The append-only log, in a SQLite file of its own.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ciyi_base::{Error, IoContext, ReadOptions, Result, read_text};
use ciyi_wordnet::Lexicon;
use rusqlite::{Connection, TransactionBehavior};

use crate::decision::hash_definitions;
use crate::define::amended;
use crate::{Author, Decision, Definition, Proposal, Review, Verdict};

const FORMAT: u32 = 1;

/// Each decision is stored as the JSON that it is exported as, with a checksum, since SQLite
/// keeps none. The triggers keep any program,
/// this one included, from changing the past.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS decisions (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, json TEXT NOT NULL,
        checksum INTEGER NOT NULL);
    CREATE TRIGGER IF NOT EXISTS no_update BEFORE UPDATE ON decisions BEGIN SELECT RAISE(ABORT, 'append only'); END;
    CREATE TRIGGER IF NOT EXISTS no_delete BEFORE DELETE ON decisions BEGIN SELECT RAISE(ABORT, 'append only'); END;";

/// Far longer than any writer holds the file.
const PATIENCE: Duration = Duration::from_secs(30);

const MAX_NAME_CHARS: usize = 60;
const MAX_NOTE_CHARS: usize = 2000;

/// A workspace's decisions. Any number of threads and processes may use it at once.
#[derive(Clone, Debug)]
pub struct Log {
    path: PathBuf,
}

impl Log {
    /// The log in this file, which is made when the first decision is.
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    fn fault(&self, error: impl std::fmt::Display) -> Error {
        let advice =
            "nothing was changed; if this lasts, restore the file from a backup or an exported log";
        Error::in_file(&self.path, format!("{error}; {advice}"))
    }

    /// The connection, and the file's format, which is 0 before the first decision.
    fn connect(&self) -> Result<(Connection, u32)> {
        let open = || {
            let connection = Connection::open(&self.path)?;
            connection.busy_timeout(PATIENCE)?;
            // A commit returns only once it is on the disk.
            connection.pragma_update(None, "synchronous", "EXTRA")?;
            let format = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            rusqlite::Result::<_>::Ok((connection, format))
        };
        match open().map_err(|error| self.fault(error))? {
            (_, format) if format > FORMAT => Err(Error::in_file(
                &self.path,
                "this was written by a newer ciyi; upgrade",
            )),
            opened => Ok(opened),
        }
    }

    fn reader(&self) -> Result<Option<Connection>> {
        let opened = self.path.exists().then(|| self.connect()).transpose()?;
        Ok(opened
            .filter(|(_, format)| *format > 0)
            .map(|(connection, _)| connection))
    }

    fn read(&self, connection: &Connection) -> Result<Vec<Decision>> {
        let rows = || {
            connection
                .prepare("SELECT json, checksum FROM decisions")?
                .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect()
        };
        let rows: rusqlite::Result<Vec<(String, i64)>> = rows();
        let decision = |(json, stored): (String, i64)| match stored == checksum(&json) {
            true => serde_json::from_str(&json).map_err(|e| self.fault(e)),
            false => Err(self.fault("a decision is not as it was written")),
        };
        let mut decisions: Vec<Decision> = rows
            .map_err(|e| self.fault(e))?
            .into_iter()
            .map(decision)
            .collect::<Result<_>>()?;
        decisions.sort_by(|a, b| (&a.time, &a.id).cmp(&(&b.time, &b.id)));
        Ok(decisions)
    }

    /// Every decision, oldest first.
    pub fn decisions(&self) -> Result<Vec<Decision>> {
        self.reader()?
            .map_or(Ok(Vec::new()), |connection| self.read(&connection))
    }

    /// A number that rises with every decision.
    pub fn version(&self) -> Result<i64> {
        let last = |connection: Connection| {
            connection.query_row(
                "SELECT coalesce(max(number), 0) FROM decisions",
                [],
                |row| row.get(0),
            )
        };
        self.reader()?
            .map_or(Ok(0), last)
            .map_err(|error| self.fault(error))
    }

    /// Appends all that `make` returns, or nothing. No other writer comes between the decisions
    /// that `make` is given and its own. Returns those that were not there yet.
    fn append(
        &self,
        make: impl FnOnce(Vec<Decision>) -> Result<Vec<Decision>>,
    ) -> Result<Vec<Decision>> {
        let fault = |error| self.fault(error);
        let folder = self.path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder).at(folder)?;
        let (mut connection, format) = self.connect()?;
        let transaction = connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .map_err(fault)?;
        if format == 0 {
            transaction
                .execute_batch(&format!("{SCHEMA} PRAGMA user_version = {FORMAT};"))
                .map_err(fault)?;
        }
        let mut added = Vec::new();
        for decision in make(self.read(&transaction)?)? {
            let json = serde_json::to_string(&decision).expect("plain data");
            let insert = "INSERT INTO decisions (id, json, checksum) VALUES (?1, ?2, ?3) ON CONFLICT (id) DO NOTHING";
            if transaction
                .execute(insert, (&decision.id, &json, checksum(&json)))
                .map_err(fault)?
                > 0
            {
                added.push(decision);
            }
        }
        transaction.commit().map_err(fault)?;
        Ok(added)
    }

    /// Logs the proposals as one batch, unless one of them would make a cycle in the imported
    /// lexicon as the log leaves it.
    pub fn decide(
        &self,
        imported: &Lexicon,
        author: &Author,
        proposals: &[Proposal],
    ) -> Result<Vec<Decision>> {
        self.append(|decisions| {
            let mut batch = Batch::new(author, decisions)?;
            batch.propose(imported, proposals)?;
            batch.finish(imported)
        })
    }

    /// Logs a new or corrected sense, and its link if it has one, as one batch.
    pub fn define(
        &self,
        imported: &Lexicon,
        author: &Author,
        definition: &Definition,
    ) -> Result<Vec<Decision>> {
        self.append(|decisions| {
            let (word, wording) = definition.resolve(&amended(imported, &decisions))?;
            let (verdict, hyponym) = match &definition.sense {
                Some(id) => (Verdict::Correct, id.clone()),
                None => (Verdict::Define, format!("ciyi-{}", &new_id()?[..12])),
            };
            let proposal = |verdict, hypernym| Proposal {
                verdict,
                hyponym: hyponym.clone(),
                hypernym,
                method: "manual".into(),
                confidence: None,
                note: String::new(),
            };
            let mut batch = Batch::new(author, decisions)?;
            let decision = batch.push(proposal(verdict, String::new()))?;
            (decision.word, decision.wording) = (word, Some(wording));
            batch.propose(
                imported,
                definition
                    .hypernym
                    .clone()
                    .map(|id| proposal(Verdict::Accept, id))
                    .as_slice(),
            )?;
            batch.finish(imported)
        })
    }

    /// Takes back the reviewer's last batch that still stands, and returns its decisions.
    pub fn undo(&self, reviewer: &str) -> Result<Vec<Decision>> {
        let (reviewer, mut undone) = (checked_name(reviewer)?, Vec::new());
        self.append(|decisions| {
            let standing: Vec<_> = crate::review::not_undone(&decisions).collect();
            let last = standing
                .iter()
                .rfind(|decision| decision.reviewer == reviewer);
            let last = *last.ok_or_else(|| {
                Error::Missing(format!(
                    "{reviewer} has no decision to undo; see `ciyi relations log`"
                ))
            })?;
            undone.extend(
                standing
                    .iter()
                    .filter(|decision| decision.batch == last.batch)
                    .map(|&d| d.clone()),
            );
            let time = Clock::after(&decisions).tick();
            Ok(vec![Decision {
                id: new_id()?,
                time,
                verdict: Verdict::Undo,
                note: String::new(),
                wording: None,
                ..last.clone()
            }])
        })?;
        Ok(undone)
    }

    /// Adds the decisions of an exported log that this one lacks, and returns them.
    pub fn merge(&self, path: &Path, options: ReadOptions) -> Result<Vec<Decision>> {
        let read = |(number, line): (u64, &str)| {
            let decision = serde_json::from_str::<Decision>(line)
                .ok()
                .filter(|d| humantime::parse_rfc3339(&d.time).is_ok());
            decision.ok_or_else(|| {
                Error::at_line(
                    path,
                    number,
                    "this is no decision; write the file with `ciyi relations log --export`",
                )
            })
        };
        let text = read_text(path, options)?;
        let decisions = (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
            .map(read);
        let decisions = decisions.collect::<Result<_>>()?;
        self.append(|_| Ok(decisions))
    }
}

/// Decisions that are being made together, after those of the log.
struct Batch<'a> {
    author: &'a Author,
    id: String,
    clock: Clock,
    before: usize,
    decisions: Vec<Decision>,
}

impl<'a> Batch<'a> {
    fn new(author: &'a Author, decisions: Vec<Decision>) -> Result<Self> {
        Ok(Self {
            author,
            id: new_id()?,
            clock: Clock::after(&decisions),
            before: decisions.len(),
            decisions,
        })
    }

    /// Adds a decision whose lemmas are yet to be filled in.
    fn push(
        &mut self,
        Proposal {
            verdict,
            hyponym,
            hypernym,
            method,
            confidence,
            note,
        }: Proposal,
    ) -> Result<&mut Decision> {
        if hyponym == hypernym || note.chars().count() > MAX_NOTE_CHARS {
            return Err(Error::Invalid(format!(
                "a verdict is on two different senses, with a note of up to {MAX_NOTE_CHARS} characters"
            )));
        }
        Ok(self.decisions.push_mut(Decision {
            id: new_id()?,
            batch: self.id.clone(),
            time: self.clock.tick(),
            reviewer: checked_name(&self.author.reviewer)?.into(),
            verdict,
            word: String::new(),
            head: String::new(),
            hyponym,
            hypernym,
            definitions: String::new(),
            method,
            confidence: confidence.filter(|c| (0.0..=1.0).contains(c)),
            note: note.trim().into(),
            settles: self.author.settles,
            wording: None,
        }))
    }

    fn propose(&mut self, imported: &Lexicon, proposals: &[Proposal]) -> Result<()> {
        let lexicon = amended(imported, &self.decisions);
        for proposal in proposals {
            if matches!(
                proposal.verdict,
                Verdict::Undo | Verdict::Define | Verdict::Correct
            ) {
                return Err(Error::Invalid(format!(
                    "{} is no verdict on a link",
                    proposal.verdict.name()
                )));
            }
            let [lower, upper] =
                [&proposal.hyponym, &proposal.hypernym].map(|id| lexicon.require_sense(id));
            let [lower, upper] = [lower?, upper?].map(|index| &lexicon.senses()[index]);
            let decision = self.push(proposal.clone())?;
            (decision.word, decision.head) = (lower.lemma.clone(), upper.lemma.clone());
            decision.definitions = hash_definitions(lower, upper);
        }
        Ok(())
    }

    fn finish(self, imported: &Lexicon) -> Result<Vec<Decision>> {
        let new = self.decisions[self.before..].to_vec();
        Review::new(imported, self.decisions)
            .refuse_cycles(&new)
            .map(|()| new)
    }
}

fn checksum(json: &str) -> i64 {
    xxhash_rust::xxh3::xxh3_64(json.as_bytes()).cast_signed()
}

fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    if (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control) {
        return Ok(name);
    }
    Err(Error::Invalid(format!(
        "a decision needs a reviewer's name of up to {MAX_NAME_CHARS} characters; give yours"
    )))
}

fn new_id() -> Result<String> {
    let random = || getrandom::u64().map_err(|error| Error::Invalid(format!("{error}; try again")));
    Ok(format!("{:016x}{:016x}", random()?, random()?))
}

/// The time, but always after the log's last decision, so that a clock that is set back, or
/// another machine's that is ahead, cannot put a decision before the one that it corrects.
struct Clock(SystemTime);

impl Clock {
    fn after(decisions: &[Decision]) -> Self {
        let last = decisions
            .last()
            .and_then(|last| humantime::parse_rfc3339(&last.time).ok());
        Self(last.unwrap_or(SystemTime::UNIX_EPOCH))
    }

    fn tick(&mut self) -> String {
        self.0 = SystemTime::now().max(self.0 + Duration::from_micros(1));
        humantime::format_rfc3339_micros(self.0).to_string()
    }
}
