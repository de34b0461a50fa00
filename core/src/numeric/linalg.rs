//! Products and factorisations: nalgebra holds the matrices, and faer works on views of them.
//!
//! Each call runs on one thread. Callers spread independent blocks over the cores.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::matmul::{self, triangular, triangular::BlockStructure};
use faer::linalg::{triangular_inverse, triangular_solve};
use faer::{Accum, MatMut, MatRef, Par};

use nalgebra::DVector;

use super::{Matrix, simd};

/// A matrix had no Cholesky factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the covariance of the readings is singular")]
pub struct Singular;

/// A matrix as faer sees it.
pub fn view(matrix: &Matrix) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
}

/// A matrix as faer changes it.
pub fn view_mut(matrix: &mut Matrix) -> MatMut<'_, f64> {
    let (rows, columns) = matrix.shape();
    MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, columns)
}

/// A slice as a matrix of one column.
pub fn as_column(values: &[f64]) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(values, values.len(), 1)
}

/// One column of a matrix.
pub fn column(matrix: &Matrix, index: usize) -> &[f64] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

/// A matrix of zeros, whose pages the allocator may hand over without writing to them.
pub fn zeros(rows: usize, columns: usize) -> Matrix {
    Matrix::from_vec(rows, columns, vec![0.0; rows * columns])
}

/// Matrices of `columns` columns, one above the next.
pub fn stack(parts: &[&Matrix], columns: usize) -> Matrix {
    let rows = parts.iter().map(|part| part.nrows()).sum();
    let mut entries = Vec::with_capacity(rows * columns);
    for index in 0..columns {
        for part in parts {
            entries.extend_from_slice(column(part, index));
        }
    }
    Matrix::from_vec(rows, columns, entries)
}

/// `left · right`.
pub fn product(left: MatRef<f64>, right: MatRef<f64>) -> Matrix {
    let mut result = zeros(left.nrows(), right.ncols());
    add_product(view_mut(&mut result), 1.0, left, right);
    result
}

/// `target += scale · left · right`.
pub fn add_product(target: MatMut<f64>, scale: f64, left: MatRef<f64>, right: MatRef<f64>) {
    matmul::matmul(target, Accum::Add, left, right, scale, Par::Seq);
}

/// `target += left · lowerᵀ`, at half the cost of a full product.
pub fn add_product_with_transposed_lower(target: MatMut<f64>, left: MatRef<f64>, lower: &Matrix) {
    use BlockStructure::{Rectangular, TriangularUpper};
    let upper = view(lower).transpose();
    triangular::matmul(
        target,
        Rectangular,
        Accum::Add,
        left,
        Rectangular,
        upper,
        TriangularUpper,
        1.0,
        Par::Seq,
    );
}

/// `lowerᵀ · lower`, with both triangles filled.
pub fn lower_gram(lower: &Matrix) -> Matrix {
    use BlockStructure::{TriangularLower, TriangularUpper};
    let mut result = zeros(lower.nrows(), lower.nrows());
    let (target, lower) = (view_mut(&mut result), view(lower));
    triangular::matmul(
        target,
        TriangularLower,
        Accum::Replace,
        lower.transpose(),
        TriangularUpper,
        lower,
        TriangularLower,
        1.0,
        Par::Seq,
    );
    result.fill_upper_triangle_with_lower_triangle();
    result
}

/// The lower factor `L` with `L Lᵀ = symmetric`, of which only the lower triangle is read.
pub fn cholesky(mut symmetric: Matrix) -> Result<Matrix, Singular> {
    let scratch = llt::factor::cholesky_in_place_scratch::<f64>(
        symmetric.nrows(),
        Par::Seq,
        Default::default(),
    );
    let mut buffer = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut buffer);
    llt::factor::cholesky_in_place(
        view_mut(&mut symmetric),
        Default::default(),
        Par::Seq,
        stack,
        Default::default(),
    )
    .map_err(|_| Singular)?;
    symmetric.fill_upper_triangle(0.0, 1);
    Ok(symmetric)
}

/// The inverse of a lower triangular matrix.
pub fn invert_lower(lower: &Matrix) -> Matrix {
    let mut inverse = zeros(lower.nrows(), lower.nrows());
    triangular_inverse::invert_lower_triangular(view_mut(&mut inverse), view(lower), Par::Seq);
    inverse
}

/// `lower⁻¹ · right`.
pub fn solve_lower(lower: &Matrix, mut right: Matrix) -> Matrix {
    triangular_solve::solve_lower_triangular_in_place(view(lower), view_mut(&mut right), Par::Seq);
    right
}

/// `(lower · lowerᵀ)⁻¹ · right`.
pub fn solve_factored(lower: &Matrix, right: Matrix) -> Matrix {
    let mut half = solve_lower(lower, right);
    triangular_solve::solve_upper_triangular_in_place(
        view(lower).transpose(),
        view_mut(&mut half),
        Par::Seq,
    );
    half
}

/// The weights that bring `design · weights` closest to `values`.
pub fn least_squares(design: &Matrix, values: &Matrix) -> Result<Matrix, Singular> {
    let with_design = |other: &Matrix| product(view(design).transpose(), view(other));
    // The ridge matters only where the rows do not span every column.
    let ridge = Matrix::identity(design.ncols(), design.ncols()) * 1e-11 * design.nrows() as f64;
    Ok(solve_factored(
        &cholesky(with_design(design) + ridge)?,
        with_design(values),
    ))
}

/// The eigenvalues of a symmetric matrix, the largest first, and its eigenvectors as columns.
pub fn principal_axes(symmetric: Matrix) -> (DVector<f64>, Matrix) {
    let eigen = symmetric.symmetric_eigen();
    let mut order: Vec<_> = (0..eigen.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    (
        eigen.eigenvalues.select_rows(&order),
        eigen.eigenvectors.select_columns(&order),
    )
}

/// Takes from each of `totals` the sum of squares of the matching row.
pub fn subtract_row_squares(totals: &mut [f64], matrix: &Matrix) {
    for index in 0..matrix.ncols() {
        simd::update(totals, column(matrix, index), |total, entry| {
            total - entry * entry
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factor_and_inverse_match_a_hand_calculation() {
        let symmetric = Matrix::from_row_slice(2, 2, &[4.0, 2.0, 2.0, 5.0]);
        let lower = cholesky(symmetric).unwrap();
        assert_eq!(lower, Matrix::from_row_slice(2, 2, &[2.0, 0.0, 1.0, 2.0]));
        assert_eq!(
            lower_gram(&invert_lower(&lower)),
            Matrix::from_row_slice(2, 2, &[5.0, -2.0, -2.0, 4.0]) / 16.0
        );
        assert_eq!(
            solve_factored(&lower, Matrix::from_row_slice(2, 1, &[8.0, 12.0])),
            Matrix::from_row_slice(2, 1, &[1.0, 2.0])
        );
    }

    #[test]
    fn an_indefinite_matrix_is_singular() {
        assert_eq!(
            cholesky(Matrix::from_row_slice(2, 2, &[1.0, 2.0, 2.0, 1.0])),
            Err(Singular)
        );
    }
}
