//! New senses, and corrections to old ones.

use ciyi_base::{Error, Message, Result, message};
use ciyi_wordnet::{Lexicon, Sense, SenseIndex, SensePair, WordClass};
use serde::Deserialize;

use crate::answer::Vote;
use crate::batch::{Batch, new_id};
use crate::{
    Action, Author, Correction, Event, Review, SenseRef, Verdict, Wording, examples, tags,
};

/// Far above any dictionary's entry.
const MAX_SENSE_CHARS: usize = 10_000;

/// A sense to add or to correct, in either script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Definition {
    /// The id of the sense to correct. What is left out below then stays as it is.
    pub sense: Option<String>,
    /// The word to give a new sense.
    pub word: String,
    /// Its tags. A new sense has its hypernym's by default.
    pub pos: Option<String>,
    /// What it means.
    pub definition: Option<String>,
    /// All of the sentences that use it. A word that is not marked is found.
    pub examples: Option<Vec<String>>,
    /// Sentences to add to those.
    pub add_examples: Vec<String>,
    /// The id of a sense that it is a kind of.
    pub hypernym: Option<String>,
    /// The wording that the reviewer began from. Only what differs from it is changed, so that
    /// what others have changed meanwhile holds.
    pub seen: Option<Wording>,
}

/// The lemmas that a new sense of a word may be meant for. There are several for 发.
pub fn lemmas_for(lexicon: &Lexicon, word: &str) -> Vec<String> {
    let word = word.trim();
    match &lexicon.lookup(word)[..] {
        [] => vec![lexicon.in_own_script(word)],
        [first, ..] if *first == word => vec![word.into()],
        lemmas => lemmas.iter().map(|&lemma| lemma.into()).collect(),
    }
}

impl Definition {
    /// A line for each field that this changes and that someone else has changed since it was
    /// `seen`. Their text then counts as seen, so that the same definition replaces it.
    fn clashes(&self, sense: &Sense, seen: &mut Wording) -> Vec<Message> {
        let present = Wording::of(sense);
        let Sense { lemma, id, .. } = sense;
        let clash = |field: Message, meant: &Option<String>, seen: &mut String, present: String| {
            let meant = meant.as_deref()?.trim();
            (meant != seen && present != *seen && present != meant).then(|| {
                *seen = present;
                message!(
"someone has changed the {field} of {lemma} {id} to \"{seen}\" since you began; \
                     save again to replace that with yours",
"在你编辑期间，有人把 {lemma} {id} 的{field}改成了“{seen}”；再次保存即可换成你的写法",
"在你編輯期間，有人把 {lemma} {id} 的{field}改成了「{seen}」；再次儲存即可換成你的寫法", [field]
)
            })
        };
        let tags = clash(
            message!("tags", "词类", "詞類"),
            &self.pos,
            &mut seen.pos,
            present.pos,
        );
        let definition = clash(
            message!("definition", "释义", "釋義"),
            &self.definition,
            &mut seen.definition,
            present.definition,
        );
        tags.into_iter().chain(definition).collect()
    }

    /// The wording that this makes of another.
    fn wording(&self, lexicon: &Lexicon, lemma: &str, old: &Wording) -> Result<Wording> {
        let mut new = old.clone();
        // What was only left as it stood is neither converted nor checked.
        if let Some(pos) = self.pos.as_ref().filter(|&pos| *pos != old.pos) {
            new.pos = tags::checked(lexicon, pos)?;
        }
        if let Some(text) = self.definition.as_ref().map(|text| text.trim())
            && text != old.definition
        {
            new.definition = lexicon.in_own_script(text);
        }
        let examples = self.examples.as_ref().unwrap_or(&old.examples);
        new.examples.clear();
        for typed in examples.iter().chain(&self.add_examples) {
            let example = match old.examples.iter().find(|old| old.trim() == typed.trim()) {
                Some(kept) => kept.clone(),
                None if typed.trim().is_empty() => continue,
                None => examples::marked(lexicon, lemma, typed)?,
            };
            if !new.examples.contains(&example) {
                new.examples.push(example);
            }
        }
        if new.definition.is_empty() && (self.sense.is_none() || !old.definition.is_empty()) {
            return Err(incomplete());
        }
        Ok(new)
    }

    fn check_length(&self) -> Result<()> {
        let texts = [&self.word]
            .into_iter()
            .chain(&self.pos)
            .chain(&self.definition);
        let examples = self.examples.iter().flatten().chain(&self.add_examples);
        let length: usize = texts.chain(examples).map(|text| text.chars().count()).sum();
        (length <= MAX_SENSE_CHARS)
            .then_some(())
            .ok_or_else(incomplete)
    }

    fn lemma(&self, lexicon: &Lexicon) -> Result<String> {
        match &lemmas_for(lexicon, &self.word)[..] {
            [lemma] if lemma.is_empty() || lemma.contains(char::is_control) => Err(incomplete()),
            [lemma] => Ok(lemma.clone()),
            lemmas => {
                let word = self.word.trim();
                let lemmas = Message::alternatives(lemmas);
                Err(Error::Invalid(message!(
                    "{word} may be {lemmas}; give one of those",
                    "“{word}”可能是{lemmas}，请选用其中一个",
                    "「{word}」可能是{lemmas}，請選用其中一個",
                    [lemmas]
                )))
            }
        }
    }
}

fn incomplete() -> Error {
    Error::Invalid(message!(
        "a sense needs a word and a definition, and at most {MAX_SENSE_CHARS} characters in all; give those",
        "义项需要词和释义，合计最多 {MAX_SENSE_CHARS} 个字",
        "義項需要詞和釋義，合計最多 {MAX_SENSE_CHARS} 個字"
    ))
}

impl Review {
    /// Adds a definition's events to a batch. If the lexicon says all of it already, it adds none,
    /// and returns those that wrote the sense.
    pub(crate) fn define(&self, batch: &mut Batch, definition: &Definition) -> Result<Vec<Event>> {
        definition.check_length()?;
        let find = |id: &Option<String>| {
            let id = id.as_deref().map(str::trim);
            id.map(|id| self.base.require_sense(id)).transpose()
        };
        let hypernym = find(&definition.hypernym)?;
        let name = match find(&definition.sense)? {
            Some(sense) => self.correct(batch, sense, definition)?,
            None => self.add(batch, definition, hypernym)?,
        };
        if let Some(hypernym) = hypernym {
            let written = self.with(batch.events.clone());
            let sense = written.base.require_sense(&name.id)?;
            written.link_to(batch, SensePair::new(sense, hypernym))?;
        }
        if !batch.events.is_empty() {
            return Ok(Vec::new());
        }
        let mut history = self.history(&name.id).into_iter();
        let last = history.rfind(|logged| logged.stands() && logged.event.is_wording());
        Ok(last.map(|l| Event::clone(&l.event)).into_iter().collect())
    }

    fn add(
        &self,
        batch: &mut Batch,
        definition: &Definition,
        hypernym: Option<SenseIndex>,
    ) -> Result<SenseRef> {
        let lemma = definition.lemma(&self.base)?;
        let blank = Wording {
            pos: hypernym
                .map(|s| self.base[s].pos.join(","))
                .unwrap_or_default(),
            ..Wording::default()
        };
        let name = SenseRef {
            id: format!("ciyi-{}", &new_id()?[..12]),
            lemma,
        };
        let wording = definition.wording(&self.base, &name.lemma, &blank)?;
        let wording = Wording::of(&wording.sense(&name));
        let says_the_same = |&&sense: &&SenseIndex| {
            let other = Wording::of(&self.base[sense]);
            other.definition == wording.definition
                && (definition.pos.is_none() || other.pos == wording.pos)
        };
        if let Some(&same) = self.base.senses_of(&name.lemma).iter().find(says_the_same) {
            let more = Definition {
                add_examples: wording.examples,
                ..Definition::default()
            };
            return self.correct(batch, same, &more);
        }
        batch.push(Action::Define(name.clone(), wording), "")?;
        Ok(name)
    }

    fn correct(
        &self,
        batch: &mut Batch,
        sense: SenseIndex,
        definition: &Definition,
    ) -> Result<SenseRef> {
        let name = SenseRef::new(&self.base, sense);
        let present = Wording::of(&self.base[sense]);
        let seen = match &definition.seen {
            Some(seen) => &self.as_last_sent(batch.author, &name.id, seen),
            None => &present,
        };
        let meant = definition.wording(&self.base, &name.lemma, seen)?;
        let as_converted = Definition {
            pos: Some(meant.pos.clone()),
            definition: Some(meant.definition.clone()),
            ..Definition::default()
        };
        if let Some(clash) = as_converted
            .clashes(&self.base[sense], &mut seen.clone())
            .pop()
        {
            return Err(Error::Invalid(clash));
        }
        let new = Wording::of(&Correction::between(seen, &meant).corrected(&self.base[sense]));
        if new != present {
            let correction = Correction::between(&present, &new);
            batch.push(Action::Correct(name.clone(), correction), "")?;
        }
        Ok(name)
    }

    /// Describes others' changes to the fields that a correction changes too, and takes them as
    /// seen, so that it replaces them if it is sent again.
    pub fn face_clashes(&self, author: &Author, definition: &mut Definition) -> Vec<Message> {
        let id = definition.sense.as_deref();
        let sense = id.and_then(|id| self.base.sense(id));
        let (Some(sense), Some(seen)) = (sense, &definition.seen) else {
            return Vec::new();
        };
        let mut seen = self.as_last_sent(author, &sense.id, seen);
        let clashes = definition.clashes(sense, &mut seen);
        definition.seen = Some(seen);
        clashes
    }

    /// The wording that a form began from, with what the same form has saved since. Someone who
    /// goes back to it and types the old text means to restore that.
    fn as_last_sent(&self, author: &Author, id: &str, seen: &Wording) -> Wording {
        let mut wording = seen.clone();
        let Some(form) = author.form_id() else {
            return wording;
        };
        for logged in self.history(id) {
            if let Action::Correct(_, correction) = &logged.event.action
                && logged.stands()
                && logged.event.id.starts_with(&form)
            {
                wording = correction.applied_to(&wording);
            }
        }
        wording
    }

    fn link_to(&self, batch: &mut Batch, pair: SensePair) -> Result<()> {
        let hypernym = SenseRef::new(&self.base, pair.target);
        if pair.source == pair.target {
            let advice = message!(
                "{hypernym} cannot be a kind of itself; choose another hypernym",
                "{hypernym} 不能是它自己的一种，请另选上位词",
                "{hypernym} 不能是它自己的一種，請另選上位詞"
            );
            return Err(Error::Invalid(advice));
        }
        let class = self.base[pair.source].class();
        if class != WordClass::Other && class != self.base[pair.target].class() {
            return Err(Error::Invalid(message!(
                "{hypernym} is another part of speech; change the tag or the hypernym",
                "{hypernym} 的词类不同，请修改词类或上位词",
                "{hypernym} 的詞類不同，請修改詞類或上位詞"
            )));
        }
        let vote = Vote::new(Verdict::Accept, pair);
        if self.already_said(batch, &vote, "").is_none() {
            self.vote(batch, vote, "", None)?;
        }
        Ok(())
    }
}
