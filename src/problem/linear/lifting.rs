//! Linear systems by Dixon's p-adic lifting: one elimination modulo a prime, and then the solution digit by digit in
//! that base. A solution is returned only after it was checked exactly.

use rug::ops::RemRounding;
use rug::{Integer, Rational};

use super::{Cleared, Square, whole_dot};

const PRIME: u64 = (1 << 61) - 1;

/// `a*b + c` modulo the prime, for operands below it.
fn multiply_add(a: u64, b: u64, c: u64) -> u64 {
    let total = u128::from(a) * u128::from(b) + u128::from(c);
    let folded = (total as u64 & PRIME) + (total >> 61) as u64;
    if folded >= PRIME { folded - PRIME } else { folded }
}

fn residue(value: &Integer) -> u64 {
    value.clone().rem_euc(PRIME).to_u64_wrapping()
}

pub(super) struct System {
    rows: Vec<Cleared>,
    /// The first columns that are independent modulo the prime. They are independent over the rationals too.
    basis: Vec<usize>,
    /// Modulo the prime, what takes a right-hand side to the unknowns of those columns.
    inverse: Vec<Vec<u64>>,
}

impl System {
    pub fn new(matrix: &Square) -> Self {
        let size = matrix.size();
        let rows: Vec<Cleared> = matrix.0.iter().map(|row| Cleared::new(row)).collect();
        let beside_identity = |(index, row): (usize, &Cleared)| {
            row.numerators.iter().map(residue).chain((0..size).map(|column| u64::from(column == index))).collect()
        };
        let mut table: Vec<Vec<u64>> = rows.iter().enumerate().map(beside_identity).collect();
        let mut basis = Vec::new();
        for column in 0..size {
            let Some(found) = (basis.len()..size).find(|&row| table[row][column] != 0) else { continue };
            table.swap(basis.len(), found);
            let pivot = std::mem::take(&mut table[basis.len()]);
            let reciprocal = Integer::from(pivot[column]).invert(&PRIME.into()).expect("the modulus is prime");
            let reciprocal = residue(&reciprocal);
            let pivot: Vec<u64> = pivot.into_iter().map(|entry| multiply_add(entry, reciprocal, 0)).collect();
            for row in table.iter_mut().filter(|row| row.get(column).is_some_and(|&entry| entry != 0)) {
                let factor = PRIME - row[column];
                row.iter_mut().zip(&pivot).for_each(|(entry, &above)| *entry = multiply_add(factor, above, *entry));
            }
            table[basis.len()] = pivot;
            basis.push(column);
        }
        let inverse = table[..basis.len()].iter().map(|row| row[size..].to_vec()).collect();
        Self { rows, basis, inverse }
    }

    pub fn basis(&self) -> &[usize] {
        &self.basis
    }

    /// The solution that is zero outside the basis. There is none if the system has none, or if the prime happens to
    /// lower the matrix's rank.
    pub fn solve(&self, right: &[Rational]) -> Option<Vec<Rational>> {
        let scaled = |(row, end): (&Cleared, &Rational)| Rational::from(end * &row.denominator);
        let right = Cleared::new(&self.rows.iter().zip(right).map(scaled).collect::<Vec<_>>());
        // Throughout, `rows * lifted + modulus * rest = right`.
        let (mut lifted, mut modulus) = (vec![Integer::new(); self.rows.len()], Integer::from(1));
        let (mut rest, mut steps) = (right.numerators.clone(), 1);
        loop {
            for _ in 0..steps {
                for (&column, digit) in self.basis.iter().zip(self.next_digits(&mut rest)?) {
                    lifted[column] += &modulus * digit;
                }
                modulus *= PRIME;
            }
            let solves = |guess: &Cleared| {
                let mut equations = self.rows.iter().zip(&right.numerators);
                equations
                    .all(|(row, end)| whole_dot(&row.numerators, &guess.numerators) == end.clone() * &guess.denominator)
            };
            if let Some(Cleared { numerators, denominator }) = fractions(&lifted, &modulus).filter(solves) {
                let denominator = denominator * &right.denominator;
                return Some(numerators.into_iter().map(|numerator| (numerator, denominator.clone()).into()).collect());
            }
            steps += 1 + steps / 4;
        }
    }

    /// Solves for `rest` modulo the prime, and leaves in it what remains, divided by the prime.
    fn next_digits(&self, rest: &mut [Integer]) -> Option<Vec<u64>> {
        let residues: Vec<u64> = rest.iter().map(residue).collect();
        let digit = |row: &Vec<u64>| row.iter().zip(&residues).fold(0, |total, (&a, &b)| multiply_add(a, b, total));
        let (digits, prime): (Vec<u64>, _) = (self.inverse.iter().map(digit).collect(), Integer::from(PRIME));
        for (row, rest) in self.rows.iter().zip(rest) {
            self.basis.iter().zip(&digits).for_each(|(&column, &digit)| *rest -= &row.numerators[column] * digit);
            rest.is_divisible(&prime).then(|| rest.div_exact_mut(&prime))?;
        }
        Some(digits)
    }
}

/// The fractions with these residues whose numerators and common denominator are below the root of half the modulus.
fn fractions(residues: &[Integer], modulus: &Integer) -> Option<Cleared> {
    let limit = Integer::from(modulus >> 1).sqrt();
    let mut denominator = Integer::from(1);
    for residue in residues {
        // Euclid's algorithm, stopped halfway. Once the denominator is complete, it stops at once.
        let mut remainders = (modulus.clone(), Integer::from(residue * &denominator) % modulus);
        let mut factors = (Integer::new(), Integer::from(1));
        while remainders.1 > limit {
            let (quotient, remainder) = remainders.0.div_rem(remainders.1.clone());
            remainders = (remainders.1, remainder);
            factors = (factors.1.clone(), factors.0 - quotient * factors.1);
        }
        denominator = Some(denominator * factors.1.abs()).filter(|denominator| *denominator <= limit)?;
    }
    let numerator = |residue: &Integer| Integer::from(residue * &denominator).div_rem_round(modulus.clone()).1;
    Some(Cleared { numerators: residues.iter().map(numerator).collect(), denominator })
}
