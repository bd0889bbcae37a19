//! Tables, which have the rows that are set.

use super::MAX_ENTRIES;
use super::state::Held;
use crate::error::Result;
use crate::exact::Real;
use crate::formula::{Builtin, Kind, Term};
use crate::graph::{Lowering, Value};

impl Lowering<'_> {
    /// A vector or a table, and its mask if it has one.
    pub(super) fn rows(&mut self, term: &Term) -> Result<(Held, Option<Value>)> {
        match term.kind {
            Kind::Variable(variable) => {
                let state = self.state_of(variable);
                Ok((self.variable(variable, term)?, state.get(state.mask(variable)).cloned()))
            }
            Kind::Define(index) if term.args.is_empty() && self.program.defines[index].body.args.is_empty() => {
                self.rows(&self.program.defines[index].body)
            }
            _ => Ok((Held::plain(self.term(term)?), None)),
        }
    }

    /// The entries of a vector, with `neutral` in the place of those that are not set.
    pub(super) fn set_entries(&mut self, term: &Term, neutral: f64) -> Result<Value> {
        let (table, mask) = self.rows(term)?;
        Ok(self.graph.select(&mask.unwrap_or(Value::whole(1)), &table.value, &Real::from_f64(neutral).into()))
    }

    /// The sum or mean of a vector's entries, or of a table's rows.
    pub(super) fn total(&mut self, builtin: Builtin, term: &Term) -> Result<Value> {
        let ((table, mask), graph) = (self.rows(term)?, &mut *self.graph);
        let total = if table.width == 1 {
            let entries = graph.select(mask.as_ref().unwrap_or(&Value::whole(1)), &table.value, &Value::whole(0));
            graph.sum(&entries)
        } else {
            let zeros = graph.zeros(table.width);
            graph.iterate(table.height(), zeros, |graph, index, total| {
                let is_set = mask.as_ref().map_or(Value::whole(1), |mask| graph.get(mask, index, 1));
                let row = graph.get(&table.value, index, table.width);
                let row = graph.select(&is_set, &row, &Value::whole(0));
                graph.add(total, &row)
            })
        };
        let count = mask.map_or(Value::whole(table.height()), |mask| graph.sum(&mask));
        Ok(if builtin == Builtin::Mean { graph.div(&total, &count) } else { total })
    }

    /// Sets a row of a table, or an entry of a vector. A table has room for every row that its indices can name.
    pub(super) fn assign_row(&mut self, variable: usize, index: &Term, term: &Term) -> Result<()> {
        let (row, position, mask) = (self.term(term)?, self.term(index)?, self.state.mask(variable));
        let (height, held) = (self.graph.greatest(&position).floor(), self.state.0[variable].as_ref());
        let width = held.map_or(row.len(), |table| table.width);
        let fits = (1.0..=(MAX_ENTRIES / width) as f64).contains(&height);
        match held {
            _ if ![1, width].contains(&row.len()) => {
                return Err(term.error(format!("this has {} entries, but the table's rows have {width}", row.len())));
            }
            Some(table) if table.is_table && fits && table.height() < height as usize => {
                self.state.grow(variable, height as usize, self.graph);
            }
            Some(_) => {}
            None if fits => {
                let value = self.graph.undefined(height as usize * width);
                self.state.0[variable] = Some(Held { value, width, is_table: true });
                self.state.set(mask, self.graph.zeros(height as usize));
            }
            None => {
                return Err(index.error(format!(
                    "the first index set in a table must be a counter or a constant, for at most {MAX_ENTRIES} numbers \
                     in all"
                )));
            }
        }
        let table = self.state.0[variable].as_mut().expect("it was just set");
        Self::check_index(&position, index, table.height())?;
        let row = self.graph.spread(&row, width);
        table.value = self.graph.put(&table.value, &position, &row);
        if let Some(held) = &mut self.state.0[mask] {
            held.value = self.graph.put(&held.value, &position, &Value::whole(1));
        }
        Ok(())
    }
}
