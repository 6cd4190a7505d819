//! A lexicon's review, kept in step with its log.

use std::fs;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use ciyi_base::{Error, Job, Output, ReadOptions, Result, Slot, read_text};
use ciyi_wordnet::Lexicon;
use foldhash::HashSet;

use crate::log::{Log, News, Position};
use crate::record::Record;
use crate::request::Plan;
use crate::{Author, Event, Outcome, Request, Review};

/// Carries out what reviewers ask for. Any number of threads and processes may work in one
/// workspace at once, and each desk reads only the events that are new to it.
pub struct Desk {
    log: Log,
    kept: Mutex<Option<Kept>>,
}

/// The review as it was last brought up to date.
struct Kept {
    /// The generation of the lexicon.
    generation: Option<String>,
    position: Position,
    review: Arc<Review>,
}

impl Kept {
    fn catch_up(&mut self, news: News) {
        let is_blank = self.review.log().next().is_none();
        if !news.follow && !is_blank {
            self.review = Arc::new(Review::new(self.review.imported(), news.events));
        } else if !news.events.is_empty() {
            self.review = Arc::new(self.review.with(news.events));
        }
        self.position = news.end;
    }
}

impl Desk {
    /// The desk whose log is in this folder, and whose lexicon is in `wordnet`.
    pub fn new(folder: &Path, wordnet: Slot) -> Self {
        Self {
            log: Log::new(folder, wordnet),
            kept: Mutex::default(),
        }
    }

    /// The file of the log, which is made by the first decision.
    pub fn log_path(&self) -> &Path {
        &self.log.path
    }

    fn lock(&self) -> MutexGuard<'_, Option<Kept>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is kept, begun again if the lexicon has been replaced.
    fn current<'a>(&self, kept: &'a mut Option<Kept>) -> Result<&'a mut Kept> {
        let generation = self.log.wordnet.current()?;
        let current = match kept.take().filter(|kept| kept.generation == generation) {
            Some(current) => current,
            None => self.open(generation)?,
        };
        Ok(kept.insert(current))
    }

    fn open(&self, generation: Option<String>) -> Result<Kept> {
        // A long log takes as long to read as the lexicon, so the two are read side by side.
        let (imported, news) = thread::scope(|scope| {
            let news = scope.spawn(|| self.log.read(&Position::default()));
            let imported = Lexicon::load(&self.log.wordnet);
            (
                imported,
                news.join().unwrap_or_else(|panic| resume_unwind(panic)),
            )
        });
        let imported = imported?;
        let news = news?;
        Ok(Kept {
            generation,
            position: news.end,
            review: Arc::new(Review::new(&imported, news.events)),
        })
    }

    /// The lexicon with the whole log applied.
    pub fn review(&self) -> Result<Arc<Review>> {
        let mut kept = self.lock();
        let kept = self.current(&mut kept)?;
        kept.catch_up(self.log.read(&kept.position)?);
        Ok(kept.review.clone())
    }

    /// Migrates a log of format 1, and says what needs a new look. Reading it would do so unasked,
    /// and say nothing.
    pub fn migrate(&self, job: &Job) -> Result<()> {
        if self.log.is_of_format_1()?
            && let stale @ 1.. = self.review()?.stale().len()
        {
            job.warn(format!(
                "the log of decisions is from an earlier ciyi, and some need a new look: {stale}; \
                 see `ciyi relations stale{}`",
                self.log.wordnet.flags()
            ));
        }
        Ok(())
    }

    /// Carries out a request. Once this returns, it is on the disk.
    pub fn act(&self, author: &Author, request: &Request) -> Result<Outcome> {
        self.carry_out(|review| review.plan(author, request))
    }

    /// Like [`Desk::act`]. With `dry_run` it only says what that would do.
    pub fn act_or_preview(
        &self,
        author: &Author,
        request: &Request,
        dry_run: bool,
    ) -> Result<Outcome> {
        match dry_run {
            true => self.review()?.preview(author, request),
            false => self.act(author, request),
        }
    }

    /// Whether a request logged nothing because it had been sent before, though its verdict has
    /// since been replaced or undone.
    pub fn is_outdated(&self, request: &Request, outcome: &Outcome) -> Result<bool> {
        if !outcome.is_repeat || !matches!(request, Request::Judge(_)) {
            return Ok(false);
        }
        let review = self.review()?;
        Ok(!outcome.decisions.iter().all(|event| review.counts(event)))
    }

    fn carry_out(&self, plan: impl FnOnce(&Review) -> Result<Plan>) -> Result<Outcome> {
        let mut kept = self.lock();
        let kept = self.current(&mut kept)?;
        let mut outcome = Outcome::default();
        self.log.append(&kept.position.clone(), |news| {
            kept.catch_up(news);
            let plan = plan(&kept.review)?;
            outcome = plan.outcome;
            Ok(plan.events)
        })?;
        Ok(outcome)
    }

    /// Every event, oldest first. This needs no lexicon.
    pub fn events(&self) -> Result<Vec<Event>> {
        let mut events = self.log.read(&Position::default())?.events;
        events.sort_by(|a, b| a.order().cmp(&b.order()));
        Ok(events)
    }

    /// Like [`Desk::events`], for someone who asks for the log: one that was emptied is an error.
    pub fn whole_log(&self) -> Result<Vec<Event>> {
        self.log.require_not_emptied()?;
        self.events()
    }

    /// The events about the sense with this id, oldest first.
    pub fn history(&self, id: &str) -> Result<Vec<Event>> {
        let review = self.review()?;
        let history = review.history(id);
        if history.is_empty() {
            review.base().require_sense(id)?;
        }
        Ok(history.iter().map(|l| Event::clone(&l.event)).collect())
    }

    /// The verdicts on links that are held back.
    pub fn unsettled(&self) -> Result<Vec<Event>> {
        let review = self.review()?;
        let verdicts = review.unsettled().flat_map(|j| review.verdicts(j));
        Ok(verdicts.cloned().collect())
    }

    /// Writes the whole log to `path`, an event on each line, and says how many there are.
    pub fn export(&self, path: &Path, mut output: Output) -> Result<usize> {
        let events = self.whole_log()?;
        if self.log.is_kept_in(path) {
            let advice = "this is where the workspace keeps its decisions; name another file";
            return Err(Error::in_file(path, advice));
        }
        if events.is_empty() && fs::metadata(path).is_ok_and(|file| file.len() > 0) {
            let advice = "this workspace has no decisions, so the file is left as it is; if it is \
                          an exported log, merge it with `ciyi relations import`";
            return Err(Error::in_file(path, advice));
        }
        for event in &events {
            output.put((event.to_json() + "\n").as_bytes())?;
        }
        output.finish()?;
        Ok(events.len())
    }

    /// Puts back from the backup the events that the log has lost, and returns them.
    pub fn restore(&self) -> Result<Vec<Event>> {
        self.log.restore()
    }

    /// Merges an exported log, or logs the new rows of a sheet as the author's verdicts. With
    /// `dry_run` it only says what that would do.
    pub fn import(
        &self,
        path: &Path,
        options: ReadOptions,
        author: &Author,
        dry_run: bool,
    ) -> Result<Outcome> {
        let text = read_text(path, options)?;
        // One that is wrapped in brackets or a code fence is refused as a log, and not as a sheet.
        let starts_a_log = |line: &str| line.trim_start_matches([' ', '[']).starts_with('{');
        let is_log = text.trim().is_empty() || text.trim_start().lines().take(2).any(starts_a_log);
        if is_log {
            return self.merge(read_events(&text, path)?, dry_run);
        }
        let plan = |review: &Review| review.plan_sheet(author, &text, path);
        match dry_run {
            true => Ok(plan(&*self.review()?)?.outcome),
            false => self.carry_out(plan),
        }
    }

    fn merge(&self, mut events: Vec<Event>, dry_run: bool) -> Result<Outcome> {
        self.log.upgrade(&mut events)?;
        let mut outcome = Outcome::default();
        // Merging an exported log is how people mend a lost one.
        if !dry_run && self.events().is_err() && self.log.has_backup()? {
            let restored = self.restore()?.len();
            let warning = format!("{restored} decisions were first restored from the backup");
            outcome.warnings.push(warning.into());
        }
        let before = match self.review() {
            Err(Error::Missing(_)) => None,
            review => Some(review?),
        };
        let new_to = |known: Vec<Event>| {
            let mut ids: HashSet<_> = known.into_iter().map(|event| event.id).collect();
            let new = events.iter().filter(|event| ids.insert(event.id.clone()));
            new.cloned().collect::<Vec<_>>()
        };
        if dry_run {
            outcome.decisions = new_to(self.events()?);
        } else {
            self.log.begin_backup()?;
            self.log.append(&Position::default(), |news| {
                outcome.decisions = new_to(news.events);
                Ok(outcome.decisions.clone())
            })?;
        }
        if let Some(before) = before {
            let after = before.with(outcome.decisions.clone());
            outcome.effects = after.effects_since(&before);
            let known: HashSet<_> = before.stale().into_iter().collect();
            let stale = after.stale().into_iter();
            let newly_stale = stale.filter(|line| !known.contains(line));
            outcome.warnings.extend(newly_stale.map(Into::into));
        }
        Ok(outcome)
    }
}

fn read_events(text: &str, path: &Path) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if line.trim().is_empty() {
            continue;
        }
        let record = serde_json::from_str::<Record>(line).map_err(|_| {
            let advice = "this is no decision; write the file with `ciyi relations log --export`";
            Error::at_line(path, number, advice)
        })?;
        let event = Event::try_from(record).map_err(|reason| {
            Error::at_line(
                path,
                number,
                format!("this decision cannot be read: {reason}"),
            )
        })?;
        events.push(event);
    }
    Ok(events)
}
