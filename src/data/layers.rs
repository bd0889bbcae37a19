//! Which of the arrays in a file are the gradients: one matrix, or one array for each layer of a model.

use super::text::{listed, quoted};
use crate::error::{Error, Result};

/// What frameworks put in the names of parameters.
const PARAMETERS: [&str; 9] = ["weight", "bias", "kernel", "layer", "conv", "dense", "embed", ".", "/"];

/// An array's name and shape.
pub(super) type Outline = (String, Vec<u64>);

fn names(arrays: &[Outline], chosen: &[usize]) -> String {
    listed(chosen.iter().map(|&index| quoted(&arrays[index].0)))
}

/// The arrays that a user gave: a name, or names with commas between, where a last `*` stands for any ending.
fn given(arrays: &[Outline], wanted: &str) -> Result<Vec<usize>> {
    if let Some(only) = arrays.iter().position(|(name, _)| name == wanted) {
        return Ok(vec![only]);
    }
    let fits =
        |pattern: &str, name: &str| pattern.strip_suffix('*').map_or(name == pattern, |own| name.starts_with(own));
    let patterns = || wanted.split(',').map(str::trim);
    if let Some(lacking) = patterns().find(|pattern| !arrays.iter().any(|(name, _)| fits(pattern, name))) {
        let error = Error::new(format!("it has no array {}", quoted(lacking)));
        return Err(error.suggesting(lacking, arrays.iter().map(|(name, _)| name.as_str())));
    }
    Ok((0..arrays.len()).filter(|&index| patterns().any(|pattern| fits(pattern, &arrays[index].0))).collect())
}

/// Whether these are named as a model's parameters are. Arrays of one shape that are only numbered may be checkpoints.
fn are_layers(arrays: &[Outline], matrices: &[usize]) -> bool {
    let own = || matrices.iter().map(|&index| &arrays[index]);
    let is_named = |name: &str| PARAMETERS.iter().any(|word| name.to_lowercase().contains(word));
    let is_numbered = |name: &str| name.contains(|c: char| c.is_ascii_digit()) || ["w", "W", "b"].contains(&name);
    let shapes_differ = own().any(|(_, shape)| *shape != arrays[matrices[0]].1);
    let called_gradients = own().filter(|(name, _)| name.to_lowercase().contains("grad")).count();
    [0, matrices.len()].contains(&called_gradients)
        && own().all(|(name, _)| is_named(name) || (shapes_differ && is_numbered(name)))
}

fn found(arrays: &[Outline]) -> Result<Vec<usize>> {
    if let Some(only) = arrays.iter().position(|(name, _)| name == "gradients") {
        return Ok(vec![only]);
    }
    if let Some((name, _)) = arrays.iter().find(|(name, shape)| name.ends_with("bias") && shape.len() == 1) {
        return Err(Error::new(format!("{} has one axis, so this is a single gradient", quoted(name)))
            .with_help("stack each layer's gradients over the batches, or name the right array with --tensor"));
    }
    let matrices = Vec::from_iter((0..arrays.len()).filter(|&index| arrays[index].1.len() > 1));
    match matrices.len() {
        0 => Err(Error::new("it holds no array with a row for each batch")),
        count if count == 1 || are_layers(arrays, &matrices) => Ok(matrices),
        _ => Err(Error::new(format!("it holds the arrays {}", names(arrays, &matrices)))
            .with_help("name the gradients with --tensor, and several layers as A,B or PREFIX*")),
    }
}

/// The indices of the gradients, with a note if several arrays were joined unasked.
pub(super) fn choose(arrays: &[Outline], wanted: Option<&str>) -> Result<(Vec<usize>, Option<String>)> {
    let chosen = wanted.map_or_else(|| found(arrays), |wanted| given(arrays, wanted))?;
    let (first, shape) = &arrays[chosen[0]];
    if let Some((other, own)) = chosen.iter().map(|&index| &arrays[index]).find(|(_, own)| own.first() != shape.first())
    {
        return Err(Error::new(format!(
            "{} has the shape {shape:?}, and {} has {own:?}",
            quoted(first),
            quoted(other)
        ))
        .with_help("each layer needs a row for each batch; --tensor names the arrays to use"));
    }
    let note =
        format!("Joined the arrays {} as the layers of one gradient. --tensor names others.", names(arrays, &chosen));
    let is_a_guess = chosen.len() > 1 && wanted.is_none();
    Ok((chosen, is_a_guess.then_some(note)))
}
