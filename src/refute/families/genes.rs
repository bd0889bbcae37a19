//! Genes are logarithms, so that a line through them is a path on which every number goes as a power.

/// Hands out genes in order. Each is of size about 1, and those past the end are 0.
pub(super) struct Genes<'a> {
    values: &'a [f64],
    pub used: usize,
    /// The sign of each signed number, as a bit.
    signs: u64,
    /// No gene counts for more than this.
    reach: f64,
}

impl<'a> Genes<'a> {
    pub fn new(values: &'a [f64], signs: u64, reach: f64) -> Self {
        Self { values, used: 0, signs, reach }
    }

    pub fn plain(&mut self) -> f64 {
        self.used += 1;
        self.values.get(self.used - 1).map_or(0.0, |gene| gene.clamp(-self.reach, self.reach))
    }

    /// A positive number, over many orders of magnitude.
    pub fn size(&mut self) -> f64 {
        libm::exp10(self.plain())
    }

    pub fn signed(&mut self) -> f64 {
        self.signs = self.signs.rotate_right(1);
        self.size() * if self.signs & 1 == 0 { 1.0 } else { -1.0 }
    }

    pub fn fraction(&mut self) -> f64 {
        1.0 / (1.0 + self.size())
    }

    /// A number above 0 that is just 1 for about a third of the genes.
    pub fn share(&mut self) -> f64 {
        (self.size() / 2.0).min(1.0)
    }

    pub fn several(&mut self, count: usize, mut each: impl FnMut(&mut Self) -> f64) -> Vec<f64> {
        (0..count).map(|_| each(self)).collect()
    }
}
