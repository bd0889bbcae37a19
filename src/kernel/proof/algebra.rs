//! Polynomials in unknown numbers and inner products, and vectors whose coordinates are such polynomials.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};
use std::sync::Arc;

use crate::exact::{Precision, Real, Unary};

pub(super) const PRECISION: Precision = Precision::FOR_PROOFS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Atom {
    /// One of a ledger's quantities.
    Number(usize),
    /// The inner product of two of its axes, the lower first.
    Product(usize, usize),
}

/// Atoms in their order, each with a power that is not 0. Only an atom that is not 0 has a negative power.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Monomial(Vec<(Atom, i32)>);

/// Its coefficients are finite, and none is exactly 0. An irrational one is carried as an enclosure.
#[derive(Clone, Debug, Default)]
pub(crate) struct Polynomial(Arc<BTreeMap<Monomial, Real>>);

/// A combination of axes, which are vectors of an inner product space of any dimension.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vector(Arc<BTreeMap<usize, Polynomial>>);

impl Atom {
    pub fn product(a: usize, b: usize) -> Self {
        Self::Product(a.min(b), a.max(b))
    }
}

impl FromIterator<(Atom, i32)> for Monomial {
    fn from_iter<I: IntoIterator<Item = (Atom, i32)>>(powers: I) -> Self {
        let mut powers = Vec::from_iter(powers);
        powers.sort_unstable();
        powers.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            kept.1 += if is_same { later.1 } else { 0 };
            is_same
        });
        powers.retain(|(_, power)| *power != 0);
        Self(powers)
    }
}

impl Monomial {
    pub fn powers(&self) -> &[(Atom, i32)] {
        &self.0
    }

    pub fn inverse(&self) -> Self {
        Self(self.0.iter().map(|&(atom, power)| (atom, -power)).collect())
    }
}

impl Mul for &Monomial {
    type Output = Monomial;

    fn mul(self, other: Self) -> Monomial {
        self.0.iter().chain(&other.0).copied().collect()
    }
}

impl From<Real> for Polynomial {
    fn from(value: Real) -> Self {
        Self::term(Monomial::default(), value)
    }
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Self {
        Self::term(Monomial(vec![(atom, 1)]), Real::whole(1))
    }
}

impl Polynomial {
    pub fn whole(value: i64) -> Self {
        Real::whole(value).into()
    }

    pub fn term(monomial: Monomial, coefficient: Real) -> Self {
        Self(BTreeMap::from_iter((!coefficient.is(0)).then_some((monomial, coefficient))).into())
    }

    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&Monomial, &Real)> + Clone {
        self.0.iter()
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.0.keys().flat_map(|monomial| monomial.0.iter().map(|(atom, _)| *atom))
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn only_term(&self) -> Option<(&Monomial, &Real)> {
        self.0.first_key_value().filter(|_| self.0.len() == 1)
    }

    pub fn constant(&self) -> Option<Real> {
        let only = self.only_term().filter(|(monomial, _)| monomial.0.is_empty()).map(|(_, value)| value.clone());
        if self.is_zero() { Some(Real::whole(0)) } else { only }
    }

    /// Whether both are surely the same. Two equal enclosures may hold different numbers.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0 == other.0 && self.0.values().all(|coefficient| coefficient.exact().is_some())
    }

    /// One over a single term, which the caller knows not to be 0.
    pub fn inverse(&self) -> Option<Self> {
        let (monomial, coefficient) = self.only_term()?;
        let inverse = Real::whole(1).over(coefficient, PRECISION);
        inverse.is_bounded().then(|| Self::term(monomial.inverse(), inverse))
    }

    pub fn add_term(&mut self, monomial: Monomial, coefficient: Real) {
        match Arc::make_mut(&mut self.0).entry(monomial) {
            _ if coefficient.is(0) => {}
            Entry::Vacant(place) => _ = place.insert(coefficient),
            Entry::Occupied(mut place) => match place.get().plus(&coefficient, PRECISION) {
                sum if sum.is(0) => _ = place.remove(),
                sum => _ = place.insert(sum),
            },
        }
    }

    /// Adds `a*b*factor`.
    pub(super) fn add_product(&mut self, a: &Self, b: &Self, factor: Option<Atom>) {
        for ((left, x), (right, y)) in a.terms().flat_map(|left| b.terms().map(move |right| (left, right))) {
            let powers = left.0.iter().chain(&right.0).copied().chain(factor.map(|atom| (atom, 1)));
            // Most factors are 1, and a product of enclosures is slow.
            let coefficient = if x.is(1) {
                y.clone()
            } else if y.is(1) {
                x.clone()
            } else {
                x.times(y, PRECISION)
            };
            self.add_term(powers.collect(), coefficient);
        }
    }
}

impl AddAssign<&Self> for Polynomial {
    fn add_assign(&mut self, other: &Self) {
        other.terms().for_each(|(monomial, coefficient)| self.add_term(monomial.clone(), coefficient.clone()));
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        let mut sum = self.clone();
        sum += other;
        sum
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        let terms = self.terms().map(|(monomial, own)| (monomial.clone(), Unary::Neg.apply(own, PRECISION)));
        Polynomial(Arc::new(terms.collect()))
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        self + &-other
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut product = Polynomial::default();
        product.add_product(self, other, None);
        product
    }
}

impl Vector {
    pub fn axis(axis: usize) -> Self {
        Self(Arc::new([(axis, Polynomial::whole(1))].into()))
    }

    pub fn coordinates(&self) -> impl ExactSizeIterator<Item = (usize, &Polynomial)> {
        self.0.iter().map(|(axis, coordinate)| (*axis, coordinate))
    }

    /// The number of terms in all its coordinates.
    pub fn size(&self) -> usize {
        self.0.values().map(|coordinate| coordinate.0.len()).sum()
    }

    /// Whether both are surely the same: one is a copy of the other, or they agree exactly.
    pub fn is_same(&self, other: &Self) -> bool {
        let agree = |((a, x), (b, y)): ((usize, &Polynomial), (usize, &Polynomial))| a == b && x.is_same(y);
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.len() == other.0.len() && self.coordinates().zip(other.coordinates()).all(agree))
    }

    /// `self + factor*other`.
    pub fn plus(&self, factor: &Polynomial, other: &Self) -> Self {
        let mut sum = (*self.0).clone();
        other.coordinates().for_each(|(axis, own)| sum.entry(axis).or_default().add_product(factor, own, None));
        sum.retain(|_, coordinate| !coordinate.is_zero());
        Self(Arc::new(sum))
    }

    pub fn minus(&self, other: &Self) -> Self {
        if self.is_same(other) { Self::default() } else { self.plus(&Polynomial::whole(-1), other) }
    }

    pub fn times(&self, factor: &Polynomial) -> Self {
        Self::default().plus(factor, self)
    }

    pub fn dot(&self, other: &Self) -> Polynomial {
        let mut sum = Polynomial::default();
        for (a, left) in self.coordinates() {
            other.coordinates().for_each(|(b, right)| sum.add_product(left, right, Some(Atom::product(a, b))));
        }
        sum
    }
}
