//! A file of f16 vectors. Each row has its own checksum, so that reading a few rows of a large
//! file is both safe and cheap.

use std::path::Path;

use ciyi_base::{Result, Slot, Tensor, TensorWriter, Tensors};
use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use xxhash_rust::xxh3::xxh3_64;

/// Mapped rows, each with a number whose meaning is the owner's.
pub(crate) struct Rows {
    file: Tensors,
    bits: Tensor<u16>,
    checksums: Tensor<u64>,
    dim: usize,
}

impl Rows {
    /// Writes a row of `dim` values for each label.
    pub fn write(path: &Path, labels: &[u64], dim: usize, values: &[f32]) -> Result<()> {
        let mut bits = vec![0u16; values.len()];
        bits.reinterpret_cast_mut::<f16>()
            .convert_from_f32_slice(values);
        let checksums: Vec<_> = bits.chunks(dim).map(checksum).collect();
        TensorWriter::default()
            .add("f16", &[labels.len(), dim], &bits)
            .add("checksums", &[labels.len()], &checksums)
            .add("labels", &[labels.len()], labels)
            .write(path)
    }

    /// Reads only the header. A damaged checksum shows when its row is read.
    pub fn open(path: &Path, slot: &Slot) -> Result<Self> {
        let file = Tensors::open(path, slot)?;
        let bits = file.get_unverified::<u16>("f16")?;
        let checksums = file.get_unverified::<u64>("checksums")?;
        let labels = file.get_unverified::<u64>("labels")?;
        let dim = match *bits.shape() {
            [rows, dim] if rows == labels.len() && rows == checksums.len() => dim,
            _ => return Err(file.corrupt("its tensors differ in length")),
        };
        Ok(Self {
            file,
            bits,
            checksums,
            dim,
        })
    }

    /// The label of each row, checked.
    pub fn labels(&self) -> Result<Tensor<u64>> {
        self.file.get("labels")
    }

    /// One row, checked.
    pub fn get(&self, row: usize) -> Result<Vec<f32>> {
        Ok(self.checked(row)?.reinterpret_cast::<f16>().to_f32_vec())
    }

    /// Checks every row.
    pub fn verify(&self) -> Result<()> {
        (0..self.checksums.len()).try_for_each(|row| self.checked(row).map(drop))
    }

    fn checked(&self, row: usize) -> Result<&[u16]> {
        let bits = self.bits.get(row * self.dim..(row + 1) * self.dim);
        bits.filter(|bits| self.checksums.get(row) == Some(&checksum(bits)))
            .ok_or_else(|| {
                self.file
                    .corrupt(format!("the checksum of row {row} is wrong"))
            })
    }
}

fn checksum(bits: &[u16]) -> u64 {
    xxh3_64(bytemuck::cast_slice(bits))
}
