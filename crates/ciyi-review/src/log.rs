//! The append-only log, in a SQLite file of its own.

use std::fmt::Display;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ciyi_base::{Error, IoContext, Result, Slot, message};
use ciyi_wordnet::Lexicon;
use foldhash::HashSet;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

use crate::Event;
use crate::backup::{Backup, Locked};
use crate::batch::new_id;
use crate::migrate::upgrade;
use crate::record::FORMAT;

/// Each event is stored as the JSON that it is exported as, with a checksum, since SQLite keeps
/// none. The triggers keep any program, this one included, from changing the past.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS decisions (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, json TEXT NOT NULL, checksum INTEGER NOT NULL);
    CREATE TRIGGER IF NOT EXISTS no_update BEFORE UPDATE ON decisions BEGIN SELECT RAISE(ABORT, 'append only'); END;
    CREATE TRIGGER IF NOT EXISTS no_delete BEFORE DELETE ON decisions BEGIN SELECT RAISE(ABORT, 'append only'); END;";

/// Far longer than any writer holds the file.
const PATIENCE: Duration = Duration::from_secs(30);

/// A lexicon's events. Any number of threads and processes may use it at once.
pub(crate) struct Log {
    pub path: PathBuf,
    backup: Backup,
    /// The lexicon that events of format 1 are taken to be about.
    pub wordnet: Slot,
}

/// How far a reader has come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Position {
    number: i64,
    id: String,
}

/// The events that a reader lacks.
#[derive(Default)]
pub(crate) struct News {
    pub events: Vec<Event>,
    /// Whether they follow those that it has. Otherwise they are the whole log.
    pub follow: bool,
    pub end: Position,
}

impl Log {
    pub fn new(folder: &Path, wordnet: Slot) -> Self {
        Self {
            path: folder.join("review.sqlite"),
            backup: Backup::new(folder.join("backups").join("review.jsonl")),
            wordnet,
        }
    }

    fn fault(&self, error: impl Display) -> Error {
        let flags = self.wordnet.flags();
        let message = message!(
            "{error}; nothing was changed; if this lasts, run `ciyi relations restore{flags}`",
            "无法读写审核记录（{error}），没有做任何改动；如果一直如此，请运行 `ciyi relations restore{flags}`",
            "無法讀寫審核紀錄（{error}），沒有做任何更動；如果一直如此，請執行 `ciyi relations restore{flags}`"
        );
        Error::in_file(&self.path, message)
    }

    fn connect(&self) -> Result<Connection> {
        let open = || {
            let connection = Connection::open(&self.path)?;
            connection.busy_timeout(PATIENCE)?;
            // A commit returns only once it is on the disk. On macOS that takes both.
            connection.pragma_update(None, "synchronous", "EXTRA")?;
            connection.pragma_update(None, "fullfsync", true)?;
            rusqlite::Result::<_>::Ok(connection)
        };
        open().map_err(|error| self.fault(error))
    }

    /// The file's format, which is 0 if it is empty.
    fn format(&self, connection: &Connection) -> Result<u32> {
        let format = connection.pragma_query_value(None, "user_version", |row| row.get(0));
        match format.map_err(|error| self.fault(error))? {
            format if format > FORMAT => Err(Error::in_file(
                &self.path,
                message!(
                    "this was written by a newer ciyi; upgrade",
                    "这是较新版本的 ciyi 写入的，请升级",
                    "這是較新版本的 ciyi 寫入的，請升級"
                ),
            )),
            format => Ok(format),
        }
    }

    /// Opens the log if there is one, after checking that it has all that its backup has.
    fn open(&self) -> Result<Option<Connection>> {
        let backed_up = self.backup.last_id()?;
        let mut connection = self.path.exists().then(|| self.connect()).transpose()?;
        if let Some(open) = &connection
            && self.format(open)? == 0
        {
            connection = None;
        }
        let Some(id) = backed_up else {
            return Ok(connection);
        };
        let number = connection.as_ref().map(|open| number_of(open, &id));
        let backup = self.backup.path().display();
        let flags = self.wordnet.flags();
        match number.transpose().map_err(|e| self.fault(e))?.flatten() {
            Some(_) => Ok(connection),
            None => Err(Error::in_file(
                &self.path,
                message!(
                    "the log of decisions is missing, empty or older than its backup; run \
                     `ciyi relations restore{flags}` or, to do without those decisions, move {backup} away",
                    "审核记录丢失、为空或比备份旧；请运行 `ciyi relations restore{flags}`，如果不要那些判断，请移走 {backup}",
                    "審核紀錄遺失、是空的或比備份舊；請執行 `ciyi relations restore{flags}`，如果不要那些判斷，請移走 {backup}"
                ),
            )),
        }
    }

    /// Fails if the file has been emptied, which is all that can be told without a backup.
    pub fn require_not_emptied(&self) -> Result<()> {
        self.open()?
            .map_or_else(|| self.refuse_if_emptied(), |_| Ok(()))
    }

    /// For a log that has no events. A new one is begun after its backup, so one without was emptied.
    fn refuse_if_emptied(&self) -> Result<()> {
        if self.path.exists() && !self.backup.path().exists() {
            let flags = self.wordnet.flags();
            let advice = message!(
                "the log of decisions is empty, and has no backup; merge an exported log with \
                 `ciyi relations import FILE{flags}` or, if nothing was decided, delete it",
                "审核记录为空，也没有备份；请用 `ciyi relations import FILE{flags}` 合并导出的记录，如果从未审核，请删除它",
                "審核紀錄是空的，也沒有備份；請用 `ciyi relations import FILE{flags}` 合併匯出的紀錄，如果從未審核，請刪除它"
            );
            return Err(Error::in_file(&self.path, advice));
        }
        Ok(())
    }

    /// Whether it has yet to be migrated.
    pub fn is_of_format_1(&self) -> Result<bool> {
        self.open()?
            .map_or(Ok(false), |open| Ok(self.format(&open)? == 1))
    }

    pub fn read(&self, since: &Position) -> Result<News> {
        let Some(mut connection) = self.open()? else {
            return Ok(News::default());
        };
        let is_old = self.format(&connection)? < FORMAT;
        // A workspace that cannot be written to is read as it is.
        let stays_old = is_old && self.prepare(&mut connection).is_err();
        let mut news = self.news(&connection, since)?;
        if stays_old {
            self.upgrade(&mut news.events)?;
        }
        Ok(news)
    }

    /// Brings events of format 1 up to date, if there is a lexicon to do it by.
    pub fn upgrade(&self, events: &mut [Event]) -> Result<()> {
        if events.iter().any(|event| event.lexicon.is_empty()) {
            match Lexicon::load(&self.wordnet) {
                Err(Error::Missing(_) | Error::Corrupt { .. }) => {}
                imported => upgrade(events, &imported?),
            }
        }
        Ok(())
    }

    fn news(&self, connection: &Connection, since: &Position) -> Result<News> {
        let fault = |error| self.fault(error);
        // The file may have been replaced by another.
        let follow = number_of(connection, &since.id).map_err(fault)? == Some(since.number);
        let mut news = News {
            events: Vec::new(),
            follow,
            end: if follow {
                since.clone()
            } else {
                Position::default()
            },
        };
        for row in rows_after(connection, news.end.number).map_err(fault)? {
            if row.checksum != checksum(&row.json) {
                return Err(self.fault("a decision is not as it was written"));
            }
            let event = serde_json::from_str(&row.json).map_err(|e| self.fault(e))?;
            news.events.push(event);
            news.end.number = row.number;
        }
        if let Some(last) = news.events.last() {
            news.end.id = last.id.clone();
        }
        Ok(news)
    }

    /// Makes an empty file a log, or migrates one of format 1 after putting a copy of it aside.
    fn prepare(&self, connection: &mut Connection) -> Result<()> {
        if self.format(connection)? == FORMAT {
            return Ok(());
        }
        let fault = |error| self.fault(error);
        let mut backup = self.backup.lock()?;
        let format = self.format(connection)?;
        if format == 1 {
            self.set_aside("review-format-1")?;
        }
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate);
        let transaction = transaction.map_err(fault)?;
        let mut events = Vec::new();
        if format == 1 {
            events = self.news(&transaction, &Position::default())?.events;
            self.upgrade(&mut events)?;
            transaction
                .execute_batch("DROP TABLE decisions")
                .map_err(fault)?;
        }
        let schema = format!("{SCHEMA} PRAGMA user_version = {FORMAT};");
        transaction.execute_batch(&schema).map_err(fault)?;
        insert(&transaction, &events).map_err(fault)?;
        transaction.commit().map_err(fault)?;
        back_up(connection, &mut backup);
        Ok(())
    }

    /// Copies the file to the folder of backups, over no other.
    fn set_aside(&self, name: &str) -> Result<()> {
        let mut copy = self.backup.path().with_file_name(format!("{name}.sqlite"));
        if copy.exists() {
            copy.set_file_name(format!("{name}-{}.sqlite", &new_id()?[..8]));
        }
        fs::copy(&self.path, &copy).at(&copy)?;
        let file = File::options().append(true).open(&copy);
        file.and_then(|file| file.sync_all()).at(&copy)
    }

    /// Appends all that `make` returns, or nothing. No other writer comes between the events that
    /// `make` is given and its own.
    pub fn append(
        &self,
        since: &Position,
        make: impl FnOnce(News) -> Result<Vec<Event>>,
    ) -> Result<()> {
        let fault = |error| self.fault(error);
        let mut connection = self.open_to_write()?;
        let mut backup = self.backup.lock()?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate);
        let transaction = transaction.map_err(fault)?;
        let events = make(self.news(&transaction, since)?)?;
        insert(&transaction, &events).map_err(fault)?;
        transaction.commit().map_err(fault)?;
        back_up(&connection, &mut backup);
        Ok(())
    }

    fn open_to_write(&self) -> Result<Connection> {
        let mut connection = match self.open()? {
            Some(connection) => connection,
            None => self.refuse_if_emptied().and_then(|()| self.create())?,
        };
        self.prepare(&mut connection)?;
        Ok(connection)
    }

    fn create(&self) -> Result<Connection> {
        self.begin_backup()?;
        self.connect()
    }

    /// Makes the backup if there is none, after which an empty log is taken to be a new one.
    pub fn begin_backup(&self) -> Result<()> {
        self.backup.lock().map(drop)
    }

    /// Whether this is the log or its backup.
    pub fn is_kept_in(&self, path: &Path) -> bool {
        let is_same = |own: &Path| Some(own.canonicalize().ok()? == path.canonicalize().ok()?);
        [&self.path, self.backup.path()]
            .map(is_same)
            .contains(&Some(true))
    }

    pub fn has_backup(&self) -> Result<bool> {
        Ok(self.backup.last_id()?.is_some())
    }

    /// Puts back what the backup has and the log lacks, and returns it. A damaged log is set aside.
    pub fn restore(&self) -> Result<Vec<Event>> {
        if !self.has_backup()? {
            let flags = self.wordnet.flags();
            return Err(Error::missing(format!(
                "there is no backup in {}; if {} is damaged, move it away and merge an exported \
                 log with `ciyi relations import FILE{flags}`",
                self.backup.path().display(),
                self.path.display()
            )));
        }
        if self.is_damaged()? {
            self.set_aside("review-damaged")?;
            fs::remove_file(&self.path).at(&self.path)?;
        }
        let fault = |error| self.fault(error);
        let mut connection = self.create()?;
        self.prepare(&mut connection)?;
        let mut backup = self.backup.lock()?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate);
        let transaction = transaction.map_err(fault)?;
        let kept = self.news(&transaction, &Position::default())?.events;
        let mut lost = self.backup.events()?;

        // An older log that was put in this one's place may have events of its own.
        let backed_up: HashSet<_> = lost.iter().map(|event| &event.id).collect();
        let own = kept.iter().filter(|event| !backed_up.contains(&event.id));
        let own = own.map(Event::to_json).collect();
        backup.extend(|_| Ok(own)).at(self.backup.path())?;

        let mut known: HashSet<_> = kept.into_iter().map(|event| event.id).collect();
        lost.retain(|event| known.insert(event.id.clone()));
        insert(&transaction, &lost).map_err(fault)?;
        transaction.commit().map_err(fault)?;
        // The backup must end as the log does, or the same loss would pass unnoticed. It may then
        // have an event twice, which counts once.
        back_up(&connection, &mut backup);
        Ok(lost)
    }

    fn is_damaged(&self) -> Result<bool> {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        if fs::metadata(&self.path).map_or(true, |file| file.len() == 0) {
            return Ok(false);
        }
        let is_sound = || {
            let connection = Connection::open(&self.path)?;
            connection.busy_timeout(PATIENCE)?;
            let report: String =
                connection.query_row("PRAGMA integrity_check", [], |row| row.get(0))?;
            let rows = rows_after(&connection, 0)?;
            Ok(report == "ok" && rows.iter().all(|row| row.checksum == checksum(&row.json)))
        };
        let is_sound: rusqlite::Result<bool> = is_sound();
        match is_sound {
            Ok(is_sound) => Ok(!is_sound),
            Err(error) => match error.sqlite_error_code() {
                // The others say that the file is busy or out of reach, and nothing of its contents.
                None | Some(DatabaseCorrupt | NotADatabase | rusqlite::ErrorCode::Unknown) => {
                    Ok(true)
                }
                Some(_) => Err(self.fault(error)),
            },
        }
    }
}

struct Row {
    number: i64,
    json: String,
    checksum: i64,
}

fn rows_after(connection: &Connection, number: i64) -> rusqlite::Result<Vec<Row>> {
    let query = "SELECT number, json, checksum FROM decisions WHERE number > ?1 ORDER BY number";
    let row = |row: &rusqlite::Row| {
        Ok(Row {
            number: row.get(0)?,
            json: row.get(1)?,
            checksum: row.get(2)?,
        })
    };
    connection
        .prepare(query)?
        .query_map([number], row)?
        .collect()
}

fn number_of(connection: &Connection, id: &str) -> rusqlite::Result<Option<i64>> {
    let query = "SELECT number FROM decisions WHERE id = ?1";
    connection
        .query_row(query, [id], |row| row.get(0))
        .optional()
}

fn insert(connection: &Connection, events: &[Event]) -> rusqlite::Result<()> {
    let insert = "INSERT INTO decisions (id, json, checksum) VALUES (?1, ?2, ?3)";
    let mut insert = connection.prepare(insert)?;
    for event in events {
        let json = event.to_json();
        insert.execute((&event.id, &json, checksum(&json)))?;
    }
    Ok(())
}

/// Brings the backup up to date. The events are in the log by now, so a failure is not theirs: the
/// next write catches up.
fn back_up(connection: &Connection, backup: &mut Locked) {
    let _ = backup.extend(|last| {
        let lines = || {
            let number = match last {
                // A log that lacks the backup's last event is about to be restored from it.
                Some(id) => number_of(connection, id)?.unwrap_or(i64::MAX),
                None => 0,
            };
            let rows = rows_after(connection, number)?;
            rusqlite::Result::<_>::Ok(rows.into_iter().map(|row| row.json).collect())
        };
        lines().map_err(std::io::Error::other)
    });
}

fn checksum(json: &str) -> i64 {
    xxhash_rust::xxh3::xxh3_64(json.as_bytes()).cast_signed()
}
