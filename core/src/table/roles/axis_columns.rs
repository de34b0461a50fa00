//! Finds the columns of the axes that a campaign or `axes=` names, and reads them.

use super::frame::Frame;
use crate::domain::Coordinate;
use crate::table::cells::column::{Column, KnownAxis, names_of};
use crate::table::cells::names::{is_among, same_name};
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Row;
use crate::table::cells::well::{self, Plate};
use crate::table::error::{Choice, MAX_CHOICES, TableError, excerpt};
use crate::table::limits;
use crate::table::options::{Options, column_number};

/// A column that holds coordinates.
pub struct AxisColumn {
    pub index: usize,
    pub name: String,
    pub form: Form,
}

/// How its cells are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Number,
    Label,
    /// A plate's row, as a letter or a number.
    Letter,
    /// Part 0 (the row) or 1 (the column) of a well's name.
    Well(usize),
}

impl AxisColumn {
    pub fn coordinate(&self, frame: &Frame, row: Row) -> Result<Coordinate, TableError> {
        Ok(match self.form {
            Form::Label => Coordinate::Label(row.filled(self.index)?.to_owned()),
            _ => Coordinate::Number(self.number(frame, row)?),
        })
    }

    fn number(&self, frame: &Frame, row: Row) -> Result<f64, TableError> {
        let text = row.filled(self.index)?;
        match (self.form, well::row_index(text)) {
            (Form::Well(part), _) => well::parse(text).map(|well| well[part]).ok_or_else(|| {
                row.fault(
                    self.index,
                    format!("\"{}\" is not a well such as B7", excerpt(text)),
                )
            }),
            (Form::Letter, Some(letter)) => Ok(letter as f64),
            _ => frame
                .numbers
                .number(row, self.index, "A coordinate on this axis must be one"),
        }
    }
}

/// Whether the axes give a row a place: none of its numbers is marked as missing.
pub fn place_row(axes: &[AxisColumn], row: Row) -> bool {
    (axes.iter()).all(|axis| axis.form == Form::Label || row.kind(axis.index) != Kind::Missing)
}

/// The axes over all of a frame's rows.
pub fn read(frame: &Frame, axes: &[AxisColumn]) -> Result<Vec<(String, Column)>, TableError> {
    limits::LABELS
        .check(frame.rows.len() * axes.iter().filter(|axis| axis.form == Form::Label).count())?;
    let column = |axis: &AxisColumn| {
        let rows = frame.rows.iter();
        let column = match axis.form {
            Form::Label => Column::Labels(
                rows.map(|row| row.filled(axis.index).map(str::to_owned))
                    .collect::<Result<_, _>>()?,
            ),
            _ => Column::Numbers(
                rows.map(|&row| axis.number(frame, row))
                    .collect::<Result<_, _>>()?,
            ),
        };
        Ok((axis.name.clone(), column))
    };
    axes.iter().map(column).collect()
}

/// The name of the axis that holds a plate's rows.
pub fn lettered(axes: &[AxisColumn]) -> Option<String> {
    let axis = axes
        .iter()
        .find(|axis| matches!(axis.form, Form::Letter | Form::Well(0)));
    axis.map(|axis| axis.name.clone())
}

/// The columns of the axes that the campaign or `axes=` names, or `None` if neither names any.
/// `taken` are the columns with other roles.
pub fn named_axes(
    frame: &Frame,
    known: &[KnownAxis],
    options: &Options,
    taken: &[usize],
) -> Result<Option<Vec<AxisColumn>>, TableError> {
    let free: Vec<usize> = frame
        .columns
        .iter()
        .copied()
        .filter(|index| !taken.contains(index))
        .collect();
    let mut axes = match &options.axes {
        None if known.is_empty() => return Ok(None),
        None => return find_known(frame, known, &free).map(Some),
        Some(names)
            if !frame.has_header() && names.iter().all(|name| column_number(name).is_none()) =>
        {
            let leading = leading(&free, names.len())
                .ok_or_else(|| frame.ask(&unnamed(names.len()), "axes", &free))?;
            let named = describe(frame, leading, false)?.into_iter().zip(names);
            named
                .map(|(axis, name)| AxisColumn {
                    name: name.clone(),
                    ..axis
                })
                .collect()
        }
        Some(names) => {
            let columns = names
                .iter()
                .map(|name| frame.find("axes", name))
                .collect::<Result<Vec<_>, _>>()?;
            describe(frame, &columns, columns.len() != known.len())?
        }
    };
    if axes.iter().any(|axis| taken.contains(&axis.index)) {
        return Err(TableError::invalid(
            "one column cannot be both an axis and the value",
        ));
    }
    if !known.is_empty() {
        let has_own_names = frame.has_header()
            || !options
                .axes
                .iter()
                .flatten()
                .all(|name| column_number(name).is_some());
        match_known(&mut axes, known, has_own_names)?;
    }
    let is_repeated = |&later: &usize| {
        let (earlier, later) = (&axes[..later], &axes[later]);
        earlier.iter().any(|axis| {
            axis.index == later.index && later.form != Form::Well(1) || axis.name == later.name
        })
    };
    match (1..axes.len()).find(is_repeated) {
        Some(later) => Err(TableError::invalid(format!(
            "two axes would be \"{}\"",
            axes[later].name
        ))),
        None => Ok(Some(axes)),
    }
}

/// The first `count` columns of a table without names, if at most the value follows them.
fn leading(free: &[usize], count: usize) -> Option<&[usize]> {
    free.get(..count).filter(|_| free.len() <= count + 1)
}

fn unnamed(count: usize) -> String {
    format!(
        "the table has no header, and it is not clear which {count} columns hold the coordinates"
    )
}

/// The campaign's axes by their names, by the name of a well, or in order.
fn find_known(
    frame: &Frame,
    known: &[KnownAxis],
    free: &[usize],
) -> Result<Vec<AxisColumn>, TableError> {
    let by_name = |axis: &KnownAxis| Some((frame.named("axes", &axis.name).ok()??, form_of(axis)));
    let mut found: Vec<_> = known.iter().map(by_name).collect();
    if let Some(Plate(plate)) = Plate::for_reading(known)
        && plate.iter().any(|&axis| found[axis].is_none())
        && let Some(wells) = frame.wells()
    {
        (0..2).for_each(|part| found[plate[part]] = Some((wells, Form::Well(part))));
    } else if let Some(leading) = leading(free, known.len()).filter(|_| !frame.has_header()) {
        found = leading
            .iter()
            .zip(known)
            .map(|(&index, axis)| Some((index, form_of(axis))))
            .collect();
    }
    let Some(lacking) = found.iter().position(Option::is_none) else {
        let axes = found.into_iter().flatten().zip(known);
        return Ok(axes
            .map(|((index, form), axis)| AxisColumn {
                index,
                name: axis.name.clone(),
                form,
            })
            .collect());
    };
    let problem = match frame.named("axes", &known[lacking].name) {
        _ if !frame.has_header() => unnamed(known.len()),
        Ok(_) => format!("no column is called \"{}\"", known[lacking].name),
        Err(_) => format!("several columns are called \"{}\"", known[lacking].name),
    };
    let found: Vec<_> = found
        .iter()
        .map(|found| found.map(|(index, _)| index))
        .collect();
    Err(ask_for_known(frame, &problem, known, &found, free))
}

/// Offers each way to give the axes that were not `found` a column.
pub fn ask_for_known(
    frame: &Frame,
    problem: &str,
    known: &[KnownAxis],
    found: &[Option<usize>],
    free: &[usize],
) -> TableError {
    let spare = free
        .iter()
        .filter(|&&index| !found.contains(&Some(index)))
        .take(MAX_CHOICES);
    let spare: Vec<_> = spare
        .map(|&index| {
            (
                index,
                frame.is_numeric(index),
                frame.selector(index),
                frame.describe(index),
            )
        })
        .collect();
    let mut ways: Vec<(Vec<String>, Vec<String>)> = vec![Default::default()];
    for (axis, found) in known.iter().zip(found) {
        let fitting = spare
            .iter()
            .filter(|(_, is_numeric, ..)| *is_numeric || form_of(axis) != Form::Number);
        let picks: Vec<_> = match found {
            Some(index) => vec![(frame.selector(*index), None)],
            None => fitting
                .map(|(_, _, selector, words)| {
                    (selector.clone(), Some(format!("{} is {words}", axis.name)))
                })
                .collect(),
        };
        let longer = ways.iter().flat_map(|(selectors, words)| {
            let unused = picks
                .iter()
                .filter(|(selector, _)| !selectors.contains(selector));
            unused.map(|(selector, more)| {
                (
                    [selectors, std::slice::from_ref(selector)].concat(),
                    [words, more.as_slice()].concat(),
                )
            })
        });
        ways = longer.take(MAX_CHOICES).collect();
    }
    let choices = ways
        .iter()
        .map(|(selectors, words)| Choice::new("axes", selectors.join(","), words.join(" and ")));
    let advice =
        "Name the columns as the axes are named, or list one for each axis, in order, in axes=";
    TableError::invalid(format!("{problem}. {advice}")).offering(choices)
}

fn form_of(axis: &KnownAxis) -> Form {
    match (axis.is_category, axis.is_lettered) {
        (true, _) => Form::Label,
        (false, true) => Form::Letter,
        (false, false) => Form::Number,
    }
}

/// Pairs columns with the campaign's axes: by name where the names agree, and the rest in order.
fn match_known(
    axes: &mut [AxisColumn],
    known: &[KnownAxis],
    by_name: bool,
) -> Result<(), TableError> {
    if axes.len() != known.len() {
        return Err(TableError::invalid(format!(
            "axes= needs one column for each of {}",
            names_of(known).join(", ")
        )));
    }
    for (place, wanted) in known.iter().enumerate().filter(|_| by_name) {
        if !same_name(&axes[place].name, &wanted.name)
            && let Some(found) = axes
                .iter()
                .position(|axis| same_name(&axis.name, &wanted.name))
        {
            axes.swap(place, found);
        }
    }
    for (axis, wanted) in axes.iter_mut().zip(known) {
        axis.name.clone_from(&wanted.name);
        if wanted.is_category || !matches!(axis.form, Form::Well(_)) {
            axis.form = form_of(wanted);
        }
    }
    Ok(())
}

/// Names and forms for these columns as axes. Without names they are x, y and z, or x1, x2 and so on.
/// A column of wells gives a row and a column, if it `may_split`.
pub fn describe(
    frame: &Frame,
    columns: &[usize],
    may_split: bool,
) -> Result<Vec<AxisColumn>, TableError> {
    limits::AXES.check(columns.len())?;
    let has = |words: &[&str]| {
        columns
            .iter()
            .any(|&index| is_among(frame.name(index), words))
    };
    let wells = frame
        .wells()
        .filter(|_| may_split && !has(&["row", "column"]));
    let mut axes = Vec::new();
    for (place, &index) in columns.iter().enumerate() {
        if wells == Some(index) {
            axes.extend([("row", 0), ("column", 1)].map(|(name, part)| AxisColumn {
                index,
                name: name.to_owned(),
                form: Form::Well(part),
            }));
            continue;
        }
        let name = match frame.name(index) {
            "" if columns.len() <= 3 && !frame.has_header() => ["x", "y", "z"][place].to_owned(),
            "" => format!("x{}", place + 1),
            name => name.to_owned(),
        };
        let is_plate = is_among(&name, &["row"]) && has(&["column", "col"]);
        let form = if frame.is_numeric(index) {
            Form::Number
        } else if is_plate
            && frame
                .rows
                .iter()
                .all(|row| well::row_index(row.text(index)).is_some())
        {
            Form::Letter
        } else {
            Form::Label
        };
        axes.push(AxisColumn { index, name, form });
    }
    Ok(axes)
}
