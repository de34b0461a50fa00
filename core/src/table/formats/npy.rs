//! NumPy arrays. The indices are the coordinates, unless the array is a list of points.

use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};

use crate::table::cells::grid::{Grid, could_be_points, matrix_or_table};
use crate::table::cells::sheet::Sheet;
use crate::table::cells::{Content, number};
use crate::table::error::TableError;
use crate::table::limits;
use crate::table::options::{Layout, Options};

/// NumPy's own limit.
const MAX_HEADER: usize = 10_000;

pub fn read(bytes: &[u8], options: &Options) -> Option<Result<Content, TableError>> {
    bytes
        .starts_with(b"\x93NUMPY")
        .then(|| read_array(bytes, options))
}

fn read_array(bytes: &[u8], options: &Options) -> Result<Content, TableError> {
    check_header(bytes)?;
    let file = NpyFile::new(bytes).map_err(damaged)?;
    let shape: Vec<usize> = file
        .shape()
        .iter()
        .map(|&length| usize::try_from(length).unwrap_or(usize::MAX))
        .collect();
    let count = shape
        .iter()
        .fold(1, |count: usize, &length| count.saturating_mul(length));
    if shape.is_empty() || count == 0 {
        return Err(TableError::invalid(
            "the npy array is empty, or a single number",
        ));
    }
    limits::AXES.check(shape.len())?;
    let as_sheet =
        options.picks_columns() || matches!(options.layout, Some(Layout::Table | Layout::Labelled));
    match shape[..] {
        [rows, columns] if as_sheet => {
            limits::VALUES.check(rows)?;
            limits::CELLS.check(count)?;
            Ok(Content::Sheets(vec![sheet(
                &numbers(file, &shape)?,
                columns,
                options,
            )?]))
        }
        [rows, columns] if options.layout.is_none() && could_be_points(rows, columns) => {
            limits::VALUES.check(rows)?;
            Err(matrix_or_table(rows, columns))
        }
        _ => {
            limits::VALUES.check(count)?;
            let cells = numbers(file, &shape)?
                .into_iter()
                .map(|value| (value.into(), None));
            Ok(Content::Grid(Grid::indexed(&shape, cells.collect())))
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> TableError {
    TableError::unreadable(format!("the npy file is damaged: {cause}"))
}

/// The library allocates the length that a header claims, and parses brackets by recursion.
fn check_header(bytes: &[u8]) -> Result<(), TableError> {
    let (length, rest) = match bytes.get(6..) {
        Some([1, _, low, high, rest @ ..]) => {
            (usize::from(u16::from_le_bytes([*low, *high])), rest)
        }
        Some([_, _, first, second, third, fourth, rest @ ..]) => (
            u32::from_le_bytes([*first, *second, *third, *fourth]) as usize,
            rest,
        ),
        _ => return Err(damaged("it ends within its header")),
    };
    let header = rest
        .get(..length)
        .filter(|_| length <= MAX_HEADER)
        .ok_or_else(|| damaged("its header has a wrong length"))?;
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
        return Err(unsupported());
    }
    Ok(())
}

fn unsupported() -> TableError {
    TableError::invalid(
        "an npy array must hold plain integers, booleans, float32 or float64; convert it with astype(float)",
    )
}

/// The array's numbers, last axis fastest.
fn numbers(file: NpyFile<&[u8]>, shape: &[usize]) -> Result<Vec<f64>, TableError> {
    fn widen<T: Deserialize>(
        file: NpyFile<&[u8]>,
        convert: fn(T) -> f64,
    ) -> Result<Vec<f64>, TableError> {
        let mut numbers = Vec::new();
        for item in file.data().map_err(damaged)? {
            numbers.push(convert(item.map_err(|_| {
                damaged("it holds fewer numbers than its header promises")
            })?));
        }
        Ok(numbers)
    }
    let (DType::Plain(element), order) = (file.dtype(), file.order()) else {
        return Err(unsupported());
    };
    let stored = match (element.type_char(), element.size_field()) {
        (TypeChar::Float, 8) => widen::<f64>(file, f64::from),
        (TypeChar::Float, 4) => widen::<f32>(file, f64::from),
        (TypeChar::Int, 8) => widen::<i64>(file, |number| number as f64),
        (TypeChar::Int, 4) => widen::<i32>(file, f64::from),
        (TypeChar::Int, 2) => widen::<i16>(file, f64::from),
        (TypeChar::Int, 1) => widen::<i8>(file, f64::from),
        (TypeChar::Uint, 8) => widen::<u64>(file, |number| number as f64),
        (TypeChar::Uint, 4) => widen::<u32>(file, f64::from),
        (TypeChar::Uint, 2) => widen::<u16>(file, f64::from),
        (TypeChar::Uint, 1) => widen::<u8>(file, f64::from),
        (TypeChar::Bool, 1) => widen::<bool>(file, f64::from),
        _ => Err(unsupported()),
    }?;
    if order == Order::C {
        return Ok(stored);
    }
    let fortran_position = |cell: usize| {
        let step = |(rest, position): (usize, usize), &length: &usize| {
            (rest / length, position * length + rest % length)
        };
        shape.iter().rev().fold((cell, 0), step).1
    };
    Ok((0..stored.len())
        .map(|cell| stored[fortran_position(cell)])
        .collect())
}

fn sheet(numbers: &[f64], columns: usize, options: &Options) -> Result<Sheet, TableError> {
    let mut sheet = Sheet::new("", None, options);
    for (index, row) in numbers.chunks(columns).enumerate() {
        let cells: Vec<String> = row.iter().copied().map(number::spell).collect();
        sheet.push_row(index + 1, cells.iter().map(String::as_str))?;
    }
    Ok(sheet)
}

#[cfg(test)]
mod tests {
    use crate::table::formats::laws;
    use crate::table::tests::{listing, offered, read, refusal};

    fn npy(
        element: &str,
        is_fortran: bool,
        shape: &str,
        data: impl IntoIterator<Item = u8>,
    ) -> Vec<u8> {
        let order = if is_fortran { "True" } else { "False" };
        let header =
            format!("{{'descr': '{element}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
        let opening = [
            b"\x93NUMPY\x01\x00",
            &(header.len() as u16).to_le_bytes()[..],
            header.as_bytes(),
        ]
        .concat();
        opening.into_iter().chain(data).collect()
    }

    #[test]
    fn npy_obeys_the_format_laws() {
        let write = |matrix: &[Vec<f64>]| {
            npy(
                ">f8",
                false,
                &format!("{}, 4", matrix.len()),
                matrix.concat().into_iter().flat_map(f64::to_be_bytes),
            )
        };
        laws::check_format(write, "");
    }

    #[test]
    fn fortran_order_runs_the_first_index_fastest() {
        // The element at (i, j, k) is stored at i + 2 j + 4 k.
        let file = npy("|u1", true, "2, 2, 3", 0..12);
        assert_eq!(
            listing(&read(file, "where=axis_1:1")),
            "0,0=2 0,1=6 0,2=10 1,0=3 1,1=7 1,2=11"
        );
    }

    #[test]
    fn a_filler_matches_a_float32_as_it_prints() {
        let file = npy(
            "<f4",
            false,
            "2,",
            [0.1_f32, 2.5].into_iter().flat_map(f32::to_le_bytes),
        );
        assert_eq!(listing(&read(file, "missing=0.1")), "1=2.5");
        let points = [1.0, -0.1, 2.0, f32::MIN, 3.0, 5.0]
            .into_iter()
            .flat_map(f32::to_le_bytes);
        let file = npy("<f4", false, "3, 2", points);
        assert_eq!(
            listing(&read(file, "layout=table&missing=-0.1&missing=-3.4e38")),
            "3=5"
        );
    }

    #[test]
    fn a_tall_narrow_array_could_be_a_list_of_points() {
        let file = npy("|i1", false, "7, 3", 0..21);
        assert!(offered(&refusal(&file, "")).starts_with("layout=table layout=matrix"));
        assert!(listing(&read(&file, "layout=table")).starts_with("0,1=2 3,4=5"));
        assert_eq!(read(&file, "layout=matrix").values.len(), 21);
    }

    #[test]
    fn a_header_is_not_taken_at_its_word() {
        assert!(refusal(npy("<f8", false, "4294967296, 4294967296", []), "").is_limit());
        assert!(refusal(npy("<f8", false, "100, 100", [0; 8]), "").is_unreadable());
        assert!(refusal(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "").is_unreadable());
        assert!(
            refusal(npy("|O", false, "1,", []), "")
                .to_string()
                .contains("astype")
        );
    }
}
