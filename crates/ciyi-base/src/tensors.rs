//! Arrays and string tables in memory-mapped safetensors files, each with a checksum.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Generation, IoContext, Result, Slot};

/// A cache line. A tensor whose size is a multiple of this also starts on one.
const ALIGN: usize = 64;
const CHECKSUMS: &str = "xxh3";

/// A number type that a tensor can hold.
pub trait Element: Pod {
    /// Its name in safetensors.
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($type:ty => $dtype:ident),*) => {
        $(impl Element for $type { const DTYPE: Dtype = Dtype::$dtype; })*
    };
}
elements!(u8 => U8, i8 => I8, u16 => U16, u32 => U32, i32 => I32, u64 => U64, f32 => F32);

/// Maps a file that must not be changed in place while it is mapped. It may be replaced or removed.
#[allow(unsafe_code)]
pub fn map_file(path: &Path) -> Result<Mmap> {
    let file = File::open(path).at(path)?;
    // SAFETY: ciyi writes a file once, then only replaces or removes it, and neither changes the
    // mapped bytes. Nothing can keep another program from writing to it, so the manual forbids
    // that: reading past a new end is SIGBUS.
    unsafe { Mmap::map(&file) }.at(path)
}

struct Entry<'a> {
    name: String,
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Cow<'a, [u8]>,
}

/// Collects tensors and writes them as one file.
#[derive(Default)]
pub struct TensorWriter<'a> {
    entries: Vec<Entry<'a>>,
}

impl<'a> TensorWriter<'a> {
    /// Adds a tensor whose shape multiplies to `data.len()`.
    pub fn add<T: Element>(&mut self, name: &str, shape: &[usize], data: &'a [T]) -> &mut Self {
        self.push(name, T::DTYPE, shape, bytemuck::cast_slice(data).into())
    }

    /// Adds a list of strings, to be read with [`Tensors::strings`].
    pub fn add_strings<S: AsRef<str>>(
        &mut self,
        name: &str,
        strings: impl IntoIterator<Item = S>,
    ) -> &mut Self {
        let (mut text, mut offsets) = (Vec::new(), vec![0u64]);
        for string in strings {
            text.extend_from_slice(string.as_ref().as_bytes());
            offsets.push(text.len() as u64);
        }
        let bytes = bytemuck::cast_slice(&offsets).to_vec().into();
        self.push(
            &format!("{name}.offsets"),
            Dtype::U64,
            &[offsets.len()],
            bytes,
        );
        self.push(name, Dtype::U8, &[text.len()], text.into())
    }

    fn push(
        &mut self,
        name: &str,
        dtype: Dtype,
        shape: &[usize],
        bytes: Cow<'a, [u8]>,
    ) -> &mut Self {
        self.entries.push(Entry {
            name: name.into(),
            dtype,
            shape: shape.into(),
            bytes,
        });
        self
    }

    /// Writes the file. The header is padded here because `safetensors` aligns to 8 bytes only.
    pub fn write(&mut self, path: &Path) -> Result<()> {
        self.entries
            .sort_by_key(|e| (e.bytes.len() % ALIGN != 0, std::cmp::Reverse(e.dtype)));
        let (mut end, mut infos, mut checksums) = (0, Vec::new(), BTreeMap::new());
        for entry in &self.entries {
            let info = TensorInfo {
                dtype: entry.dtype,
                shape: entry.shape.clone(),
                data_offsets: (end, end + entry.bytes.len()),
            };
            end += entry.bytes.len();
            infos.push((entry.name.clone(), info));
            checksums.insert(&entry.name, xxh3_64(&entry.bytes));
        }
        let checksums = serde_json::to_string(&checksums).at(path)?;
        let metadata = Metadata::new(Some(HashMap::from([(CHECKSUMS.into(), checksums)])), infos)
            .expect("each shape matches its data");
        let mut header = serde_json::to_vec(&metadata).at(path)?;
        header.resize((header.len() + 8).next_multiple_of(ALIGN) - 8, b' ');

        let mut file = BufWriter::new(File::create(path).at(path)?);
        let length = (header.len() as u64).to_le_bytes();
        let tensors = self.entries.iter().map(|entry| &*entry.bytes);
        for part in [&length[..], &header].into_iter().chain(tensors) {
            file.write_all(part).at(path)?;
        }
        file.flush().at(path)
    }
}

/// A mapped file of tensors.
pub struct Tensors {
    path: PathBuf,
    slot: Slot,
    map: Arc<Mmap>,
    start: usize,
    metadata: Metadata,
    checksums: HashMap<String, u64>,
}

impl Generation {
    /// Maps one of its safetensors files.
    pub fn tensors(&self, file: &str) -> Result<Tensors> {
        Tensors::open(&self.path(file), self.slot())
    }
}

impl Tensors {
    /// Maps a file that belongs to `slot`.
    pub fn open(path: &Path, slot: &Slot) -> Result<Self> {
        let map = Arc::new(map_file(path)?);
        let (header, metadata) =
            SafeTensors::read_metadata(&map).map_err(|error| slot.corrupt(path, error))?;
        let checksums = (metadata.metadata().as_ref())
            .and_then(|extra| serde_json::from_str(extra.get(CHECKSUMS)?).ok())
            .ok_or_else(|| slot.corrupt(path, "it has no checksums"))?;
        Ok(Self {
            path: path.into(),
            slot: slot.clone(),
            map,
            start: 8 + header,
            metadata,
            checksums,
        })
    }

    /// The error for contents that do not fit together.
    pub fn corrupt(&self, reason: impl ToString) -> Error {
        self.slot.corrupt(&self.path, reason)
    }

    /// A tensor, checked against its checksum.
    pub fn get<T: Element>(&self, name: &str) -> Result<Tensor<T>> {
        let tensor = self.get_unverified::<T>(name)?;
        if self.checksums.get(name) != Some(&xxh3_64(bytemuck::cast_slice(&tensor))) {
            return Err(self.corrupt(format!("the checksum of {name} is wrong")));
        }
        Ok(tensor)
    }

    /// A tensor that is not read until it is used, for large ones of which few rows are wanted.
    pub fn get_unverified<T: Element>(&self, name: &str) -> Result<Tensor<T>> {
        let info = self.metadata.info(name).filter(|i| i.dtype == T::DTYPE);
        let info = info.ok_or_else(|| self.corrupt(format!("it lacks {name}")))?;
        let range = self.start + info.data_offsets.0..self.start + info.data_offsets.1;
        bytemuck::try_cast_slice::<u8, T>(&self.map[range.clone()]).map_err(|e| self.corrupt(e))?;
        Ok(Tensor {
            map: self.map.clone(),
            range,
            shape: info.shape.clone(),
            element: PhantomData,
        })
    }

    /// A list of strings, checked against its checksums.
    pub fn strings(&self, name: &str) -> Result<Strings> {
        Ok(Strings {
            text: self.get(name)?,
            offsets: self.get(&format!("{name}.offsets"))?,
        })
    }
}

/// A tensor in a mapped file, which it keeps open. It derefs to its elements in row order.
#[derive(Clone)]
pub struct Tensor<T> {
    map: Arc<Mmap>,
    range: Range<usize>,
    shape: Vec<usize>,
    element: PhantomData<T>,
}

impl<T> Tensor<T> {
    /// Its size along each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }
}

impl<T: Pod> Deref for Tensor<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[self.range.clone()])
    }
}

/// A list of strings in a mapped file.
#[derive(Clone)]
pub struct Strings {
    text: Tensor<u8>,
    offsets: Tensor<u64>,
}

impl Strings {
    /// How many strings there are.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The string at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let bytes = &self.text[self.offsets[index] as usize..self.offsets[index + 1] as usize];
        str::from_utf8(bytes).expect("written from a string, and checksummed")
    }

    /// In a sorted list, how many strings come before `key`.
    pub fn partition_point(&self, key: &str) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle) < key {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The strings in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }
}
