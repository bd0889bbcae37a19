//! Dumps in each container, type and memory order, written from the formats' specifications.

use std::io::{Cursor, Write};

use half::{bf16, f16};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{assert_describes, random_rows};
use crate::data::{Dialect, Log, LogColumns};
use crate::error::Result;
use crate::estimate::Estimate;

fn numbers(values: impl Iterator<Item = f64>, kind: &str) -> Vec<u8> {
    let bytes = |value: f64| match kind {
        "<f2" => f16::from_f64(value).to_le_bytes().to_vec(),
        "<V2" => bf16::from_f64(value).to_le_bytes().to_vec(),
        "<f4" => (value as f32).to_le_bytes().to_vec(),
        ">f4" => (value as f32).to_be_bytes().to_vec(),
        _ => value.to_le_bytes().to_vec(),
    };
    values.flat_map(bytes).collect()
}

fn npy_header(kind: &str, fortran: &str, shape: &str) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat()
}

fn npy(rows: &[Vec<f64>], kind: &str, fortran: bool) -> Vec<u8> {
    let (height, width) = (rows.len(), rows[0].len());
    let entry = |at: usize| if fortran { rows[at % height][at / height] } else { rows[at / width][at % width] };
    let header = npy_header(kind, if fortran { "True" } else { "False" }, &format!("{height}, {width}"));
    [header, numbers((0..height * width).map(entry), kind)].concat()
}

fn npz(arrays: &[(&str, Vec<u8>)], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, array) in arrays {
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// With a vector in front of the gradients.
fn safetensors(rows: &[Vec<f64>], kind: &str, dtype: &str) -> Vec<u8> {
    let data = numbers(rows.iter().flatten().copied(), kind);
    let header = serde_json::json!({
        "steps": {"dtype": "U8", "shape": [3], "data_offsets": [0, 3]},
        "g": {"dtype": dtype, "shape": [rows.len(), rows[0].len()], "data_offsets": [3, 3 + data.len()]},
    });
    let header = header.to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &[1, 2, 3], &data].concat()
}

fn from_bytes(bytes: &[u8], tensor: Option<&str>, sizes: &[usize]) -> Result<Estimate> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Estimate::of_dumps(&[file.path().to_owned()], tensor, sizes)
}

pub(super) fn from_rows(rows: &[Vec<f64>]) -> Result<Estimate> {
    from_bytes(&npy(rows, "<f8", false), None, &[1])
}

pub(super) fn from_log(text: &str) -> Result<Estimate> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    std::fs::write(&path, text).unwrap();
    Estimate::empty().with_logs(Log::load(&[path], LogColumns::default(), Dialect::default())?)
}

#[test]
fn every_container_type_and_order_reads_alike() {
    let rows = random_rows(7, 21);
    let mut files = Vec::new();
    for kind in ["<f2", "<V2", "<f4", ">f4", "<f8"] {
        for array in [npy(&rows, kind, false), npy(&rows, kind, true)] {
            let arrays = [("steps.npy", npy_header("<i8", "False", "0,")), ("arr_0.npy", array.clone())];
            files.extend([npz(&arrays, CompressionMethod::Stored), npz(&arrays, CompressionMethod::Deflated), array]);
        }
    }
    let types = [("<f2", "F16"), ("<V2", "BF16"), ("<f4", "F32"), ("<f8", "F64")];
    files.extend(types.map(|(kind, dtype)| safetensors(&rows, kind, dtype)));
    for file in files {
        let estimate = from_bytes(&file, None, &[1, 3]).unwrap();
        assert_describes(&estimate.checkpoints[0], &rows, 1);
        assert_describes(&estimate.checkpoints[1], &rows, 3);
    }
}

#[test]
fn dumps_of_many_panels_and_tiles_match_the_definitions() {
    for rows in [random_rows(5, 40_000), random_rows(9_000, 70)] {
        for fortran in [false, true] {
            let estimate = from_bytes(&npy(&rows, "<f4", fortran), None, &[2, 1]).unwrap();
            assert_describes(&estimate.checkpoints[0], &rows, 2);
            assert_describes(&estimate.checkpoints[1], &rows, 1);
        }
    }
}

#[test]
fn the_layers_of_a_model_are_joined() {
    let rows = random_rows(6, 9);
    let layer = |columns: std::ops::Range<usize>, kind| {
        npy(&Vec::from_iter(rows.iter().map(|row| row[columns.clone()].to_vec())), kind, columns.start == 0)
    };
    let arrays = [("fc.weight.npy", layer(0..7, "<f4")), ("fc.bias.npy", layer(7..9, "<f8"))];
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        for tensor in [None, Some("fc.*"), Some("fc.bias,fc.weight")] {
            let estimate = from_bytes(&npz(&arrays, method), tensor, &[2]).unwrap();
            assert_describes(&estimate.checkpoints[0], &rows, 2);
            assert_eq!(estimate.notes.len(), usize::from(tensor.is_none()));
        }
    }
    let faults = [
        ("fc.bias.npy", npy_header("<f4", "False", "6,"), "a single gradient"),
        ("fc.bias.npy", npy(&rows[1..], "<f4", false), "a row for each batch"),
    ];
    for (name, array, expected) in faults {
        let file = npz(&[arrays[0].clone(), (name, array)], CompressionMethod::Stored);
        let message = from_bytes(&file, None, &[1]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn faults_in_dumps_are_named() {
    let mut rows = random_rows(4, 20_000);
    let whole = npy(&rows, "<f4", false);
    rows[2][17_000] = f64::NAN;
    let two = npz(&[("a.npy", whole.clone()), ("b.npy", whole.clone())], CompressionMethod::Stored);
    let faults = [
        (npy(&rows, "<f4", false), "row 2 holds NaN, in column 17000"),
        (npy(&rows, "<f2", true), "row 2 holds NaN, in column 17000"),
        (whole[..whole.len() - 1].to_vec(), "too short for its shape"),
        (npy_header("<f4", "False", "99999999999, 99999999999"), "too short for its shape"),
        (npy_header("<f4", "False", "5,"), "its shape is [5]"),
        (npy_header("<i4", "False", "1, 1"), "it holds the type <i4"),
        (b"1,2,3\n".to_vec(), "not a .npy, .npz or .safetensors file"),
        (npz(&[("model/data.pkl", vec![0])], CompressionMethod::Stored), "torch.save"),
        (two.clone(), "name the gradients with --tensor"),
    ];
    for (file, expected) in faults {
        let message = from_bytes(&file, None, &[1]).unwrap_err().to_string();
        assert!(message.contains(expected), "expected {expected}, found: {message}");
    }
    assert_eq!(from_bytes(&two, Some("b"), &[1]).unwrap().checkpoints[0].count(), 4);
    assert!(from_bytes(&whole, None, &[8]).unwrap_err().message().starts_with("cannot merge 8 rows"));
}
