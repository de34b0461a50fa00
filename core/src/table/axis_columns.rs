//! Finds the columns of the axes that a campaign or `axes=` names.

use super::frame::Frame;
use super::{Column, KnownAxis, Options, TableError, limits, names_of, same_name};

/// A column that holds coordinates.
pub(super) struct AxisColumn {
    pub index: usize,
    pub name: String,
    pub is_category: bool,
}

impl AxisColumn {
    pub fn read(self, frame: &Frame) -> Result<(String, Column), TableError> {
        Ok((self.name, frame.coordinates(self.index, self.is_category)?))
    }
}

/// The columns of the axes that the campaign or `axes=` names, or `None` if neither names any.
/// `taken` is a column that has another role.
pub(super) fn named_axes(
    frame: &Frame,
    known: &[KnownAxis],
    options: &Options,
    taken: Option<usize>,
) -> Result<Option<Vec<AxisColumn>>, TableError> {
    let leading = |count: usize| {
        let free: Vec<usize> = frame
            .columns
            .iter()
            .copied()
            .filter(|&index| Some(index) != taken)
            .collect();
        let problem = format!(
            "the table has no header and does not have {count} columns of coordinates; list them by number in axes="
        );
        if (count..=count + 1).contains(&free.len()) {
            Ok(free[..count].to_vec())
        } else {
            Err(frame.ask(&problem, "axes", &free))
        }
    };
    let mut axes = match &options.axes {
        Some(names)
            if !frame.has_header() && names.iter().all(|name| name.parse::<usize>().is_err()) =>
        {
            let named = describe(frame, &leading(names.len())?)?
                .into_iter()
                .zip(names);
            named
                .map(|(axis, name)| AxisColumn {
                    name: name.clone(),
                    ..axis
                })
                .collect()
        }
        Some(names) => describe(
            frame,
            &names
                .iter()
                .map(|name| frame.find("axes", name))
                .collect::<Result<Vec<_>, _>>()?,
        )?,
        None if known.is_empty() => return Ok(None),
        None if frame.has_header() => describe(
            frame,
            &known
                .iter()
                .map(|axis| column_of(frame, axis))
                .collect::<Result<Vec<_>, _>>()?,
        )?,
        None => describe(frame, &leading(known.len())?)?,
    };
    if axes.iter().any(|axis| Some(axis.index) == taken) {
        return Err(TableError::invalid(
            "one column cannot be both an axis and the value",
        ));
    }
    if !known.is_empty() {
        let has_own_names = frame.has_header()
            || options
                .axes
                .iter()
                .flatten()
                .any(|name| name.parse::<usize>().is_err());
        match_known(&mut axes, known, has_own_names)?;
    }
    let repeated = (1..axes.len()).find(|&later| {
        axes[..later]
            .iter()
            .any(|axis| axis.index == axes[later].index || axis.name == axes[later].name)
    });
    match repeated {
        Some(later) => Err(TableError::invalid(format!(
            "two axes would be \"{}\"",
            axes[later].name
        ))),
        None => Ok(Some(axes)),
    }
}

fn column_of(frame: &Frame, axis: &KnownAxis) -> Result<usize, TableError> {
    frame.named("axes", &axis.name)?.ok_or_else(|| {
        let problem = format!("no column is called \"{}\". Rename one, or list a column for each axis, in order, in axes=", axis.name);
        frame.ask(&problem, "axes", &frame.columns)
    })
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
        (axis.name, axis.is_category) = (wanted.name.clone(), wanted.is_category);
    }
    Ok(())
}

/// Names and types for these columns as axes. Without names they are x, y and z, or x1, x2 and so on.
pub(super) fn describe(frame: &Frame, columns: &[usize]) -> Result<Vec<AxisColumn>, TableError> {
    limits::AXES.check(columns.len())?;
    let axis = |(place, &index): (usize, &usize)| {
        let name = match frame.name(index) {
            "" if columns.len() <= 3 && !frame.has_header() => ["x", "y", "z"][place].to_owned(),
            "" => format!("x{}", place + 1),
            name => name.to_owned(),
        };
        AxisColumn {
            index,
            name,
            is_category: !frame.is_numeric(index),
        }
    };
    Ok(columns.iter().enumerate().map(axis).collect())
}
