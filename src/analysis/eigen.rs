//! The least eigenvalue of a symmetric 3x3 matrix, by Jacobi's rotations. Unlike the closed form
//! they need no trigonometry, so they round alike everywhere, and they keep a tiny value precise.

/// Each sweep doubles the correct digits.
const MOST_SWEEPS: usize = 8;

/// The least variance of a covariance matrix, and the unit vector that has it.
pub(super) fn least_axis(mut matrix: [[f64; 3]; 3]) -> (f64, [f64; 3]) {
    let mut axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let negligible = f64::EPSILON * f64::EPSILON * (matrix[0][0] + matrix[1][1] + matrix[2][2]);
    for [p, q, other] in (0..MOST_SWEEPS).flat_map(|_| [[0, 1, 2], [1, 2, 0], [2, 0, 1]]) {
        let shared = matrix[p][q];
        if shared.abs() <= negligible.abs() {
            continue;
        }
        // The smaller of the two rotations that clear `shared`.
        let ratio = 0.5 * (matrix[q][q] - matrix[p][p]) / shared;
        let tangent = ratio.signum() / (ratio.abs() + libm::sqrt(ratio * ratio + 1.0));
        let cosine = 1.0 / libm::sqrt(tangent * tangent + 1.0);
        let rotate = |a: f64, b: f64| (cosine * (a - tangent * b), cosine * (b + tangent * a));

        matrix[p][p] -= tangent * shared;
        matrix[q][q] += tangent * shared;
        (matrix[p][q], matrix[q][p]) = (0.0, 0.0);
        (matrix[p][other], matrix[q][other]) = rotate(matrix[p][other], matrix[q][other]);
        (matrix[other][p], matrix[other][q]) = (matrix[p][other], matrix[q][other]);
        let turned = [0, 1, 2].map(|part| rotate(axes[p][part], axes[q][part]));
        (axes[p], axes[q]) = (turned.map(|pair| pair.0), turned.map(|pair| pair.1));
    }
    let least =
        (1..3).fold(0, |least, a| if matrix[a][a] < matrix[least][least] { a } else { least });
    (matrix[least][least], axes[least])
}
