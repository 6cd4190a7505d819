//! Python's pickles, as data only: protocols 2 to 5, without any opcode that names or calls code.
//!
//! Values lie side by side and refer to each other by index. So no nesting can overflow the
//! stack, and a value that is referred to many times is never copied.

use std::cell::Cell;

use foldhash::HashMap;

/// The index of a value.
pub(super) type Id = usize;

enum Value<'a> {
    Text(&'a str),
    /// The items of a list, tuple or set, or the keys and values of a dict in turn.
    Items(Vec<Id>),
    /// A number, bytes, a truth value or `None`. No lexicon needs them.
    Other,
}

#[derive(Default)]
pub(super) struct Pickle<'a> {
    values: Vec<Value<'a>>,
    pub root: Id,
    /// How much more may be read. A small file can refer to one large value a million times.
    budget: Cell<usize>,
}

type Parsed<T> = Result<T, &'static str>;
const DAMAGED: &str = "it is damaged";

impl<'a> Pickle<'a> {
    pub fn parse(bytes: &'a [u8]) -> Parsed<Self> {
        let mut machine = Machine {
            bytes,
            ..Machine::default()
        };
        loop {
            match machine.take(1)?[0] {
                b'.' => break,
                opcode => machine.step(opcode)?,
            }
        }
        Ok(Self {
            root: machine.top()?,
            values: machine.values,
            budget: Cell::new((1 << 24) + 50 * bytes.len()),
        })
    }

    fn spend(&self, amount: usize) -> bool {
        self.budget.set(self.budget.get().saturating_sub(amount));
        !self.is_spent()
    }

    /// Whether so much was read that values have begun to come back empty.
    pub fn is_spent(&self) -> bool {
        self.budget.get() == 0
    }

    /// A string, or nothing for another kind of value.
    pub fn text(&self, id: Id) -> &'a str {
        match self.values[id] {
            Value::Text(text) if self.spend(text.len()) => text,
            _ => "",
        }
    }

    pub fn items(&self, id: Id) -> &[Id] {
        match &self.values[id] {
            Value::Items(items) if self.spend(size_of_val(&items[..])) => items,
            _ => &[],
        }
    }

    /// The keys and values of a dict.
    pub fn pairs(&self, id: Id) -> impl Iterator<Item = (Id, Id)> {
        self.items(id)
            .as_chunks()
            .0
            .iter()
            .map(|&[key, value]| (key, value))
    }

    pub fn get(&self, dict: Id, key: &str) -> Option<Id> {
        self.pairs(dict)
            .find(|pair| self.text(pair.0) == key)
            .map(|pair| pair.1)
    }

    /// The string under a key of a dict, or nothing.
    pub fn field(&self, dict: Id, key: &str) -> &'a str {
        self.get(dict, key).map_or("", |id| self.text(id))
    }
}

#[derive(Default)]
struct Machine<'a> {
    bytes: &'a [u8],
    values: Vec<Value<'a>>,
    stack: Vec<Id>,
    marks: Vec<usize>,
    memo: HashMap<usize, Id>,
}

impl<'a> Machine<'a> {
    fn step(&mut self, opcode: u8) -> Parsed<()> {
        match opcode {
            // The protocol and frames say nothing about the data.
            0x80 => _ = self.take(1)?,
            0x95 => _ = self.take(8)?,
            b'(' => self.marks.push(self.stack.len()),
            b'N' | 0x88 | 0x89 => self.skip(0)?,
            b'K' => self.skip(1)?,
            b'M' => self.skip(2)?,
            b'J' => self.skip(4)?,
            b'G' => self.skip(8)?,
            0x8A | b'C' => self.number(1).and_then(|n| self.skip(n))?,
            0x8B | b'B' => self.number(4).and_then(|n| self.skip(n))?,
            0x8C | b'U' => self.text(1)?,
            b'X' | b'T' => self.text(4)?,
            b')' | b']' | b'}' | 0x8F => self.collect(0)?,
            0x85..=0x87 => self.collect(usize::from(opcode - 0x84))?,
            b't' | b'l' | b'd' | 0x91 => self.since_mark().and_then(|n| self.collect(n))?,
            b'a' => self.append(1)?,
            b's' => self.append(2)?,
            b'e' | b'u' | 0x90 => self.since_mark().and_then(|n| self.append(n))?,
            0x94 => self.remember(self.memo.len())?,
            b'q' => self.number(1).and_then(|key| self.remember(key))?,
            b'r' => self.number(4).and_then(|key| self.remember(key))?,
            b'h' => self.recall(1)?,
            b'j' => self.recall(4)?,
            _ => return Err("it holds more than plain data, and nothing in it is ever run"),
        }
        Ok(())
    }

    fn take(&mut self, count: usize) -> Parsed<&'a [u8]> {
        self.bytes.split_off(..count).ok_or("it ends too early")
    }

    fn number(&mut self, width: usize) -> Parsed<usize> {
        let bytes = self.take(width)?.iter().rev();
        Ok(bytes.fold(0, |n, &byte| (n << 8) | usize::from(byte)))
    }

    fn push(&mut self, value: Value<'a>) {
        self.stack.push(self.values.len());
        self.values.push(value);
    }

    fn skip(&mut self, count: usize) -> Parsed<()> {
        self.take(count).map(|_| self.push(Value::Other))
    }

    fn text(&mut self, width: usize) -> Parsed<()> {
        let length = self.number(width)?;
        let text = str::from_utf8(self.take(length)?).or(Err("a string is not UTF-8"))?;
        self.push(Value::Text(text));
        Ok(())
    }

    fn top(&self) -> Parsed<Id> {
        self.stack.last().copied().ok_or(DAMAGED)
    }

    fn since_mark(&mut self) -> Parsed<usize> {
        let mark = self.marks.pop().ok_or(DAMAGED)?;
        self.stack.len().checked_sub(mark).ok_or(DAMAGED)
    }

    fn pop(&mut self, count: usize) -> Parsed<Vec<Id>> {
        let rest = self.stack.len().checked_sub(count).ok_or(DAMAGED)?;
        Ok(self.stack.drain(rest..).collect())
    }

    fn collect(&mut self, count: usize) -> Parsed<()> {
        self.pop(count).map(|items| self.push(Value::Items(items)))
    }

    fn append(&mut self, count: usize) -> Parsed<()> {
        let (more, top) = (self.pop(count)?, self.top()?);
        let Value::Items(items) = &mut self.values[top] else {
            return Err(DAMAGED);
        };
        items.extend(more);
        Ok(())
    }

    fn remember(&mut self, key: usize) -> Parsed<()> {
        self.top().map(|top| _ = self.memo.insert(key, top))
    }

    fn recall(&mut self, width: usize) -> Parsed<()> {
        let key = self.number(width)?;
        self.stack.push(*self.memo.get(&key).ok_or(DAMAGED)?);
        Ok(())
    }
}
