//! The families as expressions for the fast path. A `component` counts from 1 here.
//!
//! No verdict rests on this file: the kernel takes its values from [`Family`].

use std::sync::Arc;

use super::Family;
use super::data::Data;
use super::finite_sum::FiniteSum;
use super::formula::Formula;
use super::interpolated::Interpolated;
use super::interpolated_operator::InterpolatedOperator;
use super::linear_operator::LinearOperator;
use super::max_affine::MaxAffine;
use super::piecewise::{Piece, Piecewise};
use super::quadratic::{Quadratic, Tables};
use super::ridge::Ridge;
use super::separable::Separable;
use crate::exact::{Binary, Real};
use crate::formula::Function;
use crate::graph::{Graph, Matrix, Op, Value};

pub(in crate::problem) trait Lowered {
    fn value_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value;
    fn gradient_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value;

    /// Only a family that has a proximal step is asked for it.
    fn proximal_node(&self, graph: &mut Graph, point: &Value, _step: &Value, _component: Option<&Value>) -> Value {
        graph.undefined(point.len())
    }
}

impl Separable {
    fn row(&self, graph: &mut Graph, component: Option<&Value>) -> Value {
        component.map_or_else(|| self.mean.iter().collect(), |component| graph.row(&self.table, component))
    }
}

impl Lowered for Separable {
    fn value_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let (weights, values) = (self.row(graph, component), self.value.apply(graph, &[point]));
        graph.dot(&weights, &values)
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let (weights, slopes) = (self.row(graph, component), self.slope.apply(graph, &[point]));
        graph.mul(&weights, &slopes)
    }

    fn proximal_node(&self, graph: &mut Graph, point: &Value, step: &Value, component: Option<&Value>) -> Value {
        let weights = self.row(graph, component);
        let steps = graph.mul(step, &weights);
        self.proximal.as_ref().expect("it has a proximal step").apply(graph, &[point, &steps])
    }
}

impl Ridge {
    /// A formula in the point `u`, the center `c`, the weight `W` and one more value `v`.
    fn formula(&self, graph: &mut Graph, text: &str, point: &Value, other: &Value) -> Value {
        Function::builtin(&["u", "c", "W", "v"], text)
            .apply(graph, &[point, &self.center.iter().collect(), &(&self.weight).into(), other])
    }
}

impl Lowered for Ridge {
    fn value_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let inner = self.inner.value_node(graph, point, component);
        self.formula(graph, "v + W/2*dot(u - c, u - c)", point, &inner)
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let inner = self.inner.gradient_node(graph, point, component);
        self.formula(graph, "v + W*(u - c)", point, &inner)
    }

    fn proximal_node(&self, graph: &mut Graph, point: &Value, step: &Value, component: Option<&Value>) -> Value {
        let [point, step] = ["c + (u - c)/(1 + v*W)", "v/(1 + v*W)"].map(|text| self.formula(graph, text, point, step));
        self.inner.proximal_node(graph, &point, &step, component)
    }
}

/// A component's matrix times a vector, given a table for each column.
fn by_columns(graph: &mut Graph, columns: &[Arc<Matrix>], component: &Value, vector: &Value) -> Value {
    columns.iter().zip(1..).fold(Value::whole(0), |total, (table, axis)| {
        let (column, factor) = (graph.row(table, component), graph.get(vector, &Value::whole(axis), 1));
        let term = graph.mul(&column, &factor);
        graph.add(&total, &term)
    })
}

impl Lowered for LinearOperator {
    fn value_node(&self, _: &mut Graph, _: &Value, _: Option<&Value>) -> Value {
        Real::Undefined.into()
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        match (component, &self.zero) {
            (Some(component), _) => {
                let center = graph.row(&self.centers, component);
                let away = graph.sub(point, &center);
                by_columns(graph, &self.columns, component, &away)
            }
            (None, Some(zero)) => {
                let away = graph.sub(point, &zero.iter().collect());
                graph.product(&self.mean, &away)
            }
            (None, None) => {
                let image = graph.product(&self.mean, point);
                graph.sub(&image, &self.maps.pull.iter().collect())
            }
        }
    }
}

impl Quadratic {
    /// The way from the center to `point`, and the matrix times that.
    fn displacement_nodes(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> (Value, Value) {
        let Tables { centers, mean, columns, diagonal } = &self.tables;
        let center =
            component.map_or_else(|| self.minimizer.iter().collect(), |component| graph.row(centers, component));
        let away = graph.sub(point, &center);
        let image = match component {
            None if *diagonal => graph.mul(&self.maps.mean.diagonal().iter().collect(), &away),
            None => graph.product(mean, &away),
            Some(component) if *diagonal => {
                let diagonal = graph.row(&columns[0], component);
                graph.mul(&diagonal, &away)
            }
            Some(component) => by_columns(graph, columns, component, &away),
        };
        (away, image)
    }
}

impl Lowered for Quadratic {
    fn value_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let (away, image) = self.displacement_nodes(graph, point, component);
        let twice = graph.dot(&away, &image);
        let rise = graph.div(&twice, &Value::whole(2));
        if component.is_some() { rise } else { graph.add(&rise, &(&self.minimum).into()) }
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        self.displacement_nodes(graph, point, component).1
    }
}

impl MaxAffine {
    fn pieces(&self, graph: &mut Graph, point: &Value) -> Value {
        let linear = graph.product(&self.table, point);
        graph.add(&linear, &self.offsets.iter().collect())
    }
}

impl Lowered for MaxAffine {
    fn value_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        let pieces = self.pieces(graph, point);
        graph.reduce(Binary::Max, &pieces)
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        let pieces = self.pieces(graph, point);
        let active = graph.apply(Op::ArgMax, &[&pieces], 1);
        graph.row(&self.table, &active)
    }
}

/// How far `point` has gone into each piece.
fn advances(graph: &mut Graph, pieces: &[Piece], point: &Value) -> Value {
    let away = graph.sub(point, &pieces.iter().map(|piece| piece.place.clone()).collect());
    let least = pieces.iter().map(|piece| piece.least.clone()).collect();
    graph.clamp(&away, &least, &pieces.iter().map(|piece| piece.most.clone()).collect())
}

impl Lowered for Piecewise {
    fn value_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        let pieces = self.pieces();
        let advances = advances(graph, pieces, point);
        let bends = graph.mul(&pieces.iter().map(|piece| piece.curvature.clone() / 2u8).collect(), &advances);
        let mean_slopes = graph.add(&bends, &pieces.iter().map(|piece| piece.slope.clone()).collect());
        graph.dot(&advances, &mean_slopes)
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        let pieces = self.pieces();
        let advances = advances(graph, pieces, point);
        let change = graph.dot(&pieces.iter().map(|piece| &piece.curvature).collect(), &advances);
        graph.add(&change, &self.slope_at_anchor().into())
    }

    fn proximal_node(&self, graph: &mut Graph, point: &Value, step: &Value, _: Option<&Value>) -> Value {
        let of_pieces = |part: fn(&Piece) -> Real| Value::from_iter(self.pieces().iter().map(part));
        let (places, slopes) = (of_pieces(|piece| piece.place.clone()), of_pieces(|piece| piece.slope.clone()));
        let (least, most) = (of_pieces(|piece| piece.least.clone()), of_pieces(|piece| piece.most.clone()));
        let curvatures = of_pieces(|piece| (&piece.curvature).into());
        let formula = "if(1 + h*min(c) > 0, anchor + sum(max(min((y - p - h*s)/(1 + h*c), b), a)), 0/0)";
        Function::builtin(&["y", "h", "p", "s", "c", "a", "b", "anchor"], formula)
            .apply(graph, &[point, step, &places, &slopes, &curvatures, &least, &most, &self.anchor().into()])
    }
}

impl Interpolated {
    /// The value and the gradient, which are undefined outside the regions.
    fn model_nodes(&self, graph: &mut Graph, point: &Value) -> [Value; 2] {
        let linear = graph.product(&self.table, point);
        let models = graph.add(&linear, &self.offsets.iter().collect());
        let (top, active) = (graph.reduce(Binary::Max, &models), graph.apply(Op::ArgMax, &[&models], 1));
        let (slope, margins, least) =
            (graph.row(&self.table, &active), graph.row(&self.margin_table, &active), Value::from(&self.least));
        let mut formula = |names: &[&str], text, values: &[&Value]| Function::builtin(names, text).apply(graph, values);
        let value = formula(&["top", "lo", "u"], "top + lo/2*norm(u)^2", &[&top, &least, point]);
        let gradient = formula(&["slope", "lo", "u"], "slope + lo*u", &[&slope, &least, point]);
        let mut room =
            formula(&["top", "models", "margins"], "min(top - models - margins)", &[&top, &models, &margins]);
        if let (Some(floor), Some(most)) = (self.floor.as_ref().filter(|_| self.least < 0), &self.most) {
            let text = "min(room, v - norm(g)^2/(2*L) - floor)";
            room = formula(
                &["room", "v", "g", "L", "floor"],
                text,
                &[&room, &value, &gradient, &most.into(), &floor.into()],
            );
        }
        let inside = graph.binary(Binary::AtMost, &Value::whole(0), &room);
        [value, gradient].map(|result| graph.select(&inside, &result, &Real::Undefined.into()))
    }
}

impl Lowered for Interpolated {
    fn value_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        let [value, _] = self.model_nodes(graph, point);
        value
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        let [_, gradient] = self.model_nodes(graph, point);
        gradient
    }

    fn proximal_node(&self, graph: &mut Graph, point: &Value, step: &Value, _: Option<&Value>) -> Value {
        self.regions().resolvent_node(graph, point, step, &self.least)
    }
}

impl Lowered for InterpolatedOperator {
    fn value_node(&self, _: &mut Graph, _: &Value, _: Option<&Value>) -> Value {
        Real::Undefined.into()
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        let (answer, bend) = (self.regions.answer_node(graph, point), graph.mul(&(&self.bend).into(), point));
        graph.add(&answer, &bend)
    }

    fn proximal_node(&self, graph: &mut Graph, point: &Value, step: &Value, _: Option<&Value>) -> Value {
        let result = self.regions.resolvent_node(graph, point, step, &self.bend);
        let share = graph.mul(step, &self.stiffness().into());
        let is_short = graph.binary(Binary::Less, &share, &Value::whole(1));
        graph.select(&is_short, &result, &Real::Undefined.into())
    }
}

impl FiniteSum {
    /// What `of` gives for one component, or its mean over all of them.
    fn node(
        &self,
        graph: &mut Graph,
        component: Option<&Value>,
        of: impl Fn(&mut Graph, &dyn Family) -> Value,
    ) -> Value {
        let Some(component) = component else {
            let weight = Value::from(rug::Rational::from((1, self.parts.len())));
            let shares = Vec::from_iter(self.parts.iter().map(|part| (weight.clone(), of(graph, &**part))));
            return graph.weighted_sum(shares);
        };
        self.parts.iter().zip(1..).fold(Real::Undefined.into(), |others, (part, index)| {
            let (is_chosen, own) = (graph.binary(Binary::Equal, component, &Value::whole(index)), of(graph, &**part));
            graph.select(&is_chosen, &own, &others)
        })
    }
}

impl Lowered for FiniteSum {
    fn value_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        self.node(graph, component, |graph, part| part.value_node(graph, point, None))
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        self.node(graph, component, |graph, part| part.gradient_node(graph, point, None))
    }
}

impl Lowered for Formula {
    fn value_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        self.function.apply(graph, &[point])
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        graph.gradient(point, |graph, point| self.value_node(graph, point, None))
    }
}

impl Data {
    /// The function or its gradient: the sum over the rows of `term` at the row's score, times the row if `by_row`.
    fn total(
        &self,
        graph: &mut Graph,
        point: &Value,
        component: Option<&Value>,
        term: &Function,
        by_row: bool,
    ) -> Value {
        let mut total = Value::whole(0);
        let Some(component) = component.filter(|_| self.components() > 1) else {
            for (tile, labels, weights) in &self.tiles {
                let scores = graph.product(tile, point);
                let terms = term.apply(graph, &[&scores, labels]);
                let terms = weights.iter().fold(terms, |terms, weights| graph.mul(&terms, weights));
                let part = if by_row { graph.transposed_product(tile, &terms) } else { graph.sum(&terms) };
                total = graph.add(&total, &part);
            }
            return graph.div(&total, &Value::whole(self.rows.len()));
        };
        let last = graph.mul(component, &Value::whole(self.batch));
        for back in (0..self.batch).rev() {
            let index = graph.sub(&last, &Value::whole(back));
            let [row, label, weight] = self.padded.each_ref().map(|table| graph.row(table, &index));
            let score = graph.dot(&row, point);
            let mut part = term.apply(graph, &[&score, &label]);
            // A row that only pads the batch is zero, and so is its weight.
            if self.weights.is_some() || !by_row {
                part = graph.mul(&part, &weight);
            }
            if by_row {
                part = graph.mul(&part, &row);
            }
            total = graph.add(&total, &part);
        }
        graph.mul(&self.row_weight().into(), &total)
    }
}

impl Lowered for Data {
    fn value_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        self.total(graph, point, component, &self.value, false)
    }

    fn gradient_node(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        self.total(graph, point, component, &self.slope, true)
    }
}
